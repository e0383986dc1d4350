package sheet

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	// Clear is the cell that empties a field of an existing record, which an empty cell leaves as it is.
	Clear = "(clear)"
	// UndoColumn marks a sheet of old values, and says when each row was replaced.
	UndoColumn = resultPrefix + "undoes"
)

// Exact returns the cell of an undo sheet that Read gives back as text. It is in quotes if the file,
// or a spreadsheet that saves it again, would lose something of it.
func Exact(text string) string {
	isFragile := strings.TrimFunc(text, isBlank) != text || strings.HasPrefix(text, `"`) || fragileNumber().MatchString(text)
	if isFragile || strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' }) {
		return strconv.Quote(text)
	}
	return text
}

func isUndo(header Row) bool {
	return slices.ContainsFunc(header.Cells, func(name string) bool { return resultName(name) == UndoColumn })
}

// takeUndo is takeTable for values that came from a site. None is taken for a title, a total, an
// error or a date.
func (s *Sheet) takeUndo(header Row, rows []Row) error {
	mark := slices.IndexFunc(header.Cells, func(name string) bool { return resultName(name) == UndoColumn })
	if len(rows) == 0 || rows[0].cell(mark) == "" {
		return errors.New("it is an undo sheet whose first row has no " + UndoColumn)
	}
	s.Undoes = rows[0].cell(mark)
	rows = s.takeResults(&header, rows)
	columns, err := s.nameColumns(header, rows)
	if err != nil || len(columns) == 0 {
		return errors.Join(err, errors.New("it is an undo sheet that has lost its header"))
	}
	for i, r := range rows {
		cells := pick(r.Cells, columns)
		for j, cell := range cells {
			if text, err := strconv.Unquote(cell); err == nil && cell[0] == '"' {
				cells[j] = text
			}
		}
		s.Rows = append(s.Rows, Row{Number: i + 1, Line: r.Line, Cells: cells})
	}
	return nil
}
