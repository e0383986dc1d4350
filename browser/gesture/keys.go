package gesture

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fovea-agent/fovea/browser/action"
)

// entry is a control that is being worked. Its Value is the one that it began with.
type entry struct {
	Control
	// isPressed means that it began with a click.
	isPressed bool
	// keyed is the text of the keys so far, and isEdited is set once one has typed or erased.
	keyed    string
	isEdited bool
	// justTyped is set if the last key was a character. isTaken means that the page has emptied the field for one, as for a tag.
	justTyped, isTaken bool
}

func (c Control) isMultiline() bool { return c.Use == Area || c.Use == Editor || c.Use == Relay }

func (s *State) begin(on Control, isPressed bool) Reading {
	if isPressed && !on.IsNew && on.Use != Scrollbar {
		s.arrivals = nil
	}
	s.entry, s.clicked = &entry{Control: on, isPressed: isPressed}, Control{}
	return Reading{Forward: true, Begins: true}
}

// keystroke is a key, or a paste, whose text is what it types.
type keystroke struct {
	action.Chord
	text string
}

func (k keystroke) is(keys ...string) bool { return slices.Contains(keys, k.Key) }
func (k keystroke) isCommand() bool        { return k.Ctrl || k.Meta || k.Alt }

func keystrokeOf(g Gesture) (k keystroke, err error) {
	if g.Kind == Paste {
		return keystroke{text: g.Text}, nil
	}
	if k.Chord, err = action.ParseChord(g.Text); !k.isCommand() && utf8.RuneCountInString(k.Key) == 1 {
		k.text = k.Key
	}
	return k, err
}

// edits reports whether a key does no more than change a control's value or move its caret.
func (k keystroke) edits(c Control, keyed string) bool {
	switch {
	case !c.isWorkedLive() && c.Use != NativeList && c.Use != Radio, k.is("Tab", "Escape"), len(k.Key) > 1 && k.Key[0] == 'F':
		return false
	case c.Use == Radio:
		return strings.HasPrefix(k.Key, "Arrow")
	case c.Use == Relay: // Only its keys can tell what was done there.
		return k.text != "" || k.is("Backspace") && !k.isCommand() && keyed != ""
	case k.is("Enter"):
		return c.isMultiline() && !k.isCommand() || c.Use == List && !c.TakesText
	}
	// In a line they move through its suggestions.
	return c.Use != Line || !k.is("ArrowUp", "ArrowDown", "PageUp", "PageDown")
}

func (s *State) key(g Gesture, on Control, held Held) Reading {
	k, err := keystrokeOf(g)
	if err != nil {
		return Reading{Refusal: err.Error()}
	}
	if s.offered != nil { // It was meant for what is offered, which the person did not wait to see.
		if k.is("Escape") {
			s.offered = nil
		}
		return Reading{}
	}
	opens := on.Offer != nil && on.At != nil && (k.is(" ") || k.is("Enter") && on.Use != Stepper || k.Alt && k.is("ArrowDown", "ArrowUp"))
	if e := s.entry; e != nil {
		switch isThere := on.ID == e.ID || on.InList || e.IsBox && on.IsBox || e.Use == Radio && on.Use == Radio; {
		case !isThere || held.IsGone:
			return s.leave(held, false)
		case e.Use == List && held.Active != "" && (k.is("Enter") || k.is("Tab") && e.isEdited):
			return s.pick(held.Active, held)
		case e.Use == Stepper && k.is("Tab") && held.Value == "": // It goes on to the next part of a date.
			return Reading{Forward: true}
		case opens || !k.edits(e.Control, e.keyed):
			return s.leave(held, true)
		}
		s.entry = e.with(k, held)
		return Reading{Forward: true}
	}
	switch {
	case opens:
		s.offered = &on
		return Reading{}
	case k.edits(on, ""):
		r := s.begin(on, false)
		s.entry = s.entry.with(k, Held{Value: on.Value})
		return r
	case g.Kind == Paste:
		return Reading{Refusal: "no field has the focus; click on one first"}
	case k.is("Tab") && !k.isCommand():
		s.arrivals = append(slices.Clip(s.arrivals), Deed{Action: action.Key{Keys: k.String()}, IsDone: true, On: on})
		return Reading{Forward: true}
	case on.At != nil && k.Chord == action.Chord{Key: " "} && (on.Use == Toggle || on.Use == Radio),
		on.At != nil && k.Chord == action.Chord{Key: "Enter"} && on.Use == Button:
		on.Opener = nil
		return Reading{Deeds: s.clickOf(&press{on: on, at: *on.At, button: "left", count: 1})}
	}
	key := action.Key{Keys: k.String()}
	if on.Submits && (k.is("Enter") || k.is(" ") && on.Use == Button) {
		key.Effect = action.Submit
	}
	on.Named = nil
	return Reading{Deeds: s.after(true, Deed{Action: key, On: on, IsStray: k.text != "" && key.Effect == ""})}
}

