package sheet

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// What a header says of its column.
var (
	codeHeader = lazyPattern(`(?i:(^|[^\pL])(version|ver|build|firmware|code|sku|id|ref|reference|no|nr|number|phone|tel|mobile|fax)|nummer|telefon)\.?$|\p{Ll}(ID|Id|Code|Version|Number)$`)
	dateHeader = lazyPattern(`(?i:(^|[^\pL])(date|born|dob|birthday|birthdate)([^\pL]|$)|datum)|\p{Ll}Date$`)
	// pastHeader names dates that cannot lie ahead.
	pastHeader = lazyPattern(`(?i)birth|geburt|geboren|geboorte|naissance|nacimiento|nascimento|nascita|födelse|fødsel|urodzenia|рожден|生年月日|出生|` +
		`(^|[^\pL])(born|d\.?o\.?b|b-?day|geb|née?|died|death|deceased|founded|established)([^\pL]|$)`)
)

var (
	serialDate = lazyPattern(`^[1-5]\d{4}([.,]\d+)?$`) // 1927 to 2064
	dayCount   = lazyPattern(`^\d{1,5}([.,]\d+)?$`)
)

// dated is a text cell that has the shape of a date.
type dated struct {
	spelling
	row *Row
}

// dateColumn is a column of a Sheet with the dates that are text in it.
type dateColumn struct {
	index int
	name  string
	// among are all the columns.
	among []string
	dates []dated
	// given is the user's answer, and isOwn means that it can only have been about this column.
	given DateOrder
	isOwn bool
}

func (c dateColumn) example(row *Row) string {
	return fmt.Sprintf("%q in row %d", row.Cells[c.index], row.Line)
}

// ask words a question about this column alone, whose doubt has a %s for an example from each of the rows.
// In the advice, DMY, MDY, DAYS and NONE stand for its flags.
func (c dateColumn) ask(advice, doubt string, rows ...*Row) *Question {
	flag := func(order DateOrder) string { return fmt.Sprintf("--dates %q", c.name+"="+string(order)) }
	var examples []any
	for _, row := range rows {
		examples = append(examples, c.example(row))
	}
	flags := strings.NewReplacer("DMY", flag(DayFirst), "MDY", flag(MonthFirst), "DAYS", flag(DayCounts), "NONE", flag(NoDates))
	q := ask(DatesOption, flags.Replace(advice), doubt, examples...)
	q.Column, q.Columns, q.Orders = c.name, c.among, []DateOrder{DayFirst, MonthFirst, NoDates}
	for _, row := range rows {
		q.Rows = append(q.Rows, *row)
	}
	return q
}

// readDates rewrites the dates of each column of dates as ISO.
func (s *Sheet) readDates(o Options) error {
	answers := map[int]DateOrder{}
	for _, name := range slices.Sorted(maps.Keys(o.ColumnDates)) {
		index := s.Column(name)
		if index < 0 {
			return fmt.Errorf("--dates: it has no column %q; it has %s", name, strings.Join(s.Columns, ", "))
		}
		answers[index] = o.ColumnDates[name]
	}
	var columns []dateColumn
	for index, name := range s.Columns {
		c := dateColumn{index: index, name: name, among: s.Columns, given: cmp.Or(answers[index], o.Dates), isOwn: answers[index] != ""}
		if c.given == NoDates || !c.isOwn && codeHeader().MatchString(name) && !dateHeader().MatchString(name) {
			continue
		}
		switch err := s.checkSerials(c); {
		case c.given == DayCounts && (c.isOwn || err != nil):
			s.readSerials(index)
		case err != nil:
			return fmt.Errorf("column %q: %w", name, err)
		}
		if c.given == DayCounts {
			c.given = "" // It says nothing of the dates that are text.
		}
		if c.dates = s.findDates(c); len(c.dates) > 0 {
			columns, s.DateColumns = append(columns, c), append(s.DateColumns, name)
		}
	}
	for _, c := range columns {
		c.isOwn = c.isOwn || len(columns) == 1
		if err := s.normaliseDates(c); err != nil {
			return fmt.Errorf("column %q: %w", c.name, err)
		}
	}
	return nil
}

