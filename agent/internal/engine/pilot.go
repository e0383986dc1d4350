package engine

import (
	"context"

	"github.com/fovea-agent/fovea/browser/action"
)

// Pilot decides without a model, as a replay does. Its actions are guarded and recorded like
// the model's, one a step, with history.Replayed as the step's model.
type Pilot interface {
	// Next returns an action for the session's current screen, and in the end an action.Done.
	// It may Look again while it waits for a target. refusal is why its last action was refused,
	// or nil. It gives the task up to the model by returning a *Handover.
	Next(ctx context.Context, s *Session, refusal error) (action.Action, error)
}

// Replayer is a Pilot that knows its targets in advance.
type Replayer interface {
	// SameTargets reports whether these are the landmarks that the action from Next was meant for.
	// They may have changed while it looked, or while a person was asked for consent.
	SameTargets(now []action.Landmark) bool
	// GoesOnUnseen reports whether the next action needs no picture of the one just done. Its
	// points then come from browser.Seek.
	GoesOnUnseen() bool
}

// Handover is why a Pilot cannot go on.
type Handover struct{ Reason string }

func (h *Handover) Error() string { return h.Reason }
