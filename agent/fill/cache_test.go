package fill

import (
	"testing"

	"github.com/fovea-agent/fovea/agent/fill/internal/binding"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/browser"
)

// The file was learned on Django's admin, and must open in every later release.
func TestACacheOfFormatOneStillServes(t *testing.T) {
	columns := []string{"Lead no", "Full name", "E-mail", "Employer", "Level", "Customer since", "Credit", "Newsletter", "Code", "Comment"}
	row := sheet.Row{Cells: []string{"L9", "Shop 9", "s9@example.org", "Hill Farm", "Gold", "2024-02-03", "12,50", "no", "007", ""}}
	source, err := binding.For(&sheet.Sheet{Columns: columns, Rows: []sheet.Row{row}}, []string{"PASSWORD"})
	if err != nil {
		t.Fatal(err)
	}
	b, err := openCache("testdata/learned-format1.json", "Log in as admin with {{PASSWORD}} if asked, then add each person as a customer",
		func(r *recipe) error { return r.prepare(source, columns, "") })
	if err != nil {
		t.Fatal(err)
	}
	_, saved := b.recognise(replyOf(browser.Message, "The customer “Shop 9” was added successfully."), cells{"Full name": "Shop 9"})
	if r := b.recipeFor(row, nil); r == nil || len(r.Steps) != 10 || b.read().Login == nil || !saved {
		t.Errorf("the recipe is %+v, the login %+v, and the pattern is known: %t", r, b.read().Login, saved)
	}
	if row.Cells[7] = "perhaps"; b.recipeFor(row, nil) != nil {
		t.Error("a cell that is neither yes nor no is served")
	}
}
