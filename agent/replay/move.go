package replay

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser/action"
)

// Move is one recorded action with its targets, for a caller that keeps sequences of its own.
type Move struct{ step step }

// NewMove notes the targets of an action that is about to be done on the session's screen. ok is
// false if the page cannot say what they are.
func NewMove(ctx context.Context, s *engine.Session, a action.Action, vars Variables) (m Move, ok bool, err error) {
	marks, err := s.Browser().Landmarks(ctx, a, vars)
	if err != nil {
		return m, false, err
	}
	m.step, err = newStep(a, marks, func() ([]byte, error) { return s.Screen().Frame.Bytes(), nil })
	return m, len(marks) == targetCount(a), err
}

// Action returns the action as it was recorded.
func (m Move) Action() action.Action { return m.step.Action.Action }

// Target returns the first target, or the zero Landmark for an action without one.
func (m Move) Target() action.Landmark {
	if len(m.step.Targets) == 0 {
		return action.Landmark{}
	}
	return m.step.Targets[0].Landmark
}

// NeedsPicture reports whether Aim searches the session's last Look.
func (m Move) NeedsPicture() bool {
	return len(action.Points(m.Action())) > 0 && slices.ContainsFunc(m.step.Targets, target.NeedsPixels)
}

// Aim returns the action with its points where the targets are now, or what stands in its way.
func (m Move) Aim(ctx context.Context, s *engine.Session, vars Variables) (action.Action, error) {
	return aimAt(ctx, s, m.Action(), m.step.Targets, vars)
}

// MarshalJSON writes the Move as a step of a recording.
func (m Move) MarshalJSON() ([]byte, error) { return json.Marshal(m.step) }

// UnmarshalJSON reads and checks what MarshalJSON wrote.
func (m *Move) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, &m.step); err != nil {
		return err
	}
	if m.step.Action == nil {
		return errors.New("a step has no action")
	}
	return m.step.check()
}
