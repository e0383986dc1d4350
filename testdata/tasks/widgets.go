package tasks

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/testdata/widgets"
)

// widgetTask is a task on one page of widgets.Dir, which has to post the wanted form.
func widgetTask(s *site, page, text string, want url.Values) (Task, error) {
	dir, err := widgets.Dir()
	if err != nil {
		return Task{}, err
	}
	s.mux.Handle("/", http.FileServer(http.Dir(dir)))
	s.note("POST /save", "Saved. Thank you.")
	return Task{Text: text, URL: s.url("/" + page), check: func(history.Result) error { return s.checkPosted("/save", want) }}, nil
}

func flatpickrTask(s *site) (Task, error) {
	return widgetTask(s, "flatpickr.html", "Book the room for 18 April 2041 at 15:30.",
		url.Values{"start": {"2041-04-18 15:30"}})
}

func select2Task(s *site) (Task, error) {
	return widgetTask(s, "select2.html", "Create a contract with Tarnmoor Freight for hosting and training.",
		url.Values{"customer": {"Tarnmoor Freight"}, "services": {"Hosting", "Training"}})
}

func sortableTask(s *site) (Task, error) {
	return widgetTask(s, "sortablejs.html",
		"The stock has been counted, so move that card to Done. Put renewing the lease at the top of Doing. Then save the board.",
		url.Values{
			"todo":  {"Order toner", "Renew the domain", "Plan the picnic"},
			"doing": {"Renew the lease", "Paint the hall"},
			"done":  {"Count the stock"},
		})
}

func quillTask(s *site) (Task, error) {
	return widgetTask(s, "quill.html",
		`Make the notice's first line bold, add the line "Please use the stairs." at the end, and publish it.`,
		url.Values{"notice": {
			"<p><strong>Lift repairs</strong></p><p>The lift is out of order on Tuesday.</p><p>Please use the stairs.</p>",
		}})
}

func monacoTask(s *site) (Task, error) {
	dir, err := widgets.Dir()
	if err != nil {
		return Task{}, err
	}
	file, err := os.ReadFile(filepath.Join(dir, "services.ini"))
	if err != nil {
		return Task{}, err
	}
	const mailer = "[mailer]\nport = 7080\nretries = "
	edited := strings.Replace(string(file), mailer+"3", mailer+"12", 1)
	return widgetTask(s, "monaco.html", "Give the mailer 12 retries, change nothing else, and save the file.",
		// A browser posts every line break as CRLF.
		url.Values{"file": {strings.ReplaceAll(edited, "\n", "\r\n")}})
}

func leafletTask(s *site) (Task, error) {
	return widgetTask(s, "leaflet.html", "Have my parcel sent to the ferry kiosk on Little Ansel, the island to the east.",
		url.Values{"pickup": {"Ferry kiosk, Little Ansel"}})
}

func reactTask(s *site) (Task, error) {
	return widgetTask(s, "react.html", "Add Zoë Varrow, phone 555-0142, as an editor who gets no weekly digest.",
		url.Values{"name": {"Zoë Varrow"}, "phone": {"555-0142"}, "role": {"Editor"}, "digest": {"false"}})
}
