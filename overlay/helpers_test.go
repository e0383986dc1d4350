package overlay

import (
	"image"
	"image/color"
	"image/draw"
	"testing"
)

var screen = image.Pt(640, 360)

// must unwraps a result that no test expects to fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// page is a frame of one shade with black boxes on it.
func page(size image.Point, shade uint8, boxes ...image.Rectangle) *Frame {
	img := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(img, img.Rect, image.NewUniform(color.Gray{Y: shade}), image.Point{}, draw.Src)
	for _, box := range boxes {
		draw.Draw(img, box, image.Black, image.Point{}, draw.Src)
	}
	return must(FrameOf(img))
}

func pixelsOf(t *testing.T, p Picture) *image.YCbCr {
	t.Helper()
	img := must(must(NewFrame(p.JPEG)).Pixels())
	if img.Rect.Size() != p.Size {
		t.Fatalf("a picture of %v claims to be %v", img.Rect.Size(), p.Size)
	}
	return img
}

// inked returns the bounds of the pixels in area that stand out from a shade
// by more than JPEG rings around a sharp edge.
func inked(img *image.YCbCr, area image.Rectangle, shade uint8) image.Rectangle {
	return inkedBy(40, img, area, shade)
}

func inkedBy(contrast uint8, img *image.YCbCr, area image.Rectangle, shade uint8) (bounds image.Rectangle) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if luma := img.YCbCrAt(x, y).Y; max(luma, shade)-min(luma, shade) > contrast {
				bounds = bounds.Union(around(image.Pt(x, y), 0))
			}
		}
	}
	return bounds
}

func wantNear(t *testing.T, what string, got, want image.Rectangle, slack int) {
	t.Helper()
	if got.Empty() || !got.In(want.Inset(-slack)) || !want.In(got.Inset(-slack)) {
		t.Errorf("%s is at %v, want %v", what, got, want)
	}
}
