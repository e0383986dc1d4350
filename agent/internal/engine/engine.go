// Package engine is the loop behind every job: it looks at the screen, has a decider pick actions,
// does them under the guards, and records the step, until the task ends or a limit is reached.
package engine

import (
	"context"
	"errors"

	"github.com/fovea-agent/fovea/history"
)

var (
	// ErrInput matches every error that is due to the task or the Config.
	ErrInput = errors.New("bad input")
	// ErrNoModel matches the error of asking a model in a Session that is frozen or has no key.
	ErrNoModel = errors.New("no model can be asked")
)

// Run is agent.Run.
func Run(ctx context.Context, task Task, config Config) (history.Result, error) {
	s, err := newSession(task.Text, config)
	if err != nil {
		return history.Result{Status: history.Errored, Reason: err.Error()}, err
	}
	if s.noModel != nil {
		return s.Close(Outcome{}, BadInput(s.noModel))
	}
	ctx, cancel := s.limitTime(ctx)
	defer cancel()
	if err = s.openBrowser(ctx); err == nil {
		err = s.Begin(ctx)
	}
	if err != nil {
		return s.Close(s.cutShort(ctx, err))
	}
	return s.Close(s.Do(ctx, task))
}

// BadInput returns err, with its own words, as an error that matches ErrInput.
func BadInput(err error) error { return inputError{err} }

type inputError struct{ error }

func (e inputError) Unwrap() []error { return []error{ErrInput, e.error} }
