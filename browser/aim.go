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
	ErrUnfocused  = target.ErrUnfocused
)

// TargetError is one of those reasons, with words for people.
type TargetError = target.Error

// Aim begins a turn, so that Do can refuse an action whose target has changed. Targets are held to
// the last Screen, unless Resolve has just found them.
func (b *Browser) Aim(ctx context.Context, actions []action.Action) error {
	return b.aim.Take(ctx, actions)
}

// Fingerprints is Targets as a recording of format 1 has them.
func (b *Browser) Fingerprints(ctx context.Context, a action.Action, vars action.Variables) ([]action.Fingerprint, error) {
	return b.aim.Fingerprints(ctx, a, vars)
}

// Targets waits for the last action's work, and names the targets of the next: one for each of its points,
// or else the focused element or the open dialog. Of a row's words it prefers the action's own `within`,
// then a variable's value, which becomes its {{slot}}, then what the task holds. It returns none for an
// action without a target, and for a page that cannot say.
func (b *Browser) Targets(ctx context.Context, a action.Action, vars action.Variables, task string) ([]action.Sighting, error) {
	return b.aim.Targets(ctx, a, vars, task)
}

// Resolve waits for the last action's work, finds each target exactly once, scrolls it clear, and returns
// the action at the places where they now are. The action's own points count only for a Target that
// NeedsPixels, which must lie at its point. An action without a point must have its target in focus,
// or as the open dialog. It looks once; what stands in the way is a *TargetError or ErrUnanswered.
func (b *Browser) Resolve(ctx context.Context, a action.Action, want []action.Target, vars action.Variables) (action.Action, error) {
	return b.aim.Resolve(ctx, a, want, vars)
}

// Place holds an action of the turn to its `on` and `within`, just before it is done. It returns one without
// a point at the one target that they name, and a *Refusal if there is none or if they disagree with the point.
// It moves a point that just misses that target, or whose control an earlier action of the turn has shifted.
func (b *Browser) Place(ctx context.Context, a action.Action, vars action.Variables) (action.Action, error) {
	return b.aim.Place(ctx, a, vars)
}

// Recognize is Resolve for a fingerprint. It returns the place in the element that the point had in the
// fingerprint's box. One that the point does not reach is scrolled into view, and is ErrCovered this time.
func (b *Browser) Recognize(ctx context.Context, want action.Fingerprint, was action.Point, vars action.Variables) (action.Point, error) {
	return b.aim.Recognize(ctx, want, was, vars)
}

// Verify reports why the element at a point does not have a fingerprint, or nil if it does.
func (b *Browser) Verify(ctx context.Context, want action.Fingerprint, at action.Point, vars action.Variables) error {
	return b.aim.Verify(ctx, want, at, vars)
}
