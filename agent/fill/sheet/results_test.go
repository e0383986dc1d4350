package sheet_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

func TestResultsReadBackAsTheRowsThatTheyWereMadeOf(t *testing.T) {
	columns := []string{"Name", "+Phone", "Note"}
	cells := [][]string{{"Ann", "+49 30 1", "=1+1"}, {"@bob", "-", "'+already"}, {"'t Hart", "-5", "'-' and O'Neil"}}
	var rows [][]string
	for _, row := range cells {
		rows = append(rows, append(slices.Clone(row), "Saved", "#N/A", "-A1\nB2"))
	}
	var out strings.Builder
	must(t, sheet.WriteCSV(&out, nil, append(slices.Clone(columns), "Fovea Status", "fovea_reason", "fovea_collected"), slices.Values(rows)))
	s := read(t, out.String(), sheet.Options{})
	wantTable(t, s, append([][]string{columns}, cells...)...)
	if got := *s.Rows[0].Result; got != (sheet.Result{Status: "saved", Collected: "-A1\nB2"}) {
		t.Errorf("the first row's result is %+v", got)
	}
}

func TestAnApostropheBeforeASignGoesThoughTheResultColumnsWereDeleted(t *testing.T) {
	wantTable(t, read(t, "Phone,Note\n'+49 30 1,'+' is a sign", sheet.Options{}), []string{"Phone", "Note"}, []string{"+49 30 1", "'+' is a sign"})
}

func TestDigitsThatASpreadsheetDroppedFromResultsArePutBack(t *testing.T) {
	for _, c := range [][3]string{
		{"01001", "1001", "01001"},
		{"000", "0", "000"},
		{"01001", "1002", "1002"},
		{"01001", "", ""},
		{"4912345678901", "4.91235E+12", "4912345678901"},
		{"004912345678901", "4,91235E+12", "004912345678901"},
		{"1234567890123456789", "1234567890123450000", "1234567890123456789"},
		{"4912345678901", "4912345678902", "4912345678902"},
	} {
		digits := sheet.Digits([]string{"Count", "Code: main"}, []string{"1001", c[0]})
		s := read(t, "Count;Code: main;fovea_status;fovea_digits\n1001;"+c[1]+";rejected;"+digits, sheet.Options{})
		wantTable(t, s, []string{"Count", "Code: main"}, []string{"1001", c[2]})
	}
	wantError(t, "Name,Code,fovea_digits\nAnn,5.5E+12,Code: 4912345678901", sheet.Options{}, "last digits")
}

func TestARowThatHoldsNoValueIsNoRecord(t *testing.T) {
	for _, filler := range []string{"-,-", "-,", "—,–", "-----,:---:", "=====", "N/A,n/a", "'-,'-", "...,?"} {
		s := read(t, "Name,Note\n"+filler+"\nAnn,-\n"+filler+"\nBob,x\n"+filler, sheet.Options{})
		wantTable(t, s, []string{"Name", "Note"}, []string{"Ann", "-"}, []string{"Bob", "x"})
		if !strings.Contains(strings.Join(s.Notes, " "), "no value (3)") {
			t.Errorf("%q is skipped with the notes %q", filler, s.Notes)
		}
	}
	wantTable(t, read(t, "Name\n----\nAnn\nBob", sheet.Options{}), []string{"Name"}, []string{"Ann"}, []string{"Bob"})
}
