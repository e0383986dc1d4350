package screen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// strideShare is how much of the window one step moves. The rest keeps the last row drawn.
const strideShare = 0.9

// Course names an area of a document, and the element in it that matters. No Subject means all of it.
type Course struct {
	Area    int `json:"area"`
	Subject int `json:"subject"`
}

// beyond is what lies past each side of an area's window, in CSS pixels.
type beyond struct {
	Above float64 `json:"above"`
	Below float64 `json:"below"`
	Left  float64 `json:"left"`
	Right float64 `json:"right"`
}

// stop is where a walk stands. Heights count from the start of the area's content, in which the
// subject lies between From and To.
type stop struct {
	Top    float64  `json:"top"`
	Height float64  `json:"height"`
	From   float64  `json:"from"`
	To     float64  `json:"to"`
	Window page.Box `json:"window"`
	Beyond beyond   `json:"beyond"`
	// IsHollow means that the area has room for rows that it has not drawn.
	IsHollow bool `json:"isHollow"`
}

// walk moves through an area that scrolls, and waits at each stop for what the page draws or loads there.
type walk struct {
	tab    *page.Tab
	frame  *page.Frame
	limits page.Limits
	at     stop
	// loads is how often the area may still grow at its end.
	loads    int
	deadline time.Time
	// leaps has a step pass over all that is drawn already.
	leaps bool
	// shortfall says why it has not come by everything, as the end of a sentence about the area.
	shortfall string
}

// GrantTime returns the limit of the action that has begun. A whole copy gets longer, since a list may take a
// fifth of a second over each screen, and a part of it is of little use.
func (s *Screen) GrantTime(a action.Action) time.Duration {
	if copying, _ := a.(action.Copy); copying.Whole {
		s.last.extra = 5 * s.window.Limits.Action
	}
	return s.window.Limits.Action + s.last.extra
}

func (s *Screen) newWalk(t *page.Tab, f *page.Frame) *walk {
	limits := s.window.Limits
	w := &walk{tab: t, frame: f, limits: limits, loads: s.MostLoads, deadline: time.Now().Add(limits.Action)}
	if began := s.last.began; !began.IsZero() {
		w.deadline = began.Add(limits.Action*3/4 + s.last.extra) // The rest is for the way back.
	}
	return w
}

func (s *Screen) beginWalk(ctx context.Context, t *page.Tab, f *page.Frame, course Course) (w *walk, err error) {
	w = s.newWalk(t, f)
	w.at, err = page.Inspect[stop](ctx, f, "beginWalk", course)
	return w, err
}

func (w *walk) moveTo(ctx context.Context, top float64) (err error) {
	if err := page.Run(ctx, w.frame, "walkTo", top); err != nil {
		return err
	}
	if err := w.awaitRows(ctx); err != nil {
		return err
	}
	w.at, err = page.Inspect[stop](ctx, w.frame, "stop", page.Empty{})
	return err
}

func (w *walk) awaitRows(ctx context.Context) error {
	start := time.Now()
	err := w.tab.AwaitIdle(ctx, w.limits.List)
	if time.Since(start) > w.limits.List {
		w.shortfall = "was slow to load, so rows may be missing"
	}
	return err
}

// start goes to the subject's first row. A chat loads earlier rows there, and moves away from them.
func (w *walk) start(ctx context.Context) error {
	for ; w.loads > 0 && time.Now().Before(w.deadline); w.loads-- {
		if err := w.moveTo(ctx, w.at.From); err != nil || w.at.Top <= max(w.at.From, 0)+1 {
			return err
		}
	}
	w.shortfall = "kept loading earlier rows, so those are missing"
	return nil
}

// step moves on by at most a stride. It reports false at the end, and where the walk must give up.
func (w *walk) step(ctx context.Context, stride float64) (moved bool, err error) {
	was := w.at
	left := was.To - was.Top - was.Window.H
	switch {
	// What makes a list load more lies just after it, so that is brought into view too.
	case was.Beyond.Below < 1, left < -was.Window.H/4:
		return false, nil
	case w.loads <= 0:
		w.giveUp("kept loading more, and was followed for only %s", was.Top+was.Window.H-was.From)
		return false, nil
	case time.Now().After(w.deadline):
		w.giveUp("is too long to go through at once, and its last %s were left", left)
		return false, nil
	case w.leaps && !was.IsHollow:
		stride = max(stride, left)
	}
	if err := w.moveTo(ctx, was.Top+stride); err != nil {
		return false, err
	}
	// A list that measures its rows as it draws them grows too, but not at its end.
	if w.at.Height > was.Height+1 && left < stride+was.Window.H {
		w.loads--
	}
	if math.Abs(w.at.Top-was.Top) < 1 && w.at.Height == was.Height {
		w.giveUp("would not scroll through its last %s", left)
		return false, nil
	}
	return true, nil
}

