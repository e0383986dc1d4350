package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/gesture"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// handControl and handHeld are as js/inspect has them, in their own document's coordinates.
type (
	handControl struct {
		gesture.Control
		Element int         `json:"id"`
		Spot    *page.Point `json:"at"`
		Hovered *page.Point `json:"opener"`
	}
	handHeld struct {
		gesture.Held
		Element int         `json:"id"`
		Spot    *page.Point `json:"at"`
	}
)

// inspect finds what a gesture is about. A page that cannot answer has no control, and has lost the one in hand.
func (h *Hand) inspect(ctx context.Context, g gesture.Gesture, name Namer) (on gesture.Control, e *page.Element, held gesture.Held, err error) {
	isKey, isWorking := g.Kind == gesture.Keystroke || g.Kind == gesture.Paste, h.state.IsWorking()
	isAimed := g.Kind == gesture.Press || g.Kind == gesture.Put || g.Kind == gesture.Wheel && isWorking
	if g.Kind == gesture.Move || g.Kind == gesture.Rest || !isKey && !isAimed && !isWorking {
		return on, nil, held, nil
	}
	held.IsGone = true
	err = h.screen.Consult(ctx, func(ctx context.Context, t *page.Tab) (err error) {
		if h.hasActed {
			h.watch(ctx, t)
		}
		if isWorking {
			held = h.readHeld(ctx)
		}
		var found handControl
		if isKey {
			e, found, err = page.InspectFocus[handControl](ctx, t, "handFocus")
		} else if isAimed {
			e, found, err = page.InspectAt[handControl](ctx, t, h.screen.View().ToPage(g.Point()), "handAt")
		}
		if err == nil && e != nil {
			on, e = h.controlOf(found, e), e.Sibling(found.Element)
		}
		return err
	})
	if errors.Is(err, ErrUnanswered) {
		return gesture.Control{}, nil, held, nil
	}
	if isAimed {
		on.At = new(g.Point())
	}
	if err != nil || isWorking {
		return on, e, held, err
	}
	// Only what the page is about to have at once must be named now.
	switch _, r := h.state.Read(g, on, held); {
	case !r.Forward, on.Use == gesture.Scrollbar:
	case on.At != nil && (r.Begins || isAimed):
		on.Named, err = name(ctx, namedAs(on))
	default:
		on.Named, err = name(ctx, action.Key{Keys: g.Text})
	}
	return on, e, held, err
}

func namedAs(on gesture.Control) action.Action {
	switch on.Use {
	case gesture.Radio, gesture.NativeList, gesture.List:
		return action.Select{Point: *on.At}
	}
	return action.Type{Point: on.At}
}

func (h *Hand) controlOf(found handControl, in *page.Element) gesture.Control {
	on := found.Control
	on.ID, on.At, on.Opener = fmt.Sprint(in.Frame.Document(), found.Element), h.onScreen(in, found.Spot), h.onScreen(in, found.Hovered)
	on.Name = h.window.Quote(on.Name, longestName)
	if offer := on.Offer; offer != nil {
		box := h.screen.View().ToScreen(in, page.Box{Point: page.Point{X: offer.Box.X, Y: offer.Box.Y}, W: offer.Box.W, H: offer.Box.H})
		offer.Box = action.Box{X: float64(box.Min.X), Y: float64(box.Min.Y), W: float64(box.Dx()), H: float64(box.Dy())}
	}
	// A puzzle that proves a person is there must be seen to move.
	if owner := in.Owner; on.Use == "" && owner != nil && owner.Frame.Origin != in.Frame.Origin {
		on.Use = gesture.Surface
	}
	return on
}

func (h *Hand) readHeld(ctx context.Context) gesture.Held {
	found, err := page.Inspect[handHeld](ctx, h.worked.Frame, "readHand", page.Empty{})
	if err != nil || found.IsGone {
		return gesture.Held{IsGone: true}
	}
	h.worked, found.At = h.worked.Sibling(found.Element), h.onScreen(h.worked, found.Spot)
	return found.Held
}

func (h *Hand) onScreen(in *page.Element, at *page.Point) *action.Point {
	if at == nil {
		return nil
	}
	box := h.screen.View().ToScreen(in, page.Box{Point: *at, W: 1, H: 1})
	return &action.Point{X: float64(box.Min.X), Y: float64(box.Min.Y)}
}

// complete makes a secret of a password, and notes what a scroll has caused.
func (h *Hand) complete(ctx context.Context, d gesture.Deed) gesture.Deed {
	secrets := h.window.Secrets
	text, _ := action.TextOf(d.Action)
	switch open := h.window.Dialog(); d.Action.(type) {
	case action.Scroll:
		d.Caused, _ = h.Consequences(ctx) // The next look meets any failure too.
	case action.Dialog:
		if user, password, _ := strings.Cut(text, ":"); open != nil && open.Kind == event.Login && password != "" && !secrets.Uses(password) {
			d.Action = action.WithText(d.Action, user+":"+secrets.Learn(password, open.Origin))
		}
	case action.Type:
		switch {
		case !d.IsDone:
		case secrets.Uses(text) && d.CanRewind: // The person has typed a secret's name.
			d.IsDone = false
		case d.On.IsPassword && strings.TrimSpace(text) != "":
			d.Action, d.CanRewind = action.WithText(d.Action, secrets.Learn(text, h.worked.Frame.Origin)), false
			h.forms.NotePassword()
		}
	}
	if d.On.IsPassword {
		d.On.Value = ""
	}
	return d
}

// Vouch has the next Aim hold a deed to the control that the person pressed, and not to a picture, which their
// pointer keeps changing. It is a *Refusal if another has taken its place.
func (h *Hand) Vouch(ctx context.Context, d gesture.Deed) error {
	h.aim.Disturb()
	if _, err := h.Fingerprints(ctx, d.Action, nil); err != nil {
		return err
	}
	points := action.Pressed(d.Action)
	if len(points) == 0 || d.On.ID == "" || d.On.Named != nil || d.On.Use == gesture.Option {
		return nil
	}
	return h.consult(ctx, func(ctx context.Context, t *page.Tab) error {
		e, found, err := page.InspectAt[handControl](ctx, t, h.screen.View().ToPage(points[0]), "handAt")
		if err == nil && found.Words != d.On.Words && h.controlOf(found, e).ID != d.On.ID {
			return &Refusal{Reason: "not done: the page moved just as you pressed; try again", Stale: true}
		}
		return err
	})
}
