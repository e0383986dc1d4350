package suite

import (
	"image"
	"image/draw"
	"path/filepath"
	"testing"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser/event"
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

func heldOn(evidence ...image.Rectangle) engine.Verdict {
	return engine.Verdict{Holds: true, Evidence: evidence}
}

func newStore(t *testing.T) baselineStore {
	return baselineStore{stem: filepath.Join(t.TempDir(), "check"), platform: "linux-640x480"}
}

func passes(t *testing.T, a baselineStore, statement string, seen view) bool {
	t.Helper()
	stored, err := a.load()
	must(t, err)
	found, err := closest(about(statement, stored), seen)
	must(t, err)
	return found.matches()
}

func TestOnlySmallChangesClearOfAllEvidenceComeToBeIgnored(t *testing.T) {
	third := clock.Add(image.Pt(10, 0))
	for name, c := range map[string]struct {
		first, second engine.Verdict
		changed       []image.Rectangle
		ignored       bool
	}{
		"a clock":                   {heldOn(evidence), heldOn(evidence), nil, true},
		"no evidence at first":      {heldOn(), heldOn(evidence), nil, false},
		"no evidence then":          {heldOn(evidence), heldOn(), nil, false},
		"in the first evidence":     {heldOn(clock), heldOn(evidence), nil, false},
		"in the second evidence":    {heldOn(evidence), heldOn(clock), nil, false},
		"with a change in evidence": {heldOn(evidence), heldOn(evidence), []image.Rectangle{figure}, false},
		"with a large change":       {heldOn(evidence), heldOn(evidence), []image.Rectangle{image.Rect(0, 100, 300, 200)}, false},
	} {
		a := newStore(t)
		must(t, a.add("s", viewOf(t), c.first))
		must(t, a.add("s", viewOf(t, append(c.changed, clock)...), c.second))
		if got := passes(t, a, "s", viewOf(t, third)); got != c.ignored {
			t.Errorf("%s: ignored is %t", name, got)
		}
	}
}

func TestWhatVariesHidesNeitherEvidenceNorAnotherChange(t *testing.T) {
	a, beside := newStore(t), image.Rect(116, 10, 124, 20)
	must(t, a.add("s", viewOf(t), heldOn(evidence)))
	must(t, a.add("s", viewOf(t, beside), heldOn(evidence)))
	if !passes(t, a, "s", viewOf(t, beside.Add(image.Pt(9, 0)), caret)) {
		t.Error("a caret and a region that varies fail the check together")
	}
	for _, change := range []image.Rectangle{image.Rect(90, 10, 98, 20), clock} {
		if passes(t, a, "s", viewOf(t, change)) {
			t.Errorf("a change at %v passed", change)
		}
	}
}

func TestWhatNoPictureShowsMustMatchWhereItCouldMatter(t *testing.T) {
	path := func(v *view) { v.Path = new("/orders/18") }
	title := func(v *view) { v.Title = new("Error") }
	day := func(v *view) { v.Today = new("2026-03-02") }
	for _, c := range []struct {
		statement string
		verdict   engine.Verdict
		change    func(*view)
		want      bool
	}{
		{"the total is 5", heldOn(evidence), path, true},
		{"the total is 5", heldOn(evidence), title, true},
		{"the total is 5", heldOn(evidence), day, true},
		{"the total is 5", heldOn(), path, false},
		{"the address ends in 17", heldOn(evidence), path, false},
		{"wir sind auf /orders/17", heldOn(evidence), path, false},
		{"der Titel ist Orders", heldOn(evidence), title, false},
		{"it is due today", heldOn(evidence), day, false},
		{"the total is 5", heldOn(evidence), func(v *view) { v.Events = events{{Kind: event.Alert}} }, false},
		{"the total is 5", heldOn(evidence), func(v *view) { v.Tabs++ }, false},
	} {
		a, now := newStore(t), viewOf(t)
		must(t, a.add(c.statement, now, c.verdict))
		if c.change(&now); passes(t, a, c.statement, now) != c.want {
			t.Errorf("%q on %+v: want passing to be %t", c.statement, now, c.want)
		}
	}
}

func TestAPictureProvesOnlyItsOwnStatementOnItsOwnPlatform(t *testing.T) {
	a := newStore(t)
	must(t, a.add("it shows 1", viewOf(t), heldOn(evidence)))
	other := baselineStore{stem: a.stem, platform: "darwin-640x480"}
	if !passes(t, a, "it shows 1", viewOf(t)) || passes(t, a, "it shows 2", viewOf(t)) || passes(t, other, "it shows 1", viewOf(t)) {
		t.Error("the picture proves too much or too little")
	}
}

func TestTheOldestVariantMakesRoom(t *testing.T) {
	a := newStore(t)
	variant := func(i int) view { return viewOf(t, figure.Add(image.Pt(10*i, 0))) }
	for i := range mostVariants + 1 {
		must(t, a.add("s", variant(i), heldOn(evidence)))
	}
	if files := a.neighbours(); passes(t, a, "s", variant(0)) || !passes(t, a, "s", variant(1)) || len(files) != 1+mostVariants {
		t.Errorf("the store holds %q", files)
	}
}
