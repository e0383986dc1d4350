package report

import (
	"os"
	"strings"
	"testing"
)

func sheetPageOf(t *testing.T, groups ...RowGroup) string {
	t.Helper()
	path, err := WriteSheet(t.TempDir(), Sheet{Title: "<b>task</b>", URL: "javascript:alert(1)", Groups: groups})
	if err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func TestASheetsTextStaysTextAndItsPathsStayLocal(t *testing.T) {
	group := RowGroup{Label: Label{"rejected", Bad}}
	group.Add(Row{
		Columns: []string{"<b>column"}, Cells: []string{"<b>cell"}, Reason: "<b>reason", Collected: []string{"<b>item"},
		Picture: "//host/share/a.jpg", Run: "https://host", Step: 3, Files: []string{"//host/share/b.pdf"},
	})
	page := sheetPageOf(t, group)
	for _, bad := range []string{"<b>", `="//host`, `="https:`, `="javascript:`} {
		if strings.Contains(page, bad) {
			t.Errorf("the page has %s", bad)
		}
	}
	if escaped := strings.Count(page, "&lt;b&gt;"); escaped != 5 || !strings.Contains(page, "report.html#step-3") {
		t.Errorf("%d of 5 texts are on the page:\n%s", escaped, page)
	}
}

func TestALongSheetUnfoldsOneBatchAndSaysWhatItLeavesOut(t *testing.T) {
	t.Parallel()
	group := RowGroup{Label: Label{"saved", Good}}
	for line := range maxListed + 1234 {
		group.Add(Row{Line: line, Picture: "a.jpg"})
	}
	page := sheetPageOf(t, group)
	if strings.Contains(page, "<img") {
		t.Error("the page has images, all of which Chrome loads at once from a disk")
	}
	if rows, unfolded := strings.Count(page, `class="row"`), strings.Count(page, " open>"); rows != maxListed || unfolded != 1 {
		t.Errorf("%d rows are listed, and %d batches unfolded", rows, unfolded)
	}
	if !strings.Contains(page, "11,234 of 11,234 saved") || !strings.Contains(page, "1,234 more are saved") {
		t.Error("the page does not count the rows that it leaves out")
	}
}

func TestASheetsPasswordsAreLeftOut(t *testing.T) {
	group := RowGroup{Label: Label{"saved", Good}}
	group.Add(Row{Columns: []string{"Passport", "New password", "card_pin", "Shipping"}, Cells: []string{"X17", "dummy1", "dummy2", "by sea"}})
	if page := sheetPageOf(t, group); strings.Contains(page, "dummy") || !strings.Contains(page, "X17") || !strings.Contains(page, "by sea") {
		t.Error(page)
	}
}
