package fill

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/fovea-agent/fovea/agent/fill/internal/binding"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
)

// shortestEcho is the length from which one text is unlikely to be inside another by chance.
const shortestEcho = 3

// step is an action that was done for a row, with its bindings in place of the row's values.
type step struct {
	Recorded replay.Step `json:"move"`
	// Page is the address that it was done at, without its query.
	Page string `json:"page"`
	// Field names an entry's target, for a person.
	Field string `json:"field,omitempty"`
	// Called is what the model called its target, if it did.
	Called string `json:"called,omitempty"`
	// LedTo is the address that followed, if the site kept what the step sent.
	LedTo string `json:"led_to,omitempty"`
	// Widget is the ARIA role of an entry's target, which tells whether it may take several values.
	Widget string `json:"widget,omitempty"`
	// Submit is set if the model said so, or if it wrote to the site.
	Submit bool `json:"submit,omitempty"`
	// Asks is set if what it sends has been found to be a question.
	Asks bool `json:"asks,omitempty"`

	// Picks is where the list shows the row's key, if the step goes to its record there. Shows is where
	// the open record does. Any further places are those of other cells that tell the record.
	Picks []keyPlace `json:"picks,omitempty"`
	Shows []keyPlace `json:"shows,omitempty"`
	// Searches marks an entry that only looks for the record, and Updates one that goes into it.
	Searches bool `json:"searches,omitempty"`
	Updates  bool `json:"updates,omitempty"`
	// Undo is the column of an undo sheet that has the old value of that field.
	Undo string `json:"undo,omitempty"`
	// Several is set if that field is a list which holds several choices.
	Several bool `json:"several,omitempty"`

	// Line is the line of a group that an entry is for, from 1, and Series is then how its field is found.
	Line   int            `json:"line,omitempty"`
	Series browser.Series `json:"series,omitzero"`

	// Attachment is the pattern of its target's words, if those are the name of one of the record's own files.
	Attachment string `json:"attachment,omitempty"`
	// Files counts the downloads that it brought.
	Files int `json:"files,omitempty"`

	// Binding stands for an entry's text where the model wrote a cell out.
	Binding string `json:"binding,omitempty"`

	// value is the text of an entry.
	value binding.Template
	// address is that of a goto.
	address binding.Address
}

// parse reads the step's bindings.
func (s *step) parse(source *binding.Source) (err error) {
	if a, goes := s.Recorded.Action().(action.Goto); goes {
		s.address, err = source.ParseAddress(a.URL)
	} else {
		s.value, err = source.Parse(s.text())
	}
	if s.Line > 0 {
		s.value = s.value.AtLine(s.Line)
	}
	return err
}

// withValue returns an entry with another value.
func withValue(a action.Action, value string) (_ action.Action, err error) {
	set, ticks := a.(action.Set)
	if !ticks {
		return action.WithText(a, value), nil
	}
	if set.Bound != "" || value != "" {
		set.Bound = ""
		set.Checked, err = binding.Checked(value)
	}
	return set, err
}

// text is an entry's value, and "" for any other step.
func (s step) text() string {
	if !s.enters() {
		return ""
	}
	text, _ := action.TextOf(s.Recorded.Action())
	return cmp.Or(s.Binding, text)
}

func (s step) enters() bool { return s.has(action.Enters) }

func (s step) has(traits action.Trait) bool { return action.Has(s.Recorded.Action(), traits) }

// is reports whether a step is an action of one type.
func is[A action.Action](s step) bool {
	_, fits := s.Recorded.Action().(A)
	return fits
}

// mayEnd reports whether the form must be read back before the step. Any click or key may turn out
// to send it, and it is too late then.
func (s step) mayEnd() bool { return !s.has(action.Pointing|action.Looks) && (s.Submit || !s.enters()) }

func (s step) isBound() bool { return len(s.value.Columns()) > 0 }

// columns returns those of a row that an entry is bound to, or whose cell it spells out.
func (s step) columns(row sheet.Row) []int {
	if s.isBound() {
		return s.value.Columns()
	}
	var columns []int
	for i, cell := range row.Cells {
		if cell != "" && strings.EqualFold(s.text(), cell) {
			columns = append(columns, i)
		}
	}
	return columns
}

// takesFrom reports whether the step puts something of the row into the form.
func (s step) takesFrom(row sheet.Row) bool { return len(s.columns(row)) > 0 && !s.skips(row) }

