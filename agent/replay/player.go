package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/poll"
)

const (
	// DefaultPatience is how long a late or covered target is waited for.
	DefaultPatience = 5 * time.Second
	longestPause    = 500 * time.Millisecond
	// mostRetries bounds how often an action is tried again because the page changed under it.
	mostRetries = 3
)

// Options adjust a replay. The zero value is the default.
type Options struct {
	// Patience is how long each target or screen is waited for. Zero means DefaultPatience.
	Patience time.Duration
	// EveryPicture takes one after each field of a form too. Unrecorded takes only those that a
	// target needs, and leaves no steps in the run folder.
	EveryPicture, Unrecorded bool
}

// Binder gives step i the values of this replay, each time that the step comes up.
type Binder func(ctx context.Context, s *engine.Session, i int) (Binding, error)

// Binding is how a step is to be played.
type Binding struct {
	// Action is the step's own with the values in it. Nil leaves it out, and an action.Done that
	// was not recorded ends the replay here.
	Action action.Action
	// Variables are those of the step's targets.
	Variables  Variables
	Presence   Presence
	Middleware engine.Middleware
	// InPlace, if set, may vouch that a target known by its pixels is where it was, with no picture.
	InPlace func(context.Context) bool
	// Before, if set, is given the aimed action just before it is played, or nil if it is left out.
	Before func(ctx context.Context, aimed action.Action) error
}

// Presence says what becomes of a step whose target is not there.
type Presence int

const (
	// Required steps wait for their target, and then hand over.
	Required Presence = iota
	// MayBeGone steps are passed over if the step after them can be done.
	MayBeGone
	// IfPresent steps are left out at once.
	IfPresent
)

// Player is the engine.Decider that repeats recorded steps. It serves one task.
type Player struct {
	steps   []storedStep
	bind    Binder
	options Options

	// next is the index of the step to play, and ended is set once there is none.
	next, retries int
	ended         bool
	// grace is how long the run waited just before the next step, which adds to the patience.
	grace time.Duration
}

// NewPlayer returns a Player of steps that the caller has kept.
func NewPlayer(steps []Step, bind Binder, options Options) *Player {
	p := &Player{bind: bind, options: options}
	for _, s := range steps {
		p.steps = append(p.steps, s.stored)
	}
	return p
}

// Player returns a Player for one task, whose Variables must be these.
func (r *Recording) Player(given Variables, options Options) *Player {
	return &Player{steps: r.file.Steps, options: options, bind: func(_ context.Context, s *engine.Session, i int) (Binding, error) {
		vars := s.Variables(given)
		for _, name := range r.file.Variables {
			if _, known := vars[name]; !known {
				return Binding{}, &engine.Handover{Reason: fmt.Sprintf("the recording needs the variable %s, which is not given", name)}
			}
		}
		return Binding{Action: s.Given(vars).FillIn(r.file.Steps[i].action()), Variables: vars}, nil
	}}
}

// Decide implements engine.Decider.
func (p *Player) Decide(ctx context.Context, o engine.Observation) (engine.Decision, error) {
	if err := p.retry(o.Refusal); err != nil {
		return engine.Decision{}, err
	}
	for p.next < len(p.steps) {
		found, err := p.findNext(ctx, o.Session)
		if isObstacle(err) {
			err = p.handOver(err)
		}
		if err == nil && found.Before != nil {
			err = found.Before(ctx, found.Action)
		}
		if err != nil {
			return engine.Decision{}, err
		}
		p.next = found.index + 1
		if found.Action != nil {
			return p.decision(o, found), nil
		}
	}
	return p.decision(o, boundStep{Binding: Binding{Action: action.Done{Success: true}}}), nil
}

// retry goes back to the last step if the page changed under it before anything was done.
func (p *Player) retry(refusal error) error {
	if refusal == nil {
		p.retries = 0
		return nil
	}
	if p.ended {
		return &engine.Handover{Reason: "the end of the recording was refused: " + refusal.Error()}
	}
	p.next--
	p.retries++
	if refused, _ := errors.AsType[*browser.Refusal](refusal); refused == nil || !refused.Stale || p.retries > mostRetries {
		return p.handOver(refusal)
	}
	return nil
}

func (p *Player) handOver(why error) error {
	a := p.steps[p.next].action()
	if a == nil {
		return &engine.Handover{Reason: why.Error()}
	}
	return &engine.Handover{Reason: fmt.Sprintf("recorded step %d (%s) could not be repeated: %v", p.next+1, a.Type(), why)}
}

