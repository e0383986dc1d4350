package match

import "image"

const (
	maxRingWidth = 6
	// maxRingRadius bounds the corners that are excused, so that they hide no label.
	maxRingRadius = 8
	// minRingSide tells a ring from a caret, a changed letter or a ticked box.
	minRingSide = 11
	// maxRingReach is how far above and below its point a ring is looked for.
	maxRingReach = 200
)

var (
	up    = image.Pt(0, -1)
	down  = image.Pt(0, 1)
	left  = image.Pt(-1, 0)
	right = image.Pt(1, 0)
)

// ringFinder follows the pixels whose luma has changed by more than a tint.
type ringFinder struct {
	luma   *channel
	screen image.Rectangle
}

// focusRing returns the sides and corners of a thin outline around p that came
// or went, if there is one. It must be closed: a field that moved up or down
// changes its top and bottom borders too, but not both of its sides.
func focusRing(luma *channel, screen image.Rectangle, p image.Point) []image.Rectangle {
	f := ringFinder{luma, screen}
	top, foundTop := f.levelLine(p, up)
	bottom, foundBottom := f.levelLine(p, down)
	if !foundTop || !foundBottom {
		return nil
	}
	// The sides are sought near the ends of the top, well away from any caret at p.
	middle := (top.Y + bottom.Y) / 2
	first, foundFirst := f.side(image.Pt(top.X-f.run(top, left)+2, middle), left)
	last, foundLast := f.side(image.Pt(top.X+f.run(top, right)-2, middle), right)
	if !foundFirst || !foundLast {
		return nil
	}
	widths := [...]int{f.run(first, left), f.run(top, up), f.run(last, right), f.run(bottom, down)}
	if max(widths[0], widths[1], widths[2], widths[3]) > maxRingWidth {
		return nil
	}

	// A ring's edges are blurred, and it may have a second, fainter colour.
	outer := image.Rect(first.X+1-widths[0], top.Y+1-widths[1], last.X+widths[2], bottom.Y+widths[3]).Inset(-2)
	inner := image.Rect(first.X+1, top.Y+1, last.X, bottom.Y).Inset(1)
	narrowest := min(inner.Dx(), inner.Dy())
	if narrowest < minRingSide || !p.In(inner) {
		return nil
	}
	core := inner.Inset(min(narrowest/5, maxRingRadius))
	return []image.Rectangle{
		image.Rect(outer.Min.X, outer.Min.Y, outer.Max.X, inner.Min.Y),
		image.Rect(outer.Min.X, inner.Max.Y, outer.Max.X, outer.Max.Y),
		image.Rect(outer.Min.X, outer.Min.Y, inner.Min.X, outer.Max.Y),
		image.Rect(inner.Max.X, outer.Min.Y, outer.Max.X, outer.Max.Y),
		image.Rect(outer.Min.X, outer.Min.Y, core.Min.X, core.Min.Y),
		image.Rect(core.Max.X, outer.Min.Y, outer.Max.X, core.Min.Y),
		image.Rect(outer.Min.X, core.Max.Y, core.Min.X, outer.Max.Y),
		image.Rect(core.Max.X, core.Max.Y, outer.Max.X, outer.Max.Y),
	}
}

func (f ringFinder) changed(p image.Point) bool {
	return p.In(f.screen) && abs(f.luma.change(p)) > maxLumaTint
}

// run counts the changed pixels in a row, from p onwards.
func (f ringFinder) run(p, direction image.Point) int {
	length := 0
	for ; f.changed(p); p = p.Add(direction) {
		length++
	}
	return length
}

// levelLine walks from p to the first level line of changed pixels.
func (f ringFinder) levelLine(p, direction image.Point) (image.Point, bool) {
	for range maxRingReach {
		if p = p.Add(direction); f.run(p, left)+f.run(p, right) > minRingSide {
			return p, true
		}
	}
	return p, false
}

// side walks outwards from about where a ring's top ends to the inner edge of its side.
func (f ringFinder) side(p, outwards image.Point) (image.Point, bool) {
	for range maxRingWidth + maxRingRadius {
		if f.changed(p) {
			inwards := outwards.Mul(-1)
			return p.Add(inwards.Mul(f.run(p, inwards) - 1)), true
		}
		p = p.Add(outwards)
	}
	return p, false
}
