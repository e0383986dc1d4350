package action

import (
	"slices"
	"strings"
)

// The characters that pages use with ctrl or meta, without and with shift.
const (
	shortcutKeys        = "abcefgiksuvxyz/"
	shiftedShortcutKeys = "kvxz"
)

// KeySet is the chords that a model may press. Its zero value is the default set: what works
// a page, and nothing that works the browser or the system.
type KeySet struct {
	withoutDefault bool
	chords         []Chord
}

// ParseKeys reads a list of chords, split by commas. The word "default" adds the default set,
// and "none" adds nothing. An empty list is the default set.
func ParseKeys(list string) (KeySet, error) {
	if strings.TrimSpace(list) == "" {
		return KeySet{}, nil
	}
	set := KeySet{withoutDefault: true}
	for entry := range strings.SplitSeq(list, ",") {
		switch entry = strings.TrimSpace(entry); strings.ToLower(entry) {
		case "default":
			set.withoutDefault = false
		case "none":
		default:
			chord, err := ParseChord(entry)
			if err != nil {
				return KeySet{}, err
			}
			set.chords = append(set.chords, chord)
		}
	}
	return set, nil
}

// Allows reports whether the chord is in the set.
func (s KeySet) Allows(c Chord) bool {
	return slices.Contains(s.chords, c) || !s.withoutDefault && worksThePage(c)
}

// String names the set's chords for a person or a model.
func (s KeySet) String() string {
	var parts []string
	if !s.withoutDefault {
		parts = append(parts, "characters, editing and navigation keys, F1-F10, ctrl or meta with one of "+shortcutKeys)
	}
	for _, chord := range s.chords {
		parts = append(parts, chord.String())
	}
	if len(parts) == 0 {
		return "none"
	}
	return strings.Join(parts, ", ")
}

func worksThePage(c Chord) bool {
	command := c.Ctrl || c.Meta
	if c.Ctrl && c.Meta || command && c.Alt {
		// These switch desktops and consoles, or open the developer tools on macOS.
		return false
	}
	if _, ok := character(c.Key); ok {
		switch {
		case command && c.Shift:
			return strings.Contains(shiftedShortcutKeys, c.Key)
		case command:
			return strings.Contains(shortcutKeys, c.Key)
		}
		return !c.Alt
	}
	switch c.Key {
	case "Enter", "Insert", "End", "ArrowUp", "ArrowDown", "ContextMenu",
		"F1", "F2", "F3", "F5", "F6", "F7", "F8", "F9", "F10":
		return true
	case "Escape": // shift: the task manager
		return !command && !c.Alt && !c.Shift
	case "Tab", "PageUp", "PageDown", "F4": // switch or close tabs and windows
		return !command && !c.Alt
	case "ArrowLeft", "ArrowRight", "Home": // alt: leave the page
		return !c.Alt
	case "Backspace", "Delete": // with both: clear browsing data
		return !command || !c.Shift
	}
	return false
}
