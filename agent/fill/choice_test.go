package fill

import (
	"slices"
	"testing"

	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
)

func TestWhichStepsMayHaveOpenedARecord(t *testing.T) {
	tb := newTable(t, "Name,Note", "Ann Lee,first", "Bo Birch,second", "Cy Cedar,third")
	row, link, list := tb.Rows[0], tb.step(action.Click{}, "link", "x"), browser.PageText{Address: "/list", Headings: []string{"People"}}
	aims := func(s step, target action.Wording, entered ...step) func(recordCheck) {
		return func(c recordCheck) { c.target(s, target, entered, row) }
	}
	opens := func(label string, page browser.PageText) func(recordCheck) {
		return func(c recordCheck) { c.arrival(link, action.Wording{Label: label}, list, page) }
	}
	begins := func(page browser.PageText) func(recordCheck) { return func(c recordCheck) { c.startPage(page) } }
	visit := func(address string) step { return tb.step(action.Goto{URL: address}, "", "") }
	search := tb.typed("Search", "{{Name}}")
	for name, c := range map[string]struct {
		examine func(recordCheck)
		// byName means that the recipe serves only this name, and doubted that its step may go by any cell.
		byName, doubted bool
	}{
		"a list that words the key otherwise":  {aims(link, action.Wording{Label: "Lee, Ann", Listed: true}), true, true},
		"a list that shows nothing of the row": {aims(link, action.Wording{Label: "Open", Row: "Record 1", Repeated: true}), false, true},
		"a field in each row of a list":        {aims(tb.typed("Note", "{{Note}}"), action.Wording{Row: "Ann Lee", Listed: true, Repeated: true}), true, true},
		"a New link in a list":                 {aims(link, action.Wording{Label: "+ New note", Listed: true}), false, false},
		"one of two New buttons":               {aims(link, action.Wording{Label: "New note", Repeated: true}), false, false},
		"an Add link in each row":              {aims(link, action.Wording{Label: "Add note", Listed: true, Repeated: true}), false, true},
		"an item that the task names":          {aims(link, action.Wording{Label: "Spring 27", Listed: true}), false, false},
		"one that a menu has too":              {aims(link, action.Wording{Label: "Spring 27", Listed: true, Repeated: true, RepeatedElsewhere: true}), false, false},
		"a tab":                                {aims(link, action.Wording{Label: "Notes"}), false, false},
		"an address with the key":              {aims(visit("http://site.test/?who=Ann+Lee"), action.Wording{}), true, true},
		"the address of the form":              {aims(visit("http://site.test/new"), action.Wording{}), false, false},
		"a choice of the record from a list":   {aims(tb.step(action.Select{Option: "Lee, Ann"}, "combobox", "Who"), action.Wording{}), true, false},
		"a hit that is named by the key":       {aims(link, action.Wording{Label: "Ann Lee", Listed: true}, search), false, false},
		"a hit that does not show the key":     {aims(link, action.Wording{Label: "edit", Listed: true}, search), true, true},
		"a page with an id in its address":     {opens("Go", browser.PageText{Address: "/record/1"}), false, true},
		"a page with a filled field":           {opens("Go", browser.PageText{Address: "/edit", Values: []string{"old"}}), false, true},
		"a page headed by the key":             {opens("Go", browser.PageText{Address: "/edit", Headings: []string{"Ann Lee"}}), true, true},
		"a blank form":                         {opens("Go", browser.PageText{Address: "/form", Headings: []string{"A note"}}), false, false},
		"a new form with defaults":             {opens("New note", browser.PageText{Address: "/form", Values: []string{"1"}}), false, false},
		"a start page that is the row's own":   {begins(browser.PageText{Headings: []string{"Ann Lee"}}), true, false},
		"a start page for all":                 {begins(list), false, false},
	} {
		var got choice
		c.examine(recordCheck{tb.Sheet, row, &got, "add each to the board Spring 27"})
		if slices.Equal(got.Columns, []string{"Name"}) != c.byName || len(got.Columns) > 1 || (len(got.Steps) > 0) != c.doubted {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestADoubtedStepServesOtherRowsOnceTwoRowsHaveTakenIt(t *testing.T) {
	tb := newTable(t, "Name,Board", "Ann,red", "Bo,red", "Cy,red", "Di,blue")
	took := func(row int, step string) *recipe {
		return tb.learn(row, recipe{Choice: &choice{Steps: []string{step}}})
	}
	first := took(0, "click A")
	for name, c := range map[string]struct {
		second *recipe
		row    int
		want   bool
	}{
		"no second row":                 {first, 2, false},
		"a second row that went so too": {took(1, "click A"), 2, true},
		"one that went another way":     {took(1, "click B"), 2, false},
		"a cell in which those agreed":  {took(1, "click A"), 3, false},
	} {
		if first.choosesAlikeFor(tb.Rows[c.row], []*recipe{first, c.second}) != c.want {
			t.Errorf("%s: want %t", name, c.want)
		}
	}
}
