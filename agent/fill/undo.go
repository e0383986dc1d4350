package fill

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/browser/slot"
)

const (
	// undoDir takes the results of an undo that is given the folder of the fill that it undoes.
	undoDir  = "undo"
	undoNote = "\nThis row takes an earlier update back. Put each cell into the field that its column names, in place of any value that the task gives."
)

// undoColumn names the column for the old value of a step's field: the sheet's own if the step takes
// that as it is, and else the field's.
func (w *worker) undoColumn(s step) string {
	t, name := w.attempt, cmp.Or(oneLine(strings.NewReplacer("{", "", "}", "", "|", "").Replace(s.Field)), "Field")
	if columns := s.columns(t.row); len(columns) == 1 && (!s.isBound() || sameName(s.text(), w.job.Sheet.Columns[columns[0]])) {
		name = w.job.Sheet.Columns[columns[0]]
	}
	unique := name
	for n := 2; slices.ContainsFunc(slices.Concat(w.findingColumns(), t.record.undoColumns()), func(taken string) bool { return sameName(taken, unique) }); n++ {
		unique = fmt.Sprint(name, " ", n)
	}
	return unique
}

func (r *record) undoColumns() (names []string) {
	for _, f := range r.fields {
		names = append(names, f.step.Undo)
	}
	return names
}

// findingColumns are those that it takes to come to the row's record again.
func (w *worker) findingColumns() (names []string) {
	t := w.attempt
	for i, name := range w.job.Sheet.Columns {
		if name == t.record.key.Column || slices.Contains(t.choice.Key, name) || slices.Contains(t.choice.Columns, name) ||
			i == w.job.Sheet.Column(w.job.Ledger.Key) || slices.Contains(t.searched, i) {
			names = append(names, name)
		}
	}
	return names
}

// undoRow returns the row that takes back what the row in hand has changed so far, or nil.
func (w *worker) undoRow() (row []journal.Value) {
	t := w.attempt
	changed := slices.DeleteFunc(t.record.changed(), func(f recordField) bool { return !f.isKept })
	if len(changed) == 0 || w.cache.kind() == addsToRecord {
		return nil
	}
	for _, name := range w.findingColumns() {
		key := journal.Value{Name: name, Text: w.cell(name)}
		for _, f := range changed {
			if strings.EqualFold(f.Old, key.Text) && (resembles(t.record.key.Place.Label, f.Field) || resembles(f.Field, name)) {
				key.Text = f.New // The record goes by another key now.
			}
		}
		row = append(row, key)
	}
	for _, f := range changed {
		row = append(row, journal.Value{Name: f.step.Undo, Text: cmp.Or(f.Old, sheet.Clear)})
	}
	return row
}

// outFor keeps an undo from replacing the results, and the undo sheet, of the fill that it undoes.
func outFor(job Job) string {
	out, _ := os.Stat(job.Config.Out) // What is not there is the same as no folder.
	beside, _ := os.Stat(filepath.Dir(job.Sheet.Path))
	if job.Sheet.Undoes != "" && os.SameFile(out, beside) {
		return filepath.Join(job.Config.Out, undoDir+"-"+digestOf(job.Sheet.Undoes)[:6])
	}
	return job.Config.Out
}

// inherit gives an undo the recipes of the fill that it undoes, which lie beside its sheet.
func (r *run) inherit() error {
	if r.job.Sheet.Undoes == "" || len(r.cache.read().Recipes) > 0 {
		return nil
	}
	earlier, err := openCache(filepath.Join(filepath.Dir(r.job.Sheet.Path), journal.LearnedFile), r.cache.read().Task, func(learned *recipe) error {
		learned.reverse(r.job.Sheet)
		return r.prepare(learned)
	})
	if err != nil {
		return err
	}
	return r.cache.write(func(p *learned) { *p = earlier.read() })
}

// reverse binds each of a recipe's changes to the column of an undo sheet that has its old value.
func (r *recipe) reverse(undo *sheet.Sheet) {
	r.Steps = slices.DeleteFunc(r.Steps, func(s step) bool { return s.Updates && undo.Column(s.Undo) < 0 })
	for i, s := range r.Steps {
		if s.Updates {
			r.Steps[i].Binding, r.Row[s.Undo] = slot.Of(s.Undo), sheet.Clear
		}
		if s.Several {
			r.Steps[i].Binding = slot.Of(s.Undo + "|each " + choiceSeparator)
		}
	}
}
