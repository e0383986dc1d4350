// Package filltest is a ten-field form on loopback that keeps what it is sent, with rows and a
// scripted model for it. It is for tests and benchmarks.
//
// It is for fovea's own tests: no promise to other programs, and no part of the binary.
package filltest

import (
	_ "embed"
	"fmt"
	"html/template"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"sync"
)

// Password is what the site's login takes.
const Password = "correct horse 42"

//go:embed form.html
var pageText string

var (
	page      = template.Must(template.New("").Parse(pageText))
	companies = []string{"A1 Globex", "Globex", "Initech"}
)

// Options vary the site.
type Options struct {
	// Extra is put at the end of the form.
	Extra template.HTML
	// Reject returns why a customer is turned down, or "". The answer is the form again, with status 200.
	Reject func(url.Values) string
	// OnSave is called once a customer is saved. If it returns true, it has answered the request.
	OnSave func(http.ResponseWriter, url.Values) bool
	// LoginLasts, if not zero, asks for a login, which expires after that many requests.
	LoginLasts int
}

// Site is the running form.
type Site struct {
	*httptest.Server
	// Mux takes more handlers.
	Mux     *http.ServeMux
	options Options

	mu     sync.Mutex
	saved  []url.Values
	posts  int
	logins []int // the requests that each has left
}

type view struct {
	Form         url.Values
	Error, Saved string
	Number       string
	Login        bool
	Companies    []string
	Extra        template.HTML
}

// Serve starts a site whose front page is the form. An uploaded file is kept as its name.
func Serve(options Options) *Site {
	s := &Site{Mux: http.NewServeMux(), options: options}
	s.Mux.HandleFunc("GET /{$}", s.behindLogin(func(w http.ResponseWriter, _ *http.Request) { s.show(w, view{}) }))
	s.Mux.HandleFunc("POST /customers", s.behindLogin(s.save))
	s.Mux.HandleFunc("GET /saved", func(w http.ResponseWriter, r *http.Request) {
		s.show(w, view{Saved: r.FormValue("name"), Number: r.FormValue("number")})
	})
	s.Mux.HandleFunc("GET /login", func(w http.ResponseWriter, _ *http.Request) { s.show(w, view{Login: true}) })
	s.Mux.HandleFunc("POST /login", s.logIn)
	s.Server = httptest.NewServer(s.Mux)
	return s
}

func (s *Site) show(w http.ResponseWriter, v view) {
	v.Companies, v.Extra = companies, s.options.Extra
	_ = page.Execute(w, v) // It fails only if the browser has gone.
}

func (s *Site) save(w http.ResponseWriter, r *http.Request) {
	if err := r.ParseMultipartForm(1 << 20); err != nil {
		return // The browser was killed halfway through.
	}
	form := url.Values(r.MultipartForm.Value)
	for field, files := range r.MultipartForm.File {
		form.Set(field, files[0].Filename)
	}
	var reason string
	if s.options.Reject != nil {
		reason = s.options.Reject(form)
	}
	s.mu.Lock()
	if s.posts++; reason == "" {
		s.saved = append(s.saved, form)
	}
	number := len(s.saved)
	s.mu.Unlock()
	switch {
	case reason != "":
		s.show(w, view{Form: form, Error: reason})
	case s.options.OnSave == nil || !s.options.OnSave(w, form):
		http.Redirect(w, r, fmt.Sprintf("/saved?number=%d&name=%s", number, url.QueryEscape(form.Get("Name"))), http.StatusSeeOther)
	}
}

func (s *Site) logIn(w http.ResponseWriter, r *http.Request) {
	if r.FormValue("password") != Password {
		s.show(w, view{Login: true, Error: "Wrong password."})
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	http.SetCookie(w, &http.Cookie{Name: "login", Value: strconv.Itoa(len(s.logins))})
	s.logins = append(s.logins, s.options.LoginLasts)
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

func (s *Site) behindLogin(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if s.options.LoginLasts == 0 || s.admits(r) {
			next(w, r)
		} else {
			http.Redirect(w, r, "/login", http.StatusSeeOther)
		}
	}
}

func (s *Site) admits(r *http.Request) bool {
	cookie, err := r.Cookie("login")
	if err != nil {
		return false
	}
	login, err := strconv.Atoi(cookie.Value)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil || login >= len(s.logins) {
		return false
	}
	s.logins[login]--
	return s.logins[login] >= 0
}

// Saved returns the customers that the site has taken, in order.
func (s *Site) Saved() []url.Values {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.saved)
}

// Counts returns how often the form has been sent, and how often someone has logged in.
func (s *Site) Counts() (posts, logins int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.posts, len(s.logins)
}
