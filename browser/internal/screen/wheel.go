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

// wheelWalk cannot ask its list where it stands, so it knows that only by the rows that two views share.
type wheelWalk struct {
	*walk
	view wheelView
}

// farthestTurn is in pixels, and takes most lists to an end at once.
const farthestTurn = 1 << 20

// turn reports whether the list has moved.
func (w *wheelWalk) turn(ctx context.Context, by float64) (moved bool, err error) {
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

func (w *wheelWalk) rewind(ctx context.Context) (err error) {
	for moved := true; moved && err == nil; moved, err = w.turn(ctx, -farthestTurn) {
		if time.Now().After(w.deadline) {
			w.shortfall = cmp.Or(w.shortfall, "kept loading earlier rows, so those are missing")
			break
		}
	}
	return err
}

// WheelThrough goes through the list of a document's last copy, and back to about where it stood. rows are nil
// if the wheel does not move it. The shortfall ends a sentence about the list, and is empty if nothing was missed.
func (s *Screen) WheelThrough(ctx context.Context, t *page.Tab, f *page.Frame, most int) (rows []WheelRow, shortfall string, err error) {
	stood, err := page.Inspect[*wheelView](ctx, f, "wheelRows", page.Empty{})
	if stood == nil || len(stood.Rows) == 0 || err != nil {
		return nil, "", err
	}
	w := &wheelWalk{s.newWalk(t, f), *stood}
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
	rows, pace, err := w.gather(ctx, stride, most)
	if err == nil {
		err = w.rewind(ctx)
	}
	if pace == 0 && w.shortfall == "" {
		return nil, "", err
	}
	if top := heightOf(stood.Rows, rows); top > 0 && pace > 0 && err == nil {
		_, err = w.turn(ctx, float64(top)/pace)
	}
	return rows, w.shortfall, err
}

// gather goes on to the list's end. pace is how far that moves for each pixel of the wheel.
func (w *wheelWalk) gather(ctx context.Context, stride float64, most int) (rows []WheelRow, pace float64, err error) {
	rows = append([]WheelRow{}, w.view.Rows...)
	for top := 0; ; {
		was := w.view.Rows
		if len(rows) > most || time.Now().After(w.deadline) {
			w.shortfall = "is too long to go through at once, and its last rows were left"
			return rows, pace, nil
		}
		moved, err := w.turn(ctx, stride)
		if err != nil {
			return nil, 0, err
		}
		// Rows that repeat may seem to stand still, too.
		shared, isSure := sharedRows(was, w.view.Rows)
		if !isSure {
			w.shortfall = "moves its rows without scrolling, and could not be followed to its end"
		}
		if !moved || !isSure {
			return rows, pace, nil
		}
		by := was[len(was)-shared].Top - w.view.Rows[0].Top
		top, pace = top+by, cmp.Or(pace, float64(by)/stride)
		for _, row := range w.view.Rows[shared:] {
			rows = append(rows, WheelRow{row.Text, top + row.Top})
		}
		if float64(by) <= w.view.Height/3 && stride < 4*w.view.Height {
			stride *= 2
		}
	}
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

// heightOf returns how far down the whole list a view of it begins, or 0.
func heightOf(view, all []WheelRow) int {
	for i := 0; i+len(view) <= len(all); i++ {
		if sameTexts(all[i:i+len(view)], view) {
			return all[i].Top - view[0].Top
		}
	}
	return 0
}
