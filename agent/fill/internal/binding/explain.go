package binding

import (
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/browser/slot"
)

// Entry is a value that a person has put into a form for a row.
type Entry struct {
	// Text is what was typed or picked. For a checkbox it is the box's label.
	Text string
	// IsPick is set for an option of a list, and IsTick for a checkbox, which is then Checked or not.
	IsPick, IsTick, Checked bool
}

// Explanation is a template that gives an Entry for its row.
type Explanation struct {
	Text     string
	Template Template
	// IsPlain means that it takes a whole cell, and that its value is unlikely to equal that by chance.
	IsPlain bool
}

// shortestPlain is the length from which two texts are unlikely to be equal by chance.
const shortestPlain = 3

// spellings are the ways to write a cell in which nothing of it is lost, and parts those that take some
// of it. Of each inner list only the first that fits counts, since the others differ only in their padding or grouping.
var (
	spellings = slices.Concat(
		[][]string{{"|upper"}, {"|lower"}, {"|digits"}},
		shapes("|number ", "1234.56", "1,234.56", "1234.5", "1234"), shapes("|number ", "1234,56", "1.234,56", "1234,5", "1 234,56"),
		shapes("|date ", "YYYY-MM-DD", "YYYY/MM/DD", "YYYY.MM.DD", "YYYY-MM-DDTHH:mm", "YYYY-MM-DD[T]HH:mm", "YYYY-MM-DD HH:mm"),
		shapes("|date ", "DD/MM/YYYY", "D/M/YYYY", "DD.MM.YYYY", "D.M.YYYY", "DD-MM-YYYY", "DD/MM/YY", "DD.MM.YY", "D MMMM YYYY", "D MMM YYYY", "DD MMM YYYY", "DD-MMM-YYYY"),
		shapes("|date ", "MM/DD/YYYY", "M/D/YYYY", "MM-DD-YYYY", "MM/DD/YY", "M/D/YY", "MMMM D, YYYY", "MMM D, YYYY"),
	)
	parts = slices.Concat(
		[][]string{{"|part 1"}, {"|part rest"}, {"|part last"}, {"|date YYYY"}},
		shapes("|date ", "DD", "D"), shapes("|date ", "MM", "M", "MMMM", "MMM"), shapes("|date ", "HH:mm", "HH:mm:ss", "h:mm A"),
	)
)

func shapes(name string, patterns ...string) [][]string {
	for i := range patterns {
		patterns[i] = name + patterns[i]
	}
	return [][]string{patterns}
}

// Explain returns each way in which an Entry may have come from its row. No two of one column agree on every row.
func (s *Source) Explain(row sheet.Row, e Entry) (all []Explanation) {
	add := func(text string, isWhole bool) bool {
		t, err := s.Parse(text)
		if err != nil || !s.gives(t, row, e) {
			return false
		}
		if !slices.ContainsFunc(all, func(other Explanation) bool {
			_, differ := s.Differ(other.Template, t)
			return slices.Equal(other.Template.Columns(), t.Columns()) && !differ
		}) {
			all = append(all, Explanation{text, t, isWhole && !e.IsTick && len([]rune(e.Text)) >= shortestPlain && !isYesOrNo(e.Text)})
		}
		return true
	}
	addShaped := func(column string, families [][]string, isWhole bool) (found bool) {
		for _, family := range families {
			found = slices.ContainsFunc(family, func(shape string) bool { return add(slot.Of(column+shape), isWhole) }) || found
		}
		return found
	}
	var filled []string
	for i, column := range s.sheet.Columns {
		if row.Cells[i] == "" {
			continue
		}
		switch filled = append(filled, column); {
		case add(slot.Of(column), true):
		case e.IsTick:
			add(slot.Of(column+"|has "+e.Text), false)
		case e.IsPick && add(slot.Of(column+"|yesno Yes/No"), false):
		case !addShaped(column, spellings, true):
			addShaped(column, parts, false)
		}
	}
	for _, first := range filled {
		for _, second := range filled {
			if first != second && !e.IsTick && strings.HasPrefix(e.Text, row.Cells[s.sheet.Column(first)]) {
				addShaped(first, [][]string{{"}} {{" + second, "}}, {{" + second}}, true)
			}
		}
	}
	return all
}

func isYesOrNo(text string) bool {
	_, err := Checked(text)
	return err == nil
}

func (s *Source) gives(t Template, row sheet.Row, e Entry) bool {
	values, err := t.Values(row)
	switch {
	case err != nil || len(values) != 1:
		return false
	case !e.IsTick:
		return values[0] == strings.TrimSpace(e.Text) || e.IsPick && strings.EqualFold(values[0], e.Text)
	}
	// A count that happens to be 1 in this row is no yes.
	others := 0
	for _, other := range s.sheet.Rows {
		if values, _ := t.Values(other); len(values) > 0 && !isYesOrNo(values[0]) {
			others++
		}
	}
	isYes, err := Checked(values[0])
	return err == nil && isYes == e.Checked && 2*others < len(s.sheet.Rows)
}

// Differ returns the first row for which two templates give different values.
func (s *Source) Differ(a, b Template) (_ sheet.Row, differ bool) {
	for _, row := range s.sheet.Rows {
		these, _ := a.Values(row) // A row that one cannot take has no value.
		if those, _ := b.Values(row); !slices.Equal(these, those) {
			return row, true
		}
	}
	return sheet.Row{}, false
}
