package controls

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/input"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// scrollAxis is how far an area moved along one axis, and how far it could still go that way.
type scrollAxis struct {
	By   float64 `json:"by"`
	Left float64 `json:"left"`
}

type wheelOrder struct {
	ID int     `json:"id"`
	By float64 `json:"by"`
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

func (p performer) scroll(ctx context.Context, a action.Scroll) error {
	at := p.screen.View().ToPage(a.Point)
	under, err := p.tab.ElementAt(ctx, at)
	if err != nil {
		return err
	}
	isCutOff := false
	for e := under; e != nil; e = e.Owner {
		is, err := page.Inspect[bool](ctx, e.Frame, "watchScroll", wheelOrder{e.ID, a.DY})
		if err != nil {
			return err
		}
		isCutOff = isCutOff || is && e == under
	}
	p.screen.WatchCanvas(under)
	p.screen.AfterSettling(func(ctx context.Context) error { return p.reportScroll(ctx, under) })
	err = devtools.Batch{p.pointer.Mouse(p.tab, input.Move, at, input.Buttons{}), input.Wheel(p.tab, at, a.DX, a.DY)}.Err(ctx)
	if err == nil {
		// The page hears of a scroll in its next frame, and a picture begun before that is taken twice.
		err = under.Frame.AwaitPaint(ctx)
	}
	if err == nil && isCutOff {
		err = p.pushCutOff(ctx, under, a.DY)
	}
	return page.Delivered(err)
}

// pushCutOff scrolls an area that hides text in its overflow, unless the page has answered the wheel itself.
// A person would get there with Tab, or by dragging a selection.
func (p performer) pushCutOff(ctx context.Context, in *page.Element, by float64) error {
	if now, err := p.tab.Probe(ctx); now.Shifted || now.Asking || err != nil {
		return err
	}
	return cmp.Or(page.Run(ctx, in.Frame, "pushCutOff", by/p.screen.View().Scale/in.Place.Scale), in.Frame.AwaitPaint(ctx))
}

func (p performer) reportScroll(ctx context.Context, under *page.Element) error {
	handled := false
	for e := under; e != nil; e = e.Owner {
		result, err := page.Inspect[scrollResult](ctx, e.Frame, "scrolled", page.Empty{})
		if err != nil {
			return err
		}
		if moved := result.Moved; moved != nil {
			scale := p.screen.View().Scale * e.Place.Scale
			p.window.Notify(event.Event{Kind: event.Scrolled, Detail: strings.TrimSuffix(moved.Y.describe("down", "up", scale)+moved.X.describe("right", "left", scale), " and ")})
			return nil
		}
		handled = handled || result.Handled
	}
	switch now, err := p.tab.Probe(ctx); {
	case err != nil:
		return err
	case handled:
		p.window.Notify(event.Event{Kind: event.WheelHandled})
	case now.Reacted:
		p.window.Notify(event.Event{Kind: event.WheelMaybeHandled})
	default:
		p.window.Notify(event.Event{Kind: event.NotScrolled})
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
