package proxy

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"
)

var errRefused = errors.New("refused by the test's rules")

// listRules allow the listed hosts at any address but one.
type listRules struct {
	hosts     []string
	forbidden netip.Addr
	offLimits string
	starts    record[bool]
}

func allow(hosts ...string) *listRules { return &listRules{hosts: hosts} }

func (*listRules) Restricts() bool                { return true }
func (r *listRules) NoteStart(address netip.Addr) { r.starts.set(address.String(), true) }

func (r *listRules) CheckHost(host string) error {
	if !slices.Contains(r.hosts, host) {
		return errRefused
	}
	return nil
}

func (r *listRules) CheckPeer(_ string, peer netip.AddrPort) error {
	if peer.Addr().Unmap() == r.forbidden || fmt.Sprint(peer.Port()) == r.offLimits {
		return errRefused
	}
	return nil
}

func TestAPortThatIsOffLimitsIsNotReachedDirectlyOrThroughAProxy(t *testing.T) {
	var asked record[bool]
	site := serve(t, func(http.ResponseWriter, *http.Request) { asked.set("the site", true) })
	rules := allow("localhost", "a.localhost")
	rules.offLimits = site.Port()
	for _, upstream := range []string{"", serveProxy(t, &asked).String()} {
		for _, start := range []string{"http://localhost", "https://localhost", "http://a.localhost"} {
			g := openProxy(t, rules, upstream)
			_, _ = g.get(t, start+":"+site.Port())
			_, host, _ := strings.Cut(start, "//")
			wantBlocked(t, g, host)
		}
	}
	if reached := asked.keys(); len(reached) > 0 {
		t.Errorf("these were reached: %q", reached)
	}
}

func wantBlocked(t *testing.T, g *testProxy, host string) {
	t.Helper()
	if err := g.failures.get(host); !errors.Is(err, errRefused) {
		t.Errorf("%s was reported with %v, want the rules' refusal", host, err)
	}
}

// fronts are the two protocols that this proxy speaks. A proxy in the environment selects HTTP,
// and is not used for loopback.
var fronts = []struct {
	name   string
	choose func(*testing.T)
}{
	{"socks", func(*testing.T) {}},
	{"http", func(t *testing.T) { t.Setenv("HTTP_PROXY", serveProxy(t, &record[bool]{}).String()) }},
}

// named returns a site's address under the name app.localhost.
func named(site *url.URL) string { return site.Scheme + "://app.localhost:" + site.Port() }

func serveTLS(t *testing.T) *url.URL {
	server := httptest.NewTLSServer(http.HandlerFunc(echo))
	t.Cleanup(server.Close)
	return must(url.Parse(server.URL))(t)
}

func TestAnAllowedRequestArrivesUnchanged(t *testing.T) {
	const path = "/a%2Fb?x=1;y=%zz"
	for _, front := range fronts {
		t.Run(front.name, func(t *testing.T) {
			front.choose(t)
			g := openProxy(t, allow("app.localhost"), "")
			for _, site := range []*url.URL{serve(t, echo), serveTLS(t)} {
				if got := must(g.get(t, named(site)+path))(t); got != path {
					t.Errorf("%s received %s", site.Scheme, got)
				}
			}
		})
	}
}

func TestAnAllowedNameIsNotDialledAtAForbiddenAddress(t *testing.T) {
	for _, front := range fronts {
		t.Run(front.name, func(t *testing.T) {
			front.choose(t)
			g := openProxy(t, &listRules{hosts: []string{"app.localhost"}, forbidden: loopbacks[0]}, "")
			if body, err := g.get(t, named(serve(t, echo))); err == nil {
				t.Errorf("the site answered %q", body)
			}
			wantBlocked(t, g, "app.localhost")
		})
	}
}

func TestAFailedDialIsReported(t *testing.T) {
	for _, front := range fronts {
		t.Run(front.name, func(t *testing.T) {
			front.choose(t)
			g := openProxy(t, allow("app.localhost"), "")
			gone := httptest.NewServer(nil)
			gone.Close()
			_, err := g.get(t, named(must(url.Parse(gone.URL))(t)))
			if _, dialled := errors.AsType[*net.OpError](g.failures.get("app.localhost")); err == nil || !dialled {
				t.Errorf("the request gave %v, and this proxy reported %v", err, g.failures.get("app.localhost"))
			}
		})
	}
}

func TestOnlyTheStartHostIsNotedEvenIfAnotherComesFirst(t *testing.T) {
	rules := allow("app.localhost", "127.0.0.1")
	site := serve(t, echo)
	routes := &router{rules: rules, startHost: "127.0.0.1"}
	for i, want := range [][]string{nil, {"127.0.0.1"}} {
		_ = must(routes.dialDirect(t.Context(), rules.hosts[i]+":"+site.Port()))(t).Close()
		if got := rules.starts.keys(); !slices.Equal(got, want) {
			t.Errorf("after %s, noted %v", rules.hosts[i], got)
		}
	}
}

