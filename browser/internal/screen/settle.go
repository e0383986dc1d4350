package screen

import (
	"context"
	"errors"
	"image"
	"time"

	"github.com/fovea-agent/fovea/browser/internal/page"
)

// lastAction is what settling needs to know of the action before it.
type lastAction struct {
	unsettled    bool
	began, ended time.Time
	// extra is the time that it has been granted beyond the usual.
	extra time.Duration
	// onlyEnters is set for an action that puts a user's value, or a hurried replay's, into its field.
	onlyEnters bool
	// expectsReaction is set for a press, which a socket or a worker may answer unannounced.
	expectsReaction bool
	// target is the control that was pressed. Its own hover and focus are no reaction.
	target image.Rectangle
	// report, if set, runs once the page has settled, to tell what came of the action.
	report func(context.Context) error
	// isPainted is set once a frame has followed it, and revision is the page's at the last Settle in a hurry.
	isPainted bool
	revision  int
}

// BeginAction comes before an action, which may start work on the page.
func (s *Screen) BeginAction(startsWork, onlyEnters bool) {
	s.last = lastAction{began: time.Now(), unsettled: startsWork, onlyEnters: onlyEnters}
	if startsWork {
		s.origin = origin{s.window.Current(), time.Now()}
		for i := range s.crops {
			s.crops[i].IsOnScreen = false
		}
	}
}

// EndAction comes after it.
func (s *Screen) EndAction() { s.last.ended = time.Now() }

// Unsettle says that there is work to wait for after all.
func (s *Screen) Unsettle() {
	s.last.unsettled, s.last.isPainted, s.last.ended = true, false, time.Now()
}

// ExpectReaction says whether a page that shows no answer to the action is given time to.
func (s *Screen) ExpectReaction(expects bool) { s.last.expectsReaction = expects }

// NotePress names the control that the action presses.
func (s *Screen) NotePress(in *page.Element, control page.Box) {
	s.last.target = s.view.ToScreen(in, control)
}

// AfterSettling has report tell what came of the action, unless the page moves on.
func (s *Screen) AfterSettling(report func(context.Context) error) { s.last.report = report }

// awaitActivity probes the current tab until enough accepts what it is doing, or until the deadline.
func (s *Screen) awaitActivity(ctx context.Context, deadline time.Time, enough func(page.Activity) bool) (page.Activity, error) {
	w := s.window
	for start, limit := time.Now(), time.Until(deadline); ; {
		var now page.Activity
		err := w.WhenAnswering(ctx, func(ctx context.Context, t *page.Tab) (err error) {
			now, err = t.Probe(ctx)
			if err != nil || enough(now) {
				return err
			}
			s.Waiting.Publish(t)
			if time.Since(s.last.ended) < sampleInterval {
				return nil
			}
			return s.transients.sample(ctx, w, t, now)
		})
		if err != nil || enough(now) || w.TimeLeft(start, limit) <= 0 {
			return now, err
		}
		if err := w.Pause(ctx, page.PollInterval); err != nil {
			return now, err
		}
	}
}

func isIdle(a page.Activity) bool     { return !a.Busy }
func hasReacted(a page.Activity) bool { return a.Reacted || a.Busy }

// Settle waits for the last action's work where no picture is needed.
func (s *Screen) Settle(ctx context.Context) error {
	if !s.last.unsettled {
		return s.window.Gone()
	}
	// What a page does in answer to its own new layout, it does in the next frame. A value that has
	// only gone into its field leaves the layout as it was.
	isQuiet := false
	err := s.window.WhenAnswering(ctx, func(ctx context.Context, t *page.Tab) error {
		if s.last.isPainted {
			return nil
		}
		if s.last.onlyEnters {
			now, err := t.Probe(ctx)
			isQuiet = !now.Busy && !now.Shifted
			if isQuiet || err != nil {
				return err
			}
		}
		f, err := t.Frame(t.MainFrameID())
		if err != nil {
			return err
		}
		return f.AwaitPaint(ctx)
	})
	s.last.isPainted = true
	if err == nil && !isQuiet && s.Hurries {
		return s.awaitAnswers(ctx)
	}
	if err == nil && !isQuiet {
		_, err = s.awaitActivity(ctx, time.Now().Add(s.window.Limits.Settle), isIdle)
	}
	if err != nil && !errors.Is(err, page.ErrDialog) {
		return page.AsGone(err)
	}
	s.concludeAction(ctx)
	return nil
}

// concludeAction runs the last action's report. A page that has moved on has nothing to report.
func (s *Screen) concludeAction(ctx context.Context) {
	report := s.last.report
	s.last = lastAction{}
	s.writes.ActionSettled()
	if report == nil {
		return
	}
	ctx, t, done := s.window.Operation(ctx, s.window.Limits.Answer)
	defer done()
	if t.State().Obstacle() == nil {
		_ = report(ctx)
	}
}
