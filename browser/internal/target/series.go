package target

import (
	"context"
	"fmt"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// Series places a field among those that a form repeats for its lines. Unlike a Target's words,
// it can say where the field of a line will be that no form has shown yet.
type Series struct {
	// Kind is their name without its numbers. It is the page's own, and is empty for what is no field.
	Kind string `json:"kind"`
	// Index counts from 0 among the Count that showed.
	Index int `json:"index"`
	Count int `json:"count"`
}

// SeriesOf places the field at a point.
func (aim *Aim) SeriesOf(ctx context.Context, at action.Point) (found Series, err error) {
	err = aim.screen.Consult(ctx, func(ctx context.Context, t *page.Tab) error {
		e, err := t.ElementAt(ctx, aim.screen.View().ToPage(at))
		if err == nil {
			found, err = page.Inspect[Series](ctx, e.Frame, "placeInSeries", e.ID)
		}
		return err
	})
	return found, err
}

// FindInSeries is Resolve for a field that is known by its Series.
func (aim *Aim) FindInSeries(ctx context.Context, want Series) (at action.Point, err error) {
	type field struct {
		Box       page.Box `json:"box"`
		IsReached bool     `json:"isReached"`
	}
	if err := aim.screen.Settle(ctx); err != nil {
		return at, err
	}
	err = aim.screen.Consult(ctx, func(ctx context.Context, t *page.Tab) error {
		found, err := page.ReadAll[field](ctx, t, "fieldInSeries", want)
		switch {
		case err != nil:
			return err
		case len(found) == 0:
			return &Error{Kind: ErrMissing, Words: fmt.Sprintf("the form has no field for one more line (%s)", want.Kind)}
		case len(found) > 1:
			return ErrAmbiguous
		case !found[0].Value.IsReached:
			aim.screen.Unsettle()
			aim.Disturb()
			return ErrCovered
		}
		box := aim.screen.View().ToScreen(found[0].In, found[0].Value.Box)
		at = action.Point{X: float64(box.Min.X+box.Max.X) / 2, Y: float64(box.Min.Y+box.Max.Y) / 2}
		aim.known.targets[at], err = aim.targetAt(ctx, t, at)
		return err
	})
	return at, err
}
