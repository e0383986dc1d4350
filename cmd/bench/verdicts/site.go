package verdicts

import (
	_ "embed"
	"html/template"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/websocket"
)

const pollLength = 1500 * time.Millisecond

//go:embed page.html
var pageText string

var page = template.Must(template.New("").Parse(pageText))

// person is a row. A request is known to be about one by the surname, which no encoding alters.
type person struct{ name, email string }

var people = []person{{"Ada Lovelace", "ada@example.com"}, {"Zoë Okafor", "zoe@example.org"}, {"Li Marchetti", "li+news@example.net"}}

func (p person) isIn(body string) bool { return strings.Contains(body, strings.Fields(p.name)[1]) }

// site serves a plan, and keeps the record that fovea is judged by.
type site struct {
	*httptest.Server
	plan plan
	// dead holds a port on which nothing can listen: its own end of a connection.
	dead net.Conn

	mu     sync.Mutex
	fates  map[person]fate
	stored map[person]int
}

func serve(p plan) (s *site, err error) {
	s = &site{plan: p}
	s.Server = httptest.NewServer(s)
	if s.dead, err = net.Dial("tcp", s.Listener.Addr().String()); err != nil { //nolint:noctx // It is our own listener.
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *site) close() {
	_ = s.dead.Close()
	s.CloseClientConnections()
	s.Close()
}

// expect gives the first people their fates, and the others none.
func (s *site) expect(fates ...fate) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fates = map[person]fate{}
	for i, f := range fates {
		s.fates[people[i]] = f
	}
}

func (s *site) forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stored = map[person]int{}
}

func (s *site) count(p person) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stored[p]
}

// take stores the person that a save is about, if that is their fate.
func (s *site) take(body string) fate {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range people {
		if !p.isIn(body) {
			continue
		}
		f, isFirst := s.fates[p]
		delete(s.fates, p)
		if !isFirst {
			f = accepted
		}
		if f == accepted || f == dropped {
			s.stored[p]++
		}
		return f
	}
	return invalid
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/", "/thanks":
		s.show(w, http.StatusOK, r.URL.Path == "/thanks")
	case "/cable":
		websocket.Handler(s.converse).ServeHTTP(w, r)
	case "/updates":
		w.Header().Set("Content-Type", "text/event-stream")
		_ = http.NewResponseController(w).Flush() // Writing fails only if the browser has gone.
		<-r.Context().Done()
	case "/bus":
		select {
		case <-time.After(pollLength):
			answer(w, http.StatusOK, `[]`)
		case <-r.Context().Done():
		}
	default:
		s.serveCall(w, r)
	}
}

func (s *site) show(w http.ResponseWriter, status int, thanks bool) {
	view := struct {
		Plan       plan
		Thanks     bool
		Refused    []string
		DeadOrigin string
	}{s.plan, thanks, []string{}, "http://" + s.dead.LocalAddr().String()}
	s.mu.Lock()
	for p, f := range s.fates {
		if f == refused {
			view.Refused = append(view.Refused, p.name)
		}
	}
	s.mu.Unlock()
	w.Header().Set("Content-Type", "text/html")
	w.WriteHeader(status)
	_ = page.Execute(w, view)
}

func (s *site) serveCall(w http.ResponseWriter, r *http.Request) {
	content, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	body := string(content)
	w.Header().Set("Access-Control-Allow-Origin", "*")
	for _, c := range s.plan.Others {
		if c.Path == r.URL.Path && (c.IsForeign || !s.plan.hasOneAddress() || strings.Contains(body, c.Op)) {
			s.serveOther(w, c)
			return
		}
	}
	if r.URL.Path != s.plan.Save.Path {
		http.NotFound(w, r)
		return
	}
	f := s.take(body)
	status := map[fate]int{accepted: s.plan.created, deniedIn200: http.StatusOK, invalid: s.plan.rejection, crashed: s.plan.bug}[f]
	switch {
	case f == dropped:
		panic(http.ErrAbortHandler)
	case s.plan.Via == "form" && f == accepted:
		http.Redirect(w, r, "/thanks", http.StatusSeeOther)
	case s.plan.Via == "form":
		s.show(w, status, true)
	case f == accepted:
		answer(w, status, s.plan.yes)
	case f == deniedIn200:
		answer(w, status, s.plan.no)
	default:
		answer(w, status, `{"message":"`+http.StatusText(status)+`"}`)
	}
}

func (s *site) serveOther(w http.ResponseWriter, c call) {
	switch {
	case c.status < http.StatusBadRequest:
		answer(w, c.status, s.plan.yes)
	case !c.IsForeign && (s.plan.Shape == "graphql" || s.plan.Shape == "rpc"): // These have no use for a status.
		answer(w, http.StatusOK, s.plan.no)
	default:
		answer(w, c.status, `{"message":"`+http.StatusText(c.status)+`"}`)
	}
}

func answer(w http.ResponseWriter, status int, body string) {
	if body != "OK" {
		w.Header().Set("Content-Type", "application/json")
	}
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body)
}

func (s *site) converse(socket *websocket.Conn) {
	for text := ""; websocket.Message.Receive(socket, &text) == nil; {
		reply := `{"type":"pong"}`
		if strings.Contains(text, s.plan.Save.Op) {
			reply = map[bool]string{true: s.plan.yes, false: s.plan.no}[s.take(text) == accepted]
		}
		_ = websocket.Message.Send(socket, reply) // The next Receive fails too.
	}
}
