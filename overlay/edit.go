package overlay

import (
	"fmt"
	"image"
	"slices"
)

var maskInk = inkOf(0x40, 0x40, 0x40)

// Cut returns the part of f that lies in region.
func Cut(f *Frame, region image.Rectangle) (*Frame, error) {
	part := region.Intersect(f.bounds())
	if part.Empty() {
		return nil, fmt.Errorf("the region %v holds nothing of the %dx%d screen", region, f.size.X, f.size.Y)
	}
	return f.redraw(part, part.Size(), func(*canvas) {})
}

// Mask returns f with opaque boxes over it, or f itself if none touches it.
func Mask(f *Frame, boxes []image.Rectangle) (*Frame, error) {
	if !slices.ContainsFunc(boxes, f.bounds().Overlaps) {
		return f, nil
	}
	return f.redraw(f.bounds(), f.size, func(c *canvas) {
		for _, box := range boxes {
			c.fill(box, maskInk)
		}
	})
}

// Resize returns f stretched to size, or f itself if it has that size.
func Resize(f *Frame, size image.Point) (*Frame, error) {
	if size == f.size {
		return f, nil
	}
	return f.redraw(f.bounds(), size, func(*canvas) {})
}

func (f *Frame) bounds() image.Rectangle { return image.Rectangle{Max: f.size} }

func (f *Frame) redraw(region image.Rectangle, size image.Point, draw func(*canvas)) (*Frame, error) {
	picture, err := bare(size).render(f, region, draw)
	if err != nil {
		return nil, err
	}
	return NewFrame(picture.JPEG)
}
