package sheet_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

func TestCSVIsWrittenForExcel(t *testing.T) {
	for input, want := range map[string]string{
		"A;B\nx;y":   "\ufeffA;B\r\n007;1,5\r\n",
		"A,B\nx,y":   "\ufeffA,B\r\n007,\"1,5\"\r\n",
		"A\tB\nx\ty": "\ufeffA,B\r\n007,\"1,5\"\r\n",
	} {
		s := read(t, input, sheet.Options{})
		var out strings.Builder
		must(t, sheet.WriteCSV(&out, s, s.Columns, slices.Values([][]string{{"007", "1,5"}})))
		if out.String() != want {
			t.Errorf("like %q: got %q, want %q", input, out.String(), want)
		}
	}
}

func TestNoCSVCellBecomesAFormula(t *testing.T) {
	for cell, want := range map[string]string{
		"=1+1": "'=1+1", "+1+1": "'+1+1", "-1+1": "'-1+1", "@A1": "'@A1", "\t=1": "'\t=1", "\u00a0=1": "'\u00a0=1", "\r=1": `"'=1"`, "＝1": "'＝1",
		"-5": "-5", "-1.25": "-1.25", "a=b": "a=b",
	} {
		var out strings.Builder
		must(t, sheet.WriteCSV(&out, nil, []string{cell}, slices.Values([][]string{{cell}})))
		if want = "\ufeff" + want + "\r\n" + want + "\r\n"; out.String() != want {
			t.Errorf("got %q, want %q", out.String(), want)
		}
	}
}

func TestAWrittenWorkbookHoldsOnlyText(t *testing.T) {
	var out strings.Builder
	must(t, sheet.WriteWorkbook(&out, "Staff", []string{"A", "B"}, slices.Values([][]string{{"007", "=1+1"}})))
	book, err := excelize.OpenReader(strings.NewReader(out.String()))
	must(t, err)
	for cell, want := range map[string]string{"A2": "007", "B2": "=1+1"} {
		value, err := book.GetCellValue("Staff", cell)
		must(t, err)
		stored, err := book.GetCellType("Staff", cell)
		must(t, err)
		if value != want || stored != excelize.CellTypeInlineString {
			t.Errorf("%s holds %q as type %d", cell, value, stored)
		}
	}
}

func TestWhatIsWrittenReadsBackTheSame(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"a", "0", "é", "字", ",", ";", "|", "\t", "\n", `"`, " ", "'", "<&>", "_x0041_", "="}
	semicolons := read(t, "A;B\nx;y", sheet.Options{})
	for range 40 {
		table := [][]string{[]string{"One", "Two", "Three", "Four"}[:2+random.IntN(3)]}
		for range 1 + random.IntN(8) {
			cells := make([]string, len(table[0]))
			for i := range cells {
				for range random.IntN(5) {
					cells[i] += pieces[random.IntN(len(pieces))]
				}
				cells[i] = "0" + cells[i] + "z"
			}
			table = append(table, cells)
		}
		var outs [3]strings.Builder
		must(t, sheet.WriteCSV(&outs[0], nil, table[0], slices.Values(table[1:])))
		must(t, sheet.WriteCSV(&outs[1], semicolons, table[0], slices.Values(table[1:])))
		must(t, sheet.WriteWorkbook(&outs[2], "", table[0], slices.Values(table[1:])))
		for i := range outs {
			wantTable(t, read(t, outs[i].String(), sheet.Options{}), table...)
		}
	}
}
