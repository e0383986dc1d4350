package browser

import (
	"context"
	"errors"
	"image"
	"slices"

	"github.com/fovea-agent/fovea/browser/action"
)

// The reasons why a landmark cannot be acted on just now, besides ErrUnanswered.
var (
	ErrMissing   = errors.New("its target is missing or has changed")
	ErrAmbiguous = errors.New("its target is ambiguous")
	ErrCovered   = errors.New("its target is covered or out of view")
	ErrDisabled  = errors.New("its target is disabled")
)

// Seek waits for the last action's work, finds the one shown element that a landmark describes, and
// returns the place in it that the point had in the landmark's box. One that the point does not reach
// is scrolled into view, and is ErrCovered until the next Look or Seek.
func (b *Browser) Seek(ctx context.Context, want action.Landmark, was action.Point, vars action.Variables) (at action.Point, err error) {
	if b.last.unsettled {
		if err := b.Settle(ctx); err != nil {
			return at, err
		}
	}
	var target outline
	err = b.consult(ctx, func(ctx context.Context, t *tab) error {
		there, err := b.outlineAt(ctx, t, was)
		if err != nil {
			return err
		}
		target = there
		switch mark := b.landmarkOf(there, vars); {
		case !mark.Is(want) || mark.Label == "":
			if target, err = b.search(ctx, t, want, vars); err != nil {
				return err
			}
		case mark.Twins:
			return ErrAmbiguous
		case mark.Box == want.Box && !there.Disabled:
			at = was
			return nil
		}
		if target.Disabled {
			return ErrDisabled
		}
		at, err = b.hittingPoint(ctx, t, target, want.Box.Carry(was, b.boxOnScreen(target, target.Box)))
		return err
	})
	if err != nil {
		b.sought = nil
	} else {
		b.noteSought(at, target)
	}
	return at, err
}

// noteSought lets AimUnseen take a point, as it takes no other.
func (b *Browser) noteSought(at action.Point, target outline) {
	if b.sought == nil {
		b.sought = map[action.Point]outline{}
	}
	b.sought[at] = target
}

// Vet reports why the element at a point is not one that a landmark describes, or nil if it is.
func (b *Browser) Vet(ctx context.Context, want action.Landmark, at action.Point, vars action.Variables) error {
	return b.consult(ctx, func(ctx context.Context, t *tab) error {
		there, err := b.outlineAt(ctx, t, at)
		switch {
		case err != nil:
			return err
		case !b.landmarkOf(there, vars).Is(want):
			return ErrMissing
		case there.Disabled:
			return ErrDisabled
		}
		b.noteSought(at, there)
		return nil
	})
}

// search looks through every document. Rows are read only for the elements whose label fits.
func (b *Browser) search(ctx context.Context, t *tab, want action.Landmark, vars action.Variables) (outline, error) {
	labelled, err := reading[outline]{b, t, func(root *element) answer[[]part[outline]] {
		return ask[[]part[outline]](root.frame, "labelsInRole", want.Role)
	}, frameLimit}.all(ctx)
	if err != nil {
		return outline{}, err
	}
	namesakes := map[*element][]int{}
	for _, f := range labelled {
		if b.fingerprint(f.value.Label, vars) == want.Label {
			namesakes[f.in] = append(namesakes[f.in], f.value.ID)
		}
	}
	var found []outline
	for root, ids := range namesakes {
		outlines, err := inspect[[]outline](ctx, root.frame, "outlines", ids)
		if err != nil {
			return outline{}, err
		}
		for _, o := range outlines {
			if o.in = root; b.landmarkOf(o, vars).Is(want) {
				found = append(found, o)
			}
		}
	}
	switch len(found) {
	case 0:
		return outline{}, ErrMissing
	case 1:
		return found[0], nil
	}
	return outline{}, ErrAmbiguous
}

// hittingPoint returns the point if it hits the target. Text that wraps has gaps in its box, so there
// the middle of a line will do.
func (b *Browser) hittingPoint(ctx context.Context, t *tab, target outline, at action.Point) (action.Point, error) {
	tries := []action.Point{at}
	if len(target.Lines) > 1 {
		for _, line := range target.Lines {
			r := b.boxOnScreen(target, line)
			tries = append(tries, action.Point{X: r.X + r.W/2, Y: r.Y + r.H/2})
		}
	}
	screen := image.Rectangle{Max: t.display.picture}
	for _, p := range slices.DeleteFunc(tries, func(p action.Point) bool { return !p.Pixel().In(screen) }) {
		hit, err := b.outlineAt(ctx, t, p)
		if err != nil || (hit.ID == target.ID && hit.in.frame.id == target.in.frame.id) {
			return p, err
		}
	}
	if _, err := inspect[empty](ctx, target.in.frame, "bringIntoView", target.ID); err != nil {
		return at, err
	}
	b.last.unsettled = true
	return at, ErrCovered
}
