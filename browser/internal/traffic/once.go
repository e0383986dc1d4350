package traffic

import (
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/chromedp/cdproto/network"

	"github.com/fovea-agent/fovea/browser/internal/chrome"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/internal/proxy"
)

// shortestKeepAlive is the least time after which a server closes a connection for being idle.
const shortestKeepAlive = time.Second

// resendGuard is the part of Writes that keeps Chrome from sending a permitted write again, as it
// does below all interception if a connection that was used before is closed without an answer.
type resendGuard struct {
	// proxy is nil in a Chrome that was running already. Only a new connection helps there.
	proxy   *proxy.Proxy
	sockets *chrome.Sockets
	// lastSent is when the last permitted write was let go.
	lastSent time.Time
	// mayResend is set once a write has left with neither.
	mayResend bool
}

// MayResend reports whether a permitted write has left that Chrome could have sent twice, unseen.
func (s *Writes) MayResend() bool { return page.Read(s.window, func() bool { return s.mayResend }) }

// closeStaleConnections comes before a permitted write. One that met a connection just as its server
// closed it for being idle could not be told from one that was taken and dropped.
func (s *Writes) closeStaleConnections() error {
	if s.proxy != nil && time.Since(page.Read(s.window, func() time.Time { return s.lastSent })) < shortestKeepAlive {
		return nil
	}
	err := s.sockets.CloseIdle(s.window.Life())
	if errors.Is(err, chrome.ErrNoSocketsPage) {
		s.window.Update(func() { s.mayResend = s.proxy == nil })
		return nil
	}
	return err
}

// watchLocked has the proxy watch a write that is about to be let go, until it is answered.
func (s *Writes) watchLocked(w *Write) {
	s.lastSent = time.Now()
	if s.proxy == nil {
		return
	}
	watch := s.proxy.Watch(w.request.URL)
	w.watch = watch
	go func() {
		defer watch.End()
		_ = s.window.Await(s.window.Life(), func() bool { // It fails only once the browser has gone.
			isPassedOn := w.first.Status == http.StatusTemporaryRedirect || w.first.Status == http.StatusPermanentRedirect
			return !isUnanswered(w) && (!isPassedOn || Judge(w.last) != Pending)
		})
	}()
}

// noteUnheld adds a write to the receipt that failed before it could be held, as when its preflight
// found no server. A bare ERR_FAILED may be a service worker's, which can keep the request for later.
func (s *Writes) noteUnheld(w *Write, e network.EventLoadingFailed) {
	if s.permit != nil && w.pausedID == "" && !e.Canceled && (e.ErrorText != "net::ERR_FAILED" || e.CorsErrorStatus != nil) {
		w.failedUnheld, s.receipt.sent = true, append(s.receipt.sent, w)
	}
}

// neverLeft reports whether no connection could be made for it.
func (w *Write) neverLeft() bool {
	return w.failedUnheld || (w.watch != nil && w.first.Loss == networkError && w.watch.NeverLeft())
}

// noneLeft reports whether no submit among some writes has left or, if there is none, no write at all.
func noneLeft(sent []*Write) bool {
	hasSubmit := slices.ContainsFunc(sent, (*Write).isPlain)
	return !slices.ContainsFunc(sent, func(w *Write) bool { return !w.neverLeft() && (w.isPlain() || !hasSubmit) })
}
