package traffic

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/chromedp/cdproto/network"

	"github.com/fovea-agent/fovea/browser/internal/page"
)

// timersInterval is the rest between two questions for a page's timers.
const timersInterval = 25 * time.Millisecond

// debt is an entry or a submit that no write has followed yet.
type debt struct {
	// since is when the first of them began, and zero if there is none. turn is the last one's.
	since time.Time
	turn  int
	// text is the last that was typed.
	text string
}

func (d debt) isOpen() bool { return !d.since.IsZero() }

// isPaidBy reports whether a write is the one that was due. A field's own is so only until the next action.
func (d debt) isPaidBy(w *Write) bool {
	if w.turn < d.turn || w.class() != Submit || w.isAside() {
		return false
	}
	if w.isDraft() {
		return w.duringEntry && slices.Contains(w.carried, d.text)
	}
	return d.text == "" || w.request.Carries != Nothing || w.isDocument()
}

// AwaitDelayed comes before a page is left. If no write has followed an entry or a submit, it waits for
// the timers that those started, such as a debounce or an undo window, and then for the answer.
func (s *Writes) AwaitDelayed(ctx context.Context) error {
	w := s.window
	owed := func() debt { return page.Read(w, func() debt { return s.owed }) }
	if page.Read(w, func() bool { return s.blocks }) {
		return nil
	}
	bounded, cancel := w.Within(ctx, w.Limits.Delay)
	defer cancel()
	for owed().isOpen() && bounded.Err() == nil {
		var isDue bool
		err := w.WhenAnswering(ctx, func(ctx context.Context, t *page.Tab) (err error) {
			isDue, err = t.HasTimers(ctx, time.Since(owed().since))
			return err
		})
		if err != nil && !errors.Is(err, page.ErrDialog) {
			return page.AsGone(err)
		}
		if !isDue {
			break
		}
		_ = w.Pause(bounded, timersInterval) // The loop ends with it.
	}
	w.Update(func() { s.owed = debt{} })
	return s.awaitEach(ctx, func(w *Write) bool { return !w.isScanned() || s.isAwaited(w) })
}

// isAwaited reports whether a write's answer may yet change a verdict. None is waited for twice.
func (s *Writes) isAwaited(w *Write) bool {
	if w.outcome() != Pending || w.isOverdue || w.isExcused {
		return false
	}
	return (w.class() == Submit && !w.isAside()) || slices.ContainsFunc(s.writes, func(old *Write) bool {
		return old != w && old.standing.counts() && !old.isExcused && w.repairs(old)
	})
}

// awaitEach waits, under a limit, until no write is one of some.
func (s *Writes) awaitEach(ctx context.Context, is func(*Write) bool) error {
	ctx, cancel := context.WithTimeoutCause(ctx, page.Read(s.window, func() time.Duration { return s.window.Limits.Answer }), page.ErrNoAnswer)
	defer cancel()
	err := s.window.Await(ctx, func() bool { return !slices.ContainsFunc(s.writes, is) })
	if !errors.Is(err, page.ErrNoAnswer) {
		return err
	}
	s.window.Update(func() {
		for _, w := range s.writes {
			w.isOverdue = w.isOverdue || is(w)
		}
	})
	return nil
}

// intercept holds a page that would replace one whose submit has no answer yet, since Chrome would
// drop that request, sent or not.
func (s *Writes) intercept(t *page.Tab, r page.PausedRequest) {
	earlier := slices.Clone(s.writes)
	wouldDrop := func(w *Write) bool {
		return w.tab == t && (r.FrameID == w.frame || r.FrameID == t.MainFrameID()) && !w.isDocument() && w.socket == "" &&
			Judge(w.last) == Pending && (!w.isScanned() || s.isAwaited(w)) && slices.Contains(earlier, w)
	}
	if r.ResourceType != network.ResourceTypeDocument || !slices.ContainsFunc(earlier, wouldDrop) {
		s.admit(t, r)
		return
	}
	go func() {
		_ = s.awaitEach(s.window.Life(), wouldDrop) // It ends with the browser.
		s.window.Update(func() { s.admit(t, r) })
	}()
}
