package sheet

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// takeTable finds the header and the data rows in a grid, and checks them.
func (s *Sheet) takeTable(g *grid) error {
	if len(g.records) == 0 {
		return errors.New("it is empty")
	}
	if isUndo(g.records[0]) {
		return s.takeUndo(g.records[0], g.records[1:])
	}
	titles := countTitles(g.records)
	header, rows := g.records[titles], g.records[titles+1:]
	if titles > 0 {
		s.notef("row %d is the header; skipped the title above it, %.60q", header.Line, g.records[0].values()[0])
	}
	rows = s.takeResults(&header, s.dropRepeatedHeaders(header, rows))
	isUnderlined := len(rows) > 0 && isFiller(rows[0])
	rows = s.dropFillers(rows)
	columns, err := s.nameColumns(header, rows)
	if err != nil {
		return err
	}
	if rows, err = s.dropTotals(rows); err != nil {
		return err
	}
	switch {
	case len(rows) == 0:
		return fmt.Errorf("it has no rows below the header in row %d", header.Line)
	case len(rows) > maxRows:
		return errTooManyRows
	}
	if err := errors.Join(checkEnds(header, rows, isUnderlined), checkUnits(rows), g.checkMerged(header, rows, columns), g.checkHidden(rows),
		g.checkSize(len(rows)*len(columns), len(header.Cells))); err != nil {
		return err
	}
	for i, r := range rows {
		for column := range r.Cells {
			if err := checkCell(r, column); err != nil {
				return err
			}
		}
		rows[i] = Row{Number: i + 1, Line: r.Line, Cells: pick(r.Cells, columns), Result: r.Result}
		if r.kinds != nil {
			rows[i].kinds = pick(r.kinds, columns)
		}
	}
	s.Rows = rows
	return nil
}

// pick returns the items at rising indexes, with zero values for those past the end.
func pick[T any](items []T, indexes []int) []T {
	if n := len(indexes); len(items) == n && indexes[n-1] == n-1 {
		return items
	}
	picked := make([]T, len(indexes))
	for i, index := range indexes {
		if index < len(items) {
			picked[i] = items[index]
		}
	}
	return picked
}

// countTitles returns how many records stand above the header. In doubt it returns 0: a title that
// is taken for the header leads to a message, whereas the reverse would lose a row.
func countTitles(records []Row) int {
	const sampleRows = 100
	sample := records[:min(len(records), sampleRows)]
	width := 0
	for _, r := range sample {
		width = max(width, len(r.values()))
	}
	titles := 0
	for titles < min(maxTitleRows, len(sample)-2) && isTitle(sample[titles], sample[titles+1], width) {
		titles++
	}
	if titles == 0 {
		return 0
	}
	header, below := sample[titles], sample[titles+1:]
	wide := 0
	for _, r := range below {
		if len(r.values()) > 1 {
			wide++
		}
	}
	// One word straight above two columns may as well be a header that lacks its second name.
	halfHeader := width == 2 && header.Line == sample[0].Line+1 && len(strings.Fields(strings.Join(sample[0].Cells, " "))) == 1
	if halfHeader || 2*wide < len(below) || len(header.values()) < 2 || slices.ContainsFunc(header.Cells, looksLikeData) {
		return 0
	}
	return titles
}

// isTitle knows a lone text, a label with its value, and a short row that is set apart.
func isTitle(r, next Row, width int) bool {
	values := r.values()
	if len(values) == 1 {
		return width > 1
	}
	labelled := strings.HasSuffix(values[0], ":") && !strings.HasSuffix(values[1], ":")
	dated := len(values) < width && slices.ContainsFunc(values, looksLikeData)
	return labelled || dated && len(values) == 2 || 2*len(values) <= width && (dated || next.Line > r.Line+1)
}

// dropRepeatedHeaders removes the headers of further pages, or of files that were joined.
func (s *Sheet) dropRepeatedHeaders(header Row, rows []Row) []Row {
	count := len(rows)
	if len(header.Cells) > 1 {
		rows = slices.DeleteFunc(rows, func(r Row) bool { return slices.Equal(r.Cells, header.Cells) })
	}
	if len(rows) < count {
		s.notef("skipped the rows that repeat the header (%d)", count-len(rows))
	}
	return rows
}

var filler = lazyPattern(`(?i)^([\p{Pd}−─_=.…*:+~?/ ]+|n/a|n\.a\.|null)$`)

// isFiller knows a ruled line, and a row whose every value only says that there is none.
func isFiller(r Row) bool {
	return !slices.ContainsFunc(r.Cells, func(cell string) bool { return cell != "" && !filler().MatchString(cell) })
}

