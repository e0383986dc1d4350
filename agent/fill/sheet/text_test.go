package sheet_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

func save(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t *testing.T, content string, o sheet.Options) *sheet.Sheet {
	t.Helper()
	s, err := sheet.Read(save(t, "people.csv", content), o)
	if err != nil {
		t.Fatalf("reading %.200q: %v", content, err)
	}
	return s
}

func wantTable(t *testing.T, s *sheet.Sheet, want ...[]string) {
	t.Helper()
	got := [][]string{s.Columns}
	for _, row := range s.Rows {
		got = append(got, row.Cells)
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func wantError(t *testing.T, content string, o sheet.Options, words ...string) {
	t.Helper()
	_, err := sheet.Read(save(t, "people.csv", content), o)
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("reading %.80q: got %v, want an error with %q", content, err, word)
		}
	}
}

func TestEveryWayToSaveATableGivesTheSameRows(t *testing.T) {
	const plain = "Name,Zip,Sum\nJörg,007,1\nAnn,12345678901234567890,2\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(plain, ",", "\t"))
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"semicolons":       strings.ReplaceAll(plain, ",", ";"),
		"pipes":            strings.ReplaceAll(plain, ",", "|"),
		"a sep line":       "sep=:\r\n" + strings.ReplaceAll(plain, ",", ":"),
		"a BOM":            "\ufeff" + plain,
		"UTF-16 with tabs": utf16,
		"CRLF":             strings.ReplaceAll(plain, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(plain, "\n", "\r"),
		"no final newline": strings.TrimSpace(plain),
		"spaces":           strings.ReplaceAll(plain, ",", "\u00a0, "),
		"empty rows":       "\n" + strings.ReplaceAll(plain, "\n", "\n,,\n\n"),
		"empty columns":    "," + strings.NewReplacer(",", ",,", "\n", ",,\n,").Replace(plain),
		"a title":          "Staff\n" + plain,
		"padded titles":    "Staff list,,\nExported:,2024-01-31,\n,,\n" + plain,
		"commas in titles": "Staff, by name\nRome, March\n" + strings.ReplaceAll(plain, ",", ";"),
		"a second header":  strings.Replace(plain, "Ann", "Name,Zip,Sum\nAnn", 1),
		"totals":           plain + "Total,,3\n",
		"bare totals":      plain + ",,3\n",
		"text formulas":    strings.Replace(plain, "007", `="007"`, 1),
		"a code fence":     "```csv\n" + plain + "```\n",
	} {
		t.Run(name, func(t *testing.T) {
			wantTable(t, read(t, content, sheet.Options{}),
				[]string{"Name", "Zip", "Sum"}, []string{"Jörg", "007", "1"}, []string{"Ann", "12345678901234567890", "2"})
		})
	}
}

func TestUnusualTablesKeepTheirCells(t *testing.T) {
	for content, want := range map[string][][]string{
		"Name\nAnn":                          {{"Name"}, {"Ann"}},
		"Name\n\"Lee, Ann\"\nBo\n":           {{"Name"}, {"Lee, Ann"}, {"Bo"}},
		"A,B,C\nx\ny,z\n":                    {{"A", "B", "C"}, {"x", "", ""}, {"y", "z", ""}},
		"A;B\nx;1,5\ny;2,5\n":                {{"A", "B"}, {"x", "1,5"}, {"y", "2,5"}},
		"A,B\nx,a;b;c\ny,d;e;f\n":            {{"A", "B"}, {"x", "a;b;c"}, {"y", "d;e;f"}},
		"A\tB\tC\n\t\tz\n":                   {{"A", "B", "C"}, {"", "", "z"}},
		"A,B\n5\" nail,\"x, y\"\nz,w\n":      {{"A", "B"}, {`5" nail`, "x, y"}, {"z", "w"}},
		"\"First\nname\",2024\nx,\"a\r\nb\"": {{"First name", "2024"}, {"x", "a\nb"}},
		"Firm,City\nTotal,Paris\n":           {{"Firm", "City"}, {"Total", "Paris"}},
	} {
		wantTable(t, read(t, content, sheet.Options{}), want...)
	}
}

