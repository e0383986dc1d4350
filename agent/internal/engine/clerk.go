package engine

import (
	"context"

	"github.com/fovea-agent/fovea/browser/action"
)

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
