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

// debt is an action that no write has followed yet: an entry, a submit, or any press after an entry.
type debt struct {
	turn int
	// text is what it typed, if that can be found in a request.
	text              string
	isEntry, isSubmit bool
}

type debts struct {
	open []debt
	// hasEntry is set from an entry until a submit's write.
	hasEntry bool
}

func (all *debts) note(d debt) {
	all.hasEntry = all.hasEntry || d.isEntry
	if all.hasEntry || d.isSubmit {
		all.open = append(all.open[max(0, len(all.open)-mostTyped):], d)
	}
}

// pay strikes out what a write was due for. A draft is so only for its own entry, and a write that
// comes late for one submit of several.
func (all *debts) pay(w *Write) {
	if class := w.class(); w.isAside() || (class != Submit && (class != Background || len(w.carried) == 0)) {
		return
	}
	isCarried := func(d debt) bool { return slices.Contains(w.carried, d.text) }
	if w.isDraft() {
		all.open = slices.DeleteFunc(all.open, func(d debt) bool {
			return !d.isSubmit && d.turn <= w.turn && (isCarried(d) || (d.isEntry && d.text == "" && d.turn == w.turn && !w.isLate))
		})
		return
	}
	if w.request.Carries == Nothing && !w.isDocument() && slices.ContainsFunc(all.open, func(d debt) bool { return d.text != "" }) {
		return
	}
	turn := w.turn
	if w.isLate {
		since := all.open[max(0, slices.IndexFunc(all.open, isCarried)):]
		if i := slices.IndexFunc(since, func(d debt) bool { return d.isSubmit || !d.isEntry }); i >= 0 {
			turn = since[i].turn
		}
	}
	all.open = slices.DeleteFunc(all.open, func(d debt) bool { return d.turn == turn || (d.turn < turn && !d.isSubmit) })
	all.hasEntry = slices.ContainsFunc(all.open, func(d debt) bool { return d.isEntry })
}

func (all *debts) turns() (turns []int) {
	for _, d := range all.open {
		turns = append(turns, d.turn)
	}
	return turns
}

// MayBeDelayed reports whether AwaitDelayed may have a timer to wait for, without asking the page.
func (s *Writes) MayBeDelayed() bool {
	return page.Read(s.window, func() bool { return len(s.owed.open) > 0 && s.window.CurrentLocked().HadTimersLocked() })
}

// OwesOnlyEntries reports whether nothing has been pressed since the entries that no write has followed.
func (s *Writes) OwesOnlyEntries() bool {
	return page.Read(s.window, func() bool { return !slices.ContainsFunc(s.owed.open, func(d debt) bool { return !d.isEntry }) })
}

// AwaitDelayed comes before a page is left. If no write has followed an entry or a submit, it waits for
// the timers that those started, such as a debounce or an undo window, and then for the answer.
func (s *Writes) AwaitDelayed(ctx context.Context) error {
	w := s.window
	if page.Read(w, func() bool { return s.blocks }) {
		return nil
	}
	bounded, cancel := w.Within(ctx, w.Limits.Delay)
	defer cancel()
	for turns := page.Read(w, s.owed.turns); len(turns) > 0 && bounded.Err() == nil; turns = page.Read(w, s.owed.turns) {
		var isDue bool
		err := w.WhenAnswering(ctx, func(ctx context.Context, t *page.Tab) (err error) {
			isDue, err = t.HasTimers(ctx, turns)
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
	w.Update(func() { s.owed = debts{} })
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

// intercept holds a page that would replace one whose submit has no answer yet, or only its headers,
// since Chrome would drop that request, sent or not, with the body that may yet say no.
func (s *Writes) intercept(t *page.Tab, r page.PausedRequest) {
	earlier := slices.Clone(s.writes)
	wouldDrop := func(w *Write) bool {
		return w.tab == t && (r.FrameID == w.frame || r.FrameID == t.MainFrameID()) && !w.isDocument() && w.socket == "" &&
			w.outcome() == Pending && (!w.isScanned() || s.isAwaited(w)) && slices.Contains(earlier, w)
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
