package gif

import (
	"image"
	"image/color"
	"image/gif"
	"time"
)

const (
	// unchanged is the index of a pixel through which the last picture shows.
	unchanged = 0
	// noise is the squared distance between colours that the speckle of a JPEG accounts for.
	noise = 3 * 5 * 5
	// flatWeight is how much more a flat pixel counts when the palette is chosen.
	flatWeight = 12
	// tick is the unit of a GIF's delays.
	tick = 10 * time.Millisecond
)

// encoder gathers a GIF in which each picture holds only what has changed, in colours of its own.
type encoder struct {
	gif.GIF
	// shown is the last picture, in its true colours.
	shown []rgb
}

func (r *encoder) add(picture *image.RGBA, lasting time.Duration) {
	changed, area := r.update(picture)
	if area.Empty() {
		r.Delay[len(r.Delay)-1] += int(lasting / tick)
		return
	}
	weights := map[rgb]int{}
	for i, c := range r.shown {
		switch {
		case !changed[i]:
		case r.isFlat(i):
			weights[c] += flatWeight
		default:
			weights[c]++
		}
	}
	colours, indexOf := quantize(weights, 255)
	palette := color.Palette{unchanged: color.Transparent}
	for _, c := range colours {
		palette = append(palette, color.RGBA{c[0], c[1], c[2], 0xff})
	}
	patch := image.NewPaletted(area, palette)
	width, run := picture.Rect.Dx(), 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			i := y*width + x
			if !changed[i] {
				continue
			}
			// Speckle joins the run before it, which compresses well.
			if r.isFlat(i) || r.shown[i].distance(colours[run]) > noise {
				run = indexOf[r.shown[i]]
			}
			patch.SetColorIndex(x, y, uint8(run+1))
		}
	}
	r.Image, r.Delay = append(r.Image, patch), append(r.Delay, int(lasting/tick))
	r.Disposal = append(r.Disposal, gif.DisposalNone)
}

// isFlat tells a pixel of a plain area or a gradient, where a wrong colour shows as a band, from
// one at an edge, where it does not show.
func (r *encoder) isFlat(i int) bool {
	return i+2 < len(r.shown) && r.shown[i] == r.shown[i+1] && r.shown[i] == r.shown[i+2]
}

// update takes in a picture, and returns which of its pixels are new and the box around them.
func (r *encoder) update(picture *image.RGBA) (changed []bool, area image.Rectangle) {
	width := picture.Rect.Dx()
	changed = make([]bool, width*picture.Rect.Dy())
	first := r.shown == nil
	if first {
		r.shown = make([]rgb, len(changed))
	}
	for i := range changed {
		if c := rgb(picture.Pix[4*i:]); first || c != r.shown[i] {
			r.shown[i], changed[i] = c, true
			area = area.Union(image.Rect(i%width, i/width, i%width+1, i/width+1))
		}
	}
	return changed, area
}
