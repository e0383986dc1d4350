package calibrate

import (
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/agent/model/apispec"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/overlay"
)

var systems = []struct {
	name  string
	scale scale
	want  system
}{
	{"pixels", inPixels, system{units: overlay.Pixels}},
	{"thousandths", spanning(1000), system{units: overlay.Thousandths}},
	{"fractions", spanning(1), system{units: overlay.Fractions}},
	{"shrunk", times(0.8), system{overlay.Pixels, 0.8}},
	{"enlarged", times(1.5), system{overlay.Pixels, 1.5}},
}

func TestQuickFindsTheCoordinateSystemInOneCall(t *testing.T) {
	for _, c := range systems {
		t.Run(c.name, func(t *testing.T) {
			noisy := simulated{scale: c.scale, noise: func(string) float64 { return 6 }, wild: 2}
			profile, usage, err := Quick(t.Context(), clientOf(t, noisy.script(t)))
			got := profile.Optics
			if err != nil || got.Units != c.want.units || math.Abs(got.Gain-c.want.gain) > 0.015 || !profile.Known {
				t.Errorf("got %+v, %v; want %+v", profile, err, c.want)
			}
			if usage.InputTokens != 1000 {
				t.Errorf("usage %+v is not that of one call", usage)
			}
		})
	}
}

func TestNoiseAndWildShotsDoNotChangeTheSystemFound(t *testing.T) {
	picture := defaultScreen.Add(gutter)
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 1))
		anywhere := func() point { return point{random.Float64() * 1312, random.Float64() * 736} }
		for _, c := range systems {
			seen, guesses := evidence{picture: picture, asked: 10}, evidence{picture: picture, asked: 10}
			for i, target := range newScreen(picture, seed).targets[:10] {
				truth := target.centre()
				said := point{truth.x + 10*random.NormFloat64(), truth.y + 10*random.NormFloat64()}
				if i < 2 {
					said = anywhere()
				}
				seen.pairs = append(seen.pairs, pair{truth, c.scale(said, picture)})
				guesses.pairs = append(guesses.pairs, pair{truth, c.scale(anywhere(), picture)})
			}
			if got, err := seen.identify(); err != nil || got.units != c.want.units || math.Abs(got.gain-c.want.gain) > 0.03 {
				t.Fatalf("seed %d: %s taken for %+v, %v", seed, c.name, got, err)
			}
			if got, err := guesses.identify(); err == nil {
				t.Fatalf("seed %d: guesses taken for %+v", seed, got)
			}
		}
	}
}

func TestQuickSaysWhyItIsInconclusive(t *testing.T) {
	for name, c := range map[string]struct {
		script func(modeltest.Request) modeltest.Reply
		says   string
	}{
		"y first":  {simulated{scale: swapped(spanning(1000))}.script(t), "swaps x and y"},
		"guessing": {simulated{scale: inPixels, wild: 10}.script(t), "cannot point"},
		"origin":   {simulated{scale: times(0)}.script(t), "cannot point"},
		"prose":    {always(modeltest.Reply{Text: "I see buttons."}), "no usable points"},
		"refusal":  {always(modeltest.Reply{Refusal: "No."}), "no usable points"},
	} {
		t.Run(name, func(t *testing.T) {
			profile, usage, err := Quick(t.Context(), clientOf(t, c.script))
			if _, ok := errors.AsType[*InconclusiveError](err); !ok || !strings.Contains(err.Error(), c.says) {
				t.Errorf("got %v, want %q", err, c.says)
			}
			if profile.Known || profile.Optics.Units != overlay.Pixels || usage.InputTokens == 0 {
				t.Errorf("got %+v and %+v, want the defaults and the call's usage", profile, usage)
			}
		})
	}
}

func TestQuickPassesOnAFailureOfTheEndpoint(t *testing.T) {
	_, _, err := Quick(t.Context(), clientOf(t, always(modeltest.Reply{Status: http.StatusUnauthorized})))
	if failed, ok := errors.AsType[*model.Error](err); !ok || failed.Kind != model.BadKey {
		t.Errorf("got %v", err)
	}
}

