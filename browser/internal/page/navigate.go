package page

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// pageSchemes are those on which a tab may be. Beside the web's, they are a page's own blank and
// generated documents, Chrome's error page and its PDF viewer.
var pageSchemes = []string{"http", "https", "about", "blob", "chrome-error", "chrome-extension"}

// navigation is a load of the main frame whose document has not arrived yet.
type navigation struct {
	// loader is empty until Chrome has said that the load began.
	loader cdp.LoaderID
}

// endsWith tells the awaited document from the blank one that a new tab reports late.
func (n *navigation) endsWith(arrived *cdp.Frame) bool {
	return n == nil || n.loader == arrived.LoaderID || (n.loader == "" && arrived.URL != Blank)
}

func (w *Window) followNavigation(t *Tab, s devtools.Session) {
	Bind(w, s, "foveaRefused", w.refuseAddressLocked)
	On(w, s, cdppage.WindowOpen, func(e cdppage.EventWindowOpen) {
		if schemeOf(e.URL) != "javascript" && !isPage(e.URL) {
			w.refuseAddressLocked(e.URL)
			return
		}
		w.opening = opening{until: time.Now().Add(w.Limits.Opening), address: e.URL, features: e.WindowFeatures}
	})
	// A navigation that is only requested may never start, as when its handler is another program.
	On(w, s, cdppage.FrameRequestedNavigation, func(e cdppage.EventFrameRequestedNavigation) {
		switch e.Disposition {
		case cdppage.ClientNavigationDispositionNewTab, cdppage.ClientNavigationDispositionNewWindow:
			w.opening = opening{until: time.Now().Add(w.Limits.Opening), address: e.URL}
		default:
			t.requests.expectNavigation(e.FrameID)
		}
	})
	On(w, s, cdppage.FrameStartedNavigating, func(e cdppage.EventFrameStartedNavigating) {
		t.requests.navigationStarted(e.FrameID)
		if e.FrameID == t.MainFrameID() {
			t.navigation = &navigation{loader: e.LoaderID}
		}
	})
	On(w, s, cdppage.FrameStoppedLoading, func(e cdppage.EventFrameStoppedLoading) {
		t.requests.frameLoaded(e.FrameID)
		if e.FrameID == t.MainFrameID() {
			t.navigation = nil
		}
	})
	On(w, s, cdppage.NavigatedWithinDocument, func(e cdppage.EventNavigatedWithinDocument) {
		t.requests.navigationStarted(e.FrameID)
		if e.FrameID == t.MainFrameID() && e.NavigationType != cdppage.NavigatedWithinDocumentNavigationTypeHistoryAPI {
			t.documents++
		}
	})
	On(w, s, cdppage.FrameNavigated, func(e cdppage.EventFrameNavigated) {
		w.Left.Publish(Leaving{Tab: t, Frame: e.Frame.ID, Loader: e.Frame.LoaderID})
		if e.Frame.ID == t.MainFrameID() {
			w.documentArrived(t, e.Frame)
		}
	})
}

func (w *Window) documentArrived(t *Tab, arrived *cdp.Frame) {
	t.posted = t.requests.documents.Get(network.RequestID(arrived.LoaderID)).method == http.MethodPost
	if t.navigation.endsWith(arrived) {
		t.navigation = nil
	}
	t.documents++
	t.loaded = t.loaded || arrived.URL != Blank
	t.requests.documentReplaced(arrived.LoaderID)
	w.interruptLocked(t)
	w.refuseAddressLocked(arrived.UnreachableURL)
	if !isPage(arrived.URL) {
		w.refuseAddressLocked(arrived.URL)
		t.navigation = &navigation{}
		devtools.Send(t.Session, cdppage.Navigate, cdppage.NavigateParams{URL: Blank})
	}
}

func schemeOf(address string) string {
	scheme, _, _ := strings.Cut(address, ":")
	return strings.ToLower(scheme)
}

func isPage(address string) bool {
	return address == "" || slices.Contains(pageSchemes, schemeOf(address))
}

// refuseAddressLocked tells of an address on which a tab may not be.
func (w *Window) refuseAddressLocked(address string) {
	if !isPage(address) {
		w.events.Add(event.Event{Kind: event.NotOpened, Subject: w.Quote(address, 100)})
	}
}

// HostOf returns the host of an address, or "".
func HostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Hostname()
}

