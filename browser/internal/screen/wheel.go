package screen

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/fovea-agent/fovea/browser/internal/page"
)

// WheelRow is an item of a list that scrolls nothing, and moves its rows itself at a turn of the wheel.
type WheelRow struct {
	Text string `json:"text"`
	// Top is that of its row, in the list's pane or, once it has been passed, in the whole list.
	Top int `json:"top"`
}

// wheelView is what such a list shows.
type wheelView struct {
	Rows   []WheelRow `json:"rows"`
	Height float64    `json:"height"`
	// IsCutOff means that a script has placed its rows, and that they go on past its end.
	IsCutOff bool `json:"isCutOff"`
}

// WheeledList cannot be asked where it stands, so that is known only by the rows that two views share.
type WheeledList struct {
	// Rows are those that have been passed, from its top on.
	Rows []WheelRow

	*walk
	view wheelView
	// stood is the view that it had at first, and end how far down the last that was passed begins.
	stood wheelView
	end   int
	// pace is how far it moves for each pixel of the wheel.
	pace float64
}

// farthestTurn is in pixels, and takes most lists to an end at once.
const farthestTurn = 1 << 20

// turn reports whether the list has moved.
func (w *WheeledList) turn(ctx context.Context, by float64) (moved bool, err error) {
	was := w.view
	if err := page.Run(ctx, w.frame, "turnWheel", by); err != nil {
		return false, err
	}
	if err := w.awaitRows(ctx); err != nil {
		return false, err
	}
	w.view, err = page.Inspect[wheelView](ctx, w.frame, "wheelRows", page.Empty{})
	return !slices.Equal(was.Rows, w.view.Rows), err
}

func (w *WheeledList) rewind(ctx context.Context) (err error) {
	for moved := true; moved && err == nil; moved, err = w.turn(ctx, -farthestTurn) {
		if time.Now().After(w.deadline) {
			w.shortfall = cmp.Or(w.shortfall, "kept loading earlier rows, so those are missing")
			break
		}
	}
	return err
}

// WheelVisit is given the rows that a list has just come by.
type WheelVisit func(list *WheeledList, fresh []WheelRow) (enough bool, err error)

// WheelPanes returns the elements that may hold a WheeledList.
func WheelPanes(ctx context.Context, t *page.Tab) (panes []*page.Element, err error) {
	found, err := page.ReadAll[area](ctx, t, "wheelPanes", page.Empty{})
	for _, pane := range found {
		panes = append(panes, pane.In.Sibling(pane.Value.ID))
	}
	return panes, err
}

// WheelThroughPane is WheelThrough for the list in one of the WheelPanes.
func (s *Screen) WheelThroughPane(ctx context.Context, t *page.Tab, pane *page.Element, visit WheelVisit) (list *WheeledList, shortfall string, err error) {
	if err := page.Run(ctx, pane.Frame, "takePane", pane.ID); err != nil {
		return nil, "", err
	}
	return s.WheelThrough(ctx, t, pane.Frame, visit)
}

// WheelThrough goes through the list of a document's last copy until visit has had enough, and back to about where it stood.
// list is nil if the wheel does not move it. The shortfall ends a sentence about the list, and is empty if nothing was missed.
func (s *Screen) WheelThrough(ctx context.Context, t *page.Tab, f *page.Frame, visit WheelVisit) (list *WheeledList, shortfall string, err error) {
	stood, err := page.Inspect[*wheelView](ctx, f, "wheelRows", page.Empty{})
	if stood == nil || len(stood.Rows) == 0 || err != nil {
		return nil, "", err
	}
	w := &WheeledList{walk: s.newWalk(t, f), view: *stood, stood: *stood}
	stride := stood.Height / 4
	moved, err := w.turn(ctx, stride)
	if !moved && err == nil {
		moved, err = w.turn(ctx, -stride)
	}
	if moved && err == nil { // What moves at no turn at all, such as a ticker, may not have heeded the wheel.
		var isRestless bool
		isRestless, err = w.turn(ctx, 0)
		moved = !isRestless
	}
	if !moved || err != nil {
		if stood.IsCutOff {
			shortfall = "goes on past its end, and could be followed neither by scrolling nor by the wheel"
		}
		return nil, shortfall, err
	}
	if err := w.rewind(ctx); err != nil {
		return nil, "", err
	}
	if err = w.gather(ctx, stride, visit); err == nil {
		err = w.goBack(ctx)
	}
	if w.pace == 0 && w.shortfall == "" {
		return nil, "", err
	}
	return w, w.shortfall, err
}

