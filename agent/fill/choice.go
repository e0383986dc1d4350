package fill

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/internal/binding"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
)

// choice is what a row's steps show of having opened an existing record. Unless such a step is bound
// to the row's key, its replay would put the next row into this row's record.
type choice struct {
	// Key are the columns by which each row finds its own record, in a list or at an address.
	Key []string `json:"key,omitempty"`
	// Columns are those whose cell a step went by. The recipe serves no other value of them.
	Columns []string `json:"columns,omitempty"`
	// Steps are those that may have gone by any cell. See [recipe.choosesAlikeFor].
	Steps []string `json:"steps,omitempty"`
}

func (c choice) clone() choice {
	return choice{Key: slices.Clone(c.Key), Columns: slices.Clone(c.Columns), Steps: slices.Clone(c.Steps)}
}

// addKey frees a column, since each row now finds its own record by it.
func (c *choice) addKey(column string) {
	if !slices.Contains(c.Key, column) {
		c.Key = append(c.Key, column)
	}
	c.Columns = slices.DeleteFunc(c.Columns, func(name string) bool { return name == column })
}

// opensBlankForm matches the label of a control that starts a record.
var opensBlankForm = regexp.MustCompile(`(?i)^[^\pL\pN]*(add|new|create|register)\b\D*$`)

// choosesAlikeFor reports whether the recipe's choices are known to suit a row: for each cell in which
// the row differs, the model has made the same choices for two rows that differed there.
func (r *recipe) choosesAlikeFor(row sheet.Row, all []*recipe) bool {
	if r.Choice == nil || len(r.Choice.Steps) == 0 {
		return true
	}
	for i, cell := range r.recorded.Cells {
		differs := func(other sheet.Row) bool { return !slices.Equal(wordsOf(other.Cells[i]), wordsOf(cell)) }
		if differs(row) && !slices.ContainsFunc(all, func(other *recipe) bool {
			return other.Choice != nil && holdsAll(other.Choice.Steps, r.Choice.Steps) && differs(other.recorded)
		}) {
			return false
		}
	}
	return true
}

// recordCheck adds to a choice what the page has in common with a row.
type recordCheck struct {
	sheet  *sheet.Sheet
	row    sheet.Row
	choice *choice
	// task is the text that is the same for every row.
	task string
}

func (e recordCheck) openedAt(address binding.Address) {
	for _, column := range address.Columns() {
		e.choice.addKey(e.sheet.Columns[column])
	}
}

// startPage finds a start page that is this row's own record. A form's defaults fit many rows.
func (e recordCheck) startPage(page browser.PageText) {
	for _, text := range slices.Concat(page.Headings, page.Values, page.IDs, []string{unescaped(page.Address)}) {
		for i, cell := range e.row.Cells {
			if cell != "" && holdsAll(wordsOf(text), wordsOf(cell)) && e.rowsWith(i, wordsOf(cell)) == 1 {
				e.fix(i)
			}
		}
	}
}

// arrival judges a step by what it has brought to the page: a heading, a filled field, or an id.
func (e recordCheck) arrival(s step, target action.Wording, before, after browser.PageText) {
	if is[action.Type](s) || isStart(target) {
		return
	}
	gained := func(was, is []string) []string {
		return slices.DeleteFunc(slices.Clone(is), func(text string) bool { return slices.Contains(was, text) })
	}
	address := strings.Join(gained(wordsOf(unescaped(before.Address)), wordsOf(unescaped(after.Address))), " ")
	filled := slices.Concat(gained(before.Values, after.Values), gained(before.IDs, after.IDs))
	if e.mentions(slices.Concat(filled, gained(before.Headings, after.Headings), []string{address})...) || len(filled) > 0 || hasDigit(address) && !e.isNamed(target) {
		e.doubt(s)
	}
}

