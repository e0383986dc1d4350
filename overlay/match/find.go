package match

import (
	"cmp"
	"image"
	"slices"
)

const (
	// blockSide is that of the squares whose sums sift the places worth a closer look.
	blockSide = 8
	// slack is how far apart two matches may lie and be one, since a soft edge fits either way.
	slack = 2
	// mostCloserLooks bounds the work on a patch that fits nearly everywhere, in pixels compared.
	mostCloserLooks = 4 << 20
)

// A patch that has moved meets another phase of the JPEG's blocks and colour samples, so it is
// noisier than one that stays in its place.
var (
	movedLuma   = tolerance{noise: []limit{{blockSide, 4}, {2, 24}, {1, 64}}}
	movedChroma = tolerance{noise: []limit{{16, 10}, {8, 22}}}
)

// Presence says how often a frame shows a patch.
type Presence int

// A patch that is too plain to be pinned down counts as Ambiguous.
const (
	Absent Presence = iota
	Unique
	Ambiguous
)

// Find looks for a patch anywhere in a frame, allowing for JPEG noise and nothing else. If it is
// Unique, the point is where its corner lies. A patch under 8x8 pixels is Ambiguous.
func Find(frame, patch *image.YCbCr) (image.Point, Presence) {
	return newHaystack(frame).find(patch)
}

// haystack is a frame with the sum of the luma of the block at each of its pixels.
type haystack struct {
	frame *image.YCbCr
	sums  []uint16
}

func newHaystack(frame *image.YCbCr) haystack { return haystack{frame, blockSums(frame)} }

// blockSums has one row for each of the image's. Blocks that would stick out are left at zero.
func blockSums(img *image.YCbCr) []uint16 {
	width, height := img.Rect.Dx(), img.Rect.Dy()
	sums, columns := make([]uint16, width*height), make([]uint16, width)
	for y := range height {
		for x, luma := range img.Y[y*img.YStride:][:width] {
			columns[x] += uint16(luma)
		}
		top := y - blockSide + 1
		if top < 0 {
			continue
		}
		row, leaving := sums[top*width:][:width], img.Y[top*img.YStride:][:width]
		var sum uint16
		for x, column := range columns {
			sum += column
			if left := x - blockSide + 1; left >= 0 {
				row[left] = sum
				sum -= columns[left]
				columns[left] -= uint16(leaving[left])
			}
		}
		for x := max(width-blockSide+1, 0); x < width; x++ {
			columns[x] -= uint16(leaving[x])
		}
	}
	return sums
}

// probe is one block of a patch: its distance from the corner in a haystack's sums, and its own sum.
type probe struct{ offset, sum int }

// probesOf lists a patch's blocks, those least like its background first, as they rule out most.
func (h haystack) probesOf(patch *image.YCbCr) []probe {
	size, sums := patch.Rect.Size(), blockSums(patch)
	var probes []probe
	for y := 0; y+blockSide <= size.Y; y += blockSide {
		for x := 0; x+blockSide <= size.X; x += blockSide {
			probes = append(probes, probe{y*h.frame.Rect.Dx() + x, int(sums[y*size.X+x])})
		}
	}
	slices.SortStableFunc(probes, func(a, b probe) int { return cmp.Compare(a.sum, b.sum) })
	background := probes[len(probes)/2].sum
	slices.SortStableFunc(probes, func(a, b probe) int { return cmp.Compare(abs(b.sum-background), abs(a.sum-background)) })
	return probes
}

func (h haystack) find(patch *image.YCbCr) (image.Point, Presence) {
	size := patch.Rect.Size()
	if min(size.X, size.Y) < blockSide {
		return image.Point{}, Ambiguous
	}
	var best image.Point
	var matched image.Rectangle
	leastError, budget := -1, mostCloserLooks
	for at := range h.likelyPlaces(patch) {
		misfit, fits := h.compare(patch, at)
		if fits {
			matched = matched.Union(image.Rectangle{Min: at, Max: at.Add(image.Pt(1, 1))})
			if leastError < 0 || misfit < leastError {
				best, leastError = at, misfit
			}
		}
		if budget -= size.X * size.Y; budget < 0 || max(matched.Dx(), matched.Dy()) > slack+1 {
			return image.Point{}, Ambiguous
		}
	}
	if matched.Empty() {
		return image.Point{}, Absent
	}
	return best, Unique
}

// likelyPlaces yields each place where all of the patch's blocks are as bright as the frame's.
func (h haystack) likelyPlaces(patch *image.YCbCr) func(yield func(image.Point) bool) {
	most := movedLuma.noise[0].mean * blockSide * blockSide
	width, last := h.frame.Rect.Dx(), h.frame.Rect.Size().Sub(patch.Rect.Size())
	return func(yield func(image.Point) bool) {
		if last.X < 0 || last.Y < 0 {
			return
		}
		probes := h.probesOf(patch)
		first := probes[0]
		for y := 0; y <= last.Y; y++ {
		places:
			for x, sum := range h.sums[y*width+first.offset:][:last.X+1] {
				if abs(int(sum)-first.sum) > most {
					continue
				}
				for _, p := range probes[1:] {
					if abs(int(h.sums[y*width+x+p.offset])-p.sum) > most {
						continue places
					}
				}
				if !yield(image.Pt(x, y)) {
					return
				}
			}
		}
	}
}

// compare returns whether the patch fits at a place, and how far its luma is off in all.
func (h haystack) compare(patch *image.YCbCr, at image.Point) (misfit int, fits bool) {
	whole := image.Rectangle{Max: patch.Rect.Size()}
	var d delta
	for i, c := range channelsOf(patch, cut(h.frame, whole.Add(at))) {
		part := whole
		if c.tolerance = movedLuma; i > 0 {
			// A colour sample at the edge may be half outside the patch.
			c.tolerance, part = movedChroma, whole.Inset(1)
		}
		if d.load(c, part); d.beyondNoise() {
			return 0, false
		}
		if i == 0 {
			for _, value := range d.values {
				misfit += abs(int(value))
			}
		}
	}
	return misfit, true
}

// cut returns a part of a frame, counted from its corner.
func cut(frame *image.YCbCr, part image.Rectangle) *image.YCbCr {
	return frame.SubImage(part.Add(frame.Rect.Min)).(*image.YCbCr)
}
