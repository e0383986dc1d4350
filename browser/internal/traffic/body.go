package traffic

import (
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/network"

	"github.com/fovea-agent/fovea/browser/guard"
)

// shortestText is the length under which a text is found anywhere by chance.
const shortestText = 3

var (
	filePart    = regexp.MustCompile(`form-data; name="[^"]*"; filename="([^"]+)"`)
	jsonEscapes = regexp.MustCompile(`(\\u[0-9a-fA-F]{4}|\\["\\/nrt])+`)
)

// fileMark begins the name of a file among the values that a write carries. No text is typed with it.
const fileMark = "\x00"

func isFile(value string) bool { return strings.HasPrefix(value, fileMark) }

func bodyOf(request *network.Request) string {
	var sent strings.Builder
	for _, entry := range request.PostDataEntries {
		sent.Write(entry.Bytes)
	}
	return sent.String()
}

// entered is what a request may carry. A typed text holds a secret by its name.
type entered struct {
	typed   []string
	data    []Datum
	secrets *guard.Secrets
	// hasFiles is set once one has been attached.
	hasFiles bool
}

// carriedIn says what a request's address or body holds, even as a mask shaped it, and lists those
// values. A body that Chrome does not show may hold data, and is taken for a file if one was attached.
func (e entered) carriedIn(r Request, body string, hasBody bool) (most Payload, values []string) {
	if len(e.typed)+len(e.data) == 0 && !e.hasFiles {
		return Nothing, nil
	}
	readings := slices.Concat(spellingsOf(r.URL.RawQuery), spellingsOf(body))
	if redacted := e.secrets.RedactVerbatim(e.secrets.Redact(body)); redacted != body {
		readings = append(readings, spellingsOf(redacted)...)
	}
	bare, segments := Essence(strings.Join(readings, " ")), strings.Split(r.URL.Path, "/")
	isScripted := r.Type == network.ResourceTypeXHR || r.Type == network.ResourceTypeFetch
	isCarried := func(text string) bool {
		if isScripted && len(text) >= shortestText && slices.Contains(segments, text) {
			return true
		}
		// Without its braces, a secret's name is an ordinary word.
		if core := Essence(text); len(core) >= 2*shortestText && !e.secrets.Uses(text) {
			return strings.Contains(bare, core)
		}
		return slices.ContainsFunc(readings, func(reading string) bool { return holdsWord(reading, text) })
	}
	isHidden := hasBody && body == ""
	if e.hasFiles && isHidden {
		values = append(values, fileMark)
	}
	for _, part := range filePart.FindAllStringSubmatch(body, -1) {
		values = append(values, fileMark+part[1])
	}
	for _, text := range e.typed {
		if isCarried(text) {
			most, values = Typed, append(values, text)
		}
	}
	for _, d := range e.data {
		switch {
		case d.IsChoice:
		case isCarried(d.Text):
			most, values = Data, append(values, d.Text)
		case isHidden:
			most = Data
		}
	}
	return most, values
}

// spellingsOf returns a text as it was sent, and without the escapes of a URL or of JSON.
func spellingsOf(sent string) []string {
	decoded, _ := url.QueryUnescape(sent) // What is not URL-encoded is searched as it is.
	return []string{sent, decoded, jsonEscapes.ReplaceAllStringFunc(sent, func(escapes string) (plain string) {
		_ = json.Unmarshal([]byte(`"`+escapes+`"`), &plain) // The pattern admits only valid escapes.
		return plain
	})}
}

// holdsWord reports whether a short text stands by itself in a longer one. The shortest must be a
// whole value, as they are found anywhere by chance.
func holdsWord(text, word string) bool {
	if len(word) < shortestText {
		return word != "" && slices.ContainsFunc([]string{"=" + word + "&", strconv.Quote(word), "\r\n\r\n" + word + "\r\n"},
			func(whole string) bool { return strings.Contains(text+"&", whole) })
	}
	for before, after, found := strings.Cut(text, word); found; before, after, found = strings.Cut(after, word) {
		last, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(after)
		if !unicode.In(last, unicode.L, unicode.N) && !unicode.In(next, unicode.L, unicode.N) {
			return true
		}
	}
	return false
}

// IsFiller reports whether a character is one that masks add, drop or change.
func IsFiller(r rune) bool {
	return unicode.In(r, unicode.P, unicode.White_Space, unicode.Sm, unicode.Sc)
}

// Essence is a text without its filler and its case.
func Essence(text string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(text, IsFiller), ""))
}
