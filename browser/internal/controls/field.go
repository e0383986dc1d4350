package controls

import (
	"context"
	"errors"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/input"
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
	// sliderField is one that the page draws itself, and sectionedField a date whose parts each take their own keys.
	sliderField    fieldKind = "slider"
	sectionedField fieldKind = "sections"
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
	// MayOpenCalendar is set for a control that takes no keys, but may take a day by clicks.
	MayOpenCalendar bool `json:"mayOpenCalendar"`
	// Suggests is set for the text box of a list.
	Suggests bool `json:"suggests"`
	aiming
	// IsBox is set for one of the boxes of a code, which take a character each.
	IsBox bool `json:"isBox"`
	// IsTerminal is set where keys that move the caret would count as input.
	IsTerminal bool `json:"isTerminal"`
}

// aiming is how a point stands to the control that it means.
type aiming struct {
	// IsBeside is set if the point is in the control's box but not on it, and so perhaps on a chip.
	IsBeside bool `json:"isBeside"`
	// IsCell is set for a cell of a grid, which shows its control on a double click.
	IsCell bool `json:"isCell"`
}

// clickInto gives the focus to the control that a point means, or opens it.
func (p performer) clickInto(ctx context.Context, control *page.Element, at page.Point, how aiming) error {
	if how.IsCell {
		return p.clickAt(ctx, at, input.Buttons{Button: "left", Count: 2})
	}
	if how.IsBeside {
		if err := p.clickElement(ctx, control); !errors.Is(err, errOutOfReach) {
			return err
		}
	}
	return p.clickAt(ctx, at, plainClick)
}

// accept completes the field that an element belongs to, and refuses one that cannot take text.
func (p performer) accept(f field, e *page.Element) (field, error) {
	if f.Element = e.Sibling(f.Own); f.Obstacle != "" {
		return f, page.Refuse("nothing was typed: %s is %s", p.window.NameOr(f.Name, "that"), f.Obstacle)
	}
	return f, nil
}

// isWorkedAsAWhole reports whether a click would not place a caret in it, and could change its value.
func (f field) isWorkedAsAWhole() bool {
	return f.Kind == pickerField || f.Kind == sliderField || f.Kind == sectionedField
}

// clickField returns the field that a point means, and clicks into it unless it is worked as a whole.
func (p performer) clickField(ctx context.Context, at page.Point) (field, error) {
	type sighting struct {
		Field   field     `json:"field"`
		Subject pressable `json:"subject"`
	}
	e, seen, err := page.InspectAt[sighting](ctx, p.tab, at, "fieldToPress")
	if err != nil {
		return field{}, err
	}
	target, err := p.accept(seen.Field, e)
	switch {
	case err != nil || target.isWorkedAsAWhole():
		return target, err
	case target.aiming == aiming{}:
		err = p.press(ctx, e, seen.Subject, at, plainClick)
	default:
		err = p.clickInto(ctx, target.Element, at, target.aiming)
	}
	if err != nil {
		return field{}, err
	}
	// Masks place their caret, and wrappers pass the focus on, a moment after the click.
	if err := p.tab.AwaitIdle(ctx, p.window.Limits.Focus); err != nil {
		return field{}, err
	}
	return target, nil
}

// focusField returns the field that text is to go into, after a click at the point if there is one.
func (p performer) focusField(ctx context.Context, at *action.Point) (field, error) {
	if at != nil {
		if target, err := p.clickField(ctx, p.screen.View().ToPage(*at)); err != nil || target.isWorkedAsAWhole() {
			return target, err
		}
	}
	focus, f, err := page.InspectFocus[field](ctx, p.tab, "focusedField")
	if err != nil {
		return field{}, err
	}
	f, err = p.accept(f, focus)
	switch {
	case err != nil || f.Kind != noField:
		return f, err
	case at == nil:
		return f, page.Refuse("nothing was typed: no field has the focus; give the x and y of one")
	}
	return f, page.Refuse("nothing was typed: that point does not take text, and a click there focused no field")
}
