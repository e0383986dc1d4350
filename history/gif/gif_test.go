package gif

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// sky is a gradient, which shows any banding.
func sky(size image.Point) []byte {
	picture := image.NewRGBA(image.Rectangle{Max: size})
	for y := range size.Y {
		shade := color.RGBA{uint8(y), uint8(60 + y/2), 220, 0xff}
		draw.Draw(picture, image.Rect(0, y, size.X, y+1), image.NewUniform(shade), image.Point{}, draw.Src)
	}
	return must(overlay.FrameOf(picture)).Bytes()
}

var (
	small = image.Pt(narrowest, lowestScreen)
	click = history.Act{Text: "click 100,50", Outcome: history.Performed, Path: []image.Point{{100, 50}}}
	// top is where the screen begins in the animation.
	top = image.Pt(0, 2*rowHeight+2*padding)
)

// killedRun leaves a run that never finished, with a step on each screen. A nil screen is lost.
func killedRun(t *testing.T, acts []history.Act, screens ...[]byte) string {
	t.Parallel()
	folder := must(history.Create(t.TempDir(), history.Run{Task: "look at the sky"}))
	t.Cleanup(func() { _ = folder.Finish(history.Result{}) })
	for i, screen := range screens {
		path := "frames/lost.jpg"
		if screen != nil {
			path = must(folder.SaveFrame(screen))
		}
		if err := folder.Append(history.Step{Number: i + 1, Before: path, After: path, Rationale: "It is next.", Acts: acts}); err != nil {
			t.Fatal(err)
		}
	}
	return folder.Dir()
}

// play returns the animation of a run, and each picture as a viewer shows it.
func play(dir string) (*gif.GIF, []*image.RGBA) {
	file := must(os.Open(must(Write(dir))))
	defer file.Close()
	animation := must(gif.DecodeAll(file))
	var pictures []*image.RGBA
	for i, patch := range animation.Image {
		picture := image.NewRGBA(animation.Image[0].Rect)
		if i > 0 {
			copy(picture.Pix, pictures[i-1].Pix)
		}
		draw.Draw(picture, patch.Rect, patch, patch.Rect.Min, draw.Over)
		pictures = append(pictures, picture)
	}
	return animation, pictures
}

func colourAt(picture image.Image, at image.Point) rgb {
	c := color.RGBAModel.Convert(picture.At(at.X, at.Y)).(color.RGBA)
	return rgb{c.R, c.G, c.B}
}

func TestAGradientHasNoBands(t *testing.T) {
	screen := sky(small)
	_, pictures := play(killedRun(t, nil, screen))
	source := must(must(overlay.NewFrame(screen)).Pixels())
	for y := range small.Y {
		at := image.Pt(300, y)
		if got, want := colourAt(pictures[0], at.Add(top)), colourAt(source, at); got.distance(want) > 12 {
			t.Fatalf("row %d is %v, want %v", y, got, want)
		}
	}
}

func TestAClickChangesTheScreenOnlyAroundItsPoint(t *testing.T) {
	animation, pictures := play(killedRun(t, []history.Act{click}, sky(small)))
	var changed image.Rectangle
	for y := range small.Y {
		for x := range small.X {
			if at := image.Pt(x, y).Add(top); colourAt(pictures[0], at) != colourAt(pictures[1], at) {
				changed = changed.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	if !click.Path[0].In(changed) || max(changed.Dx(), changed.Dy()) > 2*reach || animation.Image[1].Rect == pictures[1].Rect {
		t.Errorf("the click changed %v, in a patch of %v", changed, animation.Image[1].Rect)
	}
}

func TestAKilledRunWithLostAndOddPicturesEndsAsNoSuccess(t *testing.T) {
	whole := sky(small)
	_, pictures := play(killedRun(t, []history.Act{click}, whole, nil, whole[:len(whole)-200], sky(image.Pt(900, 250))))
	last := pictures[len(pictures)-1]
	if corner := colourAt(last, image.Pt(0, last.Rect.Dy()-1)); len(pictures) != 9 || corner.distance(rgb{red.R, red.G, red.B}) > noise {
		t.Errorf("%d pictures, the last captioned on %v", len(pictures), corner)
	}
}

func TestALongRunIsSampledFromItsFirstStepToItsLast(t *testing.T) {
	steps, total, err := sample(must(history.Open(killedRun(t, nil, make([][]byte, 1000)...))))
	if err != nil || total != 1000 || len(steps) != mostSteps || steps[0].Number != 1 || steps[mostSteps-1].Number != 1000 {
		t.Errorf("%d of %d steps, error %v", len(steps), total, err)
	}
}

func TestARunWithoutStepsIsRefused(t *testing.T) {
	dir := killedRun(t, nil)
	_, err := Write(dir)
	if _, missing := os.Stat(filepath.Join(dir, history.AnimationFile)); err == nil || missing == nil || !strings.Contains(err.Error(), "nothing to animate") {
		t.Errorf("error = %v", err)
	}
}

func TestEveryStretchOfACurvedDragIsDrawn(t *testing.T) {
	blank := must(overlay.Card(image.Pt(narrowest, 400)))
	s := must(newLayout(blank.Size(), "draw"))
	drag := overlay.Gesture{Path: []image.Point{{50, 50}, {350, 50}, {50, 350}}}
	if err := s.show(slide{frame: blank, gestures: []overlay.Gesture{drag}}); err != nil {
		t.Fatal(err)
	}
	if middle := s.screen.Min.Add(image.Pt(200, 200)); s.picture.RGBAAt(middle.X, middle.Y).G > 0xa0 {
		t.Error("the middle of the diagonal is blank")
	}
}

func TestAnAnimationIsTheSameWhateverThePassword(t *testing.T) {
	animate := func(password string) []byte {
		folder := must(history.Create(t.TempDir(), history.Run{Task: "log in with " + password}))
		frame, typed := must(folder.SaveFrame(sky(image.Pt(320, 200)))), action.Type{Text: password}
		acts := []history.Act{{Action: action.Marshal(typed), Text: action.Describe(typed, nil), Outcome: history.Performed, Password: password}}
		must(0, folder.Append(history.Step{Number: 1, Before: frame, After: frame, Rationale: "Type " + password, Acts: acts}))
		must(0, folder.Finish(history.Result{Status: history.Success, Answer: password}))
		return must(os.ReadFile(must(Write(folder.Dir()))))
	}
	if !bytes.Equal(animate("dummy-one-1"), animate("other-dummy-2")) {
		t.Error("the animations differ")
	}
}