// values returns what an entry puts in for a row: nothing for an empty cell.
func (s step) values(row sheet.Row) ([]string, error) {
	if !s.isBound() {
		_, err := withValue(s.Recorded.Action(), s.text())
		return []string{s.text()}, err
	}
	if s.clears(row) {
		return []string{""}, nil
	}
	values, err := s.value.Values(row)
	for i := 0; err == nil && i < len(values); i++ {
		_, err = withValue(s.Recorded.Action(), values[i])
	}
	return values, err
}

// skips reports whether the step is an entry of a cell that is empty in this row.
func (s step) skips(row sheet.Row) bool {
	values, err := s.values(row)
	return err == nil && len(values) == 0
}

// sameTarget reports whether two steps work the same control of the same page.
func (s step) sameTarget(other step) bool {
	if s.Line != other.Line || s.Line > 0 && s.Series.Kind != "" {
		return s.Line == other.Line && s.Series.Kind == other.Series.Kind && s.Series.Index == other.Series.Index
	}
	return s.Page == other.Page && s.Recorded.Control() == other.Recorded.Control()
}

// isOn reports whether the step's target has one of some roles.
func (s step) isOn(roles ...action.Role) bool {
	return slices.Contains(roles, s.Recorded.Target().Role)
}

// mayChoose reports whether a click on the step's target may set a value.
func (s step) mayChoose() bool {
	return !s.isOn(action.ButtonRole, action.LinkRole, action.TabRole, action.FieldRole, action.ListRole, action.BlankRole, action.BackdropRole)
}

// followsEntry reports whether the step may finish the entry before it, as picking a suggestion does.
func (s step) followsEntry() bool {
	return is[action.Key](s) || is[action.Click](s) && !s.Submit && !s.isOn(action.ButtonRole, action.CheckboxRole, action.RadioRole, action.TabRole, action.FieldRole, action.BlankRole)
}

// recipe is how one row was entered.
type recipe struct {
	Steps []step `json:"steps"`
	// Row is that row, and Unused are the columns that the model found no field for.
	Row    cells    `json:"row"`
	Unused []string `json:"unused,omitempty"`
	// Lines counts those of the row, if it was a group.
	Lines int `json:"lines,omitempty"`

	// Secret is the password of a login that was made by hand, as NAME or NAME@HOST. Its value is in no file.
	Secret string `json:"secret,omitempty"`

	// Choice is nil in a recipe that was stored without one.
	Choice *choice `json:"choice,omitempty"`

	// IsDry is set if a dry run has learned it. Its last step was held back, and what follows that is not known.
	IsDry bool `json:"dry,omitempty"`
	// Unreached are those of Unused that the dry run did not get to.
	Unreached []string `json:"unreached,omitempty"`

	recorded sheet.Row
	// findsOnly is set for a lookup's, which has no cell to leave out.
	findsOnly bool
	// free marks the columns in which a row may differ from the recorded one.
	free []bool
}

// prepare reads the recipe against a sheet. given is the text that constants may come from.
func (r *recipe) prepare(source *binding.Source, columns []string, given string) error {
	r.recorded, r.free = sheet.Row{Cells: make([]string, len(columns))}, make([]bool, len(columns))
	for i, column := range columns {
		r.recorded.Cells[i] = r.Row[column]
		// An empty cell shows nothing of whether the form has a field for it.
		r.free[i] = r.findsOnly || r.Row[column] != "" && r.callsUnused(column)
	}
	if r.Secret != "" {
		source = source.Reserving([]string{r.secretName()})
	}
	var constants []string
	for i := range r.Steps {
		s := &r.Steps[i]
		if err := s.parse(source.Reserving(namesRead(r.Steps[:i]))); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
		for _, column := range slices.Concat(s.value.Columns(), s.address.Columns()) {
			r.free[column] = true
		}
		constants = append(constants, constantOf(*s))
	}
	for i, column := range columns {
		if c := r.Choice; c != nil {
			r.free[i] = (r.free[i] || slices.Contains(c.Key, column)) && !slices.Contains(c.Columns, column)
		}
	}
	r.freeForLookup(columns, given)
	// A constant that was made from a cell would be wrong for another value of it.
	for _, constant := range constants {
		for i, cell := range r.recorded.Cells {
			r.free[i] = r.free[i] && (!echoes(constant, cell) || strings.Contains(given, strings.TrimSpace(constant)))
		}
	}
	return nil
}

