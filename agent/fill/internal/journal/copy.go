package journal

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

// Copy is the sheet of a fill's latest run as its journal has it, with what that run knew the rows by.
type Copy struct {
	Sheet *sheet.Sheet
	// Options have the Task, URL, Key, Group and Shard.
	Options Options
	// CanResume is set if a run with these goes on in the same default folder, as one with the file would.
	CanResume bool
}

// ReadCopy needs nothing but the journal in dir. It takes no lock.
func ReadCopy(dir, stateDir string) (Copy, error) {
	j, err := readLog(dir, journalFile)
	if err != nil {
		return Copy{}, err
	}
	defer j.file.Close()
	head := j.sheet
	s := &sheet.Sheet{
		// Nothing is at this path, so that no file is taken for the sheet or for its neighbour.
		Path: filepath.Join(dir, "copy", head.File),
		Name: head.Tab, Columns: head.Columns, Workbook: head.Workbook, Separator: head.Separator, Undoes: head.Undoes,
	}
	for r, err := range j.rows() {
		if err != nil {
			return Copy{}, err
		}
		row := sheet.Row{Number: len(s.Rows) + 1, Line: r.Line, Cells: r.Cells}.Restored(r.Written, r.Numbers)
		if r.SentFrom == head.File && r.SentAs.mayBeOnSite() { // The sheet was results, whose word may be all that is known.
			row.Result = &sheet.Result{Status: string(r.SentAs), Collected: strings.Join(r.Collected, "\n")}
		}
		s.Rows = append(s.Rows, row)
	}
	o := Options{Task: head.Task, URL: j.url, Key: head.Key, Group: head.Group, Shard: head.shard(), StateDir: stateDir}
	next, err := filepath.Abs(DefaultDir(s, o))
	return Copy{s, o, next == dir && head.Workbook == head.HasNumbers}, err
}

// copyOf returns what the journal keeps of a row.
func copyOf(s *sheet.Sheet, row sheet.Row, who identity) *rowRecord {
	r := &rowRecord{ID: who.id, Line: row.Line, Cells: row.Cells, marks: who.marks}
	if written := s.Written(row); !slices.Equal(written, row.Cells) {
		r.Written = written
	}
	for column := range row.Cells {
		if row.IsNumber(column) {
			r.Numbers = append(r.Numbers, column)
		}
	}
	return r
}
