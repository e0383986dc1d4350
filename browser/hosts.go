package browser

import (
	"errors"
	"net"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/gate"
)

// pageSchemes are those on which a tab may be. Beside the web's, they are a page's own blank and
// generated documents, Chrome's error page and its PDF viewer.
var pageSchemes = []string{"http", "https", "about", "blob", "chrome-error", "chrome-extension"}

// reach is what is known of the hosts that could not be reached.
type reach struct {
	// failures holds why each host's last connection failed.
	failures map[string]error
	named    map[string]bool
}

// openGate routes Chrome's connections through the host rules, if there are any, and returns
// the address of the proxy that does it.
func (b *Browser) openGate() (proxy string, err error) {
	if b.options.CDP != "" || (!b.options.Hosts.Restricts() && b.options.Proxy == "") {
		return "", nil
	}
	b.gate, err = gate.Open(b.options.Hosts, b.options.Proxy, func(host string, err error) {
		b.update(func() { b.unreachedLocked(host, err) })
	})
	if err != nil {
		return "", err
	}
	return b.gate.URL(), nil
}

func (b *Browser) closeGate() {
	if b.gate != nil {
		b.gate.Close()
	}
}

func (b *Browser) unreachedLocked(host string, err error) {
	r := &b.reach
	if r.failures == nil || len(r.failures) > mostAddresses {
		*r = reach{failures: map[string]error{}, named: map[string]bool{}}
	}
	r.failures[host] = err
	if blocked, ok := errors.AsType[*guard.Blocked](err); ok && !r.named[host] {
		r.named[host] = b.events.Add(event.Event{Kind: event.HostBlocked, Subject: b.quote(host, 260), Detail: b.quote(blocked.Error(), 400)})
	}
}

// causeLocked says why a request to a host failed. Of a connection that we refused or could not
// make, Chrome knows only that.
func (b *Browser) causeLocked(host, chromeSays string) string {
	err := b.reach.failures[host]
	isOurs := slices.ContainsFunc([]string{"SOCKS", "TUNNEL", "PROXY", "EMPTY_RESPONSE", "BLOCKED_BY_CLIENT"},
		func(word string) bool { return strings.Contains(chromeSays, word) })
	if err == nil || !isOurs {
		return b.quote(chromeSays, 80)
	}
	if blocked, ok := errors.AsType[*guard.Blocked](err); ok {
		err = blocked
	} else if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return b.quote(lookup.Name+": "+lookup.Err, 200) // The rest names the machine's resolver.
	}
	return b.quote(err.Error(), 400)
}

// followRefusedLinks hears of the links that js/inspect kept from Chrome.
func (b *Browser) followRefusedLinks(s devtools.Session) {
	const binding = "foveaRefused"
	on(b, s, runtime.BindingCalled, func(e runtime.EventBindingCalled) {
		if e.Name == binding {
			b.admitsSchemeLocked(e.Payload)
		}
	})
	devtools.Send(s, runtime.AddBinding, runtime.AddBindingParams{Name: binding, ExecutionContextName: ownWorldName})
}

func schemeOf(address string) string {
	scheme, _, _ := strings.Cut(address, ":")
	return strings.ToLower(scheme)
}

// admitsSchemeLocked reports whether a tab may be on an address, and tells the model if not.
func (b *Browser) admitsSchemeLocked(address string) bool {
	if address == "" || slices.Contains(pageSchemes, schemeOf(address)) {
		return true
	}
	b.events.Add(event.Event{Kind: event.NotOpened, Subject: b.quote(address, 100)})
	return false
}
