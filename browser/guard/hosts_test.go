package guard

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"testing"
)

// These tests judge strings. Nothing is resolved or connected to.

func newHosts(t *testing.T, allow string, starts ...string) *Hosts {
	t.Helper()
	hosts, err := NewHosts(strings.Fields(allow), starts...)
	if err != nil {
		t.Fatal(err)
	}
	return hosts
}

func blockedBy(err error) Blocked {
	if blocked, ok := errors.AsType[*Blocked](err); ok {
		return *blocked
	}
	return Blocked{}
}

func TestOnlyWebPagesAndTheBlankPageOpen(t *testing.T) {
	for _, hosts := range []*Hosts{nil, newHosts(t, "", "http://localhost")} {
		for _, address := range []string{
			"file:///notes.txt", "chrome://settings", " Java\nScript:1", "data:text/html,x", "blob:https://a.example/1",
			"view-source:https://a.example", "about:version", "ftp://a.example",
		} {
			if err := hosts.CheckNavigation(address); blockedBy(err).Scheme == "" {
				t.Errorf("%q: %v", address, err)
			}
		}
		for _, address := range []string{"about:blank", "HTTPS://a.example/", "http://[::1]:80/"} {
			if err := hosts.CheckNavigation(address); err != nil {
				t.Errorf("%q: %v", address, err)
			}
		}
	}
}

func TestAnAllowListAdmitsItsHostsAndTheStartPage(t *testing.T) {
	hosts := newHosts(t, "a.example:8080 https://B.example/path *.cdn.example bücher.example 10.0.0.5 fd00::1", "https://start.example")
	for address, blocked := range map[string]string{
		"https://start.example:9/": "", "http://A.example./": "", "https://u:p@b.example": "", "https://x.y.cdn.example": "",
		"https://xn--bcher-kva.example": "", "http://10.0.0.5:3000": "", "http://[fd00:0::1]": "",
		"https://www.a.example": "www.a.example", "https://cdn.example": "cdn.example", "https://xcdn.example": "xcdn.example",
		"https://a.example@c.example": "c.example", `https://c.example\@a.example`: "c.example", "https:c.example#@a.example": "c.example",
	} {
		err := hosts.CheckNavigation(address)
		if blocked == "" && err != nil || blocked != "" && (blockedBy(err).Host != blocked || !strings.Contains(err.Error(), "--allow "+blocked)) {
			t.Errorf("%s: got %v, want %q blocked", address, err, blocked)
		}
	}
}

func TestAPublicRunIsKeptFromPrivateHostsInAnySpelling(t *testing.T) {
	for _, hosts := range []*Hosts{newHosts(t, ""), newHosts(t, "", "https://shop.example")} {
		for host := range strings.FieldsSeq(`localhost LOCALHOST. a.localhost:3000 127.0.0.1. 127.1 2130706433 0x7f.1 0177.0.0.01 0x 0
			１２７。０。０。１ %31%32%37.0.0.1 [::1] [::] [::ffff:7f00:1] [64:ff9b::a00:1] 10.0.0.1 172.16.0.1 192.168.1.1
			169.254.0.7 100.64.0.1 224.0.0.1 255.255.255.255 [fe80::1] [fd00::1] [ff02::1]`) {
			if err := hosts.CheckNavigation("http://" + host + "/"); !blockedBy(err).Private {
				t.Errorf("%s: %v", host, err)
			}
		}
		for host := range strings.FieldsSeq("other.example localhost.example 203.0.113.7:80 172.32.0.1 2001:db8::1 r3---a_b.example") {
			if err := hosts.CheckHost(host); err != nil {
				t.Errorf("%s: %v", host, err)
			}
		}
	}
}

