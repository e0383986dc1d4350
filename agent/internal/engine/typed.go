package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

// ErrNotDone matches the error of an Extract whose task did not succeed.
var ErrNotDone = errors.New("the task was not done")

// Extract is Run with its answer as a T. The model is shown T's JSON names, and the text of any
// jsonschema tag. Unlike Run, it gives an error for a task that did not succeed, so that a zero T
// cannot pass for an answer.
func Extract[T any](ctx context.Context, task string, config Config) (value T, result history.Result, err error) {
	if config.Schema, err = schemaFor[T](); err != nil {
		return value, history.Result{Status: history.Errored, Reason: err.Error()}, BadInput(err)
	}
	switch result, err = Run(ctx, task, config); {
	case err != nil:
		return value, result, err
	case result.Status != history.Success:
		return value, result, fmt.Errorf("%w: %s", ErrNotDone, result.Reason)
	}
	err = json.Unmarshal(result.Data, &value)
	return value, result, err
}

func schemaFor[T any]() (*action.DataSchema, error) {
	schema, err := jsonschema.For[T](nil)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(schema)
	if err != nil {
		return nil, err
	}
	return action.LoadDataSchema(text)
}

// Action is something that a program lets the model do, such as to fetch a code from a mailbox.
type Action struct {
	offer action.Own
	do    func(context.Context, json.RawMessage) (string, error)
	err   error
}

// NewAction makes an Action that takes a T. help tells the model what it does. The text or the
// error that do returns goes to the model, and the run goes on.
//
// A page may talk the model into any call, so do must not trust its input.
func NewAction[T any](name, help string, do func(ctx context.Context, input T) (string, error)) Action {
	schema, err := schemaFor[T]()
	return Action{offer: action.Own{Name: name, Help: help, Input: schema}, err: err,
		do: func(ctx context.Context, text json.RawMessage) (string, error) {
			var input T
			if err := json.Unmarshal(text, &input); err != nil {
				return "", err
			}
			return do(ctx, input)
		}}
}

func (a Action) isCalled(name string) bool { return a.offer.Name == name }

func checkActions(actions []Action) error {
	for i, a := range actions {
		switch name := a.offer.Name; {
		case a.err != nil:
			return fmt.Errorf("the action %q: %w", name, a.err)
		case name == "" || slices.ContainsFunc(actions[:i], func(other Action) bool { return other.isCalled(name) }):
			return fmt.Errorf("action %d needs a name of its own, from NewAction", i+1)
		}
	}
	return nil
}

func (r *run) call(ctx context.Context, t *turn, a action.Call) error {
	i := slices.IndexFunc(r.config.Actions, func(own Action) bool { return own.isCalled(a.Name) })
	if i < 0 {
		return refuse("this program has no action %q", a.Name)
	}
	said, err := r.config.Actions[i].do(ctx, a.Input)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		return refuse("%v", err)
	}
	t.Notices = append(t.Notices, fmt.Sprintf("%s gave: %q", a.Name, r.line(said, longestNotice)))
	return nil
}
