package place

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// String is for people.
func (s Source) String() string {
	switch s.Kind {
	case Address:
		return fmt.Sprintf("in the address after %q", s.Label)
	case Message:
		s.Kind = ""
		return "in a message " + s.Place.String()
	}
	return s.Place.String()
}

// Line is String with nothing left out, which CutSource reads back.
func (s Source) Line() string {
	line := s.String()
	if s.Behind {
		line += ", behind a dialog"
	}
	if s.Of > 0 {
		line += fmt.Sprintf(" (%d of %d)", s.Nth, s.Of)
	}
	if s.Next != "" {
		line += fmt.Sprintf(", above %q", s.Next)
	}
	if s.MayBeEmpty {
		line += ", perhaps empty"
	}
	return line
}

var (
	sourceGrammar = regexp.MustCompile(strings.ReplaceAll(`^(?: in the address after (?P<part>Q)|`+
		`(?: (?P<kind>in a field|at a tick box|as a heading|over a column|in a table|in a message))?(?: on the page)?`+
		`(?: after (?P<before>Q))?(?: before (?P<after>Q))?(?: (?P<labelled>in the field|at the tick box|in the column|next to) (?P<label>Q))?`+
		`(?: in the row (?P<row>Q))?(?: under (?P<section>Q))?(?: in the (?P<area>dialog|search|navigation|footer|sidebar))?)`+
		`(?P<behind>, behind a dialog)?(?: \((?P<nth>[1-9]\d{0,5}) of (?P<of>[1-9]\d{0,5})\))?(?:, above (?P<next>Q))?(?P<empty>, perhaps empty)?`,
		"Q", `"(?:[^"\\]|\\.)*"`))
	kindsByWords = map[string]Kind{
		"in a field": Field, "in the field": Field, "at a tick box": Tick, "at the tick box": Tick, "in a table": Cell, "in the column": Cell,
		"as a heading": Heading, "over a column": Column, "in a message": Message,
	}
)

// CutSource reads a space and what Line wrote from the front of a text, and returns the rest.
func CutSource(text string) (s Source, rest string, err error) {
	match := sourceGrammar.FindStringSubmatch(text)
	ok := match[0] != ""
	part := func(name string) string { return match[sourceGrammar.SubexpIndex(name)] }
	unquoted := func(name string) string {
		plain, err := strconv.Unquote(cmp.Or(part(name), `""`))
		ok = ok && err == nil
		return plain
	}
	s = Source{Next: unquoted("next"), MayBeEmpty: part("empty") != "", Place: Place{
		Kind: kindsByWords[cmp.Or(part("kind"), part("labelled"))], Label: unquoted("label"), Before: unquoted("before"), After: unquoted("after"),
		Row: unquoted("row"), Section: unquoted("section"), Area: Area(part("area")), Behind: part("behind") != "",
	}}
	if part("part") != "" {
		s.Kind, s.Label = Address, unquoted("part")
	}
	s.Nth, _ = strconv.Atoi(part("nth")) // A part that is left out is 0.
	s.Of, _ = strconv.Atoi(part("of"))
	if !ok {
		return Source{}, "", fmt.Errorf(`%.80q is no place; write one like: in the column "Price" in the row "Blue mug"`, strings.TrimSpace(text))
	}
	return s, text[len(match[0]):], nil
}
