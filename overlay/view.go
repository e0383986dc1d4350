package overlay

import (
	"image"
	"math"
	"sort"
)

// gutter is the room for labels. Models pay for pictures in patches of 32
// pixels, so below a 720 pixel screen these 16 are free.
var gutter = image.Pt(32, 16)

// Optics describes how one model sees and points.
type Optics struct {
	Style Style
	Units Units
	// MaxSide and MaxPixels bound the whole picture, which is shrunk to fit.
	// Zero means no limit.
	MaxSide, MaxPixels int
	// MaxShortSide bounds the picture's shorter side likewise.
	MaxShortSide int
	// Gain is for providers that rescale a picture: the model's pixel is the
	// picture's pixel times Gain. It applies to Pixels only. Zero means 1.
	Gain float64
}

// View is a screen of one size as one model sees it. It draws the model's
// pictures, and maps coordinates between the two. A frame of another size than
// the screen, such as a capture at a higher density, is scaled to it.
type View struct {
	optics Optics
	screen image.Point
	layout layout
	// notchesX and notchesY are the model's notches for each pixel of the screen.
	notchesX, notchesY float64
}

// View returns the model's view of a screen of the given size.
func (o Optics) View(screen image.Point) View {
	if o.Gain <= 0 {
		o.Gain = 1
	}
	if o.Style.GridStep <= 0 {
		o.Style.GridStep = defaultGridStep
	}
	var margin image.Point
	if o.Style.Labels {
		margin = gutter
	}
	l := o.fit(screen, margin)
	notches := func(screen, content, whole int) float64 {
		shrink := float64(content) / float64(max(screen, 1))
		if o.Units == Thousandths || o.Units == Fractions {
			return shrink * 1000 / float64(whole)
		}
		return shrink * o.Gain
	}
	return View{
		optics: o, screen: screen, layout: l,
		notchesX: notches(screen.X, l.content.X, l.size.X),
		notchesY: notches(screen.Y, l.content.Y, l.size.Y),
	}
}

// fit shrinks source as little as it can for it and a margin to be within the limits.
func (o Optics) fit(source, margin image.Point) layout {
	long := max(source.X, source.Y, 1)
	shrunkBy := func(pixels int) layout {
		side := func(length int) int { return max((length*(long-pixels)+long/2)/long, 1) }
		content := image.Pt(side(source.X), side(source.Y))
		return layout{content, content.Add(margin)}
	}
	return shrunkBy(sort.Search(long, func(pixels int) bool {
		size := shrunkBy(pixels).size
		return (o.MaxSide <= 0 || max(size.X, size.Y) <= o.MaxSide) && (o.MaxPixels <= 0 || size.X*size.Y <= o.MaxPixels) &&
			(o.MaxShortSide <= 0 || min(size.X, size.Y) <= o.MaxShortSide)
	}))
}

// Screen returns the size of the screen.
func (v View) Screen() image.Point { return v.screen }

// Size returns the size of the picture that After makes, gutter included.
func (v View) Size() image.Point { return v.layout.size }

// ToScreen maps a point of the model's to the screen. A point in the gutter
// maps to one off the screen. The origins coincide, so it maps lengths too.
func (v View) ToScreen(x, y float64) (sx, sy float64) {
	perUnit := v.optics.Units.notches()
	return x * perUnit / v.notchesX, y * perUnit / v.notchesY
}

// FromScreen maps a point of the screen to the model's coordinates, rounded to
// whole numbers, or to three decimals for Fractions.
func (v View) FromScreen(sx, sy float64) (x, y float64) {
	perUnit := v.optics.Units.notches()
	return math.Round(sx*v.notchesX) / perUnit, math.Round(sy*v.notchesY) / perUnit
}
