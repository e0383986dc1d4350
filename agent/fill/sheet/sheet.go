// Package sheet reads a table from a CSV, TSV or xlsx file as people save them, and writes tables
// that a spreadsheet opens as text. What could be read in two ways is an error, never a guess.
package sheet

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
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
	DayCounts  DateOrder = "days" // a number such as 29221 is a spreadsheet's count of days
)

func (d DateOrder) isValid() bool {
	return slices.Contains([]DateOrder{"", DayFirst, MonthFirst, NoDates, DayCounts}, d)
}

// Options settle what a file leaves open.
type Options struct {
	Sheet    string // the worksheet's name, if a workbook has several
	Encoding string // of a text file that is not UTF-8 and has no byte order mark
	// Dates holds for each column that ColumnDates does not name.
	Dates       DateOrder
	ColumnDates map[string]DateOrder
}

// SetDates takes one answer as the command line gives it: ORDER for every column, or COLUMN=ORDER.
func (o *Options) SetDates(answer string) error {
	at := strings.LastIndexByte(answer, '=')
	order := DateOrder(strings.ToLower(strings.TrimSpace(answer[at+1:])))
	switch {
	case order == "" || !order.isValid():
		return errors.New("use one of dmy, mdy, days, none, or for one column COLUMN=dmy")
	case at < 0:
		o.Dates = order
	case o.ColumnDates == nil:
		o.ColumnDates = map[string]DateOrder{answer[:at]: order}
	default:
		o.ColumnDates[answer[:at]] = order
	}
	return nil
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
	// DateColumns are those in which text was read as dates.
	DateColumns []string
	// Undoes tells one undo sheet from another, and is empty for any other sheet.
	Undoes string
	// Digest is of the file's bytes, and Encoding that of the Options. They tell another file from another reading of one.
	Digest, Encoding string

	// from1904 is set for a workbook that counts its days from that year.
	from1904 bool
}

// Row is one record of a Sheet.
type Row struct {
	Number int // among the data rows, from 1
	Line   int // as a spreadsheet numbers it
	// Cells has one text for each column, without spaces round it. Dates are 2024-12-31, or
	// 2024-12-31T14:30 with seconds and a zone if they have any.
	Cells []string
	// Result is nil unless the sheet is the results of a fill.
	Result *Result
	// Lines are the rows of a group that this one stands for. See [Join].
	Lines []Row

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

// Restored returns the row with what a copy of its Cells lacks: how they were [Sheet.Written], if
// otherwise, and the places for which IsNumber holds.
func (r Row) Restored(written []string, numbers []int) Row {
	r.written, r.kinds = written, make([]kind, len(r.Cells))
	for column := range r.kinds {
		if slices.Contains(numbers, column) {
			r.kinds[column] = numberKind
		}
	}
	return r
}

func (r Row) kind(column int) kind {
	if column < len(r.kinds) {
		return r.kinds[column]
	}
	return textKind
}

// Column returns the place of the column with this name, or else with it in another case, or -1.
func (s *Sheet) Column(name string) int {
	if index := slices.Index(s.Columns, name); index >= 0 {
		return index
	}
	return slices.IndexFunc(s.Columns, func(column string) bool { return strings.EqualFold(column, strings.TrimSpace(name)) })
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
	for _, order := range append(slices.Collect(maps.Values(o.ColumnDates)), o.Dates) {
		if !order.isValid() {
			return nil, fmt.Errorf("--dates takes dmy, mdy, days or none, not %q", order)
		}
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
	s.Digest, s.Encoding = fmt.Sprintf("%.12x", sha256.Sum256(data)), strings.ToLower(o.Encoding)
	// The content tells the format, as exports often carry the wrong extension.
	var g grid
	switch {
	case bytes.HasPrefix(data, []byte(zipSignature)):
		err = s.readWorkbook(&g, data, o.Sheet)
	case bytes.HasPrefix(data, []byte(compoundSignature)):
		err = compoundFileError(data)
	case isNoText(data):
		err = errors.New("it is no spreadsheet, but a document, a picture or the like; give a CSV, TSV or xlsx file")
	case o.Sheet != "":
		err = errors.New("it is a text file, which has no sheets; leave out --sheet")
	default:
		err = s.readText(&g, data, o.Encoding)
	}
	if err != nil {
		return err
	}
	if err := s.takeTable(&g); err != nil || s.Undoes != "" {
		return err
	}
	return s.readDates(o)
}

// isNoText knows other files by their signatures, and leaves text in any encoding to decode.
func isNoText(data []byte) bool {
	start := data[:min(len(data), 512)]
	media := http.DetectContentType(start)
	// A header such as "BMI" begins as a picture does, but has no NUL. UTF-16 has them, but never four in a row.
	isMedia := !strings.HasPrefix(media, "text/") && media != "application/octet-stream" && bytes.IndexByte(start, 0) >= 0
	return isMedia || media == "application/pdf" || bytes.HasPrefix(start, []byte(`{\rtf`)) || bytes.Contains(start, make([]byte, 4))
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