func TestRunYieldsAProfileUnderWhichClicksHit(t *testing.T) {
	for _, c := range systems[:4] {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			result, err := Run(t.Context(), clientOf(t, simulated{scale: c.scale}.script(t)), Options{})
			if err != nil {
				t.Fatal(err)
			}
			for _, score := range result.Scores {
				if score.Hits != 60 || score.BySize[0] != (SizeTally{12, Tally{15, 15}}) {
					t.Errorf("missed targets:\n%s", result.Table())
				}
			}
			if got := result.Profile.Optics; got.Style != overlay.DefaultStyle || got.Units != c.want.units {
				t.Errorf("got %+v, want the default style on a tie", got)
			}
			if len(result.Scores) != 4 || result.Calls > 14 || result.Usage.InputTokens != 1000*result.Calls {
				t.Errorf("%d scores from %d calls, using %+v", len(result.Scores), result.Calls, result.Usage)
			}
		})
	}
}

func TestRunKeepsPicturesWithinAProvidersLimit(t *testing.T) {
	t.Parallel()
	result, err := Run(t.Context(), clientOf(t, simulated{scale: shrunkTo(1024)}.script(t)), Options{})
	if err != nil {
		t.Fatal(err)
	}
	optics := result.Profile.Optics
	if size := optics.View(image.Pt(1920, 1080)).Size(); optics.Gain != 0 || size.X > 1024 || size.X < 980 {
		t.Errorf("%+v sends a large screen as %v", optics, size)
	}
	if result.Scores[0].Hits < 59 || !strings.Contains(result.Table(), "x0.78") {
		t.Errorf("got\n%s", result.Table())
	}
}

func TestRunPicksTheOverlayThatPointsBest(t *testing.T) {
	t.Parallel()
	// This model is lost without rulers, even in the first probe, and put off by the grid.
	noise := func(instructions string) float64 {
		switch {
		case !strings.Contains(instructions, "Rulers"):
			return 200
		case strings.Contains(instructions, "grid"):
			return 8
		}
		return 1
	}
	result, err := Run(t.Context(), clientOf(t, simulated{scale: inPixels, noise: noise}.script(t)), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := result.Profile.Optics.Style.String(); got != "labels,pointer" {
		t.Errorf("picked %s from\n%s", got, result.Table())
	}
	if grid := result.Scores[0].BySize; grid[0].Hits >= grid[3].Hits {
		t.Errorf("noise should cost small targets most:\n%s", result.Table())
	}
	if want := "labels         15/15   15/15   15/15   15/15   60/60  100%\n"; !strings.Contains(result.Table(), want) {
		t.Errorf("no line %q in\n%s", want, result.Table())
	}
}

func TestRunRefusesAScreenTooSmallForItsTargets(t *testing.T) {
	result, err := Run(t.Context(), clientOf(t, always(modeltest.Reply{})), Options{Screen: image.Pt(390, 844)})
	if err == nil || !strings.Contains(err.Error(), "--viewport") || result.Calls != 0 {
		t.Errorf("got %v after %d calls", err, result.Calls)
	}
}

func TestControlsLieOnTheScreenApartAndWithTheirOwnLabels(t *testing.T) {
	for seed := range uint64(20) {
		s := newScreen(smallestScreen, seed)
		for i, c := range s.controls {
			if !c.box.In(image.Rectangle{Max: s.size}) {
				t.Fatalf("seed %d: %v is off the screen", seed, c)
			}
			for j, other := range s.controls {
				if i != j && (c.box.Overlaps(other.box) || strings.Contains(strings.ToLower(c.String()), strings.ToLower(other.label))) {
					t.Fatalf("seed %d: %v clashes with %v", seed, c, other)
				}
			}
		}
	}
}

func TestEveryRequestMatchesTheAPIDescription(t *testing.T) {
	requests := make(chan modeltest.Request, 2)
	client := clientOf(t, func(r modeltest.Request) modeltest.Reply {
		requests <- r
		return modeltest.Reply{Text: "{}"}
	})
	Check(t.Context(), client, Turn{View: overlay.Optics{}.View(smallestScreen)})
	_, _, _ = Quick(t.Context(), client)
	for range cap(requests) {
		apispec.Check(t, <-requests)
	}
}
