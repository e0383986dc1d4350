package ui

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/browser/guard"
)

const (
	previewRows = 20
	// mostSpeltRows are enough to see whether an encoding is the right one.
	mostSpeltRows = 3
)

// preview is a sheet as it was read, or the Problem that keeps it from being read.
type preview struct {
	Columns []string `json:"columns"`
	// Rows are the first ones, and those that a question is or was about. With a Problem, only the latter.
	Rows  []previewRow `json:"rows"`
	Total int          `json:"total"`
	Notes []string     `json:"notes"`
	// Tabs are listed if there is a choice of them.
	Tabs    []string `json:"tabs"`
	Problem string   `json:"problem"`
	// Asks names the option that answers the Problem, if one does, and Column is the one whose dates are in doubt.
	Asks   sheet.Option `json:"asks"`
	Column string       `json:"column"`
	// Dates has the columns that were asked about, and then the other columns of dates.
	Dates []dateChoice `json:"dates"`
	// Before are the latest fills of a file with this name.
	Before []pastRun `json:"before"`
}

type dateChoice struct {
	Column  string            `json:"column"`
	Orders  []sheet.DateOrder `json:"orders"`
	IsAsked bool              `json:"isAsked"`
}

type previewRow struct {
	Line  int      `json:"line"`
	Cells []string `json:"cells"`
	// Asked are the places of the cells that a question is or was about.
	Asked []int `json:"asked"`
}

// answered returns the questions that a choice settles, in their order, and the part of it that does so.
func (s *Server) answered(c sheetChoice) (settled []*sheet.Question, needed sheetChoice) {
	needed = sheetChoice{Name: c.Name, ColumnDates: map[string]sheet.DateOrder{}}
	for needed.Sheet != c.Sheet || needed.Encoding != c.Encoding || !maps.Equal(needed.ColumnDates, c.ColumnDates) {
		_, err := s.openSheet(needed)
		switch q, _ := errors.AsType[*sheet.Question](err); {
		case q == nil:
			return settled, needed
		case q.Option == sheet.SheetOption && needed.Sheet == "" && slices.Contains(q.Sheets, c.Sheet):
			needed.Sheet, settled = c.Sheet, append(settled, q)
		case q.Option == sheet.EncodingOption && needed.Encoding != c.Encoding:
			needed.Encoding, settled = c.Encoding, append(settled, q)
		case q.Option == sheet.DatesOption && needed.ColumnDates[q.Column] != c.ColumnDates[q.Column]:
			needed.ColumnDates[q.Column], settled = c.ColumnDates[q.Column], append(settled, q)
		default:
			return settled, needed
		}
	}
	return settled, needed
}

func (s *Server) previewSheet(_ context.Context, c sheetChoice) (preview, error) {
	var p preview
	before := s.fillsOf(c.Name)
	for _, f := range before[:min(len(before), mostShownBefore)] {
		p.Before = append(p.Before, s.describeFill(f))
	}
	questions, _ := s.answered(c)
	read, err := s.openSheet(c)
	dated := slices.Sorted(maps.Keys(c.ColumnDates))
	switch open, isQuestion := errors.AsType[*sheet.Question](err); {
	case isQuestion:
		p.Problem, p.Asks, p.Column, p.Columns = err.Error(), open.Option, open.Column, open.Columns
		p.list(open.Rows, []*sheet.Question{open})
		questions = append(questions, open)
	case err != nil:
		p.Problem = err.Error()
	default:
		p.Columns, p.Total, p.Notes, dated = read.Columns, len(read.Rows), read.Notes, append(dated, read.DateColumns...)
		p.list(read.Rows, questions)
	}
	for _, q := range questions {
		if q.Column != "" {
			p.offer(dateChoice{q.Column, q.Orders, true})
		} else if q.Sheets != nil {
			p.Tabs = q.Sheets
		}
	}
	for _, column := range dated {
		p.offer(dateChoice{column, []sheet.DateOrder{sheet.DayFirst, sheet.MonthFirst, sheet.DayCounts, sheet.NoDates}, false})
	}
	return p, nil
}

// offer keeps the first choice for a column.
func (p *preview) offer(c dateChoice) {
	if !slices.ContainsFunc(p.Dates, func(other dateChoice) bool { return other.Column == c.Column }) {
		p.Dates = append(p.Dates, c)
	}
}

// list takes the first rows, and any later one that shows what an answer makes of it.
func (p *preview) list(rows []sheet.Row, questions []*sheet.Question) {
	speltRows := 0
	for i, row := range rows {
		shown := previewRow{Line: row.Line}
		for _, q := range questions {
			if q.Option == sheet.EncodingOption && speltRows < mostSpeltRows {
				if at := slices.IndexFunc(row.Cells, isBeyondASCII); at >= 0 {
					shown.Asked, speltRows = append(shown.Asked, at), speltRows+1
				}
			} else if q.Column != "" && slices.ContainsFunc(q.Rows, func(named sheet.Row) bool { return named.Line == row.Line }) {
				shown.Asked = append(shown.Asked, slices.Index(p.Columns, q.Column))
			}
		}
		if i < previewRows || shown.Asked != nil {
			for _, cell := range row.Cells {
				shown.Cells = append(shown.Cells, guard.Line(cell, longestCaption))
			}
			p.Rows = append(p.Rows, shown)
		}
	}
}

func isBeyondASCII(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}
