package replay

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/poll"
)

// A page that still waits for its site gets some times the patience on top, up to a limit.
const (
	loadingPatience = 3
	longestLoad     = 15 * time.Second
)

// bindFrom binds step i and, as long as they may be gone, those that could come in its place.
func (p *Player) bindFrom(ctx context.Context, s *engine.Session, i int) (candidates []boundStep, err error) {
	for ; i < len(p.steps); i++ {
		bound := boundStep{Step: p.steps[i], index: i}
		if bound.Binding, err = p.bind(ctx, s, i); err != nil {
			return nil, err
		}
		bound.Action = bound.Binding.Action
		if candidates = append(candidates, bound); !bound.optional && bound.Presence != MayBeGone {
			return candidates, nil
		}
	}
	if len(candidates) == 0 || candidates[len(candidates)-1].optional {
		candidates = append(candidates, boundStep{index: len(p.steps) - 1}) // There is nothing left to do.
	}
	return candidates, nil
}

// await looks again while an obstacle that time may lift is in the way, and returns the last one.
func (p *Player) await(ctx context.Context, s *engine.Session, candidates []boundStep, patience time.Duration) (boundStep, error) {
	found, obstacle := p.steadyFit(ctx, s, candidates, s.Refresh)
	if !mayLift(obstacle) {
		return found, obstacle
	}
	try := func() (bool, error) {
		look := sync.OnceValue(func() error { return s.Look(ctx) })
		if !p.hurries() && look() != nil { // The step's record needs the picture.
			return false, look()
		}
		found, obstacle = p.steadyFit(ctx, s, candidates, func(context.Context) error { return look() })
		return !mayLift(obstacle), nil
	}
	// The first try may only have scrolled the target into view, so even no patience has a second.
	fits, err := poll.Until(ctx, patience, longestPause, try)
	if err == nil && !fits && p.hurries() { // Patience runs out only on a page that has had its time.
		if err = s.Browser().Settle(ctx); err == nil {
			_, err = poll.Until(ctx, min(loadingPatience*patience, longestLoad), longestPause, func() (bool, error) {
				isLoading := false
				if patience > 0 {
					scene, err := s.Browser().Observe(ctx)
					isLoading = err == nil && scene.Waiting
				}
				fits, err := try()
				return fits || !isLoading, err
			})
		}
	}
	// A list that was short when it was recorded may now load as it is scrolled. A fill looks through its lists itself.
	if err == nil && patience > 0 && p.options.Hurries && errors.Is(obstacle, browser.ErrMissing) && found.isFoundByWords() {
		missing, lack := found, obstacle
		err = s.Browser().LoadMore(ctx, mostScrolls, func() (bool, error) {
			_, err := try()
			return !errors.Is(obstacle, browser.ErrMissing), err
		})
		if errors.Is(obstacle, browser.ErrMissing) { // Its marks are for the page as it stood.
			found, obstacle = missing, lack
		} else if err == nil && mayLift(obstacle) {
			_, err = poll.Until(ctx, patience, longestPause, try)
		}
	}
	if err == nil && errors.Is(obstacle, errOtherScreen) {
		isWide := false
		s.Secrets().Widened(func() {
			found, obstacle = p.firstFit(ctx, s, candidates, s.Look)
			isWide = true
		})
		if isWide && obstacle != nil {
			err = s.Look(ctx) // The model is not to see those masks.
		}
	}
	return found, cmp.Or(err, obstacle)
}

// steadyFit is firstFit, which waits for the page to rest only where it must: unless the last action has
// brought the target, and it stands still, that may be about to be replaced. Nor is a step passed over before that.
func (p *Player) steadyFit(ctx context.Context, s *engine.Session, candidates []boundStep, look func(context.Context) error) (boundStep, error) {
	first := candidates[0]
	if !p.hurries() || first.Action == nil || len(action.Points(first.Action)) != 1 || first.NeedsPicture() || first.Presence == IfPresent {
		return p.firstFit(ctx, s, candidates, look)
	}
	for range mostRetries {
		s.Browser().Hurry(true)
		found, err := p.firstFit(ctx, s, candidates[:1], look)
		s.Browser().Hurry(false)
		if isObstacle(err) && len(candidates) > 1 {
			return p.firstFit(ctx, s, candidates, look)
		}
		if err != nil {
			return p.uncover(ctx, s, found, err)
		}
		if isSteady, err := s.Browser().Steady(ctx, action.Points(found.Action)[0]); isSteady || err != nil {
			return found, err
		}
	}
	return p.firstFit(ctx, s, candidates, look)
}

