package binding

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
)

// lineShape picks a line of a group. It is no shape of a value, so it may stand anywhere among those.
var lineShape = regexp.MustCompile(`(?i)^\s*line\s*([1-9]\d{0,5})\s*$`)

var errTwoLines = errors.New("one action takes the cells of one line")

func lineIn(shape string) int {
	found := lineShape.FindStringSubmatch(shape)
	if found == nil {
		return 0
	}
	line, _ := strconv.Atoi(found[1]) // It is digits.
	return line
}

// Line returns the line of a group whose cells t takes, from 1, or 0.
func (t Template) Line() (line int) {
	for _, b := range t.bindings {
		line = max(line, b.line)
	}
	return line
}

// AtLine returns t for another line. If it names none, all its cells become that line's.
func (t Template) AtLine(line int) Template {
	namesOne := t.Line() > 0
	t.bindings = slices.Clone(t.bindings)
	for i, b := range t.bindings {
		if b.line > 0 || !namesOne {
			t.bindings[i].line = line
		}
	}
	return t
}

// LineOf returns the line from which t takes a column, or 0 if it takes the group's one value or nothing.
func (t Template) LineOf(column int) int {
	if i := slices.IndexFunc(t.bindings, func(b binding) bool { return b.column == column }); i >= 0 {
		return t.bindings[i].line
	}
	return 0
}
