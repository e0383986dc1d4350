package match

import "image"

var (
	// cores are the reaches around a point that are tried in turn, until one shows something.
	cores = []image.Point{{24, 10}, {48, 16}, {96, 32}, {192, 64}, {384, 128}, {768, 256}}
	// bands are the reaches up and down of a patch as wide as its surroundings.
	bands = []int{10, 20, 40, 80, 160, 320}
)

// PatchAround returns the part of a frame by which Find can tell p from every other place, or
// false if there is none. What has a look-alike is told apart by its whole row within the
// surroundings, since its nearest neighbours need not move with it.
func PatchAround(frame *image.YCbCr, p image.Point, surroundings image.Rectangle) (image.Rectangle, bool) {
	screen := image.Rectangle{Max: frame.Rect.Size()}
	if !p.In(screen) {
		return image.Rectangle{}, false
	}
	h := newHaystack(frame)
	// Even bounds keep the colour samples whole when the patch is encoded.
	around := func(reach image.Point, within image.Rectangle) image.Rectangle {
		r := image.Rectangle{Min: p.Sub(reach), Max: p.Add(reach)}.Intersect(within)
		return image.Rect(r.Min.X&^1, r.Min.Y&^1, (r.Max.X+1)&^1, (r.Max.Y+1)&^1).Intersect(screen)
	}
	isUnique := func(part image.Rectangle) bool {
		_, presence := h.find(cut(frame, part))
		return presence == Unique
	}
	for i, reach := range cores {
		core := around(reach, screen)
		if isUnique(core) {
			// The smallest core holds too little of a label to notice that it has changed.
			return around(cores[max(i, 1)], screen), true
		}
		if !h.slides(core) {
			break
		}
	}
	for _, reach := range bands {
		if band := around(image.Pt(screen.Dx(), reach), surroundings.Intersect(screen)); p.In(band) && isUnique(band) {
			return band, true
		}
	}
	return image.Rectangle{}, false
}

// slides reports whether a part of the frame is so plain that it also fits right beside itself.
func (h haystack) slides(part image.Rectangle) bool {
	const step = slack + 1
	for _, by := range []image.Point{{step, 0}, {-step, 0}, {0, step}, {0, -step}} {
		if moved := part.Add(by); moved.In(image.Rectangle{Max: h.frame.Rect.Size()}) {
			if _, fits := h.compare(cut(h.frame, part), moved.Min); fits {
				return true
			}
		}
	}
	return false
}
