package guard

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// These lengths say how much of a value is too much to show.
const (
	// shortestPart leaves a card's first six and last four digits readable.
	shortestPart = 8
	// shortestWords is for letters alone, which may be a word: the Password of Password123.
	shortestWords = 12
	// shortestMixed is for a whole value that is neither a word nor a number.
	shortestMixed = 6
	// longestStart bounds the beginnings of a value that are looked for one by one.
	longestStart = 64
)

// gaps are what pages and file names put between the groups of a value, or leave out.
const gaps = " \t\r\n\u00a0\u00ad\u2007\u2009\u200b\u200c\u200d\u202f\u2060\u3000-\u2010\u2011\u2012\u2013\u2014\u2212.\u00b7_+"

// These patterns judge a find by its context: the text around it, with \x01 and \x02 at its ends.
// Page scripts use them too, so they keep to what Go's and JavaScript's syntax share.
const (
	inWord = `[\p{Lu}\p{Ll}\p{Nd}]`
	// incidental is a piece of a longer word, number or address, a decimal, or one of a row of digits.
	incidental = `(` + inWord + `[-_.@]?|(\B|\d|[./]\S*)/|\d,)\x01|\x02([-_.@]?` + inWord + `|/|,\d)|\x01\d+[.\t]\d+\x02|` +
		`\b\d\s+\x01\d\s|\s\d\x02\s+\d(\s|$)`
	// labelled follows a word that calls it a secret, or an address's user name. %s are the secrets' names.
	labelled = `((password|(^|[^a-z])(pass|passwd|passcode|pwd?|pin|secret|token|cv[cv]|with%s))( is)?[\s:="'_-]{0,6}|//[^/\s:]+:)` +
		`\x01[^\x02]*\x02($|[^\p{Lu}\p{Ll}\p{Nd}/])`
	contextLength = 40
)

var (
	incidentalPattern = regexp.MustCompile(incidental)
	// publicPiece is the scheme and host of a value that is an address, or an email's domain.
	publicPiece = regexp.MustCompile(`(?i)(^[a-z]+://|@)([a-z0-9.-]+\.[a-z]{2,}\b|localhost)|^[a-z]+://`)
)

// Reach says where a Part counts as its secret.
type Reach string

const (
	// Anywhere is for text that does not turn up by chance.
	Anywhere Reach = "anywhere"
	// Alone is for a word or a short number. It counts where it is not incidental, or is labelled.
	Alone Reach = "alone"
	// Labelled is for a weak value that the task uses as an ordinary word.
	Labelled Reach = "labelled"
)

// Part is a value, or enough of one to give it away. Gaps may stand anywhere in it.
type Part struct {
	Text  string `json:"text"`
	Reach Reach  `json:"reach"`
}

func withoutGaps(text string) string {
	return strings.Join(strings.FieldsFunc(text, isGap), "")
}

func isGap(r rune) bool { return strings.ContainsRune(gaps, r) }

func only(is func(rune) bool, text []rune) bool {
	return !slices.ContainsFunc(text, func(r rune) bool { return !is(r) && !isGap(r) })
}

// wholeOf returns the Part that is all of a value. That of a weak value reaches only Alone.
func wholeOf(value string) Part {
	text := []rune(cmp.Or(withoutGaps(value), value))
	isPlain := only(unicode.IsLetter, text) || only(unicode.IsDigit, text)
	if len(text) < shortestMixed || isPlain && len([]rune(strings.TrimSpace(value))) < shortestWords {
		return Part{string(text), Alone}
	}
	return Part{string(text), Anywhere}
}

// partsOf returns what counts of a value that is cut short. A longer piece is a chain of these.
func partsOf(value string) []Part {
	var parts []Part
	whole := wholeOf(value)
	for _, piece := range publicPiece.Split(value, -1) {
		for rest := []rune(piece); len(rest) > 0 && whole.Reach == Anywhere; rest = rest[1:] {
			if text := shortestStart(rest); text != "" {
				parts = append(parts, Part{text, Anywhere})
			}
		}
	}
	// A beginning that ends within a word is no word itself.
	all := []rune(value)
	for n := shortestPart; n < min(len(all), longestStart); n++ {
		text := withoutGaps(string(all[:n]))
		isInWord := unicode.IsLetter(all[n-1]) && unicode.IsLower(all[n]) || unicode.IsDigit(all[n-1]) && unicode.IsDigit(all[n])
		if isInWord && len([]rune(text)) >= shortestPart && (n < shortestWords || publicPiece.MatchString(value)) {
			parts = append(parts, Part{text, Alone})
		}
	}
	parts = slices.DeleteFunc(parts, func(part Part) bool { return part.Text == whole.Text })
	slices.SortFunc(parts, func(a, b Part) int { return cmp.Or(cmp.Compare(a.Text, b.Text), cmp.Compare(b.Reach, a.Reach)) })
	return slices.CompactFunc(parts, func(a, b Part) bool { return a.Text == b.Text })
}

// shortestStart returns the shortest beginning of text that would not turn up by chance, if any.
func shortestStart(text []rune) string {
	var start []rune
	for i, r := range text {
		if isGap(r) {
			continue
		}
		start = append(start, r)
		if !isGap(text[0]) && len(start) >= shortestPart && (i+1 >= shortestWords || !only(unicode.IsLetter, start)) {
			return string(start)
		}
		if len(start) == shortestWords {
			break
		}
	}
	return ""
}
