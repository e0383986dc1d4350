package sheet_test

import (
	"archive/zip"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/testdata/check"
)

var must = check.Must

func newBook(t *testing.T, rows ...[]any) *excelize.File {
	t.Helper()
	book := excelize.NewFile()
	for i, row := range rows {
		must(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	return book
}

func content(t *testing.T, book *excelize.File) string {
	t.Helper()
	buffer, err := book.WriteToBuffer()
	must(t, err)
	return buffer.String()
}

func archive(t *testing.T, files map[string]string) string {
	t.Helper()
	var out strings.Builder
	w := zip.NewWriter(&out)
	for name, text := range files {
		file, err := w.Create(name)
		must(t, err)
		_, err = file.Write([]byte(text))
		must(t, err)
	}
	must(t, w.Close())
	return out.String()
}

// stored makes a workbook from its rows' XML, below the headers Name and Value. Style 1 is a date.
func stored(t *testing.T, rows string) string {
	return archive(t, map[string]string{
		"_rels/.rels": `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="r" Target="xl/workbook.xml"
			Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>`,
		"xl/workbook.xml": `<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"
			xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets><sheet name="S" sheetId="1" r:id="s"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
			<Relationship Id="s" Target="/xl/worksheets/sheet1.xml"/></Relationships>`,
		"xl/styles.xml": `<styleSheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">
			<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>`,
		"xl/worksheets/sheet1.xml": `<worksheet><sheetData><row>` + text("Name") + text("Value") + `</row>` + rows + `</sheetData></worksheet>`,
	})
}

func text(value string) string { return `<c t="inlineStr"><is><t>` + value + `</t></is></c>` }

func row(cell string) string { return "<row>" + text("x") + cell + "</row>" }

func TestAStoredValueIsReadAsWhatItStandsFor(t *testing.T) {
	for _, c := range []struct {
		value        any
		format, want string
	}{
		{42, "00000", "00042"},
		{12345678, "000-00-0000", "012-34-5678"},
		{5551234567, `\(###\)\ ###\-####`, "(555) 123-4567"},
		{12.5, "0.00", "12.50"},
		{1.005, "0.00", "1.005"},
		{1.5, "00000", "1.5"},
		{-1234.5, `#,##0.00\ "days";[Red]\-#,##0.00`, "-1234.5"},
		{0.30000000000000004, "General", "0.3"},
		{1.23e15, "0.00E+00", "1230000000000000"},
		{int64(1234567890123456789), "General", "1234567890123456789"},
		{0.00000012, "General", "0.00000012"},
		{0.075, "0%", "7.5%"},
		{45657, "mm/dd/yy", "2024-12-31"},
		{45657.604166666664, "[$-409]d-mmm-yy h:mm", "2024-12-31T14:30"},
		{1, "yyyy-mm-dd", "1900-01-01"},
		{0.375, "h:mm AM/PM", "09:00"},
		{1.5, "[h]:mm", "36:00"},
		{"007", "0.00", "007"},
		{true, "General", "TRUE"},
	} {
		book := newBook(t, []any{"Value"}, []any{c.value})
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &c.format})
		must(t, err)
		must(t, book.SetCellStyle("Sheet1", "A2", "A2", style))
		wantTable(t, read(t, content(t, book), sheet.Options{}), []string{"Value"}, []string{c.want})
	}
}

func TestDatesCountFrom1904IfTheWorkbookSaysSo(t *testing.T) {
	book := newBook(t, []any{"Born"}, []any{44195})
	must(t, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)}))
	style, err := book.NewStyle(&excelize.Style{NumFmt: 14})
	must(t, err)
	must(t, book.SetCellStyle("Sheet1", "A2", "A2", style))
	wantTable(t, read(t, content(t, book), sheet.Options{}), []string{"Born"}, []string{"2024-12-31"})
}

func TestFormulasGiveTheirValuesAndTotalsAreSkipped(t *testing.T) {
	s := read(t, stored(t, row(`<c><f>1+1</f><v>2</v></c>`)+`<row r="7"/><row r="9">`+text("y")+`<c t="str"><f>""</f><v></v></c></row>`+
		row(`<c t="d"><v>2024-12-31</v></c>`)+row(`<c><f>SUM(B2:B10)</f><v>2</v></c>`)), sheet.Options{})
	wantTable(t, s, []string{"Name", "Value"}, []string{"x", "2"}, []string{"y", ""}, []string{"x", "2024-12-31"})
	if s.Rows[1].Line != 9 || !s.Rows[0].IsNumber(1) || s.Rows[0].IsNumber(0) || len(s.Notes) != 1 {
		t.Errorf("got rows %v and notes %q", s.Rows, s.Notes)
	}
}

