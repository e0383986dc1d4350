package browser

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/gesture"
	"github.com/fovea-agent/fovea/browser/internal/input"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/overlay"
)

const (
	// liveInterval is the rest between two live pictures, and echoInterval that after a key or a press.
	liveInterval = 50 * time.Millisecond
	echoInterval = 5 * time.Millisecond
	// idleInterval takes their place once neither the person nor the picture has stirred for idleAfter.
	idleInterval = 300 * time.Millisecond
	idleAfter    = 2 * time.Second
	// longestStill is how long the picture may stand while gestures queue up.
	longestStill = 250 * time.Millisecond
	// restInterval is how long the second half of a double click, or more of the wheel, may take to come.
	restInterval = 300 * time.Millisecond
)

// View is what a person who has the browser is shown. Its text is as the page gave it.
type View struct {
	Frame   *overlay.Frame
	Tabs    []Tab
	Current int
	// Dialog, if set, is open in front of the frame, and waits for a gesture of the kind Answer.
	Dialog *Dialog
	// Offer, if set, waits for one of the kind Choose.
	Offer *gesture.Offer
	// IsBusy is set from a deed until the page has answered it. Gestures wait meanwhile.
	IsBusy bool
	// Refusal is why the last gesture came to nothing, or "".
	Refusal string
}

// Dialog is a question that Chrome puts outside the page.
type Dialog = page.Dialog

// Namer returns the targets of an action as they are now.
type Namer func(context.Context, action.Action) ([]action.Sighting, error)

// Hand is a person's mouse and keyboard on a Browser. Its methods are called one at a time with the Browser's.
type Hand struct {
	*Browser
	gestures <-chan gesture.Gesture
	show     func(View)
	view     View
	state    gesture.State
	// deeds have yet to be returned, and again is the gesture that is read after them.
	deeds []gesture.Deed
	again *gesture.Gesture
	// worked is the control of the latest entry.
	worked *page.Element
	// hasActed is set from a deed that was not done yet until the page has been looked over again.
	hasActed bool
	offers   int
	// stirred is when the person or the picture last did, and pictured when that was last taken.
	stirred, pictured time.Time
	// looked is the picture of the last Look that the view has taken in.
	looked *overlay.Frame
	// pointed is the point of the last deed that had one, and next that of the deed in hand.
	pointed, next action.Point
}

// Hand takes a person's gestures, and shows them the screen as it changes, with secrets masked.
func (b *Browser) Hand(gestures <-chan gesture.Gesture, show func(View)) *Hand {
	b.forms.ForgetWatched()
	return &Hand{Browser: b, gestures: gestures, show: show, hasActed: true}
}

// Refuse tells the person why their last deed has failed, and drops what was to follow from it.
func (h *Hand) Refuse(why string) {
	h.view.Refusal, h.state, h.deeds, h.again = why, h.state.Refused(), nil, nil
}

// Heed takes in what came of the last deed.
func (h *Hand) Heed(events []event.Event) {
	for _, e := range events {
		if e.Kind == event.FileAsked {
			h.state = h.state.AskedForFile()
		}
	}
}

