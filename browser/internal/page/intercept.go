package page

import (
	"net/http"
	"slices"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// Coverage is which requests Chrome holds for a look. A login challenge to any other request causes no
// event at all. Each costs a round trip, so a page's many images and scripts go free if they can.
type Coverage int

// Each includes those before it.
const (
	NoRequests Coverage = iota
	pageRequests
	DataRequests
	WriteRequests
	AllRequests
)

// PausedRequest is a request, or its answer, that Chrome holds.
type PausedRequest struct {
	fetch.EventRequestPaused
	Session devtools.Session
}

// Continue lets it go on. With holdsAnswer, its answer is paused too.
func (r PausedRequest) Continue(holdsAnswer bool) {
	params := fetch.ContinueRequestParams{RequestID: r.RequestID}
	if holdsAnswer {
		params.InterceptResponse = new(true)
	}
	devtools.Send(r.Session, fetch.ContinueRequest, params)
}

// Fail ends it unsent.
func (r PausedRequest) Fail(reason network.ErrorReason) {
	devtools.Send(r.Session, fetch.FailRequest, fetch.FailRequestParams{RequestID: r.RequestID, ErrorReason: reason})
}

// Answer gives it a body of our own, under a content security policy, in place of sending it.
func (r PausedRequest) Answer(kind, policy string, body []byte) {
	devtools.Send(r.Session, fetch.FulfillRequest, fetch.FulfillRequestParams{
		RequestID: r.RequestID, ResponseCode: http.StatusOK, Body: body, ResponseHeaders: []*fetch.HeaderEntry{
			{Name: "Content-Type", Value: kind}, {Name: "Content-Security-Policy", Value: policy},
			{Name: "X-Content-Type-Options", Value: "nosniff"}, {Name: "Cache-Control", Value: "no-store"},
		},
	})
}

// OnlyReads reports whether HTTP forbids a method to change anything.
func OnlyReads(method string) bool {
	return slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, method)
}

func (c Coverage) enable(s devtools.Session) devtools.Pending[Empty] {
	patterns := []*fetch.RequestPattern{
		{ResourceType: network.ResourceTypeDocument}, {ResourceType: network.ResourceTypeXHR}, {ResourceType: network.ResourceTypeFetch},
	}
	switch c {
	case pageRequests:
		return devtools.Send(s, fetch.Enable, fetch.EnableParams{Patterns: patterns[:1]})
	case WriteRequests:
		patterns = append(patterns, &fetch.RequestPattern{ResourceType: network.ResourceTypePing}, &fetch.RequestPattern{URLPattern: `*\?*`})
	case AllRequests:
		patterns = []*fetch.RequestPattern{{URLPattern: "*"}}
	}
	return devtools.Send(s, fetch.Enable, fetch.EnableParams{Patterns: patterns, HandleAuthRequests: new(true)})
}

// InterceptLocked has Chrome hold those requests from now on. In our own Chrome the browser's session
// holds them all. In a running one, where that also sees the person's tabs, each of our sessions holds
// its own; but only the browser's sees a form that is sent to a new tab, so withPopups adds its pages.
func (w *Window) InterceptLocked(need Coverage, withPopups bool) (sent devtools.Batch) {
	w.coverage = need
	if !w.Chrome.Attached {
		return devtools.Batch{w.Chrome.cover(w, need)}
	}
	if withPopups {
		sent = append(sent, w.Chrome.cover(w, pageRequests))
	}
	for _, t := range w.tabs {
		sent = append(sent, need.enable(t.Session))
		for inner := range t.parents {
			need.enable(inner)
		}
	}
	return sent
}

// intercept holds the requests of a tab, frame or worker of a running Chrome.
func (w *Window) intercept(s devtools.Session) {
	On(w, s, fetch.RequestPaused, func(e fetch.EventRequestPaused) { w.Paused.Publish(PausedRequest{e, s}) })
	On(w, s, fetch.AuthRequired, func(e fetch.EventAuthRequired) { w.challenged(s, e) })
	max(w.coverage, DataRequests).enable(s)
}
