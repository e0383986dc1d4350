package browser

import (
	"slices"
	"strings"
	"unicode"
)

// contents is what a field holds.
type contents struct {
	// Value joins the boxes of a code, and is empty for a mask that has nothing in it.
	Value string `json:"value"`
	// Beside is the text around the field, where a tag input puts its chips and an editor its lines.
	Beside string `json:"beside"`
	// Private is set for a password, and for a field that a secret went into.
	Private bool `json:"private"`
	Gone    bool `json:"gone"`
	// Masked is set for a field that shows the open slots of a mask.
	Masked bool `json:"masked"`
}

// verdict is what became of typed text.
type verdict int

const (
	exact verdict = iota
	// reshaped text is all there, in another case or with a mask's additions.
	reshaped
	// handedOn text became chips, or left with its field.
	handedOn
	uncleared
	lost
)

// outcome is one attempt at typing, read back.
type outcome struct {
	verdict       verdict
	before, after contents
	text          string
	// stays is the part of the old value that was to stay.
	stays string
}

func judge(before, after contents, text string, replace bool) outcome {
	o := outcome{before: before, after: after, text: text, verdict: lost}
	if !replace {
		o.stays = before.Value
	}
	want, got := o.stays+text, after.Value
	isCut := strings.HasPrefix(strings.TrimSpace(want), got) && got != strings.TrimSpace(want)
	switch {
	// A browser's editor makes spaces unbreakable, and has no line after a last line break.
	case got == want, unbreak(got) == unbreak(strings.TrimSuffix(want, "\n")):
		o.verdict = exact
	case after.Gone:
		o.verdict = handedOn
	case replace && essence(before.Value) != "" && got == before.Value+text:
		o.verdict = uncleared
	case !isCut && strings.Contains(essence(got), essence(want)):
		o.verdict = reshaped
	case o.becameChips():
		o.verdict = handedOn
	}
	return o
}

// isInsertion reports whether the text stands whole between a start and an end of the old value.
func (o outcome) isInsertion() bool {
	was, is, text := strings.TrimSpace(unbreak(o.before.Value)), unbreak(o.after.Value), unbreak(o.text)
	for from := 0; o.after.Value != o.before.Value && from < len(is); from++ {
		found := strings.Index(is[from:], text)
		if found < 0 {
			break
		}
		from += found
		head, tail := strings.TrimSpace(is[:from]), strings.TrimSpace(is[from+len(text):])
		if strings.HasPrefix(was, head) && strings.HasSuffix(was, tail) && len(head)+len(tail) <= len(was) {
			return true
		}
	}
	return false
}

func unbreak(text string) string { return strings.ReplaceAll(text, "\u00a0", " ") }

func isFiller(r rune) bool {
	return unicode.In(r, unicode.P, unicode.White_Space, unicode.Sm, unicode.Sc)
}

// essence is a text without what masks add, drop or change.
func essence(text string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(text, isFiller), ""))
}

// becameChips reports whether the field holds only the end of the text, and the words before that
// have appeared beside it.
func (o outcome) becameChips() bool {
	moved, holdsEnd := strings.CutSuffix(o.text, o.after.Value)
	words := strings.FieldsFunc(strings.ToLower(moved), isFiller)
	was, is := strings.ToLower(o.before.Beside), strings.ToLower(o.after.Beside)
	return holdsEnd && len(words) > 0 &&
		!slices.ContainsFunc(words, func(word string) bool { return strings.Count(is, word) <= strings.Count(was, word) })
}

// kept counts the characters of the text that the field has, in their order.
func (o outcome) kept() int {
	count, rest := 0, strings.ToLower(o.text)
	for _, r := range strings.ToLower(strings.TrimPrefix(o.after.Value, o.stays)) {
		if _, after, found := strings.Cut(rest, string(r)); found {
			count, rest = count+1, after
		}
	}
	return count
}

// hasStrayClosers reports whether the field seems to have closed brackets or quotes by itself.
func (o outcome) hasStrayClosers() bool {
	return strings.ContainsAny(o.text, closedByEditors) && slices.ContainsFunc(strings.Split(")]}>\"'`", ""), func(closer string) bool {
		return strings.Count(o.after.Value, closer) > strings.Count(o.stays+o.text, closer)
	})
}

// showsLastLine is as much as can be checked of an editor that draws only the lines in view.
func (o outcome) showsLastLine() bool {
	text := strings.TrimSpace(o.text)
	last := essence(text[strings.LastIndex(text, "\n")+1:])
	return strings.Contains(essence(o.after.Value), last) || strings.Contains(essence(o.after.Beside), last)
}
