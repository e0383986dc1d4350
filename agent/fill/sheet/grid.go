package sheet

import (
	"fmt"
	"slices"
	"strings"
)

const (
	maxTitleRows = 20
	// maxRecords leaves room for titles, the header and a totals row.
	maxRecords = maxRows + maxTitleRows + 2
	// Past freeCells, a table may have at most maxSparseness cells for each one that is filled.
	// Otherwise a few stray cells in a small file could ask for gigabytes.
	freeCells     = 5_000_000
	maxSparseness = 50
)

// grid is what a file holds, before the table in it is found.
type grid struct {
	records []Row // those that are not empty, each without its final empty cells
	hidden  []int // lines, in order
	merged  []area

	cells, filled int
}

// area is a rectangle of cells that includes its edges. Columns count from 0, and lines from 1.
type area struct{ left, top, right, bottom int }

// add keeps a copy of cells, unless all are empty.
func (g *grid) add(line int, cells []string, kinds []kind) error {
	width := 0
	for i, cell := range cells {
		if cells[i] = strings.TrimFunc(cell, isBlank); cells[i] != "" {
			width = i + 1
			g.filled++
		}
	}
	if width == 0 {
		return nil
	}
	if len(g.records) == maxRecords {
		return errTooManyRows
	}
	g.cells += width
	g.records = append(g.records, Row{Line: line, Cells: slices.Clone(cells[:width]), kinds: kinds})
	return g.checkSize(g.cells, width)
}

func (g *grid) checkSize(cells, width int) error {
	if cells > freeCells && cells > maxSparseness*g.filled {
		return fmt.Errorf("it reaches to column %s and is almost empty; delete the columns that are not needed", columnName(width-1))
	}
	return nil
}

// values returns the cells of a row that are not empty.
func (r Row) values() []string {
	return slices.DeleteFunc(slices.Clone(r.Cells), func(cell string) bool { return cell == "" })
}

func (r Row) cell(column int) string {
	if column < len(r.Cells) {
		return r.Cells[column]
	}
	return ""
}
