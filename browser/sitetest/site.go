// Package sitetest serves pages on loopback and keeps what they record, so that tests and
// benchmarks can judge by what a site received.
//
// It is for fovea's own tests: no promise to other programs, and no part of the binary.
package sitetest

import (
	_ "embed"
	"image"
	"image/color"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/websocket"
)

//go:embed head.html
var head string

// Site is a running server. Every page can call record(text), and these paths are built in:
//
//	/slow?ms=N  answers after N milliseconds
//	/gate       answers once Release is called
//	/events     an event stream that ticks every 100 ms
//	/socket     a WebSocket that ticks every 100 ms, and echoes a message after 200 ms
type Site struct {
	// URL has the host 127.0.0.1 and no trailing slash.
	URL string
	// Mux takes more handlers.
	Mux *http.ServeMux

	server   *httptest.Server
	gate     chan struct{}
	mu       sync.Mutex
	recorded []string
}

// Serve starts a site whose front page has the given body.
func Serve(body string) *Site {
	s := &Site{Mux: http.NewServeMux(), gate: make(chan struct{})}
	s.Page("/{$}", body)
	s.Mux.HandleFunc("/record", func(_ http.ResponseWriter, r *http.Request) {
		text, _ := io.ReadAll(r.Body)
		s.Record(string(text))
	})
	s.Mux.HandleFunc("/slow", func(_ http.ResponseWriter, r *http.Request) {
		ms, _ := strconv.Atoi(r.FormValue("ms"))
		sleep(r, time.Duration(ms)*time.Millisecond)
	})
	s.Mux.HandleFunc("/gate", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		select {
		case <-s.gate:
			_, _ = io.WriteString(w, "data: open\n\n")
		case <-r.Context().Done():
		}
	})
	s.Mux.HandleFunc("/events", serveEvents)
	s.Mux.Handle("/socket", websocket.Handler(serveSocket))
	s.Mux.HandleFunc("/favicon.ico", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	s.server = httptest.NewServer(s.Mux)
	s.URL = s.server.URL
	return s
}

// Page serves a body at a ServeMux pattern. In it, OTHER stands for OtherURL.
func (s *Site) Page(pattern, body string) {
	s.Mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) { s.Write(w, body) })
}

// Write answers a request with a page.
func (s *Site) Write(w http.ResponseWriter, body string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, head+strings.ReplaceAll(body, "OTHER", s.OtherURL()))
}

// OtherURL is the same server under the name localhost, which to Chrome is another site.
func (s *Site) OtherURL() string { return strings.Replace(s.URL, "127.0.0.1", "localhost", 1) }

// Record notes something that the site received.
func (s *Site) Record(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.recorded = append(s.recorded, text)
}

// Recorded returns all that has been noted, in order.
func (s *Site) Recorded() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.recorded)
}

// Release lets one request to /gate through, and returns once the page has recorded something.
// It reports false if that takes over ten seconds.
func (s *Site) Release() bool {
	known, giveUp := len(s.Recorded()), time.After(10*time.Second)
	for gate := s.gate; len(s.Recorded()) == known; {
		select {
		case gate <- struct{}{}:
			gate = nil
		case <-time.After(time.Millisecond):
		case <-giveUp:
			return false
		}
	}
	return true
}

// Close stops the server.
func (s *Site) Close() {
	s.server.CloseClientConnections()
	s.server.Close()
}

func sleep(r *http.Request, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-r.Context().Done():
		return false
	}
}

func serveEvents(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for n := 0; sleep(r, 100*time.Millisecond); n++ {
		_, _ = io.WriteString(w, "data: "+strconv.Itoa(n)+"\n\n")
		_ = http.NewResponseController(w).Flush()
	}
}

func serveSocket(socket *websocket.Conn) {
	go func() {
		for n := 0; websocket.Message.Send(socket, strconv.Itoa(n)) == nil; n++ {
			time.Sleep(100 * time.Millisecond)
		}
	}()
	var text string
	for websocket.Message.Receive(socket, &text) == nil {
		time.Sleep(200 * time.Millisecond)
		_ = websocket.Message.Send(socket, text)
	}
}

// Hue names the colour of a pixel: "red", "green", "blue", "white", "black" or "other".
func Hue(picture image.Image, x, y int) string {
	c, _ := color.RGBAModel.Convert(picture.At(x, y)).(color.RGBA)
	level := func(v uint8) int { return min(int(v)/40, 1) + int(v)/216 }
	switch [3]int{level(c.R), level(c.G), level(c.B)} {
	case [3]int{2, 0, 0}:
		return "red"
	case [3]int{0, 2, 0}:
		return "green"
	case [3]int{0, 0, 2}:
		return "blue"
	case [3]int{2, 2, 2}:
		return "white"
	case [3]int{0, 0, 0}:
		return "black"
	}
	return "other"
}
