package traffic

import (
	"encoding/json"
	"maps"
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
	pathID      = regexp.MustCompile(`^(\d+|[\w-]*\d[\w-]{7,}|[\w-]{7,}\d[\w-]*)$`)
	partName    = regexp.MustCompile(`form-data; name="([^"]*)"`)
	operation   = regexp.MustCompile(`"operationName"\s*:\s*"\w+"|"query"\s*:\s*"\s*mutation\b`)
	jsonEscapes = regexp.MustCompile(`(\\u[0-9a-fA-F]{4}|\\["\\/nrt])+`)
)

// content tells a write from others to the same site.
type content struct {
	// endpoint leaves out the ids in the path, and adds GraphQL's operation, as that has one address for all.
	endpoint string
	fields   []string
}

func contentOf(r Request, body string) content {
	return content{r.Method + " " + r.URL.Host + withoutIDs(r.URL.Path) + operation.FindString(body), fieldsOf(body)}
}

func bodyOf(request *network.Request) string {
	var sent strings.Builder
	for _, entry := range request.PostDataEntries {
		sent.Write(entry.Bytes)
	}
	return sent.String()
}

func withoutIDs(path string) string {
	segments := strings.Split(strings.TrimSuffix(path, "/"), "/")
	for i, segment := range segments {
		segments[i] = pathID.ReplaceAllString(segment, "*")
	}
	return strings.Join(segments, "/")
}

// fieldsOf lists the names in a JSON, multipart or URL-encoded body.
func fieldsOf(body string) []string {
	var object map[string]json.RawMessage
	if json.Unmarshal([]byte(body), &object) == nil {
		return slices.Collect(maps.Keys(object))
	}
	var names []string
	for _, match := range partName.FindAllStringSubmatch(body, -1) {
		names = append(names, match[1])
	}
	if form, err := url.ParseQuery(body); names == nil && err == nil {
		return slices.Collect(maps.Keys(form))
	}
	return names
}

// entered is what a request may carry. A typed text holds a secret by its name.
type entered struct {
	typed   []string
	data    []Datum
	secrets *guard.Secrets
}

// carriedIn says what a request's address or body holds, even as a mask shaped it. A body that
// Chrome does not show may hold data.
func (e entered) carriedIn(r Request, body string, hasBody bool) Payload {
	if len(e.typed)+len(e.data) == 0 {
		return Nothing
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
	switch {
	case slices.ContainsFunc(e.data, func(d Datum) bool { return !d.IsChoice && ((hasBody && body == "") || isCarried(d.Text)) }):
		return Data
	case slices.ContainsFunc(e.typed, isCarried):
		return Typed
	}
	return Nothing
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
