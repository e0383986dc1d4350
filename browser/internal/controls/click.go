package controls

import (
	"context"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/input"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/poll"
)

var plainClick = input.Buttons{Button: "left", Count: 1}

func (p performer) click(ctx context.Context, a action.Click) error {
	at := p.screen.View().ToPage(a.Point)
	p.screen.ExpectReaction(true)
	how := input.Buttons{Button: a.Button, Count: a.Count, Modifiers: a.Modifiers}
	if a.Seconds > 0 {
		return p.holdPress(ctx, at, how, duration(a.Seconds))
	}
	if err := p.clickAt(ctx, at, how); err != nil || a.Button != "middle" {
		return err
	}
	return p.pasteAfterMiddleClick(ctx, at)
}

// longestTooltip bounds, in bytes, what a hover tells.
const longestTooltip = 300

// hover tells of the tooltip that Chrome would draw outside the page. One that draws its own has taken that away by then.
func (p performer) hover(ctx context.Context, a action.Hover) error {
	at := p.screen.View().ToPage(a.Point)
	if err := p.pointer.Mouse(p.tab, input.Move, at, input.Buttons{}).Err(ctx); err != nil {
		return err
	}
	_, text, err := page.InspectAt[string](ctx, p.tab, at, "tooltipAt")
	if text != "" {
		p.window.Notify(event.Event{Kind: event.Tooltip, Value: p.window.Quote(text, longestTooltip)})
	}
	return err
}

// pressable is what js/inspect says of the subject of a click.
type pressable struct {
	ID        int      `json:"id"`
	Box       page.Box `json:"box"`
	IsControl bool     `json:"isControl"`
	// LeavesField means that the press takes the focus from a field, which may shift the page.
	LeavesField bool `json:"leavesField"`
	// Evader is what the pointer's coming may move, such as an option of a list that scrolls to the active one, or 0.
	Evader int `json:"evader"`
}

func (p performer) clickAt(ctx context.Context, at page.Point, how input.Buttons) error {
	e, subject, err := page.InspectAt[pressable](ctx, p.tab, at, "pressable")
	if err != nil {
		return err
	}
	return p.press(ctx, e, subject, at, how)
}

func (p performer) notePress(e *page.Element, subject pressable) {
	if subject.IsControl {
		p.screen.NotePress(e, subject.Box)
	}
	p.dropHighlight()
	p.screen.WatchCanvas(e)
}

func (p performer) isTap(how input.Buttons) bool {
	return p.tab.Display.Device.Touch && how.Button == "left" && how.Count == 1 && len(how.Modifiers) == 0
}

// press clicks a point that has just been inspected.
func (p performer) press(ctx context.Context, e *page.Element, subject pressable, at page.Point, how input.Buttons) error {
	p.notePress(e, subject)
	if p.isTap(how) {
		return p.tap(ctx, e, at)
	}
	at, err := p.approach(ctx, e, &subject, at, how)
	if err != nil {
		return err
	}
	sent := devtools.Batch{p.pointer.Mouse(p.tab, input.Move, at, input.Buttons{Modifiers: how.Modifiers})}
	for nth := range how.Count {
		how.Count = nth + 1
		sent = append(sent, p.pointer.Mouse(p.tab, input.Press, at, how))
		if subject.LeavesField && subject.IsControl && nth == 0 {
			// If the press fails, so does the release, which must be sent in any case.
			_, sent = sent.Err(ctx), nil
			at = follow(ctx, e, subject, at)
		}
		sent = append(sent, p.pointer.Mouse(p.tab, input.Release, at, how))
	}
	return page.Delivered(sent.Err(ctx))
}

