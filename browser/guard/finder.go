package guard

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
)

// Shorter base64 would turn up in innocent text.
const minBase64Length = 6

// A finder finds texts whose characters may each be escaped in their own way.
type finder struct {
	needles []needle
	// starts says which bytes can begin a match, which lets most text go by at a glance.
	starts   [256]bool
	alphabet map[rune]*character
}

// A character is all the spellings of one rune, with ASCII in lower case.
type character struct {
	spellings []string
	starts    [256]bool
}

func (c *character) mayStart(text string) bool { return text != "" && c.starts[lower(text[0])] }

type needle struct {
	characters  []*character
	replacement string
}

func (f *finder) add(text, replacement string) {
	for _, form := range append(base64Forms(text), text) {
		n := needle{replacement: replacement}
		for _, r := range form {
			n.characters = append(n.characters, f.character(r))
		}
		for _, spelling := range n.characters[0].spellings {
			f.starts[spelling[0]] = true
		}
		f.needles = append(f.needles, n)
	}
}

func (f *finder) character(r rune) *character {
	if f.alphabet == nil {
		f.alphabet = map[rune]*character{}
	}
	if f.alphabet[r] == nil {
		c := &character{spellings: spellingsOf(r)}
		for _, spelling := range c.spellings {
			c.starts[spelling[0]] = true
		}
		f.alphabet[r] = c
	}
	return f.alphabet[r]
}

func (f *finder) replace(text string) string {
	var replaced strings.Builder
	done := 0
	for i := range len(text) {
		if i < done || !f.starts[lower(text[i])] {
			continue
		}
		if length, replacement := f.longest(text[i:]); length > 0 {
			replaced.WriteString(text[done:i] + replacement)
			done = i + length
		}
	}
	return replaced.String() + text[done:]
}

// longest returns the longest match at the start of text. Its length is 0 if there is none.
func (f *finder) longest(text string) (length int, replacement string) {
	for _, n := range f.needles {
		if !n.characters[0].mayStart(text) {
			continue
		}
		if end := n.match(text); end > length {
			length, replacement = end, n.replacement
		}
	}
	return length, replacement
}

// match follows every reading at once, because "%25" may be one character or three, and
// backtracking over such choices takes exponential time.
func (n needle) match(text string) int {
	ends, next := append(make([]int, 0, 8), 0), make([]int, 0, 8)
	for _, c := range n.characters {
		for _, at := range ends {
			if !c.mayStart(text[at:]) {
				continue
			}
			for _, spelling := range c.spellings {
				if end := at + len(spelling); hasLowerPrefix(text[at:], spelling) && !slices.Contains(next, end) {
					next = append(next, end)
				}
			}
		}
		if len(next) == 0 {
			return 0
		}
		ends, next = next, ends[:0]
	}
	return slices.Max(ends)
}

func hasLowerPrefix(text, prefix string) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if lower(text[i]) != prefix[i] {
			return false
		}
	}
	return true
}

func lower(b byte) byte {
	if 'A' <= b && b <= 'Z' {
		return b + 'a' - 'A'
	}
	return b
}

// base64Forms returns text in base64: on its own, and as it appears at each of the three
// offsets inside a longer message, such as "user:password".
func base64Forms(text string) []string {
	var forms []string
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		whole := encoding.EncodeToString([]byte(text))
		forms = append(forms, whole, strings.TrimRight(whole, "="))
		for offset := range 3 {
			encoded := encoding.EncodeToString(append(make([]byte, offset), text...))
			// Keep the six-bit digits that owe nothing to the neighbours.
			forms = append(forms, encoded[(offset*8+5)/6:(offset+len(text))*8/6])
		}
	}
	slices.Sort(forms)
	return slices.DeleteFunc(slices.Compact(forms), func(form string) bool { return len(form) < minBase64Length })
}

var (
	namedEscapes = map[rune][]string{
		' ': {"+", "&nbsp;", "\u00a0"}, '&': {"&amp;"}, '<': {"&lt;"}, '>': {"&gt;"},
		'"': {"&quot;", `\"`}, '\'': {"&apos;", "&#039;", `\'`}, '\\': {`\\`}, '/': {`\/`},
		'\n': {`\n`, "\r\n"}, '\r': {`\r`}, '\t': {`\t`}, '\b': {`\b`}, '\f': {`\f`},
	}
	jsonEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", `\u0026`)
)

// spellingsOf returns the ways to write a character: in either case, escaped for JSON or HTML,
// and then escaped again for JSON, or once or twice for a URL.
func spellingsOf(character rune) []string {
	var spellings []string
	for _, r := range []rune{character, unicode.ToLower(character), unicode.ToUpper(character)} {
		var percent, unicodeEscape strings.Builder
		for _, b := range []byte(string(r)) {
			fmt.Fprintf(&percent, "%%%02x", b)
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&unicodeEscape, `\u%04x`, unit)
		}
		once := []string{string(r), percent.String(), unicodeEscape.String(), fmt.Sprintf("&#%d;", r), fmt.Sprintf("&#x%x;", r)}
		for _, text := range append(once, namedEscapes[r]...) {
			query := url.QueryEscape(text)
			spellings = append(spellings, text, jsonEscapes.Replace(text), query, url.QueryEscape(query))
		}
	}
	for i, spelling := range spellings {
		lowered := []byte(spelling)
		for j, b := range lowered {
			lowered[j] = lower(b)
		}
		spellings[i] = string(lowered)
	}
	slices.Sort(spellings)
	return slices.Compact(spellings)
}
