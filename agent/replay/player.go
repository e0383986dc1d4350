package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"time"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/slot"
)

const (
	// DefaultPatience is how long a late or covered target is waited for.
	DefaultPatience = 5 * time.Second
	longestPause    = 500 * time.Millisecond
	// mostRetries bounds how often an action is tried again because the page changed under it.
	mostRetries = 3
	// mostScrolls bounds the search for a target in a list without an end.
	mostScrolls = 50
)

// Options adjust a replay. The zero value is the default.
type Options struct {
	// Patience is how long each target or screen is waited for. Zero means DefaultPatience.
	Patience time.Duration
	// EveryPicture takes one after each field of a form too. Hurries takes only those that a target
	// or a failure needs, and waits for the next target in place of the page's rest. Unrecorded
	// hurries too, and leaves no steps in the run folder.
	EveryPicture, Hurries, Unrecorded bool
	// Overlays, if set, is shared with the session's other Players.
	Overlays *Overlays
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
	// Find, if set, aims the action in place of the step's targets. Its errors are those of Browser.Resolve.
	Find func(context.Context) (action.Action, error)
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
	steps   []Step
	bind    Binder
	options Options
	// path is the file of the steps, if they have one.
	path string

	// next is the index of the step to play, and played is the last one, until it has been judged.
	next   int
	played *boundStep
	// retries counts the tries of the next step, and detours the scrolls and dismissals before it.
	retries, detours int
	ended            bool
	// grace is how long the run waited just before the next step, which adds to the patience.
	grace time.Duration
	// upgraded holds what came of each step of format 1 that has been named.
	upgraded map[int]action.Consequences
	// lackedWrite is set if a step handed over because it sent nothing, and wasRefused if because of the page's error.
	lackedWrite, wasRefused bool
}

// NewPlayer returns a Player of steps that the caller has kept.
func NewPlayer(steps []Step, bind Binder, options Options) *Player {
	options.Overlays = cmp.Or(options.Overlays, &Overlays{})
	options.Overlays.steps = WithOptional(options.Overlays.steps, steps)
	return &Player{steps: slices.Clone(steps), bind: bind, options: options, upgraded: map[int]action.Consequences{}}
}

// Player returns a Player for one task, whose Variables must be these.
func (r *Recording) Player(given Variables, options Options) *Player {
	p := NewPlayer(r.steps, func(_ context.Context, s *engine.Session, i int) (Binding, error) {
		a, vars := r.steps[i].action, s.Variables(given)
		text, _ := action.TextOf(a)
		for at := range slot.All(fmt.Sprint(text, r.steps[i].targets)) {
			if _, known := vars[at.Name]; !known && given != nil && !s.Secrets().Uses(slot.Of(at.Name)) {
				return Binding{}, &engine.Handover{Reason: fmt.Sprintf("the recording needs the variable %s, which is not given", at.Name)}
			}
		}
		return Binding{Action: s.Given(vars).FillIn(a), Variables: vars}, nil
	}, options)
	p.path = r.path
	return p
}

func (p *Player) hurries() bool           { return p.options.Hurries || p.options.Unrecorded }
func (p *Player) patience() time.Duration { return cmp.Or(p.options.Patience, DefaultPatience) }

// Decide implements engine.Decider.
func (p *Player) Decide(ctx context.Context, o engine.Observation) (engine.Decision, error) {
	if !p.hurries() && o.Session.Screen().Frame == nil {
		if err := o.Session.Look(ctx); err != nil {
			return engine.Decision{}, err
		}
	}
	found, err := p.advance(ctx, o)
	if _, handsOver := errors.AsType[*engine.Handover](err); handsOver && p.options.Hurries {
		return engine.Decision{}, cmp.Or(o.Session.Look(ctx), err)
	}
	if err == nil && p.options.Hurries {
		err = o.Session.Glance(ctx, !action.Observes(found.Action))
	}
	if err != nil {
		return engine.Decision{}, err
	}
	_, p.ended = found.Action.(action.Done)
	d := o.Repeat(found.Action, p.keepAfter(found.Step))
	d.Middleware, p.played = found.Middleware, &found
	// A dialog hides its page, so that is read before the press that opens it.
	d.AsksForErrors = slices.Contains(found.expects, noError) || slices.Contains(found.expects, aDialog)
	if p.options.Hurries && found.old == nil {
		for _, t := range found.targets {
			d.Targets = append(d.Targets, action.Sighting{Target: t})
		}
	}
	d.Recheck = func(ctx context.Context) bool {
		again, err := found.aim(ctx, o.Session, true)
		return err == nil && slices.Equal(action.Points(again), action.Points(found.Action))
	}
	return d, nil
}

