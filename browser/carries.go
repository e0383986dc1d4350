package browser

import (
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
)

// carriedIn reports whether a request holds a text of the row. A body that Chrome does not show may.
func (r *row) carriedIn(e fetch.EventRequestPaused, address *url.URL) bool {
	if len(r.texts) == 0 {
		return false
	}
	body := bodyOf(e.Request)
	isScripted := e.ResourceType == network.ResourceTypeXHR || e.ResourceType == network.ResourceTypeFetch
	inPath := slices.ContainsFunc(strings.Split(address.Path, "/"), func(part string) bool { return len(part) >= shortestTyped && slices.Contains(r.texts, part) })
	return (e.Request.HasPostData && body == "") || (isScripted && inPath) || r.carriedBy(address.RawQuery) || r.carriedBy(body)
}

// carriedBy reports whether a request's address or body holds a text of the row, even as a mask shaped it.
func (r *row) carriedBy(sent string) bool {
	readings := spellingsOf(sent)
	bare := essence(strings.Join(readings, " "))
	return slices.ContainsFunc(r.texts, func(text string) bool {
		if core := essence(text); len(core) >= 2*shortestTyped {
			return strings.Contains(bare, core)
		}
		return slices.ContainsFunc(readings, func(reading string) bool { return holdsWord(reading, text) })
	})
}

var jsonEscapes = regexp.MustCompile(`(\\u[0-9a-fA-F]{4}|\\["\\/nrt])+`)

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
	if len(word) < shortestTyped {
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
