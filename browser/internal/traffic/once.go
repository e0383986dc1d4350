package traffic

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/fovea-agent/fovea/browser/internal/chrome"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/internal/proxy"
)

// shortestKeepAlive is the least time after which a server closes a connection for being idle.
const shortestKeepAlive = time.Second

// resendGuard is the part of Writes that keeps Chrome from sending an action's write again, as it
// does below all interception if a connection that was used before is closed without an answer.
type resendGuard struct {
	// proxy is nil in a Chrome that was running already. Only a new connection helps there.
	proxy   *proxy.Proxy
	sockets *chrome.Sockets
	// watched holds the requests that the proxy watches, until their answer is paused.
	watched map[fetch.RequestID]bool
	// lastSent is when the last of an action's writes was let go.
	lastSent time.Time
	// mayResend is set once a write has left with neither.
	mayResend bool
}

// MayResend reports whether an action's write has left that Chrome could have sent twice, unseen.
func (s *Writes) MayResend() bool { return page.Read(s.window, func() bool { return s.mayResend }) }

// needsNewConnectionLocked reports whether a write could meet a connection just as its server closes it for being
// idle, which could not be told from one that was taken and dropped. A row in doubt costs a person's time, so
// one that has a permit takes no chance even on this machine.
func (s *Writes) needsNewConnectionLocked(address string) bool {
	return s.proxy == nil || (time.Since(s.lastSent) >= shortestKeepAlive && (s.permit != nil || s.proxy.IsIdleAfar(address, shortestKeepAlive)))
}

func (s *Writes) closeIdleConnections() error {
	err := s.sockets.CloseIdle(s.window.Life())
	if errors.Is(err, chrome.ErrNoSocketsPage) {
		s.window.Update(func() { s.mayResend = s.proxy == nil })
		return nil
	}
	return err
}

// sendUnguardedLocked lets a write go that needs no permit. w is nil for a form that its page has yet to tell of.
// It is held only for a new connection. Otherwise it is watched from the start, and until it proves to be no action's work.
func (s *Writes) sendUnguardedLocked(w *Write, r page.PausedRequest) {
	send := func() {
		s.watchLocked(r, func() bool {
			w = cmp.Or(w, s.withID(r.NetworkID))
			return w != nil && (w.last != Answer{} || (w.isTraced && !w.class().isWork()))
		})
		r.Continue(true)
	}
	if !s.needsNewConnectionLocked(r.Request.URL) {
		send()
		return
	}
	releaseLocked := s.window.HoldLocked()
	go func() {
		_ = s.window.Await(s.window.Life(), func() bool { return w == nil || w.isScanned() }) // It fails only once the browser has gone.
		isWork := page.Read(s.window, func() bool { return w == nil || w.class().isWork() })
		if isWork {
			_ = s.closeIdleConnections() // It is better sent on an old connection than not at all.
		}
		s.window.Update(func() {
			if releaseLocked(false); isWork {
				s.lastSent = time.Now()
			}
			send()
		})
	}()
}

// watchLocked has the proxy watch a request that is about to be let go with its answer held, until it has that or isOver.
func (s *Writes) watchLocked(r page.PausedRequest, isOver func() bool) *proxy.Watch {
	address, err := url.Parse(r.Request.URL)
	if s.proxy == nil || err != nil {
		return nil
	}
	watch := s.proxy.Watch(address)
	s.watched[r.RequestID] = true
	go func() {
		_ = s.window.Await(s.window.Life(), func() bool { return !s.watched[r.RequestID] || isOver() })
		watch.End()
		s.window.Update(func() { delete(s.watched, r.RequestID) })
	}()
	return watch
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
