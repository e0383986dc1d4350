package browser

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/fovea-agent/fovea/browser/action"
)

const (
	// listLimit is how long a scripted list may take to fetch its options.
	listLimit = 5 * time.Second
	// mostListPages bounds the scrolling through a list that draws only the options in view.
	mostListPages = 100
)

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

func (b *Browser) choose(ctx context.Context, t *tab, a action.Select) error {
	e, err := b.elementAt(ctx, t, b.toPage(a.Point))
	if err != nil {
		return err
	}
	c, err := inspect[chooser](ctx, e.frame, "chooserAt", e.id)
	switch {
	case err != nil:
		return err
	case c.Disabled:
		return refuse("nothing was chosen: %s is disabled", b.nameOr(c.Name, "that control"))
	case c.Kind == "none":
		return refuse("nothing was chosen: there is no list or radio group at that point; if a click there opens one, click first")
	case c.Kind == "scripted":
		return scriptedList{browser: b, tab: t, opener: e.sibling(c.ID), at: b.toPage(a.Point), wasOpen: c.IsOpen}.choose(ctx, a.Option)
	}
	option, err := b.pick(c.Choices, a.Option)
	if err != nil {
		return err
	}
	switch c.Kind {
	case "datalist":
		return b.typeText(ctx, t, action.Type{Point: &a.Point, Text: option.Label, Replace: true})
	case "radio":
		c.ID = option.ID
		if err = b.keep(ctx, e.sibling(c.ID), choiceValue, option.Label); err == nil && !option.Chosen {
			err = b.flip(ctx, t, e.sibling(c.ID), toggle{Name: option.Label}, true)
		}
	default:
		if err := b.keep(ctx, e.sibling(c.ID), choiceValue, option.Label); err != nil {
			return err
		}
		var stayed bool
		if stayed, err = inspect[bool](ctx, e.frame, "chooseNative", option.ID); err == nil && !stayed {
			return refuse("the page did not keep the option %q", b.quote(option.Label, 100))
		}
	}
	if err == nil {
		b.noteEntry(e.sibling(c.ID), option.Label)
	}
	return delivered(err)
}

// scriptedList is a list that the page draws itself, and that is worked as a person would.
type scriptedList struct {
	browser *Browser
	tab     *tab
	opener  *element
	at      point
	wasOpen bool
}

func (l scriptedList) choose(ctx context.Context, label string) error {
	b := l.browser
	if !l.wasOpen {
		if err := b.clickAt(ctx, l.tab, l.at, plainPress); err != nil {
			return err
		}
	}
	first, err := l.listing(ctx)
	if err != nil {
		return err
	}
	if !first.IsOpen && first.Search == nil {
		return refuse("nothing was chosen: a click at that point opened no list")
	}
	seen, err := l.seek(ctx, first, label)
	if err != nil {
		return err
	}
	option, miss := b.pick(seen, label)
	switch {
	case miss != nil:
		return cmp.Or(l.restore(ctx, first), miss)
	case option.Chosen:
		return cmp.Or(l.restore(ctx, first), b.keep(ctx, l.opener, choiceValue, option.Label))
	}
	if option, err = l.click(ctx, option); err != nil {
		return err
	}
	return delivered(l.confirm(ctx, option))
}

// click returns the option as it was clicked. A list may draw it anew when it is scrolled to.
func (l scriptedList) click(ctx context.Context, option choice) (choice, error) {
	b := l.browser
	if err := b.clickElement(ctx, l.tab, l.opener.sibling(option.ID)); !errors.Is(err, errOutOfReach) {
		return option, err
	}
	now, err := l.listing(ctx)
	if err == nil {
		option, err = b.pick(now.Choices, option.Label)
	}
	if err != nil {
		return option, err
	}
	return option, b.clickElement(ctx, l.tab, l.opener.sibling(option.ID))
}

// listing reads the list once the page has done with it.
func (l scriptedList) listing(ctx context.Context) (listing, error) {
	if _, err := inspect[empty](ctx, l.opener.frame, "nextFrame", empty{}); err != nil {
		return listing{}, err
	}
	if err := l.browser.awaitIdle(ctx, l.tab, listLimit); err != nil {
		return listing{}, err
	}
	return inspect[listing](ctx, l.opener.frame, "scriptedList", empty{})
}

// seek searches or scrolls until the label is listed, and returns that listing. Failing that, it
// returns all the choices that it came across.
func (l scriptedList) seek(ctx context.Context, now listing, label string) ([]choice, error) {
	var seen []choice
	for page := 0; len(labelled(now.Choices, label)) == 0; page++ {
		for _, c := range now.Choices {
			if !slices.ContainsFunc(seen, func(known choice) bool { return known.Label == c.Label }) {
				seen = append(seen, c)
			}
		}
		var more bool
		var err error
		switch {
		case now.Search != nil && page == 0:
			more, err = true, l.search(ctx, *now.Search, label)
		case page < mostListPages:
			more, err = inspect[bool](ctx, l.opener.frame, "scrollScripted", page == 0)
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
		for _, chord := range []action.Chord{selectAllKey, backspaceKey} {
			if err := pressChord(ctx, l.tab, chord); err != nil {
				return err
			}
		}
	}
	return typist{browser: l.browser, tab: l.tab, text: text}.deliver(ctx, quickly)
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
	if err := pressChord(ctx, l.tab, escapeKey); err != nil {
		return err
	}
	if now, err = l.listing(ctx); err != nil || !now.IsOpen {
		return err
	}
	return l.browser.clickElement(ctx, l.tab, l.opener)
}

func (l scriptedList) confirm(ctx context.Context, option choice) error {
	type result struct {
		Took  bool   `json:"took"`
		Shows string `json:"shows"`
	}
	b := l.browser
	if err := b.awaitIdle(ctx, l.tab, listLimit); err != nil {
		return err
	}
	got, err := inspect[result](ctx, l.opener.frame, "scriptedResult", option)
	switch {
	case err != nil:
		return err
	case !got.Took:
		return refuse("the option %q was clicked, but the list shows %s", b.quote(option.Label, 100), b.nameOr(got.Shows, "nothing"))
	}
	b.noteEntry(l.opener, option.Label)
	return b.keep(ctx, l.opener, choiceValue, option.Label)
}
