package journal

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/history/disk"
)

const (
	planFile = "plan.csv"
	undoFile = "undo.csv"
)

// Change is a field of an existing record, with what it held and what a row puts there.
type Change struct {
	Field string `json:"field"`
	Old   string `json:"old"`
	New   string `json:"new"`
}

func (c Change) String() string {
	shown := func(value string) string {
		if value == "" {
			return "(empty)"
		}
		return strconv.Quote(value)
	}
	return fmt.Sprintf("%s: %s → %s", c.Field, shown(c.Old), shown(c.New))
}

// withEarlierUndo keeps the old values that an earlier run has journaled for a row, since the record
// may have held that run's values by the time of this one.
func (l *Journal) withEarlierUndo(id rowID, undo []Value) ([]Value, error) {
	earlier, isKnown := l.earlierUndo[id]
	if !isKnown {
		last, err := l.log.attempt(id)
		if err != nil {
			return nil, err
		}
		earlier, l.earlierUndo[id] = last.Undo, last.Undo
	}
	return append(slices.Clone(earlier), slices.DeleteFunc(slices.Clone(undo), func(v Value) bool { return hasValue(earlier, v.Name) })...), nil
}

func hasValue(values []Value, name string) bool {
	return slices.ContainsFunc(values, func(v Value) bool { return v.Name == name })
}

// setUndoAside comes before the journal takes another sheet, whose undo sheet would lack the rows that have left.
func (j *logFile) setUndoAside() error {
	if j.sheet == nil {
		return nil
	}
	var t Tally
	if err := t.publishChanges(j); err != nil || t.Undo == "" { // A run that was killed has not written it.
		return err
	}
	return disk.Rename(t.Undo, filepath.Join(j.home, fmt.Sprintf("undo-%d.csv", j.sheet.Version)))
}

// publishChanges writes a dry run's plan, or a real run's undo sheet, if a row has changed a record.
func (t *Tally) publishChanges(j *logFile) (err error) {
	var undone []result
	var names []string
	hasPlan := false
	for r := range j.results(&err) {
		hasPlan = hasPlan || len(r.Changes) > 0 || r.Status == Unchanged
		if len(r.Undo) > 0 {
			undone = append(undone, result{attemptRecord: attemptRecord{Time: r.Time, Undo: r.Undo}})
		}
		for _, v := range r.Undo {
			if !slices.Contains(names, v.Name) {
				names = append(names, v.Name)
			}
		}
	}
	switch isDryRun := filepath.Base(j.file.Name()) == dryJournalFile; {
	case err != nil:
		return err
	case isDryRun && hasPlan:
		t.Plan, err = t.writePlan(j)
		return err
	case !isDryRun && len(undone) > 0:
		t.Undo, err = t.writeUndo(j, names, undone)
	}
	if stale := filepath.Join(j.home, planFile); exists(stale) {
		err = errors.Join(err, os.Remove(stale))
	}
	return err
}

// writePlan gives each change a line, and one to each row without any.
func (t *Tally) writePlan(j *logFile) (string, error) {
	key := max(0, slices.Index(j.sheet.Columns, j.sheet.Key))
	return t.replace(j, planFile, func(r result) (lines [][]string) {
		start := []string{strconv.Itoa(r.line), r.cells[key]}
		if r.Status != Pending || len(r.Changes) == 0 {
			return [][]string{append(start, string(r.Status), "", "", "", r.Reason)}
		}
		for _, c := range r.Changes {
			lines = append(lines, append(slices.Clip(start), "change", c.Field, c.Old, c.New, ""))
		}
		return lines
	}, func(w io.Writer, lines iter.Seq[[]string]) error {
		header := []string{"line", j.sheet.Columns[key], "plan", "field", "old", "new", "reason"}
		return sheet.WriteCSV(w, &sheet.Sheet{Separator: j.sheet.Separator}, header, lines)
	})
}

// writeUndo puts the latest change first, as two rows may have changed one record.
func (t *Tally) writeUndo(j *logFile, names []string, undone []result) (string, error) {
	slices.Reverse(undone)
	slices.SortStableFunc(undone, func(a, b result) int { return cmp.Compare(b.Time.UnixMilli(), a.Time.UnixMilli()) })
	return t.replace(j, undoFile, func(result) [][]string { return nil }, func(w io.Writer, _ iter.Seq[[]string]) error {
		return sheet.WriteCSV(w, &sheet.Sheet{Separator: j.sheet.Separator}, slices.Concat(names, []string{sheet.UndoColumn}), func(yield func([]string) bool) {
			for _, r := range undone {
				cells := make([]string, len(names))
				for _, v := range r.Undo {
					cells[slices.Index(names, v.Name)] = sheet.Exact(v.Text)
				}
				if !yield(append(cells, r.Time.Format(time.RFC3339Nano))) {
					return
				}
			}
		})
	})
}
