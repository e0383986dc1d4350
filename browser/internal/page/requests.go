package page

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// patience is how long an action waits for each kind of resource. Fetch and XHR are not here:
// watch.js waits for those, since it knows what started them.
var patience = map[network.ResourceType]time.Duration{
	network.ResourceTypeDocument:   5 * time.Second,
	network.ResourceTypeScript:     5 * time.Second,
	network.ResourceTypeStylesheet: 5 * time.Second,
	network.ResourceTypeFont:       2 * time.Second,
	network.ResourceTypeImage:      2 * time.Second,
}

const (
	// navigationLag is how long a navigation may take from being requested to being started.
	navigationLag = 500 * time.Millisecond
	// longestRest bounds the time between two probes of a page that is loading its files.
	longestRest = 100 * time.Millisecond
	// longestBody bounds the bodies of requests that are searched for typed text.
	longestBody = 128 << 10
)

// requests is what a tab has asked of the network since the last action began.
type requests struct {
	loading  map[network.RequestID]request
	expected map[cdp.FrameID]time.Time
	// fetched counts each address in this document. One that keeps coming back is being polled.
	fetched Recent[string, int]
	// polls are the long polls that watch.js has found at each origin, for its next document there.
	polls     Recent[string, []string]
	hadTimers bool
	// documents are the recent requests for documents, as of their last redirect.
	documents Recent[network.RequestID, documentRequest]
	// failure is why the last page did not load.
	failure string
}

type documentRequest struct {
	method, host string
	isEmbedded   bool
}

type request struct {
	loader cdp.LoaderID
	frame  cdp.FrameID
	until  time.Time
}

func newRequests() requests {
	return requests{loading: map[network.RequestID]request{}, expected: map[cdp.FrameID]time.Time{}}
}

func (w *Window) followRequests(t *Tab, s devtools.Session) {
	r := &t.requests
	On(w, s, network.RequestWillBeSent, func(e network.EventRequestWillBeSent) {
		r.started(e)
		if w.watchRequest != nil {
			w.watchRequest(e.Request)
		}
		if e.Type == network.ResourceTypeDocument {
			r.documents.Put(e.RequestID, documentRequest{method: e.Request.Method, host: HostOf(e.Request.URL), isEmbedded: e.FrameID != t.MainFrameID()})
		}
	})
	On(w, s, network.LoadingFinished, func(e network.EventLoadingFinished) { delete(r.loading, e.RequestID) })
	On(w, s, network.LoadingFailed, func(e network.EventLoadingFailed) {
		delete(r.loading, e.RequestID)
		if asked := r.documents.Get(e.RequestID); e.Type == network.ResourceTypeDocument && !e.Canceled && !asked.isEmbedded && t.navigation != nil {
			r.failure = w.Explain(asked.host, e.ErrorText)
			w.events.Retract(event.HostBlocked, asked.host)
			w.events.Add(event.Event{Kind: event.LoadFailed, Detail: r.failure})
		}
	})
	devtools.Send(s, network.Enable, NetworkReports)
}

// WatchFor looks at each request until stop is called, and seen reports whether one matched. There is one watch at a time.
func (w *Window) WatchFor(matches func(*network.Request) bool) (seen func() bool, stop func()) {
	var isSeen bool
	w.Update(func() { w.watchRequest = func(r *network.Request) { isSeen = isSeen || matches(r) } })
	return func() bool { return Read(w, func() bool { return isSeen }) }, func() { w.Update(func() { w.watchRequest = nil }) }
}

// NetworkReports has Chrome keep no bodies of responses: the few that are read are read as they pass.
var NetworkReports = network.EnableParams{
	MaxTotalBufferSize: new(int64(0)), MaxResourceBufferSize: new(int64(0)), MaxPostDataSize: new(int64(longestBody)),
}

func (r *requests) started(e network.EventRequestWillBeSent) {
	wait, awaited := patience[e.Type]
	address, err := url.Parse(e.Request.URL)
	// The script of a worker has no loader, and its end is reported to the worker.
	if !awaited || e.LoaderID == "" || err != nil || address.Host == "" {
		return
	}
	key := address.Host + address.Path
	r.fetched.Put(key, r.fetched.Get(key)+1)
	if isPolled := r.fetched.Get(key) > 2 && e.Initiator.Type == network.InitiatorTypeScript; !isPolled || e.Type == network.ResourceTypeDocument {
		r.loading[e.RequestID] = request{loader: e.LoaderID, frame: e.FrameID, until: time.Now().Add(wait)}
	}
}

func (r *requests) expectNavigation(frame cdp.FrameID) {
	r.expected[frame] = time.Now().Add(navigationLag)
}

func (r *requests) navigationStarted(frame cdp.FrameID) { delete(r.expected, frame) }

// documentReplaced forgets the old document's requests, whose end Chrome does not always report.
func (r *requests) documentReplaced(loader cdp.LoaderID) {
	maps.DeleteFunc(r.loading, func(_ network.RequestID, q request) bool { return q.loader != loader })
	r.fetched = Recent[string, int]{}
}

// frameLoaded forgets a frame's own document, whose end goes unreported if it beat our set-up.
func (r *requests) frameLoaded(frame cdp.FrameID) {
	maps.DeleteFunc(r.loading, func(id network.RequestID, q request) bool { return q.frame == frame && string(id) == string(q.loader) })
}

// forget stops waiting for what earlier actions started.
func (r *requests) forget() {
	clear(r.loading)
	clear(r.expected)
	r.failure = ""
}

func (r *requests) busy() bool {
	now := time.Now()
	maps.DeleteFunc(r.loading, func(_ network.RequestID, q request) bool { return q.until.Before(now) })
	maps.DeleteFunc(r.expected, func(_ cdp.FrameID, until time.Time) bool { return until.Before(now) })
	return len(r.loading)+len(r.expected) > 0
}

// Rest waits between two probes. It lasts while the document's files are on their way, since a probe
// could only say so, and would have the page lay out what they are about to change.
func (t *Tab) Rest(ctx context.Context) error {
	w, before := t.window, t.State()
	if !Read(w, t.requests.busy) {
		return w.Pause(ctx, PollInterval)
	}
	bounded, cancel := context.WithTimeoutCause(ctx, longestRest, ErrNoAnswer)
	defer cancel()
	err := w.Await(bounded, func() bool { return !t.requests.busy() || t.StateLocked() != before })
	if errors.Is(err, ErrNoAnswer) {
		return context.Cause(ctx)
	}
	return err
}
