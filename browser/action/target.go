package action

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fovea-agent/fovea/browser/slot"
)

// Role is the kind of thing that a Target is. That of a page's dialog is its kind, such as "confirm".
type Role string

// The roles.
const (
	ButtonRole   Role = "button"
	LinkRole     Role = "link"
	TabRole      Role = "tab"
	MenuItemRole Role = "menu item"
	OptionRole   Role = "option"
	// FieldRole is a text box, an editor or a slider, and ListRole a list that takes no text.
	FieldRole Role = "field"
	ListRole  Role = "list"
	// GroupRole is the radio buttons of one question.
	GroupRole Role = "group"
	// CheckboxRole is also that of a switch.
	CheckboxRole Role = "checkbox"
	RadioRole    Role = "radio"
	// TextRole and IconRole are words and a picture that the page does not declare a control.
	TextRole Role = "text"
	IconRole Role = "icon"
	// RowRole is a row or card itself, and CellRole a part of it whose words are its column's.
	RowRole  Role = "row"
	CellRole Role = "cell"
	// BlankRole is any empty place, and BackdropRole that around a dialog.
	BlankRole    Role = "blank space"
	BackdropRole Role = "backdrop"
	// PageRole has the keyboard's focus when no control has.
	PageRole Role = "page"
	// CanvasRole and AreaRole have no words.
	CanvasRole Role = "canvas"
	AreaRole   Role = "area"
)

// Target is what a person would call a control. Its words may hold {{slots}}, and hold no secret.
// They are the page's own, so they are never shown to a model. In JSON it is its String.
type Target struct {
	Role  Role
	Words string
	// Record is the "row" or "card" that it lies in. One without words is told by the Target's own.
	Record Scope
	// Section is the heading under which it stands, where that tells it from a twin.
	Section string
	// Region is the "dialog", "menu", "navigation", "header", "footer" or "sidebar" that it lies in, or "".
	Region string
	// Framed means that it lay in an embedded frame.
	Framed bool
	// Nth counts from 1 among exactly Of twins that no words tell apart. Both are 0 if there is no twin.
	Nth, Of int
	// Spot is the place in its box where that matters, as on a slider, in percent from 1 to 99. Zero is any.
	Spot struct{ X, Y int }
}

// Scope is a row or card. Words that stand apart in it, as in two cells, are joined by a tab.
type Scope struct{ Kind, Words string }

// Phrases returns each of the texts that the row or card must hold.
func (s Scope) Phrases() []string {
	return strings.FieldsFunc(s.Words, func(r rune) bool { return r == '\t' })
}

// Sighting is a Target as it stood on the screen.
type Sighting struct {
	Target Target `json:"target"`
	// Box is where it lay, in screen pixels.
	Box Box `json:"box,omitzero"`
	// Wording is all that it and its row said. It is known only while the target is on the screen.
	Wording Wording `json:"-"`
}

// Wording is a target in the page's own words, without secrets.
type Wording struct {
	Label, Row string
	// Listed means that it lies in a record of a list or table, and Repeated that others have its label.
	Listed, Repeated bool
	// RepeatedElsewhere means that only one has, in another kind of place, as when a menu has a table's link.
	RepeatedElsewhere bool
}

// TargetsOf returns the Target of each Sighting.
func TargetsOf(seen []Sighting) []Target {
	targets := make([]Target, len(seen))
	for i, s := range seen {
		targets[i] = s.Target
	}
	return targets
}

// NeedsPixels reports whether words are too little to find the target of a point by.
func (t Target) NeedsPixels() bool {
	toldByRow := t.Record.Words != "" && slices.Contains([]Role{RowRole, CheckboxRole, RadioRole, FieldRole, ListRole}, t.Role)
	return t.Words == "" && !toldByRow && t.Role != BlankRole && t.Role != BackdropRole
}

// Map returns the Target with each of its texts changed, as by [Variables.Fill].
func (t Target) Map(change func(string) string) Target {
	phrases := t.Record.Phrases()
	for i, phrase := range phrases {
		phrases[i] = strings.ReplaceAll(change(phrase), "\t", " ")
	}
	t.Words, t.Section, t.Record.Words = change(t.Words), change(t.Section), strings.Join(phrases, "\t")
	return t
}

// Slots returns the names of the {{slots}} in its words.
func (t Target) Slots() []string {
	return slot.Names(t.Words + "\t" + t.Record.Words + "\t" + t.Section)
}