// approach rests the pointer on a subject that may evade it, and returns where that is.
func (p performer) approach(ctx context.Context, e *page.Element, subject *pressable, at page.Point, how input.Buttons) (page.Point, error) {
	if subject.Evader == 0 || p.tab.Display.Device.Touch {
		return at, nil
	}
	type hovering struct {
		ID int        `json:"id"`
		At page.Point `json:"at"`
	}
	rests, err := poll.Until(ctx, p.window.Limits.Opening, page.PollInterval, func() (bool, error) {
		if err := p.pointer.Mouse(p.tab, input.Move, at, input.Buttons{Modifiers: how.Modifiers}).Err(ctx); err != nil {
			return false, err
		}
		state, err := page.Inspect[string](ctx, e.Frame, "afterHover", hovering{subject.Evader, e.Place.Inward(at)})
		if state == "moved" {
			subject.LeavesField = false // Its box is out of date, so it cannot be followed by that.
			at, err = reachOf(ctx, e.Sibling(subject.Evader))
		}
		return state == "stayed", err
	})
	if err == nil && !rests {
		err = page.Refuse("not done: what was at that point moves away whenever the pointer comes")
	}
	return at, err
}

// follow returns where a pressed point has gone. A message that shows on blur can push a button
// away between press and release, and Chrome then fires no click.
func follow(ctx context.Context, e *page.Element, subject pressable, at page.Point) page.Point {
	now, err := page.Inspect[*page.Located](ctx, e.Frame, "locate", subject.ID)
	if err != nil || now == nil || now.Box.W == 0 {
		return at
	}
	return page.Point{X: at.X + (now.Box.X-subject.Box.X)*e.Place.Scale, Y: at.Y + (now.Box.Y-subject.Box.Y)*e.Place.Scale}
}

// tap touches a point of an element, and waits for the click that Chrome makes of it.
func (p performer) tap(ctx context.Context, e *page.Element, at page.Point) error {
	if err := page.Run(ctx, e.Frame, "expectTap", page.Empty{}); err != nil {
		return err
	}
	err := devtools.Batch{p.pointer.Touch(p.tab, input.PutFinger, at), input.LiftFinger(p.tab)}.Err(ctx)
	if err == nil {
		err = page.Run(ctx, e.Frame, "tapped", page.Empty{})
	}
	return page.Delivered(err)
}

// clickElement really clicks an element.
func (p performer) clickElement(ctx context.Context, e *page.Element) error {
	at, err := reachOf(ctx, e)
	if err != nil {
		return err
	}
	return p.clickAt(ctx, at, plainClick)
}

// reachOf returns where a press reaches an element, and scrolls to it only if there is no such place.
func reachOf(ctx context.Context, e *page.Element) (page.Point, error) {
	type reach struct {
		ID     int  `json:"id"`
		Scroll bool `json:"scroll"`
	}
	for _, scroll := range []bool{false, true} {
		spot, err := spotOnPage(ctx, e, "reach", reach{e.ID, scroll})
		if err != nil {
			return page.Point{}, err
		}
		if spot != nil {
			return *spot, nil
		}
	}
	return page.Point{}, errOutOfReach
}

var errOutOfReach = page.Refuse("not done: something covers the control, so it cannot be clicked")

// spotOnPage asks an element's document for a point, and returns where that shows on the page, or nil.
func spotOnPage[A any](ctx context.Context, e *page.Element, function string, argument A) (*page.Point, error) {
	spot, err := page.Inspect[*page.Point](ctx, e.Frame, function, argument)
	for owner := e.Owner; owner != nil && spot != nil; owner = owner.Owner {
		spot, err = spotAround(ctx, owner, *spot)
	}
	return spot, err
}

// spotAround converts a point of a frame to the document around it, or to nil if it does not show there.
func spotAround(ctx context.Context, owner *page.Element, spot page.Point) (*page.Point, error) {
	now, err := page.Inspect[*page.Located](ctx, owner.Frame, "locate", owner.ID)
	if now == nil || now.Inner == nil {
		return nil, err
	}
	spot = now.Inner.Outward(spot)
	if top, err := page.Inspect[*page.Located](ctx, owner.Frame, "at", spot); top == nil || top.ID != owner.ID {
		return nil, err
	}
	return &spot, nil
}
