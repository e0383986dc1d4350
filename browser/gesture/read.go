package gesture

import (
	"slices"

	"github.com/fovea-agent/fovea/browser/action"
)

// State is what a person is in the middle of. The zero value is the start.
type State struct {
	entry *entry
	press *press
	// click waits for a second one, and wheel for more of its turn.
	click *press
	wheel *action.Scroll
	// arrivals have moved the focus, and count only if what follows rests on that.
	arrivals []Deed
	// offered is the control whose Offer is open.
	offered *Control
	// clicked is the control of the last click, and picked the List of the last pick.
	clicked Control
	picked  string
	// plainLists are those in which a pick has failed. They are worked click by click.
	plainLists []string
}

// Offer returns the one that waits for a Choose, or nil.
func (s State) Offer() *Offer {
	if s.offered == nil {
		return nil
	}
	return s.offered.Offer
}

// IsWorking reports whether a control is being worked, so that Read needs its Held.
func (s State) IsWorking() bool { return s.entry != nil }

// AwaitsRest reports whether a Rest would end something.
func (s State) AwaitsRest() bool { return s.press == nil && (s.click != nil || s.wheel != nil) }

// Refused returns the State after the last Deed has failed.
func (s State) Refused() State {
	if s.picked != "" {
		s.plainLists, s.picked = append(slices.Clip(s.plainLists), s.picked), ""
	}
	return s
}

// AskedForFile returns the State after the last click has made the page ask for a file.
func (s State) AskedForFile() State {
	if asker := s.clicked; asker.At != nil {
		asker.Offer = &Offer{Type: "file"}
		s.offered = &asker
	}
	return s
}

// Read takes a gesture with the control at its point or, for a key, in focus.
func (s State) Read(g Gesture, on Control, held Held) (State, Reading) {
	if on.Use == List && slices.Contains(s.plainLists, on.ID) {
		on.Use = map[bool]Use{true: Line, false: Button}[on.TakesText]
	}
	if deeds := s.interrupted(g); deeds != nil {
		return s, Reading{Deeds: deeds, Again: true}
	}
	var r Reading
	switch g.Kind {
	case Move:
		r = s.move(g)
	case Press:
		r = s.pressOn(g, on, held)
	case Release:
		r = s.release(g, held)
	case Wheel:
		r = s.turnWheel(g, on, held)
	case Keystroke, Paste:
		r = s.key(g, on, held)
	case Choose:
		r = s.choose(g)
	case Rest:
	default:
		r = s.command(g, on, held)
	}
	return s, r
}

// interrupted ends a click or a turn of the wheel that the gesture is no part of.
func (s *State) interrupted(g Gesture) []Deed {
	switch click, wheel := s.click, s.wheel; {
	case click != nil && s.press == nil && (g.Kind != Move && (g.Kind != Press || g.Count != click.count+1) || !isNear(g.Point(), click.at, slip)):
		s.click = nil
		return s.clickOf(click)
	case wheel != nil && g.Kind != Move && (g.Kind != Wheel || !isNear(g.Point(), wheel.Point, wheelReach) || g.DY*wheel.DY < 0 || g.DX*wheel.DX < 0):
		s.wheel = nil
		return s.after(true, Deed{Action: *wheel, IsDone: true})
	}
	return nil
}

// after returns some deeds, and before them the arrivals if they rest on those.
func (s *State) after(rests bool, deeds ...Deed) []Deed {
	if rests {
		deeds = slices.Concat(s.arrivals, deeds)
	}
	s.arrivals, s.picked = nil, ""
	return deeds
}

func (s *State) turnWheel(g Gesture, on Control, held Held) Reading {
	if e := s.entry; e != nil && (on.InList || on.ID == e.ID && e.isMultiline()) {
		return Reading{Forward: true}
	} else if e != nil {
		return s.leave(held, true)
	}
	turned := action.Scroll{Point: g.Point()}
	if s.wheel != nil {
		turned = *s.wheel
	}
	turned.DX, turned.DY, s.offered = turned.DX+g.DX, turned.DY+g.DY, nil
	s.wheel = &turned
	return Reading{Forward: true}
}

func (s *State) choose(g Gesture) Reading {
	on := s.offered
	if s.offered = nil; on == nil || !g.Accept {
		return Reading{}
	}
	var a action.Action = action.Type{Point: on.At, Text: g.Text, Replace: true}
	switch on.Offer.Type {
	case "list":
		a = action.Select{Point: *on.At, Option: g.Text}
	case "file":
		a = action.Upload{Point: *on.At, File: g.Text}
	}
	on.Named = nil
	return Reading{Deeds: s.after(on.IsNew, Deed{Action: a, On: *on})}
}

// command reads a gesture that is made outside the page.
func (s *State) command(g Gesture, on Control, held Held) Reading {
	if s.entry != nil {
		return s.leave(held, true)
	}
	s.press, s.offered = nil, nil
	var d Deed
	switch g.Kind {
	case Answer:
		answer := action.Dialog{Accept: g.Accept}
		if g.Accept && g.Text != "" {
			answer.Text = &g.Text
		}
		d.Action = answer
	case Visit:
		d.Action = action.Goto{URL: g.Text}
	case GoBack:
		d.Action = action.Back{}
	case SwitchTab:
		d.Action = action.Tab{Index: g.Count}
	case Put:
		if d = (Deed{Action: entryFor(on), Order: &g, On: on}); d.Action == nil {
			return Reading{Refusal: "that takes no value; click on a field, a list or a checkbox"}
		}
		d.On.Named = nil
	case Mark, Finish:
		d.Order = &g
	default:
		return Reading{Refusal: "that is not a kind of gesture"}
	}
	return Reading{Deeds: s.after(d.Action == nil || g.Kind == Answer || on.IsNew, d)}
}

// entryFor returns the action that gives a control a value, without the value, or nil.
func entryFor(on Control) action.Action {
	if on.At == nil {
		return nil
	}
	switch on.Use {
	case Line, Area, Editor, Relay, Stepper:
		return action.Type{Point: on.At, Replace: true}
	case NativeList, NativeOption, List, Radio:
		return action.Select{Point: *on.At}
	case Toggle:
		return action.Set{Point: *on.At}
	case File:
		return action.Upload{Point: *on.At}
	}
	return nil
}
