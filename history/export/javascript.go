package export

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/slot"
)

// quote returns a string literal. Every JSON string is one.
func quote(text string) string {
	var literal strings.Builder
	encoder := json.NewEncoder(&literal)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return strings.TrimSpace(literal.String())
}

func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

// optional is a literal, or "" for no text.
func optional(text string) string { return when(text != "", quote(text)) }

func optionalList(texts []string) string {
	literals := make([]string, len(texts))
	for i, text := range texts {
		literals[i] = quote(text)
	}
	return when(len(texts) > 0, "["+strings.Join(literals, ", ")+"]")
}

// comment makes a text fit to follow //.
func comment(text string) string { return guard.Line(text, longestComment) }

var identifier = regexp.MustCompile(`^[A-Za-z]\w*$`)

func member(of, name string) string {
	if identifier.MatchString(name) {
		return of + "." + name
	}
	return of + "[" + quote(name) + "]"
}

func property(name, value string) string {
	if identifier.MatchString(name) {
		return name + ": " + value
	}
	return "[" + quote(name) + "]: " + value
}

// text returns an expression for a text whose slots may stand for secrets, variables and values that were read.
func (s *spec) text(text string) string {
	var terms []string
	rest := 0
	for at := range slot.All(text) {
		if value := s.valueOf(at); value != "" {
			terms, rest = append(terms, quote(text[rest:at.Start]), value), at.End
		}
	}
	terms = slices.DeleteFunc(append(terms, quote(text[rest:])), func(term string) bool { return term == `""` })
	return cmp.Or(strings.Join(terms, " + "), `""`)
}

func (s *spec) texts(texts []string) string {
	expressions := make([]string, len(texts))
	for i, text := range texts {
		expressions[i] = s.text(text)
	}
	return "[" + strings.Join(expressions, ", ") + "]"
}

var days = []string{"yesterday", "today", "tomorrow"}

// valueOf is "" for a slot that is only text.
func (s *spec) valueOf(at slot.Slot) string {
	switch {
	case s.names[at.Inside()] != "":
		return s.names[at.Inside()]
	case slices.Contains(s.setup.Secrets, at.Inside()):
		return "secret(" + quote(at.Inside()) + ")"
	case s.words[at.Inside()] != "":
		return s.text(s.words[at.Inside()])
	case slices.Contains(days, at.Name) && at.Shape != "" && s.path != "":
		return fmt.Sprintf("await day(page, %d, %s)", slices.Index(days, at.Name)-1, quote(at.Shape[1:]))
	case strings.HasPrefix(at.Shape, "|+"), strings.HasPrefix(at.Shape, "|-"):
		value := s.valueOf(slot.Slot{Name: at.Name})
		return when(value != "", "sum("+value+", "+quote(at.Shape[1:])+")")
	case at.Shape == "|query", at.Shape == "|path":
		value := s.valueOf(slot.Slot{Name: at.Name})
		return when(value != "", "encodeURIComponent("+value+")")
	}
	return ""
}

// address is relative where it can be, so that BASE_URL can move the whole test.
func (s *spec) address(address string) string {
	if whole, err := guard.NormalizeURL(address); err == nil && !strings.Contains(address, "{{") {
		address = whole
	}
	if path, ok := strings.CutPrefix(address, s.origin); ok && s.origin != "" && (path == "" || path[0] == '/') && !strings.HasPrefix(path, "//") {
		return s.text(cmp.Or(path, "/"))
	}
	return s.text(address)
}

// coordinates converts a point of the screen to CSS pixels.
func (s *spec) coordinates(p action.Point) string {
	zoom := cmp.Or(s.setup.Zoom, 1)
	return fmt.Sprintf("%.0f, %.0f", p.X/zoom, p.Y/zoom)
}

func object(options []string) string {
	if len(options) == 0 {
		return ""
	}
	return "{ " + strings.Join(options, ", ") + " }"
}

// locator is for a run of format 1. It returns the best locator that picks the element, or "" if there is none.
func (s *spec) locator(l action.Locator) string {
	path := []string{"page"}
	for _, frame := range l.Frames {
		path = append(path, "frameLocator("+quote(frame)+")")
	}
	scope := strings.Join(path, ".")
	switch {
	case l.Role != "" && l.RowRole != "":
		scope += fmt.Sprintf(".getByRole(%s).filter({ hasText: %s })", quote(l.RowRole), s.text(l.RowText))
		fallthrough
	case l.Role != "" && l.Name != "":
		if l.Name == "" {
			return fmt.Sprintf("%s.getByRole(%s)", scope, quote(l.Role))
		}
		return fmt.Sprintf("%s.getByRole(%s, { name: %s, exact: true })", scope, quote(l.Role), s.text(l.Name))
	case l.Label != "":
		return fmt.Sprintf("%s.getByLabel(%s, { exact: true })", scope, s.text(l.Label))
	case l.Placeholder != "":
		return fmt.Sprintf("%s.getByPlaceholder(%s, { exact: true })", scope, s.text(l.Placeholder))
	case l.Text != "":
		return fmt.Sprintf("%s.getByText(%s, { exact: true })", scope, s.text(l.Text))
	case l.CSS != "":
		return fmt.Sprintf("%s.locator(%s)", scope, s.text(l.CSS))
	}
	return ""
}