// Goto performs the action.
func (w *Window) Goto(ctx context.Context, a action.Goto) error {
	address, err := guard.NormalizeURL(a.URL)
	if err == nil {
		err = w.Hosts.CheckNavigation(address)
	}
	if err != nil {
		return Refuse("%s", w.Quote(err.Error(), 400))
	}
	if a.NewTab {
		return w.OpenAt(ctx, address, func(*Tab) {})
	}
	if err := w.Current().RefuseIfBlocked(); err != nil {
		return err
	}
	return w.load(ctx, address)
}

// OpenAt loads an address in a new tab, which prepareLocked sees first. The caller has judged the address.
func (w *Window) OpenAt(ctx context.Context, address string, prepareLocked func(*Tab)) error {
	if err := w.Current().RefuseIfBlocked(); err != nil {
		return err
	}
	if len(w.Tabs()) >= w.Limits.Tabs {
		return Refuse("%d tabs are open, which is the limit; close one first", w.Limits.Tabs)
	}
	bounded, cancel := context.WithTimeoutCause(ctx, w.Limits.Answer, ErrNoAnswer)
	defer cancel()
	t, err := w.OpenTab(bounded)
	if err != nil {
		return err
	}
	w.Update(func() { prepareLocked(t) })
	return w.load(ctx, address)
}

// load navigates the current tab, and waits until its new document has arrived or failed to.
func (w *Window) load(ctx context.Context, address string) error {
	began := time.Now()
	bounded, t, done := w.Operation(ctx, w.Limits.Load)
	defer done()
	w.Update(func() {
		t.requests.forget()
		t.navigation = &navigation{}
	})
	reply, err := devtools.Call(bounded, t.Session, cdppage.Navigate, cdppage.NavigateParams{URL: address})
	switch {
	case errors.Is(err, ErrNoAnswer):
		w.Update(func() { w.stopLoadingLocked(t) })
		return Refuse("the server did not answer in %s", w.Limits.Load)
	case devtools.IsRefusal(err):
		w.Update(func() { t.navigation = nil })
		return Refuse("Chrome does not take that address")
	case err != nil && !errors.Is(err, ErrInterrupted):
		return err
	case err == nil && (reply.IsDownload || reply.LoaderID == ""): // No new document comes.
		w.Update(func() {
			t.navigation = nil
			if reply.IsDownload && t.downloaded.Before(began) {
				t.requests.expectNavigation(t.MainFrameID()) // Chrome announces the download a moment later.
			}
		})
	}
	if err := w.awaitDocument(ctx); err != nil {
		return err
	}
	if failure := Read(w, func() string { return t.requests.failure }); failure != "" {
		return Refuse("the page did not load (%s)", failure)
	}
	return nil
}

func (w *Window) stopLoadingLocked(t *Tab) {
	w.Left.Publish(Leaving{Tab: t, CutOff: true})
	devtools.Send(t.Session, cdppage.StopLoading, Empty{})
	t.navigation = nil
}

// Travel goes back or forward in the tab's history.
func (t *Tab) Travel(ctx context.Context, by int64) error {
	history, err := devtools.Call(ctx, t.Session, cdppage.GetNavigationHistory, Empty{})
	if err != nil {
		return err
	}
	to := history.CurrentIndex + by
	switch {
	case to >= int64(len(history.Entries)):
		return Refuse("this tab has no page to go forward to")
	case to < 0 || (to == 0 && history.Entries[0].URL == Blank):
		return Refuse("this tab has no page to go back to")
	}
	t.window.Update(func() { t.requests.expectNavigation(t.MainFrameID()) })
	return Delivered(devtools.Send(t.Session, cdppage.NavigateToHistoryEntry,
		cdppage.NavigateToHistoryEntryParams{EntryID: history.Entries[to].ID}).Err(ctx))
}

// Reload loads the page again, unless that would send a form again.
func (t *Tab) Reload(ctx context.Context) error {
	if Read(t.window, func() bool { return t.posted }) {
		return Refuse("not reloaded: this page is the answer to a form, which would be sent again; open it with `goto`, or go back and submit anew")
	}
	t.window.Update(func() { t.requests.expectNavigation(t.MainFrameID()) })
	return Delivered(devtools.Send(t.Session, cdppage.Reload, cdppage.ReloadParams{}).Err(ctx))
}
