package controls

import (
	"cmp"
	"context"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/form"
	"github.com/fovea-agent/fovea/browser/internal/page"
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

func (p performer) set(ctx context.Context, a action.Set) (*form.Entry, error) {
	e, err := p.tab.ElementAt(ctx, p.screen.View().ToPage(a.Point))
	if err != nil {
		return nil, err
	}
	g, err := page.Inspect[*toggle](ctx, e.Frame, "toggleNear", e.ID)
	if g == nil {
		return nil, cmp.Or(err, page.Refuse("not done: there is no checkbox, radio button or switch at that point; if it looks like one, click it"))
	}
	entry, err := p.expectChoice(ctx, e.Sibling(g.ID), form.Tick(a.Checked))
	switch {
	case err != nil, g.is(a.Checked):
		return entry, err
	case g.Disabled:
		return nil, page.Refuse("not done: %s is disabled", p.window.NameOr(g.Name, "that control"))
	case g.IsRadio && !a.Checked:
		return nil, page.Refuse("not done: a radio button is unchecked by choosing another of its group")
	}
	return entry, p.flip(ctx, entry.Field, *g, a.Checked)
}

// flip clicks a toggle and reads it back. One that the page took away in answer has done its work.
func (p performer) flip(ctx context.Context, e *page.Element, was toggle, checked bool) error {
	if err := p.clickElement(ctx, e); err != nil {
		return err
	}
	now, err := page.Inspect[*toggle](ctx, e.Frame, "toggle", e.ID)
	if now != nil && !now.is(checked) {
		// Chrome may acknowledge a click before a frame of another process has had it.
		if _, err = page.Inspect[page.Empty](ctx, e.Frame, "nextFrame", page.Empty{}); err == nil {
			err = p.tab.AwaitIdle(ctx, p.window.Limits.Settle)
		}
		if err == nil {
			now, err = page.Inspect[*toggle](ctx, e.Frame, "toggle", e.ID)
		}
	}
	switch {
	case err != nil || now == nil || now.is(checked):
		return page.Delivered(err)
	case was.Mixed && !now.Mixed:
		return p.flip(ctx, e, *now, checked)
	}
	return page.Refuse("%s was clicked, but is not %s", p.window.NameOr(was.Name, "the control"), form.Tick(checked))
}
