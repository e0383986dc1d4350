package browser

import (
	"context"
	"errors"
	"time"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/input"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/overlay"
)

// liveInterval is the rest between two live pictures.
const liveInterval = 50 * time.Millisecond

// View is what a person who has taken over is shown. Its text is as the page gave it.
type View struct {
	Frame   *overlay.Frame
	Tabs    []Tab
	Current int
	// Dialog, if set, is open in front of the frame, and waits for a gesture of the kind Answer.
	Dialog *Dialog
	// Refusal is why the last gesture came to nothing, or "".
	Refusal string
}

// Dialog is a question that Chrome puts outside the page.
type Dialog = page.Dialog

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

// takeover is the time for which a person has the browser.
type takeover struct {
	*Browser
	view View
	// scale is the view's pixels to one CSS pixel.
	scale float64
}

// HandOver gives the browser to a person until ctx ends: it performs their gestures in order, and
// shows them the screen as it changes, with secrets masked. Nothing of it is recorded. The caller
// must Look before it acts again. An error means that the browser has failed.
func (b *Browser) HandOver(ctx context.Context, gestures <-chan Gesture, show func(View)) error {
	o := &takeover{Browser: b, view: View{Frame: b.screen.Seen().Frame}, scale: b.screen.View().Scale}
	defer o.takeBack()
	due := time.NewTimer(0)
	defer due.Stop()
	for {
		var err error
		select {
		case gesture := <-gestures:
			err = o.perform(ctx, gesture)
		case <-due.C:
			if err = o.refresh(ctx); err == nil {
				show(o.view)
			}
			due.Reset(liveInterval)
		case <-b.Closed():
			return b.window.Gone()
		case <-ctx.Done():
			for len(gestures) > 0 {
				_ = o.perform(ctx, <-gestures) // The caller's Look meets any failure too.
			}
			return nil
		}
		if err := page.AsGone(err); errors.Is(err, ErrGone) {
			return err
		}
	}
}

// refresh brings the view up to date. While the page cannot answer, its last frame stays.
func (o *takeover) refresh(ctx context.Context) error {
	if o.window.Current().State().Fault != nil {
		return o.window.WhenAnswering(ctx, func(context.Context, *page.Tab) error { return nil }) // That recovers the tab.
	}
	tabs, current, err := o.window.ListTabs(ctx)
	if err != nil {
		return err
	}
	ctx, t, done := o.window.Operation(ctx, o.window.Limits.Live)
	defer done()
	o.view.Tabs, o.view.Current, o.view.Dialog = tabs, current, o.window.ShowDialog()
	if state := t.State(); !state.IsReady || !state.Answers() {
		return nil
	}
	page.AskAll[page.Empty](t, "drawListsInPage", true)
	now, err := t.Probe(ctx)
	if err != nil {
		return err
	}
	frame, err := o.screen.Capture(ctx, t)
	if err == nil {
		o.view.Frame, o.scale = frame, now.Scale
	}
	return err
}

func (o *takeover) takeBack() {
	for _, t := range o.window.Tabs() {
		page.AskAll[page.Empty](t, "drawListsInPage", false)
	}
	o.forms.ForgetWatched()
	o.screen.DropCrops()
	o.screen.EndAction()
}

// perform finishes a gesture even if ctx has ended, since it was made before that. Only the long
// wait for a site is given up.
func (o *takeover) perform(ctx context.Context, g Gesture) (err error) {
	if g.Kind != Visit {
		ctx = context.WithoutCancel(ctx)
	}
	switch g.Kind {
	case Answer:
		_, err = o.Do(ctx, action.Dialog{Accept: g.Accept, Text: &g.Text})
	case Visit:
		_, err = o.Do(ctx, action.Goto{URL: g.Text})
	case GoBack:
		_, err = o.Do(ctx, action.Back{})
	case SwitchTab:
		_, err = o.Do(ctx, action.Tab{Index: g.Count})
	default:
		err = o.forward(ctx, g)
	}
	o.screen.BeginAction(false, false) // A person does not wait for the page to settle.
	if refusal, refused := errors.AsType[*Refusal](err); refused {
		o.view.Refusal = refusal.Reason
	} else if g.Kind != Move {
		o.view.Refusal = ""
	}
	return err
}

// forward passes input to the page as it is, without the checks that a model's actions need.
func (o *takeover) forward(ctx context.Context, g Gesture) error {
	ctx, t, done := o.window.Operation(ctx, o.window.Limits.Live)
	defer done()
	if t.State().Obstacle() != nil {
		return nil
	}
	if g.Kind == Press || g.Kind == Keystroke {
		o.beginAction(action.Click{}) // A submit of theirs may put right one that failed.
	}
	at, held := page.Point{X: g.X / o.scale, Y: g.Y / o.scale}, input.Buttons{Button: g.Button, Count: g.Count, Modifiers: g.Modifiers}
	switch g.Kind {
	case Move:
		o.pointer.Mouse(t, input.Move, at, held)
		return nil
	case Press:
		return o.pointer.Mouse(t, input.Press, at, held).Err(ctx)
	case Release:
		return o.pointer.Mouse(t, input.Release, at, held).Err(ctx)
	case Wheel:
		return input.Wheel(t, at, g.DX, g.DY).Err(ctx)
	case Keystroke:
		chord, err := action.ParseChord(g.Text)
		if err != nil {
			return page.Refuse("%v", err)
		}
		return input.Keystroke(t, input.KeyDown(t.OS(), chord)).Err(ctx)
	case Paste:
		return input.InsertText(t, g.Text).Err(ctx)
	}
	return page.Refuse("%q is not a kind of gesture", g.Kind)
}

// FindFile is that of the Options, and also knows the files that a person has chosen.
func (b *Browser) FindFile(name string) (path string, err error) {
	return b.controls.Files().Find(name)
}