// target judges a step by what it aims at. entered are the steps that have put cells of filling into the page.
func (e recordCheck) target(s step, target action.Wording, entered []step, filling sheet.Row) {
	isRecord := target.Listed && !isStart(target)
	switch a := s.Recorded.Action().(type) {
	case action.Goto:
		if s.address.IsBound() {
			e.openedAt(s.address)
		} else if address, err := url.Parse(a.URL); err == nil && e.mentions(unescaped(address.RequestURI()+" "+address.Fragment)) {
			e.doubt(s)
		}
		return
	case action.Select:
		if !s.isBound() && len(entered) == 0 && len(s.columns(e.row)) == 0 {
			e.mentions(a.Option)
		}
	}
	switch {
	case s.enters():
		// A field that each record of a list has is that record's.
		if target.Repeated && isRecord && len(entered) == 0 {
			e.mentions(target.Row)
			e.doubt(s)
		}
	case len(entered) > 0:
		e.pick(s, target, entered, filling)
	case isStart(target):
	case isRecord || target.Repeated:
		if e.mentions(target.Label, target.Row) || !e.isNamed(target) {
			e.doubt(s)
		}
	case e.mentions(target.Label):
		e.doubt(s)
	}
}

// pick judges a press that follows an entry. It may pick one of the hits of a search for that cell.
func (e recordCheck) pick(s step, target action.Wording, entered []step, filling sheet.Row) {
	last := entered[len(entered)-1]
	values, _ := last.values(filling) // It has been entered.
	typed := strings.Join(values, " ")
	isHit := target.Listed && (target.Repeated || !s.isOn(action.ButtonRole) && !s.isOn(action.FieldRole) || holdsAll(wordsOf(target.Row), wordsOf(typed)))
	if !is[action.Click](s) || !isHit {
		return
	}
	// The target's fingerprint holds the typed text as a variable, so each row finds its own.
	named := func(text string) bool { return action.Variables{typedVariable: typed}.Name(text) != text }
	searched := last.columns(filling)
	isBound := named(target.Label) || named(target.Row) && e.rowsWith(searched[0], wordsOf(filling.Cells[searched[0]])) == 1
	if !isBound {
		e.doubt(s)
	}
	for i := range e.row.Cells {
		if isSearched := slices.Contains(searched, i); isSearched && !isBound && len(entered) == 1 || !isSearched && e.isIn(i, wordsOf(target.Label+" "+target.Row)) {
			e.fix(i)
		}
	}
}

func isStart(target action.Wording) bool {
	return (!target.Repeated || !target.Listed) && opensBlankForm.MatchString(target.Label)
}

// isNamed reports whether the task itself names a target, as it may a section in a list of them.
func (e recordCheck) isNamed(target action.Wording) bool {
	label := strings.Join(wordsOf(target.Label), " ")
	return (!target.Repeated || target.RepeatedElsewhere) && len(label) >= shortestEcho && action.HoldsWord(strings.Join(wordsOf(e.task), " "), label)
}

// mentions fixes each column whose cell one of the texts shows, and reports whether there is one.
func (e recordCheck) mentions(texts ...string) (found bool) {
	for i := range e.row.Cells {
		if slices.ContainsFunc(texts, func(text string) bool { return e.isIn(i, wordsOf(text)) }) {
			e.fix(i)
			found = true
		}
	}
	return found
}

// isIn reports whether words show a cell: all of it in any order, or a word that most rows lack.
func (e recordCheck) isIn(column int, words []string) bool {
	cell := wordsOf(e.row.Cells[column])
	return len(cell) > 0 && holdsAll(words, cell) || slices.ContainsFunc(cell, func(word string) bool {
		return len(word) >= shortestEcho && slices.Contains(words, word) && 2*e.rowsWith(column, []string{word}) <= len(e.sheet.Rows)
	})
}

func (e recordCheck) rowsWith(column int, words []string) (count int) {
	for _, row := range e.sheet.Rows {
		if holdsAll(wordsOf(row.Cells[column]), words) {
			count++
		}
	}
	return count
}

func (e recordCheck) fix(column int) {
	if name := e.sheet.Columns[column]; !slices.Contains(e.choice.Columns, name) && !slices.Contains(e.choice.Key, name) {
		e.choice.Columns = append(e.choice.Columns, name)
	}
}

func (e recordCheck) doubt(s step) {
	name := fmt.Sprint(s.Recorded.Action().Type(), " ", s.Recorded.Control(), " ", constantOf(s))
	if !slices.Contains(e.choice.Steps, name) {
		e.choice.Steps = append(e.choice.Steps, name)
	}
}

func holdsAll(words, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(word string) bool { return !slices.Contains(words, word) })
}

func unescaped(address string) string {
	if plain, err := url.QueryUnescape(address); err == nil {
		return plain
	}
	return address
}
