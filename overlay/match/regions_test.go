package match

import (
	"image"
	"slices"
	"testing"
)

var oddScreen = image.Pt(200, 100)

func TestRegionsCombineAsSetsOfTiles(t *testing.T) {
	a := Covering(oddScreen, image.Rect(1, 1, 17, 2))
	b := Covering(image.Pt(64, 64), image.Rect(16, 0, 48, 16))
	for name, c := range map[string]struct {
		got  Regions
		want image.Rectangle
	}{
		"union":             {a.Union(b), image.Rect(0, 0, 48, 16)},
		"intersection":      {a.Intersect(b), image.Rect(16, 0, 32, 16)},
		"difference":        {a.Without(b), image.Rect(0, 0, 16, 16)},
		"growth":            {a.Grow(1), image.Rect(0, 0, 48, 32)},
		"union with zero":   {Regions{}.Union(a), image.Rect(0, 0, 32, 16)},
		"operand":           {a, image.Rect(0, 0, 32, 16)},
		"past the far edge": {Covering(oddScreen, image.Rect(195, 97, 900, 900)), image.Rect(192, 96, 200, 100)},
	} {
		if got := c.got.Boxes(); !slices.Equal(got, []image.Rectangle{c.want}) || c.got.Area() != area(c.want) {
			t.Errorf("%s is %v with %d pixels, want %v", name, got, c.got.Area(), c.want)
		}
	}
}

func TestRegionsOfNothingAreEmpty(t *testing.T) {
	whole := image.Rectangle{Max: oddScreen}
	for name, r := range map[string]Regions{
		"zero":           {},
		"grown zero":     Regions{}.Grow(2),
		"off the screen": Covering(oddScreen, image.Rect(-20, -20, -1, -1), image.Rect(5, 5, 5, 9)),
	} {
		if !r.Empty() || r.Area() != 0 || r.Boxes() != nil || r.Overlaps(whole) {
			t.Errorf("%s holds %v", name, r.Boxes())
		}
	}
}

func TestOverlapsIsExactToTheTile(t *testing.T) {
	r := Covering(oddScreen, image.Rect(20, 20, 21, 21))
	if !r.Overlaps(image.Rect(31, 31, 40, 40)) || r.Overlaps(image.Rect(32, 16, 40, 32)) {
		t.Errorf("Overlaps disagrees with %v", r.Boxes())
	}
}

func TestBoxesMergeNearAreasAndPutTheLargestFirst(t *testing.T) {
	r := Covering(oddScreen, image.Rect(0, 0, 16, 16), image.Rect(48, 0, 64, 16), image.Rect(80, 16, 96, 32))
	want := []image.Rectangle{image.Rect(48, 0, 96, 32), image.Rect(0, 0, 16, 16)}
	if got := r.Boxes(); !slices.Equal(got, want) {
		t.Errorf("boxes are %v, want %v", got, want)
	}
}
