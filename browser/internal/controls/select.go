package controls

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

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
	// Kind is "native", "datalist", "radio", "scripted", "toggle" or "none".
	Kind     string `json:"kind"`
	Name     string `json:"name"`
	Disabled bool   `json:"disabled"`
	// TakesSeveral is known only of a native list.
	TakesSeveral bool `json:"takesSeveral"`
	aiming
	listing
}

// listing is what a list shows now.
type listing struct {
	Choices []choice `json:"choices"`
	IsOpen  bool     `json:"isOpen"`
	// Held are the choices that it showed before it was opened.
	Held []string `json:"held"`
	// Search is the text of its search box, if one has the focus.
	Search *string `json:"search"`
}

func (p performer) choose(ctx context.Context, a action.Select) (*form.Entry, error) {
	at := p.screen.View().ToPage(a.Point)
	e, c, err := page.InspectAt[chooser](ctx, p.tab, at, "chooserAt")
	if err == nil && c.IsCell && !c.IsOpen {
		if err = cmp.Or(p.clickInto(ctx, e, at, c.aiming), p.awaitPopup(ctx, e)); err == nil {
			e, c, err = page.InspectAt[chooser](ctx, p.tab, at, "chooserAt")
		}
	}
	switch {
	case err != nil:
		return nil, err
	case c.Disabled:
		return nil, page.Refuse("nothing was chosen: %s is disabled", p.window.NameOr(c.Name, "that control"))
	case c.Kind == "none":
		return nil, page.Refuse("nothing was chosen: there is no list or radio group at that point; if a click there opens one, click first")
	case c.Kind == "toggle":
		return nil, page.Refuse("nothing was chosen: that is a checkbox or switch; use `set`")
	case c.TakesSeveral && a.Option == "":
		if err := page.Run(ctx, e.Frame, "clearNative", c.ID); err != nil {
			return nil, page.Delivered(err)
		}
		entry, err := p.expectChoice(ctx, e.Sibling(c.ID), "")
		return entry, page.Delivered(err)
	case c.Kind == "scripted":
		return scriptedList{performer: p, opener: e.Sibling(c.ID), at: at, aiming: aiming{IsBeside: c.IsBeside}, wasOpen: c.IsOpen}.choose(ctx, a.Option)
	}
	if near, isNear := p.nearMatch(c.Choices, a.Option); isNear {
		entry, err := p.chooseListed(ctx, e, c, a.Point, near)
		if err == nil {
			p.tellNearMatch(a.Option, near)
		}
		return entry, err
	}
	option, err := p.pick(c.Choices, a.Option)
	if err != nil {
		return nil, err
	}
	return p.chooseListed(ctx, e, c, a.Point, option)
}

