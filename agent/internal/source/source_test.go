package source

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/history"
)

// screen has a block for each text. One with tabs is a table's row.
func screen(step int, address string, texts ...string) Screen {
	blocks := []place.Block{{}}
	var lines []place.Line
	for y, text := range texts {
		cells := strings.Split(text, "\t")
		blocks = append(blocks, place.Block{IsRow: len(cells) > 1})
		for x, cell := range cells {
			line := place.Line{Text: cell, Block: len(blocks) - 1, Box: image.Rect(100*x, 20*y, 100*x+90, 20*y+18)}
			if len(cells) > 1 {
				line.Kind, line.Label = place.Cell, []string{"Order", "Item", "Total"}[x]
			}
			lines = append(lines, line)
		}
	}
	return Screen{Step: step, Page: place.NewPage(blocks, lines), Size: image.Pt(1000, 800), Address: address}
}

var receipt = screen(1, "http://shop.test/tickets/42?page=3", "Order A-1001 is placed, code #7. Your clerk is Mary Moss.", "Test it now, with 2 friends")

func TestWhereAValueCameFrom(t *testing.T) {
	typing := func(text string) action.Action { return action.Type{Text: text} }
	row := func(named, all string) *action.Sighting {
		target := action.Target{Role: action.ButtonRole, Words: "Cancel", Record: action.Scope{Kind: "row", Words: named}}
		return &action.Sighting{Target: target, Wording: action.Wording{Label: "Cancel", Row: all, Listed: true}}
	}
	const id = `read at 1 after "Order" before "is placed{{any text}}"; `
	for name, c := range map[string]struct {
		a      action.Action
		target *action.Sighting
		notes  string
		crops  bool
		want   string
	}{
		"an id":                {a: typing("A-1001"), want: id + "{{seen 1}}"},
		"part of an id":        {a: typing("1001"), want: `read at 1 after "Order A-" before "is placed{{any text}}"; {{seen 1}}`},
		"an id in a sentence":  {a: typing("Please cancel a-1001 now"), want: id + "Please cancel {{seen 1}} now"},
		"a short id":           {a: typing("7"), want: `read at 1 after "{{any text}}code #" before "{{any text}}"; {{seen 1}}`},
		"a name":               {a: typing("dear Mary Moss"), want: `read at 1 after "{{any text}}Your clerk is" before "."; dear {{seen 1}}`},
		"an id for an address": {a: action.Goto{URL: "http://shop.test/orders/A-1001"}, want: id + "http://shop.test/orders/{{seen 1}}"},
		"an id of the address": {a: typing("see #42"), want: `read at 1 in the address after "tickets"; see #{{seen 1}}`},
		"a cell":               {a: typing("120.50"), want: `read at 2 in the column "Total" in the row "Blue mug"; {{seen 1}}`},
		"an id in a prompt":    {a: action.Dialog{Text: new("A-1001")}, want: id + "{{seen 1}}"},
		"a value with a name":  {a: typing("K-55"), want: "{{kept}}"},

		"the row of the receipt's id":    {target: row("A-1001", "A-1001 Jug"), want: id + `"Cancel" in the row "{{seen 1}}"`},
		"that row, named by other words": {target: row("Jug", "A-1001 Jug"), want: id + `"Cancel" in the row "{{seen 1}}"`},
		"a row that the task names":      {target: row("Blue mug", "A-1001 Blue mug"), want: `"Cancel" in the row "Blue mug"`},
		"a row with an id of its own":    {target: row("A-0777", "A-0777 Pan"), want: `"Cancel" in the row "A-0777"`},

		"the task's words":                  {a: typing("Blue mug"), want: "Blue mug"},
		"the task's id":                     {a: typing("A-0990 {{PASSWORD}}"), want: "A-0990 {{PASSWORD}}"},
		"a variable":                        {a: typing("Tea pot"), want: "Tea pot"},
		"an invention":                      {a: typing("Jo Bloggs, 555-0100"), want: "Jo Bloggs, 555-0100"},
		"a word that stands there by luck":  {a: typing("Test"), want: "Test"},
		"a digit that stands there by luck": {a: typing("2"), want: "2"},
		"a price that an old record has":    {a: typing("12"), want: "12"},
		"an id of a toast that has gone":    {a: typing("T-808"), want: `read at 1 in a message after "Ticket" before "opened"; {{seen 1}}`},
		"a page's number":                   {a: typing("3"), want: "3"},
		"an id that is only in the notes":   {a: typing("Z-77"), notes: "The toast gave Z-77", want: "handover"},
		"an id beside a picture of a toast": {a: typing("Z-77"), crops: true, want: "handover"},
	} {
		var s Tracker
		s.Begin(1, action.Variables{"product": "Tea pot", "kept": "K-55"}, "Order two blue mugs, as in A-0990", "Tea pot")
		first, list := receipt, screen(2, "http://shop.test/orders", "A-1001\tBlue mug\t120.50", "A-0990\tTea pot\t3.00", "A-0777\tPan\t12")
		first.Messages = place.OfMessages([]string{"Ticket T-808 opened"})
		first.Notes, list.HasCrops = c.notes, c.crops
		s.Note(first)
		s.Note(list)
		if got := recorded(t, &s, c.a, c.target); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

// recorded words what a recording would hold of an action at step 2.
func recorded(t *testing.T, s *Tracker, a action.Action, target *action.Sighting) (words string) {
	t.Helper()
	act := history.Act{Outcome: history.Performed}
	if target == nil {
		act.Action, act.ReadFrom = action.Marshal(a), s.OfText(a)
	} else {
		act.Action, act.ReadFrom, act.Targets = action.Marshal(action.Back{}), s.OfTarget(*target), []action.Sighting{*target}
		TellByID(&act)
	}
	for _, turn := range WithReads([]history.Step{{Number: 1}, {Number: 2, Acts: []history.Act{act}}}) {
		for _, act := range turn.Acts {
			a, err := action.Unmarshal(act.Action)
			text, _ := action.TextOf(a)
			switch read, reads := a.(action.Read); {
			case err != nil:
				t.Fatal(err)
			case len(act.ReadFrom) > 0:
				return "handover"
			case reads:
				words += fmt.Sprintf("read at %d %s; ", turn.Number, read.From)
			case target != nil:
				words += act.Targets[0].Target.String()
			default:
				words += text
			}
		}
	}
	return words
}

func TestAPageThatRepeatsAnInventionIsNotItsSource(t *testing.T) {
	var s Tracker
	for step, text := range []string{"Sign up", "Welcome back jo4711"} {
		s.Begin(step+1, nil)
		s.Note(screen(step+1, "", text))
		if got := s.OfText(action.Type{Text: "jo4711"}); len(got) > 0 {
			t.Errorf("on %q it counts as read from %v", text, got)
		}
	}
}

func TestAValueOfAnEarlierTaskIsNotRepeated(t *testing.T) {
	var s Tracker
	s.Begin(1, nil)
	s.Note(receipt)
	s.Begin(2, nil)
	s.Note(screen(2, "", "Track an order"))
	link := &action.Sighting{Target: action.Target{Role: action.LinkRole, Words: "A-1001"}, Wording: action.Wording{Label: "A-1001"}}
	if typed, clicked := recorded(t, &s, action.Type{Text: "A-1001"}, nil), recorded(t, &s, nil, link); typed != "handover" || clicked != "handover" {
		t.Errorf("the recordings hold %s and %s", typed, clicked)
	}
}

// cards has a card for each text, with its first line as the heading.
func cards(step int, texts ...string) Screen {
	blocks := []place.Block{{}}
	var lines []place.Line
	for _, text := range texts {
		blocks = append(blocks, place.Block{IsCard: true})
		kind := place.Heading
		for line := range strings.SplitSeq(text, "\n") {
			lines, kind = append(lines, place.Line{Text: line, Kind: kind, Block: len(blocks) - 1, Box: image.Rect(0, 0, 90, 18)}), ""
		}
	}
	return Screen{Step: step, Page: place.NewPage(blocks, lines), Size: image.Pt(1000, 800)}
}

func TestACardsOwnIDWasNotRead(t *testing.T) {
	const own = `"Cancel" in the card "Order 1042"`
	list := []string{"Order 1041\n$25\nCancel", "Order 1042\n$25\nCancel"}
	for name, c := range map[string]struct {
		before Screen
		want   string
	}{
		"after a page without it": {screen(1, "", "Welcome"), own},
		"after the same list":     {cards(1, list...), own},
		"after a receipt":         {cards(1, list[1], "Delivery\nMonday"), `read at 1 as a heading after "Order"; "Cancel" in the card "Order {{seen 1}}"`},
		"after another list":      {cards(1, "Order 1041\npaid", "Order 1042\npaid"), "handover"},
	} {
		var s Tracker
		s.Begin(1, nil, "Undo the purchase")
		s.Note(c.before)
		s.Note(cards(2, list...))
		target := action.Target{Role: action.ButtonRole, Words: "Cancel", Record: action.Scope{Kind: "card", Words: "Order 1042"}}
		seen := &action.Sighting{Target: target, Wording: action.Wording{Label: "Cancel", Row: "Order 1042 $25 Cancel", Listed: true}}
		if got := recorded(t, &s, nil, seen); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}
