package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
)

// SchemaFor returns the schema of a T, from its JSON names and jsonschema tags.
func SchemaFor[T any]() (*action.DataSchema, error) {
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

// NewAction is agent.NewAction.
func NewAction[T any](name, help string, do func(ctx context.Context, input T) (string, error)) Action {
	schema, err := SchemaFor[T]()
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
		return Refuse("this program has no action %q", a.Name)
	}
	said, err := r.config.Actions[i].do(ctx, a.Input)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		return Refuse("%v", err)
	}
	t.tell(event.Event{Kind: event.CallReturned, Subject: a.Name, Value: r.line(said, longestNotice)})
	return nil
}
