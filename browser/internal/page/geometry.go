package page

import (
	"image"
	"math"

	"github.com/fovea-agent/fovea/browser/action"
)

// Point is a place in CSS pixels, from the corner of a document's viewport.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Box is a rectangle in CSS pixels.
type Box struct {
	Point
	W float64 `json:"w"`
	H float64 `json:"h"`
}

// Centre returns the middle of the box.
func (r Box) Centre() Point { return Point{r.X + r.W/2, r.Y + r.H/2} }

// Transform places a frame's own coordinates in a document around it.
type Transform struct {
	Point
	Scale float64 `json:"scale"`
}

var identity = Transform{Scale: 1}

// Inward converts a point to the frame's coordinates.
func (p Transform) Inward(at Point) Point {
	return Point{(at.X - p.X) / p.Scale, (at.Y - p.Y) / p.Scale}
}

// Outward converts a point from the frame's coordinates.
func (p Transform) Outward(at Point) Point { return Point{p.X + at.X*p.Scale, p.Y + at.Y*p.Scale} }

// InwardBox is Inward for a box.
func (p Transform) InwardBox(r Box) Box { return Box{p.Inward(r.Point), r.W / p.Scale, r.H / p.Scale} }

// OutwardBox is Outward for a box.
func (p Transform) OutwardBox(r Box) Box {
	return Box{p.Outward(r.Point), r.W * p.Scale, r.H * p.Scale}
}

func (p Transform) then(inner Transform) Transform {
	return Transform{p.Outward(inner.Point), p.Scale * inner.Scale}
}

// View is a document of a tab, as pictures show it.
type View struct {
	Tab       *Tab
	Documents int
	// Scale is a picture's pixels to one CSS pixel.
	Scale float64
}

// IsShownBy reports whether a tab is that of the view, and still has that document.
func (v View) IsShownBy(t *Tab) bool { return t == v.Tab && t.State().Documents == v.Documents }

// ToPage converts a point of a picture to the main document's coordinates.
func (v View) ToPage(p action.Point) Point { return Point{p.X / v.Scale, p.Y / v.Scale} }

// BoxToPage is ToPage for a rectangle.
func (v View) BoxToPage(r image.Rectangle) Box {
	return Transform{Scale: v.Scale}.InwardBox(Box{Point{float64(r.Min.X), float64(r.Min.Y)}, float64(r.Dx()), float64(r.Dy())})
}

// ToScreen converts a box of an element's document to pixels of a picture.
func (v View) ToScreen(in *Element, own Box) image.Rectangle {
	r, s := in.Place.OutwardBox(own), v.Scale
	return image.Rect(int(math.Floor(r.X*s)), int(math.Floor(r.Y*s)), int(math.Ceil((r.X+r.W)*s)), int(math.Ceil((r.Y+r.H)*s)))
}