// String is the Target in words, such as `"Edit" in the row "{{product}}"` or `the field "Name" in the dialog`.
// A button goes by its words alone.
func (t Target) String() string {
	var words []string
	add := func(wanted bool, format string, args ...any) {
		if wanted {
			words = append(words, fmt.Sprintf(format, args...))
		}
	}
	phrases := t.Record.Phrases()
	for i, phrase := range phrases {
		phrases[i] = strconv.Quote(phrase)
	}
	isRecord := t.Role == RowRole && len(phrases) > 0
	add(!isRecord && (t.Role != ButtonRole || t.Words == ""), "the %s", t.Role)
	add(t.Words != "", "%q", t.Words)
	add(!isRecord && t.Record.Kind != "", "in")
	add(len(phrases) > 0, "the %s %s", t.Record.Kind, strings.Join(phrases, " and "))
	add(len(phrases) == 0 && t.Record.Kind != "", "a %s", t.Record.Kind)
	add(t.Section != "", "under %q", t.Section)
	add(t.Region != "", "in the %s", t.Region)
	add(t.Framed, "in a frame")
	add(t.Of > 0, "(%d of %d)", t.Nth, t.Of)
	add(t.Spot.X > 0, "at %d%%,%d%%", t.Spot.X, t.Spot.Y)
	return strings.Join(words, " ")
}

const quotedText = `"(?:[^"\\]|\\.)*"`

var (
	quotation     = regexp.MustCompile(quotedText)
	targetGrammar = regexp.MustCompile(strings.ReplaceAll(`^(?: the (?P<own>row|card) (?P<ownWords>Q(?: and Q)*)|`+
		`(?: the (?P<role>menu item|blank space|[a-z]+))?(?: (?P<words>Q))?(?: in (?:a (?P<some>row|card)|the (?P<kind>row|card) (?P<record>Q(?: and Q)*)))?)`+
		`(?: under (?P<section>Q))?(?: in the (?P<region>dialog|menu|navigation|header|footer|sidebar))?(?P<frame> in a frame)?`+
		`(?: \((?P<nth>[1-9]\d{0,5}) of (?P<of>[1-9]\d{0,5})\))?(?: at (?P<x>[1-9]\d?)%,(?P<y>[1-9]\d?)%)?(?P<rest>$|[ ,].*$)`, "Q", quotedText))
)

// CutTarget reads what String wrote from the front of a line, and returns the rest with its leading space.
func CutTarget(text string) (t Target, rest string, err error) {
	match := targetGrammar.FindStringSubmatch(" " + strings.TrimSpace(text))
	ok := match != nil
	part := func(name string) string {
		if match == nil {
			return ""
		}
		return match[targetGrammar.SubexpIndex(name)]
	}
	number := func(name string) int {
		n, _ := strconv.Atoi(part(name)) // A part that is left out is 0.
		return n
	}
	unquoted := func(text string) string {
		phrases := quotation.FindAllString(text, -1)
		for i := range phrases {
			var err error
			phrases[i], err = strconv.Unquote(phrases[i])
			ok = ok && err == nil
		}
		return strings.Join(phrases, "\t")
	}
	t = Target{
		Role: Role(part("role")), Words: unquoted(part("words")), Section: unquoted(part("section")),
		Record: Scope{part("own") + part("some") + part("kind"), unquoted(part("ownWords") + part("record"))},
		Region: part("region"), Framed: part("frame") != "", Nth: number("nth"), Of: number("of"),
	}
	t.Spot.X, t.Spot.Y = number("x"), number("y")
	if part("own") != "" {
		t.Role = RowRole
	} else if t.Role == "" && t.Words != "" {
		t.Role = ButtonRole
	}
	if !ok || t.Role == "" || t.Nth > t.Of {
		return Target{}, "", noTarget(text)
	}
	return t, part("rest"), nil
}

func noTarget(text string) error {
	return fmt.Errorf(`%s is no target; write one like: the link "Edit" in the row "Blue mug"`, excerpt(text))
}

// MarshalText writes String.
func (t Target) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads String.
func (t *Target) UnmarshalText(text []byte) (err error) {
	var rest string
	if *t, rest, err = CutTarget(string(text)); rest != "" {
		return noTarget(string(text))
	}
	return err
}
