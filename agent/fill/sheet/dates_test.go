package sheet_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

// column makes a file of one column, from its header and cells with | between them.
func column(cells string) string { return `"` + strings.ReplaceAll(cells, "|", "\"\n\"") + `"` }

func TestEverySpellingOfADateGivesTheSameCell(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, date := range []string{
		"2006-01-02", "2006/1/2", "2006.01.02", "02.01.2006", "2. 1. 2006", "2/1/2006", "01/02/2006", "1-2-2006", "2 Jan 2006",
		"02-Jan-2006", "02Jan2006", "2. January 2006", "Jan 2, 2006", "Monday, January 2, 2006", "2006-Jan-02", "2006年1月2日",
	} {
		for clock, iso := range map[string]string{
			"": "", " 00:00:00": "", " 15:04": "T15:04", ", 3:04 PM": "T15:04", " at 3:04:05pm": "T15:04:05", "T15:04:05.000-0700": "T15:04:05Z",
		} {
			cells, want := "When", [][]string{{"When"}}
			for i := range 20 {
				at := time.Date(1900+random.IntN(200), time.Month(1+random.IntN(12)), 28-i, random.IntN(24), 1+random.IntN(59), 1+random.IntN(59), 0, time.UTC)
				cells += "|" + at.Format(date+clock)
				want = append(want, []string{at.Format(time.DateOnly + iso)})
			}
			wantTable(t, read(t, column(cells), sheet.Options{}), want...)
		}
	}
}

func TestDateColumns(t *testing.T) {
	for _, c := range []struct {
		name, cells, want string
		order             sheet.DateOrder
	}{
		{"dmy settles the order", "When|01/02/2024", "2024-02-01", sheet.DayFirst},
		{"mdy settles the order", "When|01/02/2024", "2024-01-02", sheet.MonthFirst},
		{"a column beyond doubt needs no order", "When|31/12/2024|1/1/2024", "2024-12-31|2024-01-01", sheet.MonthFirst},
		{"an order lets short years through", "When|31.12.49|31-Dec-50", "2049-12-31|1950-12-31", sheet.DayFirst},
		{"nobody is born in the future", "Date of birth|01.02.45|31.12.05", "1945-02-01|2005-12-31", sheet.DayFirst},
		{"nor in German", "Geburtsdatum|31-Dec-49", "1949-12-31", sheet.DayFirst},
		{"two dates show the order", "When|07/18/1980|01/02/1990|12/31/1975", "1980-07-18|1990-01-02|1975-12-31", ""},
		{"none leaves text alone", "When|31.12.2024", "31.12.2024", sheet.NoDates},
		{"strays stay", "When|31.12.2024|31.02.2024|soon|1st March 2024", "2024-12-31|31.02.2024|soon|2024-03-01", ""},
		{"a slip stays", "When|01/02/2024|01/13/2024", "2024-02-01|01/13/2024", sheet.DayFirst},
		{"a zone stays", "When|2024-12-31 23:30:00.50 +0100", "2024-12-31T23:30:00.5+01:00", ""},
		{"digits under a date header are dates", "Start date|20241231", "2024-12-31", ""},
		{"digits elsewhere are not", "Order|20241231", "20241231", ""},
		{"versions are not", "App|1.2.10|2024.1.5|3.4.11", "1.2.10|2024.1.5|3.4.11", sheet.DayFirst},
		{"codes are not", "Sort code|10-11-12|01-02-03", "10-11-12|01-02-03", ""},
		{"phone numbers are not", "Call|555-12-1234|12-10-4567|01.23.45.67.89", "555-12-1234|12-10-4567|01.23.45.67.89", ""},
		{"a date among notes is not", "Note|call|1/2/2024|write", "call|1/2/2024|write", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := read(t, column(c.cells), sheet.Options{Dates: c.order})
			var got, written []string
			for _, row := range s.Rows {
				got, written = append(got, row.Cells...), append(written, s.Written(row)...)
			}
			if strings.Join(got, "|") != c.want || !slices.Equal(written, strings.Split(c.cells, "|")[1:]) {
				t.Errorf("got %q, written as %q; want %s", got, written, c.want)
			}
		})
	}
}

func TestADateThatWouldBeAGuessGetsAMessage(t *testing.T) {
	for cells, example := range map[string]string{
		"Born|01/02/2024|03/04/2024":                                            `"01/02/2024" in row 2`,
		"Born|13/01/2024|01/13/2024":                                            `"01/13/2024" in row 3 the month`,
		"Born|31.12.2024|01/02/2024":                                            `"01/02/2024" in row 3`,
		"Born|01/02/1980|07/18/1980":                                            `"07/18/1980" in row 3 may be a slip`,
		"Born|1.2.1980|18.7.1980|18.7.1980":                                     "may be a slip",
		"Born|1/2/1980|1/3/1980|1/4/1980|1/5/1980|1/6/1980|7/18/1980|7/19/1980": "may be a slip",
		"Born|31/12/24":                                                         "century",
		"Born|31-Dec-24":                                                        "century",
		"Born|45657|33238":                                                      "count of days",
	} {
		wantError(t, column(cells), sheet.Options{}, `column "Born"`, example, `--dates "Born=`)
	}
	wantError(t, column("Born|13/01/2024|14/01/2024|01/02/2024"), sheet.Options{Dates: sheet.MonthFirst}, "do not have the month first")
	wantError(t, column("Born|x"), sheet.Options{Dates: "ymd"}, "--dates takes")
}

func TestCountsOfDaysAreReadAsDatesOnRequest(t *testing.T) {
	const content = "Born,Zip,Left\n29221,29221,01/02/2024\n\"45657,5\",45657,"
	o := sheet.Options{Dates: sheet.DayCounts}
	wantError(t, content, o, `column "Left"`, "the day or the month first")
	must(t, o.SetDates("Left=dmy"))
	s := read(t, content, o)
	wantTable(t, s, []string{"Born", "Zip", "Left"}, []string{"1980-01-01", "29221", "2024-02-01"}, []string{"2024-12-31T12:00", "45657", ""})
	if written := s.Written(s.Rows[0]); written[0] != "29221" {
		t.Errorf("it was written as %q", written)
	}
}

func TestAnAnswerAboutOneColumnHoldsForNoOther(t *testing.T) {
	const content = "Born,Joined,Part\n01/02/1980,03/04/2020,1/2/2024\n05/06/1981,07/18/2021,3/4/2024"
	var o sheet.Options
	for _, step := range [][2]string{{"Born", "born=dmy"}, {"Joined", "Joined=MDY"}, {"Part", "Part=none"}} {
		_, err := sheet.Read(save(t, "people.csv", content), o)
		if asked, ok := errors.AsType[*sheet.Question](err); !ok || asked.Column != step[0] {
			t.Fatalf("got %v, want a question about %s", err, step[0])
		}
		must(t, o.SetDates(step[1]))
	}
	wantTable(t, read(t, content, o), []string{"Born", "Joined", "Part"},
		[]string{"1980-02-01", "2020-03-04", "1/2/2024"}, []string{"1981-06-05", "2021-07-18", "3/4/2024"})

	// An answer for all columns does not overrule what one of them shows.
	wantError(t, content, sheet.Options{Dates: sheet.DayFirst}, `column "Joined"`, `--dates "Joined=mdy"`)
	must(t, o.SetDates("Left=dmy"))
	wantError(t, content, o, `no column "Left"`)
	if err := o.SetDates("Born="); err == nil {
		t.Error("an answer without an order was taken")
	}
}
