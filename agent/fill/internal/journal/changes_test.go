package journal

import (
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

func TestAnUndoSheetGivesBackEachOldValueExactly(t *testing.T) {
	t.Parallel()
	olds := []string{"=1+1", "'=2", " padded\t", `"quoted"`, "007", "01/02/2024", "#N/A", "two\nlines", "Total", "-", "1.5E+12", sheet.Clear, "a;b,c"}
	text := "Key"
	for i := range olds {
		text += " / " + string(rune('a'+i))
	}
	l := open(t, t.TempDir(), text, Options{})
	for i, row := range l.Todo() {
		must(t, l.Sending(row, Value{"Key", row.Cells[0]}, Value{"Note", olds[i]}))
	}
	tally, err := l.Close()
	must(t, err)
	wantWords(t, read(t, tally.Undo), "a,'=1+1,")
	undo, err := sheet.Read(tally.Undo, sheet.Options{})
	must(t, err)
	var got []string
	for _, row := range slices.Backward(undo.Rows) {
		got = append(got, row.Cells[1])
	}
	if !slices.Equal(got, olds) || !slices.Equal(undo.Columns, []string{"Key", "Note"}) {
		t.Errorf("the columns %q hold %q, want %q", undo.Columns, got, olds)
	}
	other := *undo
	if other.Undoes += "1"; DefaultDir(undo, Options{}) == DefaultDir(&other, Options{}) {
		t.Error("two undo sheets share a folder, so the second would be skipped")
	}
}

func TestOldValuesOutlastAKillAResendAndAnotherSheet(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	update := func(text, old string, o Options) Tally {
		l := open(t, dir, text, o)
		if len(l.Todo()) != 1 {
			t.Fatalf("%q has %d rows to do: %s", text, len(l.Todo()), l.Notes())
		}
		must(t, errors.Join(l.SetUpdates(true), l.Finish(l.Todo()[0], Outcome{Status: Saved, Undo: []Value{{"Key", "a"}, {"Price", old}}})))
		tally, err := l.Close()
		must(t, err)
		return tally
	}
	l := open(t, dir, "Key,Price / a,2", Options{})
	must(t, l.Sending(l.Todo()[0], Value{"Key", "a"}, Value{"Price", "1"}))
	kill(t, l)
	wantColumn(t, update("Key,Price / a,2", "2", Options{Resend: Resend{Unknown: true}}).Undo, "Price", "1")
	wantColumn(t, update("Key,Price / a,3", "2", Options{}).Undo, "Price", "2")
	wantColumn(t, update("Key,Price / a,2", "3", Options{}).Undo, "Price", "3")
	wantColumn(t, filepath.Join(dir, "undo-1.csv"), "Price", "1")
}

func TestResultsHaveValuesAndFilesAndADryRunAPlan(t *testing.T) {
	t.Parallel()
	l := open(t, t.TempDir(), "Key,Balance,Name / a,,Ann / b,,Bo / c,,Cy", Options{DryRun: true})
	for i, o := range []Outcome{
		{Status: Pending, Changes: []Change{{"City", "=Oslo", "Rome"}, {"Tier", "", "gold"}}},
		{Status: Done, Values: []Value{{"balance", "5"}, {"Name", "Bob"}}, Files: []string{"files/b.pdf"}},
		{Status: NotFound},
	} {
		must(t, l.Finish(l.Todo()[i], o))
	}
	tally, err := l.Close()
	must(t, err)
	for name, want := range map[string]string{"Balance": " / 5 / ", "Name": "Ann / Bo / Cy", "Name (read)": " / Bob / ", "fovea_files": " / files/b.pdf / "} {
		wantColumn(t, tally.Results, name, want)
	}
	wantColumn(t, tally.Plan, "plan", "change / change / done / not_found")
	wantColumn(t, tally.Plan, "old", "'=Oslo /  /  / ")
}
