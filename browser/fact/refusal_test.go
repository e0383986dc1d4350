package fact

import (
	"testing"

	"github.com/fovea-agent/fovea/browser/place"
)

func TestWhichRedLinesRefuseASubmit(t *testing.T) {
	type lines = []place.Line
	red := func(text string) place.Line { return place.Line{Text: text, IsError: true} }
	field, taken, rule := place.Line{Kind: place.Field, Label: "Name"}, red("That name is taken"), red("Name is required")
	toast, cell := taken, red("Payment failed")
	toast.Block, cell.Kind = 1, place.Cell
	for name, c := range map[string]struct {
		before, after       lines
		isUnsent, isRefused bool
		earlier             []string
	}{
		"beside the form":         {before: lines{field}, after: lines{field, taken}, isRefused: true},
		"two words that say no":   {before: lines{field}, after: lines{field, red("Wrong password")}, isRefused: true},
		"on a page of its own":    {before: lines{field}, after: lines{red("Sorry, try later")}, isRefused: true},
		"a second time":           {before: lines{field, taken}, after: lines{field, taken}, earlier: []string{taken.Text}, isRefused: true},
		"why nothing was sent":    {before: lines{field, rule}, after: lines{field, rule}, isUnsent: true, isRefused: true},
		"a note that always is":   {before: lines{field, rule}, after: lines{field, rule}},
		"a state":                 {before: lines{field}, after: lines{field, red("Overdue")}},
		"news on the next page":   {before: lines{field}, after: lines{red("3 invoices are overdue")}},
		"a cell of the next page": {before: lines{field}, after: lines{cell}},
		"a toast that lingers":    {before: lines{field, toast}, after: lines{field, toast}, earlier: []string{taken.Text}},
	} {
		page := func(all lines) *place.Page { return place.NewPage([]place.Block{{}, {IsFixed: true}}, all) }
		got := Submit{Before: page(c.before), After: page(c.after), Wrote: !c.isUnsent, Earlier: c.earlier}.Errors()
		if len(got) > 0 != c.isRefused {
			t.Errorf("%s: the errors are %q", name, got)
		}
	}
}
