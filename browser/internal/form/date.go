package form

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	clockShape  = regexp.MustCompile(`(?:,? |t| at )(\d{1,2}):(\d\d)(?::(\d\d))? ?(?:([ap])\.?m\.?)?$`)
	dateWord    = regexp.MustCompile(`(\d+)(?:st|nd|rd|th)?|\pL+`)
	englishDate = strings.Fields("january february march april may june july august september october november december " +
		"jan feb mar apr may jun jul aug sep oct nov dec")
)

// moments returns what a text may mean as a date with a whole year, perhaps with a time: one moment, or
// two where the day and the month could be either way round. months are names in lower case, twelve by twelve.
func moments(text string, months []string) (readings []time.Time) {
	const longest = 60
	if len(text) > longest {
		return nil
	}
	text, clock := cutClock(strings.ToLower(strings.Join(strings.Fields(text), " ")))
	months = slices.Concat(months, englishDate)
	var numbers []string
	month, otherWords := 0, 0
	for _, word := range dateWord.FindAllStringSubmatch(text, -1) {
		if i := slices.Index(months, word[0]); i >= 0 {
			month = i%12 + 1 // The last one, as a weekday's short name may be a month's too.
		} else if word[1] != "" {
			numbers = append(numbers, word[1])
		} else {
			otherWords++
		}
	}
	var orders [][3]string
	switch named := strconv.Itoa(month); {
	case month > 0 && len(numbers) == 2 && otherWords <= 3: // A weekday, and words such as "de".
		orders = [][3]string{{numbers[1], named, numbers[0]}, {numbers[0], named, numbers[1]}}
	case month == 0 && len(numbers) == 3 && otherWords == 0:
		orders = [][3]string{{numbers[0], numbers[1], numbers[2]}, {numbers[2], numbers[0], numbers[1]}, {numbers[2], numbers[1], numbers[0]}}
	}
	for _, order := range orders {
		if at, err := time.Parse("2006 1 2 15:4:5", strings.Join(order[:], " ")+" "+clock); err == nil && !slices.Contains(readings, at) {
			readings = append(readings, at)
		}
	}
	return readings
}

// cutClock takes the time off the end of a text, and spells it in 24 hours.
func cutClock(text string) (date, clock string) {
	parts := clockShape.FindStringSubmatch(text)
	if parts == nil {
		return text, "0:0:0"
	}
	hour, _ := strconv.Atoi(parts[1]) // It is digits.
	switch parts[4] {
	case "a":
		hour %= 12
	case "p":
		hour = hour%12 + 12
	}
	return strings.TrimSuffix(text, parts[0]), fmt.Sprintf("%d:%s:%02s", hour, parts[2], parts[3])
}

// Moment returns what a text means as a date, if that is certain. One such as 03/04/2024 means what the
// user's cell does, so that a site which reads it the other way round is found out.
func Moment(text string, months, cells []string) (at time.Time, isCertain bool) {
	readings := moments(text, months)
	if len(readings) > 1 {
		readings = slices.DeleteFunc(readings, func(at time.Time) bool {
			return !slices.ContainsFunc(cells, func(cell string) bool { return strings.HasPrefix(cell, at.Format(time.DateOnly)) })
		})
	}
	if len(readings) != 1 {
		return time.Time{}, false
	}
	return readings[0], true
}

// IsDate reports whether a text is one, however it is to be read.
func IsDate(text string) bool { return len(moments(text, nil)) > 0 }

// isSameDate reports whether a field shows a date in another spelling.
func isSameDate(want string, got Contents, cells []string) bool {
	wanted, isCertain := Moment(want, got.Months, cells)
	held := moments(got.Value, got.Months)
	// Of two spellings that leave the order open, one is the other turned round.
	return isCertain && slices.Contains(held, wanted) && (len(held) == 1 || len(moments(want, got.Months)) == 1)
}
