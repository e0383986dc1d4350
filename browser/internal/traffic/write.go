package traffic

import (
	"cmp"
	"fmt"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"golang.org/x/net/publicsuffix"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/internal/proxy"
)

// The functions of watch.js through which the page's own timers run, its beacons, the requests that
// a text field has caused, and those that a press has delayed.
const (
	asideFunction  = "foveaAside"
	beaconFunction = "foveaBeacon"
	fieldFunction  = "foveaField"
	lateFunction   = "foveaLate"
)

// Write follows a request that may change a site: held if writes are guarded, then sent, then answered.
//
// Chrome tells of it twice, in either order. Its page announces it, with the script that made it and
// later its last answer. Interception pauses it, also a worker's, and then its first answer.
type Write struct {
	id       network.RequestID
	pausedID fetch.RequestID
	tab      *page.Tab
	// session has announced it.
	session devtools.Session
	frame   cdp.FrameID
	loader  cdp.LoaderID
	// name is its method and path, fit for a message, and host that of its latest hop.
	name, host string
	// began is by its page's clock, as interception may tell of it ahead of the page's earlier news.
	began   cdp.MonotonicTime
	request Request
	action  Action
	// turn numbers its action, and entries counts those up to it that entered a value.
	turn, entries int
	// isOfField is set if an entry caused it, or leaving a field. isLate means that this or a press did
	// so by the page's own account, perhaps long ago.
	isOfField, isLate bool
	// hasPaid is set once it has been set against the debts.
	hasPaid bool
	content
	// carried are the entered values and files that it holds.
	carried []string
	exchange
	// scans counts the searches of its body that have begun, and scanned is the latest that has ended.
	scans, scanned int
	// callSite names the page's code that made it.
	callSite string
	// isTraced is set once it is both announced and scanned, and so has its final Class.
	isAnnounced, isTraced, isHeld bool

	// watch is the proxy's, once it has been let go with a permit.
	watch        *proxy.Watch
	failedUnheld bool

	first, last Answer
	// isUnread is set while the body of its answer is being read, and isOverdue once it was waited for in vain.
	isUnread, isOverdue bool
	// isCutOff is set if that body ended early, so that its status stands for lack of more.
	isCutOff bool
	reading  reading
	// standing is 0 until it has ended, and told is the event that stands for that.
	standing Standing
	told     event.Kind
	// keepsStanding is set once it has been forgotten, or a write without which it would count.
	keepsStanding bool
	// isExcused is set once it cannot fail a run.
	isExcused bool
}

func (w *Write) isDocument() bool { return w.request.Type == network.ResourceTypeDocument }

func (w *Write) outcome() Outcome {
	if w.isUnread {
		return Pending
	}
	return Judge(w.last)
}

// standingAmong weighs it anew each time, since what is known of the others comes in pieces.
func (w *Write) standingAmong(all []*Write) Standing {
	if w.keepsStanding {
		return w.standing
	}
	return weigh(all, w)
}

func (w *Write) class() Class { return Classify(w.request, w.action) }

func (w *Write) isScanned() bool { return w.scanned == w.scans }

// isOpenSubmit reports whether it is a submit that has failed or may yet.
func (w *Write) isOpenSubmit() bool {
	return !w.isExcused && w.class() == Submit && (w.standing == 0 || w.standing.counts())
}

// needsScript reports whether only its page can say if it is the action's work.
func (w *Write) needsScript() bool {
	routine := w.request
	routine.IsRoutine = true
	return !w.isTraced && Classify(routine, w.action).isWork() != w.class().isWork()
}

func (w *Write) announce(a page.Attachment, e network.EventRequestWillBeSent) {
	w.isAnnounced, w.tab, w.session, w.loader = true, a.Tab, a.Session, e.LoaderID
	w.began = e.Timestamp
	if e.Initiator == nil || e.Initiator.Stack == nil {
		return
	}
	for _, call := range e.Initiator.Stack.CallFrames {
		w.request.IsRoutine = w.request.IsRoutine || call.FunctionName == asideFunction
		w.request.IsBeacon = w.request.IsBeacon || call.FunctionName == beaconFunction
		w.isOfField = w.isOfField || call.FunctionName == fieldFunction
		w.isLate = w.isLate || call.FunctionName == fieldFunction || call.FunctionName == lateFunction
		if call.URL != "" { // Our own scripts have no address.
			w.callSite += fmt.Sprintf(" %d:%d", call.LineNumber, call.ColumnNumber)
		}
	}
}

// end gives it its last answer, unless it has one. What is held may still leave, and get a first.
func (w *Write) end(a Answer) {
	w.last = cmp.Or(w.last, a)
	if !w.isHeld {
		w.first = cmp.Or(w.first, a)
	}
}

// siteOf returns the registered domain of a host, or the host itself if it has none.
func siteOf(host string) string {
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return site
	}
	return host
}
