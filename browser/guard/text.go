// Package guard holds the rules that must stand even when the model obeys a hostile page:
// where secrets may go, which hosts may be reached, and what text may be shown. It is pure:
// nothing here connects or resolves a name.
package guard

import (
	"strings"
	"unicode"
)

// Inert removes from text whatever a terminal would act on or a reader would not see: control
// and escape characters, direction overrides, zero-width characters and tags. Newlines and
// tabs stay, as do the joiners that some scripts and emoji need.
func Inert(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r <= '~', r == '\n', r == '\t', r == '\u200c', r == '\u200d':
			return r
		case unicode.In(r, unicode.Zl, unicode.Zp):
			return '\n'
		case unicode.In(r, unicode.Cc, unicode.Cf), r >= 0xE0000 && r <= 0xE0FFF:
			return -1
		}
		return r
	}, text)
}

// Line returns text as one inert line, which is Cut to limit characters. Redact first here too.
func Line(text string, limit int) string {
	return Cut(strings.Join(strings.Fields(Inert(strings.ReplaceAll(text, "\r", " "))), " "), limit)
}

// Cut returns at most limit characters of text, which end in an ellipsis if there were more.
// Redact first: a secret that has been cut can no longer be recognised.
func Cut(text string, limit int) string {
	if limit <= 0 {
		return ""
	}
	count, last := 0, 0
	for i := range text {
		if count++; count > limit {
			return text[:last] + "…"
		}
		last = i
	}
	return text
}
