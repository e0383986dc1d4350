package browser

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

// instance is one Chrome and the Browsers in it. Chrome reports the new tabs, downloads and held
// requests of all its contexts to one session, so each is passed on to the Browser that it belongs to.
type instance struct {
	*chrome.Chrome
	root  devtools.Session
	about cdpbrowser.GetVersionResult
	// isPooled is set if each Browser has a context. Otherwise there is one, in Chrome's own profile.
	isPooled bool

	// mu is taken after a Browser's, never before.
	mu sync.Mutex
	// guests holds how much each Browser needs root to intercept.
	guests map[*Browser]coverage
}

// launch is all that decides which Chrome a Browser can be in.
type launch struct {
	chrome.Options
	cdp string
}

func openInstance(ctx context.Context, how launch, isPooled bool) (_ *instance, err error) {
	i := &instance{isPooled: isPooled, guests: map[*Browser]coverage{}}
	if how.cdp != "" {
		i.Chrome, err = chrome.Attach(ctx, how.cdp)
	} else {
		i.Chrome, err = chrome.Start(ctx, how.Options)
	}
	if err != nil {
		return nil, err
	}
	i.root = i.Conn.Session("")
	i.followTargets()
	i.followDownloads()
	i.followRequests()

	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	// Chrome holds each new tab until it is set up, so that its first script and request are seen.
	holding := autoAttach(i.root, target.Filter{{Type: "page"}})
	i.about, err = devtools.Call(ctx, i.root, cdpbrowser.GetVersion, empty{})
	if err = errors.Join(err, holding.Err(ctx)); err != nil {
		return nil, errors.Join(fmt.Errorf("preparing Chrome: %w", err), i.Stop())
	}
	return i, nil
}

func (i *instance) join(b *Browser) {
	b.chrome, b.root, b.sockets = i, i.root, i.Sockets(b.context)
	i.mu.Lock()
	defer i.mu.Unlock()
	i.guests[b] = noRequests
}

func (i *instance) leave(b *Browser) {
	i.mu.Lock()
	defer i.mu.Unlock()
	delete(i.guests, b)
}

func (i *instance) browsers() []*Browser {
	i.mu.Lock()
	defer i.mu.Unlock()
	return slices.Collect(maps.Keys(i.guests))
}

// owner returns the Browser that owns something, or nil. owns is called under that Browser's lock.
func (i *instance) owner(owns func(*Browser) bool) *Browser {
	for _, b := range i.browsers() {
		if !i.isPooled || read(b, func() bool { return owns(b) }) {
			return b
		}
	}
	return nil
}

func (i *instance) ownerOfTarget(info *target.Info) *Browser {
	return i.owner(func(b *Browser) bool { return b.context == info.BrowserContextID })
}

func (i *instance) ownerOfFrame(id cdp.FrameID) *Browser {
	return i.owner(func(b *Browser) bool { return b.frameIDs[id] || b.tabShowing(id) != nil })
}

// tellAll is for events that name what only their Browser knows.
func (i *instance) tellAll(handle func(*Browser)) {
	for _, b := range i.browsers() {
		b.update(func() { handle(b) })
	}
}

func (i *instance) followTargets() {
	devtools.On(i.root, target.AttachedToTarget, func(e target.EventAttachedToTarget) {
		switch b := i.ownerOfTarget(e.TargetInfo); {
		case !chrome.IsTab(e.TargetInfo):
			devtools.Send(i.Conn.Session(e.SessionID), runtime.RunIfWaitingForDebugger, empty{})
		case b == nil || e.TargetInfo.Subtype != "":
			i.release(e)
		default:
			b.update(func() { b.tabAttached(e) })
		}
	})
	devtools.On(i.root, target.DetachedFromTarget, func(e target.EventDetachedFromTarget) {
		i.Conn.Session(e.SessionID).Forget()
		i.tellAll(func(b *Browser) { b.tabDetached(e.SessionID) })
	})
}

// release lets a tab that is none of ours run by itself.
func (i *instance) release(e target.EventAttachedToTarget) {
	devtools.Send(i.Conn.Session(e.SessionID), runtime.RunIfWaitingForDebugger, empty{})
	devtools.Send(i.root, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: e.SessionID})
}

func (i *instance) followDownloads() {
	devtools.On(i.root, cdpbrowser.DownloadWillBegin, func(e cdpbrowser.EventDownloadWillBegin) {
		if b := i.ownerOfFrame(e.FrameID); b != nil {
			b.update(func() { b.downloadBegan(e) })
		} else if !i.Attached { // No limit would hold for it.
			i.tellAll(func(b *Browser) { b.abortDownload(e.GUID) })
		}
	})
	devtools.On(i.root, cdpbrowser.DownloadProgress, func(e cdpbrowser.EventDownloadProgress) {
		i.tellAll(func(b *Browser) { b.downloadProgressed(e) })
	})
}

func (i *instance) followRequests() {
	devtools.On(i.root, fetch.RequestPaused, func(e fetch.EventRequestPaused) {
		i.route(e.FrameID, func(b *Browser) { b.requestPaused(i.root, e) }, func() {
			// In a Chrome of our own, a write that no Browser can judge does not leave.
			if i.Attached || onlyReads(e.Request.Method) {
				devtools.Send(i.root, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
			} else {
				devtools.Send(i.root, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonAborted})
			}
		})
	})
	devtools.On(i.root, fetch.AuthRequired, func(e fetch.EventAuthRequired) {
		i.route(e.FrameID, func(b *Browser) { b.challenged(i.root, e) }, func() {
			challenge{session: i.root, request: e.RequestID}.answer(false, "")
		})
	})
}

// route has a frame's Browser handle a held request, and calls ownerless if there is none.
func (i *instance) route(id cdp.FrameID, handle func(*Browser), ownerless func()) {
	deliver := func(b *Browser) {
		if b == nil {
			ownerless()
			return
		}
		b.update(func() { handle(b) })
	}
	// Of a running Chrome, root holds only pages, and ours are known before they load.
	if b := i.ownerOfFrame(id); b != nil || i.Attached || !i.isPooled {
		deliver(b)
		return
	}
	go func() { deliver(i.trace(id)) }()
}

// trace finds the Browser of a service or shared worker, whose requests bear its target's id, or of a
// frame whose first request has overtaken the news of it.
func (i *instance) trace(id cdp.FrameID) *Browser {
	ctx, cancel := context.WithTimeout(context.Background(), answerLimit)
	defer cancel()
	about, err := devtools.Call(ctx, i.root, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: target.ID(id)})
	if err == nil {
		return i.ownerOfTarget(about.TargetInfo)
	}
	for ; devtools.IsRefusal(err) && ctx.Err() == nil; time.Sleep(traceInterval) {
		if b := i.ownerOfFrame(id); b != nil {
			return b
		}
	}
	return nil
}

// cover has root hold what a Browser needs held, and no less than any other does.
func (i *instance) cover(b *Browser, need coverage) devtools.Pending[empty] {
	i.mu.Lock()
	defer i.mu.Unlock()
	if _, isGuest := i.guests[b]; isGuest {
		i.guests[b] = need
	}
	for _, other := range i.guests {
		need = max(need, other)
	}
	return need.enable(i.root)
}
