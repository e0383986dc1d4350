package place

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/fovea-agent/fovea/browser/slot"
)

// A pattern is a text in which these stand for what differs from run to run.
const (
	AnyID     = "{{any id}}"
	AnyTime   = "{{any time}}"
	AnyNumber = "{{any number}}"
	AnyText   = "{{any text}}"
	// AnyEnding makes the singular or the plural of a noun's stem.
	AnyEnding = "{{any ending}}"
	// AnyPhrases may begin and end a pattern, for what punctuation parts from the rest.
	AnyPhrases = "{{any more}}"
)

const (
	month   = `(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)`
	weekday = `(?:(?:mon|tue|tues|wed|wednes|thu|thurs|fri|sat|satur|sun)(?:day)?\.?,? )?`
	day     = `\d\d?(?:st|nd|rd|th)?`
	date    = weekday + `(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d|` +
		month + `\.? ` + day + `(?:,? \d{4})?|` + day + `\.? ` + month + `(?:,? \d{4})?|` + month + ` \d{4})`
	clock    = `\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?:z| ?[+-]\d\d:?\d\d| (?:utc|gmt|[a-z]{1,2}[sd]t|cet))?`
	span     = `(?:(?:about|over|almost|less than) )?(?:\d+ ?|an? |a few )(?:s|m|h|d|w|y|mo|(?:sec|second|min|minute|hr|hour|day|week|month|year|moment)s?)`
	someTime = `(?:(?:` + date + `|today|yesterday)(?:t|,? at |,? )` + clock + `|` + date + `|` + clock + `|` + span + ` ago|in ` + span + `|just now|\d+(?:\.\d+)? ?ms)`
	number   = `\d+(?:[.,]\d+)*`
)

var (
	times   = regexp.MustCompile(`(?i)\b` + someTime + `\b`)
	numbers = regexp.MustCompile(number)
	tokens  = regexp.MustCompile(`(?i)(#|\b(?:id|no\.|number|order|invoice|ticket):? #?)?([a-z\d]+(?:[-_][a-z\d]+)*)([.,]\d)?`)
	// measure is a figure with its unit, which is no id.
	measure = regexp.MustCompile(`^(?:\d+-?[a-zA-Z]{1,3}|\d+-[a-z]+|\d+x\d+|[A-Z]{3}\d{1,4}|\d{1,4}(?:-\d{1,4})?)$`)
	idLabel = regexp.MustCompile(`(?i)^(?:#|no\.?|(?:\w+[ _])?(?:id|uuid|guid)):?$`)

	wildcard  = regexp.MustCompile(`\{\{any (?:id|time|text|ending)\}\}|\{\{any number\}\}(?: \pL+)?`)
	wildcards = map[string]string{
		// An id has a digit or is long, unlike "undefined".
		AnyID:     `(?:[\w-]*\d[\w-]*|[\w-]{10,}|[a-f]{6,})`,
		AnyTime:   `(?i:(?:on )?` + someTime + `|now|today|yesterday|tomorrow|(?:last|this|next) \pL+)`,
		AnyNumber: number,
		AnyText:   `.*?`,
		AnyEnding: `(?:e|e?s|y|ies)?`,
	}
)

// Lasting returns a line's text as a pattern, without the ids and times that the hint does not name.
func Lasting(line Line, hint string) string {
	text := times.ReplaceAllStringFunc(line.Text, func(time string) string {
		if namesTime(hint, time) {
			return time
		}
		return AnyTime
	})
	for _, time := range line.Times {
		if from, to, found := Index(text, time); found && !namesTime(hint, time) {
			text = text[:from] + AnyTime + text[to:]
		}
	}
	kept := times.FindAllString(text, -1)
	return tokens.ReplaceAllStringFunc(text, func(token string) string {
		parts := tokens.FindStringSubmatch(token)
		lead, word, isFigure := parts[1], parts[2], parts[3] != ""
		isID := looksLikeID(word) || lead != "" && numbers.MatchString(word) || word == text && idLabel.MatchString(line.Label)
		if !isID || isFigure || Contains(hint, word) || SharesID(word, hint) || slices.ContainsFunc(kept, func(time string) bool { return strings.Contains(time, word) }) {
			return token
		}
		return lead + AnyID
	})
}

func looksLikeID(word string) bool {
	return numbers.MatchString(word) && !measure.MatchString(word) && (len(word) >= 9 || len(word) >= 6 && hasLetters(word))
}

