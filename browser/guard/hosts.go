package guard

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"sync/atomic"
)

// Blocked is the error for a refused host or address.
type Blocked struct {
	// Host is the refused host, spelled as --allow takes it. It is empty if Scheme or Port is set.
	Host string
	// Private says that the host was refused for being local or private.
	Private bool
	// ByPublicPage says that it is local, and open to the run but not to the page that asked.
	ByPublicPage bool
	// Scheme is set when the address is of a kind that is never opened, such as "file".
	Scheme string
	// Port is set when that port of this machine is off limits, whatever the host.
	Port int
}

func (b *Blocked) Error() string {
	switch {
	case b.Scheme != "":
		return b.Scheme + ": addresses are always blocked; only http and https pages can be opened"
	case b.Port != 0:
		return fmt.Sprintf("port %d of this machine is always blocked: fovea's own controls are there", b.Port)
	case b.ByPublicPage:
		return fmt.Sprintf("%s is blocked: it is a local or private address, and a public page may have called it; "+
			"to permit it, add --allow %[1]s", b.Host)
	case b.Private:
		return fmt.Sprintf("%s is blocked: it is a local or private address, and this run did not begin on one; "+
			"to permit it, add --allow %[1]s", b.Host)
	}
	return fmt.Sprintf("%s is blocked: it is not an allowed host; to permit it, add --allow %[1]s", b.Host)
}

// cure matches the end of a Blocked's words, even where a bound has cut it short.
var cure = regexp.MustCompile(`; to permit it(, add( --\w*( [^\s)]*[^\s).:;,])?)?)?`)

// WithoutCure takes out of a text the flag that would lift a block. It is for a model, which can give
// no flag and would only try to.
func WithoutCure(text string) string { return cure.ReplaceAllString(text, "") }

// Where a run began.
const (
	unresolved int32 = iota
	onPublicSite
	onPrivateSite
)

// Hosts decides where a run may go. It is safe for concurrent use. A nil *Hosts refuses no
// host, but still refuses schemes other than http and https.
type Hosts struct {
	allow     []pattern
	starts    []string
	offLimits []int
	began     atomic.Int32
}

// NewHosts returns the rules for a run. Each entry of allow is a host, an address (only its
// host counts), or *.example.com for the subdomains of example.com. Ports are ignored. With
// no entries, every public host is allowed.
//
// starts is the start page or, without one, the addresses that the task names ([NamedIn]).
// Their hosts are allowed too. Unless they are private, other private hosts need an entry.
func NewHosts(allow []string, starts ...string) (*Hosts, error) {
	h := &Hosts{}
	for _, entry := range allow {
		p, err := parsePattern(entry)
		if err != nil {
			return nil, fmt.Errorf("--allow: %w", err)
		}
		h.allow = append(h.allow, p)
	}
	for _, start := range starts {
		_, host, err := parseStart(start)
		if err != nil {
			return nil, fmt.Errorf("the start page: %w", err)
		}
		if host != "" {
			h.starts = append(h.starts, host)
		}
	}
	public := slices.DeleteFunc(slices.Clone(h.starts), isPrivateHost)
	switch {
	case len(h.starts) == 0, slices.ContainsFunc(public, isIP):
		h.began.Store(onPublicSite)
	case len(public) == 0:
		h.began.Store(onPrivateSite)
	}
	return h, nil
}

// Forbid puts ports of this machine off limits, whatever is allowed. It is called before any check.
func (h *Hosts) Forbid(ports []int) { h.offLimits = ports }

// NoteStart records the address that the start page's name resolved to. Only the first call
// counts, so a public name cannot turn private later in the run.
func (h *Hosts) NoteStart(addr netip.Addr) {
	switch {
	case h == nil, !addr.IsValid():
	case isPrivateAddr(addr):
		h.began.CompareAndSwap(unresolved, onPrivateSite)
	default:
		h.began.CompareAndSwap(unresolved, onPublicSite)
	}
}

// IsStart reports whether a host is one that the run began on.
func (h *Hosts) IsStart(host string) bool {
	host, err := canonicalHost(host)
	return h != nil && err == nil && slices.Contains(h.starts, host)
}

// Restricts reports whether any rule could refuse a connection.
func (h *Hosts) Restricts() bool { return h.restrictsHosts() || h != nil && len(h.offLimits) > 0 }

// OpensLocalNetwork reports whether a run may reach every public host and every local one.
func (h *Hosts) OpensLocalNetwork() bool { return h != nil && !h.restrictsHosts() }

// IsLocalHost judges a name or an address by its spelling alone.
func IsLocalHost(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return isPrivateAddr(addr)
	}
	host, err := canonicalHost(host)
	return err == nil && isPrivateHost(host)
}

func (h *Hosts) restrictsHosts() bool {
	return h != nil && (len(h.allow) > 0 || h.began.Load() != onPrivateSite)
}

// CheckNavigation judges an address that is about to load as a page.
func (h *Hosts) CheckNavigation(address string) error {
	if isBlank(address) {
		return nil
	}
	_, host, err := webHost(address)
	if err != nil {
		return err
	}
	return h.CheckHost(host)
}

// CheckHost judges a host, with or without a port, before its name is resolved.
func (h *Hosts) CheckHost(host string) error {
	if !h.restrictsHosts() {
		return nil
	}
	host, err := canonicalHost(host)
	switch {
	case err != nil:
		return err
	case h.lists(host), slices.Contains(h.starts, host):
		return nil
	case len(h.allow) > 0:
		return &Blocked{Host: host}
	case isPrivateHost(host):
		return &Blocked{Host: host, Private: true}
	}
	return nil
}

// CheckAddress judges a host together with an address that it resolved to. Until NoteStart,
// a start host may have any address.
func (h *Hosts) CheckAddress(host string, addr netip.Addr) error {
	if err := h.CheckHost(host); err != nil || h == nil {
		return err
	}
	began := h.began.Load()
	if began == onPrivateSite || !isPrivateAddr(addr) {
		return nil
	}
	host, err := canonicalHost(host)
	switch {
	case err != nil:
		return err
	case h.lists(host), slices.Contains(h.starts, host) && (began == unresolved || isPrivateHost(host)):
		return nil
	}
	return &Blocked{Host: host, Private: true}
}

// CheckPeer is CheckPort and CheckAddress.
func (h *Hosts) CheckPeer(host string, peer netip.AddrPort) error {
	return cmp.Or(h.CheckPort(peer), h.CheckAddress(host, peer.Addr().Unmap()))
}

// CheckPort judges where a connection would end. It knows no names, so none can get round it.
func (h *Hosts) CheckPort(peer netip.AddrPort) error {
	if port := int(peer.Port()); h != nil && slices.Contains(h.offLimits, port) && isThisMachine(peer.Addr()) {
		return &Blocked{Port: port}
	}
	return nil
}

func isThisMachine(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	own, err := net.InterfaceAddrs()
	return err != nil || addr.IsLoopback() || addr.IsUnspecified() || slices.ContainsFunc(own, func(a net.Addr) bool {
		network, ok := a.(*net.IPNet)
		return ok && network.IP.Equal(addr.AsSlice())
	})
}

func (h *Hosts) lists(host string) bool {
	return slices.ContainsFunc(h.allow, func(p pattern) bool { return p.matches(host) })
}
