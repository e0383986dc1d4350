package sheet

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

const (
	zipSignature      = "PK\x03\x04"
	compoundSignature = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
)

// compoundFileError tells apart the two kinds of workbook that Excel keeps in a compound file.
func compoundFileError(data []byte) error {
	streamName := strings.Join(strings.Split("EncryptedPackage", ""), "\x00") // in UTF-16
	if bytes.Contains(data, []byte(streamName)) {
		return errors.New("it is protected by a password; save a copy without one")
	}
	return errors.New("it is in the old .xls format; save it as .xlsx or CSV")
}

func damaged(err error) error {
	return fmt.Errorf("the workbook is damaged; open it in a spreadsheet and save it again: %w", err)
}

// checkArchive refuses, without unpacking anything, what is too large or no xlsx file.
func checkArchive(data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return damaged(err)
	}
	var unpacked uint64
	format := "a zip archive but no workbook"
	for _, file := range archive.File {
		// archive/zip reads no more of a file than the size that it declares.
		if unpacked += min(file.UncompressedSize64, maxBytes+1); unpacked > maxBytes {
			return errTooLarge
		}
		switch strings.ReplaceAll(file.Name, `\`, "/") {
		case "xl/workbook.xml":
			format = ""
		case "xl/workbook.bin":
			format = "in the .xlsb format"
		case "content.xml":
			format = "in the .ods format"
		}
	}
	if format != "" {
		return fmt.Errorf("it is %s; save the sheet as .xlsx or CSV", format)
	}
	return nil
}

func (s *Sheet) readWorkbook(g *grid, data []byte, wanted string) error {
	s.Workbook = true
	if err := checkArchive(data); err != nil {
		return err
	}
	// With both limits alike, excelize leaves no copy of the data in temporary files.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxBytes, UnzipXMLSizeLimit: maxBytes})
	if err != nil {
		return damaged(err)
	}
	defer book.Close()
	sheets, err := listWorksheets(book)
	if err != nil {
		return damaged(err)
	}
	chosen, err := chooseWorksheet(sheets, wanted)
	if err != nil {
		return err
	}
	s.Name = chosen.name
	if chosen.countRows() > maxRecords {
		return errTooManyRows
	}
	return s.readWorksheet(g, book, chosen)
}

func listWorksheets(book *excelize.File) ([]worksheet, error) {
	part := func(name string) []byte {
		stored, _ := book.Pkg.Load(name)
		data, _ := stored.([]byte)
		return data
	}
	var links struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:",attr"`
		}
	}
	if err := xml.Unmarshal(part("xl/_rels/workbook.xml.rels"), &links); err != nil {
		return nil, err
	}
	parts := map[string][]byte{}
	for _, link := range links.Relationship {
		name, absolute := strings.CutPrefix(strings.ReplaceAll(link.Target, `\`, "/"), "/")
		if !absolute {
			name = path.Join("xl", name)
		}
		parts[link.ID] = part(name)
	}
	if len(book.GetSheetList()) == 0 {
		return nil, errors.New("it has no sheets")
	}
	var sheets []worksheet
	for _, entry := range book.WorkBook.Sheets.Sheet {
		sheets = append(sheets, worksheet{name: entry.Name, hidden: entry.State != "" && entry.State != "visible", xml: parts[entry.ID]})
	}
	return sheets, nil
}

func chooseWorksheet(sheets []worksheet, wanted string) (worksheet, error) {
	if wanted != "" {
		i := slices.IndexFunc(sheets, func(w worksheet) bool { return w.name == wanted })
		if i < 0 {
			i = slices.IndexFunc(sheets, func(w worksheet) bool { return strings.EqualFold(strings.TrimSpace(w.name), wanted) })
		}
		if i < 0 {
			return worksheet{}, ask(SheetOption, "--sheet takes "+listNames(sheets), "it has no sheet %q", wanted)
		}
		return sheets[i], nil
	}
	filled := slices.DeleteFunc(sheets, func(w worksheet) bool { return !storedValue().Match(w.xml) })
	visible := slices.DeleteFunc(slices.Clone(filled), func(w worksheet) bool { return w.hidden })
	switch {
	case len(visible) == 1:
		return visible[0], nil
	case len(filled) == 0:
		return worksheet{}, errors.New("it is empty")
	}
	question := ask(SheetOption, "choose a sheet with --sheet: "+listNames(filled), "it is not clear which sheet to read")
	for _, w := range filled {
		question.Sheets = append(question.Sheets, w.name)
	}
	return worksheet{}, question
}

func listNames(sheets []worksheet) string {
	names := make([]string, len(sheets))
	for i, w := range sheets {
		if names[i] = fmt.Sprintf("%q", w.name); w.hidden {
			names[i] += " (hidden)"
		}
	}
	return strings.Join(names, ", ")
}

// readWorksheet takes each row's texts from excelize, and how they are stored from a scan beside it.
func (s *Sheet) readWorksheet(g *grid, book *excelize.File, w worksheet) error {
	formats, err := newFormats(book)
	if err != nil {
		return damaged(err)
	}
	s.from1904 = formats.from1904
	rows, err := book.Rows(w.name)
	if err != nil {
		return damaged(err)
	}
	defer rows.Close()
	line := 0
	g.merged, err = w.scan(func(row storedRow) error {
		for ; line < row.line; line++ {
			rows.Next()
		}
		shown, err := rows.Columns(excelize.Options{RawCellValue: !slices.ContainsFunc(row.cells, formats.needsDisplay)})
		if err != nil {
			return damaged(err)
		}
		width := row.cells[len(row.cells)-1].column + 1
		cells, kinds := make([]string, width), make([]kind, width)
		copy(cells, shown)
		for _, c := range row.cells {
			cells[c.column], kinds[c.column] = formats.read(c, cells[c.column])
			if kinds[c.column] == numberKind && c.addsUpColumn(row.line) {
				kinds[c.column] = sumKind
			}
		}
		if row.hidden {
			g.hidden = append(g.hidden, row.line)
		}
		return g.add(row.line, cells, kinds)
	})
	return err
}
