package ui

import (
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history/disk"
)

const largestSheet = 200 << 20

func (s *Server) routeSheets(mux *http.ServeMux) {
	mux.HandleFunc("POST /api/sheet/upload", s.uploadSheet)
	mux.Handle("POST /api/sheet/recall", call(s.recall))
	mux.Handle("POST /api/sheet/read", call(s.previewSheet))
	mux.Handle("POST /api/sheet/fill", call(s.startFill))
	mux.Handle("POST /api/sheet/open", order(s.openFill))
	mux.Handle("POST /api/sheet/rows", call(s.listRows))
	mux.Handle("POST /api/sheet/next", call(s.continueFill))
}

// sheetPath is where a dropped file is kept until fovea ends. It keeps its name, by which a fill
// finds what was done of it before.
func (s *Server) sheetPath(name string) (string, error) {
	if !isPlainName(name) {
		return "", refuse("%q cannot be the name of a file here; rename it", guard.Line(name, 80))
	}
	return filepath.Join(s.sheetsDir, name), nil
}

func (s *Server) uploadSheet(w http.ResponseWriter, r *http.Request) { receive(w, r, s.sheetPath) }

// receive stores a request's body at the path for its name.
func receive(w http.ResponseWriter, r *http.Request, pathFor func(name string) (string, error)) {
	path, err := pathFor(r.URL.Query().Get("name"))
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err == nil {
		err = disk.Replace(path, func(file io.Writer) error {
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
	Name        string                     `json:"name"`
	Sheet       string                     `json:"sheet,omitempty"`
	Encoding    string                     `json:"encoding,omitempty"`
	ColumnDates map[string]sheet.DateOrder `json:"columnDates,omitempty"`
}

// pageAdvice points to the page's own controls, in place of flags.
var pageAdvice = map[sheet.Option]string{
	sheet.SheetOption:    "choose a tab below",
	sheet.EncodingOption: "choose its encoding below, or correct that line",
	sheet.DatesOption:    "say below how to read this column",
}

// openSheet words its errors for the page, which knows the file by its name alone.
func (s *Server) openSheet(c sheetChoice) (*sheet.Sheet, error) {
	path, err := s.sheetPath(c.Name)
	if err != nil {
		return nil, err
	}
	read, err := sheet.Read(path, sheet.Options{Sheet: c.Sheet, Encoding: c.Encoding, ColumnDates: c.ColumnDates})
	if err == nil {
		return read, nil
	}
	problem := strings.Replace(err.Error(), path, c.Name, 1)
	asked, isQuestion := errors.AsType[*sheet.Question](err)
	if !isQuestion {
		return nil, refuse("%s", problem)
	}
	asked.Doubt, asked.Advice = strings.TrimSuffix(problem, "; "+asked.Advice), pageAdvice[asked.Option]
	return nil, agent.BadInput(asked)
}
