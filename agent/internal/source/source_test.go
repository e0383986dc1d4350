package source

import (
	"slices"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
)

func TestWhereAValueCameFrom(t *testing.T) {
	const receipt, list = "/thanks\nOrder A-1001 is placed, code #7. Your clerk is Mary Moss.", "/orders\nA-1001\tBlue mug\t120.50\t2027\nA-0990\tTea pot\n© 2027, total 120.50"
	typing := func(text string) action.Action { return action.Type{Text: text} }
	for name, c := range map[string]struct {
		a      action.Action
		target action.Wording
		notes  string
		crops  bool
		want   []int
	}{
		"an id":                             {a: typing("A-1001"), want: []int{1, 2}},
		"part of an id":                     {a: typing("1001"), want: []int{1, 2}},
		"an id in a sentence":               {a: typing("Please cancel a-1001 now"), want: []int{1, 2}},
		"a short id":                        {a: typing("7"), want: []int{1}},
		"a name":                            {a: typing("Mary Moss"), want: []int{1}},
		"an id in an address":               {a: action.Goto{URL: "http://shop.test/orders/A-1001"}, want: []int{1, 2}},
		"an id in a prompt":                 {a: action.Dialog{Text: new("A-1001")}, want: []int{1, 2}},
		"the row of the receipt's id":       {a: action.Click{}, target: action.Wording{Label: "Cancel", Row: "A-1001 Blue mug 120.50 2027 Cancel", Repeated: true}, want: []int{1}},
		"the link of the receipt's id":      {a: action.Click{}, target: action.Wording{Label: "A-1001"}, want: []int{1}},
		"a row with an id of its own":       {a: action.Click{}, target: action.Wording{Label: "Cancel", Row: "A-0990 Tea pot Cancel", Repeated: true}},
		"the task's words":                  {a: typing("blue mug")},
		"the task's id":                     {a: typing("A-0990 {{PASSWORD}}")},
		"a variable":                        {a: typing("Tea pot")},
		"an invention":                      {a: typing("Jo Bloggs, 555-0100")},
		"an id that is only in the notes":   {a: typing("Z-77"), notes: "The toast gave Z-77", want: []int{1}},
		"an id beside a picture of a toast": {a: typing("Z-77"), crops: true, want: []int{2}},
	} {
		s := NewTracker(action.Variables{"product": "Tea pot"}, "Order two blue mugs, as in A-0990")
		s.NoteScreen(1, receipt, false, c.notes)
		s.NoteScreen(2, list, c.crops, "")
		var got []int
		for _, reading := range s.Of(c.a, []action.Fingerprint{{Wording: c.target}}) {
			got = append(got, reading.Step)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: read at the steps %v, want %v", name, got, c.want)
		}
	}
}

func TestAPageThatRepeatsAnInventionIsNotItsSource(t *testing.T) {
	s := NewTracker(nil)
	for step, text := range []string{"Sign up", "Welcome, jo4711"} {
		s.NoteScreen(step+1, text, false, "")
		if got := s.Of(action.Type{Text: "jo4711"}, nil); len(got) > 0 {
			t.Errorf("on %q it counts as read from %v", text, got)
		}
	}
}