// bindWrittenOut binds the cells that the model has typed or picked as they are. A constant may
// equal a cell by chance, so it binds none unless that gives each filled cell exactly one place.
func (r *recipe) bindWrittenOut(columns []string, given string) {
	steps := slices.Clone(r.Steps)
	for i, cell := range r.recorded.Cells {
		isBound := slices.ContainsFunc(steps, func(s step) bool { return slices.Contains(s.value.Columns(), i) })
		if cell == "" || isBound || r.Choice != nil && slices.Contains(r.Choice.Key, columns[i]) || r.callsUnused(columns[i]) {
			continue
		}
		spellsIt := func(s step) bool { return s.text() == cell && slices.Equal(s.columns(r.recorded), []int{i}) }
		at := slices.IndexFunc(steps, spellsIt)
		if at < 0 || slices.ContainsFunc(steps[at+1:], spellsIt) || strings.Contains(given, cell) {
			return
		}
		steps[at].Binding = "{{" + columns[i] + "}}"
	}
	r.Steps = steps
}

func (r *recipe) callsUnused(column string) bool {
	return slices.ContainsFunc(r.Unused, func(name string) bool { return sameName(name, column) })
}

// constantOf returns what a step's text holds beside its bindings.
func constantOf(s step) string {
	if s.enters() {
		return s.value.Literal()
	}
	if s.address.IsBound() {
		return ""
	}
	text, _ := action.TextOf(s.Recorded.Action())
	return text
}

func sameName(name, column string) bool {
	return strings.EqualFold(oneLine(strings.Trim(name, "{}")), oneLine(column))
}

// echoes reports whether a text looks as if it came from a cell.
func echoes(text, cell string) bool {
	text, cell = strings.ToLower(oneLine(text)), strings.ToLower(oneLine(cell))
	if min(len(text), len(cell)) < shortestEcho {
		return text == cell && text != ""
	}
	return strings.Contains(text, cell) || strings.Contains(cell, text)
}

// unaccounted names the recorded row's cells that were neither entered as they are nor called
// unused, or returns "". The model may have worded them differently, or have missed them.
func (r *recipe) unaccounted(columns []string) string {
	var names []string
	for i, cell := range r.recorded.Cells {
		if cell != "" && !r.free[i] && !slices.ContainsFunc(r.Steps, func(s step) bool {
			return slices.Contains(s.value.Columns(), i) || echoes(s.text(), cell)
		}) {
			names = append(names, columns[i])
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "the model entered in other words, or left out: " + strings.Join(names, ", ")
}

// serves reports whether replaying the recipe enters all of a row, and nothing of another.
func (r *recipe) serves(row sheet.Row) bool {
	steps := r.stepsFor(row)
	if steps == nil || len(r.differences(row)) > 0 || len(leftOut(steps, row, len(row.Lines))) > 0 {
		return false
	}
	for i, s := range steps {
		if _, err := s.values(row); err != nil {
			return false
		}
		// With nothing typed, the next step would pick whatever comes first.
		leadsOn := s.Submit || (i+1 < len(steps) && steps[i+1].followsEntry() && (s.Line == 0 || !steps[i+1].presses()))
		if leadsOn && s.skips(row) != s.skips(r.recorded) {
			return false
		}
	}
	return true
}

// differences returns the columns in which a row has something that the recipe would not enter.
func (r *recipe) differences(row sheet.Row) (columns []int) {
	for i := range row.Cells {
		if slices.ContainsFunc(row.Members(), func(line sheet.Row) bool {
			cell := cmp.Or(line.Cells[i], row.Cells[i])
			return cell != r.recorded.Cells[i] && (!r.free[i] || r.wordsLeftOut(line, i) > r.wordsLeftOut(r.recorded, i))
		}) {
			columns = append(columns, i)
		}
	}
	return columns
}

// wordsLeftOut counts what is lost of a cell that is bound only in parts, such as a middle name.
func (r *recipe) wordsLeftOut(row sheet.Row, column int) int {
	var entered []string
	inParts := false
	for _, s := range r.Steps {
		if !slices.Contains(s.value.Columns(), column) {
			continue
		}
		if s.value.Whole(column) {
			return 0
		}
		values, _ := s.values(row) // serves refuses a row that a binding cannot take.
		entered, inParts = append(entered, wordsOf(strings.Join(append(values, s.value.Sought()...), " "))...), true
	}
	if !inParts {
		return 0
	}
	return len(slices.DeleteFunc(wordsOf(row.Cells[column]), func(word string) bool { return slices.Contains(entered, word) }))
}

// wordsOf drops leading zeros, so that the day 03 of a date is found as 3.
func wordsOf(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i, word := range words {
		words[i] = strings.TrimLeft(word, "0")
	}
	return words
}

// essentials leaves out the scrolling, unless a target is found by its pixels.
func essentials(steps []step) []step {
	needsPictures := slices.ContainsFunc(steps, func(s step) bool { return s.Recorded.NeedsPicture() && s.Line == 0 })
	return slices.DeleteFunc(slices.Clone(steps), func(s step) bool { return is[action.Scroll](s) && !needsPictures })
}