func (s *Sheet) dropFillers(rows []Row) []Row {
	first := slices.IndexFunc(rows, isFiller)
	if first < 0 {
		return rows
	}
	count, example := len(rows), rows[first]
	rows = slices.DeleteFunc(rows, isFiller)
	s.notef("skipped the rows that hold no value (%d), such as %.20q in row %d", count-len(rows), example.values()[0], example.Line)
	return rows
}

// nameColumns sets s.Columns, and returns where they are in the grid.
func (s *Sheet) nameColumns(header Row, rows []Row) ([]int, error) {
	var columns []int
	named := map[string]int{}
	for column, cell := range header.Cells {
		name := strings.Join(strings.Fields(cell), " ")
		if name == "" {
			continue
		}
		if err := checkCell(header, column); err != nil {
			return nil, err
		}
		earlier, taken := named[name]
		switch {
		case taken:
			return nil, fmt.Errorf("columns %s and %s both have the header %.60q; rename one", columnName(earlier), columnName(column), name)
		case looksLikeData(name):
			return nil, fmt.Errorf("row %d should be the header, but %.60q in it looks like data; "+
				"start with a row that names each column in words", header.Line, name)
		}
		named[name] = column
		columns, s.Columns = append(columns, column), append(s.Columns, name)
	}
	for _, r := range rows {
		for column, cell := range r.Cells {
			if cell != "" && header.cell(column) == "" {
				return nil, s.unnamedError(header, r, column)
			}
		}
	}
	return columns, nil
}

func (s *Sheet) unnamedError(header, r Row, column int) error {
	advice := "name the column, or delete any rows above the real header"
	if !s.Workbook && column >= len(header.Cells) {
		advice += fmt.Sprintf("; a cell that holds %q needs quotes round it", s.Separator)
	}
	return fmt.Errorf("cell %s holds %.60q, but its column has no header in row %d; %s",
		cellName(column, r.Line), r.Cells[column], header.Line, advice)
}

// checkEnds fails if a text that is set apart above or below the table might be no part of it.
func checkEnds(header Row, rows []Row, isUnderlined bool) error {
	width := len(header.values())
	if width == 1 && !isUnderlined && len(rows) > 1 && rows[0].Line > header.Line+1 && !looksLikeData(rows[0].values()[0]) {
		return fmt.Errorf("%.60q in row %d could be a title or the header; delete it if it is a title, or else the empty row below it",
			header.values()[0], header.Line)
	}
	last := len(rows)
	for last > 0 && len(rows[last-1].values()) == 1 {
		last--
	}
	for i := last; last > 0 && i < len(rows); i++ {
		if rows[i].Line > rows[i-1].Line+1 {
			return fmt.Errorf("%.60q in row %d could be a note below the table; delete it if it is, or else the empty row above it",
				rows[i].values()[0], rows[i].Line)
		}
	}
	return nil
}

var unit = lazyPattern(`^([(\[].{1,12}[)\]]|[\p{Sc}%]|°[CF]|[kmc]?[gml]|lbs?|pcs|USD|EUR|GBP|CHF)$`)

// checkUnits fails if the first row only gives the units of the numbers below it.
func checkUnits(rows []Row) error {
	if len(rows) < 2 {
		return nil
	}
	for column, cell := range rows[0].Cells {
		if cell != "" && (!unit().MatchString(cell) || looksLikeData(cell) || !looksLikeData(rows[1].cell(column))) {
			return nil
		}
	}
	return fmt.Errorf("row %d holds only units, such as %q; move them into the header, or delete the row", rows[0].Line, rows[0].values()[0])
}

// checkMerged fails if several cells of the table are merged: only the first would have the value.
func (g *grid) checkMerged(header Row, rows []Row, columns []int) error {
	if len(g.merged) == 0 {
		return nil
	}
	lines := []int{header.Line}
	for _, r := range rows {
		lines = append(lines, r.Line)
	}
	within := func(sorted []int, first, last int) int {
		from, _ := slices.BinarySearch(sorted, first)
		to, _ := slices.BinarySearch(sorted, last+1)
		return to - from
	}
	for _, a := range g.merged {
		if within(lines, a.top, a.bottom)*within(columns, a.left, a.right) > 1 {
			return fmt.Errorf("cells %s:%s are merged; unmerge them, and give each its own value", cellName(a.left, a.top), cellName(a.right, a.bottom))
		}
	}
	return nil
}

// checkHidden fails if a row is hidden: to send it and to skip it would both be guesses.
func (g *grid) checkHidden(rows []Row) error {
	for _, r := range rows {
		if _, hidden := slices.BinarySearch(g.hidden, r.Line); hidden {
			return fmt.Errorf("row %d is hidden or filtered out; show all rows, or copy those to send into a new sheet", r.Line)
		}
	}
	return nil
}
