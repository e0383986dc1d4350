package browser

import (
	"context"
	"time"

	"github.com/fovea-agent/fovea/browser/action"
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

// focusLimit is how long a page may work on a click or a key before typing goes on.
const focusLimit = time.Second

// field is what js/inspect says of an element that text is meant for.
type field struct {
	*element `json:"-"`

	ID   int       `json:"id"`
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

// sibling returns another element of the same document.
func (e *element) sibling(id int) *element {
	other := *e
	other.id = id
	return &other
}

// fieldOf asks a function of js/inspect about an element, and refuses what cannot take text.
func (b *Browser) fieldOf(ctx context.Context, e *element, function string) (field, error) {
	f, err := inspect[field](ctx, e.frame, function, e.id)
	f.element = e.sibling(f.ID)
	if err == nil && f.Obstacle != "" {
		err = refuse("nothing was typed: %s is %s", b.nameOr(f.Name, "that"), f.Obstacle)
	}
	return f, err
}

func (b *Browser) nameOr(name, fallback string) string {
	if name == "" {
		return fallback
	}
	return `"` + b.quote(name, 80) + `"`
}

// focusField returns the field that text is to go into, after a click at the point if there is one.
func (b *Browser) focusField(ctx context.Context, t *tab, p *action.Point) (field, error) {
	if p != nil {
		e, err := b.elementAt(ctx, t, b.toPage(*p))
		if err != nil {
			return field{}, err
		}
		target, err := b.fieldOf(ctx, e, "fieldAt")
		if err != nil || target.Kind == pickerField {
			return target, err
		}
		if err := b.clickAt(ctx, t, b.toPage(*p), plainPress); err != nil {
			return field{}, err
		}
		// Masks place their caret, and wrappers pass the focus on, a moment after the click.
		if err := b.awaitIdle(ctx, t, focusLimit); err != nil {
			return field{}, err
		}
	}
	focus, err := b.focusedElement(ctx, t)
	if err != nil {
		return field{}, err
	}
	f, err := b.fieldOf(ctx, focus, "focusedField")
	switch {
	case err != nil || f.Kind != noField:
		return f, err
	case p == nil:
		return f, refuse("nothing was typed: no field has the focus; give the x and y of one")
	}
	return f, refuse("nothing was typed: that point does not take text, and a click there focused no field")
}

// awaitIdle waits, in the middle of an action, for what it has started so far. Unlike
// awaitActivity it ends when the page moves on.
func (b *Browser) awaitIdle(ctx context.Context, t *tab, limit time.Duration) error {
	for giveUp := time.Now().Add(limit); ; {
		now, err := b.probe(ctx, t)
		if err != nil || isIdle(now) || time.Now().After(giveUp) {
			return err
		}
		if err := b.pause(ctx, probeInterval); err != nil {
			return err
		}
	}
}
