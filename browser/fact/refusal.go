package fact

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/place"
)

// longestBadge is how many words of red text may be a state, such as "Overdue", and no error.
const longestBadge = 2

var (
	plainlyAnError = regexp.MustCompile(`(?i)\b(?:errors?|invalid|required|failed)\b`)
	saysNo         = regexp.MustCompile(`(?i)\b(?:not|cannot|unable|fail(?:s|ed|ure)?|errors?|invalid|wrong|incorrect|already|denied|declined|sorry|must)\b|n['’]t\b`)
)

// isRed reports whether a line is styled as an error, and is what the page says.
func isRed(line place.Line) bool { return line.IsError && !line.IsInput() && !line.IsControl }

// looksRefused reports whether a line is red, and more than a state.
func looksRefused(line place.Line) bool {
	return isRed(line) && (unsettled.MatchString(line.Text) || saysNo.MatchString(line.Text) || len(strings.Fields(line.Text)) > longestBadge)
}

func isPlainError(line place.Line) bool {
	return isRed(line) && plainlyAnError.MatchString(line.Text) && line.Kind != place.Cell
}

func shows(page *place.Page, text string) bool {
	return slices.ContainsFunc(page.Lines, func(line place.Line) bool { return line.Text == text })
}

// maySayNo errs towards yes, for where that only costs another look: a plain error counts even if it stood there before.
func maySayNo(before, after *place.Page) bool {
	return slices.ContainsFunc(after.Lines, func(line place.Line) bool {
		return isPlainError(line) || looksRefused(line) && !shows(before, line.Text)
	})
}

// Submit is a page around an action that sent its form, or was meant to.
type Submit struct {
	Before, After *place.Page
	// Wrote is set if something was sent.
	Wrote bool
	// Earlier are the Errors of the submit before this one.
	Earlier []string
}

// Errors returns the lines with which the page has refused the submit, as many do under status 200. One that stood there
// before counts if it answered the earlier submit and is no lingering toast, or if it plainly says why nothing was sent.
// Where the form has gone, red is not enough, since the next page may have red news of its own: the words must say no.
func (s Submit) Errors() (texts []string) {
	keepsForm := s.KeepsForm()
	for i, line := range s.After.Lines {
		switch {
		case !looksRefused(line) && !isPlainError(line):
		case !keepsForm && (line.Kind == place.Cell || !saysNo.MatchString(line.Text)):
		case !shows(s.Before, line.Text), !s.Wrote && isPlainError(line), slices.Contains(s.Earlier, line.Text) && !isToast(s.After, i):
			texts = append(texts, line.Text)
		}
	}
	return texts
}

// KeepsForm reports whether at least half of the fields from before the submit still show.
func (s Submit) KeepsForm() bool {
	labels, balance := map[string]bool{}, 0
	for _, line := range s.After.Lines {
		labels[line.Label] = labels[line.Label] || line.IsInput()
	}
	for _, line := range s.Before.Lines {
		if line.IsInput() && labels[line.Label] {
			balance++
		} else if line.IsInput() {
			balance--
		}
	}
	return balance >= 0
}

// isToast reports whether line i floats over the page, apart from any form.
func isToast(page *place.Page, i int) bool {
	for b := range page.Around(i) {
		if block := page.Blocks[b]; block.IsFixed {
			return !slices.ContainsFunc(page.Lines[block.From:block.To], place.Line.IsInput)
		}
	}
	return false
}
