package suite

import (
	"errors"
	"image"
	"image/color"
	"image/draw"
	"os"
	"path/filepath"
	"slices"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/history"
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
	err := t.showStored(stored.facts.picturePath())
	actual, markErr := mark(t.session.Screen().Frame, found.Boxes)
	if markErr != nil {
		return markErr
	}
	return errors.Join(err, t.show("actual", actual))
}

// showStored shows how a step looked when it was recorded. That is only for people, and may have been deleted.
func (t *testRun) showStored(path string) error {
	data, _ := os.ReadFile(path)
	if expected, err := overlay.NewFrame(data); err == nil {
		return t.show("expected", expected)
	}
	return nil
}

func (step plannedStep) screensPath() string { return step.stem + ".jpg" }

// screensOf draws the screens on which the model chose a task's last targets, at half their size and two
// to a row, with those marked. It returns nil if there were none.
func screensOf(runDir string, end engine.Outcome) (*overlay.Frame, error) {
	const mostScreens = 8
	run, err := history.Open(runDir)
	if err != nil {
		return nil, err
	}
	var screens []*overlay.Frame
	for turn, err := range run.AllSteps() {
		if err != nil {
			return nil, err
		}
		var boxes []image.Rectangle
		for _, act := range turn.Acts {
			for i := 0; i < len(act.Targets) && act.Outcome == history.Performed; i++ {
				boxes = append(boxes, act.Targets[i].Box.Rect())
			}
		}
		if turn.Number < end.FirstStep || turn.Number > end.LastStep || turn.Model == history.Replayed || turn.Before == "" || len(boxes) == 0 {
			continue
		}
		screen, err := halved(filepath.Join(runDir, turn.Before), boxes)
		if err != nil {
			return nil, err
		}
		screens = append(screens[max(0, len(screens)+1-mostScreens):], screen)
	}
	if len(screens) == 0 {
		return nil, nil
	}
	size := screens[0].Size()
	sheet := image.NewRGBA(image.Rect(0, 0, min(len(screens), 2)*size.X, (len(screens)+1)/2*size.Y))
	for i, screen := range screens {
		pixels, err := screen.Pixels()
		if err != nil {
			return nil, err
		}
		draw.Draw(sheet, pixels.Rect.Inset(1).Add(image.Pt(i%2*size.X, i/2*size.Y)), pixels, image.Pt(1, 1), draw.Src)
	}
	return overlay.FrameOf(sheet)
}

func halved(path string, marks []image.Rectangle) (*overlay.Frame, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	frame, err := overlay.NewFrame(data)
	if err == nil {
		frame, err = mark(frame, marks)
	}
	if err != nil {
		return nil, err
	}
	return overlay.Resize(frame, frame.Size().Div(2))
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
