package binding

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

// Template is a text with bindings in it.
type Template struct {
	bindings []binding
	tail     string // the text after the last binding
}

type binding struct {
	before  string // the text between the previous binding and this one
	column  int
	name    string
	shapes  []shape
	line    int  // of a group, from 1, or 0
	partial bool // it leaves out some of a cell
	several bool // it may give several values
}

// Columns returns the columns that t binds, each once.
func (t Template) Columns() []int {
	var columns []int
	for _, b := range t.bindings {
		if !slices.Contains(columns, b.column) {
			columns = append(columns, b.column)
		}
	}
	return columns
}

// Whole reports whether one of t's bindings takes all that the cells of a column say.
func (t Template) Whole(column int) bool {
	return slices.ContainsFunc(t.bindings, func(b binding) bool { return b.column == column && !b.partial })
}

// Literal returns the text outside the bindings.
func (t Template) Literal() string {
	var text strings.Builder
	for _, b := range t.bindings {
		text.WriteString(b.before)
	}
	return text.String() + t.tail
}

// Values returns the text for a row: one for each item if t has an each, and none if all its
// bindings are empty. An empty binding at either end takes the spaces beside it along.
func (t Template) Values(row sheet.Row) ([]string, error) {
	if len(t.bindings) == 0 {
		return []string{t.tail}, nil
	}
	bound := make([][]value, len(t.bindings))
	count := 0
	for i, b := range t.bindings {
		values, err := b.values(row)
		if err != nil {
			return nil, fmt.Errorf("column %q: %w", b.name, err)
		}
		bound[i], count = values, max(count, len(values))
	}
	var texts []string
	for item := range count {
		texts = append(texts, t.join(bound, item))
	}
	return texts, nil
}

func (t Template) join(bound [][]value, item int) string {
	var joined strings.Builder
	for i, b := range t.bindings {
		joined.WriteString(b.before)
		if values := bound[i]; len(values) > 0 {
			joined.WriteString(values[min(item, len(values)-1)].text)
		}
	}
	text := joined.String() + t.tail
	if len(bound[0]) == 0 {
		text = strings.TrimLeft(text, " ")
	}
	if len(bound[len(bound)-1]) == 0 {
		text = strings.TrimRight(text, " ")
	}
	return text
}

// values passes a row's cell through the shapes. No value is empty.
func (b binding) values(row sheet.Row) ([]value, error) {
	if b.line > 0 && b.line <= len(row.Lines) {
		row = row.Lines[b.line-1]
	}
	if row.Cells[b.column] == "" {
		return nil, nil
	}
	values := []value{{row.Cells[b.column], row.IsNumber(b.column)}}
	for _, shape := range b.shapes {
		var shaped []value
		for _, v := range values {
			texts, err := shape.apply(v)
			if err != nil {
				return nil, err
			}
			for _, text := range texts {
				if text != "" {
					shaped = append(shaped, value{text: text})
				}
			}
		}
		values = shaped
	}
	return values, nil
}

// Checked reads a cell that says whether a box is ticked. An empty one says no.
func Checked(value string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(value)) {
	case "yes", "y", "true", "t", "1", "x", "on", "checked", "✓", "✔", "☑", "☒",
		"ja", "j", "wahr", "oui", "vrai", "sí", "si", "sì", "sim", "verdadero", "vero", "waar":
		return true, nil
	case "", "no", "n", "false", "f", "0", "off", "unchecked", "☐",
		"nein", "falsch", "non", "faux", "não", "falso", "nee", "onwaar", "nej":
		return false, nil
	}
	return false, fmt.Errorf("%.60q says neither yes nor no; a checkbox takes yes or no, true or false, 1 or 0, or x", value)
}

// Sought returns the items that t asks its cells for with has.
func (t Template) Sought() []string {
	var items []string
	for _, b := range t.bindings {
		for _, s := range b.shapes {
			if s.seeks != "" {
				items = append(items, s.seeks)
			}
		}
	}
	return items
}

// Repeats reports whether t may give several values for one row.
func (t Template) Repeats() bool {
	return slices.ContainsFunc(t.bindings, func(b binding) bool { return b.several })
}
