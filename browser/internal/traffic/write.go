package traffic

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"golang.org/x/net/publicsuffix"

	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/internal/proxy"
)

// The functions of watch.js through which the page's own timers run, and its beacons.
const (
	asideFunction  = "foveaAside"
	beaconFunction = "foveaBeacon"
)

// Write follows a request that may change a site: held if writes are guarded, then sent, then answered.
//
// Chrome tells of it twice, in either order. Its page announces it, with the script that made it and
// later its last answer. Interception pauses it, also a worker's, and then its first answer.
type Write struct {
	id       network.RequestID
	pausedID fetch.RequestID
	tab      *page.Tab
	frame    cdp.FrameID
	loader   cdp.LoaderID
	// name is its method and path, fit for a message, and host that of its latest hop.
	name, host string
	request    Request
	action     Action
	content
	// scans counts the searches of its body that have begun, and scanned is the latest that has ended.
	scans, scanned int
	// callSite names the page's code that made it.
	callSite string
	// isTraced is set once it is both announced and scanned, and so has its final Class.
	isAnnounced, isTraced, isHeld bool

	watch *proxy.Watch

	first, last Answer
	// isConcluded is set once its last answer has been acted on, and isClosed once it cannot fail a run.
	isConcluded, isClosed bool
}

func (w *Write) class() Class { return Classify(w.request, w.action) }

func (w *Write) isScanned() bool { return w.scanned == w.scans }

// isOpenSubmit reports whether it is a submit that has failed or may yet.
func (w *Write) isOpenSubmit() bool { return !w.isClosed && w.class() == Submit }

// needsScript reports whether only its page can say if it is the action's work.
func (w *Write) needsScript() bool {
	routine := w.request
	routine.IsRoutine = true
	return !w.isTraced && Classify(routine, w.action).isWork() != w.class().isWork()
}

func (w *Write) announce(t *page.Tab, e network.EventRequestWillBeSent) {
	w.isAnnounced, w.tab, w.loader = true, t, e.LoaderID
	if e.Initiator == nil || e.Initiator.Stack == nil {
		return
	}
	for _, call := range e.Initiator.Stack.CallFrames {
		w.request.IsRoutine = w.request.IsRoutine || call.FunctionName == asideFunction
		w.request.IsBeacon = w.request.IsBeacon || call.FunctionName == beaconFunction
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

// repairs reports whether the success of w puts an earlier submit right.
func (w *Write) repairs(old *Write) bool {
	isSubmit := w.class() == Submit
	hasItsFields := !slices.ContainsFunc(old.fields, func(name string) bool { return !slices.Contains(w.fields, name) })
	switch {
	case !old.isOpenSubmit() || w.request.Type == network.ResourceTypePing:
		return false
	case w.endpoint == old.endpoint: // A heartbeat to the same address has other fields than the site's own retry.
		return w.request.URL.Path == old.request.URL.Path && (isSubmit || hasItsFields)
	}
	return isSubmit && len(old.fields) > 0 && hasItsFields && Judge(old.last) == Invalid
}

// siteOf returns the registered domain of a host, or the host itself if it has none.
func siteOf(host string) string {
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return site
	}
	return host
}