func (s *Sheet) normaliseDates(c dateColumn) error {
	index, name := c.index, c.name
	firstYear := firstShortYear
	if pastHeader().MatchString(name) {
		firstYear = time.Now().Year() - 99
	}
	for i := range c.dates {
		c.dates[i].setCentury(firstYear)
	}
	// 31.12.2024 says nothing of 01/02/2024, which someone else may have typed.
	orders := map[byte]DateOrder{}
	for _, separator := range []byte("/.-") {
		order, err := c.order(separator)
		if err != nil {
			return err
		}
		orders[separator] = order
	}
	if err := s.checkSwapped(c); err != nil {
		return err
	}
	if i := slices.IndexFunc(c.dates, func(d dated) bool { return d.shortYear && d.fits(orders[d.separator]) }); i >= 0 {
		years := fmt.Sprintf("%d to %d", firstYear, firstYear+99)
		if c.given == "" {
			return c.ask("write years in full, or pass DMY or MDY to read them as "+years+" (NONE if they are no dates)",
				"%s does not show its century", c.dates[i].row)
		}
		s.notef("column %q: two-digit years are read as %s", name, years)
	}
	noted := false
	for _, d := range c.dates {
		iso := d.iso(orders[d.separator])
		if iso == "" && !noted {
			s.notef("column %q: %s is no possible date, and stays as written", name, c.example(d.row))
			noted = true
		}
		if iso != "" && iso != d.row.Cells[index] {
			d.row.rewrite(index, iso)
		}
	}
	return nil
}

// checkSerials fails if a column of dates has lost its format, and shows only counts of days.
func (s *Sheet) checkSerials(c dateColumn) error {
	first := slices.IndexFunc(s.Rows, func(row Row) bool { return row.Cells[c.index] != "" })
	if !dateHeader().MatchString(c.name) || first < 0 ||
		slices.ContainsFunc(s.Rows, func(row Row) bool { return row.Cells[c.index] != "" && !serialDate().MatchString(row.Cells[c.index]) }) {
		return nil
	}
	q := c.ask("format the column as dates, or pass DAYS (NONE if they are no dates)", "%s looks like a spreadsheet's count of days", &s.Rows[first])
	q.Orders = []DateOrder{DayCounts, NoDates}
	return q
}

// readSerials makes a date of each count of days in a column.
func (s *Sheet) readSerials(index int) {
	days := formats{from1904: s.from1904}
	for i := range s.Rows {
		row := &s.Rows[i]
		if !dayCount().MatchString(row.Cells[index]) {
			continue
		}
		serial, _ := strconv.ParseFloat(strings.Replace(row.Cells[index], ",", ".", 1), 64) // It is a number.
		if iso, ok := days.moment(serial, calendarDate); ok {
			row.rewrite(index, iso)
		}
	}
}

// rewrite gives a cell its date, and keeps how it was written.
func (r *Row) rewrite(index int, iso string) {
	if r.written == nil {
		r.written = slices.Clone(r.Cells)
	}
	if r.Cells[index] = iso; r.kind(index) == numberKind {
		r.kinds[index] = dateKind
	}
}

// findDates finds none unless half of the column's values are likely dates, or its header or the user says so.
func (s *Sheet) findDates(c dateColumn) []dated {
	index, named := c.index, c.isOwn || dateHeader().MatchString(c.name)
	likely, others := 0, 0
	for i := 0; i < len(s.Rows) && (named || 2*others <= len(s.Rows)); i++ {
		row := &s.Rows[i]
		text := row.Cells[index]
		if row.kind(index) == dateKind {
			likely++
			continue
		}
		d, ok := parseDate(text)
		if named && len(text) == len("20241231") && yearAlone().MatchString(text[:4]) && strings.Map(keepDigit, text) == text {
			d, ok = spell(text[:4], text[4:6], text[6:], MonthFirst)
		}
		if ok {
			c.dates = append(c.dates, dated{d, row})
		}
		if ok && !d.codeLike && d.year >= 1800 && d.year < 2200 && (d.fits(DayFirst) || d.fits(MonthFirst)) {
			likely++
		} else if text != "" {
			others++
		}
	}
	if !named && (likely < others || 2*others > len(s.Rows)) {
		return nil
	}
	return c.dates
}

