package gesture

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
)

// made is a gesture with what the page says of it.
type made struct {
	Gesture
	on   Control
	held Held
}

func control(id string, use Use, x float64) Control {
	return Control{ID: id, Use: use, At: &action.Point{X: x, Y: 10}}
}

func (c Control) with(change func(*Control)) Control {
	change(&c)
	return c
}

func holding(value string) Held { return Held{Value: value, At: &action.Point{X: 1, Y: 10}} }

func click(on Control, held Held, count int) []made {
	g := Gesture{Kind: Press, X: on.At.X, Y: on.At.Y, Button: "left", Count: count}
	up := g
	up.Kind = Release
	return []made{{g, on, held}, {up, Control{}, held}}
}

func keys(on Control, held Held, chords ...string) (all []made) {
	for _, chord := range chords {
		all = append(all, made{Gesture{Kind: Keystroke, Text: chord}, on, held})
	}
	return all
}

func just(g Gesture, held Held) []made { return []made{{g, Control{}, held}} }

// read returns each deed in words, with a * if the page has had it.
func read(s State, gestures []made) (_ State, deeds []string) {
	for _, m := range gestures {
		for again := true; again; {
			var r Reading
			s, r = s.Read(m.Gesture, m.on, m.held)
			for _, d := range r.Deeds {
				switch words := ""; {
				case d.Action == nil:
					deeds = append(deeds, string(d.Order.Kind))
				case d.IsDone:
					words = "*"
					fallthrough
				default:
					deeds = append(deeds, words+action.Describe(d.Action, nil))
				}
			}
			again = r.Again
		}
	}
	return s, deeds
}

