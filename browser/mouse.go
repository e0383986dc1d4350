package browser

import (
	"context"
	"image"
	"math"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

var (
	buttonBits   = map[input.MouseButton]int64{input.MouseButtonLeft: 1, input.MouseButtonRight: 2, input.MouseButtonMiddle: 4}
	modifierBits = map[string]kb.Modifier{
		"alt": kb.ModifierAlt, "ctrl": kb.ModifierCtrl, "meta": kb.ModifierMeta, "shift": kb.ModifierShift,
	}
)

// press is one way of clicking.
type press struct {
	button    input.MouseButton
	count     int
	modifiers kb.Modifier
}

var plainPress = press{button: input.MouseButtonLeft, count: 1}

func (b *Browser) notePointer(at point) {
	b.pointer = &image.Point{X: int(math.Round(at.X * b.view.scale)), Y: int(math.Round(at.Y * b.view.scale))}
}

func (b *Browser) mouse(t *tab, at point, event input.DispatchMouseEventParams) devtools.Pending[empty] {
	b.notePointer(at)
	event.X, event.Y = at.X, at.Y
	return devtools.Send(t.session, input.DispatchMouseEvent, event)
}

// moveTo moves the pointer. Chrome holds a move until the next frame unless other input follows
// it, so a click does not wait for its move.
func (b *Browser) moveTo(t *tab, at point, modifiers kb.Modifier) devtools.Pending[empty] {
	return b.mouse(t, at, input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMouseMoved, Modifiers: int64(modifiers)})
}

func (b *Browser) click(ctx context.Context, t *tab, a action.Click) error {
	how := press{button: input.MouseButton(a.Button), count: a.Count}
	for _, name := range a.Modifiers {
		how.modifiers |= modifierBits[name]
	}
	b.last.expectsReaction = true
	return b.clickAt(ctx, t, b.toPage(a.Point), how)
}

// pressable is what js/inspect says of the subject of a click.
type pressable struct {
	ID        int  `json:"id"`
	Box       box  `json:"box"`
	IsControl bool `json:"isControl"`
	// LeavesField means that the press takes the focus from a field, which may shift the page.
	LeavesField bool `json:"leavesField"`
}

func (b *Browser) clickAt(ctx context.Context, t *tab, at point, how press) error {
	e, subject, err := inspectAt[pressable](ctx, b, t, at, "pressable")
	if err != nil {
		return err
	}
	if subject.IsControl {
		b.last.target = b.toScreen(e.place.outwardBox(subject.Box))
	}
	b.dropHighlight()
	b.watchCanvas(e)
	if t.display.device.Touch && how == plainPress {
		return b.tap(ctx, t, e, at)
	}
	sent := devtools.Batch{b.moveTo(t, at, how.modifiers)}
	event := input.DispatchMouseEventParams{Button: how.button, Modifiers: int64(how.modifiers)}
	for event.ClickCount = 1; event.ClickCount <= int64(how.count); event.ClickCount++ {
		event.Type, event.Buttons = input.DispatchMouseEventTypeMousePressed, buttonBits[how.button]
		sent = append(sent, b.mouse(t, at, event))
		if subject.LeavesField && subject.IsControl && event.ClickCount == 1 {
			// If the press fails, so does the release, which must be sent in any case.
			_, sent = sent.Err(ctx), nil
			at = follow(ctx, e, subject, at)
		}
		event.Type, event.Buttons = input.DispatchMouseEventTypeMouseReleased, 0
		sent = append(sent, b.mouse(t, at, event))
	}
	return delivered(sent.Err(ctx))
}

// follow returns where a pressed point has gone. A message that shows on blur can push a button
// away between press and release, and Chrome then fires no click.
func follow(ctx context.Context, e *element, subject pressable, at point) point {
	now, err := inspect[*located](ctx, e.frame, "locate", subject.ID)
	if err != nil || now == nil || now.Box.W == 0 {
		return at
	}
	return point{at.X + (now.Box.X-subject.Box.X)*e.place.Scale, at.Y + (now.Box.Y-subject.Box.Y)*e.place.Scale}
}
