package ui

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/guard"
	"github.com/fovea-agent/fovea/history"
)

const (
	largestSheet = 200 << 20
	previewRows  = 20
)

// sheetPath is where a dropped file is kept until fovea ends. It keeps its name, by which a fill
// finds what was done of it before.
func (s *Server) sheetPath(name string) (string, error) {
	if !isPlainName(name) {
		return "", refuse("%q cannot be the name of a file here; rename it", guard.Line(name, 80))
	}
	return filepath.Join(s.sheetsDir, name), nil
}

func (s *Server) uploadSheet(w http.ResponseWriter, r *http.Request) {
	path, err := s.sheetPath(r.URL.Query().Get("name"))
	if err == nil {
		err = os.MkdirAll(s.sheetsDir, 0o700)
	}
	if err == nil {
		err = history.ReplaceFile(path, func(file io.Writer) error {
			_, err := io.Copy(file, http.MaxBytesReader(w, r.Body, largestSheet))
			return err
		})
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		err = refuse("that file holds more than %d MB; split it into several", largestSheet>>20)
	}
	respond(w, nothing{}, err)
}

// sheetChoice is a dropped file, and how it is to be read.
type sheetChoice struct {
	Name string
	sheet.Options
}

func (s *Server) openSheet(c sheetChoice) (*sheet.Sheet, error) {
	path, err := s.sheetPath(c.Name)
	if err != nil {
		return nil, err
	}
	read, err := sheet.Read(path, c.Options)
	if err != nil {
		return nil, agent.BadInput(errors.New(strings.Replace(err.Error(), path, c.Name, 1)))
	}
	return read, nil
}

// preview is a sheet as it was read, or the Problem that keeps it from being read.
type preview struct {
	Columns []string `json:"columns"`
	// Rows each begin with their number in the spreadsheet.
	Rows     [][]string `json:"rows"`
	Total    int        `json:"total"`
	Notes    []string   `json:"notes"`
	Workbook bool       `json:"workbook"`
	// Tabs are listed if there is a choice of them.
	Tabs    []string `json:"tabs"`
	Problem string   `json:"problem"`
	// Asks names the option that answers the Problem, if one does.
	Asks string `json:"asks"`
}

// A sheet's error ends in advice, which names the flag that settles it.
var (
	flagAdvice = regexp.MustCompile(`[;:] [^;:]*?--(sheet|encoding|dates)\b.*$`)
	quotedName = regexp.MustCompile(`"(\\.|[^"\\])*"`)
	advice     = map[string]string{
		"sheet": " has several tabs; choose one below", "encoding": "; choose its encoding below", "dates": "; say below how to read its dates",
	}
)

func (s *Server) previewSheet(_ context.Context, c sheetChoice) (preview, error) {
	var p preview
	read, err := s.openSheet(c)
	if c.Sheet == "" {
		p.Tabs = tabsIn(err)
	} else {
		_, undecided := s.openSheet(sheetChoice{Name: c.Name})
		p.Tabs = tabsIn(undecided)
	}
	if err != nil {
		p.Problem, p.Asks = inPlace(err.Error())
		return p, nil
	}
	p.Columns, p.Total, p.Notes, p.Workbook = read.Columns, len(read.Rows), read.Notes, read.Workbook
	for _, row := range read.Rows[:min(len(read.Rows), previewRows)] {
		cells := []string{strconv.Itoa(row.Line)}
		for _, cell := range row.Cells {
			cells = append(cells, guard.Line(cell, longestCaption))
		}
		p.Rows = append(p.Rows, cells)
	}
	return p, nil
}

// inPlace has a problem point to the page's own control, which it names, in place of a flag.
func inPlace(problem string) (reworded, option string) {
	at := flagAdvice.FindStringSubmatchIndex(problem)
	if at == nil {
		return problem, ""
	}
	option = problem[at[2]:at[3]]
	return problem[:at[0]] + advice[option], option
}

// tabsIn returns the names that an error offers for --sheet.
func tabsIn(err error) (tabs []string) {
	if err == nil {
		return nil
	}
	_, list, _ := strings.Cut(err.Error(), "--sheet: ")
	for _, quoted := range quotedName.FindAllString(list, -1) {
		if name, err := strconv.Unquote(quoted); err == nil {
			tabs = append(tabs, name)
		}
	}
	return tabs
}
