package target

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/fovea-agent/fovea/browser/place"
)

const (
	// someTime stands for a time or a date in a Target's words.
	someTime = "…"
	month    = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?`
	day      = `\d{1,2}(?:st|nd|rd|th)?`
	clock    = `\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m\b| ?utc\b|z\b)?`
	date     = `\d{4}[-/.]\d{1,2}[-/.]\d{1,2}|\d{1,2}[-/.]\d{1,2}[-/.](?:19|20)\d\d|\d{1,2}/\d{1,2}/\d\d|` + month + ` ` + day + `,? \d{4}|` + day + `\.? ` + month + `,? \d{4}`
	// longestRun is how many texts that follow one another may be read as one, as a first and a last name are.
	longestRun = 3
)

var (
	// marks say that a field is required or that a control opens something.
	marks = regexp.MustCompile(`(?i)^[*•·|‹«←\s]+|(?:[*:•·|›»→▾▼▲▴⌄\s]|\((?:required|optional)\))+$`)
	times = regexp.MustCompile(`(?i)\b(?:(?:` + date + `)(?:(?:,? | at |t)` + clock + `)?|` + clock + `)`)
	count = regexp.MustCompile(`^\d[\d,]*\+? (\pL\S*(?: \p{Ll}\S*){0,3})$|^(.*\S) ?\(\d[\d,]*\+?\)$`)
	// generated is a text that differs from one database to the next: a figure, or a word of mixed letters and digits.
	generated = regexp.MustCompile(`^[^\pL]*$|#\d|\d{3}|\pL\d+\pL\S*\d|\d\pL+\d|\b[[:alpha:]]*\d[[:alnum:]]{7}|[[:alnum:]]{7}\d`)
)

// unmarked returns a text without the marks at its ends, unless they are all that it has.
func unmarked(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	if bare := marks.ReplaceAllString(text, ""); bare != "" {
		return bare
	}
	return text
}

func undated(text string) string { return times.ReplaceAllString(text, someTime) }

// uncounted returns "Open" for "3 Open", and "All" for "All (12)".
func uncounted(text string) string { return count.ReplaceAllString(text, "$1$2") }

// countsOf reports whether a text is some words with a count, which may make them singular or plural.
func countsOf(text, words string) bool {
	bare := uncounted(text)
	return bare != text && sameWords(strings.TrimSuffix(bare, "s"), strings.TrimSuffix(words, "s"))
}

// sameWords reports whether a page's text is the whole of what is wanted, in any case.
func sameWords(text, wanted string) bool {
	text, wanted = place.PlainQuotes(text), place.PlainQuotes(wanted)
	return strings.EqualFold(text, wanted) || strings.Contains(wanted, someTime) && strings.EqualFold(undated(text), wanted)
}

// runsOf returns each text, and those that follow one another as one.
func runsOf(texts []string) (runs []string) {
	for from := range texts {
		for to := from + 1; to <= min(len(texts), from+longestRun); to++ {
			runs = append(runs, strings.Join(texts[from:to], " "))
		}
	}
	return runs
}

func wordsIn(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }
