package report

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/history"
)

const (
	// maxListed bounds the rows of a group, and so the page. The results have every row.
	maxListed = 10_000
	// A browser lays out, and loads the pictures of, only the batches that are unfolded.
	batchRows = 100
	// maxCellsBytes bounds what is shown of a row's cells.
	maxCellsBytes = 400
)

// Sheet is what became of the rows of a spreadsheet. Its text is already redacted.
type Sheet struct {
	Title, Source, URL string
	// Updated is when a row was last tried, or zero.
	Updated    time.Time
	ModelCalls int
	Usage      history.Usage
	// Files are the names of the results, in the report's folder.
	Files []string
	// Groups are shown in their order.
	Groups []RowGroup
}

// RowGroup is the rows that ended in one way.
type RowGroup struct {
	Label Label
	// Meaning says what the Label does not.
	Meaning string
	Count   int
	rows    []listedRow
}

// Row is one row of a spreadsheet.
type Row struct {
	Line           int
	Columns, Cells []string
	Reason         string
	Collected      []string
	// Picture is a JPEG, Run a run's folder in which the row begins at Step, and Files its downloads. All
	// are optional, relative to the report's folder, and have forward slashes.
	Picture, Run string
	Step         int
	Files        []string
}

// listedRow is what the page shows of a row.
type listedRow struct {
	Line                   int
	Cells                  []namedCell
	Reason, Collected      string
	PictureLink, StepsLink string
	Files                  []file
}

// file is one that a page offers for download.
type file struct{ Name, Link string }

func filesOf(paths []string) (files []file) {
	for _, relative := range paths {
		files = append(files, file{path.Base(relative), localHref(relative)})
	}
	return files
}

type namedCell struct{ Column, Value string }

// passwordColumn names the cells that a report leaves out. A row that was never typed has them too.
var passwordColumn = regexp.MustCompile(`(?i)pass(word|wort|wd|code|phrase)|kennwort|contraseña|mot de passe|(^|[^a-z])(pwd?|pin|pass)([^a-z]|$)`)

// Add counts a row, and lists it while there is room.
func (g *RowGroup) Add(row Row) {
	if g.Count++; g.Count > maxListed {
		return
	}
	listed := listedRow{Line: row.Line, Reason: row.Reason, Collected: clip(strings.Join(row.Collected, ", "), maxCellsBytes), PictureLink: localHref(row.Picture)}
	if listed.Files = filesOf(row.Files); row.Run != "" {
		if listed.StepsLink = localHref(path.Join(row.Run, history.ReportFile)); row.Step > 0 {
			listed.StepsLink += "#step-" + strconv.Itoa(row.Step)
		}
	}
	room := maxCellsBytes
	for i, cell := range row.Cells {
		if cell != "" && room > 0 && !passwordColumn.MatchString(row.Columns[i]) {
			listed.Cells = append(listed.Cells, namedCell{row.Columns[i], clip(cell, room)})
			room -= len(row.Columns[i]) + len(cell)
		}
	}
	g.rows = append(g.rows, listed)
}

// localHref keeps a path from naming another machine, as //host/share would.
func localHref(relative string) string {
	if relative == "" {
		return ""
	}
	return href(path.Join(".", relative))
}

func clip(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes], "") + "…"
}

// WriteSheet builds report.html in dir, and returns its path.
func WriteSheet(dir string, sheet Sheet) (string, error) {
	sheet.Groups = slices.DeleteFunc(slices.Clone(sheet.Groups), func(g RowGroup) bool { return g.Count == 0 })
	return writePage(dir, "sheet.html.tmpl", sheetPage{sheet}, new(error))
}

// sheetPage is what the template sees.
type sheetPage struct{ Sheet }

// Verdict says how many rows ended well, in the tone of the worst.
func (p sheetPage) Verdict() Label {
	rows, saved, worst, word := 0, 0, Good, "saved"
	for _, g := range p.Groups {
		if rows, worst = rows+g.Count, max(worst, g.Label.Tone); g.Label.Tone == Good {
			if saved += g.Count; g.Label.Text != word {
				word = "done"
			}
		}
	}
	return Label{grouped(saved) + " of " + grouped(rows) + " " + word, worst}
}

// Downloads links the Files.
func (p sheetPage) Downloads() []file { return filesOf(p.Files) }

type batch struct{ Rows []listedRow }

// Span names the rows. It gives a plain range only if none in between is missing.
func (b batch) Span() string {
	first, last := b.Rows[0].Line, b.Rows[len(b.Rows)-1].Line
	switch {
	case len(b.Rows) == 1:
		return fmt.Sprintf("row %d", first)
	case len(b.Rows) == 2:
		return fmt.Sprintf("rows %d and %d", first, last)
	case len(b.Rows) == last-first+1:
		return fmt.Sprintf("rows %d to %d", first, last)
	}
	return fmt.Sprintf("among rows %d to %d", first, last)
}

// Batches cuts a group's rows into parts that unfold one at a time.
func (sheetPage) Batches(g RowGroup) []batch {
	var batches []batch
	for rows := range slices.Chunk(g.rows, batchRows) {
		batches = append(batches, batch{rows})
	}
	return batches
}

// Unlisted counts the rows of a group for which the page has no room.
func (sheetPage) Unlisted(g RowGroup) int { return g.Count - len(g.rows) }
