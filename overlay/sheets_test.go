package overlay

import (
	"image"
	"slices"
	"strings"
	"testing"
)

func TestSheetsAreFewAndNoSmallerThanTheScreen(t *testing.T) {
	for name, c := range map[string]struct {
		count  int
		region image.Point
		label  string
		want   []image.Point
	}{
		"none":                   {0, image.Pt(200, 40), "", nil},
		"a few are enlarged":     {2, image.Pt(200, 40), "Row", []image.Point{{608, 80}}},
		"many are not":           {78, image.Pt(200, 40), "Row", []image.Point{{1240, 876}}},
		"one more takes another": {4, image.Pt(1280, 260), "Row", []image.Point{{1280, 856}, {1280, 280}}},
		"a long label is cut":    {1, image.Pt(20, 20), strings.Repeat("l", 999), []image.Point{{1280, 50}}},
	} {
		crop := Labelled{c.label, page(c.region.Mul(2), 0xff), c.region}
		var got []image.Point
		for _, sheet := range must(Sheets(slices.Repeat([]Labelled{crop}, c.count))) {
			got = append(got, sheet.Size())
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: the sheets are %v, want %v", name, got, c.want)
		}
	}
}

func TestASheetHasEachCropUnderItsLabel(t *testing.T) {
	size := image.Pt(200, 60)
	sheets := must(Sheets([]Labelled{{Frame: page(size, 0xff)}, {Label: "Second", Frame: page(size, 0xff, image.Rect(20, 20, 60, 40))}}))
	img := pixelsOf(t, must(Optics{Style: DefaultStyle}.View(screen).Plain(sheets[0])))
	wantNear(t, "the second crop's box", inked(img, image.Rect(210, 22, 406, 78), 0xff), image.Rect(228, 40, 268, 60), 1)
	wantNear(t, "the only label", inked(img, image.Rect(2, 2, 198, 18), labelPaper.Y).Union(inked(img, image.Rect(210, 2, 406, 18), labelPaper.Y)), image.Rect(212, 4, 260, 15), 3)
}
