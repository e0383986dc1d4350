package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/overlay/match"
)

var (
	errOtherScreen = errors.New("the screen differs from the one that the recorded run read from")
	errOtherText   = errors.New("the recorded run took a value from this page, which now says something else")
	errOtherFocus  = errors.New("the keyboard focus is somewhere else")
	errOtherDialog = errors.New("that dialog is not open")
	errFeatureless = errors.New("nothing tells its target from others like it")

	obstacles = []error{
		errOtherScreen, errOtherText, errOtherFocus, errOtherDialog, errFeatureless,
		browser.ErrMissing, browser.ErrAmbiguous, browser.ErrCovered, browser.ErrDisabled, browser.ErrUnanswered,
	}
)

// IsObstacle tells a page that does not fit the recording from a browser that has failed.
func IsObstacle(err error) bool {
	return slices.ContainsFunc(obstacles, func(obstacle error) bool { return errors.Is(err, obstacle) })
}

// fit returns a step's action as it must be on the current screen, or what stands in its way.
func (p *pilot) fit(ctx context.Context, s *engine.Session, recorded step) (action.Action, error) {
	switch {
	case recorded.Screen != nil:
		return nil, compareScreen(s, recorded.Screen)
	case recorded.Text == "":
	case s.StillSays(ctx, recorded.Text, p.vars):
		return nil, nil
	default:
		return nil, errOtherText
	}
	return aimAt(ctx, s, action.Variables(p.vars).FillIn(recorded.Action.Action), recorded.Targets, p.vars)
}

// aimAt moves an action to where its targets are now.
func aimAt(ctx context.Context, s *engine.Session, a action.Action, targets []target, vars Variables) (action.Action, error) {
	points := action.Points(a)
	if len(points) == 0 && len(targets) > 0 {
		return a, compareFocus(ctx, s, a, targets[0], vars)
	}
	for i, t := range targets {
		var err error
		if t.NeedsPixels() {
			points[i], err = seekPatch(ctx, s, t, points[i], vars)
		} else {
			points[i], err = s.Browser().Seek(ctx, t.Landmark, points[i], vars)
		}
		if err != nil {
			return nil, err
		}
	}
	return action.WithPoints(a, points), nil
}

func compareScreen(s *engine.Session, recorded *picture) error {
	was, err := recorded.pixels()
	if err != nil {
		return damagedPicture(err)
	}
	now, err := s.Screen().Frame.Pixels()
	if err == nil && !match.OnlyCaret(was, now) {
		return errOtherScreen
	}
	return err
}

func damagedPicture(err error) error {
	return &engine.Handover{Reason: fmt.Sprintf("a picture in the recording is damaged (%v)", err)}
}

// compareFocus checks the target of an action without a point: the focus, or a dialog.
func compareFocus(ctx context.Context, s *engine.Session, a action.Action, t target, vars Variables) error {
	now, err := s.Browser().Landmarks(ctx, a, vars)
	if err != nil || (len(now) == 1 && t.Is(now[0])) {
		return err
	}
	if _, isDialog := a.(action.Dialog); isDialog {
		return errOtherDialog
	}
	return errOtherFocus
}

// seekPatch lets the pixels propose a point, and the fingerprint veto it.
func seekPatch(ctx context.Context, s *engine.Session, t target, was action.Point, vars Variables) (action.Point, error) {
	if t.Patch == nil {
		return was, errFeatureless
	}
	wanted, err := t.Patch.JPEG.pixels()
	if err != nil {
		return was, damagedPicture(err)
	}
	screen, err := s.Screen().Frame.Pixels()
	if err != nil {
		return was, err
	}
	switch corner, presence := match.Find(screen, wanted); presence {
	case match.Unique:
		at := action.Point{X: float64(corner.X) + t.Patch.X, Y: float64(corner.Y) + t.Patch.Y}
		return at, s.Browser().Vet(ctx, t.Landmark, at, vars)
	case match.Ambiguous:
		return was, browser.ErrAmbiguous
	default:
		// Seek brings a lone canvas or a row's icon into view, where the next look may find the patch.
		if t.Role == canvasRole || (t.Row != "" && !t.Twins) {
			if _, err := s.Browser().Seek(ctx, t.Landmark, was, vars); err != nil && !IsObstacle(err) {
				return was, err
			}
		}
		return was, browser.ErrMissing
	}
}
