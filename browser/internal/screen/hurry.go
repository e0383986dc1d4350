package screen

import (
	"context"
	"errors"
	"time"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// hasten probes the current tab until enough accepts what it is doing. It concludes the action if the
// page is at rest, is behind a dialog or has had its time.
func (s *Screen) hasten(ctx context.Context, at *page.Point, enough func(page.Activity) bool) (now page.Activity, err error) {
	w := s.window
	for {
		err = w.WhenAnswering(ctx, func(ctx context.Context, t *page.Tab) (err error) {
			if now, err = t.Hasten(ctx, at); err == nil && now.Busy {
				s.Waiting.Publish(t)
			}
			return err
		})
		if err != nil && !errors.Is(err, page.ErrDialog) {
			return now, page.AsGone(err)
		}
		if err != nil || !now.Busy || w.TimeLeft(s.last.ended, w.Limits.Settle) <= 0 {
			s.concludeAction(ctx)
			return now, nil //nolint:nilerr // A dialog ends the wait.
		}
		if enough(now) {
			return now, nil
		}
		if err := w.Current().Rest(ctx); err != nil {
			return now, err
		}
	}
}

func (s *Screen) awaitAnswers(ctx context.Context) error {
	now, err := s.hasten(ctx, nil, func(now page.Activity) bool { return !now.Asking })
	s.last.revision = now.Revision
	return err
}

// Steady reports whether what was found at a point since the last Settle may be acted on. An element
// that was there before the action may be about to be replaced, so for that the page must rest.
func (s *Screen) Steady(ctx context.Context, at action.Point) (bool, error) {
	if !s.last.unsettled {
		return true, nil
	}
	found, probes := s.last.revision, 0
	isReady := func(now page.Activity) bool {
		probes++
		return !now.Asking && now.HasArrived
	}
	now, err := s.hasten(ctx, new(s.view.ToPage(at)), isReady)
	if err != nil || now.Revision != found || probes > 1 {
		return false, err
	}
	s.concludeAction(ctx)
	return true, nil
}

// origin is where the last action that touched the page began.
type origin struct {
	Tab   *page.Tab
	began time.Time
}

// Consequences waits for the last action's work, and says what has come of it.
func (s *Screen) Consequences(ctx context.Context) (came action.Consequences, err error) {
	if err := s.Settle(ctx); err != nil {
		return came, err
	}
	var now page.Activity
	err = s.window.WhenAnswering(ctx, func(ctx context.Context, t *page.Tab) (err error) {
		now, err = t.Probe(ctx)
		return err
	})
	if err != nil && !errors.Is(err, page.ErrDialog) {
		return came, page.AsGone(err)
	}
	return s.consequences(now), nil
}

func (s *Screen) consequences(now page.Activity) action.Consequences {
	t := s.window.Current()
	if s.window.Dialog() != nil {
		now = page.Activity{} // It is from before the dialog.
	}
	came := action.Consequences{
		Navigated: now.Rerouted || t != s.origin.Tab, Dialog: s.window.Dialog() != nil, Download: t.DownloadedSince(s.origin.began),
		Dismissed: now.Dismissed, Scrolled: now.Scrolled, Changed: now.Changed,
	}
	came.Wrote, came.Carried = s.writes.Wrote()
	return came
}
