package overlay

import (
	"image"
	"image/color"
	"math"
	"slices"
)

// spot is a place on a canvas. The pixel (0, 0) has its centre at (0.5, 0.5).
type spot struct{ x, y float64 }

func (s spot) plus(dx, dy float64) spot { return spot{s.x + dx, s.y + dy} }

func (s spot) pixel() image.Point { return image.Pt(int(math.Floor(s.x)), int(math.Floor(s.y))) }

func (s spot) distance(to spot) float64 {
	dx, dy := to.x-s.x, to.y-s.y
	return math.Sqrt(dx*dx + dy*dy)
}

// figure is a line drawing, given by how far any spot is from its lines.
type figure struct {
	bounds   image.Rectangle
	distance func(spot) float64
}

func around(p image.Point, reach int) image.Rectangle {
	return image.Rectangle{Min: p, Max: p.Add(image.Pt(1, 1))}.Inset(-reach)
}

func ring(centre spot, radius int) figure {
	return figure{bounds: around(centre.pixel(), radius), distance: func(s spot) float64 {
		return math.Abs(s.distance(centre) - float64(radius))
	}}
}

// polyline joins spots, of which no two in a row are the same.
func polyline(spots ...spot) figure {
	var bounds image.Rectangle
	for _, s := range spots {
		bounds = bounds.Union(around(s.pixel(), 0))
	}
	return figure{bounds: bounds, distance: func(s spot) float64 {
		nearest := math.Inf(1)
		for i, to := range spots[1:] {
			from := spots[i]
			dx, dy := to.x-from.x, to.y-from.y
			along := min(max(((s.x-from.x)*dx+(s.y-from.y)*dy)/(dx*dx+dy*dy), 0), 1)
			nearest = min(nearest, s.distance(from.plus(along*dx, along*dy)))
		}
		return nearest
	}}
}

func arrow(from, to spot) figure {
	const barbLength, barbAngle = 11, 0.45
	back := math.Atan2(from.y-to.y, from.x-to.x)
	barb := func(angle float64) spot { return to.plus(barbLength*math.Cos(angle), barbLength*math.Sin(angle)) }
	return polyline(from, to, barb(back-barbAngle), to, barb(back+barbAngle))
}

// cursor is the outline of a mouse pointer.
func cursor(tip spot) figure {
	return polyline(tip, tip.plus(0, 22), tip.plus(6.5, 16), tip.plus(15.5, 15.5), tip)
}

// trace draws a figure in the accent colour over a pale halo, so that it shows
// on any background.
func (c *canvas) trace(f figure, width float64) {
	c.stroke(f, width+2, white, 0.7)
	c.stroke(f, width, accent, 1)
}

// traceLightly is trace, but over text or other fine detail it only tints the figure, so that both stay whole.
func (c *canvas) traceLightly(f figure, width float64) {
	const faintest = 40 // JPEG's noise on a plain surface stays below it.
	if area := f.bounds.Inset(-int(width) - 1).Intersect(c.clip); !area.Empty() && c.contrast(area) > faintest {
		c.stroke(f, width, accent, 0.4)
		return
	}
	c.trace(f, width)
}

// contrast is the range of shades in a non-empty area.
func (c *canvas) contrast(area image.Rectangle) uint8 {
	luma := planesOf(&c.YCbCr, area)[0]
	darkest, lightest := uint8(0xff), uint8(0)
	for y := range luma.height {
		darkest, lightest = min(darkest, slices.Min(luma.row(y))), max(lightest, slices.Max(luma.row(y)))
	}
	return lightest - darkest
}

func (c *canvas) stroke(f figure, width float64, ink color.YCbCr, opacity float64) {
	reach := (width + 1) / 2
	cover := func(x, y int) uint8 {
		depth := reach - f.distance(spot{float64(x) + 0.5, float64(y) + 0.5})
		return uint8(255 * opacity * min(max(depth, 0), 1))
	}
	area := f.bounds.Inset(-int(reach) - 1).Intersect(c.clip)
	for y := area.Min.Y &^ 1; y < area.Max.Y; y += 2 {
		for x := area.Min.X &^ 1; x < area.Max.X; x += 2 {
			// Leaping over the free space keeps a long diagonal cheap.
			if free := f.distance(spot{float64(x + 1), float64(y + 1)}) - reach - 1; free > 0 {
				x += int(min(free, maxFrameSide)) &^ 1
				continue
			}
			c.blend(x, y, ink, cover)
		}
	}
}
