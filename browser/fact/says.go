package fact

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/place"
)

// Says reports whether a person could read some words on the page, in its open dialog or in a toast since
// the last task. The values of fields do not count, since what has just been typed there proves nothing.
func (s Scene) Says(words string) bool { return s.timesSaid(words) > 0 }

func (s Scene) timesSaid(words string) (times int) {
	var lines []string
	for _, line := range s.Page.Lines {
		if !line.IsInput() {
			lines = append(lines, line.Text)
		}
	}
	said := []string{strings.Join(lines, " ")}
	for _, m := range s.Messages {
		if m.Floats {
			said = append(said, m.Text)
		}
	}
	for _, e := range s.Events {
		if IsDialog(e) {
			said = append(said, e.Subject)
		}
	}
	for _, text := range said {
		for _, to, found := place.Index(text, words); found; _, to, found = place.Index(text, words) {
			times, text = times+1, text[to:]
		}
	}
	return times
}

// unsettled are words with which a line says that something has not happened, or not yet.
var unsettled = regexp.MustCompile(`(?i)\b(?:not|cannot|never|unable|fail(?:s|ed|ure)?|error|invalid|already|denied|must|will be|are you sure)\b|n['’]t\b|\?\s*$`)

// Doubt says why an action that nobody has seen the end of cannot be taken as done, or returns "". It must
// have brought up no dialog and no error, but the expected words, unless those are "". before.Before may hold
// the page as it was without a dialog. The answer holds no word of the page.
func Doubt(before, after Scene, expected string) string {
	hasNew := func(is func(place.Line) bool) bool {
		return slices.ContainsFunc(after.Page.Lines, func(line place.Line) bool { return !line.IsInput() && is(line) && !shows(before.Page, line.Text) })
	}
	holds := func(line place.Line) bool { return place.Contains(line.Text, expected) }
	asksAgain := hasNew(func(line place.Line) bool { return unsettled.MatchString(line.Text) })
	shownBefore := before.timesSaid(expected)
	if before.Page.HasDialog() && len(before.Before) > 0 { // The dialog may have covered them.
		shownBefore = max(shownBefore, Scene{Page: before.Before[0]}.timesSaid(expected))
	}
	switch {
	case slices.ContainsFunc(after.Events, IsDialog), after.Page.HasDialog() && (expected == "" || !before.Page.HasDialog() || asksAgain):
		return "a dialog is open"
	case after.Waiting:
		return "the page still waits for its site"
	case maySayNo(before.Page, after.Page), expected == "" && hasNew(func(line place.Line) bool { return line.IsError }):
		return "something that looks like an error has come up"
	case expected == "":
		return ""
	case !after.Says(expected):
		return "the expected words do not show"
	case len(before.Page.Lines) == 0, after.timesSaid(expected) <= shownBefore:
		return "the expected words may have shown before the last action"
	case hasNew(func(line place.Line) bool {
		return holds(line) && unsettled.MatchString(place.Replace(line.Text, expected, " "))
	}), hasNew(holds) && !hasNew(func(line place.Line) bool { return holds(line) && !line.IsError }):
		return "the expected words stand in what may be a refusal or a question"
	}
	return ""
}
