package fill

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill/internal/binding"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/testdata/check"
)

// table is a sheet, for which steps are made without a browser.
type table struct {
	*testing.T
	*sheet.Sheet
	source *binding.Source
}

// newTable takes lines of cells parted by commas, the header first.
func newTable(t *testing.T, lines ...string) table {
	s := &sheet.Sheet{Columns: strings.Split(lines[0], ",")}
	for _, line := range lines[1:] {
		s.Rows = append(s.Rows, sheet.Row{Cells: strings.Split(line, ",")})
	}
	bindings, err := binding.For(s, nil)
	check.Must(t, err)
	return table{t, s, bindings}
}

// step is an action on the control with this role and label.
func (tb table) step(a action.Action, role, label string) (s step) {
	seen := slices.Repeat([]action.Sighting{{Target: action.Target{Role: action.Role(role), Words: label}}}, action.TargetCount(a))
	var err error
	s.Recorded, _, err = replay.NewStep(a, seen, nil)
	check.Must(tb.T, err)
	s.value, err = tb.source.Parse(s.text())
	check.Must(tb.T, err)
	s.Field = label
	return s
}

func (tb table) typed(label, text string) step {
	return tb.step(action.Type{Point: &action.Point{}, Text: text, Replace: true}, "textbox", label)
}

func (tb table) save() step {
	s := tb.step(action.Click{}, "button", "Save")
	s.Submit = true
	return s
}

// learn makes a recipe of a row, as the worker does.
func (tb table) learn(row int, r recipe) *recipe {
	r.Row, r.recorded = cells{}, tb.Rows[row]
	for i, column := range tb.Columns {
		r.Row[column] = r.recorded.Cells[i]
	}
	const task = "Add each as a wholesale customer."
	r.bindWrittenOut(tb.Columns, task)
	check.Must(tb.T, r.prepare(tb.source, tb.Columns, task))
	return &r
}

func TestWhichRowsARecipeServes(t *testing.T) {
	for name, c := range map[string]struct {
		// texts are typed for the row "Ann Lee,learned". Each row follows the same header, Name,Kind.
		texts           []string
		learned         string
		picks           bool
		unused, chosen  []string
		serves, refuses []string
	}{
		"bound columns":               {texts: []string{"{{Name}}", "{{Kind}}"}, learned: "retail", serves: []string{"Bo Birch,trade", "Bo Birch,"}},
		"a column left out":           {texts: []string{"{{Name}}"}, learned: "retail", serves: []string{"Bo Birch,retail"}, refuses: []string{"Bo Birch,trade", "Bo Birch,"}},
		"a column called unused":      {texts: []string{"{{Name}}"}, learned: "retail", unused: []string{"{{kind}}"}, serves: []string{"Bo Birch,trade"}},
		"called unused while empty":   {texts: []string{"{{Name}}"}, unused: []string{"Kind"}, serves: []string{"Bo Birch,"}, refuses: []string{"Bo Birch,trade"}},
		"cells that were written out": {texts: []string{"Ann Lee", "retail"}, learned: "retail", serves: []string{"Bo Birch,trade"}},
		"a cell written out twice":    {texts: []string{"{{Name}}", "retail", "retail"}, learned: "retail", refuses: []string{"Bo Birch,trade"}},
		"a cell that the task gives":  {texts: []string{"{{Name}}", "wholesale"}, learned: "wholesale", refuses: []string{"Bo Birch,trade"}},
		"a constant made from a cell": {texts: []string{"{{Name}}", "{{Kind}}", "retail buyer"}, learned: "retail", serves: []string{"Bo Birch,retail"}, refuses: []string{"Bo Birch,trade"}},
		"a suggestion to pick":        {texts: []string{"{{Name}}", "{{Kind}}"}, learned: "retail", picks: true, serves: []string{"Bo Birch,trade"}, refuses: []string{"Bo Birch,"}},
		"a record opened by a cell":   {texts: []string{"{{Name}}", "{{Kind}}"}, learned: "retail", chosen: []string{"Name"}, serves: []string{"Ann Lee,trade"}, refuses: []string{"Bo Birch,retail"}},
	} {
		tb := newTable(t, slices.Concat([]string{"Name,Kind", "Ann Lee," + c.learned}, c.serves, c.refuses)...)
		var steps []step
		for i, text := range c.texts {
			steps = append(steps, tb.typed(strconv.Itoa(i), text))
		}
		if c.picks {
			steps = append(steps, tb.step(action.Click{}, "option", "entered"))
		}
		r := tb.learn(0, recipe{Steps: append(steps, tb.save()), Unused: c.unused, Choice: &choice{Columns: c.chosen}})
		for i, row := range tb.Rows {
			if want := i <= len(c.serves); r.serves(row) != want {
				t.Errorf("%s: serves %q is %t", name, row.Cells, !want)
			}
		}
	}
}

