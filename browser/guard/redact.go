package guard

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Redact replaces each secret's value in text by its placeholder. It also finds a value in
// another case, in base64, and under any mix of URL, JSON and HTML escapes. Redacting twice
// changes nothing more.
func (s *Secrets) Redact(text string) string {
	if len(s.all()) == 0 {
		return text
	}
	// Placeholders are passed over, as a value may well occur in its own name.
	var redacted strings.Builder
	done := 0
	for _, at := range s.slots(text) {
		redacted.WriteString(s.finder.replace(text[done:at.Start]) + text[at.Start:at.End])
		done = at.End
	}
	return redacted.String() + s.finder.replace(text[done:])
}

// RedactJSON redacts the keys and strings of a JSON value, and leaves the rest as it is
// written. A number that is exactly a secret becomes a string, and so does input that is not JSON.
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
	for token, err := decoder.ReadToken(); err == nil; token, err = decoder.ReadToken() {
		end := decoder.InputOffset()
		if text, changed := s.redactToken(token); changed {
			start := end - int64(len(bytes.TrimLeft(raw[previous:end], " \t\r\n,:")))
			redacted = appendQuoted(append(redacted, raw[done:start]...), text)
			done = end
		}
		previous = end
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
		length, placeholder := s.finder.longest(text)
		return placeholder, length == len(text)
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
