package sheet

import (
	"cmp"
	"encoding/csv"
	"io"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
)

// WriteCSV writes a table for Excel to open: with a byte order mark, CRLF, and an apostrophe before
// any cell that would be taken for a formula. It uses semicolons if like, which may be nil, had
// them. Otherwise it uses commas, as Excel splits a .csv file at neither tabs nor pipes.
func WriteCSV(w io.Writer, like *Sheet, header []string, rows iter.Seq[[]string]) error {
	if _, err := io.WriteString(w, "\ufeff"); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	out.UseCRLF = true
	if like != nil && like.Separator == ';' {
		out.Comma = ';'
	}
	var record []string
	for row := range headed(header, rows) {
		record = record[:0]
		for _, cell := range row {
			record = append(record, inert(cell))
		}
		if err := out.Write(record); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

var negativeNumber = lazyPattern(`^-\d+([.,]\d+)*$`)

// inert returns cell in a form that no spreadsheet evaluates. A cell that only looks like that form
// gets an apostrophe too, so that Read can take one away.
func inert(cell string) string {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(cell, func(r rune) bool {
		return isBlank(r) || unicode.IsControl(r) || r == '\''
	}))
	if strings.ContainsRune("=+-@＝＋－＠", first) && !negativeNumber().MatchString(cell) {
		return "'" + cell
	}
	return cell
}

// WriteWorkbook writes a table as an xlsx file with one worksheet, in which every cell is text.
// The format has no room for control characters, or for more than 32,767 characters in a cell.
func WriteWorkbook(w io.Writer, name string, header []string, rows iter.Seq[[]string]) error {
	book := excelize.NewFile()
	defer book.Close()
	name = cmp.Or(name, book.GetSheetName(0))
	if err := book.SetSheetName(book.GetSheetName(0), name); err != nil {
		return err
	}
	// With the Text format, a cell keeps its zeros and stays no formula when someone edits it.
	text, err := book.NewStyle(&excelize.Style{NumFmt: textFormat})
	if err != nil {
		return err
	}
	out, err := book.NewStreamWriter(name)
	if err != nil {
		return err
	}
	if err := out.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}); err != nil {
		return err
	}
	if err := out.SetColWidth(1, max(1, len(header)), columnWidth); err != nil {
		return err
	}
	var cells []any
	line := 0
	for row := range headed(header, rows) {
		cells = cells[:0]
		for _, cell := range row {
			cells = append(cells, excelize.Cell{StyleID: text, Value: cell})
		}
		line++
		if err := out.SetRow(cellName(0, line), cells); err != nil {
			return err
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return book.Write(w)
}

const (
	textFormat  = 49 // the built-in number format "@"
	columnWidth = 18 // in characters
)

func headed(header []string, rows iter.Seq[[]string]) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		if yield(header) {
			rows(yield)
		}
	}
}
