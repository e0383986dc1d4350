package suite

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/slot"
)

const (
	// mostRuns bounds the tests of a file, each row as one.
	mostRuns       = 5000
	longestRowName = 200
)

// Rows is a sheet, with a test for each of its rows.
type Rows struct {
	// File is relative to the test file's folder.
	File     string `yaml:"file"`
	Sheet    string `yaml:"sheet,omitempty"`
	Encoding string `yaml:"encoding,omitempty"`

	table *sheet.Sheet
	line  int
}

// row is what sets a test's run apart from those for the other rows.
type row struct {
	// of is the test's name as it was written.
	of   string
	line int
	// cells are those that the test uses, by the names that it uses.
	cells action.Variables
}

func (r *row) has(name string) bool {
	if r == nil {
		return false
	}
	_, has := r.cells[name]
	return has
}

// escapeIn puts the cells into an address, each as one part of it.
func (r *row) escapeIn(address string) string {
	// With %20 for a space, what is escaped for a query also fits a path.
	return r.replaceIn(address, func(name string) string { return strings.ReplaceAll(url.QueryEscape(r.cells[name]), "+", "%20") })
}

// replaceIn changes the slots of cells in an address. A cell alone is a whole address, and stays.
func (r *row) replaceIn(address string, change func(name string) string) string {
	if names := slot.Names(address); r == nil || len(names) == 1 && slot.Of(names[0]) == address {
		return address
	}
	return slot.Replace(address, func(name string) (string, bool) { return change(name), r.has(name) })
}

func (l *loader) rows(f field) *Rows {
	rows := &Rows{line: f.line}
	entries := []field{{"file", f.line, f.node}}
	if node := l.open(f); node != nil && node.Kind != yaml.ScalarNode {
		entries = l.fields(f, "file: people.csv", "file", "sheet", "encoding")
	}
	for _, entry := range entries {
		*map[string]*string{"file": &rows.File, "sheet": &rows.Sheet, "encoding": &rows.Encoding}[entry.key] = l.text(entry)
	}
	if rows.File == "" {
		l.fail(f, "name a CSV or xlsx file, as in rows: people.csv")
	}
	if l.err != nil {
		return nil
	}
	path := filepath.FromSlash(rows.File)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(l.path), path)
	}
	var err error
	rows.table, err = sheet.Read(path, sheet.Options{Sheet: rows.Sheet, Encoding: rows.Encoding, Dates: sheet.NoDates})
	if question, ok := errors.AsType[*sheet.Question](err); ok {
		l.fail(f, "%s: %s; say which, as in rows: {file: %s, %s: NAME}", path, question.Doubt, rows.File, question.Option)
	} else if err != nil {
		l.fail(f, "%v", err)
	}
	return rows
}

// rowsOf returns nil for a test that runs once, as the login does.
func (f *File) rowsOf(test Test) *Rows {
	if test.Name == "" {
		return nil
	}
	return cmp.Or(test.Rows, f.Rows)
}

// runs returns the file's tests, with one for each row of those that have rows.
func (f *File) runs() (all []Test) {
	for _, test := range f.Tests {
		all = append(all, f.runsOf(test)...)
	}
	return all
}

// runsOf stops once there are too many for Load.
func (f *File) runsOf(test Test) (runs []Test) {
	rows := f.rowsOf(test)
	if rows == nil {
		return []Test{test}
	}
	used := f.slotsIn(slices.Concat(f.Setup, test.Steps, test.Teardown, f.Teardown))
	for _, text := range slices.Concat([]string{test.Name, test.URL}, slices.Collect(maps.Values(f.Vars)), slices.Collect(maps.Values(test.Vars))) {
		used = append(used, slot.Names(text)...)
	}
	for _, one := range rows.table.Rows[:min(len(rows.table.Rows), mostRuns+1)] {
		run, cells := test, action.Variables{}
		for _, name := range used {
			// In another case, a column gives way to a name that is written just so.
			_, isVariable := test.Vars[name]
			_, isFiles := f.Vars[name]
			isTaken := isVariable || isFiles || name == UniqueName || name == originName || slices.Contains(f.Secrets, name)
			if column := rows.table.Column(name); column >= 0 && (!isTaken || rows.table.Columns[column] == name) {
				cells[name] = one.Cells[column]
			}
		}
		run.row = &row{of: test.Name, line: one.Line, cells: cells}
		run.Name = fmt.Sprintf("%s (row %d)", guard.Line(cells.Fill(test.Name), longestRowName), one.Number)
		runs = append(runs, run)
	}
	return runs
}

// checkCells keeps a cell from standing for anything but its own text. late are the names that are
// filled in only when they are typed.
func (l *loader) checkCells(runs []Test, late []string) {
	for _, run := range runs {
		if run.row == nil {
			return
		}
		rows := l.file.rowsOf(run)
		at := field{key: "rows", line: rows.line}
		if len(run.row.cells) == 0 {
			l.fail(at, "the test at line %d uses no column of %s; write one into a step, as in {{%s}}", run.Line, rows.File, rows.table.Columns[0])
		}
		for column, cell := range run.row.cells {
			if l.isReserved(column) {
				l.fail(at, "{{%s}} is a column of %s, and means something else too; rename the column", column, rows.File)
			}
			for _, name := range slot.Names(cell) {
				if slices.Contains(late, name) {
					l.fail(at, "line %d of %s holds {{%s}}, but a cell is only text; write that into the step", run.row.line, rows.File, name)
				}
			}
		}
	}
}
