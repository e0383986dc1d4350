package action

import (
	"fmt"
	"image"
	"math"
)

// Screen is what the model was shown.
type Screen struct {
	// Size is in screen pixels, without any gutter.
	Size image.Point
	// ToScreen turns the model's coordinates into screen pixels, and FromScreen undoes it.
	// Nil stands for a model that points in screen pixels.
	ToScreen, FromScreen func(x, y float64) (float64, float64)
	// Marks are the places of the numbered boxes, in screen pixels. Mark 1 is Marks[0].
	Marks []image.Point
}

func (p Point) through(convert func(x, y float64) (float64, float64)) Point {
	if convert != nil {
		p.X, p.Y = convert(p.X, p.Y)
	}
	return p
}

func (b Box) through(convert func(x, y float64) (float64, float64)) Box {
	from, to := Point{b.X, b.Y}.through(convert), Point{b.X + b.W, b.Y + b.H}.through(convert)
	return Box{from.X, from.Y, to.X - from.X, to.Y - from.Y}
}

func (s Screen) point(given Point) (Point, error) {
	p := given.through(s.ToScreen)
	width, height := float64(s.Size.X), float64(s.Size.Y)
	if p.X >= 0 && p.X < width && p.Y >= 0 && p.Y < height {
		// A fraction of the last pixel must not round off the screen.
		return Point{min(p.X, width-1), min(p.Y, height-1)}, nil
	}
	return Point{}, fmt.Errorf("the point %g,%g is off the screen; %s", given.X, given.Y, s.extent())
}

func (s Screen) box(given Box) (Box, error) {
	if given.W <= 0 || given.H <= 0 {
		return Box{}, fmt.Errorf("the box is empty (w %g, h %g); both must be above 0", given.W, given.H)
	}
	b := given.through(s.ToScreen)
	left, top := max(b.X, 0), max(b.Y, 0)
	right, bottom := min(b.X+b.W, float64(s.Size.X)), min(b.Y+b.H, float64(s.Size.Y))
	if clipped := (Box{left, top, right - left, bottom - top}); clipped.W > 0 && clipped.H > 0 && !clipped.Rect().Empty() {
		return clipped, nil
	}
	return Box{}, fmt.Errorf("the box at %g,%g is off the screen or under a pixel; %s", given.X, given.Y, s.extent())
}

func (s Screen) mark(number int) (Point, error) {
	switch {
	case len(s.Marks) == 0:
		return Point{}, fmt.Errorf("unknown mark %d; this screen has none, so give x and y", number)
	case number < 1 || number > len(s.Marks):
		return Point{}, fmt.Errorf("unknown mark %d; the marks are 1 to %d", number, len(s.Marks))
	}
	p := s.Marks[number-1]
	return Point{float64(p.X), float64(p.Y)}, nil
}

// extent rounds down, so that the corner it names is itself on the screen.
func (s Screen) extent() string {
	corner := Point{float64(s.Size.X - 1), float64(s.Size.Y - 1)}.through(s.FromScreen)
	return fmt.Sprintf("x goes from 0 to %s and y from 0 to %s", coordinate(corner.X, math.Floor), coordinate(corner.Y, math.Floor))
}

// coordinate writes a whole number, or thousandths for a value on the scale from 0 to 1.
func coordinate(n float64, round func(float64) float64) string {
	if n < 1 {
		return decimal(round(n*1000) / 1000)
	}
	return decimal(round(n))
}