// SharesID reports whether a text holds an id that the hint has too, such as the value of {{unique}}.
func SharesID(text, hint string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(text, func(r rune) bool { return !isWordy(r) }), func(word string) bool {
		return looksLikeID(word) && Contains(hint, word)
	})
}

var timeParts = regexp.MustCompile(`(?i)\d+|\b` + month + `\b`)

// namesTime reports whether a hint has a time, however spelled, that is part of another.
func namesTime(hint, time string) bool {
	parts := func(text string) (all []int) {
		for _, part := range timeParts.FindAllString(strings.ToLower(text), -1) {
			n, err := strconv.Atoi(part)
			if err != nil {
				n = strings.Index("janfebmaraprmayjunjulaugsepoctnovdec", part[:min(3, len(part))])/3 + 1
			}
			all = append(all, n)
		}
		return all
	}
	return Contains(hint, time) || slices.ContainsFunc(times.FindAllString(hint, -1), func(named string) bool {
		wanted, has := parts(named), parts(time)
		for _, n := range wanted {
			at := slices.Index(has, n)
			if at < 0 {
				return false
			}
			has = slices.Delete(has, at, at+1)
		}
		return len(wanted) > 1
	})
}

var wordsWithNumbers = regexp.MustCompile(`\{\{.*?\}\}|\w*` + number + `\w*`)

// AnyNumbers takes out of a pattern the numbers that the hint does not have.
func AnyNumbers(pattern, hint string) string {
	kept := strings.Join(times.FindAllString(pattern, -1), " ")
	return wordsWithNumbers.ReplaceAllStringFunc(pattern, func(word string) string {
		if hasLetters(word) || Contains(hint, word) || strings.Contains(kept, word) {
			return word
		}
		return AnyNumber
	})
}

var nounAtEnd = regexp.MustCompile(`(\b[A-Za-z][a-z]{2,}?)(?:e|e?s|y|ies)?( ?\()?$`)

// AnyCountOf lets the noun at the end of a pattern, or before its last bracket, be singular or plural.
func AnyCountOf(pattern string) string {
	return nounAtEnd.ReplaceAllString(pattern, "${1}"+AnyEnding+"${2}")
}

// Shorten cuts a long pattern after a word, and lets any text follow.
func Shorten(pattern string) string {
	if len(pattern) <= longestName {
		return pattern
	}
	head := strings.ToValidUTF8(pattern[:longestName], "")
	if open := strings.LastIndex(head, "{{"); open > strings.LastIndex(head, "}}") {
		head = head[:open]
	}
	if space := strings.LastIndex(head, " "); space > strings.LastIndex(head, "}}") {
		head = head[:space]
	}
	return head + AnyText
}

var anyWildcard = regexp.MustCompile(`\{\{any \w+\}\}`)

// Literal returns a pattern without its wildcards.
func Literal(pattern string) string { return anyWildcard.ReplaceAllString(pattern, "") }

// Expression returns a pattern as a regular expression, without anchors.
func Expression(pattern string) string {
	if rest, found := strings.CutPrefix(pattern, AnyPhrases); found {
		return `(?:.*(?:` + PhraseEnd + `))?` + Expression(rest)
	} else if rest, found := strings.CutSuffix(pattern, AnyPhrases); found {
		return Expression(rest) + `(?:(?:` + PhraseEnd + `).*|[.!?)])?`
	}
	var source strings.Builder
	done := 0
	for _, at := range wildcard.FindAllStringIndex(pattern, -1) {
		name, noun, _ := strings.Cut(pattern[at[0]:at[1]], "}} ")
		source.WriteString(regexp.QuoteMeta(pattern[done:at[0]]) + wildcards[strings.TrimSuffix(name, "}}")+"}}"])
		if noun != "" { // One item, two items.
			source.WriteString(" " + strings.TrimSuffix(noun, "s") + "s?")
		}
		done = at[1]
	}
	return source.String() + regexp.QuoteMeta(pattern[done:])
}

// compiled holds the expressions in use, as each is tried on every line of every poll.
var compiled = struct {
	sync.Mutex
	all map[string]*regexp.Regexp
}{all: map[string]*regexp.Regexp{}}

const mostCompiled = 500

func compile(key string, source func() string) *regexp.Regexp {
	compiled.Lock()
	defer compiled.Unlock()
	if compiled.all[key] == nil {
		if len(compiled.all) == mostCompiled {
			clear(compiled.all)
		}
		expression, err := regexp.Compile(strings.ToValidUTF8(source(), ""))
		if err != nil { // Only a pattern of absurd length fails, and that matches nothing.
			expression = regexp.MustCompile(`[^\s\S]`)
		}
		compiled.all[key] = expression
	}
	return compiled.all[key]
}

