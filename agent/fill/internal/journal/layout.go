package journal

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

// resultColumns end each row of the results, but for those that only some results need.
var resultColumns = []string{sheet.StatusColumn, "fovea_reason", sheet.CollectedColumn, "fovea_picture", "fovea_line", "fovea_time"}

const filesColumn = "fovea_files"

// layout is the columns of the results: the sheet's own, the values that were read, and fovea's.
type layout struct {
	own []string
	// filled marks the own columns that have a cell.
	filled              []bool
	values              []string
	hasFiles, hasDigits bool
	// places has the column of each value, once header has been called.
	places map[string]int
	width  int
}

func newLayout(own []string) *layout { return &layout{own: own, filled: make([]bool, len(own))} }

// fit makes room for a row.
func (l *layout) fit(r result) {
	l.hasDigits = l.hasDigits || sheet.Digits(l.own, r.cells) != ""
	l.hasFiles = l.hasFiles || len(r.Files) > 0
	for i, cell := range r.cells {
		l.filled[i] = l.filled[i] || cell != ""
	}
	for _, v := range r.Values {
		if !slices.Contains(l.values, v.Name) {
			l.values = append(l.values, v.Name)
		}
	}
}

// header comes after every fit. A value goes into the sheet's column of its name if that is empty,
// and never over a cell.
func (l *layout) header() []string {
	header := slices.Clone(l.own)
	find := func(name string) int {
		return slices.IndexFunc(header, func(column string) bool { return strings.EqualFold(column, name) })
	}
	l.places = map[string]int{}
	isTaken := slices.Clone(l.filled)
	for _, value := range l.values {
		name := value
		if sheet.IsResultColumn(name) {
			name = "read " + name
		}
		for find(name) >= 0 && isTaken[find(name)] {
			name += " (read)"
		}
		if find(name) < 0 {
			header, isTaken = append(header, name), append(isTaken, false)
		}
		l.places[value], isTaken[find(name)] = find(name), true
	}
	l.width, header = len(header), append(header, resultColumns...)
	if l.hasFiles {
		header = append(header, filesColumn)
	}
	return header
}

func (l *layout) rows(r result) [][]string {
	row := make([]string, l.width)
	copy(row, r.cells)
	for _, v := range r.Values {
		row[l.places[v.Name]] = v.Text
	}
	when := ""
	if !r.Time.IsZero() {
		when = r.Time.Format(time.RFC3339)
	}
	row = append(row, string(r.Status), r.Reason, strings.Join(r.Collected, "\n"), r.Picture, strconv.Itoa(r.line), when)
	if l.hasFiles {
		row = append(row, strings.Join(r.Files, "\n"))
	}
	return [][]string{row}
}

// brought lists the texts that a row took from the site and what it changed there, for the report.
func (r result) brought() []string {
	var values []string
	for _, v := range r.Values {
		values = append(values, v.Name+": "+v.Text)
	}
	for _, c := range r.Changes {
		values = append(values, c.String())
	}
	return slices.Concat(r.Collected, values)
}
