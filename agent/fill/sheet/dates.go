package sheet

import (
	"fmt"
	"slices"
	"strings"
)

// What the last word of a header says of its column.
var (
	codeHeader = lazyPattern(`(?i:(^|[^\pL])(version|ver|build|firmware|code|sku|id|ref|reference|no|nr|number|phone|tel|mobile|fax)|nummer|telefon)\.?$|\p{Ll}(ID|Id|Code|Version|Number)$`)
	dateHeader = lazyPattern(`(?i:(^|[^\pL])(date|born|dob|birthday|birthdate)([^\pL]|$)|datum)|\p{Ll}Date$`)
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
	dates []dated
}

func (c dateColumn) example(d *dated) string {
	return fmt.Sprintf("%q in row %d", d.row.Cells[c.index], d.row.Line)
}

// normaliseDates rewrites a column's dates as ISO, if it is a column of dates.
func (s *Sheet) normaliseDates(index int, given DateOrder) error {
	name := s.Columns[index]
	if given == NoDates || codeHeader().MatchString(name) && !dateHeader().MatchString(name) {
		return nil
	}
	if err := s.checkSerials(index); err != nil {
		return err
	}
	c := s.findDates(index)
	// 31.12.2024 says nothing of 01/02/2024, which someone else may have typed.
	orders := map[byte]DateOrder{}
	for _, separator := range []byte("/.-") {
		order, err := c.order(separator, given)
		if err != nil {
			return err
		}
		orders[separator] = order
	}
	if err := s.checkSwapped(c); err != nil {
		return err
	}
	if i := slices.IndexFunc(c.dates, func(d dated) bool { return d.shortYear && d.fits(orders[d.separator]) }); i >= 0 {
		if given == "" {
			advice := fmt.Sprintf("write years in full, or pass --dates dmy or --dates mdy to read them as %d to %d (--dates none if they are no dates)",
				firstShortYear, firstShortYear+99)
			return ask(DatesOption, advice, "%s does not show its century", c.example(&c.dates[i]))
		}
		s.notef("column %q: two-digit years are read as %d to %d", name, firstShortYear, firstShortYear+99)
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
func (s *Sheet) checkSerials(index int) error {
	if !dateHeader().MatchString(s.Columns[index]) {
		return nil
	}
	var err error
	for _, row := range s.Rows {
		switch text := row.Cells[index]; {
		case text == "":
		case !serialDate().MatchString(text):
			return nil
		case err == nil:
			err = ask(DatesOption, "format the column as dates (--dates none if they are no dates)",
				"%q in row %d looks like a spreadsheet's count of days", text, row.Line)
		}
	}
	return err
}

// findDates finds none unless half of the column's values are likely dates, or its header says so.
func (s *Sheet) findDates(index int) dateColumn {
	c := dateColumn{index: index}
	named := dateHeader().MatchString(s.Columns[index])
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
		c.dates = nil
	}
	return c
}

// order returns how to read the dates that are written with a separator.
func (c dateColumn) order(separator byte, given DateOrder) (DateOrder, error) {
	var doubtful *dated
	proof := map[DateOrder]*dated{}
	count := map[DateOrder]int{}
	for i := range c.dates {
		d := &c.dates[i]
		if d.separator != separator {
			continue
		}
		dayFirst, monthFirst := d.fits(DayFirst), d.fits(MonthFirst)
		if dayFirst && monthFirst && d.first != d.second && doubtful == nil {
			doubtful = d
		}
		if dayFirst != monthFirst {
			order := MonthFirst
			if dayFirst {
				order = DayFirst
			}
			if count[order]++; count[order] == 1 {
				proof[order] = d
			}
		}
	}
	shown := DayFirst
	if count[MonthFirst] > count[DayFirst] {
		shown = MonthFirst
	}
	switch {
	case given == "" && len(proof) == 2:
		return "", ask(DatesOption, "correct one, or pass --dates dmy or --dates mdy",
			"%s has the day first, but %s the month", c.example(proof[DayFirst]), c.example(proof[MonthFirst]))
	case given == "" && len(proof) == 0 && doubtful != nil:
		return "", ask(DatesOption, "pass --dates dmy or --dates mdy (--dates none if it is no date)",
			"%s could have the day or the month first", c.example(doubtful))
	case given == "", len(proof) == 1 && doubtful == nil:
		return shown, nil
	case len(proof) == 1 && shown != given && count[shown] > 1: // one alone may be a slip
		return "", ask(DatesOption, fmt.Sprintf("pass --dates %s, or write the dates as 2024-12-31", shown),
			"%s and others do not fit --dates %s", c.example(proof[shown]), given)
	}
	return given, nil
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
