// Package traffic follows what leaves a browser: writes, downloads, and the hosts that it may reach.
// Its state is guarded by the Window's lock.
package traffic

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// Options say where a browser's traffic goes.
type Options struct {
	// Proxy is the user's own. Attaches is set for a Chrome that is running already, and so has no proxy of ours.
	Proxy    string
	Attaches bool
	// DownloadDir is absolute. Without one, downloads are refused.
	DownloadDir string
}

// Traffic is that of one Window.
type Traffic struct {
	Hosts     *Hosts
	Writes    *Writes
	Downloads *Downloads

	window *page.Window
}

// Open follows a Window that is about to connect, through Hosts.ProxyURL.
func Open(w *page.Window, o Options) (*Traffic, error) {
	hosts, err := openHosts(w, o)
	if err != nil {
		return nil, err
	}
	t := &Traffic{Hosts: hosts, Writes: newWrites(w, hosts.coverage()), Downloads: newDownloads(w, o.DownloadDir), window: w}
	t.Writes.resendGuard = resendGuard{proxy: hosts.proxy, watched: map[fetch.RequestID]bool{}}
	w.Paused.Subscribe(t.paused)
	return t, nil
}

// Prepare comes between the Window's Connect and its first tab.
func (t *Traffic) Prepare(ctx context.Context) error {
	t.Writes.sockets = t.window.Chrome.Sockets(t.window.Context)
	if err := t.window.Chrome.CheckCutsSockets(); err != nil && t.Hosts.intercepts {
		return err
	}
	setUp := devtools.Batch{t.Downloads.direct()}
	t.window.Update(func() { setUp = append(setUp, t.window.InterceptLocked(t.Hosts.coverage(), false)) })
	return setUp.Err(ctx)
}

// Close closes the Window too, since some things must end before that and some after.
func (t *Traffic) Close() error {
	t.Downloads.cancelAll()
	if t.window.Chrome.IsPooled {
		t.Writes.sockets.Release()
	}
	err := t.window.Close()
	t.Hosts.Close()
	return errors.Join(err, t.Downloads.sweep())
}

func (t *Traffic) paused(r page.PausedRequest) {
	w := t.window
	if r.ResponseStatusCode != 0 || r.ResponseErrorReason != "" {
		t.Writes.answerPaused(r)
		return
	}
	// In a running Chrome, the browser's session has the pages of our tabs, and theirs the rest.
	tab := w.TabShowingLocked(r.FrameID)
	if t.Downloads.serveLocked(tab, r) {
		return
	}
	isPage := r.ResourceType == network.ResourceTypeDocument && tab != nil && tab.MainFrameID() == r.FrameID
	isShared := w.Chrome.Attached && r.Session == w.Chrome.Root
	if t.Hosts.intercepts && (!isShared || isPage) && strings.HasPrefix(r.Request.URL, "http") {
		if err := w.Hosts.CheckNavigation(r.Request.URL); err != nil {
			t.block(r, err)
			return
		}
	}
	if w.Chrome.Attached && isShared != isPage {
		r.Continue(false)
		return
	}
	if t.Hosts.locals == nil || !w.Hosts.OpensLocalNetwork() {
		t.Writes.intercept(cmp.Or(tab, w.CurrentLocked()), r)
		return
	}
	t.Hosts.locals.admit(r, func(err error) {
		if err != nil {
			t.block(r, err)
			return
		}
		if t.Hosts.locals.noteDocument(r) {
			t.Writes.least = page.AllRequests
			t.Writes.cover()
		}
		t.Writes.intercept(cmp.Or(tab, w.CurrentLocked()), r)
	})
}

func (t *Traffic) block(r page.PausedRequest, why error) {
	t.Hosts.unreachedLocked(page.HostOf(r.Request.URL), why)
	r.Fail(network.ErrorReasonBlockedByClient)
}
