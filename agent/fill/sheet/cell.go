package sheet

import (
	"strconv"
	"unicode"

	"github.com/xuri/excelize/v2"
)

// isBlank also knows the invisible characters that pasting leaves round a value.
func isBlank(r rune) bool {
	return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b'
}

// columnName returns the letters of a column that is counted from 0.
func columnName(column int) string {
	name, err := excelize.ColumnNumberToName(column + 1)
	if err != nil {
		return "#" + strconv.Itoa(column+1) + ":" // only a text file is this wide
	}
	return name
}

func cellName(column, line int) string { return columnName(column) + strconv.Itoa(line) }