// Next gives the person the browser until their gestures come to a deed. One that is not done, the caller
// must perform after a Look. A password in it is a secret by then. Once ctx has ended, Next returns what the
// person had begun, then an order to Finish. An error means that the browser has failed.
func (h *Hand) Next(ctx context.Context, name Namer) (gesture.Deed, error) {
	lasting := context.WithoutCancel(ctx) // A gesture that has been made is finished.
	picture, rest := time.NewTimer(0), time.NewTimer(restInterval)
	defer picture.Stop()
	defer rest.Stop()
	h.view.Frame, h.stirred, h.pictured = h.latestFrame(), time.Now(), time.Now()
	for isIdle := false; len(h.deeds) == 0; {
		g, isMade := gesture.Gesture{}, true
		switch {
		case h.again != nil:
			g, h.again = *h.again, nil
		case len(h.gestures) > 0 && time.Since(h.pictured) > longestStill:
			isMade = false
		case len(h.gestures) > 0:
			g = <-h.gestures
		default:
			select {
			case g = <-h.gestures:
			case <-rest.C:
				g.Kind = gesture.Rest
			case <-ctx.Done():
				g.Kind = gesture.Finish
			case <-h.Closed():
				return gesture.Deed{}, h.window.Gone()
			case <-picture.C:
				isMade = false
			}
		}
		var err error
		if !isMade {
			if err = h.refresh(lasting); err == nil && h.view.Frame != nil {
				h.show(h.view)
			}
			isIdle, h.pictured = time.Since(h.stirred) > idleAfter, time.Now()
			picture.Reset(map[bool]time.Duration{false: liveInterval, true: idleInterval}[isIdle])
		} else {
			err, h.stirred = h.read(lasting, g, name), time.Now()
			if g.Kind != gesture.Move || isIdle {
				picture.Reset(echoInterval)
			}
			if isIdle = false; g.Kind != gesture.Move && h.state.AwaitsRest() {
				rest.Reset(restInterval)
			}
		}
		if err := page.AsGone(err); errors.Is(err, ErrGone) {
			return gesture.Deed{}, err
		}
	}
	d := h.deeds[0]
	h.deeds, h.hasActed = h.deeds[1:], h.hasActed || d.Action != nil && !d.IsDone
	if h.pointed = h.next; d.Action != nil {
		if at, points := action.PointOf(d.Action); points {
			h.next = at
		}
	}
	if d.IsDone && d.Action != nil && action.Has(d.Action, action.Enters) && h.refresh(lasting) == nil && h.view.Frame != nil {
		h.show(h.view) // They may be asked about the entry, and must see all of it.
	}
	if !d.IsDone && h.view.Frame != nil {
		h.view.IsBusy, h.view.Offer = true, nil
		h.show(h.view)
		h.view.IsBusy = false
	}
	h.forms.ForgetWatched() // A person changes what they have entered on purpose.
	return d, nil
}

// latestFrame is that of a Look since the last deed, or else the view's own.
func (h *Hand) latestFrame() *overlay.Frame {
	if seen := h.screen.Seen().Frame; seen != h.looked {
		h.looked = seen
		return seen
	}
	return h.view.Frame
}

// refresh brings the view up to date. While the page cannot answer, its last frame stays.
func (h *Hand) refresh(ctx context.Context) error {
	if h.window.Current().State().Fault != nil {
		return h.window.WhenAnswering(ctx, func(context.Context, *page.Tab) error { return nil }) // That recovers the tab.
	}
	tabs, current, err := h.window.ListTabs(ctx)
	if err != nil {
		return err
	}
	ctx, t, done := h.window.Operation(ctx, h.window.Limits.Live)
	defer done()
	h.view.Tabs, h.view.Current, h.view.Dialog, h.view.Offer = tabs, current, h.window.ShowDialog(), h.state.Offer()
	if offer := h.view.Offer; offer != nil && offer.Number == 0 {
		h.offers++
		offer.Number = h.offers
	}
	if state := t.State(); !state.IsReady || !state.Answers() {
		return nil
	}
	h.watch(ctx, t)
	frame, err := h.screen.Capture(ctx, t)
	if err == nil && (h.view.Frame == nil || !bytes.Equal(frame.Bytes(), h.view.Frame.Bytes())) {
		h.view.Frame, h.stirred = frame, time.Now()
	}
	return err
}

// watch has each document note what it shows, so that what a gesture brings up is known for new.
// It waits for them, since input takes another way into a page and could overtake it.
func (h *Hand) watch(ctx context.Context, t *page.Tab) {
	if asked := page.AskAll[page.Empty](t, "watchHand", h.hasActed); h.hasActed {
		_ = asked.Each(ctx, func(*page.Frame, page.Empty) {}) // The gesture meets any failure too.
	}
	h.hasActed = false
}

