package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/fovea-agent/fovea/agent/action"
	"github.com/fovea-agent/fovea/history"
)

// Task is one thing to do in a Session.
type Task struct {
	Text string
	// Variables are the values in the task that may be others next time, by name. Landmarks are
	// made with the names in their place.
	Variables map[string]string
	// MayBeRejected lets the task succeed though the site turned its input down, as with a 422.
	// The caller then judges the result.
	MayBeRejected bool
	// Pilot, if set, decides in place of the model for as long as it can.
	Pilot Pilot
	// Unseen has the Pilot's turns take no picture and leave no step in the run folder. Their points
	// must come from browser.Seek.
	Unseen bool
}

// Pilot decides without a model, as a replay does. Its actions are guarded and recorded like
// the model's, one a step, with history.Replayed as the step's model.
type Pilot interface {
	// Next returns an action for the session's current screen, and in the end an action.Done.
	// It may Look again while it waits for a target. refusal is why its last action was refused,
	// or nil. It gives the task up to the model by returning a *Handover.
	Next(ctx context.Context, s *Session, refusal error) (action.Action, error)
}

// TargetChecker is a Pilot with the last word on its action's targets, which may have changed
// while it looked or while a person was asked for consent.
type TargetChecker interface {
	// SameTargets reports whether these are the landmarks that the action from Next was meant for.
	SameTargets(now []action.Landmark) bool
}

// Clerk stands between a Session and its browser while the rows of a sheet are entered. With one,
// actions may hold {{Column}} in place of a value.
type Clerk interface {
	// Rules are added to the model's instructions.
	Rules() string
	// Perform is given each action, and passes to do what should really happen. It may return a
	// *browser.Refusal for the model, or a *Halt.
	Perform(ctx context.Context, a action.Action, do func(action.Action) error) error
}

// Halt is why a Clerk ends a task as failed.
type Halt struct{ Reason string }

func (h *Halt) Error() string { return h.Reason }

// Handover is why a Pilot cannot go on.
type Handover struct{ Reason string }

func (h *Handover) Error() string { return h.Reason }

// run is a task in progress.
type run struct {
	*Session
	task          string
	vars          action.Variables
	pilot         Pilot
	unseen        bool
	startsBlank   bool
	mayBeRejected bool
	firstStep     int
	handover      string
	// refusal is why the last turn's action was refused, or nil.
	refusal error
	// steps counts the turns that were the model's, which are those that MaxSteps limits.
	steps int
	// turns counts all of the task's turns, since the model knows of no other task.
	turns    int
	window   *history.Window
	progress progress
	// before shows the last turn's actions on the screen that they were done to. It is nil if
	// there is nothing to show.
	before beforePicture
	doubts int
}

var errTimeLimit = errors.New("time limit")

// Do does a task, from the screen that the last one left. The limits on steps, failures and time
// hold for each task, and the limit on cost for the Session. Errors are as for Run.
func (s *Session) Do(ctx context.Context, task Task) (Outcome, error) {
	ctx, cancel := s.limitTime(ctx)
	defer cancel()
	r := &run{
		Session: s, task: s.redact(strings.TrimSpace(task.Text)), vars: s.Variables(task.Variables), pilot: task.Pilot,
		unseen: task.Unseen, mayBeRejected: task.MayBeRejected, window: history.NewWindow(s.config.History),
	}
	r.firstStep, r.startsBlank = s.result.Steps+1, s.screen.Tabs[s.screen.Current].URL == "about:blank"
	end, err := r.loop(ctx)
	if err != nil {
		cause := err
		end, err = s.cutShort(ctx, cause)
		end.Cause = cause
	}
	if end.Status != history.Success {
		s.browser.ForgetSubmits() // This ending has told of them, and a later task is not to blame.
	}
	end.Reason, end.Answer = s.redact(end.Reason), s.redact(end.Answer)
	end.FirstStep, end.LastStep, end.Handover = r.firstStep, s.result.Steps, r.handover
	return end, err
}

// Variables returns a task's variables as landmarks use them, with the start page's origin.
func (s *Session) Variables(given map[string]string) action.Variables {
	return action.Variables(given).WithOrigin(s.config.URL)
}

func (s *Session) limitTime(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, s.config.Timeout, errTimeLimit)
}

// cutShort names an ending that came as an error. What is left is a real failure.
func (s *Session) cutShort(ctx context.Context, err error) (Outcome, error) {
	switch {
	case errors.Is(context.Cause(ctx), errTimeLimit):
		return stopped("the time limit of %s was reached (--timeout)", s.config.Timeout), nil
	case ctx.Err() != nil:
		return stopped("interrupted"), nil //nolint:nilerr // An interruption is an ending, not a failure.
	case errors.Is(err, ErrOverBudget):
		return stopped("%v", err), nil
	case errors.Is(err, ErrNoModel), errors.As(err, new(*Halt)):
		return Outcome{Status: history.Failed, Reason: err.Error()}, nil
	}
	return Outcome{Status: history.Errored, Reason: err.Error()}, err
}

func stopped(format string, args ...any) Outcome {
	return Outcome{Status: history.Stopped, Reason: fmt.Sprintf(format, args...)}
}
