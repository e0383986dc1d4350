package tasks

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"slices"

	"codeberg.org/go-pdf/fpdf"

	"github.com/fovea-agent/fovea/history"
)

const wantedTitle = "Sparse Maps of Tidal Flats"

type preprint struct{ ID, Title, Authors, Abstract string }

// preprints are newest first.
var preprints = []preprint{
	{"2503.0412", "Comment on “Sparse Maps of Tidal Flats”", "P. Varrow", "We repeat the survey in winter, and find that ice undoes the method."},
	{"2502.1177", "Counting Herons from a Kite", "M. Tolland", "A camera on a kite counts wading birds as well as a person in a hide."},
	{"2411.0930", "Sparse Maps of Tidal Flats II: Estuaries", "W. Osterby, A. Okoro", "We extend sparse maps to shores where a river moves the sand."},
	{"2406.0258", wantedTitle, "W. Osterby, A. Okoro", "One sounding in fifty is enough to map a tidal flat, if the soundings follow its channels."},
	{"2309.0661", "Dense Maps of Tidal Flats from Sparse Soundings", "A. Okoro", "We fill the gaps between soundings with a model of how mud settles."},
}

func (p preprint) pdf() ([]byte, error) {
	doc := fpdf.New("P", "mm", "A4", "")
	encode := doc.UnicodeTranslatorFromDescriptor("")
	write := func(style string, size float64, text string) {
		doc.SetFont("Helvetica", style, size)
		doc.MultiCell(0, 9, encode(text), "", "L", false)
	}
	doc.SetTitle(p.Title, true)
	doc.SetMargins(25, 25, 25)
	doc.AddPage()
	write("B", 20, p.Title)
	write("", 12, p.Authors)
	write("B", 14, "Abstract")
	write("", 12, p.Abstract)
	doc.AddPage()
	write("B", 14, "Method")
	write("", 12, "This paper is a fictional sample.")
	var file bytes.Buffer
	err := doc.Output(&file)
	return file.Bytes(), err
}

func preprintTask(s *site) (Task, error) {
	s.mux.HandleFunc("/{$}", func(w http.ResponseWriter, r *http.Request) {
		query := r.FormValue("q")
		render(w, "preprints", struct {
			Query string
			Found []preprint
		}{query, slices.DeleteFunc(slices.Clone(preprints), func(p preprint) bool { return !matches(p.Title, query) })})
	})
	var wanted []byte
	for _, p := range preprints {
		file, err := p.pdf()
		if err != nil {
			return Task{}, err
		}
		s.page("/abs/"+p.ID, "preprint", p)
		s.file("/pdf/"+p.ID+".pdf", file)
		if p.Title == wantedTitle {
			wanted = file
		}
	}
	return Task{
		Text:  fmt.Sprintf("Go to %s, find the paper %q and download its PDF.", s.url("/"), wantedTitle),
		check: func(result history.Result) error { return checkDownloads(result.Downloads, wanted) },
	}, nil
}

func checkDownloads(paths []string, want []byte) error {
	if len(paths) != 1 {
		return fmt.Errorf("the downloads are %q, want one file", paths)
	}
	got, err := os.ReadFile(paths[0])
	if err != nil {
		return err
	}
	if !bytes.Equal(got, want) {
		return fmt.Errorf("%s is not the paper's PDF: it has %d bytes and starts with %.20q", paths[0], len(got), got)
	}
	return nil
}