// gather goes on to the list's end. It is not left before the view that it had at first, or there would be no way back.
func (w *WheeledList) gather(ctx context.Context, stride float64, visit WheelVisit) error {
	w.Rows = slices.Clone(w.view.Rows)
	for fresh := w.Rows; ; {
		enough, err := visit(w, fresh)
		if err != nil {
			return err
		}
		if enough {
			_, enough = w.heightOf(w.stood)
		}
		if enough || time.Now().After(w.deadline) {
			w.shortfall = "is too long to go through at once, and its last rows were left"
			return nil
		}
		was := w.view.Rows
		moved, err := w.turn(ctx, stride)
		if err != nil {
			return err
		}
		// Rows that repeat may seem to stand still, too.
		shared, isSure := sharedRows(was, w.view.Rows)
		if !isSure {
			w.shortfall = "moves its rows without scrolling, and could not be followed to its end"
		}
		if !moved || !isSure {
			return nil
		}
		by, known := was[len(was)-shared].Top-w.view.Rows[0].Top, len(w.Rows)
		w.end, w.pace = w.end+by, cmp.Or(w.pace, float64(by)/stride)
		for _, row := range w.view.Rows[shared:] {
			w.Rows = append(w.Rows, WheelRow{row.Text, w.end + row.Top})
		}
		if fresh = w.Rows[known:]; float64(by) <= w.view.Height/3 && stride < 4*w.view.Height {
			stride *= 2
		}
	}
}

func (w *WheeledList) goBack(ctx context.Context) error {
	top, _ := w.heightOf(w.stood)
	_, err := w.wheelTo(ctx, top)
	return err
}

// wheelTo brings the top of its view as near to a height as its notches allow, and returns where that is.
func (w *WheeledList) wheelTo(ctx context.Context, height int) (top int, err error) {
	height = max(min(height, w.end), 0)
	top, isKnown := w.heightOf(w.view)
	if !isKnown || w.pace <= 0 {
		if top, err = 0, w.rewind(ctx); err != nil || w.pace <= 0 {
			return top, err
		}
	}
	distance := func(from int) int { return max(height-from, from-height) }
	for top != height {
		by := float64(height-top) / w.pace
		if moved, err := w.turn(ctx, by); !moved || err != nil {
			return top, err
		}
		now, isKnown := w.heightOf(w.view)
		if !isKnown || distance(now) >= distance(top) {
			_, err = w.turn(ctx, -by)
			if now, isKnown = w.heightOf(w.view); isKnown {
				top = now
			}
			return top, err
		}
		top = now
	}
	return top, nil
}

// Centre leaves the list in a pane with a height of it in the middle, and returns how far down its view then begins.
func (w *WheeledList) Centre(ctx context.Context, pane *page.Element, height float64) (top int, err error) {
	if err := page.Run(ctx, w.frame, "takePane", pane.ID); err != nil {
		return 0, err
	}
	return w.wheelTo(ctx, int(height-w.view.Height/2))
}

func sameTexts(a, b []WheelRow) bool {
	return slices.EqualFunc(a, b, func(a, b WheelRow) bool { return a.Text == b.Text })
}

// sharedRows counts the last rows of one view that begin the next. That is sure if they are too many to be alike
// by chance, and if no other count fits.
func sharedRows(was, now []WheelRow) (shared int, isSure bool) {
	fits := 0
	for count := max(len(was)/5, 1); count <= min(len(was), len(now)); count++ {
		if sameTexts(was[len(was)-count:], now[:count]) {
			shared, fits = count, fits+1
		}
	}
	return shared, fits == 1
}

// heightOf returns how far down the list a view of it begins, if its rows have been passed.
func (w *WheeledList) heightOf(view wheelView) (top int, isKnown bool) {
	for i := 0; len(view.Rows) > 0 && i+len(view.Rows) <= len(w.Rows); i++ {
		if sameTexts(w.Rows[i:i+len(view.Rows)], view.Rows) {
			return w.Rows[i].Top - view.Rows[0].Top, true
		}
	}
	return 0, false
}
