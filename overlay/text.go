package overlay

import (
	"image"
	"image/color"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

const (
	numeralPoints = 12
	numeralHeight = 9
)

// newFace returns the built-in typeface. A face is not safe for concurrent use.
func newFace(points float64) font.Face {
	typeface, err := opentype.Parse(gomedium.TTF)
	if err != nil {
		panic(err) // the font is compiled in
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: points, DPI: 72, Hinting: font.HintingFull})
	if err != nil {
		panic(err)
	}
	return face
}

// numerals holds a mask for each character of a number, as wide as its advance.
var numerals = sync.OnceValue(func() map[rune]*image.Alpha {
	face := newFace(numeralPoints)
	masks := map[rune]*image.Alpha{}
	for _, r := range "0123456789.-" {
		advance, _ := face.GlyphAdvance(r)
		masks[r] = image.NewAlpha(image.Rect(0, 0, advance.Round(), numeralHeight))
		pen := font.Drawer{Dst: masks[r], Src: image.Opaque, Face: face, Dot: fixed.P(0, numeralHeight)}
		pen.DrawString(string(r))
	}
	return masks
})

func numberSize(number string) image.Point {
	size := image.Pt(0, numeralHeight)
	for _, r := range number {
		size.X += numerals()[r].Rect.Dx()
	}
	return size
}

// write draws a number with its top left corner at corner.
func (c *canvas) write(number string, corner image.Point, ink color.YCbCr) {
	for _, r := range number {
		mask := numerals()[r]
		c.stamp(mask, corner, ink)
		corner.X += mask.Rect.Dx()
	}
}

// stamp paints through a mask whose top left corner is at corner.
func (c *canvas) stamp(mask *image.Alpha, corner image.Point, ink color.YCbCr) {
	cover := func(x, y int) uint8 { return mask.AlphaAt(x-corner.X, y-corner.Y).A }
	area := mask.Rect.Add(corner).Intersect(c.clip)
	for y := area.Min.Y &^ 1; y < area.Max.Y; y += 2 {
		for x := area.Min.X &^ 1; x < area.Max.X; x += 2 {
			c.blend(x, y, ink, cover)
		}
	}
}
