package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// More than mostRecoveries within recoverySpan show that trying again does not help.
const (
	mostRecoveries = 3
	recoverySpan   = 5 * time.Minute
)

const stalledCapture = 150 * time.Millisecond

var (
	errCrashed = errors.New("the tab crashed")
	errNagging = errors.New("the page opens dialogs without end")
)

// recoverTab replaces a broken tab by a new one at the same address. A new tab has no form to
// send again.
func (b *Browser) recoverTab(ctx context.Context, t *tab, cause error) error {
	b.recoveries = append(slices.DeleteFunc(b.recoveries, func(at time.Time) bool { return time.Since(at) > recoverySpan }), time.Now())
	address, err := b.replaceTab(ctx, t)
	mayOpen := b.options.Hosts.CheckNavigation(address) == nil
	switch {
	case errors.Is(err, errFrozen):
		b.end(errFrozen)
		return errFrozen
	case err != nil:
		return fmt.Errorf("%w, and could not be recovered: %w", cause, named(err))
	case len(b.recoveries) > mostRecoveries:
		return fmt.Errorf("%w again at %s, after %d recoveries; the page may be broken, or the machine short of memory",
			cause, b.quote(address, 200), mostRecoveries)
	case errors.Is(cause, errNagging), !mayOpen:
		b.notify(event.Event{Kind: event.PageClosed, Subject: b.quote(address, 200), Detail: cause.Error()})
		return nil
	}
	b.notify(event.Event{Kind: event.PageReopened, Detail: cause.Error()})
	err = b.load(ctx, read(b, func() *tab { return b.current }), address)
	if _, refused := errors.AsType[*Refusal](err); refused {
		return nil // The picture shows what came of it.
	}
	return err
}

// replaceTab puts a blank tab in the place of t, and returns where t was. It asks only Chrome's
// main process, so silence means that Chrome itself has stopped.
func (b *Browser) replaceTab(ctx context.Context, t *tab) (address string, err error) {
	asking, cancel := context.WithTimeoutCause(ctx, b.limits.answer, errFrozen)
	defer cancel()
	about, err := devtools.Call(asking, b.root, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: t.id})
	if err != nil {
		return "", err
	}
	ctx, cancel = context.WithTimeoutCause(ctx, loadLimit, errFrozen)
	defer cancel()
	fresh, err := b.openTab(ctx)
	if err != nil {
		return "", err
	}
	b.update(func() {
		b.failUnansweredLocked(t)
		fresh.opener = t.opener
		if from, to := slices.Index(b.tabs, fresh), slices.Index(b.tabs, t); from >= 0 && to >= 0 {
			b.tabs[from], b.tabs[to] = t, fresh
		}
	})
	return about.TargetInfo.URL, b.closeTab(ctx, t)
}

// nudgeIfStalled helps a capture that gets no frame, as happens now and then to a tab that is out
// of sight. The returned function ends the watch.
func nudgeIfStalled(t *tab) (stop func()) {
	// A screencast has Chrome draw a tab that nobody sees. Its frames are not used.
	redraw := time.AfterFunc(stalledCapture, func() {
		devtools.Send(t.session, page.StartScreencast, page.StartScreencastParams{MaxWidth: 16, MaxHeight: 16})
	})
	// This takes the screen from the person, so it comes last.
	raise := time.AfterFunc(10*stalledCapture, func() { devtools.Send(t.session, page.BringToFront, empty{}) })
	return func() {
		if !redraw.Stop() {
			devtools.Send(t.session, page.StopScreencast, empty{})
		}
		raise.Stop()
	}
}

// watchPulse ends a long operation as soon as its page proves to be stuck in a script.
func (b *Browser) watchPulse(ctx context.Context, t *tab, patience time.Duration, interrupt context.CancelCauseFunc) {
	for ctx.Err() == nil {
		beat, cancel := context.WithTimeout(ctx, patience)
		err := devtools.Send(t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}).Err(beat)
		<-beat.Done()
		cancel()
		b.update(func() {
			// Chrome also holds commands back during a navigation, and behind a dialog. A page may wait for a held write.
			if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil && t.navigation == nil && t.obstacle() == nil &&
				b.checkpoint.held == 0 && time.Since(b.checkpoint.released) > patience {
				t.fault = errNoAnswer
				interrupt(errNoAnswer)
			}
		})
	}
}
