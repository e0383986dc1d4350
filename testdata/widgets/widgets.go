// Package widgets serves business forms that are built on component libraries from npm, and keeps
// what they post.
package widgets

import (
	"encoding/json"
	"fmt"
	"html/template"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/fovea-agent/fovea/browser/sitetest"
)

// Libraries each have a form in forms/.
var Libraries = []string{"antd", "mui", "mantine", "radix", "survey", "react-select", "ag-grid"}

// Dir is this folder in the repository, since what npm installs cannot be embedded.
func Dir() (string, error) {
	repository, err := sitetest.Repository()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(repository, "testdata", "widgets")
	if _, err := os.Stat(filepath.Join(dir, "node_modules")); err != nil {
		return "", fmt.Errorf("the widgets are not installed, so run `make widgets`: %w", err)
	}
	return dir, nil
}

// Record is what a form posted, by field.
type Record map[string]json.RawMessage

// Site is a handler for these paths:
//
//	/LIBRARY           a form for a new supplier, which turns down an email address that it has
//	/LIBRARY/review    a form with the library's other controls
//	/received/LIBRARY  the records that both have saved, as JSON
type Site struct {
	http.ServeMux

	mu       sync.Mutex
	received map[string][]Record
}

// NewSite bundles the forms, unless they are as they were last time.
func NewSite() (*Site, error) {
	dir, err := Dir()
	if err != nil {
		return nil, err
	}
	bundles, err := bundle(dir)
	if err != nil {
		return nil, err
	}
	page, err := template.ParseFiles(filepath.Join(dir, "forms", "page.html"))
	if err != nil {
		return nil, err
	}
	s := &Site{received: map[string][]Record{}}
	s.Handle("GET /bundles/", http.StripPrefix("/bundles/", http.FileServer(http.Dir(bundles))))
	for _, library := range Libraries {
		_, noStyle := os.Stat(filepath.Join(bundles, library+".css"))
		for _, path := range []string{"/" + library, "/" + library + "/review"} {
			s.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) {
				_ = page.Execute(w, struct {
					Library  string
					HasStyle bool
				}{library, noStyle == nil})
			})
			s.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) {
				status, message := s.save(library, r)
				reply(w, status, map[string]string{"message": message})
			})
		}
		s.HandleFunc("GET /received/"+library, func(w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, s.Received(library)) })
	}
	return s, nil
}

// Received returns the records that a library's forms have saved.
func (s *Site) Received(library string) []Record {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]Record{}, s.received[library]...)
}

func (s *Site) save(library string, r *http.Request) (status int, message string) {
	var record Record
	if err := json.NewDecoder(r.Body).Decode(&record); err != nil {
		return http.StatusBadRequest, err.Error()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if email := record["email"]; email != nil && slices.ContainsFunc(s.received[library], func(old Record) bool { return slices.Equal(old["email"], email) }) {
		return http.StatusUnprocessableEntity, "A supplier with this email address exists already."
	}
	s.received[library] = append(s.received[library], record)
	return http.StatusCreated, fmt.Sprintf("Saved as S-%d.", 1000+len(s.received[library]))
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
