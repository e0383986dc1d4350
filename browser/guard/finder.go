package guard

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
)

// Shorter base64 would turn up in innocent text.
const minBase64Length = 6

// A finder finds texts whose characters may each be escaped in their own way.
type finder struct {
	// needles are listed under each byte that can begin them, which lets most text go by at a glance.
	needles  [256][]*needle
	alphabet map[rune]*character
}

// A character is all the spellings of one rune, by their first bytes, with ASCII in lower case.
type character [256][]string

func newCharacter(runes string) *character {
	c := &character{}
	for _, r := range runes {
		for _, spelling := range spellingsOf(r) {
			c[spelling[0]] = append(c[spelling[0]], spelling)
		}
	}
	return c
}

// appendEnds adds where each spelling that stands at an offset ends.
func (c *character) appendEnds(ends []int, text string, at int) []int {
	if at == len(text) {
		return ends
	}
	for _, spelling := range c[lower(text[at])] {
		if end := at + len(spelling); hasLowerPrefix(text[at:], spelling) && !slices.Contains(ends, end) {
			ends = append(ends, end)
		}
	}
	return ends
}

var anyGap = sync.OnceValue(func() *character { return newCharacter(gaps) })

// A needle is a Part of the secret with that placeholder. With no Reach it counts nowhere.
type needle struct {
	Part
	placeholder string
	kind        needleKind
	characters  []*character
}

type needleKind int

const (
	// verbatim is a value or its base64 as it is, and the only kind that takes no gaps.
	verbatim needleKind = iota
	wholeValue
	partOfValue
)

// A find is the bytes of a text in which a needle stands.
type find struct {
	*needle
	start, end int
}

func (f *finder) add(n *needle) {
	for _, r := range n.Text {
		n.characters = append(n.characters, f.character(r))
	}
	for b, spellings := range n.characters[0] {
		if spellings != nil {
			f.needles[b] = append(f.needles[b], n)
		}
	}
}

func (f *finder) character(r rune) *character {
	if f.alphabet == nil {
		f.alphabet = map[rune]*character{}
	}
	if f.alphabet[r] == nil {
		f.alphabet[r] = newCharacter(string(r))
	}
	return f.alphabet[r]
}

// all returns every find, by its start. They may overlap.
func (f *finder) all(text string) (finds []find) {
	for i := range len(text) {
		for _, n := range f.needles[lower(text[i])] {
			if length := n.match(text[i:]); length > 0 {
				finds = append(finds, find{n, i, i + length})
			}
		}
	}
	return finds
}

// match follows every reading at once, because "%25" may be one character or three, and
// backtracking over such choices takes exponential time.
func (n *needle) match(text string) int {
	ends, next, gap := append(make([]int, 0, 8), 0), make([]int, 0, 8), make([]int, 0, 8)
	for i, c := range n.characters {
		for _, at := range ends {
			next = c.appendEnds(next, text, at)
			for i > 0 && n.kind != verbatim {
				if gap = anyGap().appendEnds(gap[:0], text, at); len(gap) == 0 {
					break
				}
				at = slices.Max(gap)
				next = c.appendEnds(next, text, at)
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
