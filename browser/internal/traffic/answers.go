package traffic

import (
	"bytes"
	"context"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// longestAnswer bounds what is read of an answer. A refusal is short.
const longestAnswer = 256 << 10

// mayBeJSON takes in what servers call JSON when nobody has told them, and no type of stream.
var mayBeJSON = regexp.MustCompile(`(?i)^(application/([\w.-]+\+)?json|text/(plain|html|json|javascript))\s*(;|$)|^$`)

// reading is the body of an answer that is copied as it goes to its page.
type reading struct {
	body []byte
	// end is nil unless it is being copied.
	end context.CancelFunc
	// isEnough is set once it is all there, or cannot be a refusal.
	isEnough bool
}

func headerOf(r page.PausedRequest, name string) string {
	for _, header := range r.ResponseHeaders {
		if strings.EqualFold(header.Name, name) {
			return header.Value
		}
	}
	return ""
}

// answerPaused notes an answer to a write that was let go, and lets that go on to its page.
func (s *Writes) answerPaused(r page.PausedRequest) {
	delete(s.watched, r.RequestID)
	w := s.withPausedID(r.RequestID)
	if w == nil {
		r.Continue(false)
		return
	}
	a := Answer{Status: int(r.ResponseStatusCode)}
	if r.ResponseErrorReason != "" {
		a = Answer{Loss: networkError, Cause: s.window.Explain(w.host, string(r.ResponseErrorReason))}
	}
	if to, err := w.request.URL.Parse(headerOf(r, "Location")); err == nil && a.Status/100 == 3 && headerOf(r, "Location") != "" {
		a.Redirect = s.window.Secrets.Redact(to.String())
	}
	if a.Status != 0 {
		s.adoptOriginal(w)
	}
	if w.first.Status == 0 {
		w.first = a
	}
	length, err := strconv.Atoi(headerOf(r, "Content-Length"))
	hasLength := err == nil
	mayDeny := a.Status/100 == 2 && a.Status != http.StatusNoContent && !w.isDocument() && mayBeJSON.MatchString(headerOf(r, "Content-Type"))
	switch {
	case mayDeny && hasLength && length > 0 && length <= longestAnswer:
		s.read(w, r, s.readWhole)
	case mayDeny && !hasLength && w.isAnnounced:
		s.read(w, r, s.readAlong)
	default:
		r.Continue(false)
	}
	// Its page tells of a request that it has cancelled.
	if a.Redirect == "" && (a.Status != 0 || !w.isAnnounced) {
		w.end(a)
	}
	s.review()
}

// adoptOriginal lets a request that a service worker has made for a page's stand for both. Only the page
// knows what caused it, and reports its body. Either may be announced first.
func (s *Writes) adoptOriginal(relay *Write) {
	for _, w := range s.writes {
		isSame := w.request.Method == relay.request.Method && w.request.URL.String() == relay.request.URL.String()
		if isSame && w.isAnnounced && w.pausedID == "" && w.session != relay.session && w.outcome() == Pending {
			relay.id, relay.session, relay.isAnnounced, w.id = w.id, w.session, true, relay.id
			relay.action, relay.isOfField, relay.isLate, relay.request.IsRoutine = w.action, w.isOfField, w.isLate, w.request.IsRoutine
			w.end(Answer{Loss: needless})
			return
		}
	}
}

// read keeps a write pending until its answer's body has been judged, which happens off the lock.
func (s *Writes) read(w *Write, r page.PausedRequest, body func(context.Context, *Write, page.PausedRequest) reading) {
	w.isUnread = true
	ctx, cancel := context.WithTimeout(s.window.Life(), s.window.Limits.Body)
	go func() {
		defer cancel()
		answer := body(ctx, w, r)
		_ = s.window.Await(s.window.Life(), w.isScanned)
		denial := denialIn(answer.body, page.Read(s.window, func() content { return w.content }))
		s.window.Update(func() {
			w.isUnread, w.isCutOff, w.last.Denial = false, !answer.isEnough, denial
			if w.first.Redirect == "" {
				w.first.Denial = denial
			}
			s.review()
		})
	}()
}

// readWhole holds a short answer until it is all there, so it is read even if its page leaves or never looks.
func (s *Writes) readWhole(ctx context.Context, _ *Write, r page.PausedRequest) reading {
	defer r.Continue(false)
	got, err := devtools.Call(ctx, r.Session, fetch.GetResponseBody, fetch.GetResponseBodyParams{RequestID: r.RequestID})
	return reading{body: got.Body, isEnough: err == nil}
}

// readAlong is for an answer that may be a stream, and so is not held.
func (s *Writes) readAlong(ctx context.Context, w *Write, r page.PausedRequest) (got reading) {
	ctx, end := context.WithCancel(ctx)
	defer end()
	var copying devtools.Pending[network.StreamResourceContentResult]
	s.window.Update(func() {
		w.reading.end = end
		copying = devtools.Send(w.session, network.StreamResourceContent, network.StreamResourceContentParams{RequestID: w.id})
	})
	// What passes before a busy page has answered is lost. One that waits for a synchronous request never answers.
	patience := s.window.Limits.Body / 2
	if w.request.Type == network.ResourceTypeXHR {
		patience = s.window.Limits.Announce
	}
	brief, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err := copying.Err(brief)
	r.Continue(false)
	if !devtools.IsRefusal(err) {
		<-ctx.Done()
	}
	s.window.Update(func() { got, w.reading = w.reading, reading{} })
	got.isEnough = got.isEnough && err == nil
	return got
}

func (r *reading) add(data []byte) {
	if r.end == nil {
		return
	}
	r.body = append(r.body, data...)
	start := bytes.TrimSpace(r.body)
	if len(r.body) > longestAnswer || (len(start) > 0 && start[0] != '{' && start[0] != '[') {
		r.finish(true)
	}
}

func (r *reading) finish(isEnough bool) {
	if r.end != nil {
		r.isEnough = r.isEnough || isEnough
		r.end()
	}
}

func (s *Writes) followAnswers(session devtools.Session) {
	page.On(s.window, session, network.DataReceived, func(e network.EventDataReceived) {
		if w := s.withID(e.RequestID); w != nil {
			w.reading.add(e.Data)
		}
	})
	page.On(s.window, session, network.LoadingFinished, func(e network.EventLoadingFinished) {
		if w := s.withID(e.RequestID); w != nil {
			w.reading.finish(true)
		}
	})
}
