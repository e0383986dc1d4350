package replay

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/overlay"
)

// Step is one recorded action with its targets. In a Recording it may also be a screen that must
// show, or a reason why a model is needed.
type Step struct {
	action  action.Action
	targets []action.Target
	// patches are those of the targets, if any of them needs pixels.
	patches []*patch
	// optional is set for a step that only dismisses an overlay.
	optional bool
	expects  []effect

	screen   *picture
	handover string

	// old is set for an action of format 1, which has no targets until it has been played.
	old *oldStep
	// line is where it stands in its file, and comments are a person's lines above it.
	line     int
	comments []string
	wording  action.Wording
}

// NewStep keeps an action with the targets that it has on a screen. ok is false if those are too few.
func NewStep(a action.Action, seen []action.Sighting, screen *overlay.Frame) (s Step, ok bool, err error) {
	s, err = newStep(a, seen, func() (*overlay.Frame, error) { return screen, nil })
	return s, len(seen) == action.TargetCount(a), err
}

// newStep asks for the screen only if a target needs pixels, or a scroll its size.
func newStep(a action.Action, seen []action.Sighting, screen func() (*overlay.Frame, error)) (Step, error) {
	s := Step{action: action.WithNaming(a, action.Naming{}), targets: action.TargetsOf(seen)}
	if len(seen) > 0 {
		s.wording = seen[0].Wording
	}
	if key, _ := a.(action.Key); key.Keys == "Escape" {
		s.targets = nil // It closes whatever is open, wherever that has put the focus.
	}
	scroll, scrolls := s.action.(action.Scroll)
	if !scrolls && !s.NeedsPicture() {
		return s, nil
	}
	frame, err := screen()
	if err != nil || frame == nil {
		return s, err
	}
	if scrolls {
		percent := func(at float64, of int) float64 { return math.Round(1000*at/float64(of)) / 10 }
		scroll.X, scroll.Y = percent(scroll.X, frame.Size().X), percent(scroll.Y, frame.Size().Y)
		s.action = scroll
		return s, nil
	}
	s.patches = make([]*patch, len(seen))
	for i, at := range action.Points(a) {
		if seen[i].Target.NeedsPixels() {
			if s.patches[i], err = cutPatch(frame, at, seen[i].Box, seen[i].Target.Role == action.CanvasRole); err != nil {
				break
			}
		}
	}
	return s, err
}

// inPixels moves a recorded scroll to its place on a screen.
func inPixels(a action.Scroll, screen image.Point) action.Scroll {
	pixel := func(percent float64, of int) float64 { return min(math.Round(percent*float64(of)/100), float64(of-1)) }
	a.X, a.Y = pixel(a.X, screen.X), pixel(a.Y, screen.Y)
	return a
}

// Action returns the action as it was recorded, or nil for a step of another kind. Its points mean
// something only for a target that needs pixels. That of a scroll is in percent of the screen.
func (s Step) Action() action.Action { return s.action }

// Targets returns those of the action. A step of format 1 has none.
func (s Step) Targets() []action.Target { return s.targets }

// Target returns the first, or the zero Target. Of a step of format 1 it knows only the role, and has a hash for words.
func (s Step) Target() action.Target {
	switch {
	case s.old != nil && len(s.old.Targets) > 0:
		return s.old.Targets[0].asTarget()
	case len(s.targets) > 0:
		return s.targets[0]
	}
	return action.Target{}
}

// Control is the same for two steps that work the same control of a page.
func (s Step) Control() string {
	if s.NeedsPicture() && s.hasPoint() {
		return fmt.Sprint(s.Target(), " ", action.Points(s.action)[0].Pixel().Div(controlSize))
	}
	return s.Target().String()
}

// controlSize is about how far apart two presses on one wordless control may lie, in pixels.
const controlSize = 16

// Wording is all that the first target and its row said, if the step has just been made.
func (s Step) Wording() action.Wording { return s.wording }

// Optional reports whether the step is left out where its target does not show.
func (s Step) Optional() bool { return s.optional }

// Effects returns what the step must cause, as a script words it: "a write", "another page", "a dialog",
// "a download" or, of a scroll, "more to show".
func (s Step) Effects() (all []string) {
	for _, e := range s.expects {
		if e != perhapsAWrite && e != noError {
			all = append(all, string(e))
		}
	}
	return all
}

// IsOld reports whether the step is still of format 1.
func (s Step) IsOld() bool { return s.old != nil }

// NeedsPicture reports whether a target is found by its pixels, or the screen is compared.
func (s Step) NeedsPicture() bool {
	if s.old != nil {
		return s.hasPoint() && slices.ContainsFunc(s.old.Targets, oldTarget.NeedsPixels)
	}
	return s.screen != nil || s.hasPoint() && slices.ContainsFunc(s.targets, action.Target.NeedsPixels)
}

// MarshalJSON writes the Step's lines of a script as one text.
func (s Step) MarshalJSON() ([]byte, error) {
	if s.old != nil {
		named := s.old.named.Load()
		if named == nil {
			return json.Marshal(s.old)
		}
		s = *named
	}
	return json.Marshal(strings.Join(s.lines(), "\n"))
}

// UnmarshalJSON reads what MarshalJSON wrote, or a step of format 1.
func (s *Step) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil {
		return s.readOld(data)
	}
	steps, err := parseSteps(strings.Split(text, "\n"), 1)
	if err != nil {
		return err
	}
	if len(steps) != 1 {
		return errors.New("it is not one step")
	}
	*s = steps[0]
	s.line = 0
	return nil
}

// is reports whether a step is an action of one type.
func is[A action.Action](s Step) bool {
	_, fits := s.action.(A)
	return fits
}

func (s Step) hasPoint() bool { return s.action != nil && len(action.Points(s.action)) > 0 }

// isFoundByWords reports whether the step's target is brought into view when its turn comes.
func (s Step) isFoundByWords() bool {
	read, _ := s.action.(action.Read)
	return read.From != nil || s.hasPoint() && !s.NeedsPicture()
}

func (s Step) fillsField() bool {
	switch a := s.action.(type) {
	case nil:
		return false
	case action.Type:
		return !a.Enter && !action.HasEffect(a)
	case action.Click:
		return !action.HasEffect(a) && slices.Contains([]action.Role{action.CheckboxRole, action.RadioRole}, s.Target().Role)
	}
	return action.Has(s.action, action.Picks)
}
