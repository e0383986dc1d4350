package ui

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

func TestWhatASheetLeavesOpenIsAnsweredInPlace(t *testing.T) {
	book := excelize.NewFile()
	for _, tab := range []string{"Sheet1", `New; "big"`} {
		_, err := book.NewSheet(tab)
		must(t, err)
		must(t, book.SetSheetCol(tab, "A1", &[]string{"Name", tab}))
	}
	workbook, err := book.WriteToBuffer()
	must(t, err)

	l := start(t, Options{})
	for _, c := range []struct {
		content string
		asks    sheet.Option
		want    string
		answer  sheet.Options
	}{
		{"Joined\n01/02/2024\n", "dates", "2024-02-01", sheet.Options{Dates: sheet.DayFirst}},
		{"Name\nZo\xeb\n", "encoding", "Zoë", sheet.Options{Encoding: "windows-1252"}},
		{workbook.String(), "sheet", `New; "big"`, sheet.Options{Sheet: `New; "big"`}},
	} {
		l.fetch(http.MethodPost, l.root+"/api/sheet/upload?name=list.csv", []byte(c.content))
		asked := get[preview](l, "sheet/read", sheetChoice{Name: "list.csv"})
		if asked.Asks != c.asks || strings.Contains(asked.Problem, "--") || !strings.HasPrefix(asked.Problem, "list.csv") {
			t.Errorf("want a question about %s, got %+v", c.asks, asked)
		}
		read := get[preview](l, "sheet/read", sheetChoice{Name: "list.csv", Options: c.answer})
		if len(read.Rows) != 1 || read.Rows[0][1] != c.want || c.asks == "sheet" && !slices.Equal(read.Tabs, []string{"Sheet1", c.want}) {
			t.Errorf("want %q, got %+v", c.want, read)
		}
	}
}

func TestAHeaderThatReadsLikeAFlagDoesNotChangeTheQuestion(t *testing.T) {
	l := start(t, Options{})
	l.fetch(http.MethodPost, l.root+"/api/sheet/upload?name=list.csv", []byte("Date --encoding\n01/02/2024\n"))
	if asked := get[preview](l, "sheet/read", sheetChoice{Name: "list.csv"}); asked.Asks != sheet.DatesOption || !strings.Contains(asked.Problem, "01/02/2024") {
		t.Errorf("want a question about the date, got %+v", asked)
	}
}

func TestASheetsNameCannotLeaveItsFolder(t *testing.T) {
	l := start(t, Options{})
	l.wantRefused(l.fetch(http.MethodPost, l.root+"/api/sheet/upload?name=../../tasks.json", []byte("[]")), "rename it")
}
