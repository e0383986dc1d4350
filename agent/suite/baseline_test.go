package suite

import (
	"image"
	"image/draw"
	"path/filepath"
	"testing"

	"github.com/fovea-agent/fovea/overlay"
)

var (
	evidence = image.Rect(0, 0, 100, 40)
	figure   = image.Rect(20, 10, 28, 20)
	clock    = image.Rect(400, 300, 408, 310)
	caret    = image.Rect(200, 200, 201, 218)
)

// viewOf is a white screen with black marks.
func viewOf(t *testing.T, marks ...image.Rectangle) view {
	t.Helper()
	screen := image.NewRGBA(image.Rect(0, 0, 640, 480))
	draw.Draw(screen, screen.Rect, image.White, image.Point{}, draw.Src)
	for _, mark := range marks {
		draw.Draw(screen, mark, image.Black, image.Point{}, draw.Src)
	}
	frame, err := overlay.FrameOf(screen)
	must(t, err)
	return view{Picture: pictureOf(frame), Tabs: 1, Title: new("Orders"), Path: new("/orders/17"), Today: new("2026-03-01")}
}

func newStore(t *testing.T) baselineStore {
	return baselineStore{stem: filepath.Join(t.TempDir(), "check"), platform: "linux-640x480"}
}

// passes compares as for format 1.
func passes(t *testing.T, a baselineStore, seen view) bool {
	t.Helper()
	stored, err := a.read()
	must(t, err)
	found, err := closest(about("s", stored), seen)
	must(t, err)
	return found.matches()
}

func TestWhatVariedInFormat1HidesNeitherEvidenceNorAnotherChange(t *testing.T) {
	a, beside := newStore(t), image.Rect(116, 10, 124, 20)
	must(t, a.replace("s", &baseline{Statement: "s", view: viewOf(t), Evidence: boxes{evidence}, Varies: boxes{image.Rect(80, 0, 160, 32)}}))
	if !passes(t, a, viewOf(t, beside, caret)) {
		t.Error("a caret and a region that varies fail the check together")
	}
	for _, change := range []image.Rectangle{image.Rect(90, 10, 98, 20), clock} {
		if passes(t, a, viewOf(t, change)) {
			t.Errorf("a change at %v passed", change)
		}
	}
}

func TestLooksAreThoseOfTheEvidenceWhichMayMoveWithItsAnchor(t *testing.T) {
	down, wider := image.Pt(3, 101), figure.Inset(-2)
	boxed := baseline{view: viewOf(t, figure), Evidence: boxes{evidence}, Anchor: boxes{figure}}
	for name, c := range map[string]struct {
		stored baseline
		now    view
		anchor image.Rectangle
		want   bool
	}{
		"a change elsewhere":  {boxed, viewOf(t, figure, clock), figure, true},
		"moved":               {boxed, viewOf(t, figure.Add(down)), figure.Add(down), true},
		"moved from its text": {boxed, viewOf(t, figure.Add(down)), figure, false},
		"changed":             {boxed, viewOf(t, wider), figure, false},
		"no evidence":         {baseline{view: boxed.view}, viewOf(t, figure, clock), figure, false},
	} {
		regions, err := c.stored.differsFrom(c.now.Picture, []image.Rectangle{c.anchor})
		if must(t, err); regions.Empty() != c.want {
			t.Errorf("%s: it differs at %v", name, regions.Boxes())
		}
	}
}

func TestTheOldestVariantMakesRoom(t *testing.T) {
	a := newStore(t)
	variant := func(i int) view { return viewOf(t, figure.Add(image.Pt(10*i, 0))) }
	for i := range mostVariants + 1 {
		must(t, a.replace("s", &baseline{Statement: "s", view: variant(i)}))
	}
	if files := a.neighbours(); passes(t, a, variant(0)) || !passes(t, a, variant(1)) || len(files) != 1+mostVariants {
		t.Errorf("the store holds %q", files)
	}
}
