package sheet

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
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

// lazyPattern compiles a pattern when it is first used, so that other commands start no slower.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	// Excel saves a number of 12 digits or more like this, and loses the rest.
	shortenedNumber = lazyPattern(`^-?\d([.,]\d+)?E\+(1[1-9]|2\d)$`)
	formulaError    = lazyPattern(`^#(N/A|NV|NAME\?|(DIV/0|REF|VALUE|NUM|NULL|SPILL|CALC|ERROR|WERT|BEZUG|ZAHL)!|#{4,})$`)
	plainAmount     = lazyPattern(`^[-+(]?\p{Sc}?[ \x{a0}]?-?\d[\d.,' \x{a0}]*[\p{Sc}%]?\)?$`)
	emailAddress    = lazyPattern(`^\S+@\S+\.\pL+$`)
	yearAlone       = lazyPattern(`^(19|20)\d\d$`)
)

// checkCell fails if a cell no longer holds the value that it stands for.
func checkCell(r Row, column int) error {
	text, stored := r.Cells[column], r.kind(column)
	var fault string
	switch {
	case stored == uncomputedKind:
		fault = "is a formula that was saved without its value; open the file in a spreadsheet, recalculate it and save it"
	case stored == errorKind, strings.HasPrefix(text, "#") && formulaError().MatchString(text):
		fault = fmt.Sprintf("holds the error %.20q; correct or empty it", text)
	case stored == cutKind, strings.Contains(text, "E+") && shortenedNumber().MatchString(text):
		fault = fmt.Sprintf("holds %.40s, a long number whose last digits a spreadsheet has dropped; "+
			"format the column as text, and enter the number again in full", text)
	default:
		return nil
	}
	return fmt.Errorf("cell %s %s", cellName(column, r.Line), fault)
}

// looksLikeData reports whether text is something that nobody would name a column.
func looksLikeData(text string) bool {
	_, isDate := parseDate(text)
	return isDate || emailAddress().MatchString(text) || plainAmount().MatchString(text) && !yearAlone().MatchString(text)
}
