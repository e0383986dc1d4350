// Package demo serves a small cabin-booking site on loopback, and judges a task done on it.
//
// Recorded decisions are played against the site by their coordinates. So it brings its own
// fonts, and every control has a fixed place on a 1280x720 screen, whatever the system or date.
package demo

import (
	"errors"
	"fmt"
	"html/template"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// Task is what to do on the site.
const Task = "Book the cheapest cabin at Silver Lake that has a sauna and sleeps at least 4: " +
	"3 nights, with firewood, for Sample Guest (guest@example.com). Report the booking reference."

// wanted is the one booking that Task asks for.
var wanted = booking{CabinID: "heron-lodge", Name: "Sample Guest", Email: "guest@example.com", Nights: 3, Firewood: true}

// Site is a running demo site.
type Site struct {
	// URL is the address of the home page.
	URL string

	server    *http.Server
	pages     *template.Template
	onBooking func(string)

	mu       sync.Mutex
	bookings []booking
}

// Start serves a site with no bookings on a free loopback port, until Close.
func Start() (*Site, error) { return StartAt("127.0.0.1:0", func(string) {}) }

// StartAt is Start at a loopback address. onBooking is told of each booking.
func StartAt(address string, onBooking func(described string)) (*Site, error) {
	pages, err := template.ParseFS(files, "site/*.tmpl")
	if err != nil {
		return nil, fmt.Errorf("parse the demo's pages: %w", err)
	}
	at, err := net.ResolveTCPAddr("tcp", address)
	if err != nil || !at.IP.IsLoopback() {
		return nil, fmt.Errorf("%q is no loopback address with a port", address)
	}
	listener, err := net.ListenTCP("tcp", at)
	if err != nil {
		return nil, fmt.Errorf("serve the demo site: %w", err)
	}
	site := &Site{URL: "http://" + listener.Addr().String() + "/", pages: pages, onBooking: onBooking}
	site.server = &http.Server{Handler: site.routes(), ReadHeaderTimeout: 10 * time.Second}
	// Serve ends at Close. Any earlier end shows in the browser, as a page that does not load.
	go func() { _ = site.server.Serve(listener) }()
	return site, nil
}

// Close stops the site. Check and Received still work afterwards.
func (s *Site) Close() error { return s.server.Close() }

// Check returns nil if the site received exactly the booking that Task asks for, and answer
// holds its reference.
func (s *Site) Check(answer string) error {
	if !slices.Equal(s.received(), []booking{wanted}) {
		return fmt.Errorf("the site received %s; the task asks for one: %s", s.Received(), wanted)
	}
	if !strings.Contains(answer, wanted.Reference()) {
		return errors.New("the booking is right, but the answer lacks its reference, " + wanted.Reference())
	}
	return nil
}

// Received describes the site's bookings for people: "1 booking: Heron Lodge, 3 nights…".
func (s *Site) Received() string {
	var lines []string
	for _, b := range s.received() {
		lines = append(lines, b.String())
	}
	switch len(lines) {
	case 0:
		return "no booking"
	case 1:
		return "1 booking: " + lines[0]
	default:
		return fmt.Sprintf("%d bookings: %s", len(lines), strings.Join(lines, "; "))
	}
}

func (s *Site) receive(b booking) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.bookings = append(s.bookings, b)
	s.onBooking(b.String())
}

func (s *Site) received() []booking {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.bookings)
}
