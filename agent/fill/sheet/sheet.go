// Package sheet reads a table from a CSV, TSV or xlsx file as people save them, and writes tables
// that a spreadsheet opens as text. What could be read in two ways is an error, never a guess.
package sheet

import (
	"errors"
	"fmt"
	"os"
)

const (
	maxRows  = 1_000_000
	maxBytes = 200 << 20
)

var (
	errTooManyRows = errors.New("it has more than 1,000,000 rows; split it into several files")
	errTooLarge    = errors.New("it holds more than 200 MB; split it into several files")
)

// DateOrder says how to read a date such as 01/02/2024. If it is empty, each column must show its order.
type DateOrder string

// The values of a DateOrder.
const (
	DayFirst   DateOrder = "dmy"
	MonthFirst DateOrder = "mdy"
	NoDates    DateOrder = "none" // text that looks like a date stays as it is
)

// Options settle what a file leaves open.
type Options struct {
	Sheet    string // the worksheet's name, if a workbook has several
	Encoding string // of a text file that is not UTF-8 and has no byte order mark
	Dates    DateOrder
}

// Sheet is a table with at least one row, and a name of its own for each column.
type Sheet struct {
	Path     string
	Name     string // the worksheet's; empty for a text file
	Columns  []string
	Rows     []Row
	Workbook bool
	Notes    []string // what the user should know of how it was read, such as a skipped title

	separator rune
}

// Row is one record of a Sheet.
type Row struct {
	Number int // among the data rows, from 1
	Line   int // as a spreadsheet numbers it
	// Cells has one text for each column, without spaces round it. Dates are 2024-12-31, or
	// 2024-12-31T14:30 with seconds and a zone if they have any.
	Cells []string

	written []string // nil unless it differs from Cells
	kinds   []kind   // nil in a text file
}

// kind is how a workbook stores a cell.
type kind uint8

const (
	textKind kind = iota
	numberKind
	dateKind
)

// IsNumber reports whether a workbook stores the cell as a number, so that a point in it is a
// decimal point.
func (r Row) IsNumber(column int) bool { return r.kind(column) == numberKind }

func (r Row) kind(column int) kind {
	if column < len(r.kinds) {
		return r.kinds[column]
	}
	return textKind
}

// Written returns a row's cells with text dates as the user spelt them.
func (s *Sheet) Written(r Row) []string {
	if r.written != nil {
		return r.written
	}
	return r.Cells
}

func (s *Sheet) notef(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}

// Read reads and checks the whole of a file. An error names the cause and what to do about it.
func Read(path string, o Options) (*Sheet, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	s := &Sheet{Path: path}
	if err := s.readFirst(data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}
