package match

import (
	"bytes"
	"image"
	"slices"
)

// limit is the most that the mean of a square of pixels moves when the same
// picture is encoded again. JPEG keeps coarse detail best, so the larger the
// square, the fainter the change that can be told from noise.
type limit struct{ side, mean int }

// tolerance is what one channel may change by and still look the same.
type tolerance struct {
	noise []limit
	tint  int16
	// surface is the side of the smallest square that can show a tint.
	surface int
}

var (
	lumaTolerance   = tolerance{[]limit{{8, 3}, {2, 16}, {1, 48}}, maxLumaTint, 4}
	chromaTolerance = tolerance{[]limit{{16, 3}, {4, 16}}, maxChromaTint, 8}
)

// plane is one channel of a frame, addressed in pixels from the frame's corner.
type plane struct {
	pix    []uint8
	stride int
	shift  image.Point // log2 of the pixels that share a sample
	phase  image.Point // where the frame's corner lies within its sample
}

func planesOf(img *image.YCbCr) [3]plane {
	var shift image.Point
	switch img.SubsampleRatio {
	case image.YCbCrSubsampleRatio444:
	case image.YCbCrSubsampleRatio422:
		shift = image.Pt(1, 0)
	case image.YCbCrSubsampleRatio420:
		shift = image.Pt(1, 1)
	case image.YCbCrSubsampleRatio440:
		shift = image.Pt(0, 1)
	case image.YCbCrSubsampleRatio411:
		shift = image.Pt(2, 0)
	case image.YCbCrSubsampleRatio410:
		shift = image.Pt(2, 1)
	}
	phase := image.Pt(max(img.Rect.Min.X, 0)%(1<<shift.X), max(img.Rect.Min.Y, 0)%(1<<shift.Y))
	return [3]plane{{pix: img.Y, stride: img.YStride}, {img.Cb, img.CStride, shift, phase}, {img.Cr, img.CStride, shift, phase}}
}

func (p *plane) row(y int) []uint8 { return p.pix[(y+p.phase.Y)>>p.shift.Y*p.stride:] }

func (p *plane) column(x int) int { return (x + p.phase.X) >> p.shift.X }

// channel is the same plane of two frames of one size.
type channel struct {
	a, b      plane
	tolerance tolerance
}

// channelsOf pairs the planes of two frames, with luma first.
func channelsOf(a, b *image.YCbCr) [3]*channel {
	pa, pb := planesOf(a), planesOf(b)
	return [3]*channel{{pa[0], pb[0], lumaTolerance}, {pa[1], pb[1], chromaTolerance}, {pa[2], pb[2], chromaTolerance}}
}

// identical is the quick test: an unchanged tile of a JPEG decodes to the same bytes.
func (c *channel) identical(rect image.Rectangle) bool {
	if c.a.shift != c.b.shift || c.a.phase != c.b.phase {
		return false
	}
	from, to := c.a.column(rect.Min.X), c.a.column(rect.Max.X-1)+1
	for y := rect.Min.Y; y < rect.Max.Y; y++ {
		if !bytes.Equal(c.a.row(y)[from:to], c.b.row(y)[from:to]) {
			return false
		}
	}
	return true
}

// change returns how much one pixel differs, with its sign.
func (c *channel) change(p image.Point) int {
	return int(c.b.row(p.Y)[c.b.column(p.X)]) - int(c.a.row(p.Y)[c.a.column(p.X)])
}

// delta is the change of each pixel in a rectangle of one channel.
type delta struct {
	rect      image.Rectangle
	values    []int16
	tolerance tolerance
}

// load fills d, reusing its memory.
func (d *delta) load(c *channel, rect image.Rectangle) {
	d.rect, d.tolerance = rect, c.tolerance
	d.values = slices.Grow(d.values[:0], area(rect))[:area(rect)]
	for y := rect.Min.Y; y < rect.Max.Y; y++ {
		a, b, out := c.a.row(y), c.b.row(y), d.row(y, rect)
		for i := range out {
			out[i] = int16(b[c.b.column(rect.Min.X+i)]) - int16(a[c.a.column(rect.Min.X+i)])
		}
	}
}

// row returns the values in row y of part, which lies within the delta.
func (d *delta) row(y int, part image.Rectangle) []int16 {
	return d.values[(y-d.rect.Min.Y)*d.rect.Dx()+part.Min.X-d.rect.Min.X:][:part.Dx()]
}

// excuse forgets the changes in rects.
func (d *delta) excuse(rects ...image.Rectangle) {
	for _, rect := range rects {
		rect = rect.Intersect(d.rect)
		for y := rect.Min.Y; y < rect.Max.Y; y++ {
			clear(d.row(y, rect))
		}
	}
}

// beyondNoise reports whether encoding alone cannot explain the changes.
func (d *delta) beyondNoise() bool {
	width, height := d.rect.Dx(), d.rect.Dy()
	for _, limit := range d.tolerance.noise {
		most := limit.mean * limit.side * limit.side
		for top := 0; top < height; top += limit.side {
			for left := 0; left < width; left += limit.side {
				sum := 0
				for y := top; y < min(top+limit.side, height); y++ {
					for _, value := range d.values[y*width+left : y*width+min(left+limit.side, width)] {
						sum += int(value)
					}
				}
				if abs(sum) > most {
					return true
				}
			}
		}
	}
	return false
}

func abs(n int) int { return max(n, -n) }
