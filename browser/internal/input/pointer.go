// Package input sends raw mouse, touch and key events to a tab. It checks nothing.
package input

import (
	"image"

	"github.com/chromedp/cdproto/cdp"
	cdpinput "github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

var (
	buttonBits   = map[string]int64{"left": 1, "right": 2, "middle": 4}
	modifierBits = map[string]kb.Modifier{
		"alt": kb.ModifierAlt, "ctrl": kb.ModifierCtrl, "meta": kb.ModifierMeta, "shift": kb.ModifierShift,
	}
)

// Sent is an event that Chrome has yet to acknowledge.
type Sent = devtools.Pending[page.Empty]

// Pointer is the mouse, or one finger.
type Pointer struct {
	// Scale returns a picture's pixels to one CSS pixel.
	Scale func() float64

	position *image.Point
}

// Position is in pixels of a picture, and nil until the pointer has moved.
func (p *Pointer) Position() *image.Point { return p.position }

func (p *Pointer) note(at page.Point) {
	p.position = new(action.Point{X: at.X * p.Scale(), Y: at.Y * p.Scale()}.Pixel())
}

// Buttons is how the mouse is held.
type Buttons struct {
	// Button is "left", "middle", "right" or "", and Count which click of a series this is.
	Button string
	Count  int
	// Modifiers are any of "alt", "ctrl", "meta" and "shift".
	Modifiers []string
}

// The things that a mouse does.
const (
	Move    = cdpinput.DispatchMouseEventTypeMouseMoved
	Press   = cdpinput.DispatchMouseEventTypeMousePressed
	Release = cdpinput.DispatchMouseEventTypeMouseReleased
)

func mouseEvent(goos string, kind cdpinput.DispatchMouseEventType, at page.Point, held Buttons) cdpinput.DispatchMouseEventParams {
	event := cdpinput.DispatchMouseEventParams{Type: kind, X: at.X, Y: at.Y, Button: cdpinput.MouseButton(held.Button), ClickCount: int64(held.Count)}
	if kind != Release {
		event.Buttons = buttonBits[held.Button]
	}
	for _, name := range held.Modifiers {
		if name == "ctrl" || name == "meta" { // On a Mac, ctrl makes a right click of it.
			name = commandKey(goos)
		}
		event.Modifiers |= int64(modifierBits[name])
	}
	return event
}

// Mouse sends one event. Chrome holds a move until the next frame unless other input follows it, so
// a click does not wait for its move.
func (p *Pointer) Mouse(t *page.Tab, kind cdpinput.DispatchMouseEventType, at page.Point, held Buttons) Sent {
	p.note(at)
	return devtools.Send(t.Session, cdpinput.DispatchMouseEvent, mouseEvent(t.OS(), kind, at, held))
}

// Drag sends an event of the left button to the process in which a drag began. DevTools would route
// it by its point, and a slider in a frame would lose the pointer at the frame's edge.
func (p *Pointer) Drag(source *page.Element, kind cdpinput.DispatchMouseEventType, at page.Point) Sent {
	p.note(at)
	root := source
	for root.Owner != nil && root.Owner.Frame.Session == root.Frame.Session {
		root = root.Owner
	}
	if root.Owner != nil {
		at = root.Place.Inward(at)
	}
	event := mouseEvent("", kind, at, Buttons{Button: "left"})
	event.Force = float64(event.Buttons) / 2
	if kind != Move {
		event.ClickCount = 1
	}
	return devtools.Send(root.Frame.Session, cdpinput.DispatchMouseEvent, event)
}

// wheel stands in for cdproto's command, which omits a zero delta that Chrome requires.
var wheel = cdp.Command[wheelParams, page.Empty]{Method: cdpinput.CommandDispatchMouseEvent}

type wheelParams struct {
	Type   cdpinput.DispatchMouseEventType `json:"type"`
	X      float64                         `json:"x"`
	Y      float64                         `json:"y"`
	DeltaX float64                         `json:"deltaX"`
	DeltaY float64                         `json:"deltaY"`
}

// Wheel turns by a distance in pixels of a picture. Unlike its point, that is not scaled for a page
// that a phone has zoomed out.
func Wheel(t *page.Tab, at page.Point, dx, dy float64) Sent {
	detail := t.Display.Detail()
	return devtools.Send(t.Session, wheel, wheelParams{Type: cdpinput.DispatchMouseEventTypeMouseWheel, X: at.X, Y: at.Y, DeltaX: dx / detail, DeltaY: dy / detail})
}

// The things that a finger does, before LiftFinger.
const (
	PutFinger  = cdpinput.DispatchTouchEventTypeTouchStart
	MoveFinger = cdpinput.DispatchTouchEventTypeTouchMove
)

// Touch puts the finger down or moves it.
func (p *Pointer) Touch(t *page.Tab, kind cdpinput.DispatchTouchEventType, at page.Point) Sent {
	p.note(at)
	return devtools.Send(t.Session, cdpinput.DispatchTouchEvent, cdpinput.DispatchTouchEventParams{
		Type: kind, TouchPoints: []*cdpinput.TouchPoint{{X: at.X, Y: at.Y}},
	})
}

// LiftFinger ends a touch.
func LiftFinger(t *page.Tab) Sent {
	return devtools.Send(t.Session, cdpinput.DispatchTouchEvent, cdpinput.DispatchTouchEventParams{
		Type: cdpinput.DispatchTouchEventTypeTouchEnd, TouchPoints: []*cdpinput.TouchPoint{},
	})
}
