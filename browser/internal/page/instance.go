package page

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/fovea-agent/fovea/browser/internal/chrome"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// traceInterval is how often a frame that nobody knows yet is looked for.
const traceInterval = 2 * time.Millisecond

// Instance is one Chrome and the Windows in it. Chrome reports the new tabs, downloads and held
// requests of all its contexts to one session, so each is passed on to the Window that it belongs to.
type Instance struct {
	*chrome.Chrome
	Root devtools.Session
	// IsPooled is set if each Window has a context. Otherwise there is one, in Chrome's own profile.
	IsPooled bool
	limits   Limits

	// mu is taken after a Window's, never before.
	mu sync.Mutex
	// members holds how much each Window needs Root to intercept.
	members map[*Window]Coverage
}

// Launch is all that decides which Chrome a Window can be in: a running one's address, or how to start one.
type Launch struct {
	chrome.Options
	CDP string
}

func openInstance(ctx context.Context, how Launch, limits Limits, isPooled bool) (_ *Instance, err error) {
	i := &Instance{IsPooled: isPooled, limits: limits, members: map[*Window]Coverage{}}
	if how.CDP != "" {
		i.Chrome, err = chrome.Attach(ctx, how.CDP)
	} else {
		i.Chrome, err = chrome.Start(ctx, how.Options)
	}
	if err != nil {
		return nil, err
	}
	i.Root = i.Conn.Session("")
	i.Conn.OnMalformed(func(err error) {
		i.tellAll(func(w *Window) { w.noteProblem("protocol", err.Error(), "") })
	})
	i.followTargets()
	i.followDownloads()
	i.followRequests()

	ctx, cancel := context.WithTimeout(ctx, limits.Start)
	defer cancel()
	// Chrome holds each new tab until it is set up, so that its first script and request are seen.
	if err := autoAttach(i.Root, target.Filter{{Type: "page"}}).Err(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("preparing Chrome: %w", err), i.Stop())
	}
	return i, nil
}

func autoAttach(s devtools.Session, kinds target.Filter) devtools.Pending[Empty] {
	return devtools.Send(s, target.SetAutoAttach, target.SetAutoAttachParams{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: kinds,
	})
}

func (i *Instance) closeTarget(id target.ID) {
	devtools.Send(i.Root, target.CloseTarget, target.CloseTargetParams{TargetID: id})
}

func (i *Instance) describeTarget(id target.ID) devtools.Pending[target.GetTargetInfoResult] {
	return devtools.Send(i.Root, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: id})
}

func (i *Instance) join(w *Window) {
	w.Chrome = i
	i.mu.Lock()
	defer i.mu.Unlock()
	i.members[w] = NoRequests
}

func (i *Instance) leave(w *Window) {
	i.mu.Lock()
	defer i.mu.Unlock()
	delete(i.members, w)
}

func (i *Instance) windows() []*Window {
	i.mu.Lock()
	defer i.mu.Unlock()
	return slices.Collect(maps.Keys(i.members))
}

// owner returns the Window that owns something, or nil. owns is called under that Window's lock.
func (i *Instance) owner(owns func(*Window) bool) *Window {
	for _, w := range i.windows() {
		if !i.IsPooled || Read(w, func() bool { return owns(w) }) {
			return w
		}
	}
	return nil
}

func (i *Instance) ownerOfTarget(info *target.Info) *Window {
	return i.owner(func(w *Window) bool { return w.Context == info.BrowserContextID })
}

func (i *Instance) ownerOfFrame(id cdp.FrameID) *Window {
	return i.owner(func(w *Window) bool { return w.hasHad(id) })
}

func (w *Window) hasHad(id cdp.FrameID) bool {
	return w.frameIDs.Get(id) || w.TabShowingLocked(id) != nil
}

// tellAll is for events that name what only their Window knows.
func (i *Instance) tellAll(handle func(*Window)) {
	for _, w := range i.windows() {
		w.Update(func() { handle(w) })
	}
}

func (i *Instance) followTargets() {
	devtools.On(i.Root, target.AttachedToTarget, func(e target.EventAttachedToTarget) {
		switch w := i.ownerOfTarget(e.TargetInfo); {
		case !chrome.IsTab(e.TargetInfo):
			devtools.Send(i.Conn.Session(e.SessionID), runtime.RunIfWaitingForDebugger, Empty{})
		case w == nil || e.TargetInfo.Subtype != "":
			i.release(e)
		default:
			w.Update(func() { w.tabAttached(e) })
		}
	})
	devtools.On(i.Root, target.DetachedFromTarget, func(e target.EventDetachedFromTarget) {
		i.Conn.Session(e.SessionID).Forget()
		i.tellAll(func(w *Window) { w.tabDetached(e.SessionID) })
	})
}

