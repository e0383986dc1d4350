package browser

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// frame is one document of a tab. It is replaced rather than changed, so it can be used
// without the lock.
type frame struct {
	id      cdp.FrameID
	session devtools.Session
	// origin comes from Chrome, so a page cannot lie about it.
	origin string
	// pageWorld runs watch.js, and ownWorld the scripts of js/inspect.
	pageWorld, ownWorld runtime.ExecutionContextDescription
}

// instrument sets up the session of a tab or of an out-of-process frame. It is called from event
// handlers, and so leaves the waiting to its caller.
func (b *Browser) instrument(t *tab, s devtools.Session) devtools.Batch {
	b.followFrames(t, s)
	b.followNavigation(t, s)
	b.followRequests(t, s)
	b.followRefusedLinks(s)
	b.followProblems(s)
	b.followValues(s)
	b.followLines(s)
	b.followFileChoosers(t, s)
	b.followNativeControls(t, s)
	t.display.emulateDevice(s)
	if b.options.Locale != "" {
		// Intl follows Chrome's own language, whose pack may not be installed.
		devtools.Send(s, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: b.options.Locale})
	}
	if !b.options.Clock.IsZero() {
		addScript(s, fmt.Sprintf("(%s)(%d)", clockScript, b.options.Clock.UnixMilli()), "")
	}
	if b.chrome.Attached {
		b.intercept(s)
	}
	devtools.Send(s, page.Enable, page.EnableParams{})
	devtools.Send(s, runtime.Enable, empty{})
	devtools.Send(s, performance.Enable, performance.EnableParams{})
	// Workers are held at their start even if the filter leaves them out, so it leaves out none.
	autoAttach(s, nil)
	return devtools.Batch{addScript(s, b.pageScript(), ""), addScript(s, inspectScript(), ownWorldName)}
}

func (b *Browser) followFrames(t *tab, s devtools.Session) {
	// A frame that has moved to a session of its own may still announce its blank first document here.
	movedOut := map[cdp.FrameID]target.SessionID{}
	drop := func(gone func(*frame) bool) {
		maps.DeleteFunc(t.frames, func(_ cdp.FrameID, f *frame) bool { return gone(f) })
	}
	on(b, s, target.AttachedToTarget, func(e target.EventAttachedToTarget) {
		inner := b.chrome.Conn.Session(e.SessionID)
		t.parents[inner] = s
		if e.TargetInfo.Type == "iframe" {
			movedOut[cdp.FrameID(e.TargetInfo.TargetID)] = e.SessionID
			b.instrument(t, inner)
			on(b, inner, inspector.TargetCrashed, func(inspector.EventTargetCrashed) {
				drop(func(f *frame) bool { return f.session == inner })
			})
		} else if b.chrome.Attached {
			if b.checksRequests() {
				devtools.Send(inner, network.Enable, network.EnableParams{})
			}
			b.intercept(inner)
		}
		devtools.Send(inner, runtime.RunIfWaitingForDebugger, empty{})
	})
	on(b, s, page.FrameAttached, func(e page.EventFrameAttached) { remember(&b.frameIDs, e.FrameID, true) })
	on(b, s, target.DetachedFromTarget, func(e target.EventDetachedFromTarget) {
		maps.DeleteFunc(movedOut, func(_ cdp.FrameID, id target.SessionID) bool { return id == e.SessionID })
		t.forget(b.chrome.Conn.Session(e.SessionID))
	})
	on(b, s, runtime.ExecutionContextCreated, func(e runtime.EventExecutionContextCreated) { t.worldCreated(s, *e.Context, movedOut) })
	on(b, s, runtime.ExecutionContextDestroyed, func(e runtime.EventExecutionContextDestroyed) {
		drop(func(f *frame) bool { return f.pageWorld.UniqueID == e.ExecutionContextUniqueID })
	})
	on(b, s, runtime.ExecutionContextsCleared, func(runtime.EventExecutionContextsCleared) {
		drop(func(f *frame) bool { return f.session == s })
	})
}

// forget drops a session that has ended, with those inside it, whose end Chrome does not report.
func (t *tab) forget(s devtools.Session) {
	s.Forget()
	maps.DeleteFunc(t.frames, func(_ cdp.FrameID, f *frame) bool { return f.session == s })
	delete(t.parents, s)
	for inner, parent := range t.parents {
		if parent == s {
			t.forget(inner)
		}
	}
}

func (t *tab) worldCreated(s devtools.Session, world runtime.ExecutionContextDescription, movedOut map[cdp.FrameID]target.SessionID) {
	var about struct {
		FrameID   cdp.FrameID `json:"frameId"`
		IsDefault bool        `json:"isDefault"`
	}
	if json.Unmarshal(world.AuxData, &about) != nil || movedOut[about.FrameID] != "" || (!about.IsDefault && world.Name != ownWorldName) {
		return
	}
	f := frame{id: about.FrameID, session: s}
	if known := t.frames[f.id]; known != nil && known.session == s {
		f = *known
	}
	if about.IsDefault {
		f.pageWorld, f.origin = world, world.Origin
	} else {
		f.ownWorld = world
	}
	t.frames[f.id] = &f
}