// advance judges the last step, and returns the next that has an action, aimed.
func (p *Player) advance(ctx context.Context, o engine.Observation) (boundStep, error) {
	if err := p.judge(ctx, o); err != nil {
		return boundStep{}, err
	}
	for p.next < len(p.steps) {
		found, err := p.findNext(ctx, o.Session)
		if isObstacle(err) {
			p.next = found.index
			return found, p.handOver(found, "could not be repeated", err)
		}
		if err == nil && found.Before != nil {
			err = found.Before(ctx, found.Action)
		}
		if err == nil && found.old != nil && found.Action != nil && found.Action.Type() == found.action.Type() {
			err = p.upgrade(ctx, o, found)
		}
		if err != nil {
			return found, err
		}
		if found.index != aside {
			p.next = found.index + 1
		}
		if found.Action != nil {
			return found, nil
		}
	}
	return boundStep{Action: action.Done{Success: true}}, nil
}

// judge goes back to the last step if the page changed under it before anything was done, or if it is
// a scroll that must go on. It hands over if the step was refused, by fovea or by its page, or did not have its effect.
func (p *Player) judge(ctx context.Context, o engine.Observation) error {
	played := p.played
	switch p.played = nil; {
	case played == nil, p.ended && o.Refusal == nil:
		return nil
	case p.ended:
		return &engine.Handover{Reason: "the end of the recording was refused: " + o.Refusal.Error()}
	case played.index == aside:
		p.detours++
		return nil
	case o.Refusal != nil:
		p.next, p.retries = played.index, p.retries+1
		if refused, _ := errors.AsType[*browser.Refusal](o.Refusal); refused == nil || !refused.Stale || p.retries > mostRetries {
			return p.handOver(*played, "could not be repeated", o.Refusal)
		}
		return nil
	}
	detours := p.detours
	p.retries, p.detours = 0, 0
	_, isUpgraded := p.upgraded[played.index]
	if len(played.expects) == 0 && (!isUpgraded || p.options.Unrecorded) {
		return nil
	}
	came, lack, err := p.awaitEffects(ctx, o.Session, played.expects)
	shown := ""
	if err == nil && lack == "" && slices.Contains(played.expects, noError) {
		shown, err = o.ErrorShown(ctx)
	}
	switch {
	case err != nil:
		return err
	case shown != "":
		p.wasRefused, p.steps[played.index].expects = true, caused{played.Step, came}.expected(false)
		return p.handOver(*played, "was refused", pageError(shown))
	case lack != "":
		p.lackedWrite = aWrite.lackIn(came) == lack
		p.steps[played.index].expects = caused{played.Step, came}.expected(false)
		handover := p.handOver(*played, "had no effect", errors.New(lack))
		for _, at := range action.Points(played.Action) {
			handover.Marks = append(handover.Marks, image.Rectangle{Min: at.Pixel(), Max: at.Pixel()}.Inset(-markRadius))
		}
		return handover
	case isUpgraded:
		p.upgraded[played.index] = came
	case played.loadsMore() && (came.Scrolled || came.Changed) && detours < mostScrolls && (!came.Changed || p.isLastScrollBeforeTarget(played.index)):
		p.next, p.detours = played.index, detours+1
	}
	return nil
}

// pageError is a page's words against a submit. They are for people, so its own text has none of them.
type pageError string

func (pageError) Error() string { return "the page shows what looks like an error" }

// markRadius is half the side of the box that marks a point, in pixels.
const markRadius = 24

