package proxy

import (
	"io"
	"net"
	"net/url"
	"strings"
	"testing"
	"time"
)

var shop = &url.URL{Scheme: "https", Host: "shop.example"}

// hello begins as a TLS handshake does.
const hello = "\x16hello"

// connect relays between two pipes, and returns their far ends. done is closed when the relay has ended.
func connect(t *testing.T, r *router) (chrome, site net.Conn, done chan struct{}) {
	chrome, chromeSide := net.Pipe()
	site, siteSide := net.Pipe()
	done = make(chan struct{})
	go func() {
		defer close(done)
		r.relay(t.Context(), &url.URL{Host: "shop.example:443"}, chromeSide, siteSide)
	}()
	return chrome, site, done
}

// passes reports whether a greeting gets from one end to the other.
func passes(from, to net.Conn) bool {
	go func() { _, _ = io.WriteString(from, hello) }()
	got := make([]byte, len(hello))
	_, err := io.ReadFull(to, got)
	return err == nil && string(got) == hello
}

func TestAnAnswerThatEndsWithItsConnectionArrivesWhole(t *testing.T) {
	p := openProxy(t, nil, "")
	watch := p.Watch(shop)
	chrome, site, _ := connect(t, p.routes)
	closeNotify := "\x17\x03\x03\x00\x13" + strings.Repeat("x", tlsHiddenAlertLength)
	if !passes(chrome, site) {
		t.Fatal("the request did not pass")
	}
	go func() {
		_, _ = io.WriteString(site, "answer"+closeNotify)
		_ = site.Close()
	}()
	first := make([]byte, 100)
	first = first[:must(chrome.Read(first))(t)]
	watch.End()
	if rest := must(io.ReadAll(chrome))(t); string(first) != "answer" || string(rest) != closeNotify {
		t.Errorf("Chrome got %q before it told of the answer, and then %q", first, rest)
	}
}

func TestChromeGetsNoOtherConnectionOnceItHasGivenUpASilentOne(t *testing.T) {
	for waited, mayGoOn := range map[time.Duration]bool{0: true, 2 * pingLimit: false} {
		p := openProxy(t, nil, "")
		watch := p.Watch(shop)
		watch.began = watch.began.Add(-waited)
		chrome, site, done := connect(t, p.routes)
		passes(chrome, site)
		_ = chrome.Close()
		<-done
		if chrome, site, _ = connect(t, p.routes); passes(chrome, site) != mayGoOn {
			t.Errorf("after %s, want %t for the next connection", waited, mayGoOn)
		}
		watch.End()
		if chrome, site, _ = connect(t, p.routes); !passes(chrome, site) {
			t.Error("the server stays cut off after the write has ended")
		}
	}
}

func TestOnlyAnOpenAndSilentConnectionToThatServerIsIdle(t *testing.T) {
	p := openProxy(t, nil, "")
	chrome, site, done := connect(t, p.routes)
	passes(site, chrome)
	if !p.IsIdleAfar(shop.String(), 0) || p.IsIdleAfar(shop.String(), time.Hour) || p.IsIdleAfar("https://other.example", 0) {
		t.Error("it should be idle for its own server, and only after the silence")
	}
	_ = chrome.Close()
	if <-done; p.IsIdleAfar(shop.String(), 0) {
		t.Error("a closed one is idle")
	}
}