// read passes a gesture to the page, or makes deeds of it.
func (h *Hand) read(ctx context.Context, g gesture.Gesture, name Namer) error {
	on, element, held, err := h.inspect(ctx, g, name)
	if err != nil {
		return err
	}
	before := h.state
	var r gesture.Reading
	if h.state, r = h.state.Read(g, on, held); r.Again {
		h.again = &g
	}
	if r.Refusal != "" || g.Kind != gesture.Move && g.Kind != gesture.Release && g.Kind != gesture.Rest {
		h.view.Refusal = r.Refusal
	}
	if g.Kind == gesture.Choose && g.Path != "" {
		h.controls.Give(g.Path)
	}
	for _, d := range r.Deeds {
		h.deeds = append(h.deeds, h.complete(ctx, d))
	}
	if before.IsWorking() && !h.state.IsWorking() {
		page.Ask[page.Empty](h.worked.Frame, "endHand", page.Empty{})
	}
	if r.Begins {
		h.worked = element
		if on.Use != gesture.Scrollbar {
			h.beginAction(action.Type{})
		}
		page.Ask[page.Empty](element.Frame, "beginHand", struct {
			ID      int  `json:"id"`
			Secret  bool `json:"secret"`
			Scrolls bool `json:"scrolls"`
		}{element.ID, on.IsPassword, on.Use == gesture.Scrollbar})
	}
	if !r.Forward {
		return nil
	}
	return h.forward(ctx, g, r.Begins || !before.AwaitsRest() && g.Kind == gesture.Wheel)
}

// forward passes input to the page as it is. isFirst is set if it begins an entry or a scroll.
func (h *Hand) forward(ctx context.Context, g gesture.Gesture, isFirst bool) error {
	ctx, t, done := h.window.Operation(ctx, h.window.Limits.Live)
	defer done()
	if t.State().Obstacle() != nil {
		return nil
	}
	if h.hasActed {
		h.watch(ctx, t)
	}
	if isFirst {
		h.screen.BeginAction(g.Kind == gesture.Wheel, false) // A person does not wait for an entry to settle.
		t.MarkStart()
	}
	if g.Kind == gesture.Press || g.Kind == gesture.Keystroke {
		page.AskAll[page.Empty](t, "holdNativeControls", page.Empty{})
	}
	if g.Kind != gesture.Move {
		defer h.screen.EndAction()
		h.aim.Disturb()
	}
	at, held := h.screen.View().ToPage(g.Point()), input.Buttons{Button: g.Button, Count: g.Count, Modifiers: g.Modifiers}
	switch g.Kind {
	case gesture.Press:
		return h.pointer.Mouse(t, input.Press, at, held).Err(ctx)
	case gesture.Release:
		return h.pointer.Mouse(t, input.Release, at, held).Err(ctx)
	case gesture.Wheel:
		return input.Wheel(t, at, g.DX, g.DY).Err(ctx)
	case gesture.Keystroke:
		chord, _ := action.ParseChord(g.Text) // It has been read.
		return input.Keystroke(t, input.KeyDown(t.OS(), chord)).Err(ctx)
	case gesture.Paste:
		return input.InsertText(t, g.Text).Err(ctx)
	}
	h.pointer.Mouse(t, input.Move, at, held)
	return nil
}

// Unhover takes the pointer back to where a replay would have it, which comes to a target only to press it.
// isInHand means that the target is that of the deed which Next has just returned.
func (h *Hand) Unhover(ctx context.Context, isInHand bool) error {
	at := h.next
	if isInHand {
		at = h.pointed
	}
	err := h.screen.Consult(ctx, func(ctx context.Context, t *page.Tab) error {
		h.screen.BeginAction(true, false)
		defer h.screen.EndAction()
		t.MarkStart()
		return h.pointer.Mouse(t, input.Move, h.screen.View().ToPage(at), input.Buttons{}).Err(ctx)
	})
	if errors.Is(err, ErrUnanswered) {
		return nil
	}
	return err
}

// Rewind puts the control of the last deed, which CanRewind, back as it was before the person worked it.
func (h *Hand) Rewind(ctx context.Context) error {
	err := h.screen.Consult(ctx, func(ctx context.Context, _ *page.Tab) error {
		return page.Run(ctx, h.worked.Frame, "rewindHand", h.worked.ID)
	})
	if errors.Is(err, ErrUnanswered) {
		return nil // The action meets that too.
	}
	return err
}

// FindFile is that of the Options, and also knows the files that a person has chosen.
func (b *Browser) FindFile(name string) (path string, err error) {
	return b.controls.Files().Find(name)
}