var curlyQuotes = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "„", `"`)

// PlainQuotes undoes the typography that some sites give to what was entered.
func PlainQuotes(text string) string {
	if !strings.Contains(text, "\xe2\x80") { // They all begin so, and most texts have none.
		return text
	}
	return curlyQuotes.Replace(text)
}

// Matches reports whether a whole text fits a pattern, with either kind of quotation mark.
func Matches(pattern, text string) bool {
	pattern, text = PlainQuotes(pattern), PlainQuotes(text)
	if !strings.Contains(pattern, "{{any ") {
		return pattern == text
	}
	return compile("="+pattern, func() string { return "^" + Expression(pattern) + "$" }).MatchString(text)
}

// Between finds what a text has between two patterns.
func Between(before, after, text string) (from, to int, found bool) {
	at := compile("<"+before+"\x00"+after, func() string {
		value := ` ?(.*?) ?`
		if strings.HasPrefix(after, AnyText) { // The value ends with its phrase.
			value = ` ?(.*?)(?:` + PhraseEnd + `|$)`
		}
		return "^" + strings.Replace(Expression(before), wildcards[AnyText], `(?:.*(?:`+PhraseEnd+`))?`, 1) + value + Expression(after) + "$"
	}).FindStringSubmatchIndex(text)
	if at == nil {
		return 0, 0, false
	}
	return at[2], at[3], true
}

// PhraseEnd is the expression for what parts the phrases of a line.
const PhraseEnd = `[.,;!?)] | [-–—·•|/] | ?\(|[。、，]`

var phraseEnds = regexp.MustCompile(PhraseEnd)

// Phrase widens a stretch of a text to the punctuation around it.
func Phrase(text string, from, to int) (start, end int) {
	end = len(text)
	whole := times.FindAllStringIndex(text, -1)
	for _, at := range phraseEnds.FindAllStringIndex(text, -1) {
		switch {
		case slices.ContainsFunc(whole, func(time []int) bool { return time[0] <= at[0] && at[1] < time[1] }):
		case at[1] <= from:
			start = at[1]
		case at[0] >= to-1:
			return start, max(at[0], to)
		}
	}
	return start, end
}

func isWordy(r rune) bool { return unicode.In(r, unicode.Upper, unicode.Lower, unicode.Digit) }

var marks = strings.NewReplacer(" ", `\s*`, "'", "['‘’]", "‘", "['‘’]", "’", "['‘’]", `"`, `["“”]`, "“", `["“”]`, "”", `["“”]`)

// Index finds some words in a text, in any case and with either kind of quotation mark. They must
// not be part of a longer word or figure: "8.50" is not in "18.50", nor "18" in "18.50".
func Index(text, words string) (from, to int, found bool) {
	if words = strings.Join(strings.Fields(words), " "); words == "" {
		return 0, 0, false
	}
	for _, at := range compile("~"+words, func() string { return "(?i)" + marks.Replace(regexp.QuoteMeta(words)) }).FindAllStringIndex(text, -1) {
		if !splits(text, at[0]) && !splits(text, at[1]) {
			return at[0], at[1], true
		}
	}
	return 0, 0, false
}

var inFigure = regexp.MustCompile(`\d[.,]\x00\d|\d\x00[.,]\d`)

func splits(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	return isWordy(before) && isWordy(after) || inFigure.MatchString(text[max(at-2, 0):at]+"\x00"+text[at:min(at+2, len(text))])
}

// Contains reports whether Index finds the words.
func Contains(text, words string) bool {
	if first, _, _ := strings.Cut(words, " "); len(words) > 2*len(text) || !strings.ContainsAny(first, `'"‘’“”`) && !strings.Contains(strings.ToLower(text), strings.ToLower(first)) {
		return false
	}
	_, _, found := Index(text, words)
	return found
}

// Replace puts another text wherever a value stands as whole words, however short, outside any slot.
func Replace(text, value, with string) string {
	var named strings.Builder
	replace := func(rest string) {
		for from, to, found := Index(rest, value); found; from, to, found = Index(rest, value) {
			named.WriteString(rest[:from] + with)
			rest = rest[to:]
		}
		named.WriteString(rest)
	}
	done := 0
	for s := range slot.All(text) {
		replace(text[done:s.Start])
		named.WriteString(text[s.Start:s.End])
		done = s.End
	}
	replace(text[done:])
	return named.String()
}