func (f *frame) ready() bool {
	return f != nil && f.pageWorld.UniqueID != "" && f.ownWorld.UniqueID != ""
}

// framesOf lists the tab's documents that can run scripts, the main one first.
func (b *Browser) framesOf(t *tab) []*frame {
	frames := read(b, func() []*frame { return slices.Collect(maps.Values(t.frames)) })
	frames = slices.DeleteFunc(frames, func(f *frame) bool { return !f.ready() })
	slices.SortFunc(frames, func(f, g *frame) int {
		switch t.mainFrameID() {
		case f.id:
			return -1
		case g.id:
			return 1
		}
		return cmp.Compare(f.id, g.id)
	})
	return frames
}

// frameOf returns one of the tab's documents. Between two documents there is none.
func (b *Browser) frameOf(t *tab, id cdp.FrameID) (*frame, error) {
	if f := read(b, func() *frame { return t.frames[id] }); f.ready() {
		return f, nil
	}
	return nil, errInterrupted
}

// navigation is a load of the main frame whose document has not arrived yet.
type navigation struct {
	// loader is empty until Chrome has said that the load began.
	loader cdp.LoaderID
}

// endsWith tells the awaited document from the blank one that a new tab reports late.
func (n *navigation) endsWith(arrived *cdp.Frame) bool {
	return n == nil || n.loader == arrived.LoaderID || (n.loader == "" && arrived.URL != blankPage)
}

func (b *Browser) followNavigation(t *tab, s devtools.Session) {
	on(b, s, page.WindowOpen, func(e page.EventWindowOpen) {
		if schemeOf(e.URL) == "javascript" || b.admitsSchemeLocked(e.URL) {
			b.opening = opening{until: time.Now().Add(openingLimit), address: e.URL, features: e.WindowFeatures}
		}
	})
	// A navigation that is only requested may never start, as when its handler is another program.
	on(b, s, page.FrameRequestedNavigation, func(e page.EventFrameRequestedNavigation) {
		if e.Reason == page.ClientNavigationReasonFormSubmissionGet {
			b.submits.deed.form = e.URL
		}
		switch e.Disposition {
		case page.ClientNavigationDispositionNewTab, page.ClientNavigationDispositionNewWindow:
			b.opening = opening{until: time.Now().Add(openingLimit), address: e.URL}
		default:
			t.requests.expectNavigation(e.FrameID)
		}
	})
	on(b, s, page.FrameStartedNavigating, func(e page.EventFrameStartedNavigating) {
		t.requests.navigationStarted(e.FrameID)
		if e.FrameID == t.mainFrameID() {
			t.navigation = &navigation{loader: e.LoaderID}
		}
	})
	on(b, s, page.FrameStoppedLoading, func(e page.EventFrameStoppedLoading) {
		t.requests.frameLoaded(e.FrameID)
		if e.FrameID == t.mainFrameID() {
			t.navigation = nil
		}
	})
	on(b, s, page.NavigatedWithinDocument, func(e page.EventNavigatedWithinDocument) {
		t.requests.navigationStarted(e.FrameID)
		if e.FrameID == t.mainFrameID() && e.NavigationType != page.NavigatedWithinDocumentNavigationTypeHistoryAPI {
			t.documents++
		}
	})
	on(b, s, page.FrameNavigated, func(e page.EventFrameNavigated) {
		b.submits.abandon(func(w *write) bool {
			return w.tab == t && !w.isDocument && w.loader != e.Frame.LoaderID && (w.frame == e.Frame.ID || e.Frame.ID == t.mainFrameID())
		})
		b.receipt.giveUp(func(d *departure) bool {
			return d.tab == t && (d.paused.FrameID == e.Frame.ID || e.Frame.ID == t.mainFrameID())
		})
		if e.Frame.ID == t.mainFrameID() {
			t.posted = t.requests.documents[network.RequestID(e.Frame.LoaderID)].method == http.MethodPost
			if t.navigation.endsWith(e.Frame) {
				t.navigation = nil
			}
			t.documents++
			t.loaded = t.loaded || e.Frame.URL != blankPage
			t.requests.documentReplaced(e.Frame.LoaderID)
			b.interruptLocked(t)
			b.admitsSchemeLocked(e.Frame.UnreachableURL)
			if !b.admitsSchemeLocked(e.Frame.URL) {
				t.navigation = &navigation{}
				devtools.Send(s, page.Navigate, page.NavigateParams{URL: blankPage})
			}
		}
	})
}