// chooseListed takes one of the choices of a control that need not be opened to show them.
func (p performer) chooseListed(ctx context.Context, e *page.Element, c chooser, at action.Point, option choice) (*form.Entry, error) {
	if c.Kind == "datalist" {
		return p.typeText(ctx, action.Type{Point: &at, Text: option.Label, Replace: true})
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
	aiming  aiming
	wasOpen bool
}

func (l scriptedList) choose(ctx context.Context, label string) (*form.Entry, error) {
	if strings.TrimSpace(label) == "" {
		return l.clear(ctx)
	}
	first, err := l.open(ctx)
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
	near, isNear := l.nearMatch(seen, label)
	if !isNear || slices.Contains(first.Held, label) {
		return l.take(ctx, first, seen, label)
	}
	// The search for the label may have scrolled its match away, or filtered it out.
	now, err := l.listing(ctx)
	if err == nil {
		seen, err = l.bringUp(ctx, now, near.Label)
	}
	if err != nil {
		return nil, err
	}
	entry, err := l.take(ctx, first, seen, near.Label)
	if err == nil {
		l.tellNearMatch(label, near)
	}
	return entry, err
}

// take clicks the one of the choices that has a label, or else leaves the list as it first was.
func (l scriptedList) take(ctx context.Context, first listing, seen []choice, label string) (_ *form.Entry, err error) {
	option, miss := l.pick(seen, label)
	// A list may leave out what has been chosen.
	if len(l.labelled(seen, label)) == 0 && slices.Contains(first.Held, label) {
		option, miss = choice{Label: label, Chosen: true}, nil
	}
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

func (l scriptedList) open(ctx context.Context) (listing, error) {
	if l.wasOpen {
		return l.listing(ctx)
	}
	first, err := l.clickOpener(ctx)
	if err != nil || first.IsOpen || first.Search != nil {
		return first, err
	}
	if hasClosed, err := page.Inspect[bool](ctx, l.opener.Frame, "restartScripted", page.Empty{}); !hasClosed {
		return first, err
	}
	return l.clickOpener(ctx)
}

func (l scriptedList) clickOpener(ctx context.Context) (listing, error) {
	if err := l.clickInto(ctx, l.opener, l.at, l.aiming); err != nil {
		return listing{}, err
	}
	return l.listing(ctx)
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
	if err := l.awaitPopup(ctx, l.opener); err != nil {
		return listing{}, err
	}
	return page.Inspect[listing](ctx, l.opener.Frame, "scriptedList", page.Empty{})
}

// bringUp searches and scrolls until the label is listed, and returns that listing. Failing that, it
// returns all the choices that it came across.
func (l scriptedList) bringUp(ctx context.Context, now listing, label string) ([]choice, error) {
	// A list may search by other words than its labels, and a label's start brings up those near it.
	var searches []string
	if letters := []rune(label); now.Search != nil {
		searches = slices.Compact([]string{label, string(letters[:min(len(letters), 3)]), ""})
	}
	var seen []choice
	for pages, hasSearched := 0, false; len(l.labelled(now.Choices, label)) == 0; {
		for _, c := range now.Choices {
			if !slices.ContainsFunc(seen, func(known choice) bool { return known.Label == c.Label }) {
				seen = append(seen, c)
			}
		}
		var more bool
		var err error
		if (hasSearched || len(searches) == 0) && pages < mostListPages {
			more, err = page.Inspect[bool](ctx, l.opener.Frame, "scrollScripted", pages == 0)
			pages++
		}
		if !more && err == nil && len(searches) > 0 && now.Search != nil {
			more, err = true, l.search(ctx, *now.Search, searches[0])
			searches, pages, hasSearched = searches[1:], 0, true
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
		if err := l.eraseSearch(ctx); err != nil {
			return err
		}
	}
	return typist{performer: l.performer, text: text}.deliver(ctx, quickly)
}

func (l scriptedList) eraseSearch(ctx context.Context) error {
	if err := input.PressChord(ctx, l.tab, input.SelectAllKey); err != nil {
		return err
	}
	return input.PressChord(ctx, l.tab, input.BackspaceKey)
}

// restore puts the search box back as it was, and closes the list if it was closed.
func (l scriptedList) restore(ctx context.Context, first listing) error {
	now, err := l.listing(ctx)
	if err == nil && first.Search != nil && now.Search != nil && *now.Search != *first.Search {
		if err = l.search(ctx, *now.Search, *first.Search); err == nil {
			_, err = l.listing(ctx)
		}
	}
	if err != nil || l.wasOpen {
		return err
	}
	return l.close(ctx)
}

func (l scriptedList) close(ctx context.Context) error {
	err := l.closePopup(ctx, l.opener, func() (bool, error) {
		return page.Inspect[bool](ctx, l.opener.Frame, "scriptedIsOpen", page.Empty{})
	})
	if err != nil {
		return err
	}
	return page.Run(ctx, l.opener.Frame, "scrollBack", page.Empty{})
}

func (l scriptedList) confirm(ctx context.Context, option choice) (*form.Entry, error) {
	type result struct {
		Took bool `json:"took"`
		// IsHeld is unset where it took as a menu's command does, which may have opened something else.
		IsHeld bool   `json:"isHeld"`
		Shows  string `json:"shows"`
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
	case got.IsHeld && !l.wasOpen:
		if err := l.close(ctx); err != nil {
			return nil, err
		}
	}
	return l.expectChoice(ctx, l.opener, option.Label)
}
