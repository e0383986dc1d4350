package target

import (
	"context"
	"image"
	"slices"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// Recognize waits for the last action's work, finds the one shown element that has a fingerprint, and
// returns the place in it that the point had in the fingerprint's box. One that the point does not
// reach is scrolled into view, and is ErrCovered until the next Look or Resolve.
func (aim *Aim) Recognize(ctx context.Context, want action.Fingerprint, was action.Point, vars action.Variables) (at action.Point, err error) {
	if err := aim.screen.Settle(ctx); err != nil {
		return at, err
	}
	var target printed
	err = aim.screen.Consult(ctx, func(ctx context.Context, t *page.Tab) (err error) {
		if target, err = aim.targetAt(ctx, t, was); err != nil {
			return err
		}
		switch there := aim.fingerprint(target, vars); {
		case !there.Is(want) || there.Label == "":
			if target, err = aim.search(ctx, t, want, vars); err != nil {
				return err
			}
		case there.Twins:
			return ErrAmbiguous
		case there.Box == want.Box && !target.Disabled:
			at = was
			return nil
		}
		if target.Disabled {
			return ErrDisabled
		}
		at, err = aim.hittingPoint(ctx, t, target, want.Box.Carry(was, aim.onScreen(target, target.Box)))
		return err
	})
	if err != nil {
		clear(aim.known.targets)
	} else {
		aim.known.targets[at] = target
	}
	return at, err
}

// Verify reports why the element at a point does not have a fingerprint, or nil if it does.
func (aim *Aim) Verify(ctx context.Context, want action.Fingerprint, at action.Point, vars action.Variables) error {
	return aim.screen.Consult(ctx, func(ctx context.Context, t *page.Tab) error {
		there, err := aim.targetAt(ctx, t, at)
		switch {
		case err != nil:
			return err
		case !aim.fingerprint(there, vars).Is(want):
			return ErrMissing
		case there.Disabled:
			return ErrDisabled
		}
		aim.known.targets[at] = there
		return nil
	})
}

// search looks through every document. Rows are read only for the elements whose name fits.
func (aim *Aim) search(ctx context.Context, t *page.Tab, want action.Fingerprint, vars action.Variables) (printed, error) {
	named, err := page.ReadAll[printed](ctx, t, "namesInRole", want.Role)
	if err != nil {
		return printed{}, err
	}
	namesakes := map[*page.Element][]int{}
	for _, f := range named {
		aliases := aim.aliases(f.Value.Name, vars)
		if aim.hash(f.Value.Name, vars) == want.Label || want.Label != "" && slices.Contains(aliases[:], want.Label) {
			namesakes[f.In] = append(namesakes[f.In], f.Value.ID)
		}
	}
	var found []printed
	for root, ids := range namesakes {
		targets, err := page.Inspect[[]printed](ctx, root.Frame, "targets", ids)
		if err != nil {
			return printed{}, err
		}
		for _, target := range targets {
			target.in = root
			if aim.fingerprint(target, vars).Is(want) {
				found = append(found, target)
			}
		}
	}
	switch len(found) {
	case 0:
		return printed{}, ErrMissing
	case 1:
		return found[0], nil
	}
	return printed{}, ErrAmbiguous
}

// hittingPoint returns the point if it hits the target. Text that wraps has gaps in its box, so there
// the middle of a line will do.
func (aim *Aim) hittingPoint(ctx context.Context, t *page.Tab, target printed, at action.Point) (action.Point, error) {
	tries := []action.Point{at}
	if len(target.Lines) > 1 {
		for _, line := range target.Lines {
			r := aim.onScreen(target, line)
			tries = append(tries, action.Point{X: r.X + r.W/2, Y: r.Y + r.H/2})
		}
	}
	shown := image.Rectangle{Max: t.Display.Picture}
	for _, p := range slices.DeleteFunc(tries, func(p action.Point) bool { return !p.Pixel().In(shown) }) {
		hit, err := aim.targetAt(ctx, t, p)
		if err != nil || (hit.ID == target.ID && hit.sharesDocument(target)) {
			return p, err
		}
	}
	if err := page.Run(ctx, target.in.Frame, "bringIntoView", target.ID); err != nil {
		return at, err
	}
	aim.screen.Unsettle()
	aim.Disturb()
	return at, ErrCovered
}
