package replay

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/overlay"
)

// Step is one recorded action with its targets, for a caller that keeps sequences of its own.
type Step struct{ stored storedStep }

// NewStep keeps an action with the fingerprints that it has on a screen. ok is false if those are too few.
func NewStep(a action.Action, marks []action.Fingerprint, screen *overlay.Frame) (s Step, ok bool, err error) {
	s.stored, err = newStep(a, marks, func() ([]byte, error) { return screen.Bytes(), nil })
	return s, len(marks) == action.TargetCount(a), err
}

// Action returns the action as it was recorded.
func (s Step) Action() action.Action { return s.stored.action() }

// Target returns the first target, or the zero Fingerprint for an action without one.
func (s Step) Target() action.Fingerprint {
	if len(s.stored.Targets) == 0 {
		return action.Fingerprint{}
	}
	return s.stored.Targets[0].Fingerprint
}

// NeedsPicture reports whether a target is found by its pixels.
func (s Step) NeedsPicture() bool { return s.stored.needsPicture() }

// MarshalJSON writes the Step as a recording does.
func (s Step) MarshalJSON() ([]byte, error) { return json.Marshal(s.stored) }

// UnmarshalJSON reads and checks what MarshalJSON wrote.
func (s *Step) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, &s.stored); err != nil {
		return err
	}
	if s.Action() == nil {
		return errors.New("a step has no action")
	}
	return s.stored.check()
}

// action returns nil for a step of another kind.
func (s storedStep) action() action.Action {
	if s.Recorded == nil {
		return nil
	}
	return s.Recorded.Action
}

func (s storedStep) hasPoint() bool { return s.Recorded != nil && len(action.Points(s.action())) > 0 }

func (s storedStep) needsPicture() bool {
	return s.Screen != nil || s.hasPoint() && slices.ContainsFunc(s.Targets, target.NeedsPixels)
}

func (s storedStep) fillsField() bool {
	switch a := s.action().(type) {
	case action.Type:
		return !a.Enter && !action.HasEffect(a)
	case action.Click:
		return !action.HasEffect(a) && slices.Contains([]string{"checkbox", "radio"}, s.Targets[0].Role)
	}
	return action.Has(s.action(), action.Picks)
}

// hasTargets reports whether these are the fingerprints that the step was meant for.
func (s storedStep) hasTargets(now []action.Fingerprint) bool {
	return slices.EqualFunc(s.Targets, now, func(t target, mark action.Fingerprint) bool {
		return t.Is(mark) && (!mark.Twins || t.NeedsPixels() || !s.hasPoint())
	})
}
