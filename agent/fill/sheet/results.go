package sheet

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// The columns of a fill's results that are read when those are given as a sheet. No column whose
// name starts as theirs is data.
const (
	resultPrefix    = "fovea_"
	StatusColumn    = resultPrefix + "status"
	CollectedColumn = resultPrefix + "collected"
	// DigitsColumn holds what [Digits] returns.
	DigitsColumn = resultPrefix + "digits"
)

// Result is what the results of a fill say of a row.
type Result struct{ Status, Collected string }

// fragileNumber matches what a spreadsheet takes for a number, and saves with fewer digits.
var fragileNumber = lazyPattern(`^(0\d+|\d{12,})$`)

// Digits lists the cells of a row that would lose digits if a spreadsheet saved them again, one a
// line, in a form that it leaves alone. Read puts them back.
func Digits(columns, cells []string) string {
	var lines []string
	for i, cell := range cells {
		if fragileNumber().MatchString(cell) {
			lines = append(lines, columns[i]+": "+cell)
		}
	}
	return strings.Join(lines, "\n")
}

// resultName is a header as the results spell it, also if a tool has put it into words.
func resultName(header string) string { return strings.ReplaceAll(strings.ToLower(header), " ", "_") }

// IsResultColumn reports whether a header is named as the columns that a fill adds are.
func IsResultColumn(name string) bool { return strings.HasPrefix(resultName(name), resultPrefix) }

// takeResults moves the columns that a fill added out of the table, and undoes what writing the
// results, and saving them in a spreadsheet, did to the other cells.
func (s *Sheet) takeResults(header *Row, rows []Row) []Row {
	isResults := slices.ContainsFunc(header.Cells, func(name string) bool {
		return strings.HasPrefix(strings.ToLower(name), resultPrefix) || resultName(name) == StatusColumn
	})
	for _, r := range append(slices.Clip(rows), *header) {
		for i, cell := range r.Cells {
			// Without those columns, a second apostrophe shows that the first is a quotation mark.
			if rest, ok := strings.CutPrefix(cell, "'"); ok && inert(rest) == cell && (isResults || !strings.Contains(rest, "'")) {
				r.Cells[i] = rest
			}
		}
	}
	if !isResults {
		return rows
	}
	names := slices.Clone(header.Cells)
	restored := 0
	take := func(r *Row) (result Result, digits string) {
		for i := range min(len(names), len(r.Cells)) {
			switch resultName(names[i]) {
			case StatusColumn:
				result.Status = strings.ToLower(r.Cells[i])
			case CollectedColumn:
				result.Collected = r.Cells[i]
			case DigitsColumn:
				digits = r.Cells[i]
			}
			if IsResultColumn(names[i]) {
				if r.Cells[i] = ""; i < len(r.kinds) {
					r.kinds[i] = textKind
				}
			}
		}
		return result, digits
	}
	take(header)
	for i := range rows {
		result, digits := take(&rows[i])
		rows[i].Result = &result
		restored += rows[i].restoreDigits(names, digits)
	}
	if restored > 0 {
		s.notef("put back the digits that a spreadsheet dropped from some cells (%d), as %s lists them", restored, DigitsColumn)
	}
	return slices.DeleteFunc(rows, func(r Row) bool { return len(r.values()) == 0 })
}

// restoreDigits returns how many cells it changed. One that holds another number was corrected.
func (r Row) restoreDigits(names []string, digits string) (restored int) {
	for line := range strings.Lines(digits) {
		at := strings.LastIndex(line, ": ")
		if at < 0 {
			continue
		}
		column, whole := slices.Index(names, line[:at]), strings.TrimSpace(line[at+len(": "):])
		if column >= 0 && r.cell(column) != whole && isShortened(r.cell(column), whole) {
			if r.Cells[column] = whole; column < len(r.kinds) {
				r.kinds[column] = textKind
			}
			restored++
		}
	}
	return restored
}

// isShortened reports whether a spreadsheet would save the digits whole as cell.
func isShortened(cell, whole string) bool {
	const significant = 15
	digits := strings.TrimLeft(whole, "0")
	if mantissa, exponent, ok := strings.Cut(strings.Replace(cell, ",", ".", 1), "E+"); ok {
		shown, err := strconv.ParseFloat(mantissa, 64)
		exact, _ := strconv.ParseFloat(digits+"e-"+exponent, 64) // What is no number is 0, and so far from it.
		return err == nil && shown > 0 && math.Abs(shown-exact) < math.Pow10(-max(len(mantissa)-2, 0))
	}
	if len(digits) > significant && cell == digits[:significant]+strings.Repeat("0", len(digits)-significant) {
		return true
	}
	return cell != "" && cell == digits || cell == "0" && digits == ""
}
