package replay

import (
	"context"
	"errors"
	"slices"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
)

var (
	errOtherScreen = errors.New("the screen differs from the one that the recorded run read from")
	errFeatureless = errors.New("nothing tells its target from others like it")

	obstacles = []error{
		errOtherScreen, errFeatureless,
		browser.ErrMissing, browser.ErrAmbiguous, browser.ErrCovered, browser.ErrDisabled, browser.ErrUnfocused, browser.ErrUnanswered,
	}
)

// isObstacle tells a page that does not fit the recording from a browser that has failed.
func isObstacle(err error) bool {
	return slices.ContainsFunc(obstacles, func(obstacle error) bool { return errors.Is(err, obstacle) })
}

func mayLift(err error) bool { return isObstacle(err) && !errors.Is(err, errFeatureless) }

// boundStep is a step with its place and its values.
type boundStep struct {
	Step
	Binding
	// Action is that of the Binding and, once resolved, is aimed.
	Action action.Action
	index  int
}

// resolve returns the step's action as it must be on the page now, or what stands in its way. A
// step that only compares has none. look brings the picture up to date.
func (b boundStep) resolve(ctx context.Context, s *engine.Session, look func(context.Context) error) (action.Action, error) {
	switch a := b.Action.(type) {
	case action.Done:
		return a, nil
	case action.Read:
		return s.Locate(ctx, a, b.Variables, "")
	case action.Scroll:
		if b.old == nil {
			return inPixels(a, s.Screen().Size), nil
		}
	}
	switch {
	case b.handover != "":
		return nil, &engine.Handover{Reason: b.handover}
	case b.Action == nil && b.screen == nil:
		return nil, nil
	case !b.NeedsPicture(), b.Find != nil:
		return b.aim(ctx, s, false)
	case b.InPlace != nil && b.Target().Words == "" && b.InPlace(ctx):
		if aimed, err := b.aim(ctx, s, true); !isObstacle(err) {
			return aimed, err
		}
	}
	if err := look(ctx); err != nil {
		return nil, err
	}
	if b.screen != nil {
		return nil, b.screen.compareWith(s.Screen().Frame)
	}
	return b.aim(ctx, s, false)
}

// aim moves the action to where its targets are now. For one without words the pixels propose a
// point, unless it isInPlace, and the browser may veto that.
func (b boundStep) aim(ctx context.Context, s *engine.Session, isInPlace bool) (_ action.Action, err error) {
	if b.Find != nil {
		return b.Find(ctx)
	}
	if b.old != nil {
		return b.old.aim(ctx, s, b.Action, b.Variables, isInPlace)
	}
	if len(b.targets) == 0 {
		return b.Action, nil
	}
	points := action.Points(b.Action)
	for i := 0; i < len(points) && err == nil && !isInPlace; i++ {
		if b.targets[i].NeedsPixels() {
			points[i], err = b.patchOf(i).seek(s.Screen().Frame)
		}
	}
	if err == nil {
		aimed, err := s.Browser().Resolve(ctx, action.WithPoints(b.Action, points), b.targets, b.Variables)
		// A field that had the focus by itself may have to be clicked now, as when a banner has come or gone.
		if typing, types := b.Action.(action.Type); types && errors.Is(err, browser.ErrUnfocused) && b.Target().Role == action.FieldRole && b.Target().Words != "" {
			typing.Point = &action.Point{}
			return s.Browser().Resolve(ctx, typing, b.targets, b.Variables)
		}
		return aimed, err
	}
	// Resolve brings a lone canvas or a row's icon into view, where the next look may find the patch.
	if errors.Is(err, browser.ErrMissing) {
		if _, err := s.Browser().Resolve(ctx, b.Action, b.targets, b.Variables); err != nil && !isObstacle(err) {
			return nil, err
		}
	}
	return nil, err
}

func (s Step) patchOf(target int) *patch {
	if target >= len(s.patches) {
		return nil
	}
	return s.patches[target]
}
