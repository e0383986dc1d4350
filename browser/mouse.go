package browser

import (
	"context"
	"fmt"
	"image"
	"math"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"github.com/fovea-agent/fovea/agent/action"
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

func (b *Browser) mouse(t *tab, at point, event input.DispatchMouseEventParams) devtools.Pending[empty] {
	b.pointer = &image.Point{X: int(math.Round(at.X * b.seen.scale)), Y: int(math.Round(at.Y * b.seen.scale))}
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
	e, err := b.elementAt(ctx, t, at)
	if err != nil {
		return err
	}
	subject, err := inspect[pressable](ctx, e.frame, "pressable", e.place.inward(at))
	if err != nil {
		return err
	}
	if subject.IsControl {
		b.last.target = b.toScreen(e.place.outwardBox(subject.Box))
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

// wheel stands in for cdproto's command, which omits a zero delta that Chrome requires.
var wheel = cdp.Command[wheelParams, empty]{Method: input.CommandDispatchMouseEvent}

type wheelParams struct {
	Type   input.DispatchMouseEventType `json:"type"`
	X      float64                      `json:"x"`
	Y      float64                      `json:"y"`
	DeltaX float64                      `json:"deltaX"`
	DeltaY float64                      `json:"deltaY"`
}

// scrollAxis is how far an area moved along one axis, and how far it could still go that way.
type scrollAxis struct {
	By   float64 `json:"by"`
	Left float64 `json:"left"`
}

type scrollResult struct {
	X scrollAxis `json:"x"`
	Y scrollAxis `json:"y"`
}

func (b *Browser) scroll(ctx context.Context, t *tab, a action.Scroll) error {
	at := b.toPage(a.Point)
	under, err := b.elementAt(ctx, t, at)
	if err != nil {
		return err
	}
	for e := under; e != nil; e = e.owner {
		if _, err := inspect[empty](ctx, e.frame, "watchScroll", e.id); err != nil {
			return err
		}
	}
	b.last.report = func(ctx context.Context) error { return b.reportScroll(ctx, under) }
	by := b.toPage(action.Point{X: a.DX, Y: a.DY})
	return delivered(devtools.Batch{
		b.moveTo(t, at, 0),
		devtools.Send(t.session, wheel, wheelParams{Type: input.DispatchMouseEventTypeMouseWheel, X: at.X, Y: at.Y, DeltaX: by.X, DeltaY: by.Y}),
	}.Err(ctx))
}

func (b *Browser) reportScroll(ctx context.Context, under *element) error {
	for e := under; e != nil; e = e.owner {
		moved, err := inspect[*scrollResult](ctx, e.frame, "scrolled", empty{})
		if err != nil {
			return err
		}
		if moved != nil {
			scale := b.seen.scale * e.place.Scale
			b.notify("Scrolled %s.", strings.TrimSuffix(moved.Y.describe("down", "up", scale)+moved.X.describe("right", "left", scale), " and "))
			return nil
		}
	}
	b.notify("Scrolled 0 px: nothing at that point can scroll further that way.")
	return nil
}

func (s scrollAxis) describe(forward, backward string, scale float64) string {
	direction := forward
	if s.By < 0 {
		direction = backward
	}
	switch {
	case s.By == 0:
		return ""
	case s.Left < 1:
		return fmt.Sprintf("%s %.0f px, to the end and ", direction, math.Abs(s.By)*scale)
	}
	return fmt.Sprintf("%s %.0f px (%.0f more to go) and ", direction, math.Abs(s.By)*scale, s.Left*scale)
}