// release lets a tab that is none of ours run by itself.
func (i *Instance) release(e target.EventAttachedToTarget) {
	devtools.Send(i.Conn.Session(e.SessionID), runtime.RunIfWaitingForDebugger, Empty{})
	devtools.Send(i.Root, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: e.SessionID})
}

func (i *Instance) followDownloads() {
	devtools.On(i.Root, cdpbrowser.DownloadWillBegin, func(e cdpbrowser.EventDownloadWillBegin) {
		if w := i.ownerOfFrame(e.FrameID); w != nil {
			w.Update(func() { w.downloadBegan(e) })
		} else if !i.Attached { // No limit would hold for it.
			i.tellAll(func(w *Window) { w.CancelDownload(e.GUID) })
		}
	})
	devtools.On(i.Root, cdpbrowser.DownloadProgress, func(e cdpbrowser.EventDownloadProgress) {
		i.tellAll(func(w *Window) { w.DownloadProgressed.Publish(e) })
	})
}

func (w *Window) downloadBegan(e cdpbrowser.EventDownloadWillBegin) {
	if w.Chrome.Attached && !w.hasHad(e.FrameID) {
		return
	}
	if t := w.TabShowingLocked(e.FrameID); t != nil {
		t.requests.navigationStarted(e.FrameID)
	}
	// It may be the work of a popup that has gone again.
	for _, t := range w.tabs {
		t.downloaded = time.Now()
	}
	w.downloadsIn.Put(e.FrameID, w.downloadsIn.Get(e.FrameID)+1)
	w.DownloadBegan.Publish(e)
}

// AwaitDownload runs what makes a frame begin one, and returns once Chrome has. The frame may be that of a page aside.
func (w *Window) AwaitDownload(ctx context.Context, frame cdp.FrameID, begin func() error) error {
	var before int
	w.Update(func() {
		w.frameIDs.Put(frame, true)
		before = w.downloadsIn.Get(frame)
	})
	if err := begin(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, w.Limits.Answer, Refuse("not saved: Chrome began no download of it"))
	defer cancel()
	return w.Await(ctx, func() bool { return w.downloadsIn.Get(frame) > before })
}

// CancelDownload has Chrome end one. It needs no lock, and takes none.
func (w *Window) CancelDownload(id string) {
	devtools.Send(w.Chrome.Root, cdpbrowser.CancelDownload, cdpbrowser.CancelDownloadParams{GUID: id, BrowserContextID: w.Context})
}

func (i *Instance) followRequests() {
	devtools.On(i.Root, fetch.RequestPaused, func(e fetch.EventRequestPaused) {
		paused := PausedRequest{e, i.Root}
		i.route(e.FrameID, func(w *Window) { w.Paused.Publish(paused) }, func() {
			// In a Chrome of our own, a write that no Window can judge does not leave.
			if i.Attached || OnlyReads(e.Request.Method) {
				paused.Continue(false)
			} else {
				paused.Fail(network.ErrorReasonAborted)
			}
		})
	})
	devtools.On(i.Root, fetch.AuthRequired, func(e fetch.EventAuthRequired) {
		i.route(e.FrameID, func(w *Window) { w.challenged(i.Root, e) }, func() {
			challenge{session: i.Root, request: e.RequestID}.answer(false, "")
		})
	})
}

// route has a frame's Window handle a held request, and calls ownerless if there is none.
func (i *Instance) route(id cdp.FrameID, handle func(*Window), ownerless func()) {
	deliver := func(w *Window) {
		if w == nil {
			ownerless()
			return
		}
		w.Update(func() { handle(w) })
	}
	// Of a running Chrome, Root holds only pages, and ours are known before they load.
	if w := i.ownerOfFrame(id); w != nil || i.Attached || !i.IsPooled {
		deliver(w)
		return
	}
	go func() { deliver(i.trace(id)) }()
}

// trace finds the Window of a service or shared worker, whose requests bear its target's id, or of a
// frame whose first request has overtaken the news of it.
func (i *Instance) trace(id cdp.FrameID) *Window {
	ctx, cancel := context.WithTimeout(context.Background(), i.limits.Answer)
	defer cancel()
	about, err := i.describeTarget(target.ID(id)).Wait(ctx)
	if err == nil {
		return i.ownerOfTarget(about.TargetInfo)
	}
	for ; devtools.IsRefusal(err) && ctx.Err() == nil && len(i.windows()) > 0; time.Sleep(traceInterval) {
		if w := i.ownerOfFrame(id); w != nil {
			return w
		}
	}
	return nil
}

// cover has Root hold what a Window needs held, and no less than any other does.
func (i *Instance) cover(w *Window, need Coverage) devtools.Pending[Empty] {
	i.mu.Lock()
	defer i.mu.Unlock()
	if _, isMember := i.members[w]; isMember {
		i.members[w] = need
	}
	for _, other := range i.members {
		need = max(need, other)
	}
	return need.enable(i.Root)
}
