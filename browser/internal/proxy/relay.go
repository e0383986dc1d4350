package proxy

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"time"
)

// lastWordsLimit is how long one side is still heard once the other has gone.
const lastWordsLimit = 5 * time.Second

// The parts of a TLS record that are not encrypted (RFC 8446, 5.1).
const (
	tlsAlert        = 21
	tlsHandshake    = 22
	tlsData         = 23
	tlsHeaderLength = 5
	tlsLongest      = tlsHeaderLength + 1<<14 + 2048
	// TLS 1.3 passes an alert off as data, of this length. Those of TLS 1.2 vary with the cipher.
	tlsHiddenAlertLength = 19
	tlsLongestAlert      = 80
)

// brokenAnswer is one that Chrome refuses, so that it cannot pass for the site's own.
const brokenAnswer = "HTTP/1.1 502 \r\nContent-Length: 0\r\nContent-Length: 1\r\n\r\n"

// link is one connection between Chrome and a host.
type link struct {
	target *url.URL
	// isTLS is told by Chrome's first byte, and chromeSpokeLast means that no answer has begun.
	isTLS, chromeSpokeLast atomic.Bool
	// heard is when the site last spoke, in nanoseconds of Unix time.
	heard atomic.Int64
}

// relay copies both ways until either side or ctx ends, then closes both. Chrome never closes
// only half of a connection.
func (r *router) relay(ctx context.Context, target *url.URL, chrome, site net.Conn) {
	ctx, cut := context.WithCancel(ctx)
	closeBoth := func() {
		_ = chrome.Close()
		_ = site.Close()
	}
	context.AfterFunc(ctx, closeBoth)
	l := &link{target: target}
	l.heard.Store(time.Now().UnixNano())
	if host := target.Hostname(); !isLocalhost(host) && !net.ParseIP(host).IsLoopback() {
		r.afar.Store(l, nil)
		defer r.afar.Delete(l)
	}
	var upward sync.WaitGroup
	upward.Go(func() {
		defer cut()
		r.copyUp(l, site, chrome)
	})
	if r.copyDown(ctx, l, chrome, site) || ctx.Err() != nil {
		cut()
	} else {
		r.onFailure(target.Hostname(), ErrDropped)
		// Chrome hangs up on this. To close first could reset the connection before it has read it.
		_ = chrome.SetDeadline(time.Now().Add(lastWordsLimit))
		_, _ = chrome.Write(l.protocolError())
	}
	upward.Wait()
	closeBoth()
}

// copyUp returns when Chrome has gone, or may not be heard.
func (r *router) copyUp(l *link, site, chrome net.Conn) {
	buffer := make([]byte, 32<<10)
	for isFirst := true; ; isFirst = false {
		n, err := chrome.Read(buffer)
		if err != nil {
			r.watches.chromeLeft(l)
			return
		}
		if isFirst {
			l.isTLS.Store(buffer[0] == tlsHandshake)
			r.watches.awaitLeaving(l)
		}
		l.chromeSpokeLast.Store(true)
		if !r.watches.maySend(l) {
			return
		}
		if _, err := site.Write(buffer[:n]); err != nil {
			// A site may refuse an upload and hang up. Its answer must still get through.
			_ = site.SetReadDeadline(time.Now().Add(lastWordsLimit))
			_, _ = io.Copy(io.Discard, chrome)
			return
		}
	}
}

// copyDown returns when the site has ended, and reports whether Chrome may be told so.
func (r *router) copyDown(ctx context.Context, l *link, chrome, site net.Conn) (mayClose bool) {
	buffer := make([]byte, 32<<10)
	for {
		n, err := site.Read(buffer)
		if err != nil {
			// Under TLS, what the site said last may be for another stream, or for none.
			return (!l.isTLS.Load() && !l.chromeSpokeLast.Load()) || r.watches.awaitAnswers(ctx, l)
		}
		l.chromeSpokeLast.Store(false)
		l.heard.Store(time.Now().UnixNano())
		end := n
		if l.isTLS.Load() {
			end = startOfAlert(buffer[:n])
		}
		if _, err := chrome.Write(buffer[:end]); err != nil {
			return true
		}
		if end == n {
			continue
		}
		if !r.watches.awaitAnswers(ctx, l) { // To Chrome, close_notify is the end.
			return false
		}
		_, _ = chrome.Write(buffer[end:n]) // If Chrome has gone, copyUp ends the relay.
	}
}

// startOfAlert returns where the TLS alert begins that data ends with, or else its length.
func startOfAlert(data []byte) int {
	for length := 2; length <= min(tlsLongestAlert, len(data)-tlsHeaderLength); length++ {
		start := len(data) - length - tlsHeaderLength
		isAlert := data[start] == tlsAlert || (data[start] == tlsData && length == tlsHiddenAlertLength)
		if isAlert && bytes.HasPrefix(data[start+1:], []byte{3, 3, 0, byte(length)}) {
			return start
		}
	}
	return len(data)
}

func (l *link) protocolError() []byte {
	if l.isTLS.Load() {
		return make([]byte, tlsLongest) // It also spoils a record that was cut short.
	}
	return []byte(brokenAnswer)
}
