package browser

import (
	"context"
	"errors"
	"image"
	"time"

	"github.com/fovea-agent/fovea/browser/event"
)

const (
	// settleLimit caps the wait for an action's work, and loadLimit that for a server's first answer.
	settleLimit = 12 * time.Second
	loadLimit   = 30 * time.Second
	// reactionLimit is how long a page that has shown no reaction is given to show one.
	reactionLimit = 500 * time.Millisecond
	probeInterval = 8 * time.Millisecond
)

// lastAction is what settling needs to know of the action before it.
type lastAction struct {
	unsettled bool
	ended     time.Time
	// enters is set for an action of Enter.
	enters bool
	// expectsReaction is set for a press, which a socket or a worker may answer unannounced.
	expectsReaction bool
	// target is the control that was pressed. Its own hover and focus are no reaction.
	target image.Rectangle
	// report, if set, runs once the page has settled, to tell what came of the action.
	report func(context.Context) error
}

// activity is what watch.js reports, summed over a tab's documents.
type activity struct {
	// Busy means that work of the action is outstanding, and Reacted that it changed something.
	Busy    bool `json:"busy"`
	Reacted bool `json:"reacted"`
	// Shifted means that the action changed the DOM or scrolled.
	Shifted bool `json:"shifted"`
	// Restless means that the page also changes by itself.
	Restless  bool `json:"restless"`
	Animating bool `json:"animating"`
	// Revision counts the changes that are not the page's own restlessness.
	Revision int     `json:"revision"`
	Scrolls  int     `json:"scrolls"`
	Scale    float64 `json:"scale"`
}

// markStart tells the tab that an action begins. What was going on before is not waited for.
func (b *Browser) markStart(ctx context.Context, t *tab) error {
	b.update(func() {
		t.requests.forget()
		t.marked = time.Now()
	})
	return askAll(b, t, func(f *frame) answer[empty] { return askWatcher[empty](f, "mark") }).done(ctx)
}

func (b *Browser) probe(ctx context.Context, t *tab) (activity, error) {
	sum := activity{Scale: 1}
	err := askAll(b, t, func(f *frame) answer[activity] { return askWatcher[activity](f, "probe") }).
		each(ctx, func(f *frame, a activity) {
			sum.Busy = sum.Busy || a.Busy
			sum.Reacted = sum.Reacted || a.Reacted
			sum.Shifted = sum.Shifted || a.Shifted
			sum.Restless = sum.Restless || a.Restless
			sum.Animating = sum.Animating || a.Animating
			sum.Revision += a.Revision
			sum.Scrolls += a.Scrolls
			if f.id == t.mainFrameID() && a.Scale > 0 {
				sum.Scale = a.Scale
			}
		})
	// Events that came before the answers have been handled by now.
	b.mu.Lock()
	defer b.mu.Unlock()
	sum.Busy = sum.Busy || t.requests.busy() || t.navigation != nil || b.opening.expected() || b.downloads.busy() || b.checkpoint.held > 0
	sum.Reacted = sum.Reacted || b.downloads.latest.After(t.marked)
	return sum, err
}

// errDialog ends a wait, since a page stands still behind its dialog.
var errDialog = errors.New("a dialog is open")

// whenAnswering runs work on the current tab once that can answer, and again each time that the
// page moves on under it. A tab that has crashed or hangs is recovered first.
func (b *Browser) whenAnswering(ctx context.Context, work func(context.Context, *tab) error) error {
	for start := time.Now(); b.timeLeft(start, loadLimit+b.loadPatience()) > 0; {
		if err := b.awaitDocument(ctx); err != nil {
			return err
		}
		bounded, t, done := b.operation(ctx, b.limits.answer)
		err := read(b, t.obstacle)
		if err == nil {
			err = work(bounded, t)
		}
		done()
		switch {
		case errors.Is(err, errCrashed), errors.Is(err, errNagging),
			errors.Is(err, errNoAnswer) && read(b, func() bool { return t.navigation == nil || t.fault != nil }):
			err = b.recoverTab(ctx, t, err)
		case pageMovedOn(err), errors.Is(err, errNoAnswer):
			err = b.pause(ctx, probeInterval)
		default:
			return err
		}
		if err != nil {
			return err
		}
	}
	return errors.New("the page keeps loading anew, and never stands still for a picture")
}