func TestLinesAreCountedAsInASpreadsheet(t *testing.T) {
	s := read(t, "Staff list\n\nName,Note\nAnn,\"a\n\nb\"\n\nBo,c\n", sheet.Options{})
	if r := s.Rows[1]; s.Rows[0].Line != 4 || r.Line != 6 || r.Number != 2 {
		t.Errorf("got rows %v", s.Rows)
	}
	if len(s.Notes) != 1 || !strings.Contains(s.Notes[0], "Staff list") {
		t.Errorf("got notes %q", s.Notes)
	}
}

func TestADoubtfulFileGetsAMessageThatNamesTheCause(t *testing.T) {
	for content, cause := range map[string]string{
		"":                                       "empty",
		"A,B\n":                                  "no rows",
		"A,B,A\nx,y,z\n":                         "columns A and C",
		"A,,C\nx,y,z\nu,v,w\n":                   "cell B2",
		"Name,\nx,y\nu,v\n":                      "cell B2",
		",Name\n0,Ann\n1,Bo\n":                   "cell A2",
		"A,B\nx,y\nu,v,w\n":                      "cell C3",
		"Ann,ann@example.com\nBo,bo@example.com": "looks like data",
		"A,B\nx,\"y\nu,v\n":                      "row 2 has a quoted cell",
		"A,B\n5\" x,\"y\nu,v\n":                  "row 2 has a quoted cell",
		"A,B\nx,y\nJ\xf6rg,z\n":                  "line 3 is not UTF-8",
		"\ufeffA,B\nJ\xf6rg,z\n":                 "--encoding",
		"A\x00,\x00B\x00":                        "utf-16le",
		"A,B\nx,1.23E+15\n":                      "cell B2 holds 1.23E+15",
		"A;B\nx;4,11111E+15\n":                   "last digits",
		"A,B\nx,#N/A\n":                          "#N/A",
		"A,B\nx,1\ny,2\nTotal,7\n":               "totals row",
		"A,B,C\nx,p,1\nSubtotal,,1\ny,q,2\n":     "totals row",
		"A,B\nx,y\n\nPrinted by Ann\n":           "note below",
		"A,B\n,kg\nx,2\n":                        "units",
		"Staff\n\nName\nAnn\n":                   "title or the header",
		"Place\nRome, Lazio, IT\nBonn, NRW, DE":  "sep=,",
		"<html><table>":                          "HTML",
		"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1":       ".xls",
	} {
		wantError(t, content, sheet.Options{}, "people.csv", cause)
	}
}

func TestALegacyEncodingIsReadWhenNamed(t *testing.T) {
	wantTable(t, read(t, "A\nJ\xf6rg\x80\n", sheet.Options{Encoding: "windows-1252"}), []string{"A"}, []string{"Jörg€"})
	wantTable(t, read(t, "\ufeffA\nJörg\n", sheet.Options{Encoding: "windows-1252"}), []string{"A"}, []string{"Jörg"})
	wantError(t, "A\nx\n", sheet.Options{Encoding: "klingon"}, `--encoding "klingon"`)
}

func TestTextPastTheLimitsIsRefused(t *testing.T) {
	t.Parallel()
	wantError(t, "A\n"+strings.Repeat("x\n", 1_000_001), sheet.Options{}, "1,000,000 rows")

	path := save(t, "large.csv", "")
	if err := os.Truncate(path, 201<<20); err != nil {
		t.Fatal(err)
	}
	if _, err := sheet.Read(path, sheet.Options{}); err == nil || !strings.Contains(err.Error(), "200 MB") {
		t.Errorf("got %v", err)
	}
}

func TestAFileThatIsNoTextIsNotAskedForItsEncoding(t *testing.T) {
	for _, content := range []string{"%PDF-1.7\n%\xe2\xe3", "\x89PNG\r\n\x1a\n\x00\x00\x00\r", "\x7fELF\x02\x01\x01\x00\x00\x00\x00", `{\rtf1 Name\par`} {
		wantError(t, content, sheet.Options{}, "no spreadsheet")
	}
	wantError(t, "BMI,Name\n21,Zo\xeb", sheet.Options{}, "--encoding")
}
