package browser

import (
	"context"
	"errors"
	"runtime"

	"github.com/chromedp/cdproto/input"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// GestureKind is what a person did. Each kind's comment names the fields that it uses.
type GestureKind string

// The kinds of gesture.
const (
	Move      GestureKind = "move"    // X, Y, Button (the one held), Modifiers
	Press     GestureKind = "press"   // those and Count
	Release   GestureKind = "release" // the same
	Wheel     GestureKind = "wheel"   // X, Y, DX, DY
	Keystroke GestureKind = "key"     // Text, which is a chord such as "ctrl+a" or one character
	Paste     GestureKind = "paste"   // Text
	Answer    GestureKind = "answer"  // Accept, Text
	Visit     GestureKind = "visit"   // Text, which is an address
	GoBack    GestureKind = "back"
	SwitchTab GestureKind = "tab" // Count, which is the tab's number from 1
)

// Gesture is one thing that a person does with the mouse or the keyboard. Points and distances
// are in pixels of the View's frame.
type Gesture struct {
	Kind GestureKind `json:"kind"`
	X    float64     `json:"x"`
	Y    float64     `json:"y"`
	DX   float64     `json:"dx"`
	DY   float64     `json:"dy"`
	// Button is "left", "middle", "right" or "".
	Button string `json:"button"`
	Count  int    `json:"count"`
	// Modifiers are any of "alt", "ctrl", "meta" and "shift".
	Modifiers []string `json:"modifiers"`
	Text      string   `json:"text"`
	Accept    bool     `json:"accept"`
}

var mouseEvents = map[GestureKind]input.DispatchMouseEventType{
	Move:    input.DispatchMouseEventTypeMouseMoved,
	Press:   input.DispatchMouseEventTypeMousePressed,
	Release: input.DispatchMouseEventTypeMouseReleased,
}

// perform finishes a gesture even if ctx has ended, since it was made before that. Only the long
// wait for a site is given up.
func (l *loan) perform(ctx context.Context, g Gesture) error {
	if g.Kind != Visit {
		ctx = context.WithoutCancel(ctx)
	}
	var err error
	switch g.Kind {
	case Answer:
		_, err = l.Do(ctx, action.Dialog{Accept: g.Accept, Text: &g.Text})
	case Visit:
		_, err = l.Do(ctx, action.Goto{URL: g.Text})
	case GoBack:
		_, err = l.Do(ctx, action.Back{})
	case SwitchTab:
		_, err = l.Do(ctx, action.Tab{Index: g.Count})
	default:
		err = l.forward(ctx, g)
	}
	l.last = lastAction{} // A person does not wait for the page to settle.
	if refusal, refused := errors.AsType[*Refusal](err); refused {
		l.view.Refusal = refusal.Reason
	} else if g.Kind != Move {
		l.view.Refusal = ""
	}
	return err
}

// forward passes input to the page as it is, without the checks that a model's actions need.
func (l *loan) forward(ctx context.Context, g Gesture) error {
	ctx, t, done := l.operation(ctx, liveLimit)
	defer done()
	if read(l.Browser, t.obstacle) != nil {
		return nil
	}
	if g.Kind == Press || g.Kind == Keystroke {
		l.beginAction(action.Click{}) // A submit of theirs may put right one that failed.
	}
	at := point{g.X / l.scale, g.Y / l.scale}
	switch g.Kind {
	case Move:
		l.mouse(t, at, g.mouseEvent()) // Chrome holds a move until the next frame, so it is not waited for.
		return nil
	case Press, Release:
		return l.mouse(t, at, g.mouseEvent()).Err(ctx)
	case Wheel:
		by := point{g.DX / t.display.detail(), g.DY / t.display.detail()}
		return devtools.Send(t.session, wheel, wheelParams{Type: input.DispatchMouseEventTypeMouseWheel, X: at.X, Y: at.Y, DeltaX: by.X, DeltaY: by.Y}).Err(ctx)
	case Keystroke:
		chord, err := action.ParseChord(g.Text)
		if err != nil {
			return refuse("%v", err)
		}
		return keystroke(t, keyDown(runtime.GOOS, chord)).Err(ctx)
	case Paste:
		return insertText(t, g.Text).Err(ctx)
	}
	return refuse("%q is not a kind of gesture", g.Kind)
}

func (g Gesture) mouseEvent() input.DispatchMouseEventParams {
	event := input.DispatchMouseEventParams{Type: mouseEvents[g.Kind], Button: input.MouseButton(g.Button), ClickCount: int64(g.Count)}
	if g.Kind != Release {
		event.Buttons = buttonBits[event.Button]
	}
	for _, name := range g.Modifiers {
		event.Modifiers |= int64(modifierBits[name])
	}
	return event
}
