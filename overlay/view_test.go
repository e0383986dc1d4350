package overlay

import (
	"image"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestViewFitsItsLimitsAndRoundTripsEveryPoint(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		o := Optics{
			Style:     Style{Labels: random.IntN(2) == 0},
			Units:     []Units{Pixels, Thousandths, Fractions}[random.IntN(3)],
			MaxSide:   random.IntN(2) * (500 + random.IntN(2000)),
			MaxPixels: random.IntN(2) * (300_000 + random.IntN(2_000_000)),
			Gain:      float64(random.IntN(2)) * (0.5 + random.Float64()),
		}
		v := o.View(image.Pt(200+random.IntN(3000), 200+random.IntN(2000)))
		size := v.Size()
		if o.MaxSide > 0 && max(size.X, size.Y) > o.MaxSide || o.MaxPixels > 0 && size.X*size.Y > o.MaxPixels {
			t.Fatalf("%+v makes a picture of %v", o, size)
		}
		sx, sy := random.Float64()*float64(v.Screen().X), random.Float64()*float64(v.Screen().Y)
		x, y := v.ToScreen(v.FromScreen(sx, sy))
		half := 0.501 / o.Units.notches()
		if slackX, slackY := v.ToScreen(half, half); math.Abs(x-sx) > slackX || math.Abs(y-sy) > slackY {
			t.Fatalf("%+v on %v: (%v, %v) came back as (%v, %v)", o, v.Screen(), sx, sy, x, y)
		}
	}
}

func TestViewMapsKnownPoints(t *testing.T) {
	for name, c := range map[string]struct {
		optics Optics
		size   image.Point
		x, y   float64
	}{
		"pixels":      {Optics{Style: DefaultStyle}, image.Pt(1312, 736), 656, 368},
		"thousandths": {Optics{Style: DefaultStyle, Units: Thousandths, Gain: 2}, image.Pt(1312, 736), 500, 500},
		"fractions":   {Optics{Style: DefaultStyle, Units: Fractions}, image.Pt(1312, 736), 0.5, 0.5},
		"shrunk":      {Optics{MaxSide: 640}, image.Pt(640, 360), 328, 184},
		"gain":        {Optics{Gain: 1.5}, image.Pt(1280, 720), 984, 552},
	} {
		v := c.optics.View(image.Pt(1280, 720))
		if x, y := v.FromScreen(656, 368); x != c.x || y != c.y || v.Size() != c.size {
			t.Errorf("%s: (%v, %v) in %v, want (%v, %v) in %v", name, x, y, v.Size(), c.x, c.y, c.size)
		}
	}
}

func TestStyleReadsWhatItWrites(t *testing.T) {
	for _, list := range []string{"none", "marks", "grid,labels,pointer,marks"} {
		if got := must(ParseStyle(list)).String(); got != list {
			t.Errorf("%q came back as %q", list, got)
		}
	}
	if got := must(ParseStyle("pointer, grid,labels")); got != DefaultStyle {
		t.Errorf("got %+v, want the default", got)
	}
}

func TestUnknownNamesAreRefusedWithTheChoices(t *testing.T) {
	for _, list := range []string{"", "grid,", "none,grid", "rulers"} {
		if _, err := ParseStyle(list); err == nil || !strings.Contains(err.Error(), "labels, pointer") {
			t.Errorf("ParseStyle(%q): %v", list, err)
		}
	}
	if _, err := ParseUnits("px"); err == nil || !strings.Contains(err.Error(), "pixels, 1000 or unit") {
		t.Errorf("ParseUnits: %v", err)
	}
}
