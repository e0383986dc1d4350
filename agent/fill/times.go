package fill

import (
	"regexp"
	"slices"
	"strings"
)

const (
	dayOfMonth = `(?:0?[1-9]|[12]\d|3[01])`
	fullYear   = `(?:19|20)\d\d`
	monthName  = `(?:Jan|Feb|Mar|Mär|Apr|May|Mai|Jun|Jul|Aug|Sep|Oct|Okt|Nov|Dec|Dez)(?:uary?|ruary?|ch|z|il|e|i|y|ust|t|tember|ober|ember)?\b\.?`
	timeOfDay  = `\d{1,2}:[0-5]\d(?::[0-5]\d(?:[.,]\d+)?)?(?: ?(?i:[ap]m))?(?:Z| ?(?:UTC|GMT)? ?[+-]\d\d?(?::?\d\d)?)?`
)

var (
	// timeText matches a date, a time of day or a duration.
	timeText = regexp.MustCompile(`\b(?:` + strings.Join([]string{
		fullYear + `[-./](?:0?[1-9]|1[0-2])[-./]` + dayOfMonth + `(?:[T,]` + timeOfDay + `)?`,
		dayOfMonth + `[-./]` + dayOfMonth + `[-./]` + fullYear,
		dayOfMonth + `/` + dayOfMonth + `/\d\d|[0-3]\d\.[01]\d\.\d\d`,
		dayOfMonth + `(?:st|nd|rd|th|\.)?(?: of)?[ -]` + monthName + `(?:,?[ -]` + fullYear + `|-\d\d)?`,
		monthName + ` (?:` + fullYear + `|` + dayOfMonth + `(?:st|nd|rd|th)?(?:,? ` + fullYear + `)?)`,
		timeOfDay,
		`\d{1,2}(?:[.:][0-5]\d)? ?(?:(?i:[ap]\.?m)|Uhr|o'clock)|\d{1,2}h[0-5]\d`,
		`(?:\d{1,3}(?:[.,]\d+)? ?[hms])+`,
		`\d+(?:[-.,]\d+)? ?(?:ms|(?i:(?:business |working )?(?:(?:milli)?sec(?:ond)?|min(?:ute)?|hr|hour|day|week|month|year)s?|sekunden?|minuten|stunden?|tagen?))`,
	}, "|") + `)\b`)
	// referenceLabel ends the text before something that is a reference, whatever it looks like.
	referenceLabel = regexp.MustCompile(`(?i)(#|\b(no|nr|number|id|ref|reference|code)\b[.:]*( is)?) ?$`)
)

// tellsTime reports whether line[from:to] is part of a date, a time of day or a duration. Those
// differ from row to row as references do, and name no record.
func tellsTime(line string, from, to int) bool {
	return slices.ContainsFunc(timeText.FindAllStringIndex(line, -1), func(at []int) bool {
		return at[0] <= from && to <= at[1] && !referenceLabel.MatchString(line[:at[0]])
	})
}

// collectsTime reports whether the model collected a time by itself, with this word in it.
func (p evidence) collectsTime(word string) bool {
	return slices.ContainsFunc(p.collected, func(item string) bool {
		return strings.Contains(item, word) && !hasDigit(timeText.ReplaceAllString(item, ""))
	})
}
