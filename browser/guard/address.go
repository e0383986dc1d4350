package guard

import (
	"fmt"
	"math"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

// Addresses are read as the URL Standard reads them, which is what Chrome does and net/url
// does not: a rule that saw another host than the browser would be no rule.

const (
	maxHostBytes = 1024
	shownLength  = 100
)

var (
	schemePrefix = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*):`)
	hostAndPort  = regexp.MustCompile(`^[^:/?#]+:\d+([/?#]|$)`)
	portSuffix   = regexp.MustCompile(`:\d*$`)
	domainName   = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)
	endsInNumber = regexp.MustCompile(`(^|\.)(\d+|0x[0-9a-f]*)$`)
	urlInText    = regexp.MustCompile(`(?i)\bhttps?://[^\s<>"'` + "`" + `]+`)

	lineBreaks = strings.NewReplacer("\t", "", "\n", "", "\r", "")
	domains    = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))
)

// splitScheme returns the scheme in lower case, or "" if there is none.
func splitScheme(address string) (scheme, rest string) {
	address = lineBreaks.Replace(strings.TrimFunc(address, func(r rune) bool { return r <= ' ' }))
	match := schemePrefix.FindStringSubmatch(address)
	if match == nil {
		return "", address
	}
	return strings.ToLower(match[1]), address[len(match[0]):]
}

func isWeb(scheme string) bool { return scheme == "http" || scheme == "https" }

// hostIn returns the canonical host of what follows a web address's scheme.
func hostIn(rest string) (string, error) {
	authority := strings.TrimLeft(rest, `/\`)
	if end := strings.IndexAny(authority, `/\?#`); end >= 0 {
		authority = authority[:end]
	}
	return canonicalHost(authority[strings.LastIndex(authority, "@")+1:])
}

// canonicalHost gives one spelling to each host: no port, brackets or final dot, a name in
// lower-case ASCII, and an IP address as netip prints it.
func canonicalHost(host string) (string, error) {
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.Unmap().WithZone("").String(), nil
	}
	name := portSuffix.ReplaceAllString(host, "")
	if strings.HasPrefix(name, "[") && strings.HasSuffix(name, "]") {
		if addr, err := netip.ParseAddr(name[1 : len(name)-1]); err == nil && addr.Is6() {
			return addr.Unmap().WithZone("").String(), nil
		}
	} else if name, ok := asciiName(name); ok {
		if !endsInNumber.MatchString(name) {
			return name, nil
		}
		if addr, ok := parseIPv4(name); ok {
			return addr.String(), nil
		}
	}
	return "", fmt.Errorf("%q is not a host name or an IP address", Line(host, shownLength))
}

func asciiName(name string) (string, bool) {
	name, err := url.PathUnescape(name)
	if err != nil || len(name) > maxHostBytes {
		return "", false
	}
	name, err = domains.ToASCII(strings.ToValidUTF8(name, "\ufffd"))
	name = strings.TrimSuffix(name, ".")
	return name, err == nil && domainName.MatchString(name)
}

// parseIPv4 reads one to four numbers in decimal, octal or hex. The last fills the bytes that are left.
func parseIPv4(name string) (netip.Addr, bool) {
	parts := strings.Split(name, ".")
	if len(parts) > 4 {
		return netip.Addr{}, false
	}
	var ip uint64
	for i, part := range parts {
		base := 10
		if digits, ok := strings.CutPrefix(part, "0x"); ok {
			base, part = 16, "0"+digits
		} else if strings.HasPrefix(part, "0") {
			base = 8
		}
		most, shift := uint64(math.MaxUint8), 24-8*i
		if i == len(parts)-1 {
			most, shift = math.MaxUint32>>(8*i), 0
		}
		n, err := strconv.ParseUint(part, base, 32)
		if err != nil || n > most {
			return netip.Addr{}, false
		}
		ip |= n << shift
	}
	return netip.AddrFrom4([4]byte{byte(ip >> 24), byte(ip >> 16), byte(ip >> 8), byte(ip)}), true
}

var (
	// otherPrivate are the local ranges for which netip has no predicate.
	otherPrivate = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),      // this network
		netip.MustParsePrefix("100.64.0.0/10"),  // carrier-grade NAT
		netip.MustParsePrefix("::/96"),          // IPv4-compatible
		netip.MustParsePrefix("64:ff9b:1::/48"), // local NAT64
		netip.MustParsePrefix("fec0::/10"),      // site-local
	}
	nat64 = netip.MustParsePrefix("64:ff9b::/96")
)

