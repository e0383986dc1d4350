package browser

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// dropsWrites serves a button, takes what it sends to /drop, and hangs up on that.
func dropsWrites(t *testing.T, options Options, script string) *visit {
	site := serve(t, buttonsFor(script)+`<form id=f method=post action=/drop><input name=name value=Ada type=hidden></form>`)
	site.Mux.Handle("/moved", http.RedirectHandler("/drop", http.StatusTemporaryRedirect))
	site.Mux.HandleFunc("/drop", func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		site.Record(r.Method)
		panic(http.ErrAbortHandler)
	})
	return openWith(t, options, site)
}

func TestAWriteWhoseConnectionIsDroppedArrivesOnceWithoutAPermit(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"a fetch":             `fetch('/drop', {method: 'POST', body: 'Ada'})`,
		"a form":              `f.submit()`,
		"a form to a new tab": `f.target = '_blank'; f.submit()`,
		"a form passed on":    `f.action = '/moved'; f.submit()`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			v := dropsWrites(t, pooled(Options{}), script)
			v.try(asSubmit(nthButton(0)))
			failure, err := v.browser.traffic.Writes.FailedSubmit(t.Context())
			must(t, err)
			if v.wantRecorded("POST"); !strings.Contains(failure, "closed without an answer") && !strings.Contains(name, "new tab") {
				t.Errorf("the submit's failure is %q", failure)
			}
		})
	}
}

func TestAWriteToAnotherMachineTakesNoIdleConnectionAndArrivesOnce(t *testing.T) {
	t.Parallel()
	site := serve(t, "")
	var pageCameOn atomic.Value
	shop := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			pageCameOn.CompareAndSwap(nil, r.RemoteAddr)
			site.Write(w, buttonsFor(`fetch('/first', {method: 'POST'}).then(() => fetch('/second', {method: 'POST'}))`))
			return
		}
		site.Record(fmt.Sprint(r.URL.Path, " idle=", r.RemoteAddr == pageCameOn.Load()))
		if r.URL.Path == "/second" {
			_ = r.Context().Value(connKey{}).(net.Conn).Close()
		}
	}))
	shop.EnableHTTP2, shop.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	shop.Config.ConnContext = func(ctx context.Context, c net.Conn) context.Context { return context.WithValue(ctx, connKey{}, c) }
	shop.StartTLS()
	t.Cleanup(shop.Close)

	b, err := Open(t.Context(), Options{Headless: true, Insecure: true, Proxy: tunnelTo(t, shop.Listener.Addr().String())})
	must(t, err)
	defer b.Close()
	must(t, b.Start(t.Context(), "https://shop.example"))
	v := &visit{T: t, browser: b, site: site}
	v.look()
	time.Sleep(time.Second) // Silence has no event.
	v.do(asSubmit(nthButton(0)))
	_, err = b.traffic.Writes.FailedSubmit(t.Context())
	must(t, err)
	v.wantRecorded("/first idle=false", "/second idle=false")
}

type connKey struct{}

// tunnelTo returns a proxy through which every host leads to one address.
func tunnelTo(t *testing.T, address string) string {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		far, dialErr := net.Dial("tcp", address)
		near, _, err := http.NewResponseController(w).Hijack()
		if err = errors.Join(dialErr, err); err != nil {
			t.Error(err)
			return
		}
		defer near.Close()
		_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() {
			defer far.Close()
			_, _ = io.Copy(far, near)
		}()
		_, _ = io.Copy(near, far)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL
}

func TestAReadWhoseConnectionIsDroppedIsStillTriedAgain(t *testing.T) {
	t.Parallel()
	var asked atomic.Int32
	site := serve(t, buttonsFor(`fetch('/save', {method: 'POST'}).then(() => fetch('/list')).then((r) => record(r.status))`))
	site.Page("/save", "")
	site.Mux.HandleFunc("/list", func(http.ResponseWriter, *http.Request) {
		if asked.Add(1) == 1 {
			panic(http.ErrAbortHandler)
		}
	})
	v := openSite(t, site)
	v.do(asSubmit(nthButton(0)))
	v.wantRecorded("200")
}
