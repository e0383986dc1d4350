package overlay

import (
	"fmt"
	"image"
	"math"
)

// Picture is an image ready to be sent to a model.
type Picture struct {
	JPEG []byte
	Size image.Point
}

// Gesture is what one action did, in screen coordinates.
type Gesture struct {
	// Path is drawn as a hollow ring at its first point and an arrow to each
	// later one. It may leave the screen.
	Path []image.Point
	// Boxes are outlined.
	Boxes []image.Rectangle
	// Numbered is for gestures that a question refers to. On a dense form, numbers hide more than they tell.
	Numbered bool
}

// After draws the current screen with the style's overlays. The pointer may be
// nil, and marks are numbered from 1. With nothing to draw or shrink, the
// picture holds the frame's own bytes.
func (v View) After(f *Frame, pointer *image.Point, marks []image.Rectangle) (Picture, error) {
	style := v.optics.Style
	if !style.Pointer {
		pointer = nil
	}
	if !style.Marks {
		marks = nil
	}
	if !style.Grid && pointer == nil && len(marks) == 0 && v.layout == bare(f.size) {
		return Picture{f.data, f.size}, nil
	}
	onto := projection{v.screen, v.layout.content}
	across, down := v.rulers(image.Rectangle{Max: v.screen}, v.layout.content)
	across.space(style.GridStep)
	down.space(style.GridStep)
	return v.layout.render(f, f.bounds(), func(c *canvas) {
		if pointer != nil {
			c.traceLightly(cursor(onto.spot(*pointer)), 1.5)
		}
		if style.Grid {
			c.grid(across, down, gridOpacity)
		}
		c.marks(onto.boxes(marks))
		if style.Labels {
			c.labels(across, down)
		}
	})
}

// Before draws the screen as it was before some actions, with their gestures
// and no other overlay. Several gestures count from 1, if the first is Numbered.
func (v View) Before(f *Frame, gestures []Gesture, half bool) (Picture, error) {
	size := v.layout.content
	if half {
		size = image.Pt(ceilDiv(size.X, 2), ceilDiv(size.Y, 2))
	}
	if len(gestures) == 0 && size == f.size {
		return Picture{f.data, f.size}, nil
	}
	return bare(size).render(f, f.bounds(), func(c *canvas) {
		anchors := make([]image.Rectangle, len(gestures))
		for i, gesture := range gestures {
			anchors[i] = c.gesture(gesture, projection{v.screen, size})
		}
		if len(gestures) > 1 && gestures[0].Numbered {
			c.tags(anchors, accent)
		}
	})
}

// Crop adds rulers to f, an enlarged capture of a region of the screen. They
// are labelled in the model's coordinates for the whole screen.
func (v View) Crop(f *Frame, region image.Rectangle) (Picture, error) {
	if region.Empty() {
		return Picture{}, fmt.Errorf("the region %v is empty: give it a width and a height", region)
	}
	l := v.optics.fit(f.size, gutter)
	across, down := v.rulers(region, l.content)
	across.spaceRoundly()
	down.spaceRoundly()
	return l.render(f, f.bounds(), func(c *canvas) {
		if v.optics.Style.Grid {
			c.grid(across, down, cropGridOpacity)
		}
		c.labels(across, down)
	})
}

// Plain is for a frame that is no region of the screen, such as a sheet or a part of a whole page.
// It gets no rulers, which could be taken for the screen's, and is only shrunk to the model's limits.
func (v View) Plain(f *Frame) (Picture, error) {
	l := v.optics.fit(f.size, image.Point{})
	if l.size == f.size {
		return Picture{f.data, f.size}, nil
	}
	return l.render(f, f.bounds(), func(*canvas) {})
}

// gesture draws g, and returns the place that its number belongs to.
func (c *canvas) gesture(g Gesture, onto projection) (anchor image.Rectangle) {
	const radius, width = 10, 2
	for _, box := range onto.boxes(g.Boxes) {
		c.outline(box, width+1, white)
		c.outline(box, width, accent)
		anchor = box.Inset(-width)
	}
	if len(g.Path) == 0 {
		return anchor
	}
	start := onto.spot(g.Path[0])
	c.trace(ring(start, radius), width)
	from := start
	for _, point := range g.Path[1:] {
		to := onto.spot(point)
		length := from.distance(to)
		if length == 0 {
			continue
		}
		if from == start && length > 2*radius {
			// Starting at the rim keeps the ring hollow.
			from = from.plus((to.x-from.x)*radius/length, (to.y-from.y)*radius/length)
		}
		c.trace(arrow(from, to), width)
		from = to
	}
	return around(start.pixel(), radius)
}

// projection maps the screen onto the content of a picture.
type projection struct{ screen, content image.Point }

func (p projection) scale(x, y float64) spot {
	return spot{x * float64(p.content.X) / float64(max(p.screen.X, 1)), y * float64(p.content.Y) / float64(max(p.screen.Y, 1))}
}

func (p projection) spot(at image.Point) spot { return p.scale(float64(at.X)+0.5, float64(at.Y)+0.5) }

func (p projection) boxes(boxes []image.Rectangle) []image.Rectangle {
	scaled := make([]image.Rectangle, len(boxes))
	for i, box := range boxes {
		low, high := p.scale(float64(box.Min.X), float64(box.Min.Y)), p.scale(float64(box.Max.X), float64(box.Max.Y))
		scaled[i] = image.Rectangle{Min: low.pixel(), Max: spot{math.Ceil(high.x), math.Ceil(high.y)}.pixel()}
	}
	return scaled
}
