package sheet

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// worksheet gives what excelize's row stream leaves out: each cell's type, style and formula, the
// merged cells, and the error that ends a damaged sheet early.
type worksheet struct {
	name   string
	hidden bool
	xml    []byte
}

type storedRow struct {
	line   int
	hidden bool
	cells  []storedCell // those with a value or a formula, from left to right
}

type storedCell struct {
	column, style        int
	dataType             string // the t attribute
	value, formula       string
	hasValue, hasFormula bool
}

var (
	storedValue = lazyPattern(`<(\w+:)?(v|is|f)[ >]`)
	columnSum   = lazyPattern(`^(?:SUM\(|SUBTOTAL\(\d+,)(?:\$?([A-Z]+)\$?\d+:\$?([A-Z]+)\$?(\d+)|([\pL\d_.]*\[[^@#\[\]]+\]))\)$`)
)

// countRows counts the rows that hold values, many times faster than they can be read.
func (w worksheet) countRows() int {
	count := 0
	for row := range bytes.SplitSeq(w.xml, []byte("</row>")) {
		if bytes.Contains(row, []byte("<v>")) || bytes.Contains(row, []byte("<is>")) {
			count++
		}
	}
	return count
}

// addsUpColumn reports whether c, in the given line, is the sum of cells above it.
func (c storedCell) addsUpColumn(line int) bool {
	match := columnSum().FindStringSubmatch(c.formula)
	if match == nil {
		return false
	}
	if tableColumn := match[4]; tableColumn != "" {
		return strings.HasPrefix(c.formula, "SUBTOTAL") // as Excel writes a table's totals row
	}
	bottom, _ := strconv.Atoi(match[3])
	return match[1] == columnName(c.column) && match[2] == match[1] && bottom < line
}

// scan calls visit with each row that has cells, which it must not keep, and returns the merged areas.
func (w worksheet) scan(visit func(storedRow) error) ([]area, error) {
	decoder := xml.NewDecoder(bytes.NewReader(w.xml))
	var s scanner
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return s.merged, nil
		}
		if start, ok := token.(xml.StartElement); ok {
			err = s.start(start)
		}
		if err != nil {
			return nil, damaged(err)
		}
		switch token := token.(type) {
		case xml.CharData:
			if s.text != nil {
				*s.text += string(token)
			}
		case xml.EndElement:
			s.text = nil
			switch name := token.Name.Local; {
			case name == "c" && (s.cell.hasValue || s.cell.hasFormula):
				s.row.cells = append(s.row.cells, s.cell)
			case name == "row" && len(s.row.cells) > 0:
				if err := visit(s.row); err != nil {
					return nil, err
				}
				s.row.cells = s.row.cells[:0]
			}
		}
	}
}

type scanner struct {
	row    storedRow
	cell   storedCell
	text   *string // where character data belongs
	merged []area
}

func (s *scanner) start(element xml.StartElement) error {
	attribute := func(name string) string {
		for _, a := range element.Attr {
			if a.Name.Local == name {
				return a.Value
			}
		}
		return ""
	}
	switch element.Name.Local {
	case "row":
		return s.startRow(attribute("r"), attribute("hidden"))
	case "c":
		return s.startCell(attribute("r"), attribute("s"), attribute("t"))
	case "v":
		s.cell.hasValue, s.text = true, &s.cell.value
	case "is":
		s.cell.hasValue = true
	case "f":
		s.cell.hasFormula, s.text = true, &s.cell.formula
	case "mergeCell":
		first, last, several := strings.Cut(attribute("ref"), ":")
		if !several {
			return nil
		}
		left, top, firstErr := excelize.CellNameToCoordinates(first)
		right, bottom, lastErr := excelize.CellNameToCoordinates(last)
		s.merged = append(s.merged, area{left - 1, top, right - 1, bottom})
		return errors.Join(firstErr, lastErr)
	}
	return nil
}

func (s *scanner) startRow(number, hidden string) error {
	line, err := strconv.Atoi(number)
	if err != nil {
		line = s.row.line + 1
	}
	if line <= s.row.line || line > excelize.TotalRows {
		return fmt.Errorf("row %d is out of place", line)
	}
	s.row.line, s.row.hidden, s.cell.column = line, hidden == "1" || hidden == "true", -1
	return nil
}

func (s *scanner) startCell(name, style, dataType string) error {
	column := s.cell.column + 1
	if name != "" {
		number, err := excelize.ColumnNameToNumber(strings.TrimRight(name, "0123456789"))
		if err != nil {
			return err
		}
		column = number - 1
	}
	if column <= s.cell.column || column >= excelize.MaxColumns {
		return fmt.Errorf("a cell of row %d is out of place", s.row.line)
	}
	s.cell = storedCell{column: column, dataType: dataType}
	if style != "" {
		s.cell.style, _ = strconv.Atoi(style) // a bad style counts as none
	}
	return nil
}
