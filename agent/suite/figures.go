package suite

import (
	"errors"
	"image"
	"image/color"
	"image/draw"
	"path/filepath"
	"slices"

	"github.com/fovea-agent/fovea/history/disk"
	"github.com/fovea-agent/fovea/overlay"
)

const outlineWidth = 3

var (
	outline = image.NewUniform(color.RGBA{R: 0xdc, G: 0x26, B: 0x26, A: 0xff})
	veil    = image.NewUniform(color.NRGBA{R: 0xff, G: 0xff, B: 0xff, A: 0x90})
)

// show puts a picture of a failure beside the test's run.
func (t *testRun) show(name string, frame *overlay.Frame) error {
	path := filepath.Join(t.session.Dir(), name+".jpg")
	t.result.Pictures = append(t.result.Pictures, Picture{Name: name, Path: path})
	return disk.Save(path, frame.Bytes())
}

// showMiss shows how a check's evidence looked when it was recorded, and marks what is wrong now.
func (t *testRun) showMiss(stored storedCheck, found miss) error {
	if found.pixels != nil {
		return t.showDifference(*found.pixels)
	}
	var err error
	if expected, readErr := stored.facts.loadPicture(); readErr == nil { // It is only for people, and may have been deleted.
		err = t.show("expected", expected)
	}
	actual, markErr := mark(t.session.Screen().Frame, found.Boxes)
	if markErr != nil {
		return markErr
	}
	return errors.Join(err, t.show("actual", actual))
}

func (t *testRun) showDifference(found comparison) error {
	actual := found.seen.Picture.Frame
	if found.closest == nil {
		return t.show("actual", actual)
	}
	err := errors.Join(t.show("expected", found.closest.Picture.Frame), t.show("actual", actual))
	if err != nil {
		return err
	}
	if found.regions.Empty() {
		return errors.Join(t.showMessage("expected-message", found.closest.view), t.showMessage("actual-message", found.seen))
	}
	marked, err := mark(actual, found.regions.Boxes())
	if err != nil {
		return err
	}
	return t.show("difference", marked)
}

func (t *testRun) showMessage(name string, v view) error {
	if len(v.Vanished) == 0 {
		return nil
	}
	return t.show(name, v.Vanished[0].Frame)
}

// mark outlines regions of a frame, and fades the rest if any is in view.
func mark(frame *overlay.Frame, regions []image.Rectangle) (*overlay.Frame, error) {
	if !slices.ContainsFunc(regions, image.Rectangle{Max: frame.Size()}.Overlaps) {
		return frame, nil
	}
	pixels, err := frame.Pixels()
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(pixels.Rect)
	draw.Draw(canvas, canvas.Rect, pixels, image.Point{}, draw.Src)
	draw.Draw(canvas, canvas.Rect, veil, image.Point{}, draw.Over)
	for _, region := range regions {
		inner := region.Inset(-outlineWidth).Intersect(canvas.Rect.Inset(outlineWidth))
		draw.Draw(canvas, inner.Inset(-outlineWidth), outline, image.Point{}, draw.Src)
		draw.Draw(canvas, inner, pixels, inner.Min, draw.Src)
	}
	return overlay.FrameOf(canvas)
}
