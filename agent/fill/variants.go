package fill

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/browser/action"
)

// mostKnownSteps bounds what a model is shown of a recipe.
const mostKnownSteps = 80

// nearest returns the recipe that a row differs from in the fewest columns, with those, or nil.
func (r *run) nearest(row sheet.Row) (nearest *recipe, columns []int) {
	for _, known := range r.cache.read().Recipes {
		if differing := known.differences(row); nearest == nil || len(differing) < len(columns) {
			nearest, columns = known, differing
		}
	}
	return nearest, columns
}

// whyUnserved says, for a person, why no recipe serves a row.
func (r *run) whyUnserved(row sheet.Row) string {
	known, columns := r.nearest(row)
	if known == nil {
		return "nothing has been learned yet"
	}
	var reasons []string
	for _, column := range columns {
		switch name := r.job.Sheet.Columns[column]; {
		case known.recorded.Cells[column] == "":
			reasons = append(reasons, name+" was empty in the rows that were learned")
		case known.free[column]:
			reasons = append(reasons, "the learned steps would leave out part of "+name)
		default:
			reasons = append(reasons, "no learned step takes another value of "+name)
		}
	}
	if len(reasons) > 0 {
		return strings.Join(reasons, "; ")
	}
	if known.stepsFor(row) == nil {
		return fmt.Sprintf("the learned steps cannot make %d lines", len(row.Lines))
	}
	for _, s := range known.Steps {
		if _, err := s.values(row); err != nil {
			return err.Error()
		}
	}
	return "the learned steps made a choice that may not suit this row"
}

func (r *run) tellWhy(row sheet.Row, why string) {
	if r.job.OnLearn != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.job.OnLearn(row, why)
	}
}

// knownSteps tells the model how the most similar row was done, or is "".
func (r *run) knownSteps(row sheet.Row) string {
	known, _ := r.nearest(row)
	if known == nil {
		return ""
	}
	var lines []string
	for _, s := range known.Steps[:min(len(known.Steps), mostKnownSteps)] {
		lines = append(lines, s.inOwnWords(known.recorded, r.given()))
	}
	return "\nAnother row was done by these steps. Keep their bindings where they fit, and add or change what this row needs:\n" + strings.Join(lines, "; ")
}

// inOwnWords is a step as the model gave it. Nothing that fovea took from the page is in it, and no cell
// of the row that it was learned on.
func (s step) inOwnWords(learnedOn sheet.Row, given string) string {
	isHarmless := func(text string) bool {
		return strings.Contains(given, text) || !slices.ContainsFunc(learnedOn.Members(), func(row sheet.Row) bool {
			return slices.ContainsFunc(row.Cells, func(cell string) bool { return echoes(text, cell) })
		})
	}
	a := s.Recorded.Action()
	words := a.Type()
	switch key, isKey := a.(action.Key); {
	case isKey:
		words += " " + key.Keys
	case s.isBound() && isHarmless(s.value.Literal()), s.text() != "" && strings.Contains(given, s.text()):
		words += fmt.Sprintf(" %q", s.text())
	case s.enters():
		words += " a plain value"
	}
	if s.Called != "" && isHarmless(s.Called) {
		words += fmt.Sprintf(" on %q", s.Called)
	}
	if action.HasEffect(a) {
		words += " (submit)"
	}
	return words
}