// obstacle is why a tab cannot answer now, if there is a reason.
func (t *tab) obstacle() error {
	switch {
	case t.fault != nil:
		return t.fault
	case t.dialog != nil:
		return errDialog
	}
	return nil
}

// loadPatience is how long a server may take over a page. The answer to a marked submit is worth more.
func (b *Browser) loadPatience() time.Duration {
	if read(b, func() bool { return b.receipt.before != nil }) {
		return replyLimit
	}
	return loadLimit
}

// awaitDocument waits out a held write, and a navigation, during which Chrome holds back commands to the page.
func (b *Browser) awaitDocument(ctx context.Context) error {
	limit := b.loadPatience()
	bounded, cancel := b.within(ctx, limit)
	defer cancel()
	err := b.await(bounded, func() bool {
		return (b.current.ready && b.current.navigation == nil && b.checkpoint.held == 0) || b.current.obstacle() != nil
	})
	if !errors.Is(err, errNoAnswer) {
		return err
	}
	b.update(func() {
		b.stopLoadingLocked(b.current)
		b.events.Add(event.Event{Kind: event.LoadTimedOut, Detail: limit.String()})
	})
	return nil
}

// awaitActivity probes the current tab until enough accepts what it is doing, or until the deadline.
func (b *Browser) awaitActivity(ctx context.Context, deadline time.Time, enough func(activity) bool) (activity, error) {
	for start, limit := time.Now(), time.Until(deadline); ; {
		var now activity
		err := b.whenAnswering(ctx, func(ctx context.Context, t *tab) (err error) {
			if now, err = b.probe(ctx, t); err == nil && !enough(now) {
				b.overhear(t)
				err = b.glimpse(ctx, t, now)
			}
			return err
		})
		if err != nil || enough(now) || b.timeLeft(start, limit) <= 0 {
			return now, err
		}
		if err := b.pause(ctx, probeInterval); err != nil {
			return now, err
		}
	}
}

func isIdle(a activity) bool     { return !a.Busy }
func hasReacted(a activity) bool { return a.Reacted || a.Busy }

// settleBetweenActions waits for the last action's work where no picture is needed.
func (b *Browser) settleBetweenActions(ctx context.Context) error {
	if !b.last.unsettled {
		return b.gone()
	}
	// What a page does in answer to its own new layout, it does in the next frame. A value that has
	// only gone into its field leaves the layout as it was.
	isQuiet := false
	err := b.whenAnswering(ctx, func(ctx context.Context, t *tab) error {
		if b.last.enters {
			now, err := b.probe(ctx, t)
			if isQuiet = !now.Busy && !now.Shifted; isQuiet || err != nil {
				return err
			}
		}
		f, err := b.frameOf(t, t.mainFrameID())
		if err == nil {
			_, err = inspect[empty](ctx, f, "nextFrame", empty{})
		}
		return err
	})
	if err == nil && !isQuiet {
		_, err = b.awaitActivity(ctx, time.Now().Add(settleLimit), isIdle)
	}
	if err != nil && !errors.Is(err, errDialog) {
		return err
	}
	b.concludeAction(ctx)
	return nil
}

// concludeAction runs the last action's report. A page that has moved on has nothing to report.
func (b *Browser) concludeAction(ctx context.Context) {
	report := b.last.report
	b.last = lastAction{}
	b.update(func() {
		b.submits.actionSettled()
		b.noteSentLocked()
	})
	if report == nil {
		return
	}
	ctx, t, done := b.operation(ctx, answerLimit)
	defer done()
	if read(b, t.obstacle) == nil {
		_ = report(ctx)
	}
}
