package sheet

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

var totalLabel = lazyPattern(`(?i)^((grand |sub[- ]?)?totals?|sum|(gesamt|zwischen)?summe|gesamt|totaal|totale|total général) ?:?$`)

// dropTotals removes the rows that provably add up others. One that only looks so is an error.
func (s *Sheet) dropTotals(rows []Row) ([]Row, error) {
	var lines []int
	kept := rows[:0]
	for i, r := range rows {
		if slices.Contains(r.kinds, sumKind) {
			lines = append(lines, r.Line)
			continue
		}
		last := i == len(rows)-1
		labelled := isTotalLabel(r)
		if labelled || last && len(kept) > 1 && r.cell(0) == "" && kept[0].cell(0) != "" {
			texts := slices.DeleteFunc(r.values(), plainAmount().MatchString)
			onlyAmounts := len(texts) == 0 || labelled && len(texts) == 1 && len(s.Columns) > 1
			if onlyAmounts && last && addsUp(r, kept) {
				lines = append(lines, r.Line)
				continue
			}
			if onlyAmounts && labelled && (last || len(r.values()) < len(s.Columns)) {
				return nil, fmt.Errorf("row %d, %q, looks like a totals row; delete it, or reword it if it is data", r.Line, texts[0])
			}
		}
		kept = append(kept, r)
	}
	if len(lines) == 1 {
		s.notef("skipped the totals in row %d", lines[0])
	} else if len(lines) > 1 {
		s.notef("skipped %d rows of totals, from row %d on", len(lines), lines[0])
	}
	return kept, nil
}

// isTotalLabel reports whether the first thing in a row is a word such as Total.
func isTotalLabel(r Row) bool {
	first := slices.IndexFunc(r.Cells, func(cell string) bool { return cell != "" })
	return totalLabel().MatchString(r.Cells[first])
}

// addsUp reports whether a cell of total is the sum of those above it, under either decimal mark.
func addsUp(total Row, rows []Row) bool {
	for column, cell := range total.Cells {
		for _, mark := range ".," {
			want := amount(cell, mark)
			if want == 0 {
				continue
			}
			var sum float64
			for _, r := range rows {
				sum += amount(r.cell(column), mark)
			}
			if math.Abs(sum-want) < 0.005 {
				return true
			}
		}
	}
	return false
}

// amount reads a number loosely, and anything else as 0.
func amount(text string, decimalMark rune) float64 {
	n, _ := strconv.ParseFloat(strings.Map(func(r rune) rune {
		switch {
		case r == decimalMark:
			return '.'
		case r == '-', r == '(':
			return '-'
		case '0' <= r && r <= '9':
			return r
		}
		return -1
	}, text), 64)
	return n
}
