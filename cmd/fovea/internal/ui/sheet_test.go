package ui

import (
	"maps"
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
		answer  sheetChoice
	}{
		{"Joined\n01/02/2024\n", "dates", "2024-02-01", sheetChoice{ColumnDates: map[string]sheet.DateOrder{"Joined": sheet.DayFirst}}},
		{"Name\nZo\xeb\n", "encoding", "Zoë", sheetChoice{Encoding: "windows-1252"}},
		{workbook.String(), "sheet", `New; "big"`, sheetChoice{Sheet: `New; "big"`}},
	} {
		l.fetch(http.MethodPost, l.root+"/api/sheet/upload?name=list.csv", []byte(c.content))
		asked := get[preview](l, "sheet/read", sheetChoice{Name: "list.csv"})
		if asked.Asks != c.asks || strings.Contains(asked.Problem, "--") || !strings.HasPrefix(asked.Problem, "list.csv") {
			t.Errorf("want a question about %s, got %+v", c.asks, asked)
		}
		c.answer.Name = "list.csv"
		read := get[preview](l, "sheet/read", c.answer)
		if len(read.Rows) != 1 || read.Rows[0].Cells[0] != c.want || c.asks == "sheet" && !slices.Equal(read.Tabs, []string{"Sheet1", c.want}) {
			t.Errorf("want %q, got %+v", c.want, read)
		}
	}
}

func TestEachColumnOfDatesIsAskedAboutByItself(t *testing.T) {
	l := start(t, Options{})
	l.fetch(http.MethodPost, l.root+"/api/sheet/upload?name=list.csv", []byte("Born,Joined\n01/02/1980,03/04/2020\n"))
	choice := sheetChoice{Name: "list.csv", ColumnDates: map[string]sheet.DateOrder{}}
	for _, answer := range [][2]string{{"Born", "dmy"}, {"Joined", "mdy"}} {
		if asked := get[preview](l, "sheet/read", choice); asked.Asks != sheet.DatesOption || asked.Column != answer[0] {
			t.Fatalf("want a question about %s, got %+v", answer[0], asked)
		}
		choice.ColumnDates[answer[0]] = sheet.DateOrder(answer[1])
	}
	if read := get[preview](l, "sheet/read", choice); len(read.Rows) != 1 || !slices.Equal(read.Rows[0].Cells, []string{"1980-02-01", "2020-03-04"}) {
		t.Errorf("got %+v", read)
	}
}

func TestAHeaderThatReadsLikeAFlagDoesNotChangeTheQuestion(t *testing.T) {
	l := start(t, Options{})
	l.fetch(http.MethodPost, l.root+"/api/sheet/upload?name=list.csv", []byte("Date --encoding\n01/02/2024\n"))
	if asked := get[preview](l, "sheet/read", sheetChoice{Name: "list.csv"}); asked.Asks != sheet.DatesOption || !strings.Contains(asked.Problem, "01/02/2024") {
		t.Errorf("want a question about the date, got %+v", asked)
	}
}

func TestAnAnswerIsRecalledOnlyWhileTheFileStillNeedsIt(t *testing.T) {
	l := start(t, Options{})
	said := sheetSetup{sheetChoice: sheetChoice{Name: "List.csv", Encoding: "windows-1252", ColumnDates: map[string]sheet.DateOrder{"Born": sheet.NoDates}}, Task: "Add"}
	must(t, l.server.remember(said))
	for content, want := range map[string]sheetChoice{
		"Name,Born\nZo\xeb,31.12.1980\n": {Encoding: said.Encoding, ColumnDates: said.ColumnDates},
		"Name\nZoë\n":                    {},
	} {
		l.fetch(http.MethodPost, l.root+"/api/sheet/upload?name=list.csv", []byte(content))
		got := get[sheetSetup](l, "sheet/recall", sheetChoice{Name: "list.csv"})
		if got.Name != "list.csv" || got.Task != "Add" || got.Encoding != want.Encoding || !maps.Equal(got.ColumnDates, want.ColumnDates) {
			t.Errorf("for %q got %+v, want %+v", content, got, want)
		}
	}
}

func TestASheetsNameCannotLeaveItsFolder(t *testing.T) {
	l := start(t, Options{})
	l.wantRefused(l.fetch(http.MethodPost, l.root+"/api/sheet/upload?name=../../tasks.json", []byte("[]")), "rename it")
}
