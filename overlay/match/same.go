package match

import (
	"image"
	"slices"
)

// The most that a hover changes a surface. Common button styles change luma by
// 10 to 26 levels, and a backdrop over white by 50 or more. Two pastel colours
// are as little as 20 levels of chroma apart.
const (
	maxLumaTint   = 28
	maxChromaTint = 18
)

// reach is how far SameAround looks from its point.
var reach = image.Pt(48, 20)

// SameAround reports whether a person would say that the thing at p is still
// the same. It looks at 96x40 pixels around p, leaving out the ignored tiles,
// and allows a caret, a focus ring around p and a slight tint. It errs towards
// false, which is also the answer for a point off the screen and for frames of
// different sizes.
func SameAround(a, b *image.YCbCr, p image.Point, ignore Regions) bool {
	screen := image.Rectangle{Max: a.Rect.Size()}
	if b.Rect.Size() != screen.Max || !p.In(screen) {
		return false
	}
	window := image.Rectangle{Min: p.Sub(reach), Max: p.Add(reach)}.Intersect(screen)
	excused := slices.AppendSeq(focusRing(channelsOf(a, b)[0], screen, p), ignore.all)
	deltas := deltasOf(a, b, window)
	tinted := false
	for i := range deltas {
		d := &deltas[i]
		d.excuse(excused...)
		darker, lighter := d.tints()
		if max(-darker, lighter) > d.tolerance.tint {
			return false
		}
		tinted = tinted || d.beyondNoise()
		for j, value := range d.values {
			// Text on a tinted surface changes by anything between nothing and the tint.
			d.values[j] = value - min(max(value, darker), lighter)
		}
	}
	if !quietButForCaret(deltas) {
		return false
	}
	// A tint over most of the screen is a backdrop, however faint.
	return !tinted || Diff(a, b).Union(ignore).Area() < area(screen)*3/4
}

// tints returns the furthest that any small surface has changed evenly, down and up.
func (d *delta) tints() (darker, lighter int16) {
	const spread = 6
	side := d.tolerance.surface
	for top := d.rect.Min.Y; top+side <= d.rect.Max.Y; top += side / 2 {
		for left := d.rect.Min.X; left+side <= d.rect.Max.X; left += side / 2 {
			patch := image.Rect(left, top, left+side, top+side)
			low, high, sum := int16(255), int16(-255), int16(0)
			for y := top; y < patch.Max.Y; y++ {
				for _, value := range d.row(y, patch) {
					low, high, sum = min(low, value), max(high, value), sum+value
				}
			}
			if mean := sum / int16(side*side); high-low <= spread {
				darker, lighter = min(darker, mean), max(lighter, mean)
			}
		}
	}
	return darker, lighter
}