// firstFit aims the first of the candidates that is not gone.
func (p *Player) firstFit(ctx context.Context, s *engine.Session, candidates []boundStep, look func(context.Context) error) (found boundStep, err error) {
	for i := range candidates {
		if found = candidates[i]; found.Presence == IfPresent {
			return p.ifPresent(ctx, s, found)
		}
		if i > 0 {
			if err := s.Browser().Settle(ctx); err != nil {
				return found, err
			}
		}
		found.Action, err = found.resolve(ctx, s, look)
		if !errors.Is(err, browser.ErrMissing) && (!found.optional || !errors.Is(err, errFeatureless)) {
			break
		}
	}
	return found, err
}

func (p *Player) ifPresent(ctx context.Context, s *engine.Session, optional boundStep) (boundStep, error) {
	optional.Presence = Required
	found, err := p.await(ctx, s, []boundStep{optional}, 0)
	if isObstacle(err) {
		found.Action, err = nil, nil
	}
	return found, err
}

// Overlays are the optional steps of the recordings that a session has played. A banner may come
// earlier or later than it did, and is then dismissed where it gets in the way.
type Overlays struct {
	// Others, if set, returns those of other sessions on the site. What a site shows only once, such as a
	// welcome, was met by just one of them.
	Others func() []Step
	steps  []Step
}

// WithOptional adds to some known steps the optional ones that they lack.
func WithOptional(known, steps []Step) []Step {
	for _, s := range steps {
		if s.optional && !slices.ContainsFunc(known, func(other Step) bool { return other.String() == s.String() }) {
			known = append(known, s)
		}
	}
	return known
}

// aside is the index of a step that is played out of turn.
const aside = -1

// uncover returns a known overlay's dismissal in place of a step that something covers or hides.
func (p *Player) uncover(ctx context.Context, s *engine.Session, blocked boundStep, obstacle error) (boundStep, error) {
	if !errors.Is(obstacle, browser.ErrCovered) && !errors.Is(obstacle, browser.ErrMissing) || p.detours >= mostRetries {
		return blocked, obstacle
	}
	known := p.options.Overlays.steps
	// Another session's "Close" is not for the dialog that this one works in.
	if others := p.options.Overlays.Others; others != nil && blocked.Target().Region != "dialog" {
		known = WithOptional(slices.Clone(known), slices.DeleteFunc(slices.Clone(others()), Step.NeedsPicture))
	}
	for _, step := range known {
		dismissal := boundStep{Step: step, Action: step.action, Binding: Binding{Variables: blocked.Variables}, index: aside}
		var err error
		if dismissal.Action, err = dismissal.resolve(ctx, s, s.Refresh); !isObstacle(err) {
			return dismissal, err
		}
	}
	return blocked, obstacle
}

// awaitEffects waits for what the last step must cause, and says what is missing after the patience.
func (p *Player) awaitEffects(ctx context.Context, s *engine.Session, expected []effect) (came action.Consequences, lack string, err error) {
	hasCome := func() (_ bool, err error) {
		came, err = s.Browser().Consequences(ctx)
		lack = ""
		for _, e := range expected {
			lack = cmp.Or(lack, e.lackIn(came))
		}
		return lack == "", err
	}
	if p.hurries() && len(expected) > 0 && expected[0] != moreToShow {
		s.Browser().Hurry(true)
		isThere, err := hasCome()
		if s.Browser().Hurry(false); isThere && (came.Wrote || !slices.Contains(expected, perhapsAWrite)) || err != nil {
			return came, lack, err
		}
	}
	_, err = poll.Until(ctx, p.patience(), longestPause, hasCome)
	return came, lack, err
}