func TestADoubtfulWorkbookGetsAMessageThatNamesTheCause(t *testing.T) {
	for rows, cause := range map[string]string{
		row(`<c><f>1+1</f></c>`):                                   "cell B2 is a formula",
		row(`<c><f>1+1</f><v/></c>`):                               "cell B2 is a formula",
		row(`<c t="e"><f>1/0</f><v>#DIV/0!</v></c>`):               "#DIV/0!",
		row(`<c><v>4111111111111110</v></c>`):                      "last digits",
		row(`<c><v>1.2345678901234568E+17</v></c>`):                "last digits",
		`<row hidden="1">` + text("x") + `</row>`:                  "row 2 is hidden",
		row(`<c s="1"><v>45323</v></c>`) + row(text("13/01/2024")): "may have swapped",
		row(text("y")) + `<row><c>`:                                "damaged",
		`<row r="2000000000">` + text("x") + `</row>`:              "damaged",
		strings.Repeat(`<row><c r="XFD1"><v>1</v></c></row>`, 400): "column XFD",
	} {
		wantError(t, stored(t, rows), sheet.Options{}, `sheet "S"`, cause)
	}
	wantError(t, archive(t, map[string]string{"content.xml": ""}), sheet.Options{}, ".ods")
	wantError(t, stored(t, "")[:200], sheet.Options{}, "damaged")
	wantError(t, "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00a\x00c\x00k\x00a\x00g\x00e\x00", sheet.Options{}, "password")
}

func TestAWorkbookThatUnpacksPastTheLimitIsRefusedUnread(t *testing.T) {
	var out strings.Builder
	w := zip.NewWriter(&out)
	_, err := w.CreateRaw(&zip.FileHeader{Name: "xl/workbook.xml", Method: zip.Deflate, UncompressedSize64: 201 << 20})
	must(t, err)
	must(t, w.Close())
	wantError(t, out.String(), sheet.Options{}, "200 MB")
}

func TestAWorkbookWithTooManyRowsIsRefusedBeforeItsCellsAreRead(t *testing.T) {
	t.Parallel()
	// To read these rows would end in another error, as they are not well formed.
	wantError(t, stored(t, strings.Repeat("<v></row>", 1_040_000)), sheet.Options{}, "1,000,000 rows")
}

func TestCellsMayBeMergedAboveTheTableButNotInIt(t *testing.T) {
	book := newBook(t, []any{"Staff list"}, []any{"Team", "Name"}, []any{"Red", "Ann"}, []any{nil, "Bo"})
	must(t, book.MergeCell("Sheet1", "A1", "B1"))
	wantTable(t, read(t, content(t, book), sheet.Options{}), []string{"Team", "Name"}, []string{"Red", "Ann"}, []string{"", "Bo"})
	must(t, book.MergeCell("Sheet1", "A3", "A4"))
	wantError(t, content(t, book), sheet.Options{}, "A3:A4 are merged")
}

func TestTheOnlyVisibleFilledSheetNeedsNoName(t *testing.T) {
	book := newBook(t, []any{"Name"}, []any{"Ann"})
	for _, name := range []string{"Empty", "Lists"} {
		_, err := book.NewSheet(name)
		must(t, err)
	}
	must(t, book.SetSheetCol("Lists", "A1", &[]any{"City", "Rome"}))
	wantError(t, content(t, book), sheet.Options{}, `--sheet: "Sheet1", "Lists"`)
	wantError(t, content(t, book), sheet.Options{Sheet: "Staff"}, `no sheet "Staff"`, `"Lists"`)
	must(t, book.SetSheetVisible("Lists", false))
	wantTable(t, read(t, content(t, book), sheet.Options{}), []string{"Name"}, []string{"Ann"})
	wantTable(t, read(t, content(t, book), sheet.Options{Sheet: "lists"}), []string{"City"}, []string{"Rome"})
}
