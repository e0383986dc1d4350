// Package agent does a task in a browser: it looks at the screen, asks a vision model what to
// do, does that, and records the step, until the model is done or a limit is reached.
//
// [Run] does one task, and [Extract] returns its answer as a Go value. [Open] keeps one browser for
// several tasks. [NewAction] adds an action, and [Config] has the options and the callbacks.
package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/replay"
)

var (
	// ErrInput matches every error that is due to the task or the Config.
	ErrInput = engine.ErrInput
	// ErrNoModel matches the error of asking a model under a Config that is frozen or has no key.
	ErrNoModel = engine.ErrNoModel
	// ErrNotDone matches the error of an Extract whose task did not succeed.
	ErrNotDone = errors.New("the task was not done")
)

// BadInput returns err, with its own words, as an error that matches ErrInput.
func BadInput(err error) error { return engine.BadInput(err) }

// Run does a task in a Chrome of its own, and leaves a run folder with a report.
//
// A task that fails, meets a limit or is cancelled through ctx is no error: the Result names the
// ending. An error means bad input, which is found before Chrome starts, or that the browser,
// the model's endpoint or the disk failed.
func Run(ctx context.Context, task string, config Config) (Result, error) {
	return engine.Run(ctx, engine.Task{Text: task, Decider: replay.Model()}, config)
}

// Extract is Run with its answer as a T. The model is shown T's JSON names, and the text of any
// jsonschema tag. Unlike Run, it gives an error for a task that did not succeed, so that a zero T
// cannot pass for an answer.
func Extract[T any](ctx context.Context, task string, config Config) (value T, result Result, err error) {
	schema, err := engine.SchemaFor[T]()
	if config.Schema != nil {
		err = errors.New("the schema of an Extract is its type: leave Config.Schema out, or use Run")
	}
	if err != nil {
		return value, Result{Status: Errored, Reason: err.Error()}, BadInput(err)
	}
	config.Schema = schema
	result, err = Run(ctx, task, config)
	if err != nil {
		return value, result, err
	}
	if result.Status != Success {
		return value, result, fmt.Errorf("%w: %s", ErrNotDone, result.Reason)
	}
	err = json.Unmarshal(result.Data, &value)
	return value, result, err
}

// NewAction makes an Action that takes a T. help tells the model what it does. The text or the
// error that do returns goes to the model, and the run goes on.
//
// A page may talk the model into any call, so do must not trust its input.
func NewAction[T any](name, help string, do func(ctx context.Context, input T) (string, error)) Action {
	return engine.NewAction(name, help, do)
}

// Session is one browser and one run folder, for several tasks in a row. Its methods are called
// one at a time.
type Session struct{ session *engine.Session }

// Task is one thing to do in a Session.
type Task struct{ Text string }

// Open starts a browser on the start page, and a run folder under the given title. A model is
// needed only once one is asked. Unless Open fails, the caller must call Close.
func Open(ctx context.Context, title string, config Config) (*Session, error) {
	session, err := engine.Open(ctx, title, config)
	if err != nil {
		return nil, err
	}
	return &Session{session}, nil
}

// Do does a task, from the screen that the last one left. The limits on steps, failures and time
// hold for each task, and the limit on cost for the Session. Errors are as for Run.
func (s *Session) Do(ctx context.Context, task Task) (Outcome, error) {
	return s.session.Do(ctx, engine.Task{Text: task.Text, Decider: replay.Model()})
}

// Check has the model judge a statement about the current screen, and records that as a step.
func (s *Session) Check(ctx context.Context, statement string) (Verdict, error) {
	return s.session.Check(ctx, statement)
}

// Screen is the latest look at the browser.
func (s *Session) Screen() Screen { return s.session.Screen() }

// Close ends the browser, and writes the ending and the report. A failure, if given, is the ending.
func (s *Session) Close(end Outcome, failure error) (Result, error) {
	return s.session.Close(end, failure)
}
