package binding

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// fields is a set of the parts of a date and time.
type fields uint8

const (
	year fields = 1 << iota
	month
	day
	hour
	halfDay // AM or PM, which a 24-hour clock shows too
	minute
	second

	calendar = year | month | day
	clock    = hour | halfDay | minute | second
)

// token is a piece of a date pattern. One that shows no field is literal text.
type token struct {
	text   string
	layout string // for time.Format
	shows  fields
}

// tokens lists each before any that is its prefix.
var tokens = []token{
	{"YYYY", "2006", year}, {"YY", "06", year},
	{"MMMM", "January", month}, {"MMM", "Jan", month}, {"MM", "01", month}, {"M", "1", month},
	{"DD", "02", day}, {"D", "2", day},
	{"HH", "15", hour | halfDay}, {"H", "", hour | halfDay}, {"hh", "03", hour}, {"h", "3", hour},
	{"mm", "04", minute}, {"ss", "05", second}, {"A", "PM", halfDay}, {"a", "pm", halfDay},
}

func (t token) format(at time.Time) string {
	switch {
	case t.shows == 0:
		return t.text
	case t.text == "H": // time.Format has no layout for it
		return strconv.Itoa(at.Hour())
	}
	return at.Format(t.layout)
}

func dateShape(text string, inputs iter.Seq[value]) (shape, error) {
	pattern, shown, err := parsePattern(text)
	if err != nil {
		return shape{}, err
	}
	s := shape{apply: func(v value) ([]string, error) {
		at, has := parseMoment(v.text)
		switch {
		case has == 0 || shown&calendar&^has != 0:
			return nil, fmt.Errorf("%.60q is not a date", v.text)
		case shown&clock != 0 && has&clock == 0:
			return nil, fmt.Errorf("%.60q has no time of day", v.text)
		}
		var out strings.Builder
		for _, t := range pattern {
			out.WriteString(t.format(at))
		}
		return []string{out.String()}, nil
	}}
	var said fields
	for v := range inputs {
		at, has := parseMoment(v.text)
		said |= has & (calendar | hour | halfDay | minute)
		if at.Second() != 0 {
			said |= second
		}
	}
	s.partial = said&^shown != 0
	return s, nil
}

func parsePattern(text string) (pattern []token, shown fields, err error) {
	for text != "" {
		if bracketed, rest, closed := strings.Cut(text[1:], "]"); text[0] == '[' && closed {
			pattern, text = append(pattern, token{text: bracketed}), rest
			continue
		}
		r, size := utf8.DecodeRuneInString(text)
		next := token{text: text[:size]}
		if i := slices.IndexFunc(tokens, func(t token) bool { return strings.HasPrefix(text, t.text) }); i >= 0 {
			next = tokens[i]
		} else if r < utf8.RuneSelf && unicode.IsLetter(r) && r != 'T' {
			return nil, 0, fmt.Errorf("%q means nothing in a date; use YYYY YY MMMM MMM MM M DD D HH H hh h mm ss A, and [brackets] for other letters", r)
		}
		if shown&next.shows != 0 {
			return nil, 0, fmt.Errorf("%s repeats a part of the date; MM is the month, mm the minutes, and A goes with hh", next.text)
		}
		pattern, shown, text = append(pattern, next), shown|next.shows, text[len(next.text):]
	}
	switch {
	case shown == 0:
		return nil, 0, errors.New("date needs a pattern, as in date DD/MM/YYYY")
	case shown&calendar != 0 && shown&(hour|minute) == minute, shown&(calendar|minute) == month && shown&hour != 0:
		return nil, 0, errors.New("MM is the month and mm the minutes")
	}
	return pattern, shown, nil
}

// parseMoment reads a date as package sheet spells it, or a time of day. It returns the fields
// that text has: none if it is neither. A time stays in the zone in which it was written.
func parseMoment(text string) (time.Time, fields) {
	text = strings.ToUpper(strings.Join(strings.Fields(text), ""))
	for _, form := range []struct {
		layout string
		has    fields
	}{
		{time.DateOnly, calendar},
		{"2006-01-02T15:04", calendar | clock}, {"2006-01-02T15:04:05", calendar | clock},
		{"2006-01-02T15:04Z07:00", calendar | clock}, {time.RFC3339, calendar | clock},
		{"15:04", clock}, {time.TimeOnly, clock}, {"3:04PM", clock}, {"3:04:05PM", clock}, {"3PM", clock},
	} {
		if at, err := time.Parse(form.layout, text); err == nil {
			return at, form.has
		}
	}
	return time.Time{}, 0
}