func TestAPrivateAddressNeedsAPrivateStartOrAnEntry(t *testing.T) {
	public, private := netip.MustParseAddr("203.0.113.7"), netip.MustParseAddr("::ffff:10.0.0.1")
	for name, c := range map[string]struct {
		hosts              *Hosts
		noted              []netip.Addr
		host               string
		allowed, restricts bool
	}{
		"no rules":                     {nil, []netip.Addr{public}, "b.example", true, false},
		"no start page":                {newHosts(t, "", ""), []netip.Addr{private}, "b.example", false, true},
		"a local start":                {newHosts(t, "", "localhost:3000"), nil, "b.example", true, false},
		"a local start and a list":     {newHosts(t, "a.example", "localhost"), nil, "b.example", false, true},
		"a listed name":                {newHosts(t, "b.example", "a.example"), []netip.Addr{public}, "b.example", true, true},
		"the start, not yet resolved":  {newHosts(t, "", "a.example"), nil, "a.example", true, true},
		"an intranet start":            {newHosts(t, "", "a.example"), []netip.Addr{private}, "b.example", true, false},
		"a start that turns private":   {newHosts(t, "", "a.example"), []netip.Addr{public, private}, "a.example", false, true},
		"a local host in a mixed task": {newHosts(t, "", "a.example", "10.0.0.1"), []netip.Addr{public}, "10.0.0.1", true, true},
		"another in a mixed task":      {newHosts(t, "", "a.example", "10.0.0.1"), nil, "b.example", false, true},
	} {
		for _, addr := range c.noted {
			c.hosts.NoteStart(addr)
		}
		if err := c.hosts.CheckAddress(c.host, private); (err == nil) != c.allowed || c.hosts.Restricts() != c.restricts {
			t.Errorf("%s: got %v, restricts %t", name, err, c.hosts.Restricts())
		}
	}
}

func TestABadEntryIsRefusedByName(t *testing.T) {
	for _, entry := range []string{"", "*", "a b", "a.*.example", "*.10.0.0.1", "1.2.3.4.5", "256.0.0.1", "a.example,b.example", "/path"} {
		if _, err := NewHosts([]string{entry}); err == nil || !strings.Contains(err.Error(), fmt.Sprintf("--allow: %q", entry)) {
			t.Errorf("%q: %v", entry, err)
		}
	}
}

func TestBareAddressesGetAScheme(t *testing.T) {
	for raw, want := range map[string]string{
		" example.com/a?b=http://c ": "https://example.com/a?b=http://c", "example.com:8443": "https://example.com:8443",
		"localhost:3000/x": "http://localhost:3000/x", "203.0.113.7": "http://203.0.113.7", "::1": "http://[::1]",
		"[::1]:80": "http://[::1]:80", "//example.com": "https://example.com", "http://example.com": "http://example.com",
		"about:blank": "about:blank", "file:///a": "file:///a", "": "", "two words": "", "/cart": "", "https://": "",
	} {
		if got, err := NormalizeURL(raw); got != want || (err != nil) != (want == "") {
			t.Errorf("%q gave %q, %v", raw, got, err)
		}
	}
}

func TestATaskNamesTheAddressesThatItSpellsOut(t *testing.T) {
	got := NamedIn(`Open http://localhost:3000/a, then (https://a.example). Skip b.example and "http://localhost/b"; see http://[::1].`)
	if want := []string{"http://localhost:3000/a", "https://a.example", "http://[::1]"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestEverySpellingOfAnIPv4AddressIsOneHost(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		ip, count := random.Uint32(), 1+random.IntN(4)
		parts := make([]string, count)
		for i := range parts {
			n := ip << (8 * i) >> 24
			if i == count-1 {
				n = ip << (8 * i) >> (8 * i)
			}
			parts[i] = fmt.Sprintf([]string{"%d", "0%o", "0x%x", "0X%X"}[random.IntN(4)], n)
		}
		spelling, want := strings.Join(parts, "."), fmt.Sprintf("%d.%d.%d.%d", ip>>24, byte(ip>>16), byte(ip>>8), byte(ip))
		if got, err := canonicalHost(spelling); got != want {
			t.Fatalf("%s gave %q, %v; want %s", spelling, got, err, want)
		}
	}
}

// FuzzHostRules checks that a refusal's advice works: --allow with the named host lifts it.
func FuzzHostRules(f *testing.F) {
	for _, seed := range []string{"*.a.example", "0x7f.1:80", "[::ffff:10.0.0.1]", `u@bücher.example.\x`, "%6cocalhost"} {
		f.Add(seed, seed)
	}
	f.Fuzz(func(t *testing.T, entry, rest string) {
		hosts, err := NewHosts([]string{entry})
		if err != nil {
			return
		}
		address := "http://" + rest
		if host := blockedBy(hosts.CheckNavigation(address)).Host; host != "" {
			if err := newHosts(t, host).CheckNavigation(address); err != nil {
				t.Fatalf("%q with --allow %s: %v", address, host, err)
			}
		}
	})
}

func TestAModelIsToldOfABlockWithoutTheFlag(t *testing.T) {
	for _, blocked := range []*Blocked{{Host: "cdn.test"}, {Host: "::1", Private: true}} {
		reason, _, _ := strings.Cut(blocked.Error(), ";")
		for _, around := range []string{"%s.", "goto (%s)", "POST /a %s: it did not go through."} {
			if got, want := WithoutCure(fmt.Sprintf(around, blocked)), fmt.Sprintf(around, reason); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}
