package export

import (
	"cmp"
	"encoding/json"
	"fmt"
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

// text returns an expression for text in which {{NAME}} may stand for a secret.
func (s *spec) text(text string) string {
	var terms []string
	rest := 0
	for at := range slot.All(text) {
		if name := at.Inside(); slices.Contains(s.setup.Secrets, name) {
			terms = append(terms, quote(text[rest:at.Start]), "secret("+quote(name)+")")
			rest, s.UsesSecrets = at.End, true
		}
	}
	terms = slices.DeleteFunc(append(terms, quote(text[rest:])), func(term string) bool { return term == `""` })
	return cmp.Or(strings.Join(terms, " + "), `""`)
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

// locator returns the best locator that picks the element, or "" if there is none.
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
