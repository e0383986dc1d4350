package sheet

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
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

var serialDate = lazyPattern(`^[1-5]\d{4}([.,]\d+)?$`) // 1927 to 2064

// dated is a text cell that has the shape of a date.
type dated struct {
	spelling
	row *Row
}

// dateColumn is a column of a Sheet with the dates that are text in it.
type dateColumn struct {
	index int
	name  string
	dates []dated
	// given is the user's answer, and isOwn means that it can only have been about this column.
	given DateOrder
	isOwn bool
}

func (c dateColumn) example(d *dated) string {
	return fmt.Sprintf("%q in row %d", d.row.Cells[c.index], d.row.Line)
}

// ask words a question about this column alone. In the advice, DMY, MDY and NONE stand for its flags.
func (c dateColumn) ask(advice, doubt string, args ...any) *Question {
	flag := func(order DateOrder) string { return fmt.Sprintf("--dates %q", c.name+"="+string(order)) }
	q := ask(DatesOption, strings.NewReplacer("DMY", flag(DayFirst), "MDY", flag(MonthFirst), "NONE", flag(NoDates)).Replace(advice), doubt, args...)
	q.Column = c.name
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
		c := dateColumn{index: index, name: name, given: cmp.Or(answers[index], o.Dates), isOwn: answers[index] != ""}
		if c.given == NoDates || !c.isOwn && codeHeader().MatchString(name) && !dateHeader().MatchString(name) {
			continue
		}
		if err := s.checkSerials(c); err != nil {
			return fmt.Errorf("column %q: %w", name, err)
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
				"%s does not show its century", c.example(&c.dates[i]))
		}
		s.notef("column %q: two-digit years are read as %s", name, years)
	}
	noted := false
	for _, d := range c.dates {
		iso := d.iso(orders[d.separator])
		if iso == "" && !noted {
			s.notef("column %q: %s is no possible date, and stays as written", name, c.example(&d))
			noted = true
		}
		if iso != "" && iso != d.row.Cells[index] {
			if d.row.written == nil {
				d.row.written = slices.Clone(d.row.Cells)
			}
			d.row.Cells[index] = iso
		}
	}
	return nil
}

// checkSerials fails if a column of dates has lost its format, and shows only counts of days.
func (s *Sheet) checkSerials(c dateColumn) error {
	if !dateHeader().MatchString(c.name) {
		return nil
	}
	var err error
	for _, row := range s.Rows {
		switch text := row.Cells[c.index]; {
		case text == "":
		case !serialDate().MatchString(text):
			return nil
		case err == nil:
			err = c.ask("format the column as dates (NONE if they are no dates)",
				"%q in row %d looks like a spreadsheet's count of days", text, row.Line)
		}
	}
	return err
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
			"%s has the day first, but %s the month", c.example(proof[DayFirst]), c.example(proof[MonthFirst]))
	case doubtful == nil && len(proof) < 2, c.given == "" && isSure:
		return shown, nil
	case c.given == "" && len(proof) == 0:
		return "", c.ask("pass DMY or MDY (NONE if it is no date)", "%s could have the day or the month first", c.example(doubtful))
	case c.given == "":
		return "", c.ask("pass DMY or MDY", "%s could have the day or the month first, and %s may be a slip", c.example(doubtful), c.example(proof[shown]))
	case count[shown] > count[c.given] && doubtful != nil && (!c.isOwn || isSure && len(proof) == 1):
		return "", c.ask("pass DMY or MDY, or write the dates as 2024-12-31", "dates such as %s do not fit --dates %s", c.example(proof[shown]), c.given)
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
		"check them, and make the column all dates or all text", c.example(&c.dates[0]), suspect.Line, suspect.Cells[c.index])
}
