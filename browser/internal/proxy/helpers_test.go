package proxy

import (
	"crypto/tls"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"sync"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy"} {
		_ = os.Unsetenv(name)
	}
	m.Run()
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// record holds the last value for each key, written by servers and read by the test.
type record[V any] struct {
	mu     sync.Mutex
	values map[string]V
}

func (r *record[V]) set(key string, value V) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.values == nil {
		r.values = map[string]V{}
	}
	r.values[key] = value
}

func (r *record[V]) get(key string) V {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.values[key]
}

func (r *record[V]) keys() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Sorted(maps.Keys(r.values))
}

func serve(t *testing.T, handler http.HandlerFunc) *url.URL {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return must(url.Parse(server.URL))(t)
}

func echo(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.RequestURI) }

// testProxy is a proxy with the failures that it reported, by host.
type testProxy struct {
	*Proxy
	failures record[error]
}

func openProxy(t *testing.T, rules Rules, upstream string) *testProxy {
	g := &testProxy{}
	g.Proxy = must(Open(rules, upstream, g.failures.set))(t)
	t.Cleanup(g.Close)
	return g
}

// get fetches an address through this proxy, and trusts the certificate of any test server.
func (g *testProxy) get(t *testing.T, address string) (string, error) {
	transport := &http.Transport{
		Proxy:             http.ProxyURL(must(url.Parse(g.URL()))(t)),
		TLSClientConfig:   &tls.Config{InsecureSkipVerify: true},
		DisableKeepAlives: true,
	}
	response, err := (&http.Client{Transport: transport, Timeout: 20 * time.Second}).Get(address)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

// serveProxy starts an HTTP proxy for the user "me" with the password "p@ss". It tunnels to
// this machine only, answers plain requests itself, and records each request line.
func serveProxy(t *testing.T, asked *record[bool]) *url.URL {
	via := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") != "Basic bWU6cEBzcw==" {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		asked.set(r.Method+" "+r.RequestURI, true)
		if r.Method != http.MethodConnect {
			fmt.Fprint(w, "proxied")
			return
		}
		site, err := net.Dial("tcp", "127.0.0.1:"+r.URL.Port())
		if err != nil {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		client, _, _ := http.NewResponseController(w).Hijack()
		fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
		new(router).relay(t.Context(), r.URL, client, site)
	})
	via.User = url.UserPassword("me", "p@ss")
	return via
}
