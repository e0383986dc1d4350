package overlay

import (
	"image"
	"math"
	"strconv"
)

const (
	gridOpacity     = 48
	cropGridOpacity = 30
	// minGridGap keeps a grid of a tiny step from covering the page.
	minGridGap = 10
	// cropGridGap is the least distance between the lines of a crop.
	cropGridGap = 56
	tickLength  = 3
)

var (
	gutterPaper = inkOf(0xe8, 0xe8, 0xe8)
	gutterInk   = inkOf(0x10, 0x10, 0x10)
	// gridTint tells grid lines from a page's own grey rules.
	gridTint = inkOf(0x00, 0x90, 0xff)
)

// ruler measures one side of a picture's content in the model's notches.
type ruler struct {
	units  Units
	length int     // in pixels of the picture
	start  float64 // the notch at the first pixel
	pitch  float64 // pixels from one notch to the next
	step   float64 // notches from one tick to the next
}

// rulers measures a region of the screen that is shown at the size of content.
func (v View) rulers(region image.Rectangle, content image.Point) (across, down ruler) {
	measure := func(from, extent, length int, notches float64) ruler {
		return ruler{
			units: v.optics.Units, length: length,
			start: float64(from) * notches, pitch: float64(length) / (float64(max(extent, 1)) * notches),
		}
	}
	return measure(region.Min.X, region.Dx(), content.X, v.notchesX), measure(region.Min.Y, region.Dy(), content.Y, v.notchesY)
}

// space sets ticks step notches apart, or a multiple of that if they would crowd.
func (r *ruler) space(step int) {
	r.step = float64(step) * math.Ceil(minGridGap/(float64(step)*r.pitch))
}

// spaceRoundly takes the least step of 1, 2, 5, 10, 20 and so on that does not crowd.
func (r *ruler) spaceRoundly() {
	r.step = 1
	for i := 0; r.step*r.pitch < cropGridGap; i++ {
		r.step *= [...]float64{2, 2.5, 2}[i%3]
	}
}

// ticks yields each tick's pixel and its notch.
func (r ruler) ticks(yield func(pixel int, notch float64) bool) {
	for notch := math.Ceil(r.start/r.step) * r.step; ; notch += r.step {
		pixel := math.Round((notch - r.start) * r.pitch)
		if inside := pixel < float64(r.length); !inside || !yield(int(pixel), notch) {
			return
		}
	}
}

func (r ruler) label(notch float64) string {
	return strconv.FormatFloat(notch/r.units.notches(), 'f', -1, 64)
}

func (c *canvas) grid(across, down ruler, opacity int) {
	for x := range across.ticks {
		if x > 0 {
			c.gridLine(image.Rect(x, 0, x+1, down.length), opacity)
		}
	}
	for y := range down.ticks {
		if y > 0 {
			c.gridLine(image.Rect(0, y, across.length, y+1), opacity)
		}
	}
}

// gridLine darkens what is light and lightens what is dark, since any one
// translucent colour vanishes on a page of that colour.
func (c *canvas) gridLine(line image.Rectangle, opacity int) {
	const darkBelow = 112
	tint := [...]uint8{1: gridTint.Cb, 2: gridTint.Cr}
	for channel, p := range planesOf(&c.YCbCr, line) {
		for y := range p.height {
			row := p.row(y)
			for x, sample := range row {
				switch {
				case channel > 0:
					mix(&row[x], tint[channel], opacity/2)
				case sample < darkBelow:
					mix(&row[x], 0xff, opacity)
				default:
					mix(&row[x], 0, opacity)
				}
			}
		}
	}
}

// labels writes the rulers into the gutter, leaving out a label that would
// touch the one before it. It lifts the clip, so it is drawn last.
func (c *canvas) labels(across, down ruler) {
	const gap = 4
	c.clip = c.Rect
	var previous image.Rectangle
	write := func(label string, corner image.Point) {
		place := nudge(image.Rectangle{Max: numberSize(label)}.Add(corner), c.Rect.Inset(1))
		if !place.Inset(-gap).Overlaps(previous) {
			c.write(label, place.Min, gutterInk)
			previous = place
		}
	}
	for x, notch := range across.ticks {
		label := across.label(notch)
		c.fill(image.Rect(x, down.length, x+1, down.length+tickLength), gutterInk)
		write(label, image.Pt(x-numberSize(label).X/2, down.length+tickLength+1))
	}
	for y, notch := range down.ticks {
		c.fill(image.Rect(across.length, y, across.length+tickLength, y+1), gutterInk)
		write(down.label(notch), image.Pt(across.length+tickLength+2, y-numeralHeight/2-1))
	}
}

// nudge moves box as little as it can for it to lie within bounds.
func nudge(box, bounds image.Rectangle) image.Rectangle {
	box = box.Sub(image.Pt(max(box.Max.X-bounds.Max.X, 0), max(box.Max.Y-bounds.Max.Y, 0)))
	return box.Add(image.Pt(max(bounds.Min.X-box.Min.X, 0), max(bounds.Min.Y-box.Min.Y, 0)))
}
