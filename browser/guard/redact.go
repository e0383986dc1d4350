package guard

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/fovea-agent/fovea/browser/slot"
)

// anyEscape would pass for the end of a word if it were left in a context.
var anyEscape = regexp.MustCompile(`(?i)%(25)?[0-9a-f]{2}|\\u[0-9a-f]{4}|\\[nrt]`)

// Redact replaces each secret in text by its placeholder: its value, also in other groups, and any
// Part of it. It finds them in another case too, and under any mix of URL, JSON and HTML escapes,
// and a whole value in base64. Redacting twice changes nothing more.
func (s *Secrets) Redact(text string) string {
	redacted := s.replace(text, s.counts)
	if redacted != text {
		return s.Redact(redacted) // A weak value may now stand alone.
	}
	return text
}

// RedactEach is Redact for texts that follow each other. Those that share a secret become one.
func (s *Secrets) RedactEach(texts []string) []string {
	if len(s.all()) == 0 || len(texts) == 0 {
		return texts
	}
	const seam = "\n\u2060\n" // It is all gaps.
	return strings.Split(s.Redact(strings.Join(texts, seam)), seam)
}

// RedactOwn is Redact for what a user or a model wrote. A weak value or a Part that they use is an
// ordinary word from then on: to hide it would break the task, and tell the model what it is.
func (s *Secrets) RedactOwn(text string) string {
	if len(s.all()) == 0 {
		return text
	}
	s.mu.Lock()
	finds := s.finds(text, s.counts)
	for _, f := range finds {
		isInValue := slices.ContainsFunc(finds, func(value find) bool {
			return value.kind != partOfValue && value.start <= f.start && f.end <= value.end
		})
		isLongNumber := len(withoutGaps(f.Text)) >= shortestPart && only(unicode.IsDigit, []rune(f.Text))
		switch {
		case f.kind == partOfValue && !isInValue:
			f.Reach, s.rule = "", nil
		case f.kind != partOfValue && f.Reach == Alone && !isLongNumber && !s.labelled.MatchString(f.context(text)):
			f.Reach, s.rule = Labelled, nil
		}
	}
	s.mu.Unlock()
	return s.Redact(text)
}

// RedactVerbatim replaces only whole values as they are, but wherever they stand, even weak ones.
func (s *Secrets) RedactVerbatim(text string) string {
	return s.replace(text, func(f find, _ string) bool { return f.kind == verbatim })
}

func (s *Secrets) counts(f find, text string) bool {
	if reach := s.reachOf(f.needle); reach == Anywhere || reach == "" {
		return reach == Anywhere
	}
	found, context := text[f.start:f.end], f.context(text)
	// The label Password is not the password password.
	isOtherWord := strings.EqualFold(found, f.Text) && found != f.Text && found != strings.ToUpper(f.Text)
	return !isOtherWord && (s.labelled.MatchString(context) || f.Reach == Alone && !incidentalPattern.MatchString(context))
}

func (f find) context(text string) string {
	unescape := func(text string) string {
		return anyEscape.ReplaceAllStringFunc(text, func(escape string) string {
			if plain, err := url.PathUnescape(escape); err == nil && plain != escape {
				return plain
			}
			return " "
		})
	}
	return unescape(text[max(f.start-contextLength, 0):f.start]) + "\x01" + text[f.start:f.end] + "\x02" +
		unescape(text[f.end:min(f.end+contextLength, len(text))])
}

// finds passes over placeholders, as a value may well occur in its own name.
func (s *Secrets) finds(text string, counts func(find, string) bool) []find {
	slots := s.slots(text)
	return slices.DeleteFunc(s.finder.all(text), func(f find) bool {
		return !counts(f, text) || slices.ContainsFunc(slots, func(at slot.Slot) bool { return at.Start < f.end && f.start < at.End })
	})
}

func (s *Secrets) replace(text string, counts func(find, string) bool) string {
	if len(s.all()) == 0 {
		return text
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	var replaced strings.Builder
	done := 0
	for _, chain := range chains(s.finds(text, counts)) {
		if chain.end > done {
			replaced.WriteString(text[done:max(chain.start, done)] + chain.placeholder)
			done = chain.end
		}
	}
	return replaced.String() + text[done:]
}

// chains joins the overlapping finds of each secret. Of two that start together, the longer is first.
func chains(finds []find) []find {
	var joined []find
	latest := map[string]int{}
	for _, f := range finds {
		if i, found := latest[f.placeholder]; found && f.start < joined[i].end {
			joined[i].end = max(joined[i].end, f.end)
		} else {
			latest[f.placeholder], joined = len(joined), append(joined, f)
		}
	}
	slices.SortStableFunc(joined, func(a, b find) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	return joined
}

var coordinates = []string{"x", "y", "w", "h", "to_x", "to_y", "dx", "dy"}

// RedactJSON redacts the keys and strings of a JSON value, and leaves the rest as it is
// written. A number that is a secret becomes a string, unless it is an action's coordinate, and so
// does input that is not JSON.
func (s *Secrets) RedactJSON(raw json.RawMessage) json.RawMessage {
	if len(s.all()) == 0 || len(raw) == 0 {
		return raw
	}
	if !json.Valid(raw) {
		return appendQuoted(nil, s.Redact(string(raw)))
	}
	decoder := jsontext.NewDecoder(bytes.NewReader(raw), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	var redacted []byte
	var done, previous int64
	var key string
	for token, err := decoder.ReadToken(); err == nil; token, err = decoder.ReadToken() {
		end := decoder.InputOffset()
		text, changed := s.redactToken(token)
		if changed && (token.Kind() != '0' || !slices.Contains(coordinates, key)) {
			start := end - int64(len(bytes.TrimLeft(raw[previous:end], " \t\r\n,:")))
			redacted = appendQuoted(append(redacted, raw[done:start]...), text)
			done = end
		}
		previous, key = end, token.String()
	}
	return append(redacted, raw[done:]...)
}

func (s *Secrets) redactToken(token jsontext.Token) (redacted string, changed bool) {
	text := token.String()
	switch token.Kind() {
	case '"':
		redacted = s.Redact(text)
		return redacted, redacted != text
	case '0':
		redacted = s.Redact(text)
		return redacted, slices.Contains(s.Names(), strings.Trim(redacted, "{}"))
	}
	return "", false
}

func appendQuoted(to []byte, text string) []byte {
	// The only error reports invalid UTF-8, which has been replaced.
	to, _ = jsontext.AppendQuote(to, text)
	return to
}

// RedactError keeps an error's identity, and the secrets out of its text. It returns nil for nil.
func (s *Secrets) RedactError(err error) error {
	if err == nil {
		return nil
	}
	return redactedError{err, s.Redact(err.Error())}
}

type redactedError struct {
	cause error
	text  string
}

func (e redactedError) Error() string { return e.text }
func (e redactedError) Unwrap() error { return e.cause }
