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
	errOtherFocus  = errors.New("the keyboard focus is somewhere else")
	errOtherDialog = errors.New("that dialog is not open")
	errFeatureless = errors.New("nothing tells its target from others like it")

	obstacles = []error{
		errOtherScreen, errOtherFocus, errOtherDialog, errFeatureless,
		browser.ErrMissing, browser.ErrAmbiguous, browser.ErrCovered, browser.ErrDisabled, browser.ErrUnanswered,
	}
)

// isObstacle tells a page that does not fit the recording from a browser that has failed.
func isObstacle(err error) bool {
	return slices.ContainsFunc(obstacles, func(obstacle error) bool { return errors.Is(err, obstacle) })
}

func mayLift(err error) bool { return isObstacle(err) && !errors.Is(err, errFeatureless) }

// resolve returns the step's action as it must be on the page now, or what stands in its way. A
// step that only compares has none.
func (b boundStep) resolve(ctx context.Context, s *engine.Session, look func(context.Context) error) (action.Action, error) {
	_, ends := b.Action.(action.Done)
	read, reads := b.Action.(action.Read)
	switch {
	case b.Handover != "":
		return nil, &engine.Handover{Reason: b.Handover}
	case reads:
		return s.Locate(ctx, read, b.Variables, "")
	case ends, b.Action == nil && b.Screen == nil:
		return b.Action, nil
	case !b.needsPicture():
		return aimAt(ctx, s, b.Action, b.Targets, b.Variables)
	case b.InPlace != nil && b.InPlace(ctx):
		return b.Action, nil
	}
	if err := look(ctx); err != nil {
		return nil, err
	}
	if b.Screen != nil {
		return nil, compareScreen(s, b.Screen)
	}
	return aimAt(ctx, s, b.Action, b.Targets, b.Variables)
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
			points[i], err = s.Browser().Recognize(ctx, t.Fingerprint, points[i], vars)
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
	now, err := s.Browser().Fingerprints(ctx, a, vars)
	if err != nil || (len(now) == 1 && t.Is(now[0])) {
		return err
	}
	if action.Has(a, action.AnswersDialog) {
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
		return at, s.Browser().Verify(ctx, t.Fingerprint, at, vars)
	case match.Ambiguous:
		return was, browser.ErrAmbiguous
	default:
		// Resolve brings a lone canvas or a row's icon into view, where the next look may find the patch.
		if t.Role == canvasRole || (t.Row != "" && !t.Twins) {
			if _, err := s.Browser().Recognize(ctx, t.Fingerprint, was, vars); err != nil && !isObstacle(err) {
				return was, err
			}
		}
		return was, browser.ErrMissing
	}
}