func isPrivateAddr(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	if nat64.Contains(addr) {
		addr = netip.AddrFrom4([4]byte(addr.AsSlice()[12:]))
	}
	return !addr.IsGlobalUnicast() || addr.IsPrivate() ||
		slices.ContainsFunc(otherPrivate, func(p netip.Prefix) bool { return p.Contains(addr) })
}

// isPrivateHost judges a canonical host by its spelling alone.
func isPrivateHost(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return isPrivateAddr(addr)
	}
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}

func isIP(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil
}

// NormalizeURL completes an address as people type it: it adds https://, or http:// for
// localhost and IP addresses. It does not judge the scheme; [Hosts.CheckNavigation] does.
func NormalizeURL(raw string) (string, error) {
	address := strings.TrimSpace(raw)
	if addr, err := netip.ParseAddr(address); err == nil && addr.Is6() {
		address = "[" + address + "]"
	}
	scheme, rest := splitScheme(address)
	bare := scheme == "" || !isWeb(scheme) && hostAndPort.MatchString(address)
	if !bare && !isWeb(scheme) {
		return address, nil
	}
	if bare {
		address = strings.TrimPrefix(address, "//")
		rest = address
	}
	host, err := hostIn(rest)
	switch {
	case err != nil, strings.IndexAny(address, `/\`) == 0:
		return "", fmt.Errorf("%q is not a web address; give one such as https://example.com", Line(raw, shownLength))
	case !bare:
		return address, nil
	case isIP(host) || isPrivateHost(host):
		return "http://" + address, nil
	}
	return "https://" + address, nil
}

// NamedIn returns the http and https addresses that a task spells out, in order, one a host.
func NamedIn(task string) []string {
	var addresses, hosts []string
	for _, address := range urlInText.FindAllString(task, -1) {
		address = strings.TrimRight(address, ".,;:!?)}*”’»。")
		if !strings.Contains(address, "[") {
			address, _, _ = strings.Cut(address, "]")
		}
		_, rest := splitScheme(address)
		if host, err := hostIn(rest); err == nil && !slices.Contains(hosts, host) {
			addresses, hosts = append(addresses, address), append(hosts, host)
		}
	}
	return addresses
}

// A pattern is a canonical host, or "*." and a domain, which stands for its subdomains.
type pattern string

// parsePattern reads a host, a host with a port, an address or a wildcard.
func parsePattern(entry string) (pattern, error) {
	rest := strings.TrimSpace(entry)
	if scheme, after := splitScheme(rest); scheme != "" && strings.HasPrefix(after, "//") {
		rest = after[2:]
	}
	rest, wildcard := strings.CutPrefix(rest, "*.")
	host, err := hostIn(rest)
	switch {
	case err != nil, wildcard && isIP(host), strings.IndexAny(rest, `/\`) == 0:
		return "", fmt.Errorf("%q is not a host; give one such as example.com, *.example.com or 10.0.0.5", Line(entry, shownLength))
	case wildcard:
		return pattern("*." + host), nil
	}
	return pattern(host), nil
}

func (p pattern) matches(host string) bool {
	if suffix, wildcard := strings.CutPrefix(string(p), "*"); wildcard {
		return strings.HasSuffix(host, suffix)
	}
	return host == string(p)
}

// parseStart returns a start page's scheme and host. Both are empty for no page or a blank one.
func parseStart(start string) (scheme, host string, err error) {
	if start == "" || isBlank(start) {
		return "", "", nil
	}
	address, err := NormalizeURL(start)
	if err != nil {
		return "", "", err
	}
	return webHost(address)
}

func webHost(address string) (scheme, host string, err error) {
	scheme, rest := splitScheme(address)
	switch {
	case scheme == "":
		return "", "", fmt.Errorf("%q is not a full address; start it with https://", Line(address, shownLength))
	case !isWeb(scheme):
		return "", "", &Blocked{Scheme: Line(scheme, shownLength)}
	}
	host, err = hostIn(rest)
	return scheme, host, err
}

func isBlank(address string) bool {
	scheme, rest := splitScheme(address)
	rest, _, _ = strings.Cut(rest, "#")
	return scheme == "about" && rest == "blank"
}
