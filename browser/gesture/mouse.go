package gesture

import (
	"math"
	"slices"

	"github.com/fovea-agent/fovea/browser/action"
)

const (
	// slip is how far a hand may move in a click, and wheelReach in one turn of the wheel, in pixels.
	slip       = 6
	wheelReach = 120
	// strokeStep is how far apart the kept points of a stroke are, of which there are mostPoints.
	strokeStep = 12
	mostPoints = 40
)

// press is a button that is down.
type press struct {
	on        Control
	at        action.Point
	button    string
	count     int
	modifiers []string
	path      []action.Point
	// isLive means that the page has had it, and isEcho that it is dropped.
	isLive, isEcho bool
}

func isNear(a, b action.Point, within float64) bool { return math.Hypot(a.X-b.X, a.Y-b.Y) <= within }

func (s *State) move(g Gesture) Reading {
	if s.press == nil {
		return Reading{Forward: g.Button == ""}
	}
	p, last := *s.press, s.press.at
	if len(p.path) > 0 {
		last = p.path[len(p.path)-1]
	}
	if !isNear(g.Point(), last, strokeStep) {
		p.path = append(slices.Clip(p.path), g.Point())
	}
	s.press = &p
	return Reading{Forward: p.isLive}
}

func (s *State) pressOn(g Gesture, on Control, held Held) Reading {
	p := &press{on: on, at: g.Point(), button: g.Button, count: 1, modifiers: g.Modifiers}
	isPlain := g.Button == "left" && len(g.Modifiers) == 0
	switch e := s.entry; {
	case e != nil && e.Use == List && on.Use == Option && !on.Checked && isPlain:
		s.press = p
		return Reading{}
	case e != nil && g.Button == "left" && on.Offer == nil && (on.ID == e.ID && on.Use == e.Use && e.Use != Radio || on.Use == Scrollbar && (on.InList || on.ID == e.ID) || on.InList && on.Use == Line):
		p.isLive, s.press = true, p
		return Reading{Forward: true}
	case e != nil:
		return s.leave(held, true)
	}
	s.press, s.offered = p, nil
	switch {
	case s.click != nil:
		p.on, p.count, s.click = s.click.on, g.Count, nil
	case g.Count > 1 && s.clicked.ID != "" && (on.ID != s.clicked.ID || s.clicked.Submits):
		p.isEcho = true // The first click has done it, and this one would send it twice or hit the next page.
	case isPlain && on.Offer != nil:
		p.isEcho, s.offered = true, &on
	case isPlain && (on.isWorkedLive() || on.Use == Scrollbar):
		p.isLive = true
		return s.begin(on, true)
	case isPlain && on.Use == Surface:
		p.isLive = true
		return Reading{Forward: true}
	}
	return Reading{}
}

func (c Control) isWorkedLive() bool {
	return slices.Contains([]Use{Line, Area, Editor, Relay, Stepper, List}, c.Use)
}

func (s *State) release(g Gesture, held Held) Reading {
	p := s.press
	if s.press = nil; p == nil || p.isEcho {
		return Reading{}
	}
	// A press that slips on a button, a box or an option is still a click on it.
	isDrag := !isNear(g.Point(), p.at, slip) && (p.on.Use == "" || p.on.Use == Surface || len(p.path) > 1) || len(p.path) > 2
	switch {
	case p.isLive && s.entry != nil:
		return Reading{Forward: true}
	case s.entry != nil:
		return s.pick(p.on.Label, held)
	case isDrag && p.button == "left":
		drag, on := action.Drag{Point: p.at, ToX: g.X, ToY: g.Y}, p.on
		for i := 0; p.isLive && i < len(p.path); i += len(p.path)/mostPoints + 1 {
			drag.Via = append(drag.Via, p.path[i])
		}
		if on.Named = nil; p.isLive {
			on.Named = slices.Concat(p.on.Named, p.on.Named)
		}
		return Reading{Forward: p.isLive, Deeds: s.after(on.IsNew, Deed{Action: drag, IsDone: p.isLive, On: on})}
	case p.on.Use == "" && p.button == "left" && p.count < 2:
		s.click = p // Only what is no control has a meaning of its own for a double click.
		return Reading{}
	}
	return Reading{Forward: p.isLive, Deeds: s.clickOf(p)}
}

func (s *State) clickOf(p *press) []Deed {
	on := p.on
	if on.At, s.clicked = &p.at, on; !p.isLive {
		on.Named = nil
	}
	s.clicked.At = on.At
	var a action.Action = action.Click{Point: p.at, Button: p.button, Count: p.count, Modifiers: p.modifiers}
	if p.button == "left" && (len(p.modifiers) == 0 || on.Use == NativeOption && !slices.Contains(p.modifiers, "shift")) {
		a = activation(on, a.(action.Click)) //nolint:forcetypeassert // It has just been made.
	}
	var deeds []Deed
	if on.Opener != nil {
		deeds = append(deeds, Deed{Action: action.Hover{Point: *on.Opener}})
	}
	return s.after(on.IsNew, append(deeds, Deed{Action: a, IsDone: p.isLive, On: on})...)
}

// activation says what a plain click on a control means.
func activation(on Control, click action.Click) action.Action {
	switch {
	case on.Use == Toggle:
		return action.Set{Point: click.Point, Checked: !on.Checked}
	case on.Use == Radio && on.Label != "", on.Use == NativeOption && !on.Checked && (on.Value == "" || len(click.Modifiers) > 0):
		return action.Select{Point: click.Point, Option: on.Label}
	case on.Use == Button && on.Submits:
		click.Effect = action.Submit
	}
	return click
}
