package traffic

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// side is where a host stands, or the page that makes a request.
type side int

const (
	unknownSide side = iota
	localSide
	publicSide
)

// locals keeps public pages from calling local addresses in a run that may reach both. Chrome would, but takes
// all that comes through a proxy for public (TransportInfoToIPAddressSpace).
//
// Nothing is asked until a public page has been requested. From then on, interception refuses what such a
// page asks of a local host. For what it cannot see, such as a socket or a name that turns out to be local, the
// proxy connects only to the local ports that are in use: by a local page, or by a tab that went there.
type locals struct {
	window *page.Window
	// resolved holds the side of each name that has been connected to. One that has been on both is in mixed.
	resolved map[string]side
	mixed    map[string]bool
	// shown are the hosts of all documents that may be public. A service worker outlives its page, so none is dropped.
	shown map[string]bool
	// coming holds the host of the last document that each frame has asked for.
	coming page.Recent[cdp.FrameID, string]
	owners page.Recent[cdp.FrameID, frameOwner]
	// inUse is by host and port.
	inUse page.Recent[string, bool]
}

type frameOwner struct {
	tab    *page.Tab
	parent cdp.FrameID
}

func newLocals(w *page.Window) *locals {
	l := &locals{window: w, resolved: map[string]side{}, mixed: map[string]bool{}, shown: map[string]bool{}}
	w.Attached.Subscribe(l.follow)
	return l
}

// sideOf takes a page's name for public until it is known to be local.
func (l *locals) sideOf(host string) side {
	switch {
	case host == "":
		return unknownSide
	case guard.IsLocalHost(host), l.window.Hosts.IsStart(host), l.resolved[host] == localSide && !l.mixed[host]:
		return localSide
	}
	return publicSide
}

func (l *locals) hasShownPublicPage() bool {
	for host := range l.shown {
		if l.sideOf(host) == publicSide {
			return true
		}
	}
	return false
}

func endpointOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	usual := "80"
	if parsed.Scheme == "https" || parsed.Scheme == "wss" {
		usual = "443"
	}
	return net.JoinHostPort(parsed.Hostname(), cmp.Or(parsed.Port(), usual))
}

// checkPeer is asked by the proxy before each connection.
func (l *locals) checkPeer(host string, peer netip.AddrPort) error {
	w, endpoint, at := l.window, net.JoinHostPort(host, strconv.Itoa(int(peer.Port()))), publicSide
	if !w.Hosts.OpensLocalNetwork() {
		return nil
	}
	if guard.IsLocalHost(peer.Addr().String()) {
		at = localSide
	}
	isOpen := at == publicSide
	w.Update(func() {
		if l.resolved[host] != unknownSide && l.resolved[host] != at {
			l.mixed[host] = true
		}
		if l.resolved[host] = at; !l.hasShownPublicPage() {
			l.inUse.Put(endpoint, true)
			isOpen = true
		}
	})
	if isOpen {
		return nil
	}
	// A page tells of its socket by another way than it connects, which may be the slower.
	ctx, cancel := context.WithTimeout(w.Life(), page.Read(w, func() page.Limits { return w.Limits }).Frame)
	defer cancel()
	if w.Await(ctx, func() bool { return l.inUse.Get(endpoint) && (!l.mixed[host] || w.Hosts.IsStart(host)) }) != nil {
		return &guard.Blocked{Host: host, ByPublicPage: true}
	}
	return nil
}

func (l *locals) follow(a page.Attachment) {
	page.On(l.window, a.Session, cdppage.FrameAttached, func(e cdppage.EventFrameAttached) {
		l.owners.Put(e.FrameID, frameOwner{a.Tab, e.ParentFrameID})
	})
	// A socket names no frame. But a frame of another site and a worker each have a session of their own.
	page.On(l.window, a.Session, network.WebSocketCreated, func(e network.EventWebSocketCreated) {
		if a.Session == a.Tab.Session && l.sideOf(page.HostOf(a.Tab.OriginLocked(a.Tab.MainFrameID()))) == localSide {
			l.inUse.Put(endpointOf(e.URL), true)
		}
	})
}

// caller is what is known of who makes a request. A page can withhold its headers, but cannot put another host into them.
type caller struct {
	// named is by the Origin or the Referer, frame by its frame's document, and coming by the one that this last asked for.
	named, frame, coming side
	// isEarly is set for the document of a frame that its page has yet to tell of.
	isEarly bool
}

// side is not sure between two documents of a frame, since a request may be paused before its document has been told of.
func (c caller) side() (_ side, isSure bool) {
	if c.named == localSide {
		return localSide, true
	}
	return cmp.Or(c.frame, c.coming, c.named), !c.isEarly && (c.frame == c.coming || c.frame == unknownSide || c.coming == unknownSide)
}

func (l *locals) callerOf(r page.PausedRequest) (c caller) {
	for _, name := range []string{"Origin", "Referer"} {
		address, _ := r.Request.Headers[name].(string)
		c.named = cmp.Or(c.named, l.sideOf(page.HostOf(address)))
	}
	at := l.owners.Get(r.FrameID)
	t := cmp.Or(l.window.TabShowingLocked(r.FrameID), at.tab)
	frame, isDocument := r.FrameID, r.ResourceType == network.ResourceTypeDocument
	switch {
	case t == nil:
		c.isEarly = isDocument
		return c
	case isDocument && frame == t.MainFrameID(): // Chrome too lets a tab go anywhere, as a login on another site must on its way back.
		return caller{named: localSide}
	case isDocument:
		frame = cmp.Or(at.parent, t.MainFrameID())
	}
	// A frame that has neither a host nor an address was written by its parent.
	for ; frame != "" && cmp.Or(c.frame, c.coming) == unknownSide; frame = l.owners.Get(frame).parent {
		c.frame, c.coming = l.sideOf(page.HostOf(t.OriginLocked(frame))), l.sideOf(l.coming.Get(frame))
	}
	return c
}

// noteDocument reports whether a request is for a page that may be public, whose requests must then all be paused.
func (l *locals) noteDocument(r page.PausedRequest) bool {
	host := page.HostOf(r.Request.URL)
	if r.ResourceType != network.ResourceTypeDocument || host == "" {
		return false
	}
	if l.coming.Put(r.FrameID, host); l.sideOf(host) != publicSide {
		return false
	}
	l.shown[host] = true
	return true
}

// admit calls then, under the lock, with why a request must not leave, or nil.
func (l *locals) admit(r page.PausedRequest, then func(error)) {
	w, host := l.window, page.HostOf(r.Request.URL)
	if !strings.HasPrefix(r.Request.URL, "http") || !l.hasShownPublicPage() {
		l.inUse.Put(endpointOf(r.Request.URL), true)
		then(nil)
		return
	}
	isLocal := l.sideOf(host) == localSide || l.resolved[host] == localSide
	isSure := func() bool {
		_, is := l.callerOf(r).side()
		return is
	}
	decide := func() {
		switch from, _ := l.callerOf(r).side(); {
		case from == localSide:
			l.inUse.Put(endpointOf(r.Request.URL), true)
		case from == publicSide && isLocal:
			then(&guard.Blocked{Host: host, ByPublicPage: true})
			return
		}
		then(nil)
	}
	if isSure() || l.resolved[host] == publicSide {
		decide()
		return
	}
	ctx, cancel := context.WithTimeout(w.Life(), w.Limits.Frame)
	go func() {
		defer cancel()
		_ = w.Await(ctx, isSure) // Then the frame has kept its document.
		w.Update(decide)
	}()
}
