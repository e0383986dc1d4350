package demo

import (
	"bytes"
	"embed"
	"net/http"
	"slices"
	"time"

	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
)

//go:embed site
var files embed.FS

func (s *Site) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.home)
	mux.HandleFunc("GET /search", s.results)
	mux.HandleFunc("/cabins/{id}", s.cabin)
	mux.HandleFunc("GET /bookings/{reference}", s.confirmation)
	mux.HandleFunc("GET /site.css", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, files, "site/site.css")
	})
	mux.Handle("GET /regular.ttf", font(goregular.TTF))
	mux.Handle("GET /bold.ttf", font(gobold.TTF))
	return http.NewCrossOriginProtection().Handler(mux)
}

// font lets the browser keep a font, so that no later page is drawn without it.
func font(ttf []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "font/ttf")
		w.Header().Set("Cache-Control", "max-age=3600")
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(ttf))
	}
}

// view is what the pages are drawn from. Each uses the fields that it needs.
type view struct {
	Query    string
	Cabins   []cabin
	Booking  booking
	Problems problems
}

// Stays lists the choices of the booking form.
func (view) Stays() []int { return stays }

// FirewoodPrice is in dollars.
func (view) FirewoodPrice() int { return firewoodPrice }

func (s *Site) home(w http.ResponseWriter, _ *http.Request) {
	s.render(w, http.StatusOK, "home", view{Cabins: cabins[:3]})
}

func (s *Site) results(w http.ResponseWriter, r *http.Request) {
	query := r.FormValue("q")
	s.render(w, http.StatusOK, "results", view{Query: query, Cabins: search(query)})
}

// cabin shows a cabin with its form, and takes that form through review to a booking.
func (s *Site) cabin(w http.ResponseWriter, r *http.Request) {
	c, ok := cabinByID(r.PathValue("id"))
	if !ok {
		http.NotFound(w, r)
		return
	}
	if r.Method != http.MethodPost {
		s.render(w, http.StatusOK, "cabin", view{Booking: booking{CabinID: c.ID}})
		return
	}
	if err := r.ParseForm(); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	b, wrong := readBooking(c, r.PostForm)
	switch next := r.PostForm.Get("next"); {
	case wrong != problems{}:
		s.render(w, http.StatusUnprocessableEntity, "cabin", view{Booking: b, Problems: wrong})
	case next == "edit":
		s.render(w, http.StatusOK, "cabin", view{Booking: b})
	case next == "reserve":
		s.receive(b)
		http.Redirect(w, r, "/bookings/"+b.Reference(), http.StatusSeeOther)
	default:
		s.render(w, http.StatusOK, "review", view{Booking: b})
	}
}

func (s *Site) confirmation(w http.ResponseWriter, r *http.Request) {
	bookings := s.received()
	i := slices.IndexFunc(bookings, func(b booking) bool { return b.Reference() == r.PathValue("reference") })
	if i < 0 {
		http.NotFound(w, r)
		return
	}
	s.render(w, http.StatusOK, "confirmation", view{Booking: bookings[i]})
}

func (s *Site) render(w http.ResponseWriter, status int, page string, v view) {
	var body bytes.Buffer
	if err := s.pages.ExecuteTemplate(&body, page, v); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // fails only if the browser has left
}
