// Package match compares screenshots the way an eye would: it finds where two
// frames differ, and tells a change that matters from JPEG noise, a blinking
// caret or a hover. Coordinates count from a frame's top left corner.
package match

import "image"

// Diff returns the tiles in which two frames differ, in brightness or colour,
// by more than the noise of JPEG at a quality of 85 or more. Frames of
// different sizes differ everywhere.
func Diff(a, b *image.YCbCr) Regions {
	size := larger(a.Rect.Size(), b.Rect.Size())
	if a.Rect.Size() != b.Rect.Size() {
		return Covering(size, image.Rectangle{Max: size})
	}
	changed := newRegions(size)
	var d delta
	for _, c := range channelsOf(a, b) {
		for y := 0; y < size.Y; y += tileSide {
			if c.identical(image.Rect(0, y, size.X, min(y+tileSide, size.Y))) {
				continue
			}
			for x := 0; x < size.X; x += tileSide {
				tile := tileAt(x, y, size)
				if changed.has(x/tileSide, y/tileSide) || c.identical(tile) {
					continue
				}
				if d.load(c, tile); d.beyondNoise() {
					changed.add(tile)
				}
			}
		}
	}
	return changed
}
