package controls

import (
	"context"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// fieldKind is how an element takes text.
type fieldKind string

const (
	lineField fieldKind = "line"
	areaField fieldKind = "area"
	richField fieldKind = "rich"
	// relayField is the hidden input of a code editor or a terminal, which keeps its text elsewhere.
	relayField fieldKind = "relay"
	// keySurface is a canvas or the like, which listens for keys itself.
	keySurface fieldKind = "surface"
	// pickerField is a native date, time, colour or range field.
	pickerField fieldKind = "picker"
	// noField may yet pass the focus on to a field when it is clicked.
	noField fieldKind = "none"
)

// field is what js/inspect says of an element that text is meant for.
type field struct {
	*page.Element `json:"-"`

	// Own is the field itself, where the element is only its label or a part of it.
	Own  int       `json:"id"`
	Kind fieldKind `json:"kind"`
	// Name is what the page calls it.
	Name string `json:"name"`
	// Obstacle is what it is instead of a field that takes text, such as "a button".
	Obstacle string `json:"obstacle"`
	// IsBox is set for one of the boxes of a code, which take a character each.
	IsBox bool `json:"isBox"`
	// IsTerminal is set where keys that move the caret would count as input.
	IsTerminal bool `json:"isTerminal"`
}

// fieldOf asks a function of js/inspect about an element, and refuses what cannot take text.
func (p performer) fieldOf(ctx context.Context, e *page.Element, function string) (field, error) {
	f, err := page.Inspect[field](ctx, e.Frame, function, e.ID)
	f.Element = e.Sibling(f.Own)
	if err == nil && f.Obstacle != "" {
		err = page.Refuse("nothing was typed: %s is %s", p.window.NameOr(f.Name, "that"), f.Obstacle)
	}
	return f, err
}

// focusField returns the field that text is to go into, after a click at the point if there is one.
func (p performer) focusField(ctx context.Context, at *action.Point) (field, error) {
	if at != nil {
		e, err := p.tab.ElementAt(ctx, p.screen.View().ToPage(*at))
		if err != nil {
			return field{}, err
		}
		target, err := p.fieldOf(ctx, e, "fieldAt")
		if err != nil || target.Kind == pickerField {
			return target, err
		}
		if err := p.clickAt(ctx, p.screen.View().ToPage(*at), plainClick); err != nil {
			return field{}, err
		}
		// Masks place their caret, and wrappers pass the focus on, a moment after the click.
		if err := p.tab.AwaitIdle(ctx, p.window.Limits.Focus); err != nil {
			return field{}, err
		}
	}
	focus, err := p.tab.FocusedElement(ctx)
	if err != nil {
		return field{}, err
	}
	f, err := p.fieldOf(ctx, focus, "focusedField")
	switch {
	case err != nil || f.Kind != noField:
		return f, err
	case at == nil:
		return f, page.Refuse("nothing was typed: no field has the focus; give the x and y of one")
	}
	return f, page.Refuse("nothing was typed: that point does not take text, and a click there focused no field")
}