// order returns how to read the dates that are written with a separator.
func (c dateColumn) order(separator byte) (DateOrder, error) {
	var doubtful *dated
	proof := map[DateOrder]*dated{}
	// count has the different dates that fit only one order, and under "" those that fit both.
	count, seen := map[DateOrder]int{}, map[[3]int]bool{}
	for i := range c.dates {
		d := &c.dates[i]
		day := [3]int{d.year, d.first, d.second}
		if d.separator != separator || seen[day] {
			continue
		}
		seen[day] = true
		switch dayFirst, monthFirst := d.fits(DayFirst), d.fits(MonthFirst); {
		case dayFirst && monthFirst && d.first != d.second:
			doubtful = cmp.Or(doubtful, d)
			count[""]++
		case dayFirst && !monthFirst:
			proof[DayFirst] = cmp.Or(proof[DayFirst], d)
			count[DayFirst]++
		case monthFirst && !dayFirst:
			proof[MonthFirst] = cmp.Or(proof[MonthFirst], d)
			count[MonthFirst]++
		}
	}
	shown := DayFirst
	if count[MonthFirst] > count[DayFirst] {
		shown = MonthFirst
	}
	// Six in ten days of a year show their order, so a few among many that do not may be slips.
	isSure := count[shown] > 1 && 2*count[shown] >= count[""]
	switch {
	case c.given == "" && len(proof) == 2:
		return "", c.ask("correct one, or pass DMY or MDY",
			"%s has the day first, but %s the month", proof[DayFirst].row, proof[MonthFirst].row)
	case doubtful == nil && len(proof) < 2, c.given == "" && isSure:
		return shown, nil
	case c.given == "" && len(proof) == 0:
		return "", c.ask("pass DMY or MDY (NONE if it is no date)", "%s could have the day or the month first", doubtful.row)
	case c.given == "":
		return "", c.ask("pass DMY or MDY", "%s could have the day or the month first, and %s may be a slip", doubtful.row, proof[shown].row)
	case count[shown] > count[c.given] && doubtful != nil && (!c.isOwn || isSure && len(proof) == 1):
		return "", c.ask("pass DMY or MDY, or write the dates as 2024-12-31",
			"dates such as %s do not have the "+map[DateOrder]string{DayFirst: "day", MonthFirst: "month"}[c.given]+" first", proof[shown].row)
	}
	return c.given, nil
}

// checkSwapped knows the traces of dates that a spreadsheet imported in the wrong order: it made
// dates of all those that it could, with day and month swapped, and left the rest as text.
func (s *Sheet) checkSwapped(c dateColumn) error {
	const months = 12
	if len(c.dates) == 0 || slices.ContainsFunc(c.dates, func(d dated) bool {
		return d.separator == 0 || d.fits(DayFirst) == d.fits(MonthFirst)
	}) {
		return nil
	}
	var suspect *Row
	for i, row := range s.Rows {
		if text := row.Cells[c.index]; row.kind(c.index) == dateKind && len(text) >= len("2024-12-31") {
			month, day := text[5:7], text[8:10]
			if number(day) > months {
				return nil
			}
			if suspect == nil && day != month {
				suspect = &s.Rows[i]
			}
		}
	}
	if suspect == nil {
		return nil
	}
	return fmt.Errorf("%s is text, but row %d holds a date, %s, whose day and month the spreadsheet may have swapped; "+
		"check them, and make the column all dates or all text", c.example(c.dates[0].row), suspect.Line, suspect.Cells[c.index])
}
