// Package calibrate measures how a model points, on generated screens with known targets,
// and checks that a model and its endpoint can do what fovea needs.
package calibrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

const (
	screensPerOverlay = 3
	// limitMargin keeps a measured limit below the provider's true one.
	limitMargin = 0.98
)

var (
	defaultScreen  = image.Pt(1280, 720)
	smallestScreen = image.Pt(800, 640)
	largestScreen  = image.Pt(7680, 4320)
)

// candidates are the overlays to compare. The first wins a tie.
var candidates = []overlay.Style{{Grid: true, Labels: true}, {Labels: true}, {}, {Marks: true}}

// Options adjust Run. The zero value is a good choice.
type Options struct {
	// Seed chooses the screens.
	Seed uint64
	// Screen is the viewport to calibrate for, 1280x720 by default.
	Screen image.Point
	// OnProgress, if set, is told what each call is for, before it is made.
	OnProgress func(doing string)
}

type calibration struct {
	meteredClient
	Options
}

// Quick finds a model's coordinate system with one question, and returns its profile with
// that system. If the answer fits none, the error is an *InconclusiveError. On any error the
// profile is the client's own. Nothing is saved.
func Quick(ctx context.Context, client *model.Client) (model.Profile, history.Usage, error) {
	c := calibration{meteredClient{client: client}, Options{Screen: defaultScreen}}
	profile := client.Profile()
	found, _, err := c.probe(ctx, profile.Optics, false)
	if err == nil {
		profile.Optics.Units, profile.Optics.Gain, profile.Known = found.units, found.gain, true
	}
	return profile, c.usage, err
}

// Run finds a model's coordinate system, any rescaling by its provider, and the overlay under
// which it points best, in 13 to 15 questions. If no coordinate system fits, the error is an
// *InconclusiveError. On any error the Result holds only Usage and Calls. Nothing is saved.
func Run(ctx context.Context, client *model.Client, options Options) (Result, error) {
	options.Screen = cmp.Or(options.Screen, defaultScreen)
	if !options.Screen.In(image.Rectangle{Min: smallestScreen, Max: largestScreen.Add(image.Pt(1, 1))}) {
		return Result{}, fmt.Errorf("cannot calibrate for a %dx%d screen: give a --viewport from %dx%d to %dx%d",
			options.Screen.X, options.Screen.Y, smallestScreen.X, smallestScreen.Y, largestScreen.X, largestScreen.Y)
	}
	c := calibration{meteredClient{client: client}, options}
	result, err := c.run(ctx)
	result.Usage, result.Calls = c.usage, c.calls
	return result, err
}

func (c *calibration) run(ctx context.Context) (Result, error) {
	optics, scaling, err := c.findOptics(ctx)
	if err != nil {
		return Result{}, err
	}
	scores, err := c.compareOverlays(ctx, optics)
	if err != nil {
		return Result{}, err
	}
	best := slices.MaxFunc(scores, func(a, b Score) int { return cmp.Compare(a.Hits, b.Hits) }).Style
	optics.Style.Grid, optics.Style.Labels, optics.Style.Marks = best.Grid, best.Labels, best.Marks

	profile := c.client.Profile()
	profile.Optics, profile.Known = optics, true
	return Result{Profile: profile, Scaling: scaling, Scores: scores}, nil
}

// findOptics also returns the factor by which the provider rescaled the first picture.
func (c *calibration) findOptics(ctx context.Context) (overlay.Optics, float64, error) {
	optics := c.client.Profile().Optics
	c.progress("finding the coordinate system")
	found, sent, err := c.probe(ctx, optics, false)
	if unclear, ok := errors.AsType[*InconclusiveError](err); ok && !unclear.Swapped {
		// A model that was not trained to point may still read rulers.
		c.progress("finding the coordinate system, with rulers")
		found, sent, err = c.probe(ctx, optics, true)
	}
	optics.Units, optics.Gain = found.units, found.gain
	scaling := cmp.Or(found.gain, 1)
	if err != nil || scaling >= 1 {
		return optics, scaling, err
	}

	// Providers shrink pictures to fit a limit, so a gain holds for one size only. Sending
	// pictures that already fit is right for every size.
	limited, shrink := optics, scaling*limitMargin
	limited.Gain = 0
	limited.MaxSide = int(shrink * float64(max(sent.X, sent.Y)))
	limited.MaxPixels = int(shrink * shrink * float64(sent.X*sent.Y))
	c.progress("checking that a smaller picture is not rescaled")
	found, _, err = c.probe(ctx, limited, false)
	if _, unclear := errors.AsType[*InconclusiveError](err); unclear {
		return optics, scaling, nil
	}
	if found == (system{units: overlay.Pixels}) {
		return limited, scaling, nil
	}
	return optics, scaling, err
}

// probe lets the model point at large targets in its own way, within the limits of optics.
// It also returns the size of the picture.
func (c *calibration) probe(ctx context.Context, optics overlay.Optics, rulers bool) (system, image.Point, error) {
	plain := overlay.Optics{Style: overlay.DefaultStyle, MaxSide: optics.MaxSide, MaxPixels: optics.MaxPixels, MaxShortSide: optics.MaxShortSide}
	size := c.Screen
	if !rulers {
		// The page fills the gutter's room, so that a provider rescales it as it will in a run.
		size = overlay.Optics{Style: overlay.DefaultStyle}.View(size).Size()
		plain.Style = overlay.Style{}
	}
	s := newScreen(size, c.Seed)
	buttons := slices.DeleteFunc(slices.Clone(s.targets), func(t control) bool { return t.widget != button })
	q := pointRequest{screen: s, targets: buttons, optics: plain, native: !rulers}
	guesses, err := c.askPoints(ctx, q)
	if err != nil {
		return system{}, image.Point{}, err
	}
	seen := evidence{picture: q.view().Size(), asked: len(buttons)}
	for _, guess := range guesses {
		centre := guess.target.centre()
		x, y := q.view().FromScreen(centre.x, centre.y)
		seen.pairs = append(seen.pairs, pair{point{x, y}, guess.at})
	}
	found, err := seen.identify()
	return found, seen.picture, err
}

// compareOverlays never shows a screen twice, so that an endpoint with a memory gains nothing.
func (c *calibration) compareOverlays(ctx context.Context, optics overlay.Optics) ([]Score, error) {
	var scores []Score
	for _, style := range candidates {
		score := newScore(style)
		style.GridStep = optics.Style.GridStep
		optics.Style = style
		for n := range screensPerOverlay {
			c.progress(fmt.Sprintf("overlay %s, screen %d of %d", style, n+1, screensPerOverlay))
			// An even step between overlays gives each the same light and dark screens.
			s := newScreen(c.Screen, c.Seed+uint64(1+n+2*screensPerOverlay*len(scores)))
			q := pointRequest{screen: s, targets: s.targets, optics: optics}
			guesses, err := c.askPoints(ctx, q)
			if err != nil {
				return nil, err
			}
			for _, target := range s.targets {
				i := slices.IndexFunc(guesses, func(s guess) bool { return s.target == target })
				score.count(target, i >= 0 && guesses[i].hits(q.view()))
			}
		}
		scores = append(scores, score)
	}
	return scores, nil
}

func (s guess) hits(view overlay.View) bool {
	x, y := view.ToScreen(s.at.x, s.at.y)
	return image.Pt(int(math.Floor(x)), int(math.Floor(y))).In(s.target.box)
}

func (c *calibration) progress(doing string) {
	if c.OnProgress != nil {
		c.OnProgress(doing)
	}
}
