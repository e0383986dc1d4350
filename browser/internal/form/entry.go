package form

import (
	"slices"

	"github.com/fovea-agent/fovea/browser/internal/page"
)

// Contents is what a text field holds.
type Contents struct {
	// Value joins the boxes of a code, and is empty for a mask that has nothing in it.
	Value string `json:"value"`
	// Beside is the text around the field, where a tag input puts its chips and an editor its lines.
	Beside string `json:"beside"`
	// Private is set for a password, and for a field that a secret went into.
	Private bool `json:"private"`
	// Password is set for a password field alone.
	Password bool `json:"password"`
	Gone     bool `json:"gone"`
	// Numeric is set for a field that takes nothing but a number.
	Numeric bool `json:"numeric"`
	// Masked is set for a field that shows the open slots of a mask.
	Masked bool `json:"masked"`
	// Decimal is the decimal mark of the page's language.
	Decimal string `json:"decimal"`
	// Months are their names in that language, if Value may have one.
	Months []string `json:"months"`
	// Redrawn means that the page answered a key by putting another field in its place, without the focus.
	Redrawn bool `json:"redrawn"`
}

// Kind is how a field holds a value.
type Kind string

// Picked is the text of a native date, time, colour or range field, Choice an option or a Tick, and
// File the name of one.
const (
	Text   Kind = "text"
	Picked Kind = "picked"
	Choice Kind = "choice"
	File   Kind = "file"
)

// Tick is the Choice of a checkbox or switch.
func Tick(checked bool) string {
	if checked {
		return "checked"
	}
	return "unchecked"
}

// Value is what a control is about to put into a field.
type Value struct {
	Field *page.Element
	Kind  Kind
	// Text is what the field gets, and Shown how the action put it, with a secret by its name.
	Text, Shown string
	// IsData is set for a user's value, which the form must hold as it was given. Of any other it
	// matters only that it is not lost.
	IsData bool
	// Cells are all of the user's values that it may have been made of.
	Cells []string
	// Before is what a text field held when typing began.
	Before Contents
}

// Entry is a Value that a Tracker follows.
type Entry struct {
	Value
	tab    *page.Tab
	serial int
	// marking is the page's answer with the mark. No action waits for it until the mark is needed.
	marking *page.Answer[mark]
	mark    mark
	// pressed is what the field held at the last press of a button, if there has been one.
	pressed *holding
	// isSent is set from a submit until it is known what came of the form, and wasSent if it stayed.
	isSent, wasSent bool
}

// place is how js/inspect finds a field again, also in a new document.
type place struct {
	Form string `json:"form"`
	Key  string `json:"key"`
}

// mark is what js/inspect makes of an entry. It is handed back with each question about that.
type mark struct {
	place
	// Index tells fields with one key apart, as in the rows of a table.
	Index  int  `json:"index"`
	Serial int  `json:"serial"`
	Kind   Kind `json:"kind"`
	IsData bool `json:"isData"`
	// Want is the value as the field would give it back.
	Want string `json:"want"`
	// Name is the field's own label, which a model may be told. For data it may come from the text around.
	Name string `json:"name"`
	// Several is set for a field whose values add up.
	Several bool `json:"several"`
}

// holding is what js/inspect reads in the field of an entry.
type holding struct {
	Contents
	Serial int `json:"serial"`
	// Items are the options, the tick or the files of a field that takes no text.
	Items []string `json:"items"`
	// Blank is set for a text field with nothing in it but a mask's open slots.
	Blank bool `json:"blank"`
	// Original is unset for a field that was found again by its name.
	Original bool `json:"original"`
	// Withdrawn means that the form has disabled or removed the field, and so will not send it.
	Withdrawn bool `json:"withdrawn"`
	// Released means that an action has changed the field since, that the page has taken its text
	// and shows that elsewhere, or that it is a search box.
	Released bool `json:"released"`
	// Errors means that the page shows an error message.
	Errors bool `json:"errors"`
}

func (e *Entry) isText() bool { return e.Kind == Text || e.Kind == Picked }

func (e *Entry) sharesForm(other *Entry) bool {
	return e.tab == other.tab && e.Field.Frame.Origin == other.Field.Frame.Origin && e.mark.Form == other.mark.Form
}

func (e *Entry) sharesField(other *Entry) bool {
	return e.sharesForm(other) && e.mark.Key == other.mark.Key && e.mark.Index == other.mark.Index
}

// replaces reports whether an earlier entry no longer has to be held. Only data replaces data.
func (e *Entry) replaces(old *Entry) bool {
	becameChips := old.Kind == Text && BecameChips(old.Before, e.Before, old.mark.Want)
	addsUp := (e.mark.Several || becameChips) && old.mark.Want != e.mark.Want && old.mark.Want != "" && e.mark.Want != ""
	return old.sharesField(e) && (e.IsData || !old.IsData) && !addsUp
}

func (e *Entry) grade(h holding) Grade {
	want := e.mark.Want
	switch {
	case !e.isText() && (slices.Contains(h.Items, want) || want == "" && len(h.Items) == 0):
		return Exact
	case !e.isText() && len(h.Items) == 0:
		return Emptied
	case !e.isText():
		return Different
	case BecameChips(e.Before, h.Contents, want):
		return Formatted
	}
	return CompareField(want, h.Contents, e.Cells)
}

// IsHeldBy reports whether a text field holds the entry, in any spelling.
func (e *Entry) IsHeldBy(field Contents) bool {
	return CompareField(e.Text, field, e.Cells) <= Formatted
}

// isIn reports whether a field still holds the entry. A page may reformat or complete a text that is no data.
func (e *Entry) isIn(h holding) bool {
	if e.Kind == Text && !e.IsData {
		return !h.Blank
	}
	return e.grade(h) <= Formatted
}

// isFragile reports whether it is a file or a password, which no site sends back.
func (e *Entry) isFragile(h holding) bool { return e.Kind == File || h.Private }

// textsHeld counts the texts that a form still holds and those that it does not, as far as it could.
func textsHeld(entries []*Entry, holdings map[*Entry]holding) (held, lost int) {
	for _, e := range entries {
		switch h, found := holdings[e]; {
		case !found || !e.isText() || e.mark.Want == "" || e.isFragile(h) || h.Gone:
		case e.isIn(h):
			held++
		default:
			lost++
		}
	}
	return held, lost
}

// afterSubmit returns the entries that still have to be held. A form that came back with its text, or
// with an error, was turned down. One that is gone or blank was accepted.
func afterSubmit(entries []*Entry, holdings map[*Entry]holding) []*Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e *Entry) bool {
		h, found := holdings[e]
		if !e.isSent || !found || h.Gone {
			return e.isSent
		}
		held, lost := textsHeld(slices.DeleteFunc(slices.Clone(entries), func(other *Entry) bool { return !other.isSent || !other.sharesForm(e) }), holdings)
		cameBack := held > 0 || lost == 0
		if e.IsData {
			return !cameBack && !h.Errors
		}
		// The page may have cleared anything else on purpose.
		return !e.isIn(h) && (!cameBack || !e.isFragile(h))
	})
}