func TestAnHTTPProxyGetsPlainRequestsAndTunnelsWithItsLogin(t *testing.T) {
	var asked record[bool]
	plain, secure := serve(t, echo), serveTLS(t)
	g := openProxy(t, allow("127.0.0.1"), serveProxy(t, &asked).String())
	for site, want := range map[*url.URL]string{plain: "proxied", secure: "/page"} {
		if got := must(g.get(t, site.String()+"/page"))(t); got != want {
			t.Errorf("%s answered %q, want %q", site, got, want)
		}
		if _, err := g.get(t, named(site)); err == nil {
			t.Errorf("%s was let through", named(site))
		}
	}
	wantBlocked(t, g, "app.localhost")
	if got, want := asked.keys(), []string{"CONNECT " + secure.Host, "GET " + plain.String() + "/page"}; !slices.Equal(got, want) {
		t.Errorf("the proxy was asked %v, want %v", got, want)
	}
}

func TestAForbiddenAddressIsNotAskedOfTheProxy(t *testing.T) {
	var asked record[bool]
	g := openProxy(t, &listRules{hosts: []string{"app.localhost"}, forbidden: loopbacks[0]}, serveProxy(t, &asked).String())
	if _, err := g.get(t, named(serve(t, echo))); err == nil || len(asked.keys()) > 0 {
		t.Errorf("the request gave %v, and the proxy was asked %v", err, asked.keys())
	}
	wantBlocked(t, g, "app.localhost")
}

func TestAWrongProxyPasswordIsNamedButNotShown(t *testing.T) {
	via := serveProxy(t, &record[bool]{})
	via.User = url.UserPassword("me", "hunter2")
	for _, site := range []*url.URL{serve(t, echo), serveTLS(t)} {
		g := openProxy(t, allow("127.0.0.1"), via.String())
		_, err := g.get(t, site.String())
		if reported := fmt.Sprint(g.failures.get("127.0.0.1")); err == nil || !strings.Contains(reported, "login") || strings.Contains(reported, "hunter2") {
			t.Errorf("%s gave %v, and this proxy reported %q", site.Scheme, err, reported)
		}
	}
}

func TestASOCKSProxyCarriesBothSchemes(t *testing.T) {
	for _, site := range []*url.URL{serve(t, echo), serveTLS(t)} {
		far := allow("app.localhost")
		proxy := openProxy(t, far, "")
		proxy.StartAt("app.localhost")
		g := openProxy(t, allow("app.localhost"), proxy.URL())
		if got := must(g.get(t, named(site)+"/page"))(t); got != "/page" || len(far.starts.keys()) == 0 {
			t.Errorf("%s answered %q, and the proxy dialled %v", site.Scheme, got, far.starts.keys())
		}
	}
}

func TestTheEnvironmentChoosesAProxyByScheme(t *testing.T) {
	t.Setenv("HTTP_PROXY", "localhost:1001")
	t.Setenv("HTTPS_PROXY", "socks5://localhost:1002")
	t.Setenv("NO_PROXY", "near.test")
	proxyFor := must(chooseProxies(""))(t)
	for target, want := range map[string]string{
		"http://far.test": "http://localhost:1001", "https://far.test": "socks5://localhost:1002",
		"https://near.test": "<nil>", "http://app.localhost": "<nil>",
	} {
		if got := fmt.Sprint(must(proxyFor(must(url.Parse(target))(t)))(t)); got != want {
			t.Errorf("%s goes through %s, want %s", target, got, want)
		}
	}
}

func TestABadProxyIsRefusedWithoutItsPassword(t *testing.T) {
	for _, text := range []string{
		"", "ftp://me:hunter2@localhost", "me:hunter2@", "http://me:hunter2/x@localhost", "me:hunter2%@localhost",
		"me:hunter2@localhost:99999", "me:hunter2@localhost/path", "http://me:12#hunter2@localhost",
	} {
		if _, err := ParseProxy(text); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestCloseCutsOpenConnections(t *testing.T) {
	address := "app.localhost:" + serve(t, echo).Port()
	for _, front := range fronts {
		t.Run(front.name, func(t *testing.T) {
			front.choose(t)
			g := openProxy(t, allow("app.localhost"), "")
			conn := must(dialThrough(t.Context(), must(url.Parse(g.URL()))(t), address))(t)
			defer conn.Close()
			g.Close()
			_ = conn.SetReadDeadline(time.Now().Add(10 * time.Second))
			if _, err := conn.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
				t.Errorf("a read gave %v, want the end", err)
			}
		})
	}
}
