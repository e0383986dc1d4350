package browser

import (
	"cmp"
	"context"
	"image"
	"slices"
)

// mostMarks is about as many numbers as leave a screen readable.
const mostMarks = 300

// listMarks returns the boxes of what can be clicked, in reading order. A page that cannot say has none.
func (b *Browser) listMarks(ctx context.Context) []image.Rectangle {
	ctx, t, done := b.operation(ctx, answerLimit)
	defer done()
	if !b.showsSeenDocument(t) {
		return nil
	}
	found, _ := reading[box]{b, t, func(root *element) answer[[]part[box]] {
		return ask[[]part[box]](root.frame, "marks", empty{})
	}, frameLimit}.all(ctx)
	var marks []image.Rectangle
	for _, f := range found {
		mark := b.toScreen(f.in.place.outwardBox(f.value)).Intersect(image.Rectangle{Max: b.seen.frame.Size()})
		if !mark.Empty() && f.in.isReachedAt(ctx, b.boxToPage(mark).centre()) {
			marks = append(marks, mark)
		}
	}
	sortForReading(marks)
	return marks[:min(len(marks), mostMarks)]
}

// isReachedAt reports whether nothing covers the element's document at a point.
func (e *element) isReachedAt(ctx context.Context, at point) bool {
	for owner := e.owner; owner != nil; owner = owner.owner {
		if id, err := inspect[int](ctx, owner.frame, "idAt", owner.place.inward(at)); err != nil || id != owner.id {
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