func (p *Player) decision(o engine.Observation, played boundStep) engine.Decision {
	_, p.ended = played.Action.(action.Done)
	d := o.Repeat(played.Action, p.keepAfter(played.storedStep))
	d.Middleware, d.SameTargets = played.Middleware, played.hasTargets
	return d
}

// keepAfter spares the fields of a form a picture each, as they have none in a model's turn.
func (p *Player) keepAfter(played storedStep) engine.Keep {
	switch {
	case p.options.Unrecorded:
		return engine.KeepNothing
	case p.options.EveryPicture, p.next == len(p.steps), !played.fillsField():
	case p.steps[p.next].hasPoint() && !p.steps[p.next].needsPicture():
		return engine.KeepStep
	}
	return engine.KeepPicture
}

// boundStep is a step with its place and its values.
type boundStep struct {
	storedStep
	Binding
	index int
}

// bindFrom binds step i and, as long as they may be gone, those that could come in its place.
func (p *Player) bindFrom(ctx context.Context, s *engine.Session, i int) (candidates []boundStep, err error) {
	for ; i < len(p.steps); i++ {
		bound := boundStep{storedStep: p.steps[i], index: i}
		if bound.Binding, err = p.bind(ctx, s, i); err != nil {
			return nil, err
		}
		candidates = append(candidates, bound)
		if bound.Presence != MayBeGone {
			break
		}
	}
	return candidates, nil
}

// findNext waits for the next step to fit the page. Its Action is then aimed, or nil if there is nothing to do.
func (p *Player) findNext(ctx context.Context, s *engine.Session) (boundStep, error) {
	candidates, err := p.bindFrom(ctx, s, p.next)
	if err != nil {
		return boundStep{}, err
	}
	next := candidates[0]
	if wait, waits := next.Action.(action.Wait); waits {
		p.grace += time.Duration(wait.Seconds * float64(time.Second))
		needless, err := p.hasCome(ctx, s)
		if needless {
			next.Action = nil
		}
		return next, err
	}
	patience := cmp.Or(p.options.Patience, DefaultPatience) + p.grace
	p.grace = 0
	return p.await(ctx, s, candidates, patience)
}

// hasCome reports whether the target or the screen that the next wait was for is there already.
func (p *Player) hasCome(ctx context.Context, s *engine.Session) (bool, error) {
	i := p.next
	for i < len(p.steps) && is[action.Wait](p.steps[i]) {
		i++
	}
	if i == len(p.steps) || p.steps[i].Screen == nil && !p.steps[i].hasPoint() {
		return false, nil
	}
	candidates, err := p.bindFrom(ctx, s, i)
	if err == nil {
		_, err = p.firstFit(ctx, s, candidates, s.Refresh)
	}
	if isObstacle(err) {
		return false, nil
	}
	return err == nil, err
}

// CanBegin reports whether the first step could be played at once.
func (p *Player) CanBegin(ctx context.Context, s *engine.Session) bool {
	candidates, err := p.bindFrom(ctx, s, 0)
	if err == nil {
		_, err = p.await(ctx, s, candidates, 0)
	}
	return err == nil
}

// await looks again while an obstacle that time may lift is in the way, and returns the last one.
func (p *Player) await(ctx context.Context, s *engine.Session, candidates []boundStep, patience time.Duration) (boundStep, error) {
	found, obstacle := p.firstFit(ctx, s, candidates, s.Refresh)
	if !mayLift(obstacle) {
		return found, obstacle
	}
	// The first try may only have scrolled the target into view, so even no patience has a second.
	_, err := poll.Until(ctx, patience, longestPause, func() (bool, error) {
		look := sync.OnceValue(func() error { return s.Look(ctx) })
		if !p.options.Unrecorded && look() != nil { // The step's record needs the picture.
			return false, look()
		}
		found, obstacle = p.firstFit(ctx, s, candidates, func(context.Context) error { return look() })
		return !mayLift(obstacle), nil
	})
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

// firstFit aims the first of the candidates that is not gone. look brings the picture up to date.
func (p *Player) firstFit(ctx context.Context, s *engine.Session, candidates []boundStep, look func(context.Context) error) (found boundStep, err error) {
	for _, found = range candidates {
		if found.Presence == IfPresent {
			return p.ifPresent(ctx, s, found)
		}
		found.Action, err = found.resolve(ctx, s, look)
		if !errors.Is(err, browser.ErrMissing) {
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
