package traffic

import (
	"errors"
	"net"
	"net/netip"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/network"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/internal/proxy"
)

// Hosts holds a browser to the host rules, and knows why a host could not be reached.
type Hosts struct {
	window *page.Window
	proxy  *proxy.Proxy
	// locals is nil without a proxy, where Chrome does its work.
	locals *locals
	// intercepts is set where the rules fall to interception, for lack of a proxy.
	intercepts bool
	// failures holds why each host's last connection failed, and named those that an event has told of.
	failures page.Recent[string, error]
	named    page.Recent[string, bool]
}

func openHosts(w *page.Window, o Options) (h *Hosts, err error) {
	h = &Hosts{window: w, intercepts: o.Attaches && w.Hosts.Restricts()}
	w.Explain = h.explainLocked
	if h.intercepts {
		w.Attached.Subscribe(h.cutPrivateSockets)
	} else if !o.Attaches {
		h.locals = newLocals(w)
		h.proxy, err = proxy.Open(proxyRules{w.Hosts, h.locals}, o.Proxy, func(host string, err error) {
			w.Update(func() { h.unreachedLocked(host, err) })
		})
	}
	return h, err
}

// proxyRules are the run's, and those of its pages.
type proxyRules struct {
	*guard.Hosts
	locals *locals
}

func (r proxyRules) CheckPeer(host string, peer netip.AddrPort) error {
	if err := r.Hosts.CheckPeer(host, peer); err != nil {
		return err
	}
	return r.locals.checkPeer(host, peer)
}

func (h *Hosts) coverage() page.Coverage {
	if h.intercepts {
		return page.AllRequests
	}
	return page.DataRequests
}

// ProxyURL is where Chrome's connections must go, or "".
func (h *Hosts) ProxyURL() string {
	if h.proxy == nil {
		return ""
	}
	return h.proxy.URL()
}

// StartAt names the start page, whose host may be a local one.
func (h *Hosts) StartAt(address string) {
	normal, err := guard.NormalizeURL(address)
	if err != nil {
		return
	}
	if h.window.StartAt(normal); h.proxy != nil {
		h.proxy.StartAt(page.HostOf(normal))
	}
}

// Close ends the proxy.
func (h *Hosts) Close() {
	if h.proxy != nil {
		h.proxy.Close()
	}
}

func (h *Hosts) unreachedLocked(host string, err error) {
	w := h.window
	h.failures.Put(host, err)
	if blocked, ok := errors.AsType[*guard.Blocked](err); ok && !h.named.Get(host) {
		h.named.Put(host, w.EventsLocked().Add(event.Event{Kind: event.HostBlocked, Subject: w.Quote(host, 260), Detail: w.Quote(blocked.Error(), 400)}))
	}
}

// explainLocked says why a request to a host failed. Of a connection that we refused or could not
// make, Chrome knows only that.
func (h *Hosts) explainLocked(host, chromeSays string) string {
	err := h.failures.Get(host)
	isOurs := slices.ContainsFunc([]string{"SOCKS", "TUNNEL", "PROXY", "EMPTY_RESPONSE", "BLOCKED_BY_CLIENT", "MULTIPLE_CONTENT_LENGTH"},
		func(word string) bool { return strings.Contains(chromeSays, word) })
	isOurs = isOurs || chromeSays == string(network.ErrorReasonFailed) || (errors.Is(err, proxy.ErrDropped) && strings.Contains(chromeSays, "SSL"))
	if err == nil || !isOurs {
		return h.window.Quote(chromeSays, 80)
	}
	if blocked, ok := errors.AsType[*guard.Blocked](err); ok {
		err = blocked
	} else if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return h.window.Quote(lookup.Name+": "+lookup.Err, 200) // The rest names the machine's resolver.
	}
	return h.window.Quote(err.Error(), 400)
}

// cutPrivateSockets keeps a session's WebSockets from local and private hosts. Neither interception
// nor Network.setBlockedURLs sees a socket, but Chrome can pretend to be offline for one.
func (h *Hosts) cutPrivateSockets(a page.Attachment) {
	if a.IsWorker {
		devtools.Send(a.Session, network.Enable, page.NetworkReports)
	}
	page.On(h.window, a.Session, network.WebSocketCreated, func(e network.EventWebSocketCreated) {
		if err := h.window.Hosts.CheckNavigation("http" + strings.TrimPrefix(e.URL, "ws")); err != nil {
			h.unreachedLocked(page.HostOf(e.URL), err)
		}
	})
	rule := func(host string, offline bool) *network.Conditions {
		return &network.Conditions{URLPattern: "ws{s}?://" + host + ":*/*", Offline: offline, DownloadThroughput: -1, UploadThroughput: -1}
	}
	// A pattern cannot name a range of addresses, so only names pass: they end in a letter.
	rules := []*network.Conditions{rule("{*.}?localhost", true)}
	for letter := 'a'; letter <= 'z'; letter++ {
		rules = append(rules, rule("*"+string(letter), false))
	}
	rules = append(rules, rule("*", true))
	devtools.Send(a.Session, network.EmulateNetworkConditionsByRule, network.EmulateNetworkConditionsByRuleParams{MatchedNetworkConditions: rules})
}
