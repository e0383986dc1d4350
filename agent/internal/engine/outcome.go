package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"

	"github.com/fovea-agent/fovea/history"
)

// Outcome is how a task ended.
type Outcome struct {
	Status history.Status
	Reason string
	Answer string
	Data   json.RawMessage
	// Values are what the task has read, in order.
	Values []Value
	// The task's steps in the run folder are FirstStep to LastStep.
	FirstStep, LastStep int
	// Handover is why a Fallback's first Decider gave way, or "" if none did.
	Handover string
	// Marks are the places on the screen that the Handover is about.
	Marks []image.Rectangle
	// DroppedSubmit is the last submit, if the page changed under it and nothing was done in its place.
	DroppedSubmit string
	// RefusedSubmit is the last submit, if the page answered it with what looks like an error.
	RefusedSubmit string
	// Rejection is the submit that the site turned down in a task that MayBeRejected, or "".
	Rejection string
	// Cause is the error behind a task that was cut short, such as ErrOverBudget or a *Halt.
	Cause error
}

var errTimeLimit = errors.New("time limit")

func (s *Session) limitTime(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, s.config.Timeout, errTimeLimit)
}

// cutShort names an ending that came as an error. What is left is a real failure.
func (s *Session) cutShort(ctx context.Context, err error) (Outcome, error) {
	switch {
	case errors.Is(context.Cause(ctx), errTimeLimit):
		return stopped("the time limit of %s was reached (--timeout)", s.config.Timeout), nil
	case errors.Is(context.Cause(ctx), ErrUnanswered):
		return stopped("%v", context.Cause(ctx)), nil
	case ctx.Err() != nil:
		return stopped("interrupted"), nil //nolint:nilerr // An interruption is an ending, not a failure.
	case errors.Is(err, ErrOverBudget):
		return stopped("%v", err), nil
	case errors.Is(err, ErrNoModel), errors.As(err, new(*Halt)), errors.As(err, new(*Handover)):
		return Outcome{Status: history.Failed, Reason: err.Error()}, nil
	}
	return Outcome{Status: history.Errored, Reason: err.Error()}, err
}

func stopped(format string, args ...any) Outcome {
	return Outcome{Status: history.Stopped, Reason: fmt.Sprintf(format, args...)}
}