// with returns the entry after a key. held is from before that.
func (e entry) with(k keystroke, held Held) *entry {
	e.isTaken = e.wasTaken(held)
	switch e.justTyped = k.text != ""; {
	case k.text != "":
		e.keyed, e.isEdited = e.keyed+k.text, true
	case k.is("Backspace", "Delete"):
		_, size := utf8.DecodeLastRuneInString(e.keyed)
		e.keyed, e.isEdited = e.keyed[:len(e.keyed)-size], true
	}
	return &e
}

func (e entry) wasTaken(held Held) bool {
	return e.isTaken || e.Use == Line && e.justTyped && held.Value == "" && utf8.RuneCountInString(e.keyed) > 1
}

// pick ends the work on a List with one of its options.
func (s *State) pick(label string, held Held) Reading {
	e := s.entry
	s.entry = nil
	at := cmp.Or(held.At, e.At)
	if at == nil {
		return Reading{Refusal: "the list is out of view"}
	}
	deeds := s.after(e.IsNew, Deed{Action: action.Select{Point: *at, Option: label}, CanRewind: e.TakesText, On: e.Control})
	s.picked, s.clicked = e.ID, Control{ID: e.ID, Submits: true}
	return Reading{Deeds: deeds}
}

// leave ends the work on a control, and has the gesture read again. isInFocus is unset if the page has moved the focus on.
func (s *State) leave(held Held, isInFocus bool) Reading {
	e := s.entry
	s.entry, s.press = nil, nil
	at := cmp.Or(held.At, e.At, &action.Point{})
	d := Deed{IsDone: true, On: e.Control}
	isChanged, isTyped := !held.IsGone && held.Value != e.Value, e.Use != NativeList && e.Use != Radio && (e.Use != List || e.TakesText)
	switch {
	case e.Use == Scrollbar:
		var from, to action.Point
		_, _ = fmt.Sscan(e.Value+" "+cmp.Or(held.Value, e.Value), &from.X, &from.Y, &to.X, &to.Y) // What is no number is 0.
		if from != to {
			s.wheel = &action.Scroll{Point: *cmp.Or(held.At, at), DX: to.X - from.X, DY: to.Y - from.Y}
		}
		return Reading{Again: true}
	case !isChanged && (!e.isEdited || !isTyped):
		if e.isPressed || e.Use == List {
			d.Action = action.Click{Point: *at, Button: "left", Count: 1}
			s.arrivals = append(slices.Clip(s.arrivals), d)
		}
		return Reading{Again: true}
	case !isTyped:
		d.Action, d.CanRewind = action.Select{Point: *at, Option: held.Value}, e.Use == NativeList
	case held.IsGone, e.Use == Relay, e.IsBox, e.wasTaken(held):
		d.Action = action.Type{Point: at, Text: e.keyed}
	case e.Use == Editor && e.Value != "" && held.Value == e.Value+e.keyed: // To replace it all would lose its formatting.
		d.Action = action.Type{Point: at, Text: e.keyed}
	default:
		d.Action, d.CanRewind = action.Type{Point: at, Text: held.Value, Replace: true}, e.Use != Editor || e.Value == ""
	}
	if e.Value == "" && !e.IsPassword {
		d.Keyed = e.keyed
	}
	d.CanRewind = d.CanRewind && isInFocus && held.At != nil
	return Reading{Deeds: s.after(e.IsNew, d), Again: true}
}