func (w *walk) giveUp(format string, length float64) {
	if length > leastExtent {
		w.shortfall = fmt.Sprintf(format, screens(length, w.tab.Display.CSS.Y))
	}
}

// redraws reports whether the subject shows other rows at its ends than it does now.
func (w *walk) redraws(ctx context.Context) (bool, error) {
	was, err := page.Inspect[int](ctx, w.frame, "drawing", page.Empty{})
	if err != nil {
		return false, err
	}
	stood := w.at
	for _, top := range []float64{min(stood.To-stood.Window.H/2, stood.Top+stood.Beyond.Below), max(stood.From, 0)} {
		if isInView := stood.From >= stood.Top && stood.To <= stood.Top+stood.Window.H/2; isInView || math.Abs(top-stood.Top) < 1 {
			continue
		}
		if err := w.moveTo(ctx, top); err != nil {
			return false, err
		}
		if now, err := page.Inspect[int](ctx, w.frame, "drawing", page.Empty{}); now != was || err != nil {
			return true, err
		}
	}
	return false, nil
}

// end undoes what the walk did to a document, even once ctx has ended, and waits for it to be drawn again.
func (w *walk) end(ctx context.Context, f *page.Frame, returns bool) error {
	if _, err := page.Ask[page.Empty](f, "endWalk", returns).Wait(ctx); err != nil {
		return err
	}
	return w.tab.AwaitIdle(ctx, w.limits.List)
}

// WalkIfRedrawn goes through an area that draws or loads rows as it scrolls, and back to where it stood. visit
// runs at each stop, until it has had enough, and never for an area that has drawn everything.
// The shortfall ends a sentence about the area, and is empty if nothing was missed.
func (s *Screen) WalkIfRedrawn(ctx context.Context, t *page.Tab, in *page.Element, course Course, visit func() (enough bool, err error)) (shortfall string, err error) {
	w, err := s.beginWalk(ctx, t, in.Frame, course)
	if err != nil {
		return "", err
	}
	defer func() { err = cmp.Or(err, w.end(ctx, w.frame, true)) }()
	more, err := w.redraws(ctx)
	if more && err == nil {
		err = w.start(ctx)
	}
	for more && err == nil {
		var enough bool
		if enough, err = visit(); enough || err != nil {
			w.giveUp("was left %s before its end", w.at.To-w.at.Top-w.at.Window.H)
			break
		}
		more, err = w.step(ctx, strideShare*w.at.Window.H)
	}
	return w.shortfall, err
}

// Centre leaves an area with a height of its content in the middle, and drawn.
func (s *Screen) Centre(ctx context.Context, t *page.Tab, area *page.Element, height float64) error {
	w, err := s.beginWalk(ctx, t, area.Frame, Course{Area: area.ID})
	if err != nil {
		return err
	}
	return cmp.Or(w.moveTo(ctx, height-w.at.Window.H/2), w.end(ctx, w.frame, false))
}

// Seek walks through each area that draws or loads rows as it scrolls, and stays where isFound says so.
// That may consult the page itself.
func (s *Screen) Seek(ctx context.Context, loads int, isFound func() (bool, error)) error {
	var areas []page.Finding[area]
	err := s.Consult(ctx, func(ctx context.Context, t *page.Tab) (err error) {
		areas, err = page.ReadAll[area](ctx, t, "areas", page.Empty{})
		return err
	})
	for found := false; len(areas) > 0 && !found && err == nil; areas = areas[1:] {
		found, err = s.seekIn(ctx, areas[0].In.Sibling(areas[0].Value.ID), loads, isFound)
	}
	if errors.Is(err, ErrUnanswered) {
		return nil
	}
	return err
}

func (s *Screen) seekIn(ctx context.Context, area *page.Element, loads int, isFound func() (bool, error)) (found bool, err error) {
	var w *walk
	var more bool
	err = s.Consult(ctx, func(ctx context.Context, t *page.Tab) (err error) {
		if w, err = s.beginWalk(ctx, t, area.Frame, Course{Area: area.ID}); err != nil {
			return err
		}
		w.loads, w.leaps, w.deadline = loads, true, time.Now().Add(w.limits.Action)
		if more, err = w.redraws(ctx); more && err == nil && w.at.IsHollow {
			err = w.start(ctx)
		}
		return err
	})
	for more && err == nil {
		if found, err = isFound(); found || err != nil {
			break
		}
		err = s.Consult(ctx, func(ctx context.Context, _ *page.Tab) (err error) {
			more, err = w.step(ctx, strideShare*w.at.Window.H)
			return err
		})
	}
	if w == nil {
		return false, err
	}
	return found, cmp.Or(err, s.Consult(ctx, func(ctx context.Context, _ *page.Tab) error { return w.end(ctx, w.frame, !found) }))
}
