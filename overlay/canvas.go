package overlay

import (
	"image"
	"image/color"
	"sync/atomic"
)

var (
	white = inkOf(0xff, 0xff, 0xff)
	// accent is a colour that pages seldom use, for the pointer and gestures.
	accent = inkOf(0xe6, 0x00, 0x7e)
)

func inkOf(r, g, b uint8) color.YCbCr {
	y, cb, cr := color.RGBToYCbCr(r, g, b)
	return color.YCbCr{Y: y, Cb: cb, Cr: cr}
}

// canvas is a 4:2:0 picture being drawn. Drawing stays inside clip.
type canvas struct {
	image.YCbCr
	clip image.Rectangle
}

// spareCanvas saves each step a canvas. A sync.Pool would lose it to the collector between two steps.
var spareCanvas atomic.Pointer[canvas]

// largestSpare bounds, in pixels, the canvas that is kept.
const largestSpare = 4 << 20

func takeCanvas() *canvas {
	if c := spareCanvas.Swap(nil); c != nil {
		return c
	}
	return new(canvas)
}

func (c *canvas) putBack() {
	if cap(c.Y) <= largestSpare {
		spareCanvas.Store(c)
	}
}

// layout places the content of a picture: at the origin, with any room that is
// left over on the right and bottom as the gutter.
type layout struct {
	content, size image.Point
}

func bare(size image.Point) layout { return layout{size, size} }

// render scales a region of f to the layout's content, lets draw add to it, and
// encodes the result.
func (l layout) render(f *Frame, region image.Rectangle, draw func(*canvas)) (Picture, error) {
	if err := checkSize(l.size); err != nil {
		return Picture{}, err
	}
	c := takeCanvas()
	defer c.putBack()
	c.reset(l.size)
	c.fill(image.Rect(l.content.X, 0, l.size.X, l.size.Y), gutterPaper)
	c.fill(image.Rect(0, l.content.Y, l.size.X, l.size.Y), gutterPaper)
	c.clip = image.Rectangle{Max: l.content}
	if err := c.paste(f, region, c.clip); err != nil {
		return Picture{}, err
	}
	draw(c)
	data, err := encode(&c.YCbCr)
	return Picture{JPEG: data, Size: l.size}, err
}

// paste scales a region of f to an area of the canvas.
func (c *canvas) paste(f *Frame, region, area image.Rectangle) error {
	src, err := f.Pixels()
	if err == nil {
		c.copyFrom(src, region, area)
	}
	return err
}

func (c *canvas) copyFrom(src *image.YCbCr, region, area image.Rectangle) {
	from := planesOf(src, region)
	for i, p := range planesOf(&c.YCbCr, area) {
		p.scaleFrom(from[i])
	}
}

// reset sizes the canvas, keeping its memory if that is enough. Its pixels are
// then arbitrary.
func (c *canvas) reset(size image.Point) {
	reuse := func(pix []uint8, length int) []uint8 {
		if cap(pix) < length {
			return make([]uint8, length)
		}
		return pix[:length]
	}
	c.Rect = image.Rectangle{Max: size}
	c.clip = c.Rect
	c.SubsampleRatio = image.YCbCrSubsampleRatio420
	c.YStride, c.CStride = size.X, ceilDiv(size.X, 2)
	c.Y = reuse(c.Y, size.X*size.Y)
	c.Cb = reuse(c.Cb, c.CStride*ceilDiv(size.Y, 2))
	c.Cr = reuse(c.Cr, len(c.Cb))
}

// fill paints area opaquely.
func (c *canvas) fill(area image.Rectangle, ink color.YCbCr) {
	if area = area.Intersect(c.clip); area.Empty() {
		return
	}
	planes := planesOf(&c.YCbCr, area)
	planes[0].fill(ink.Y)
	planes[1].fill(ink.Cb)
	planes[2].fill(ink.Cr)
}

// outline draws a border just outside box.
func (c *canvas) outline(box image.Rectangle, width int, ink color.YCbCr) {
	outer := box.Inset(-width)
	c.fill(image.Rect(outer.Min.X, outer.Min.Y, outer.Max.X, box.Min.Y), ink)
	c.fill(image.Rect(outer.Min.X, box.Max.Y, outer.Max.X, outer.Max.Y), ink)
	c.fill(image.Rect(outer.Min.X, box.Min.Y, box.Min.X, box.Max.Y), ink)
	c.fill(image.Rect(box.Max.X, box.Min.Y, outer.Max.X, box.Max.Y), ink)
}

// blend paints the 2x2 pixels that share a colour sample, from the even point
// (x, y), each with the opacity that cover gives it.
func (c *canvas) blend(x, y int, ink color.YCbCr, cover func(x, y int) uint8) {
	total := 0
	for i := range 4 {
		if p := image.Pt(x+i%2, y+i/2); p.In(c.clip) {
			opacity := int(cover(p.X, p.Y))
			mix(&c.Y[c.YOffset(p.X, p.Y)], ink.Y, opacity)
			total += opacity
		}
	}
	at := c.COffset(x, y)
	mix(&c.Cb[at], ink.Cb, total/4)
	mix(&c.Cr[at], ink.Cr, total/4)
}

// mix moves a sample towards ink, by an opacity of 0 to 255.
func mix(sample *uint8, ink uint8, opacity int) {
	*sample = uint8((int(*sample)*(255-opacity) + int(ink)*opacity + 127) / 255)
}
