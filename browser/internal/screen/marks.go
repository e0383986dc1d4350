package screen

import (
	"cmp"
	"context"
	"image"
	"slices"

	"github.com/fovea-agent/fovea/browser/internal/page"
)

// mostMarks is about as many numbers as leave a screen readable.
const mostMarks = 300

// listMarks returns the boxes of what can be clicked, in reading order. A page that cannot say has none.
func (s *Screen) listMarks(ctx context.Context) []image.Rectangle {
	ctx, t, done := s.window.Operation(ctx, s.window.Limits.Answer)
	defer done()
	if !s.ShowsSeen(t) {
		return nil
	}
	found, _ := page.ReadAll[page.Box](ctx, t, "marks", page.Empty{})
	var marks []image.Rectangle
	for _, f := range found {
		mark := s.view.ToScreen(f.In, f.Value).Intersect(image.Rectangle{Max: s.seen.Frame.Size()})
		if !mark.Empty() && isReachedAt(ctx, f.In, s.view.BoxToPage(mark).Centre()) {
			marks = append(marks, mark)
		}
	}
	sortForReading(marks)
	return marks[:min(len(marks), mostMarks)]
}

// isReachedAt reports whether nothing covers the element's document at a point.
func isReachedAt(ctx context.Context, e *page.Element, at page.Point) bool {
	for owner := e.Owner; owner != nil; owner = owner.Owner {
		if id, err := page.Inspect[int](ctx, owner.Frame, "idAt", owner.Place.Inward(at)); err != nil || id != owner.ID {
			return false
		}
	}
	return true
}

// sortForReading orders boxes by rows, and each row from the left.
func sortForReading(boxes []image.Rectangle) {
	slices.SortStableFunc(boxes, func(a, b image.Rectangle) int { return cmp.Compare(a.Min.Y, b.Min.Y) })
	for len(boxes) > 0 {
		first, n := boxes[0], 1
		for n < len(boxes) && boxes[n].Min.Y <= first.Min.Y+min(first.Dy(), 2*boxes[n].Dy())/2 {
			n++
		}
		slices.SortStableFunc(boxes[:n], func(a, b image.Rectangle) int { return cmp.Compare(a.Min.X, b.Min.X) })
		boxes = boxes[n:]
	}
}
