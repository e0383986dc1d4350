package match

import (
	"bytes"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"os"
	"testing"
)

// changes lists the rows of testdata/changes.html.
var changes = []struct {
	name        string
	same, caret bool
}{
	{name: "nothing", same: true, caret: true},
	{name: "a caret in a field", same: true, caret: true},
	{name: "a caret on a dark page", same: true, caret: true},
	{name: "a hovered button", same: true},
	{name: "a hovered row", same: true},
	{name: "a focused field with its caret", same: true},
	{name: "a focus outline", same: true},
	{name: "a focus glow", same: true},
	{name: "another label"},
	{name: "a small digit"},
	{name: "a small grey digit"},
	{name: "a small digit on a dark page"},
	{name: "a digit under a hover"},
	{name: "a digit within a focus ring"},
	{name: "a shifted button"},
	{name: "a shifted empty field"},
	{name: "a backdrop"},
	{name: "a faint backdrop"},
	{name: "a backdrop on a dark page"},
	{name: "a dialog"},
	{name: "a slide of another colour and the same brightness"},
	{name: "a slide of another pastel colour"},
	{name: "a ticked box"},
	{name: "a typed letter"},
	{name: "a caret that moved"},
}

const (
	before = iota
	after
	digitRow = 9
)

var (
	cellSize = image.Pt(192, 96)
	centre   = cellSize.Div(2)
)

func readSheet(t testing.TB) image.Image {
	t.Helper()
	data, err := os.ReadFile("testdata/changes.png")
	if err != nil {
		t.Fatal(err)
	}
	sheet, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return sheet
}

// cell cuts a frame from the sheet. Leaving out its first pixels moves the
// content against the JPEG blocks and makes the size odd.
func cell(sheet image.Image, row, column, skip int) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, cellSize.X-skip, cellSize.Y-skip))
	draw.Draw(img, img.Rect, sheet, image.Pt(column*cellSize.X+skip, row*cellSize.Y+skip), draw.Src)
	return img
}

func captured(t testing.TB, img image.Image, quality int) *image.YCbCr {
	t.Helper()
	var data bytes.Buffer
	if err := jpeg.Encode(&data, img, &jpeg.Options{Quality: quality}); err != nil {
		t.Fatal(err)
	}
	decoded, err := jpeg.Decode(&data)
	if err != nil {
		t.Fatal(err)
	}
	return decoded.(*image.YCbCr)
}

func TestChangesAreJudgedAlikeInEitherOrderAtAnyAlignment(t *testing.T) {
	sheet := readSheet(t)
	for row, change := range changes {
		t.Run(change.name, func(t *testing.T) {
			for skip := range 8 {
				quality := 85 + skip%2*5
				a, b := captured(t, cell(sheet, row, before, skip), quality), captured(t, cell(sheet, row, after, skip), quality)
				for range 2 {
					if got := SameAround(a, b, centre.Sub(image.Pt(skip, skip)), Regions{}); got != change.same {
						t.Errorf("offset %d: SameAround = %v", skip, got)
					}
					if got := OnlyCaret(a, b); got != change.caret {
						t.Errorf("offset %d: OnlyCaret = %v", skip, got)
					}
					if got := Diff(a, b).Empty(); got != (row == 0) {
						t.Errorf("offset %d: Diff is empty = %v", skip, got)
					}
					a, b = b, a
				}
			}
		})
	}
}

func TestSameAroundLeavesOutIgnoredTiles(t *testing.T) {
	sheet := readSheet(t)
	a, b := captured(t, cell(sheet, digitRow, before, 0), 85), captured(t, cell(sheet, digitRow, after, 0), 85)
	if !SameAround(a, b, centre, Diff(a, b)) {
		t.Error("a change in ignored tiles counted")
	}
	if SameAround(a, b, centre, Covering(cellSize, image.Rect(0, 0, centre.X, cellSize.Y))) {
		t.Error("ignoring other tiles hid the change")
	}
}

func TestSameAroundLooksOnlyNearItsPoint(t *testing.T) {
	sheet := readSheet(t)
	a, b := captured(t, cell(sheet, digitRow, before, 0), 85), captured(t, cell(sheet, digitRow, after, 0), 85)
	for _, corner := range []image.Point{{}, cellSize.Sub(image.Pt(1, 1))} {
		if !SameAround(a, b, corner, Regions{}) {
			t.Errorf("a far change counted at %v", corner)
		}
	}
}

func TestNothingIsTheSameOffTheScreenOrAtAnotherSize(t *testing.T) {
	sheet := readSheet(t)
	a, smaller := captured(t, cell(sheet, 0, before, 0), 85), captured(t, cell(sheet, 0, before, 1), 85)
	if SameAround(a, a, cellSize, Regions{}) {
		t.Error("a point off the screen is the same")
	}
	if SameAround(a, smaller, image.Point{}, Regions{}) || OnlyCaret(a, smaller) {
		t.Error("frames of different sizes are the same")
	}
	if got := Diff(smaller, a).Area(); got != cellSize.X*cellSize.Y {
		t.Errorf("frames of different sizes differ in %d pixels, want all", got)
	}
}