// handOver tells the model only the kind of an obstacle, and people the step and what the page has instead.
func (p *Player) handOver(s boundStep, what string, why error) *engine.Handover {
	if s.action == nil {
		return &engine.Handover{Reason: why.Error()}
	}
	h := &engine.Handover{Reason: fmt.Sprintf("recorded step %d (%s) %s: %v", s.index+1, s.action.Type(), what, why)}
	detail := why.Error()
	if obstacle, isOfTarget := errors.AsType[*browser.TargetError](why); isOfTarget {
		detail = cmp.Or(obstacle.Words, detail)
		for _, box := range obstacle.Boxes {
			h.Marks = append(h.Marks, box.Rect())
		}
	}
	if words, isShown := errors.AsType[pageError](why); isShown {
		detail = fmt.Sprintf("expected no error, but the page says %q", string(words))
	}
	where := fmt.Sprint("recorded step ", s.index+1)
	if s.line > 0 {
		where = fmt.Sprintf("%s:%d", filepath.Base(p.path), s.line)
	}
	said := s.action.Type()
	if s.old == nil {
		said = action.Sentence(s.action, s.targets)
	}
	h.Words = fmt.Sprintf("%s %s: %s (%s)", action.Variables(s.Variables).Fill(said), what, detail, where)
	return h
}

// keepAfter spares the fields of a form a picture each, as they have none in a model's turn.
func (p *Player) keepAfter(played Step) engine.Keep {
	switch {
	case p.options.Unrecorded:
		return engine.KeepNothing
	case p.options.Hurries:
		return engine.KeepWords
	case p.options.EveryPicture, p.next == len(p.steps), !played.fillsField():
	case p.steps[p.next].isFoundByWords():
		return engine.KeepStep
	}
	return engine.KeepPicture
}

// after returns the index of the first step from i on that is not passed over, or -1.
func (p *Player) after(i int, passes func(Step) bool) int {
	if at := slices.IndexFunc(p.steps[i:], func(s Step) bool { return !passes(s) }); at >= 0 {
		return i + at
	}
	return -1
}

func (p *Player) isLastScrollBeforeTarget(i int) bool {
	return i+1 < len(p.steps) && p.steps[i+1].isFoundByWords()
}

// findNext waits for the next step to fit the page. Its Action is then aimed, or nil if there is nothing to do.
func (p *Player) findNext(ctx context.Context, s *engine.Session) (boundStep, error) {
	candidates, err := p.bindFrom(ctx, s, p.next)
	if err != nil {
		return boundStep{}, err
	}
	next := candidates[0]
	if wait, waits := next.Action.(action.Wait); waits && wait.Text == "" {
		p.grace += time.Duration(wait.Seconds * float64(time.Second))
		if i := p.after(p.next, is[action.Wait]); i >= 0 && (p.steps[i].screen != nil || p.steps[i].hasPoint() || p.steps[i].isFoundByWords()) {
			next.Action = nil // What it waited for is waited for in its place.
			return next, nil
		}
		return next, s.Refresh(ctx)
	}
	if i := p.after(p.next, Step.loadsMore); i > p.next && p.steps[i].isFoundByWords() {
		if found, err := p.fitAtOnce(ctx, s, i); !isObstacle(err) {
			return found, err
		}
	}
	if slices.Contains(next.expects, aDialog) { // No picture can be taken behind it.
		if err := s.Refresh(ctx); err != nil {
			return next, err
		}
	}
	patience := p.patience() + p.grace
	p.grace = 0
	return p.await(ctx, s, candidates, patience)
}

func (p *Player) fitAtOnce(ctx context.Context, s *engine.Session, i int) (boundStep, error) {
	candidates, err := p.bindFrom(ctx, s, i)
	if err != nil {
		return boundStep{}, err
	}
	return p.await(ctx, s, candidates, 0)
}

// CanBegin reports whether the first step could be played at once.
func (p *Player) CanBegin(ctx context.Context, s *engine.Session) bool {
	_, err := p.fitAtOnce(ctx, s, 0)
	return err == nil
}
