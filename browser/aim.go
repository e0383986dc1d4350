package browser

import (
	"context"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/screen"
	"github.com/fovea-agent/fovea/browser/internal/target"
)

// The reasons why a target cannot be acted on just now.
var (
	ErrUnanswered = screen.ErrUnanswered
	ErrMissing    = target.ErrMissing
	ErrAmbiguous  = target.ErrAmbiguous
	ErrCovered    = target.ErrCovered
	ErrDisabled   = target.ErrDisabled
)

// Aim begins a turn, so that Do can refuse an action whose target has changed. Targets are held to
// the last Screen. Once actions have outdated that, a point is held to what Resolve or Verify has just
// found there, and the focus or a dialog to what Fingerprints has just said of it.
func (b *Browser) Aim(ctx context.Context, actions []action.Action) error {
	return b.aim.Take(ctx, actions)
}

// Fingerprints waits for the last action's work, and describes the targets of the next: one for each
// of its points, or else the focused element or the open dialog. It returns none for an action
// without a target, and for a page that cannot say.
func (b *Browser) Fingerprints(ctx context.Context, a action.Action, vars action.Variables) ([]action.Fingerprint, error) {
	return b.aim.Fingerprints(ctx, a, vars)
}

// Resolve waits for the last action's work, finds the one shown element that has a fingerprint, and
// returns the place in it that the point had in the fingerprint's box. One that the point does not
// reach is scrolled into view, and is ErrCovered until the next Look or Resolve.
func (b *Browser) Resolve(ctx context.Context, want action.Fingerprint, was action.Point, vars action.Variables) (action.Point, error) {
	return b.aim.Resolve(ctx, want, was, vars)
}

// Verify reports why the element at a point does not have a fingerprint, or nil if it does.
func (b *Browser) Verify(ctx context.Context, want action.Fingerprint, at action.Point, vars action.Variables) error {
	return b.aim.Verify(ctx, want, at, vars)
}