func TestGesturesBecomeTheActionsThatWereMeant(t *testing.T) {
	var (
		none    Held
		name    = control("name", Line, 1).with(func(c *Control) { c.Submits = true })
		city    = control("city", Line, 2)
		notes   = control("notes", Area, 1)
		save    = control("save", Button, 3).with(func(c *Control) { c.Submits = true })
		plus    = control("plus", Button, 4)
		cell    = control("cell", "", 5)
		day     = control("day", "", 6).with(func(c *Control) { c.IsNew = true })
		box     = control("box", Toggle, 7)
		radio   = control("radio", Radio, 8).with(func(c *Control) { c.Label = "Gold" })
		list    = control("list", List, 1)
		search  = control("search", Line, 9).with(func(c *Control) { c.InList = true })
		option  = control("option", Option, 9).with(func(c *Control) { c.Label, c.InList = "Acme Ltd", true })
		native  = control("native", NativeList, 1).with(func(c *Control) { c.Offer = &Offer{Type: "list"} })
		file    = control("file", File, 2).with(func(c *Control) { c.Offer = &Offer{Type: "file"} })
		item    = control("item", Button, 6).with(func(c *Control) { c.IsNew, c.Opener = true, &action.Point{X: 50, Y: 5} })
		digit   = func(id string) Control { return control(id, Line, 1).with(func(c *Control) { c.IsBox = true }) }
		rest    = just(Gesture{Kind: Rest}, none)
		mark    = func(held Held) []made { return just(Gesture{Kind: Mark}, held) }
		wheel   = func(dy float64) []made { return just(Gesture{Kind: Wheel, X: 5, Y: 5, DY: dy}, none) }
		dragged = func(on Control) []made {
			return []made{click(on, none, 1)[0], {Gesture: Gesture{Kind: Move, X: 40, Y: 10, Button: "left"}}, {Gesture: Gesture{Kind: Release, X: 80, Y: 10, Button: "left"}}}
		}
	)
	for title, test := range map[string]struct {
		gestures [][]made
		want     string
	}{
		"corrections leave one entry, and Tab no trace": {
			[][]made{click(name, none, 1), keys(name, holding("An"), "A", "n", "x", "Backspace", "ArrowLeft", "End"), keys(name, holding("Ann"), "Tab"), keys(city, holding("O"), "O"), click(save, holding("Oslo"), 1)},
			`*type 1,10 "Ann" replace; *type 1,10 "Oslo" replace; click 3,10 (submit)`,
		},
		"Enter in a field is held back": {[][]made{keys(name, none, "a"), keys(name, holding("a"), "Enter")}, `*type 1,10 "a" replace; key "Enter" (submit)`},
		"Enter in an area is text":      {[][]made{keys(notes, holding("a"), "a", "Enter", "b"), mark(holding("a\nb"))}, `*type 1,10 "a\nb" replace; mark`},
		"a Tab counts before a check":   {[][]made{keys(name, none, "a"), keys(name, holding("a"), "Tab"), mark(none)}, `*type 1,10 "a" replace; *key "Tab"; mark`},
		"a click into a field counts if it brings something up": {
			[][]made{click(name, none, 1), click(city, holding(""), 1), click(day, holding(""), 1), rest}, `*click 1,10; click 6,10`,
		},
		"and not otherwise": {[][]made{click(name, none, 1), click(plus, holding(""), 1)}, `click 4,10`},
		"a tag that its field has taken is kept by its keys": {
			[][]made{keys(city, holding("r"), "r", "e", "d", ","), mark(holding(""))}, `*type 1,10 "red,"; mark`,
		},
		"the boxes of a code are one entry":   {[][]made{keys(digit("1"), none, "4"), keys(digit("2"), holding("4"), "7"), mark(Held{IsGone: true})}, `*type 1,10 "47"; mark`},
		"a double click sends once":           {[][]made{click(save, none, 1), click(save, none, 2)}, `click 3,10 (submit)`},
		"nor does it hit the next page":       {[][]made{click(plus, none, 1), click(cell, none, 2), rest}, `click 4,10`},
		"quick clicks on a button all count":  {[][]made{click(plus, none, 1), click(plus, none, 2)}, `click 4,10; click 4,10`},
		"a double click on a cell is one":     {[][]made{click(cell, none, 1), click(cell, none, 2)}, `click 5,10 count=2`},
		"boxes and radio buttons":             {[][]made{click(box, none, 1), keys(box.with(func(c *Control) { c.Checked = true }), none, " "), click(radio, none, 1)}, `set 7,10 checked; set 7,10 checked=false; select 8,10 "Gold"`},
		"a search and a pick are one select":  {[][]made{click(list, none, 1), keys(search, holding(""), "a", "c"), click(option, holding(""), 1)}, `select 1,10 "Acme Ltd"`},
		"so is a pick by keys":                {[][]made{keys(list, none, "Enter"), keys(search, Held{Active: "Acme"}, "ArrowDown", "Enter")}, `select 1,10 "Acme"`},
		"a native list is offered":            {[][]made{click(native, none, 1), just(Gesture{Kind: Choose, Accept: true, Text: "Gold"}, none)}, `select 1,10 "Gold"`},
		"or worked by keys":                   {[][]made{keys(native, none, "g"), keys(native, holding("Gold"), "Tab")}, `*select 1,10 "Gold"`},
		"keys ahead of it go nowhere else":    {[][]made{click(native, none, 1), keys(name, none, "g", "Enter"), mark(holding("g"))}, `mark`},
		"an offer may be turned down":         {[][]made{click(file, none, 1), just(Gesture{Kind: Choose}, none), just(Gesture{Kind: Choose, Accept: true}, none)}, ``},
		"a file":                              {[][]made{click(file, none, 1), just(Gesture{Kind: Choose, Accept: true, Text: "a.pdf"}, none)}, `upload 2,10 "a.pdf"`},
		"a menu that opens under the pointer": {[][]made{click(item, none, 1)}, `hover 50,5; click 6,10`},
		"the wheel adds up until it turns":    {[][]made{wheel(100), wheel(50), wheel(-20), rest}, `*scroll 5,5 dy=150; *scroll 5,5 dy=-20`},
		"a scrollbar is a scroll": {
			[][]made{dragged(control("page", Scrollbar, 1).with(func(c *Control) { c.Value = "0 100" })), mark(holding("0 400"))}, `*scroll 1,10 dy=300; mark`,
		},
		"a drag is held back, and a stroke is not": {[][]made{dragged(cell), dragged(control("canvas", Surface, 1))}, `drag 5,10 to 80,10; *drag 1,10 to 80,10 via 1 points`},
	} {
		if _, deeds := read(State{}, slices.Concat(test.gestures...)); strings.Join(deeds, "; ") != test.want {
			t.Errorf("%s: got %s, want %s", title, strings.Join(deeds, "; "), test.want)
		}
	}

	pick := slices.Concat(click(list, none, 1), click(option, holding(""), 1))
	s, _ := read(State{}, pick)
	if _, deeds := read(s.Refused(), click(list, none, 1)); fmt.Sprint(deeds) != "[click 1,10]" {
		t.Errorf("after a pick has failed, a click on its list comes to %v", deeds)
	}
}
