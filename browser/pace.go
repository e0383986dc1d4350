package browser

import (
	"context"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// Hurry has Settle, and all that waits for the last action's work but Look, wait only until its requests
// and the debounce of its typing are through. It is for a caller that goes on to poll for a target or a
// fact, and is turned off after that: the rest of the work is then waited for as ever, unless Steady has let it go.
func (b *Browser) Hurry(on bool) {
	if b.screen.Hurries = on; on {
		b.aim.Disturb() // The page moves on from its last picture.
	}
}

// Steady reports whether what was just found at a point may be acted on: the page has come to rest, or the
// last action has brought that element and it stands still. Otherwise it waits for that, and the target
// must be found again.
func (b *Browser) Steady(ctx context.Context, at action.Point) (bool, error) {
	return b.screen.Steady(ctx, at)
}

// Consequences waits for the last action's work, and says what has come of it so far.
func (b *Browser) Consequences(ctx context.Context) (action.Consequences, error) {
	return b.screen.Consequences(ctx)
}

// Overview is Look without a picture, and without waiting. Its only event is an open dialog. The others
// are left for the next Look, unless another action is to outdate them.
func (b *Browser) Overview(ctx context.Context, dropsEvents bool) (s Screen, err error) {
	s.Size, s.Problems = b.window.Current().Display.Picture, b.window.TakeProblems(dropsEvents)
	if open := b.window.Dialog(); open != nil {
		s.Events = append(s.Events, b.window.DialogEvent(open))
	}
	s.Tabs, s.Current, err = b.window.ListTabs(ctx)
	return s, page.AsGone(err)
}
