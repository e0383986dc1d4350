package replay

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/overlay"
)

// oldStep is a step of format 1, whose targets are hashes. Those cannot be turned into words, so it
// is played by them once more, and named then.
type oldStep struct {
	Action   json.RawMessage `json:"action,omitempty"`
	Targets  []oldTarget     `json:"targets,omitempty"`
	Screen   *picture        `json:"screen,omitempty"`
	Handover string          `json:"handover,omitempty"`

	// named is the same step in words, once a Player has found it. It is stored in its place from then on.
	named atomic.Pointer[Step]
}

type oldTarget struct {
	action.Fingerprint
	Patch *patch `json:"patch,omitempty"`
}

var oldRoles = map[string]action.Role{
	"textbox": action.FieldRole, "searchbox": action.FieldRole, "combobox": action.ListRole, "listbox": action.ListRole,
	"switch": action.CheckboxRole, "menuitem": action.MenuItemRole,
}

func (t oldTarget) asTarget() action.Target {
	named := action.Target{Role: cmp.Or(oldRoles[t.Role], action.Role(t.Role)), Words: t.Label, Section: t.Row}
	if t.Twins {
		named.Of = 2
	}
	return named
}

func (s *Step) readOld(data []byte) (err error) {
	var old oldStep
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&old); err != nil {
		return err
	}
	kinds := slices.DeleteFunc([]bool{old.Action != nil, old.Screen != nil, old.Handover != ""}, func(is bool) bool { return !is })
	if len(kinds) != 1 {
		return errors.New(`a step needs exactly one of "action", "screen" and "handover"`)
	}
	if *s = (Step{screen: old.Screen, handover: old.Handover}); old.Action == nil {
		return nil
	}
	switch s.action, err = action.Unmarshal(old.Action); {
	case err != nil:
		return err
	case len(old.Targets) != action.TargetCount(s.action):
		return fmt.Errorf("a %s has %d targets, and takes %d", s.action.Type(), len(old.Targets), action.TargetCount(s.action))
	case slices.ContainsFunc(old.Targets, func(t oldTarget) bool { return t.Role == "" || (t.Patch != nil && t.Patch.JPEG == nil) }):
		return errors.New("a target lacks its role or its picture")
	case len(old.Targets) > 0 || is[action.Scroll](*s):
		s.old = &old
	}
	return nil
}

// newOldStep keeps an action of a run folder that has fingerprints.
func newOldStep(a action.Action, marks []action.Fingerprint, screen func() (*overlay.Frame, error)) (Step, error) {
	old, points := &oldStep{Action: action.Marshal(a)}, action.Points(a)
	for i, mark := range marks {
		mark.Locator = nil
		t := oldTarget{Fingerprint: mark}
		if len(points) > 0 && mark.NeedsPixels() {
			frame, err := screen()
			if err == nil {
				t.Patch, err = cutPatch(frame, points[i], mark.Box, mark.Role == string(action.CanvasRole))
			}
			if err != nil {
				return Step{}, err
			}
		}
		old.Targets = append(old.Targets, t)
	}
	return Step{action: a, old: old}, nil
}

// aim moves an action to where the step's fingerprints are now.
func (old *oldStep) aim(ctx context.Context, s *engine.Session, a action.Action, vars Variables, isInPlace bool) (_ action.Action, err error) {
	points := action.Points(a)
	if len(points) == 0 && len(old.Targets) > 0 {
		return a, old.compareFocus(ctx, s, a, vars)
	}
	for i, t := range old.Targets {
		switch {
		case isInPlace:
			err = s.Browser().Verify(ctx, t.Fingerprint, points[i], vars)
		case t.NeedsPixels():
			points[i], err = t.seek(ctx, s, points[i], vars)
		default:
			points[i], err = s.Browser().Recognize(ctx, t.Fingerprint, points[i], vars)
		}
		if err != nil {
			return nil, err
		}
	}
	return action.WithPoints(a, points), nil
}

func (old *oldStep) compareFocus(ctx context.Context, s *engine.Session, a action.Action, vars Variables) error {
	now, err := s.Browser().Fingerprints(ctx, a, vars)
	switch {
	case err != nil || (len(now) == 1 && old.Targets[0].Is(now[0])):
		return err
	case action.Has(a, action.AnswersDialog):
		return &browser.TargetError{Kind: browser.ErrMissing, Words: "that dialog is not open"}
	}
	return browser.ErrUnfocused
}

// seek lets the pixels propose a point, and the fingerprint veto it.
func (t oldTarget) seek(ctx context.Context, s *engine.Session, was action.Point, vars Variables) (action.Point, error) {
	at, err := t.Patch.seek(s.Screen().Frame)
	if err == nil {
		return at, s.Browser().Verify(ctx, t.Fingerprint, at, vars)
	}
	// Recognize brings a lone canvas or a row's icon into view, where the next look may find the patch.
	if errors.Is(err, browser.ErrMissing) && (t.Role == string(action.CanvasRole) || (t.Row != "" && !t.Twins)) {
		if _, err := s.Browser().Recognize(ctx, t.Fingerprint, was, vars); err != nil && !isObstacle(err) {
			return was, err
		}
	}
	return was, err
}

// upgrade names the targets that a step of format 1 has just found. One that cannot be named stays as it is.
func (p *Player) upgrade(ctx context.Context, o engine.Observation, found boundStep) error {
	if p.options.Unrecorded && found.old.named.Load() != nil {
		return nil
	}
	s := o.Session
	seen, err := s.Browser().Targets(ctx, found.Action, found.Variables, o.Task())
	if err != nil || len(seen) != action.TargetCount(found.Action) {
		return err
	}
	named, err := newStep(action.WithPoints(found.action, action.Points(found.Action)), seen, func() (*overlay.Frame, error) {
		err := s.Refresh(ctx)
		return s.Screen().Frame, err
	})
	if isWorse := !found.NeedsPicture() && named.NeedsPicture(); err == nil && !isWorse {
		found.old.named.Store(&named)
		p.steps[found.index], p.upgraded[found.index] = named, action.Consequences{}
	}
	return err
}
