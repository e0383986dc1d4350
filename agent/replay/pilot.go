package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
)

const (
	// DefaultPatience is how long a late or covered target is waited for.
	DefaultPatience = 5 * time.Second
	// The pause between two looks grows by lookStep each time, up to longestPause.
	lookStep     = 50 * time.Millisecond
	longestPause = 500 * time.Millisecond
	// mostRetries bounds how often an action is tried again because the page changed under it.
	mostRetries = 3
)

// Options adjust a replay. The zero value is the default.
type Options struct {
	// Patience is how long each target or screen is waited for. Zero means DefaultPatience.
	Patience time.Duration
}

// Pilot returns a pilot for one task, whose Variables must be these.
func (r *Recording) Pilot(vars Variables, options Options) engine.Pilot {
	return &pilot{file: r.file, vars: vars, patience: cmp.Or(options.Patience, DefaultPatience)}
}

type pilot struct {
	file
	vars     Variables
	patience time.Duration

	// next is the index of the step to play, and last the step whose action was given last.
	next    int
	last    step
	retries int
	// grace is how long the run waited just before the next step, which adds to the patience.
	grace time.Duration
}

// Next implements engine.Pilot.
func (p *pilot) Next(ctx context.Context, s *engine.Session, refusal error) (action.Action, error) {
	p.vars = s.Variables(p.vars)
	for _, name := range p.Variables {
		if _, given := p.vars[name]; !given {
			return nil, &engine.Handover{Reason: fmt.Sprintf("the recording needs the variable %s, which is not given", name)}
		}
	}
	if refusal == nil {
		p.retries = 0
	} else if err := p.retry(refusal); err != nil {
		return nil, err
	}
	for p.next < len(p.Steps) {
		current := p.Steps[p.next]
		p.next++
		if a, err := p.play(ctx, s, current); a != nil || err != nil {
			p.last = current
			return a, err
		}
	}
	p.last = step{}
	return action.Done{Success: true}, nil
}

// retry goes back to the last step if the page changed under it before anything was done.
func (p *pilot) retry(refusal error) error {
	if p.last.Action == nil {
		return &engine.Handover{Reason: "the end of the recording was refused: " + refusal.Error()}
	}
	refused, _ := errors.AsType[*browser.Refusal](refusal)
	if p.retries++; refused == nil || !refused.Stale || p.retries > mostRetries {
		return p.handOver(p.last, refusal)
	}
	p.next--
	return nil
}

func (p *pilot) handOver(at step, why error) error {
	if at.Action == nil {
		return &engine.Handover{Reason: why.Error()}
	}
	return &engine.Handover{Reason: fmt.Sprintf("recorded step %d (%s) could not be repeated: %v", p.next, at.Action.Type(), why)}
}

// play returns a step's action for the current screen, or nil if there is nothing to do.
func (p *pilot) play(ctx context.Context, s *engine.Session, current step) (action.Action, error) {
	if current.Handover != "" {
		return nil, &engine.Handover{Reason: current.Handover}
	}
	if is[action.Wait](current) {
		return p.wait(ctx, s, current.Action.Action.(action.Wait))
	}
	var a action.Action
	err := Await(ctx, p.patience+p.grace, func(tries int) (err error) {
		if tries > 0 {
			if err := s.Look(ctx); err != nil {
				return err
			}
		}
		a, err = p.fit(ctx, s, current)
		return err
	})
	if p.grace = 0; IsObstacle(err) {
		return nil, p.handOver(current, err)
	}
	return a, err
}

// Await repeats try while it meets an obstacle that time may lift, and returns its last error.
func Await(ctx context.Context, patience time.Duration, try func(tries int) error) error {
	deadline := time.Now().Add(patience)
	for tries := 0; ; tries++ {
		switch err := try(tries); {
		// The first try may only have scrolled the target into view.
		case !IsObstacle(err), errors.Is(err, errFeatureless), tries > 0 && time.Now().After(deadline):
			return err
		case tries > 0:
			select {
			case <-time.After(min(time.Duration(tries)*lookStep, longestPause)):
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		}
	}
}

// wait repeats a wait, unless what it was for is there already.
func (p *pilot) wait(ctx context.Context, s *engine.Session, a action.Wait) (action.Action, error) {
	p.grace += time.Duration(a.Seconds * float64(time.Second))
	later := p.Steps[p.next:]
	i := slices.IndexFunc(later, func(s step) bool { return !is[action.Wait](s) })
	if i < 0 || (later[i].Screen == nil && (later[i].Action == nil || len(action.Points(later[i].Action.Action)) == 0)) {
		return a, nil
	}
	_, err := p.fit(ctx, s, later[i])
	if IsObstacle(err) {
		return a, nil
	}
	return nil, err
}

// GoesOnUnseen implements engine.Replayer. The fields of a form need no picture each, as they have
// none in a model's turn.
func (p *pilot) GoesOnUnseen() bool {
	if p.last.Action == nil || p.next == len(p.Steps) || !p.last.fillsField() {
		return false
	}
	next := p.Steps[p.next]
	return next.Action != nil && len(action.Points(next.Action.Action)) > 0 && !slices.ContainsFunc(next.Targets, target.NeedsPixels)
}

func (s step) fillsField() bool {
	switch a := s.Action.Action.(type) {
	case action.Select, action.Set:
		return true
	case action.Type:
		return !a.Enter && a.Effect == action.NoEffect
	case action.Click:
		return a.Effect == action.NoEffect && slices.Contains([]string{"checkbox", "radio"}, s.Targets[0].Role)
	}
	return false
}

// SameTargets implements engine.Replayer.
func (p *pilot) SameTargets(now []action.Landmark) bool {
	return slices.EqualFunc(p.last.Targets, now, func(t target, mark action.Landmark) bool {
		return t.Is(mark) && (!mark.Twins || t.NeedsPixels() || len(action.Points(p.last.Action.Action)) == 0)
	})
}
