// Package sheet reads a table from a CSV, TSV or xlsx file as people save them, and writes tables
// that a spreadsheet opens as text. What could be read in two ways is an error, never a guess.
package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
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
	Path      string
	Name      string // the worksheet's; empty for a text file
	Columns   []string
	Rows      []Row
	Workbook  bool
	Notes     []string // what the user should know of how it was read, such as a skipped title
	Separator rune     // between the cells of a text file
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
	sumKind        // a formula that adds up the cells above it
	errorKind      // such as #N/A
	uncomputedKind // a formula that was saved without its value
	cutKind        // a number whose last digits were lost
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
	if !slices.Contains([]DateOrder{"", DayFirst, MonthFirst, NoDates}, o.Dates) {
		return nil, fmt.Errorf("--dates takes dmy, mdy or none, not %q", o.Dates)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	s := &Sheet{Path: path}
	if err := s.read(file, o); err != nil {
		if s.Name != "" {
			return nil, fmt.Errorf("%s, sheet %q: %w", path, s.Name, err)
		}
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func (s *Sheet) read(file *os.File, o Options) error {
	data, err := readBounded(file)
	if err != nil {
		return err
	}
	// The content tells the format, as exports often carry the wrong extension.
	var g grid
	switch {
	case bytes.HasPrefix(data, []byte(zipSignature)):
		err = s.readWorkbook(&g, data, o.Sheet)
	case bytes.HasPrefix(data, []byte(compoundSignature)):
		err = compoundFileError(data)
	case o.Sheet != "":
		err = errors.New("it is a text file, which has no sheets; leave out --sheet")
	default:
		err = s.readText(&g, data, o.Encoding)
	}
	if err != nil {
		return err
	}
	if err := s.takeTable(&g); err != nil {
		return err
	}
	for column := range s.Columns {
		if err := s.normaliseDates(column, o.Dates); err != nil {
			return fmt.Errorf("column %q: %w", s.Columns[column], err)
		}
	}
	return nil
}

func readBounded(file *os.File) ([]byte, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > maxBytes {
		return nil, errTooLarge
	}
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(file, maxBytes+1)); err != nil {
		return nil, err
	}
	if data.Len() > maxBytes { // a pipe tells no size
		return nil, errTooLarge
	}
	return data.Bytes(), nil
}
