package proxy

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/http/httputil"
	"net/url"
	"sync"
	"time"
)

// httpFront serves Chrome as an HTTP proxy.
type httpFront struct {
	routes *router
	// direct and proxied are apart because a site's address is checked and a proxy's is not.
	direct, proxied *http.Transport
}

func serveHTTP(ctx context.Context, listener net.Listener, routes *router) {
	front := &httpFront{routes: routes, direct: newTransport(), proxied: newTransport()}
	front.direct.DialContext = func(ctx context.Context, _, address string) (net.Conn, error) {
		return routes.dialDirect(ctx, address)
	}
	front.proxied.Proxy = func(r *http.Request) (*url.URL, error) { return routes.proxyFor(r.URL) }
	defer front.direct.CloseIdleConnections()
	defer front.proxied.CloseIdleConnections()

	quiet := log.New(io.Discard, "", 0) // Failures go to onFailure, not to the terminal.
	forwarder := httputil.ReverseProxy{Rewrite: keepRequest, Transport: front, FlushInterval: -1, ErrorLog: quiet}

	// Server.Close does not wait for handlers, so each holds a read lock, and the end takes
	// the write lock for good.
	var handling sync.RWMutex
	server := &http.Server{
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: connectLimit,
		ErrorLog:          quiet,
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !handling.TryRLock() {
				panic(http.ErrAbortHandler)
			}
			defer handling.RUnlock()
			switch {
			case r.Method == http.MethodConnect:
				front.tunnel(ctx, w, r)
			case r.URL.Scheme == "http":
				w.Header()["Content-Type"] = nil // Guessing a missing one is Chrome's job.
				front.forward(forwarder, w, r)
			default:
				http.Error(w, "This is a proxy.", http.StatusBadRequest)
			}
		}),
	}
	_ = server.Serve(listener) // It ends when Close closes the listener.
	_ = server.Close()
	handling.Lock()
}

func newTransport() *http.Transport {
	return &http.Transport{
		DialContext:         (&net.Dialer{Timeout: connectLimit}).DialContext,
		TLSHandshakeTimeout: connectLimit,
		DisableCompression:  true,
		MaxIdleConnsPerHost: 6, // As many as Chrome opens to one host.
		IdleConnTimeout:     time.Minute,
	}
}

// keepRequest restores the query, from which ReverseProxy drops what Go cannot parse.
func keepRequest(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery }

// RoundTrip sends a plain HTTP request on its way.
func (f *httpFront) RoundTrip(r *http.Request) (*http.Response, error) {
	via, err := f.routes.admitProxied(r.Context(), r.URL)
	if err != nil {
		return nil, err
	}
	if via == nil {
		return f.direct.RoundTrip(r)
	}
	response, err := f.proxied.RoundTrip(r)
	if err != nil {
		return nil, proxyError(via, err)
	}
	if response.StatusCode == http.StatusProxyAuthRequired {
		_ = response.Body.Close()
		return nil, proxyError(via, refusal(response.StatusCode))
	}
	return response, nil
}

// forward passes on a plain request. If that fails it hangs up, since any answer would pass for the site's own.
func (f *httpFront) forward(forwarder httputil.ReverseProxy, w http.ResponseWriter, r *http.Request) {
	l := &link{target: r.URL}
	// Only a connection under TLS is ever given up, so this one may always send.
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { f.routes.watches.maySend(l) }}
	forwarder.ErrorHandler = func(_ http.ResponseWriter, _ *http.Request, err error) {
		f.routes.report(r.Context(), r.URL, err)
		if f.routes.watches.awaitAnswers(r.Context(), l) {
			panic(http.ErrAbortHandler)
		}
		if chrome, _, err := http.NewResponseController(w).Hijack(); err == nil {
			defer chrome.Close()
			_ = chrome.SetDeadline(time.Now().Add(lastWordsLimit))
			_, _ = chrome.Write(l.protocolError())
			_, _ = io.Copy(io.Discard, chrome)
		}
	}
	forwarder.ServeHTTP(w, r.WithContext(httptrace.WithClientTrace(r.Context(), trace)))
}

func (f *httpFront) tunnel(ctx context.Context, w http.ResponseWriter, r *http.Request) {
	target := &url.URL{Scheme: "https", Host: r.URL.Host}
	site, err := f.routes.dial(r.Context(), target)
	if err != nil {
		f.routes.report(r.Context(), target, err)
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer site.Close()
	// Chrome sends nothing more until it has the answer, so the server has buffered nothing.
	chrome, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	_, _ = io.WriteString(chrome, "HTTP/1.1 200 OK\r\n\r\n") // If Chrome has gone, relay ends at once.
	f.routes.relay(ctx, target, chrome, site)
}
