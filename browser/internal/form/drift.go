package form

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// restlessAfter is how many times in a row a page's text must have changed for that to be its habit.
const restlessAfter = 2

// Drift judges whether a page still says what a person was shown. A clock or a countdown may run on.
// Any other text that changes is a change, until that has happened so often that the person is told
// of it, since a page with a ticker could otherwise never be approved.
type Drift struct {
	changes int
	// steady are the lines that have outlasted each change.
	steady []string
}

// Restless returns those of a page's lines that Holds will let change.
func (d *Drift) Restless(lines []string) []string {
	if d.changes < restlessAfter {
		return nil
	}
	return without(lines, d.steady)
}

// Holds compares the lines that were shown with those of some time later.
func (d *Drift) Holds(shown, now []string, elapsed time.Duration) bool {
	holds := slices.EqualFunc(shown, now, func(was, is string) bool { return was == is || onlyTicked(was, is, elapsed) })
	if restless := d.Restless(shown); !holds && len(restless) > 0 {
		holds = len(without(without(shown, restless), now)) == 0
	}
	if holds {
		*d = Drift{}
		return true
	}
	if d.changes == 0 {
		d.steady = shown
	}
	d.changes++
	d.steady = without(d.steady, slices.Concat(without(d.steady, shown), without(d.steady, now)))
	return false
}

func without(lines, others []string) []string {
	known := make(map[string]bool, len(others))
	for _, line := range others {
		known[line] = true
	}
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return known[line] })
}

var timeReading = regexp.MustCompile(`(?i)\b(\d{1,2}(?::\d\d){1,2})\b|\b(\d+) ?(?:s|secs?|seconds?|mins?|minutes?)\b`)

// onlyTicked reports whether two lines differ in nothing but times, each by no more than has passed.
func onlyTicked(was, is string, elapsed time.Duration) bool {
	return slices.Equal(timeReading.Split(was, -1), timeReading.Split(is, -1)) &&
		slices.EqualFunc(ticksIn(was), ticksIn(is), func(a, b int) bool { return max(a-b, b-a) <= int(elapsed.Seconds())+2 })
}

// ticksIn returns each time of a line in its own smallest unit.
func ticksIn(line string) (all []int) {
	for _, reading := range timeReading.FindAllStringSubmatch(line, -1) {
		ticks := 0
		for part := range strings.SplitSeq(reading[1]+reading[2], ":") {
			n, _ := strconv.Atoi(part) // It is digits.
			ticks = 60*ticks + n
		}
		all = append(all, ticks)
	}
	return all
}
