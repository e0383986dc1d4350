package engine

import (
	"cmp"
	"context"
	"errors"
	"image"

	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/gesture"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

// Decider picks a task's next actions: a model, a recording, a script or a calling program. All of
// them take the same guarded path.
type Decider interface {
	// Decide ends a task with an action.Done, or gives it up by returning a *Handover or a *Halt.
	// It may Look again while it waits for something.
	Decide(ctx context.Context, o Observation) (Decision, error)
}

// DeciderFunc is a function as a Decider.
type DeciderFunc func(context.Context, Observation) (Decision, error)

// Decide implements Decider.
func (f DeciderFunc) Decide(ctx context.Context, o Observation) (Decision, error) { return f(ctx, o) }

// Observation is what a Decider has to go by.
type Observation struct {
	Session *Session
	// Refusal is why the last turn's action was refused, or nil.
	Refusal error

	run *run
	// handover is set in the first turn after another Decider gave the task up.
	handover *Handover
}

// Task is the text of the task in hand.
func (o Observation) Task() string { return o.run.task }

// Decision is one turn's actions, and how they are to be done.
type Decision struct {
	// Step is the turn's record so far.
	history.Step
	Actions []action.Action
	Keep    Keep
	// Targets, if set, are those of a recorded turn's action, which then need no naming.
	Targets []action.Sighting
	// Recheck, if set, finds the targets of an irreversible action again, once consent has been given.
	Recheck func(context.Context) (isSame bool)
	// AsksForErrors has the page read before a recorded action, for Observation.ErrorShown.
	AsksForErrors bool
	// Middleware, if set, is given each action that the guards have let through.
	Middleware Middleware

	// view turns the screen's coordinates into those that the record describes actions in.
	view overlay.View
	// success is the reason that a task ends with if the decider calls it done.
	success string
	// isTraced has the sources of its values looked for.
	isTraced bool
	// isCallers has each of the page's errors put down to its action.
	isCallers bool
	// bySight has the next picture decoded early, and compared for the stop rules.
	bySight bool
	// mayEscalate means that a stronger model has the next turn if this one fails.
	mayEscalate bool
	// isUnseen means that its done was given before the turns that have led up to it.
	isUnseen bool
	// unusable is why the decider's reply came to no actions.
	unusable error
	// deed is set for a person's action, which the page may have had already, and hands are theirs.
	deed  *gesture.Deed
	hands *Hands
	// objection is why that action must not be done after all.
	objection error
	// isUnrecorded leaves no step at the turn's end.
	isUnrecorded bool
}

func (d Decision) isDone() bool { return d.deed != nil && d.deed.IsDone }

// Keep says what a turn leaves behind. With no picture after it, the next turn's points must come
// from browser.Seek.
type Keep int

const (
	// KeepPicture records the turn, with a new picture of what came of it.
	KeepPicture Keep = iota
	// KeepStep records the turn, and takes a picture only if it fails.
	KeepStep
	// KeepWords is KeepStep for a turn that shares no picture with another. Glance comes before it.
	KeepWords
	// KeepNothing leaves no step and uses no picture, so its own points come from browser.Seek too.
	KeepNothing
)

// Repeat returns the Decision for an action that was not thought up just now.
func (o Observation) Repeat(a action.Action, keep Keep) Decision {
	s := o.Session
	var optics overlay.Optics
	if s.regular != nil {
		optics = s.regular.optics // The model may come to read this turn, in its own coordinates.
	}
	d := Decision{
		Step: s.newStep(o.run.task, history.Replayed), Actions: []action.Action{a}, Keep: keep,
		view: optics.View(s.screen.Size), success: "the recorded steps were repeated",
	}
	d.Rationale = "Repeating a recorded step."
	return d
}

// Middleware stands between a Decider and the browser. It passes to next what should really happen,
// which may be nothing or several actions. It may return a *browser.Refusal, or a *Halt.
type Middleware func(ctx context.Context, a action.Action, next Performer) error

// Performer does the actions that a Middleware passes on.
type Performer interface {
	Do(ctx context.Context, a action.Action) error
	// Enter is Do for an entry of a user's data, as Row.Enter is.
	Enter(ctx context.Context, row *browser.Row, a action.Action) error
}

// Halt ends a task as failed.
type Halt struct{ Reason string }

func (h *Halt) Error() string { return h.Reason }

// Handover is why a Decider cannot go on. Unless a Fallback has another, the task fails.
type Handover struct {
	// Reason is what a model is told, so it holds no word of a page.
	Reason string
	// Words, if set, say more to people, and Marks are the places on the screen that they are about.
	Words string
	Marks []image.Rectangle
}

func (h *Handover) Error() string { return h.Reason }

// ForPeople says all that is known of it.
func (h *Handover) ForPeople() string { return cmp.Or(h.Words, h.Reason) }

// Decide implements Decider, for a task that is given up before its first turn.
func (h *Handover) Decide(context.Context, Observation) (Decision, error) { return Decision{}, h }

// Fallback returns a Decider for one task, which is first until that hands over, and then second.
func Fallback(first, second Decider) Decider {
	handedOver := false
	return DeciderFunc(func(ctx context.Context, o Observation) (Decision, error) {
		if !handedOver {
			decision, err := first.Decide(ctx, o)
			o.handover, handedOver = errors.AsType[*Handover](err)
			if !handedOver {
				return decision, err
			}
			o.Refusal, o.run.handover = nil, o.Session.line(o.handover.ForPeople(), longestNotice)
			o.run.marks = o.handover.Marks
		}
		decision, err := second.Decide(ctx, o)
		if o.handover != nil {
			decision.Handover = o.run.handover
		}
		return decision, err
	})
}

// Script returns a Decider for one task, which does these actions, one a turn, and is then done.
// It hands over at a refusal.
func Script(actions ...action.Action) Decider {
	return DeciderFunc(func(_ context.Context, o Observation) (Decision, error) {
		if o.Refusal != nil {
			return Decision{}, &Handover{Reason: o.Refusal.Error()}
		}
		var next action.Action = action.Done{Success: true}
		if len(actions) > 0 {
			next, actions = actions[0], actions[1:]
		}
		return o.Repeat(next, KeepPicture), nil
	})
}
