package tasks

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
)

//go:embed pages
var files embed.FS

var pages = template.Must(template.ParseFS(files, "pages/*"))

// site is a running server that remembers which paths were asked for and which forms were posted.
type site struct {
	server *httptest.Server
	mux    *http.ServeMux

	mu      sync.Mutex
	visited map[string]bool
	posted  map[string][]url.Values
}

func newSite() *site {
	s := &site{mux: http.NewServeMux(), visited: map[string]bool{}, posted: map[string][]url.Values{}}
	s.file("/fonts/regular.ttf", goregular.TTF)
	s.file("/fonts/bold.ttf", gobold.TTF)
	s.file("/fonts/mono.ttf", gomono.TTF)
	s.server = httptest.NewServer(s)
	return s
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := r.ParseForm(); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	s.visited[r.URL.Path] = true
	if r.Method == http.MethodPost {
		s.posted[r.URL.Path] = append(s.posted[r.URL.Path], r.PostForm)
	}
	s.mu.Unlock()
	s.mux.ServeHTTP(w, r)
}

func (s *site) url(path string) string { return s.server.URL + path }

// file serves bytes, with the type that the path's extension implies.
func (s *site) file(path string, content []byte) {
	s.mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "max-age=3600")
		http.ServeContent(w, r, path, time.Time{}, bytes.NewReader(content))
	})
}

// page serves a template with fixed data.
func (s *site) page(pattern, name string, data any) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) { render(w, name, data) })
}

// note serves a page that says one thing, for a link that leads away from the task.
func (s *site) note(pattern, text string) { s.page(pattern, "note", text) }

func render(w http.ResponseWriter, name string, data any) {
	var page bytes.Buffer
	if err := pages.ExecuteTemplate(&page, name, data); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = page.WriteTo(w)
}

// matches reports whether a text holds every word of a search, in any case.
func matches(text, query string) bool {
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(query)), func(word string) bool {
		return !strings.Contains(strings.ToLower(text), strings.Trim(word, `"`))
	})
}

func (s *site) checkVisited(path string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.visited[path] {
		return fmt.Errorf("%s was never opened", path)
	}
	return nil
}

func (s *site) postedTo(path string) []url.Values {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.posted[path])
}

// checkPosted compares the last form that was posted to a path, so a corrected mistake passes.
func (s *site) checkPosted(path string, want url.Values) error {
	forms := s.postedTo(path)
	if len(forms) == 0 {
		return fmt.Errorf("nothing was posted to %s", path)
	}
	if got := forms[len(forms)-1]; !maps.EqualFunc(got, want, slices.Equal) {
		return fmt.Errorf("%s received %q, want %q", path, got, want)
	}
	return nil
}
