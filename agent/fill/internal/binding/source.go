// Package binding puts a row's cells into the text of an action: {{Column}}, perhaps reshaped, as
// in {{Born|date DD/MM/YYYY}}. Its errors are worded for the model that wrote the text.
package binding

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/textfile"
	"github.com/fovea-agent/fovea/browser/slot"
)

// Guide explains the syntax to a model.
//
//go:embed guide.txt
var Guide string

// Source parses templates for one sheet. It is safe for concurrent use.
type Source struct {
	sheet   *sheet.Sheet
	secrets []string
	folded  map[string][]int // the columns that have each folded name
	longest int              // the length of the longest name

	mu     sync.Mutex
	parsed map[string]Template // parsing a shape reads its whole column
}

// For returns the Source of a sheet. Templates leave {{NAME}} as it is for each name in reserved,
// so no column may have such a name.
func For(s *sheet.Sheet, reserved []string) (*Source, error) {
	source := &Source{sheet: s, secrets: reserved, folded: map[string][]int{}, parsed: map[string]Template{}}
	for i, name := range s.Columns {
		source.folded[fold(name)] = append(source.folded[fold(name)], i)
		source.longest = max(source.longest, len(name))
	}
	for _, secret := range reserved {
		if columns := source.folded[fold(secret)]; len(columns) > 0 {
			return nil, fmt.Errorf("the column %q is named like the secret %s; rename one of them", s.Columns[columns[0]], secret)
		}
	}
	return source, nil
}

// Reserving returns a Source that also leaves the slots of these names as they are, unless a column has one.
func (s *Source) Reserving(names []string) *Source {
	if len(names) == 0 {
		return s
	}
	return &Source{sheet: s.sheet, secrets: slices.Concat(s.secrets, names), folded: s.folded, longest: s.longest, parsed: map[string]Template{}}
}

func fold(name string) string { return strings.ToLower(strings.Join(strings.Fields(name), "")) }

// Parse reads the bindings in text. It fails if one would be a guess for any row of the sheet.
func (s *Source) Parse(text string) (Template, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if t, ok := s.parsed[text]; ok {
		return t, nil
	}
	t, err := s.parse(text)
	if err != nil {
		return Template{}, err
	}
	if len(t.bindings) > 0 {
		s.parsed[text] = t
	}
	return t, nil
}

func (s *Source) parse(text string) (Template, error) {
	var t Template
	done := 0
	for at := range slot.AllKnowing(text, s.nameLength) {
		// Braces just before a slot are text, as in {{{Name}}}.
		if err := checkClosed(strings.TrimRight(text[done:at.Start], "{")); err != nil {
			return t, err
		}
		t.tail, done = t.tail+text[done:at.Start], at.End
		column, known := s.column(at.Name)
		if secret := strings.TrimSpace(at.Inside()); !known && slices.Contains(s.secrets, secret) {
			t.tail += slot.Of(secret)
			continue
		} else if !known {
			return t, s.unknown(strings.TrimSpace(at.Name))
		}
		b, err := s.bind(column, at.Shape)
		if err != nil {
			return t, fmt.Errorf("%s: %w", slot.Of(b.name+at.Shape), err)
		}
		if b.several && slices.ContainsFunc(t.bindings, func(b binding) bool { return b.several }) {
			return t, errEachTwice
		}
		if b.line > 0 && t.Line() > 0 && b.line != t.Line() {
			return t, errTwoLines
		}
		b.before, t.tail = t.tail, ""
		t.bindings = append(t.bindings, b)
	}
	t.tail += text[done:]
	return t, checkClosed(text[done:])
}

// checkClosed is for the text between slots.
func checkClosed(text string) error {
	if _, inside, opens := strings.Cut(text, "{{"); opens {
		return fmt.Errorf("{{%.40s lacks its closing }}, or a column's name", inside)
	}
	return nil
}

// nameLength measures the column's name that begins text and is followed by | or }}. A name may
// hold those characters itself, so the longest wins.
func (s *Source) nameLength(text string) int {
	const extraSpaces = 32
	for end := min(len(text)-1, s.longest+extraSpaces); end > 0; end-- {
		if text[end] != '|' && !strings.HasPrefix(text[end:], "}}") {
			continue
		}
		if _, known := s.column(text[:end]); known {
			return end
		}
	}
	return 0
}

// column forgives case and spaces, unless that leaves a choice.
func (s *Source) column(name string) (column int, known bool) {
	alike := s.folded[fold(name)]
	for _, column := range alike {
		if len(alike) == 1 || s.sheet.Columns[column] == strings.TrimSpace(name) {
			return column, true
		}
	}
	return 0, false
}

func (s *Source) unknown(name string) error {
	if slices.Contains(s.secrets, name) {
		return fmt.Errorf("a secret takes no shape; write {{%s}}", name)
	}
	if alike := s.folded[fold(name)]; len(alike) > 1 {
		return fmt.Errorf("{{%s}} could be {{%s}} or {{%s}}; write the name exactly", name, s.sheet.Columns[alike[0]], s.sheet.Columns[alike[1]])
	}
	if nearest := textfile.Closest(name, slices.Concat(s.sheet.Columns, s.secrets)); nearest != "" {
		return fmt.Errorf("there is no column {{%s}}; did you mean {{%s}}?", name, nearest)
	}
	return fmt.Errorf("there is no column {{%s}}; the columns are %.2000s", name, slot.List(s.sheet.Columns))
}
