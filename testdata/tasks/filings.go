package tasks

import (
	"fmt"
	"hash/crc32"
	"net/http"
	"slices"

	"github.com/fovea-agent/fovea/history"
)

const wantedCompany = "Tarnmoor Freight Ltd"

type filing struct {
	Number              int
	Company, Form, Date string
	// Each kind of document has a table of its own.
	parts, exhibits int
}

type document struct {
	Number      int
	Title, Path string
}

// filings are newest first.
var filings = []filing{
	{9140, wantedCompany, "Change of director", "2025-08-19", 3, 0},
	{9122, "Tarnmoor Freight Holdings plc", "Annual report", "2025-07-02", 30, 4},
	{9087, wantedCompany, "Annual report", "2025-04-28", 140, 0},
	{9051, wantedCompany, "Charge registered", "2025-02-11", 2, 5},
	{9033, "Tarnmoor Foods Ltd", "Annual report", "2025-01-20", 18, 0},
	{8990, wantedCompany, "Prospectus", "2024-11-05", 62, 0},
	{8974, "Quillon Freight Ltd", "Change of address", "2024-10-14", 1, 0},
	{8921, wantedCompany, "Half-year report", "2024-09-16", 9, 0},
	{8860, wantedCompany, "Annual report", "2024-04-30", 120, 2},
	{8712, wantedCompany, "Change of address", "2023-12-01", 1, 0},
	{8655, wantedCompany, "Half-year report", "2023-09-18", 8, 0},
}

func (f filing) Path() string         { return fmt.Sprint("/filings/", f.Number) }
func (f filing) Parts() []document    { return f.documents("Part", f.parts) }
func (f filing) Exhibits() []document { return f.documents("Exhibit", f.exhibits) }

// documents have addresses that can be neither read off the screen nor guessed.
func (f filing) documents(kind string, count int) []document {
	subjects := []string{"Statement", "Schedule of assets", "Notes", "Auditor's letter", "Signatures", "Resolution", "Register"}
	list := make([]document, count)
	for i := range list {
		title := fmt.Sprintf("%s %d: %s", kind, i+1, subjects[(f.Number+i)%len(subjects)])
		sum := crc32.ChecksumIEEE([]byte(f.Path() + title))
		list[i] = document{i + 1, title, fmt.Sprintf("/documents/%d/%08x?format=text&v=1", f.Number, sum)}
	}
	return list
}

func filingsTask(s *site) (Task, error) {
	s.mux.HandleFunc("/{$}", func(w http.ResponseWriter, r *http.Request) {
		query := r.FormValue("company")
		render(w, "register", struct {
			Query string
			Found []filing
		}{query, slices.DeleteFunc(slices.Clone(filings), func(f filing) bool { return !matches(f.Company, query) })})
	})
	s.note("/documents/", "This is a sample document.")
	s.note("/help/", "Search for a company, then open a filing to see its documents.")
	var wanted []filing
	for _, f := range filings {
		s.page(f.Path(), "filing", f)
		if f.Company == wantedCompany && len(wanted) < 5 {
			wanted = append(wanted, f)
		}
	}
	return Task{
		Text: "Search for " + wantedCompany + " and open each of that company's five most recent filings. Put the " +
			"link of every document in them, exhibits included, in the collected results, and no other link.",
		URL:   s.url("/"),
		check: func(result history.Result) error { return checkDocuments(s, wanted, result.Collected) },
	}, nil
}

func checkDocuments(s *site, wanted []filing, collected []string) error {
	var links []string
	for _, f := range wanted {
		if err := s.checkVisited(f.Path()); err != nil {
			return err
		}
		for _, d := range slices.Concat(f.Parts(), f.Exhibits()) {
			links = append(links, s.url(d.Path))
		}
	}
	if missing := without(links, collected); len(missing) > 0 {
		return fmt.Errorf("%d of %d links are missing, such as %s", len(missing), len(links), missing[0])
	}
	if extra := without(collected, links); len(extra) > 0 {
		return fmt.Errorf("%d collected items are not wanted, such as %q", len(extra), extra[0])
	}
	if len(collected) != len(links) {
		return fmt.Errorf("%d links are repeats", len(collected)-len(links))
	}
	return nil
}

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(item string) bool { return slices.Contains(some, item) })
}
