package browser

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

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
	// Moved is nil if no area of the document did.
	Moved *struct {
		X scrollAxis `json:"x"`
		Y scrollAxis `json:"y"`
	} `json:"moved"`
	// Handled means that the page kept the wheel event from Chrome.
	Handled bool `json:"handled"`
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
	b.watchCanvas(under)
	b.last.report = func(ctx context.Context) error { return b.reportScroll(ctx, t, under) }
	// Unlike its point, a wheel's distance is not scaled for a page that a phone has zoomed out.
	by := point{a.DX / t.display.detail(), a.DY / t.display.detail()}
	err = devtools.Batch{
		b.moveTo(t, at, 0),
		devtools.Send(t.session, wheel, wheelParams{Type: input.DispatchMouseEventTypeMouseWheel, X: at.X, Y: at.Y, DeltaX: by.X, DeltaY: by.Y}),
	}.Err(ctx)
	if err == nil {
		// The page hears of a scroll in its next frame, and a picture begun before that is taken twice.
		_, err = inspect[empty](ctx, under.frame, "nextFrame", empty{})
	}
	return delivered(err)
}

func (b *Browser) reportScroll(ctx context.Context, t *tab, under *element) error {
	handled := false
	for e := under; e != nil; e = e.owner {
		result, err := inspect[scrollResult](ctx, e.frame, "scrolled", empty{})
		if err != nil {
			return err
		}
		if moved := result.Moved; moved != nil {
			scale := b.view.scale * e.place.Scale
			b.notify(event.Event{Kind: event.Scrolled, Detail: strings.TrimSuffix(moved.Y.describe("down", "up", scale)+moved.X.describe("right", "left", scale), " and ")})
			return nil
		}
		handled = handled || result.Handled
	}
	switch now, err := b.probe(ctx, t); {
	case err != nil:
		return err
	case handled:
		b.notify(event.Event{Kind: event.WheelHandled})
	case now.Reacted:
		b.notify(event.Event{Kind: event.WheelMaybeHandled})
	default:
		b.notify(event.Event{Kind: event.NotScrolled})
	}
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
