// Package proxy is one on loopback that checks every connection Chrome makes against the host
// rules. DevTools interception cannot do that: it misses WebSockets and prefetches. It also
// keeps Chrome from sending a write twice: see Watch.
//
// Chrome normally speaks SOCKS5 to this proxy, which leaves its HTTP untouched. With another
// further on it speaks HTTP, because only that tells a plain request from a tunnel.
package proxy

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/netip"
	"sync"
)

// Rules say where connections may go. *guard.Hosts is the implementation.
type Rules interface {
	// Restricts reports whether a name is worth a lookup of ours where another proxy will connect to it.
	Restricts() bool
	CheckHost(host string) error
	// CheckPeer judges a host together with where it has resolved to.
	CheckPeer(host string, peer netip.AddrPort) error
	// NoteStart is given one address of the host that StartAt named, before that host's are checked.
	NoteStart(address netip.Addr)
}

// Proxy is a running one.
type Proxy struct {
	url    string
	routes *router
	close  func()
}

// Open starts a proxy. upstream is the user's proxy, as ParseProxy takes it; without one,
// HTTP_PROXY, HTTPS_PROXY and NO_PROXY apply.
//
// Chrome learns only that a connection failed, so onFailure is told why, and before Chrome is:
// an error that wraps that of the rules or of the network. It may be called from several
// goroutines at once.
func Open(rules Rules, upstream string, onFailure func(host string, err error)) (*Proxy, error) {
	proxyFor, err := chooseProxies(upstream)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("opening a loopback port to check Chrome's connections: %w", err)
	}
	routes := &router{rules: rules, proxyFor: proxyFor, onFailure: onFailure}
	scheme, serve := "socks5", serveSOCKS
	if proxyFor != nil {
		scheme, serve = "http", serveHTTP
	}
	ctx, cancel := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() { serve(ctx, listener, routes) })
	return &Proxy{url: scheme + "://" + listener.Addr().String(), routes: routes, close: func() {
		cancel()
		_ = listener.Close() // Only a second Close fails.
		serving.Wait()
	}}, nil
}

// URL is the value for Chrome's --proxy-server.
func (p *Proxy) URL() string { return p.url }

// StartAt names the start page's host. Only the first call counts.
func (p *Proxy) StartAt(host string) {
	p.routes.mu.Lock()
	defer p.routes.mu.Unlock()
	p.routes.startHost = cmp.Or(p.routes.startHost, host)
}

// Close cuts every connection and waits for its handler. onFailure is not called afterwards.
func (p *Proxy) Close() { p.close() }
