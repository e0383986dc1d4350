package browser

import (
	"context"

	"github.com/chromedp/cdproto/input"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// touch puts one finger down or moves it.
func (b *Browser) touch(t *tab, kind input.DispatchTouchEventType, at point) devtools.Pending[empty] {
	b.notePointer(at)
	return devtools.Send(t.session, input.DispatchTouchEvent, input.DispatchTouchEventParams{
		Type: kind, TouchPoints: []*input.TouchPoint{{X: at.X, Y: at.Y}},
	})
}

func liftFinger(t *tab) devtools.Pending[empty] {
	return devtools.Send(t.session, input.DispatchTouchEvent, input.DispatchTouchEventParams{
		Type: input.DispatchTouchEventTypeTouchEnd, TouchPoints: []*input.TouchPoint{},
	})
}

// tap touches a point of an element, and waits for the click that Chrome makes of it.
func (b *Browser) tap(ctx context.Context, t *tab, e *element, at point) error {
	if _, err := inspect[empty](ctx, e.frame, "expectTap", empty{}); err != nil {
		return err
	}
	err := devtools.Batch{b.touch(t, input.DispatchTouchEventTypeTouchStart, at), liftFinger(t)}.Err(ctx)
	if err == nil {
		_, err = inspect[empty](ctx, e.frame, "tapped", empty{})
	}
	return delivered(err)
}
