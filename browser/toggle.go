package browser

import (
	"context"

	"github.com/fovea-agent/fovea/browser/action"
)

// toggle is a checkbox, a radio button or a switch.
type toggle struct {
	ID       int    `json:"id"`
	Name     string `json:"name"`
	Checked  bool   `json:"checked"`
	Mixed    bool   `json:"mixed"`
	Disabled bool   `json:"disabled"`
	IsRadio  bool   `json:"isRadio"`
}

func (g toggle) is(checked bool) bool { return g.Checked == checked && !g.Mixed }

var toggleStates = map[bool]string{true: "checked", false: "unchecked"}

func (b *Browser) set(ctx context.Context, t *tab, a action.Set) error {
	e, err := b.elementAt(ctx, t, b.toPage(a.Point))
	if err != nil {
		return err
	}
	g, err := inspect[*toggle](ctx, e.frame, "toggleNear", e.id)
	switch {
	case err != nil:
		return err
	case g == nil:
		return refuse("not done: there is no checkbox, radio button or switch at that point; if it looks like one, click it")
	}
	switch err := b.keep(ctx, e.sibling(g.ID), choiceValue, toggleStates[a.Checked]); {
	case err != nil:
		return err
	case g.is(a.Checked):
	case g.Disabled:
		return refuse("not done: %s is disabled", b.nameOr(g.Name, "that control"))
	case g.IsRadio && !a.Checked:
		return refuse("not done: a radio button is unchecked by choosing another of its group")
	default:
		if err := b.flip(ctx, t, e.sibling(g.ID), *g, a.Checked); err != nil {
			return err
		}
	}
	b.noteEntry(e.sibling(g.ID), toggleStates[a.Checked])
	return nil
}

// flip clicks a toggle and reads it back. One that the page took away in answer has done its work.
func (b *Browser) flip(ctx context.Context, t *tab, e *element, was toggle, checked bool) error {
	if err := b.clickElement(ctx, t, e); err != nil {
		return err
	}
	now, err := inspect[*toggle](ctx, e.frame, "toggle", e.id)
	if now != nil && !now.is(checked) {
		if err = b.awaitIdle(ctx, t, settleLimit); err == nil {
			now, err = inspect[*toggle](ctx, e.frame, "toggle", e.id)
		}
	}
	switch {
	case err != nil || now == nil || now.is(checked):
		return delivered(err)
	case was.Mixed && !now.Mixed:
		return b.flip(ctx, t, e, *now, checked)
	}
	return refuse("%s was clicked, but is not %s", b.nameOr(was.Name, "the control"), toggleStates[checked])
}

// clickElement really clicks an element, and scrolls to it only if it is out of reach.
func (b *Browser) clickElement(ctx context.Context, t *tab, e *element) error {
	type reach struct {
		ID     int  `json:"id"`
		Scroll bool `json:"scroll"`
	}
	for _, scroll := range []bool{false, true} {
		spot, err := inspect[*point](ctx, e.frame, "reach", reach{e.id, scroll})
		for owner := e.owner; owner != nil && spot != nil; owner = owner.owner {
			spot, err = spotAround(ctx, owner, *spot)
		}
		if err != nil {
			return err
		}
		if spot != nil {
			return b.clickAt(ctx, t, *spot, plainPress)
		}
	}
	return errOutOfReach
}

var errOutOfReach = refuse("not done: something covers the control, so it cannot be clicked")

// spotAround converts a point of a frame to the document around it, or to nil if it does not show there.
func spotAround(ctx context.Context, owner *element, spot point) (*point, error) {
	now, err := inspect[*located](ctx, owner.frame, "locate", owner.id)
	if now == nil || now.Portal == nil {
		return nil, err
	}
	spot = now.Portal.outward(spot)
	if top, err := inspect[*located](ctx, owner.frame, "at", spot); top == nil || top.ID != owner.id {
		return nil, err
	}
	return &spot, nil
}
