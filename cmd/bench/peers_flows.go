package main

import (
	_ "embed"
	"fmt"
	"image"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

// gesture is one action of a flow, in terms that every tool's own can be made from. It scrolls if
// down is set, types if text is, and otherwise clicks.
type gesture struct {
	// role and name are the target's in the accessibility tree.
	role, name string
	at         image.Point
	text       string
	down       int
}

// flow is a fixed way through a page, which ends with the page posting want.
type flow struct {
	name, task, page, want string
	// turns groups the gestures that a model can decide on from one picture.
	turns [][]gesture
	// confirmation is where the page says in the end that it is done.
	confirmation action.Box
}

var (
	//go:embed pages/flow-form.html
	formFlowPage string
	//go:embed pages/flow-app.html
	appFlowPage string
	//go:embed pages/flow-long.html
	longFlowPage string

	scrollFar = gesture{at: image.Pt(640, 360), down: 6000}
)

var flows = []flow{{
	name: "A form", task: "Order a sample for Wren Osterby, as an express gift.", page: formFlowPage,
	want: "person=Wren+Osterby&email=wren%40example.com&postcode=WX4+2QL&address=4&note=Ring+twice&express=on&gift=on&terms=on",
	turns: [][]gesture{{
		{role: "textbox", name: "Name", at: image.Pt(450, 40), text: "Wren Osterby"},
		{role: "textbox", name: "Email", at: image.Pt(450, 100), text: "wren@example.com"},
		{role: "textbox", name: "Postcode", at: image.Pt(450, 160), text: "WX4 2QL"},
		{role: "button", name: "Find addresses", at: image.Pt(250, 220)},
	}, {
		{role: "radio", name: "4 Quay Lane", at: image.Pt(312, 280)},
		{role: "textbox", name: "Note", at: image.Pt(450, 340), text: "Ring twice"},
		{role: "checkbox", name: "Express", at: image.Pt(312, 400)},
		{role: "checkbox", name: "Gift wrap", at: image.Pt(312, 460)},
		{role: "checkbox", name: "Accept the terms", at: image.Pt(312, 520)},
		{role: "button", name: "Send", at: image.Pt(250, 580)},
	}},
	confirmation: action.Box{X: 400, Y: 568, W: 60, H: 24},
}, {
	name: "A React list of 1,000 rows", task: "Mark Fennick's largest order as urgent, with a note to call first.", page: appFlowPage,
	want: "id=27&note=Call+first&urgent=true",
	turns: [][]gesture{{
		{role: "textbox", name: "Town", at: image.Pt(120, 40), text: "Fennick"},
		{role: "button", name: "Largest first", at: image.Pt(340, 40)},
	}, {
		{role: "button", name: "Open order 27", at: image.Pt(95, 100)},
	}, {
		{role: "textbox", name: "Note", at: image.Pt(960, 160), text: "Call first"},
		{role: "checkbox", name: "Urgent", at: image.Pt(870, 210)},
		{role: "button", name: "Save", at: image.Pt(960, 280)},
	}},
	confirmation: action.Box{X: 858, Y: 18, W: 70, H: 24},
}, {
	name: "A long page", task: "Mark both parts as read, and send the comment that all is well.", page: longFlowPage + text,
	want: "first=on&second=on&comment=All+is+well",
	turns: [][]gesture{
		{scrollFar},
		{{role: "checkbox", name: "Part one is read", at: image.Pt(1010, 310)}, scrollFar},
		{{role: "checkbox", name: "Part two is read", at: image.Pt(1010, 310)}, scrollFar},
		{
			{role: "textbox", name: "Comment", at: image.Pt(1100, 320), text: "All is well"},
			{role: "button", name: "Send", at: image.Pt(1100, 380)},
		},
	},
	confirmation: action.Box{X: 998, Y: 418, W: 60, H: 24},
}}

func (f flow) gestures() []gesture { return slices.Concat(f.turns...) }

// flowSite serves a flow's page, and is the one clock and judge of every tool.
type flowSite struct {
	*sitetest.Site
	flow

	mu               sync.Mutex
	opened, finished time.Time
	results          []string
}

func serveFlow(f flow) *flowSite {
	s := &flowSite{Site: sitetest.Serve(""), flow: f}
	s.Mux.Handle("/modules/", http.StripPrefix("/modules/", http.FileServer(http.Dir(filepath.Join(peersDir, "node_modules")))))
	s.Mux.HandleFunc("/flow", func(w http.ResponseWriter, _ *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.opened.IsZero() {
			s.opened = time.Now()
		}
		s.Write(w, f.page)
	})
	s.Mux.HandleFunc("POST /result", func(_ http.ResponseWriter, r *http.Request) {
		result, _ := io.ReadAll(r.Body) // A part of a result is a wrong one.
		s.mu.Lock()
		defer s.mu.Unlock()
		s.finished, s.results = time.Now(), append(s.results, string(result))
	})
	return s
}

func (s *flowSite) address() string { return s.URL + "/flow" }

// judge returns the time from the request for the page to the last result. The right one must have
// come that many times, and no other. The site is then ready for another run.
func (s *flowSite) judge(times int) (time.Duration, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	took, results := s.finished.Sub(s.opened), s.results
	s.opened, s.results = time.Time{}, nil
	if !slices.Equal(results, slices.Repeat([]string{s.want}, times)) {
		return 0, fmt.Errorf("the site received %q, want %q %d times", results, s.want, times)
	}
	return took, nil
}
