package fill_test

import (
	"crypto/sha256"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/fill/filltest"
	"github.com/fovea-agent/fovea/browser/sitetest"
	"github.com/fovea-agent/fovea/testdata/check"
)

// busyPage leaves a submit no connection but a used one. Over HTTP/1.1, streams take five of Chrome's
// six, and the last comes free from a poll.
const busyPage = `<script>
	for (const n of "12345") new EventSource("/stream?" + n);
	addEventListener("submit", () => { fetch("/poll", {keepalive: true}) })</script>`

// restartingFront stands before the form's site. It passes the second row on, and then ends its connection.
func restartingFront(d *fixture, end func(net.Conn)) *httptest.Server {
	site, _ := url.Parse(d.site.URL)
	var posts atomic.Int32
	var connections sync.Map
	front := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/stream":
			w.Header().Set("Content-Type", "text/event-stream")
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		case r.URL.Path == "/poll":
			<-time.After(200 * time.Millisecond)
			_, _ = io.WriteString(w, "nothing new")
		case r.Method == http.MethodPost && posts.Add(1) == 2:
			httputil.NewSingleHostReverseProxy(site).ServeHTTP(httptest.NewRecorder(), r)
			connection, _ := connections.Load(r.RemoteAddr)
			end(connection.(net.Conn))
		default:
			httputil.NewSingleHostReverseProxy(site).ServeHTTP(w, r)
		}
	}))
	front.Config.ConnState = func(c net.Conn, _ http.ConnState) { connections.Store(c.RemoteAddr().String(), c) }
	d.t.Cleanup(front.Close)
	return front
}

// trust has the job's Chrome accept a server's key, and no other.
func (d *fixture) trust(server *httptest.Server) {
	if runtime.GOOS == "windows" {
		d.t.Skip("Chrome is given the key by a shell script")
	}
	pin, path := sha256.Sum256(server.Certificate().RawSubjectPublicKeyInfo), filepath.Join(d.t.TempDir(), "chrome")
	script := fmt.Sprintf("#!/bin/sh\nexec %q --ignore-certificate-errors-spki-list=%s \"$@\"\n", sitetest.ChromePath(d.t), base64.StdEncoding.EncodeToString(pin[:]))
	if err := os.WriteFile(path, []byte(script), 0o700); err != nil { //nolint:gosec // It is a program.
		d.t.Fatal(err)
	}
	d.job.Config.Browser.Chrome, d.job.Config.Browser.Pool = path, nil
}

func TestARowWhoseConnectionIsClosedUnansweredArrivesOnce(t *testing.T) {
	hangUp := func(c net.Conn) { _ = c.Close() } // Under TLS, this sends close_notify.
	crash := func(c net.Conn) { _ = c.(*tls.Conn).NetConn().Close() }
	for name, c := range map[string]struct {
		end                 func(net.Conn)
		tls, http2, proxied bool
	}{
		"HTTP/1.1":                 {end: hangUp},
		"HTTP/1.1 through --proxy": {end: hangUp, proxied: true},
		"HTTP/2 that says goodbye": {end: hangUp, tls: true, http2: true},
		"HTTP/2 that is cut":       {end: crash, tls: true, http2: true},
		"HTTP/1.1 over TLS":        {end: hangUp, tls: true},
	} {
		t.Run(name, func(t *testing.T) {
			d := newFixture(t, filltest.Options{Extra: busyPage}, filltest.Plain())
			front := restartingFront(d, c.end)
			if front.EnableHTTP2 = c.http2; c.tls {
				front.StartTLS()
				d.trust(front)
			} else {
				front.Start()
			}
			if d.job.Config.URL = front.URL; c.proxied {
				d.job.Config.Browser.Proxy = front.URL
			}
			rows := filltest.Rows(3)
			d.load(rows)
			_, results := d.fill("saved unknown saved")
			d.wantSaved(rows...)
			if reason := results[1]["fovea_reason"]; strings.Contains(reason, "ERR_") {
				t.Errorf("the reason blames the site for fovea's own error: %s", reason)
			}
		})
	}
}

func TestARowWhoseConnectionIsRefusedHasFailedAndIsSentByARetry(t *testing.T) {
	d := newFixture(t, filltest.Options{}, filltest.Plain())
	site, _ := url.Parse(d.site.URL)
	var isDue atomic.Bool
	front := httptest.NewUnstartedServer(nil)
	front.Config.SetKeepAlivesEnabled(false)
	front.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" && isDue.Swap(false) {
			_ = front.Listener.Close()
		}
		httputil.NewSingleHostReverseProxy(site).ServeHTTP(w, r)
	})
	front.Start()
	t.Cleanup(front.Close)
	d.job.Config.URL, d.job.OnProgress = front.URL, func(p fill.Progress) { isDue.Store(p.Done == 1) }
	rows := filltest.Rows(2)
	d.load(rows)
	_, results := d.fill("saved failed")
	d.wantSaved(rows[0])
	check.Words(t, results[1]["fovea_reason"], "not sent", "refused")

	again, err := net.Listen("tcp", front.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	back := &httptest.Server{Listener: again, Config: &http.Server{Handler: httputil.NewSingleHostReverseProxy(site)}} //nolint:gosec // It is on loopback.
	back.Start()
	t.Cleanup(back.Close)
	d.job.Ledger.Retry, d.job.OnProgress = true, nil
	d.fill("saved saved")
	d.wantSaved(rows...)
}

func TestADelayedRowWhosePreflightIsRefusedHasFailed(t *testing.T) {
	api := httptest.NewUnstartedServer(nil)
	api.Config.SetKeepAlivesEnabled(false)
	var saved atomic.Int32
	api.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Allow-Methods", http.MethodPut)
		if w.Header().Set("Access-Control-Max-Age", "0"); r.Method == http.MethodPut {
			saved.Add(1)
			_ = api.Listener.Close()
		}
	})
	api.Start()
	t.Cleanup(api.Close)
	d := newFixture(t, filltest.Options{Extra: `<script>
		document.forms[0].Name.onchange = (e) => fetch("/taken", {method: "POST", body: e.target.value});
		onsubmit = (e) => {
		const body = new FormData(e.target);
		e.preventDefault();
		document.body.innerHTML = '<p class="success">Added.</p>';
		setTimeout(() => fetch("` + template.HTML(api.URL) + `", {method: "PUT", body}), 1200) }</script>`}, filltest.Plain())
	d.load(filltest.Rows(2))
	if d.fill("saved failed"); saved.Load() != 1 {
		t.Errorf("the site has %d rows", saved.Load())
	}
}
