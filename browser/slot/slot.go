// Package slot finds the {{name}} that stands in a text for a secret, a variable or a cell. What a
// name means, and what becomes of an unknown one, is for the caller to say.
//
// It is for fovea's own use, and no promise to other programs.
package slot

import (
	"iter"
	"strings"
)

// Slot is one {{name}} or {{name|shape}} in a text.
type Slot struct {
	// Start and End bound it in the text, braces included.
	Start, End int
	// Name is as written, with any spaces around it. Shape is the rest, from its first | on.
	Name, Shape string
}

// Inside returns all that stands between the braces.
func (s Slot) Inside() string { return s.Name + s.Shape }

// Of returns the slot of a name.
func Of(name string) string { return "{{" + name + "}}" }

// List returns the slots of some names, for a sentence.
func List(names []string) string { return Of(strings.Join(names, "}}, {{")) }

// All returns a text's slots. No slot is empty or holds a brace, so {{{a}}} is {{a}} in braces.
func All(text string) iter.Seq[Slot] { return AllKnowing(text, func(string) int { return 0 }) }

// AllKnowing is All for names that may hold braces and |, as a sheet's columns do. It passes known
// what follows each "{{", and known returns the length of the name that this begins with, or 0.
func AllKnowing(text string, known func(rest string) int) iter.Seq[Slot] {
	return func(yield func(Slot) bool) {
		for from := 0; ; {
			at := strings.Index(text[from:], "{{")
			if at < 0 {
				return
			}
			start := from + at
			name, shape, found := cut(text[start+2:], known)
			if !found {
				from = start + 1
				continue
			}
			from = start + len(Of(name+shape))
			if !yield(Slot{start, from, name, shape}) {
				return
			}
		}
	}
}

func cut(rest string, known func(string) int) (name, shape string, found bool) {
	if length := known(rest); length > 0 {
		shape, _, found = strings.Cut(rest[length:], "}}")
		return rest[:length], shape, found
	}
	end := strings.IndexAny(rest, "{}")
	if end <= 0 || !strings.HasPrefix(rest[end:], "}}") {
		return "", "", false
	}
	name, _, _ = strings.Cut(rest[:end], "|")
	return name, rest[len(name):end], true
}

// Names returns what stands inside each of a text's slots, in order.
func Names(text string) []string {
	var names []string
	for s := range All(text) {
		names = append(names, s.Inside())
	}
	return names
}

// Replace puts a value in place of each slot for which there is one. Values are not scanned again.
func Replace(text string, value func(inside string) (string, bool)) string {
	var replaced strings.Builder
	done := 0
	for s := range All(text) {
		if v, ok := value(s.Inside()); ok {
			replaced.WriteString(text[done:s.Start] + v)
			done = s.End
		}
	}
	return replaced.String() + text[done:]
}

// Blank puts the same filler in place of every slot.
func Blank(text, filler string) string {
	return Replace(text, func(string) (string, bool) { return filler, true })
}
