package overlay

import (
	"bytes"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestNothingToDrawReturnsTheFrameItself(t *testing.T) {
	f := page(screen, 0xff)
	v := Optics{}.View(screen)
	after, before := must(v.After(f, &image.Point{}, []image.Rectangle{f.bounds()})), must(v.Before(f, nil, false))
	if &after.JPEG[0] != &f.Bytes()[0] || &before.JPEG[0] != &f.Bytes()[0] {
		t.Error("the frame was encoded again")
	}
}

func TestGridLinesFallOnRoundCoordinatesOnAnyShade(t *testing.T) {
	for units, at := range map[Units]float64{Pixels: 300, Thousandths: 300, Fractions: 0.3} {
		for _, shade := range []uint8{0, 0x68, 0x80, 0xff} {
			v := Optics{Style: DefaultStyle, Units: units}.View(screen)
			img := pixelsOf(t, must(v.After(page(screen, shade), nil, nil)))
			x, y := v.ToScreen(at, at)
			across, down := image.Rect(int(x)-15, 10, int(x)+15, 11), image.Rect(10, int(y)-15, 11, int(y)+15)
			wantNear(t, "an upright line", inkedBy(13, img, across, shade), around(image.Pt(int(x), 10), 0), 1)
			wantNear(t, "a level line", inkedBy(13, img, down, shade), around(image.Pt(10, int(y)), 0), 1)
		}
	}
}

func TestLabelsStayInTheGutter(t *testing.T) {
	img := pixelsOf(t, must(Optics{Style: Style{Labels: true}}.View(screen).After(page(screen, 0xff), nil, nil)))
	if got := inked(img, image.Rect(0, 0, screen.X, screen.Y), 0xff); !got.Empty() {
		t.Errorf("the page is drawn on at %v", got)
	}
	wantNear(t, "the label 300", inked(img, image.Rect(260, 360, 340, 376), gutterPaper.Y), image.Rect(291, 360, 309, 373), 3)
}

func TestCropIsLabelledInTheModelsCoordinates(t *testing.T) {
	region := image.Rect(310, 95, 390, 135)
	for units, want := range map[Units][]string{
		Pixels:    {"310", "320", "330", "340", "350", "360", "370", "380"},
		Fractions: {"0.5", "0.52", "0.54", "0.56", "0.58", "0.6"},
	} {
		v := Optics{Style: Style{Grid: true}, Units: units}.View(screen)
		img := pixelsOf(t, must(v.Crop(page(image.Pt(480, 240), 0xff), region)))
		across, _ := v.rulers(region, image.Pt(480, 240))
		across.spaceRoundly()
		var labels []string
		for x, notch := range across.ticks {
			labels = append(labels, across.label(notch))
			sx, _ := v.ToScreen(notch/units.notches(), 0)
			wantNear(t, "a tick", around(image.Pt(x, 0), 0), around(image.Pt(int((sx-310)*6), 0), 0), 1)
			if img.YCbCrAt(x, 241).Y > 0x40 {
				t.Errorf("no tick at %d", x)
			}
		}
		if !slices.Equal(labels, want) {
			t.Errorf("labels are %v, want %v", labels, want)
		}
	}
}

func TestPointerIsHollowWithItsTipOnThePoint(t *testing.T) {
	v := Optics{Style: Style{Pointer: true}}.View(screen)
	for _, shade := range []uint8{0, accent.Y, 0xff} {
		img := pixelsOf(t, must(v.After(page(screen, shade), &image.Point{X: 200, Y: 100}, nil)))
		wantNear(t, "the pointer", inked(img, img.Rect, shade), image.Rect(200, 100, 216, 123), 3)
		if got := inked(img, image.Rect(204, 111, 206, 113), shade); !got.Empty() {
			t.Errorf("the pointer is filled at %v", got)
		}
	}
}

func TestPointerOverSmallTextIsWholeAndFaint(t *testing.T) {
	var strokes []image.Rectangle
	for x := 190; x < 230; x += 5 {
		strokes = append(strokes, image.Rect(x, 96, x+1, 105))
	}
	f, line := page(screen, 0xff, strokes...), image.Rect(190, 96, 230, 105)
	img, bare := pixelsOf(t, must(Optics{Style: Style{Pointer: true}}.View(screen).After(f, &image.Point{X: 202, Y: 98}, nil))), must(f.Pixels())
	for y := line.Min.Y; y < line.Max.Y; y++ {
		for x := line.Min.X; x < line.Max.X; x++ {
			if !inkedBy(90, img, around(image.Pt(x, y), 0), bare.YCbCrAt(x, y).Y).Empty() {
				t.Fatalf("the text is drawn over at %d,%d", x, y)
			}
		}
	}
	for y := 100; y < 119; y++ {
		if inked(img, image.Rect(202, y, 203, y+1), 0xff).Empty() {
			t.Errorf("the pointer's edge has a gap at %d", y)
		}
	}
}

func TestGesturesAreDrawnWhereTheyHappened(t *testing.T) {
	v := Optics{Style: DefaultStyle}.View(screen)
	for name, c := range map[string]struct {
		gesture Gesture
		want    image.Rectangle
	}{
		"a click":                 {Gesture{Path: []image.Point{{200, 100}}}, image.Rect(89, 39, 112, 62)},
		"a drag of no length":     {Gesture{Path: []image.Point{{200, 100}, {200, 100}}}, image.Rect(89, 39, 112, 62)},
		"a scroll off the screen": {Gesture{Path: []image.Point{{200, 100}, {200, 1 << 30}}}, image.Rect(89, 39, 112, 180)},
		"a box":                   {Gesture{Boxes: []image.Rectangle{image.Rect(40, 40, 200, 100)}}, image.Rect(18, 18, 102, 52)},
	} {
		img := pixelsOf(t, must(v.Before(page(screen, 0xff), []Gesture{c.gesture}, true)))
		wantNear(t, name, inked(img, img.Rect, 0xff), c.want, 2)
		if got := inked(img, image.Rect(96, 46, 98, 48), 0xff); !got.Empty() {
			t.Errorf("%s hides its target", name)
		}
	}
}

func TestTagsAvoidTextAndEachOther(t *testing.T) {
	var c canvas
	c.reset(screen)
	c.fill(c.Rect, white)
	text := image.Rect(60, 80, 300, 99)
	for x := text.Min.X; x < text.Max.X; x += 4 {
		c.fill(image.Rect(x, text.Min.Y, x+1, text.Max.Y), gutterInk)
	}
	var boxes, taken []image.Rectangle
	for i := range 6 {
		boxes = append(boxes, image.Rect(100+16*i, 100, 113+16*i, 113))
	}
	for _, box := range boxes {
		tag := c.placeTag(image.Pt(10, 13), box, boxes, taken)
		if overlap(tag, taken...) > 0 || tag.Overlaps(text) || !tag.Overlaps(box.Inset(-1)) {
			t.Errorf("the tag of %v is at %v, after %v", box, tag, taken)
		}
		taken = append(taken, tag)
	}
}

func TestAnyOverlayOnAnyScreenGivesTheSamePictureEachTime(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	point := func() image.Point { return image.Pt(random.IntN(200)-50, random.IntN(200)-50) }
	box := func() image.Rectangle { return image.Rectangle{Min: point(), Max: point()}.Canon() }
	for range 150 {
		size := image.Pt(1+random.IntN(120), 1+random.IntN(120))
		style := Style{Grid: true, Labels: random.IntN(2) == 0, Pointer: true, Marks: true, GridStep: random.IntN(50)}
		v := Optics{Style: style, MaxSide: random.IntN(150)}.View(size)
		f, pointer, marks := page(size, 0x80), point(), []image.Rectangle{box(), box(), {}}
		first := must(v.After(f, &pointer, marks))
		pixelsOf(t, must(v.Before(f, []Gesture{{Path: []image.Point{point(), point()}, Numbered: true}, {Boxes: marks}, {}}, true)))
		pixelsOf(t, must(v.Crop(f, around(point(), random.IntN(99)))))
		if pixelsOf(t, first).Rect.Max != v.Size() || !bytes.Equal(first.JPEG, must(v.After(f, &pointer, marks)).JPEG) {
			t.Fatalf("%+v: the picture has the wrong size, or depends on the one before", v)
		}
	}
}

func BenchmarkStep(b *testing.B) {
	size := image.Pt(1280, 720)
	text := must(Card(size, strings.Repeat("The quick brown fox jumps over 13 lazy dogs. ", 100)))
	f := must(Resize(must(Cut(text, text.bounds().Inset(8))), size))
	v := Optics{Style: DefaultStyle}.View(size)
	pointer := image.Pt(400, 300)
	run := func(name string, step func()) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				pointer.Y = (pointer.Y + 37) % size.Y
				pointer.X = (pointer.X + 1) % size.X
				step()
			}
		})
	}
	run("decode", func() { must(decode(f.Bytes())) })
	run("After on the same page", func() { must(v.After(f, &pointer, nil)) })
	run("After on a new page", func() {
		recentBands = bandCache{}
		must(v.After(f, &pointer, nil))
	})
	run("Before on the same page", func() { must(v.Before(f, []Gesture{{Path: []image.Point{pointer}}}, true)) })
}
