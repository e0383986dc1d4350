package sheet

import (
	"strconv"
	"strings"
	"time"
)

// spelling is a text that has the shape of a date.
type spelling struct {
	year          int
	first, second int       // the day and the month, in the order written
	order         DateOrder // empty unless the shape tells it
	separator     byte      // between the numbers, if the shape does not tell the order
	shortYear     bool
	codeLike      bool   // versions and part numbers have this shape too
	clock         string // in ISO form
}

// A two-digit year is read as Windows reads it, but only when the user has passed --dates.
const firstShortYear = 1950

var (
	numericDate = lazyPattern(`^(\d{1,4})([./-] ?)(\d{1,2})([./-] ?)(\d{1,4})\.?$`)
	hanDate     = lazyPattern(`^(\d{4})年(\d{1,2})月(\d{1,2})日$`)
	weekday     = lazyPattern(`^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? `)
	dayMonth    = lazyPattern(`^(\d{1,4})(?:st|nd|rd|th)?(?: of)?[ ./-]*(\pL+)([ ,./-]*)(\d{1,4})$`)
	monthDay    = lazyPattern(`^(\pL+)[ ./-]+(\d{1,2})(?:st|nd|rd|th)?[ ,./-]+(\d{2,4})$`)
	clockTime   = lazyPattern(`^(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)? ?(?:([ap])\.?m\.?)? ?(z|utc|gmt)?(?:([+-]\d\d):?(\d\d)?)?$`)
)

// parseDate reads the shape of a date, which may still be impossible.
func parseDate(text string) (d spelling, ok bool) {
	const shortest, longest = len("1/2/24"), 64
	if len(text) < shortest || len(text) > longest || !strings.ContainsAny(text, "0123456789") {
		return d, false
	}
	text = strings.ToLower(strings.Join(strings.Fields(text), " "))
	clock := ""
	if colon := strings.IndexByte(text, ':'); colon >= 0 {
		date := strings.TrimRight(text[:colon], "0123456789")
		if clock, ok = parseClock(text[len(date):]); !ok {
			return d, false
		}
		text = strings.TrimRight(strings.TrimSuffix(date, " at "), "t ,")
	}
	if d, ok = parseNumeric(text); !ok {
		d, ok = parseWorded(text)
	}
	d.clock = clock
	return d, ok
}

func parseNumeric(text string) (spelling, bool) {
	m := numericDate().FindStringSubmatch(text)
	if m == nil || m[2] != m[4] {
		return spelling{}, false
	}
	a, b, c, separator := m[1], m[3], m[5], m[2][0]
	if len(a) == 4 {
		d, ok := spell(a, b, c, MonthFirst)
		d.codeLike = separator == '.' && len(b+c) < 4
		return d, ok
	}
	d, ok := spell(c, a, b, "")
	d.separator = separator
	d.codeLike = d.shortYear && separator != '/' && len(a+b) < 4
	return d, ok
}

func parseWorded(text string) (spelling, bool) {
	if m := hanDate().FindStringSubmatch(text); m != nil {
		return spell(m[1], m[2], m[3], MonthFirst)
	}
	text = text[len(weekday().FindString(text)):]
	if m := monthDay().FindStringSubmatch(text); m != nil {
		return spell(m[3], monthNumber(m[1]), m[2], MonthFirst)
	}
	m := dayMonth().FindStringSubmatch(text)
	switch {
	case m == nil:
		return spelling{}, false
	case len(m[1]) == 4:
		return spell(m[1], monthNumber(m[2]), m[4], MonthFirst)
	}
	d, ok := spell(m[4], m[1], monthNumber(m[2]), DayFirst)
	d.codeLike = d.shortYear && m[3] == ""
	return d, ok
}

// monthNumber knows the English names and their short forms. For another word it returns "".
func monthNumber(name string) string {
	for month := time.January; month <= time.December && len(name) >= 3; month++ {
		if strings.HasPrefix(strings.ToLower(month.String()), name) {
			return strconv.Itoa(int(month))
		}
	}
	return ""
}

func spell(year, first, second string, order DateOrder) (spelling, bool) {
	d := spelling{year: number(year), first: number(first), second: number(second), order: order, shortYear: len(year) == 2}
	d.setCentury(firstShortYear)
	return d, (d.shortYear || len(year) == 4) && first != "" && second != "" && len(first) <= 2 && len(second) <= 2
}

// setCentury puts a two-digit year among the hundred from firstYear on.
func (d *spelling) setCentury(firstYear int) {
	if d.shortYear {
		d.year = firstYear + (d.year%100+100-firstYear%100)%100
	}
}

// number reads digits that a pattern has matched. None are 0.
func number(digits string) int {
	n := 0
	for _, digit := range digits {
		n = 10*n + int(digit-'0')
	}
	return n
}

func parseClock(text string) (string, bool) {
	m := clockTime().FindStringSubmatch(text)
	if m == nil {
		return "", false
	}
	hour, minute, second, half := number(m[1]), number(m[2]), number(m[3]), m[5]
	if hour > 23 || minute > 59 || second > 59 || half != "" && hour > 12 {
		return "", false
	}
	if half != "" {
		hour %= 12
	}
	if half == "p" {
		hour += 12
	}
	zone := ""
	if m[7] != "" {
		zone = m[7] + ":" + (m[8] + "00")[:2]
	}
	if zone == "+00:00" || zone == "" && m[6] != "" {
		zone = "Z"
	}
	return isoClock(time.Date(0, 1, 1, hour, minute, second, number((m[4] + "000000000")[:9]), time.UTC), zone), true
}

// isoClock writes a time of day as briefly as it can. Midnight is left out, as spreadsheets and
// databases add it to plain dates.
func isoClock(at time.Time, zone string) string {
	clock := strings.TrimSuffix(at.Format("T15:04:05.999999999"), ":00") + zone
	if clock == "T00:00" {
		return ""
	}
	return clock
}

// iso returns the date, or "" if there is no such day. The order counts if the shape tells none.
func (d spelling) iso(order DateOrder) string {
	day, month := d.dayAndMonth(order)
	if !d.fits(order) {
		return ""
	}
	return time.Date(d.year, month, day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) + d.clock
}

func (d spelling) fits(order DateOrder) bool {
	day, month := d.dayAndMonth(order)
	at := time.Date(d.year, month, day, 0, 0, 0, 0, time.UTC)
	return at.Day() == day && at.Month() == month
}

func (d spelling) dayAndMonth(order DateOrder) (int, time.Month) {
	if d.order == DayFirst || d.order == "" && order == DayFirst {
		return d.first, time.Month(d.second)
	}
	return d.second, time.Month(d.first)
}