func TestARecipeHasNoDetours(t *testing.T) {
	tb := newTable(t, "Name", "Ann")
	a := attempt{row: tb.Rows[0], steps: []step{
		tb.typed("Name", "An"), tb.step(action.Scroll{}, "main", "Form"), tb.save(), tb.typed("Name", "{{Name}}"), tb.save(), tb.step(action.Click{}, "link", "Next"),
	}}
	a.sends = []*send{{at: 2}, {at: 4}}
	a.sends[0].reply.Rejected = true
	if got := a.recipeSteps(); len(got) != 2 || got[0].text() != "{{Name}}" || !got[1].Submit {
		t.Errorf("the recipe is %+v", got)
	}
}

func TestWhatTheModelMayNotDoAfterASubmit(t *testing.T) {
	tb := newTable(t, "Name,City", "Ann Lee,Bern")
	for name, c := range map[string]struct {
		held bool
		next step
		want error
	}{
		"reload":                        {next: tb.step(action.Reload{}, "", ""), want: errRevisit},
		"enter a sent cell again":       {next: tb.typed("Name", "{{Name}}"), want: errEnteredTwice},
		"go on with another cell":       {next: tb.typed("City", "{{City}}")},
		"enter a turned down cell anew": {held: true, next: tb.typed("Name", "{{Name}}")},
		"alter a turned down cell":      {held: true, next: tb.typed("Name", "Ann"), want: errAltered},
	} {
		a := attempt{row: tb.Rows[0], steps: []step{tb.typed("Name", "{{Name}}"), tb.save()}}
		a.sends = []*send{{step: a.steps[1], at: 1, hasCells: true, reply: browser.Reply{Held: c.held}}}
		if got := a.objection(c.next); !errors.Is(got, c.want) {
			t.Errorf("%s: %v", name, got)
		}
	}
}

// The browser may ask about a late write while the worker has gone on.
func TestAWriteIsClearedByTheAttemptAsItWasAtItsStep(t *testing.T) {
	tb := newTable(t, "Name", "Ann")
	var shown Plan
	w := &worker{run: &run{life: t.Context(), job: Job{Sheet: tb.Sheet, Confirm: func(_ context.Context, plan Plan) (bool, error) {
		shown = plan
		return false, nil
	}}, todo: tb.Rows}, session: &engine.Session{}, attempt: &attempt{row: tb.Rows[0], steps: []step{tb.typed("Name", "Ann")}}}
	cleared := w.clearance(t.Context(), request{step: tb.save()}, Approval{})
	w.attempt, w.session = nil, nil
	if err := cleared(); err == nil || !slices.Equal(shown.Mapping, []Binding{{Field: "Name", Value: "Ann", Holds: "Ann", Source: "column Name"}}) || len(shown.Unused) > 0 {
		t.Errorf("the plan was %+v, and its refusal %v", shown, err)
	}
}

func TestAFilesNameVariesOnlyInWhatDoesNotTellWhichIsMeant(t *testing.T) {
	for name, want := range map[string]string{
		"sheet_6pk94.pdf":    "sheet_{{any text}}.pdf",
		"tax 2024 (817).mp4": "tax 2024 ({{any text}}).mp4",
		"tax 2024.pdf":       "",
		"contract.pdf":       "",
		"Pay 12.50":          "",
	} {
		if got := filePattern(name, "Fetch the return for 2024"); got != want {
			t.Errorf("%q is known as %q, want %q", name, got, want)
		}
	}
}
