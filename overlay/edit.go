package overlay

import (
	"fmt"
	"image"
)

// Cut returns the part of f that lies in region.
func Cut(f *Frame, region image.Rectangle) (*Frame, error) {
	part := region.Intersect(f.bounds())
	if part.Empty() {
		return nil, fmt.Errorf("the region %v holds nothing of the %dx%d screen", region, f.size.X, f.size.Y)
	}
	return f.redraw(part, part.Size())
}

// Resize returns f stretched to size, or f itself if it has that size.
func Resize(f *Frame, size image.Point) (*Frame, error) {
	if size == f.size {
		return f, nil
	}
	return f.redraw(f.bounds(), size)
}

func (f *Frame) bounds() image.Rectangle { return image.Rectangle{Max: f.size} }

func (f *Frame) redraw(region image.Rectangle, size image.Point) (*Frame, error) {
	picture, err := bare(size).render(f, region, func(*canvas) {})
	if err != nil {
		return nil, err
	}
	return NewFrame(picture.JPEG)
}
