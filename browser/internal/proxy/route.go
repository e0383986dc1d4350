package proxy

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	// connectLimit bounds each step of opening a connection.
	connectLimit = 30 * time.Second
	// lookupLimit bounds a lookup that only informs the rules. Behind a proxy there may be no
	// name service at all.
	lookupLimit = 3 * time.Second
)

// router decides whether and how a connection leaves.
type router struct {
	rules     Rules
	proxyFor  proxyChooser
	onFailure func(host string, err error)
	watches   watches
	// afar holds each open *link to another machine.
	afar sync.Map

	// mu is held while the start is looked up, so that no address is judged before it is known.
	mu         sync.Mutex
	startHost  string
	startNoted bool
}

// dial opens a connection to target's host and port, through its proxy if it has one.
func (r *router) dial(ctx context.Context, target *url.URL) (net.Conn, error) {
	via, err := r.admitProxied(ctx, target)
	if err != nil {
		return nil, err
	}
	if via == nil {
		return r.dialDirect(ctx, target.Host)
	}
	conn, err := dialThrough(ctx, via, target.Host)
	if err != nil {
		return nil, proxyError(via, err)
	}
	return conn, nil
}

// dialDirect checks each address just before connecting to it, so a name cannot change its
// answer between the check and the connection.
func (r *router) dialDirect(ctx context.Context, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	if err := r.admit(ctx, host); err != nil {
		return nil, err
	}
	dialer := net.Dialer{Timeout: connectLimit, Control: func(_, resolved string, _ syscall.RawConn) error {
		peer, err := netip.ParseAddrPort(resolved)
		if err != nil {
			return err
		}
		return r.rules.CheckPeer(host, peer)
	}}
	if !isLocalhost(host) {
		return dialer.DialContext(ctx, "tcp", address)
	}
	for _, loopback := range loopbacks {
		conn, dialErr := dialer.DialContext(ctx, "tcp", net.JoinHostPort(loopback.String(), port))
		if dialErr == nil {
			return conn, nil
		}
		err = cmp.Or(err, dialErr)
	}
	return nil, err
}

// admitProxied returns target's proxy if the rules let target through, or nil if it has none
// and is left to dialDirect. The proxy does its own lookup, so checking what ours gives is the
// most that can be done.
func (r *router) admitProxied(ctx context.Context, target *url.URL) (*url.URL, error) {
	via, err := r.proxyFor(target)
	host := target.Hostname()
	if needsLookup := net.ParseIP(host) == nil && !isLocalhost(host); via == nil || needsLookup && !r.rules.Restricts() {
		return via, err
	}
	if err := r.admit(ctx, host); err != nil {
		return nil, err
	}
	port, err := strconv.ParseUint(cmp.Or(target.Port(), "80"), 10, 16) // A tunnel always names its port.
	if err != nil {
		return nil, err
	}
	for _, address := range lookUp(ctx, host) {
		if err := r.rules.CheckPeer(host, netip.AddrPortFrom(address, uint16(port))); err != nil {
			return nil, err
		}
	}
	return via, nil
}

// admit checks a name before it is looked up, since a lookup already carries it outside. The
// start host's first answer tells the rules where the run began.
func (r *router) admit(ctx context.Context, host string) error {
	if err := r.rules.CheckHost(host); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if !strings.EqualFold(host, r.startHost) || r.startNoted {
		return nil
	}
	if addresses := lookUp(ctx, host); len(addresses) > 0 {
		// A public site must not open the private network by listing a private address as well.
		public := slices.IndexFunc(addresses, func(a netip.Addr) bool { return a.IsGlobalUnicast() && !a.IsPrivate() })
		r.rules.NoteStart(addresses[max(public, 0)])
		r.startNoted = true
	}
	return nil
}

// report passes on a failure, unless Chrome or this proxy gave up first.
func (r *router) report(ctx context.Context, target *url.URL, err error) {
	if ctx.Err() != nil {
		return
	}
	r.watches.unreached(target)
	r.onFailure(target.Hostname(), err)
}

var loopbacks = []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}

// isLocalhost reports whether Chrome would take host for loopback without asking.
func isLocalhost(host string) bool {
	return strings.HasSuffix("."+strings.TrimSuffix(host, "."), ".localhost")
}

// lookUp returns nothing for a name that does not resolve.
func lookUp(ctx context.Context, host string) []netip.Addr {
	if isLocalhost(host) {
		return loopbacks
	}
	ctx, cancel := context.WithTimeout(ctx, lookupLimit)
	defer cancel()
	addresses, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	for i, address := range addresses {
		addresses[i] = address.Unmap()
	}
	return addresses
}
