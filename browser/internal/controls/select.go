package controls

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/form"
	"github.com/fovea-agent/fovea/browser/internal/input"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// mostListPages bounds the scrolling through a list that draws only the options in view.
const mostListPages = 100

// chooser is what js/inspect finds at the point of a select.
type chooser struct {
	ID int `json:"id"`
	// Kind is "native", "datalist", "radio", "scripted" or "none".
	Kind     string `json:"kind"`
	Name     string `json:"name"`
	Disabled bool   `json:"disabled"`
	listing
}

// listing is what a list shows now.
type listing struct {
	Choices []choice `json:"choices"`
	IsOpen  bool     `json:"isOpen"`
	// Search is the text of its search box, if one has the focus.
	Search *string `json:"search"`
}

func (p performer) choose(ctx context.Context, a action.Select) (*form.Entry, error) {
	e, err := p.tab.ElementAt(ctx, p.screen.View().ToPage(a.Point))
	if err != nil {
		return nil, err
	}
	c, err := page.Inspect[chooser](ctx, e.Frame, "chooserAt", e.ID)
	switch {
	case err != nil:
		return nil, err
	case c.Disabled:
		return nil, page.Refuse("nothing was chosen: %s is disabled", p.window.NameOr(c.Name, "that control"))
	case c.Kind == "none":
		return nil, page.Refuse("nothing was chosen: there is no list or radio group at that point; if a click there opens one, click first")
	case c.Kind == "scripted":
		return scriptedList{performer: p, opener: e.Sibling(c.ID), at: p.screen.View().ToPage(a.Point), wasOpen: c.IsOpen}.choose(ctx, a.Option)
	}
	option, err := p.pick(c.Choices, a.Option)
	if err != nil {
		return nil, err
	}
	if c.Kind == "datalist" {
		return p.typeText(ctx, action.Type{Point: &a.Point, Text: option.Label, Replace: true})
	}
	if c.Kind == "radio" {
		entry, err := p.expectChoice(ctx, e.Sibling(option.ID), option.Label)
		if err == nil && !option.Chosen {
			err = p.flip(ctx, entry.Field, toggle{Name: option.Label}, true)
		}
		return entry, page.Delivered(err)
	}
	entry, err := p.expectChoice(ctx, e.Sibling(c.ID), option.Label)
	if err != nil {
		return nil, page.Delivered(err)
	}
	stayed, err := page.Inspect[bool](ctx, e.Frame, "chooseNative", option.ID)
	if err == nil && !stayed {
		return nil, page.Refuse("the page did not keep the option %q", p.window.Quote(option.Label, 100))
	}
	return entry, page.Delivered(err)
}

// scriptedList is a list that the page draws itself, and that is worked as a person would.
type scriptedList struct {
	performer
	opener  *page.Element
	at      page.Point
	wasOpen bool
}

func (l scriptedList) choose(ctx context.Context, label string) (*form.Entry, error) {
	if !l.wasOpen {
		if err := l.clickAt(ctx, l.at, plainClick); err != nil {
			return nil, err
		}
	}
	first, err := l.listing(ctx)
	if err != nil {
		return nil, err
	}
	if !first.IsOpen && first.Search == nil {
		return nil, page.Refuse("nothing was chosen: a click at that point opened no list")
	}
	seen, err := l.bringUp(ctx, first, label)
	if err != nil {
		return nil, err
	}
	option, miss := l.pick(seen, label)
	switch {
	case miss != nil:
		return nil, cmp.Or(l.restore(ctx, first), miss)
	case option.Chosen:
		if err := l.restore(ctx, first); err != nil {
			return nil, err
		}
		return l.expectChoice(ctx, l.opener, option.Label)
	}
	if option, err = l.click(ctx, option); err != nil {
		return nil, err
	}
	entry, err := l.confirm(ctx, option)
	return entry, page.Delivered(err)
}

// click returns the option as it was clicked. A list may draw it anew when it is scrolled to.
func (l scriptedList) click(ctx context.Context, option choice) (choice, error) {
	if err := l.clickElement(ctx, l.opener.Sibling(option.ID)); !errors.Is(err, errOutOfReach) {
		return option, err
	}
	now, err := l.listing(ctx)
	if err == nil {
		option, err = l.pick(now.Choices, option.Label)
	}
	if err != nil {
		return option, err
	}
	return option, l.clickElement(ctx, l.opener.Sibling(option.ID))
}

// listing reads the list once the page has done with it.
func (l scriptedList) listing(ctx context.Context) (listing, error) {
	if err := l.opener.Frame.AwaitPaint(ctx); err != nil {
		return listing{}, err
	}
	if err := l.tab.AwaitIdle(ctx, l.window.Limits.List); err != nil {
		return listing{}, err
	}
	return page.Inspect[listing](ctx, l.opener.Frame, "scriptedList", page.Empty{})
}

// bringUp searches or scrolls until the label is listed, and returns that listing. Failing that, it
// returns all the choices that it came across.
func (l scriptedList) bringUp(ctx context.Context, now listing, label string) ([]choice, error) {
	var seen []choice
	for n := 0; len(labelled(now.Choices, label)) == 0; n++ {
		for _, c := range now.Choices {
			if !slices.ContainsFunc(seen, func(known choice) bool { return known.Label == c.Label }) {
				seen = append(seen, c)
			}
		}
		var more bool
		var err error
		switch {
		case now.Search != nil && n == 0:
			more, err = true, l.search(ctx, *now.Search, label)
		case n < mostListPages:
			more, err = page.Inspect[bool](ctx, l.opener.Frame, "scrollScripted", n == 0)
		}
		if !more || err != nil {
			return seen, err
		}
		if now, err = l.listing(ctx); err != nil {
			return nil, err
		}
	}
	return now.Choices, nil
}

// search replaces the text of the search box.
func (l scriptedList) search(ctx context.Context, old, text string) error {
	if old != "" {
		for _, chord := range []action.Chord{input.SelectAllKey, input.BackspaceKey} {
			if err := input.PressChord(ctx, l.tab, chord); err != nil {
				return err
			}
		}
	}
	return typist{performer: l.performer, text: text}.deliver(ctx, quickly)
}

// restore puts the search box back as it was, and closes the list if it was closed.
func (l scriptedList) restore(ctx context.Context, first listing) error {
	now, err := l.listing(ctx)
	if err == nil && first.Search != nil && now.Search != nil && *now.Search != *first.Search {
		if err = l.search(ctx, *now.Search, *first.Search); err == nil {
			now, err = l.listing(ctx)
		}
	}
	if err != nil || l.wasOpen || !now.IsOpen {
		return err
	}
	if err := input.PressChord(ctx, l.tab, input.EscapeKey); err != nil {
		return err
	}
	if now, err = l.listing(ctx); err != nil || !now.IsOpen {
		return err
	}
	return l.clickElement(ctx, l.opener)
}

func (l scriptedList) confirm(ctx context.Context, option choice) (*form.Entry, error) {
	type result struct {
		Took  bool   `json:"took"`
		Shows string `json:"shows"`
	}
	if err := l.tab.AwaitIdle(ctx, l.window.Limits.List); err != nil {
		return nil, err
	}
	got, err := page.Inspect[result](ctx, l.opener.Frame, "scriptedResult", option)
	switch {
	case err != nil:
		return nil, err
	case !got.Took:
		return nil, page.Refuse("the option %q was clicked, but the list shows %s", l.window.Quote(option.Label, 100), l.window.NameOr(got.Shows, "nothing"))
	}
	return l.expectChoice(ctx, l.opener, option.Label)
}
