package action

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Chord is one key, pressed while some modifiers are held.
type Chord struct {
	Ctrl, Shift, Alt, Meta bool
	// Key is the DOM's name for it: "Enter", "ArrowDown", "a", "F5" or " ". A letter is in
	// lower case whenever a modifier is held.
	Key string
}

// keyNames maps each accepted name, in lower case, to the DOM's.
var keyNames = func() map[string]string {
	aliases := map[string]string{
		"Enter": "return", "Tab": "", "Escape": "esc", "Backspace": "bksp", "Delete": "del", "Insert": "ins",
		"Home": "", "End": "", "PageUp": "pgup", "PageDown": "pgdn pgdown", "ContextMenu": "menu apps",
		"ArrowUp": "up uparrow", "ArrowDown": "down downarrow", "ArrowLeft": "left leftarrow", "ArrowRight": "right rightarrow",
		" ": "space spacebar", "+": "plus", "-": "minus", ",": "comma", ".": "period", "/": "slash", "=": "equal",
	}
	for n := 1; n <= 12; n++ {
		aliases["F"+strconv.Itoa(n)] = ""
	}
	names := map[string]string{}
	for key, others := range aliases {
		for name := range strings.FieldsSeq(strings.ToLower(key) + " " + others) {
			names[name] = key
		}
	}
	return names
}()

var wordBreaks = strings.NewReplacer("_", "", "-", "", " ", "")

// ParseChord reads a chord such as "ctrl+a", "Esc" or "cmd+shift+PgDn", in any case.
func ParseChord(text string) (Chord, error) {
	var c Chord
	rest := strings.TrimSpace(text)
	if text == " " {
		rest = text
	}
	for {
		name, after, _ := strings.Cut(rest, "+")
		held := c.modifier(name)
		if held == nil {
			break
		}
		*held, rest = true, strings.TrimSpace(after)
	}
	if r, ok := character(rest); ok {
		if c != (Chord{}) {
			r = unicode.ToLower(r)
		}
		c.Key = string(r)
	} else if c.Key = keyNames[wordBreaks.Replace(strings.ToLower(rest))]; c.Key == "" {
		return Chord{}, fmt.Errorf("%s is not a key chord; give one key after any of ctrl, shift, alt and meta, "+
			"such as Enter, ArrowDown or ctrl+a", excerpt(text))
	}
	return c, nil
}

func (c *Chord) modifier(name string) *bool {
	switch strings.ToLower(strings.TrimSpace(name)) {
	case "ctrl", "control":
		return &c.Ctrl
	case "shift":
		return &c.Shift
	case "alt", "option", "opt":
		return &c.Alt
	case "meta", "cmd", "command", "super", "win":
		return &c.Meta
	}
	return nil
}

// character reports whether a key's name is one printable character.
func character(key string) (rune, bool) {
	r, size := utf8.DecodeRuneInString(key)
	return r, size == len(key) && r != utf8.RuneError && unicode.IsPrint(r)
}

// String returns the one spelling of the chord, which ParseChord reads back.
func (c Chord) String() string {
	var text strings.Builder
	for _, name := range []string{"ctrl", "shift", "alt", "meta"} {
		if *c.modifier(name) {
			text.WriteString(name + "+")
		}
	}
	if c.Key == " " {
		return text.String() + "Space"
	}
	return text.String() + c.Key
}
