package proxy

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/fovea-agent/fovea/browser/internal/chrome"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// ways are the hosts that testdata/reach.html reaches for, sorted.
var ways = []string{
	"fetch.localhost", "image.localhost", "popup.localhost", "prefetch.localhost",
	"redirect.localhost", "socket.localhost", "worker.localhost",
}

func TestEveryWayOutOfAPageIsChecked(t *testing.T) {
	for _, front := range fronts {
		t.Run(front.name, func(t *testing.T) {
			front.choose(t)
			t.Run("allowed", func(t *testing.T) {
				var reached record[bool]
				g := openProxy(t, allow(slices.Concat(ways, []string{"127.0.0.1"})...), "")
				reachOut(t, g, &reached, reached.keys)
			})
			t.Run("blocked", func(t *testing.T) {
				var reached record[bool]
				g := openProxy(t, allow("127.0.0.1"), "")
				reachOut(t, g, &reached, g.failures.keys)
				for _, host := range ways {
					wantBlocked(t, g, host)
				}
				if got := reached.keys(); len(got) > 0 {
					t.Errorf("requests arrived for %v", got)
				}
			})
		})
	}
}

// reachOut runs the page in Chrome until seen lists exactly its ways.
func reachOut(t *testing.T, g *testProxy, reached *record[bool], seen func() []string) {
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	other := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		reached.set((&url.URL{Host: r.Host}).Hostname(), true)
	})
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/redirect" {
			http.Redirect(w, r, r.FormValue("to"), http.StatusFound)
			return
		}
		http.ServeFile(w, r, "testdata/reach.html")
	})

	c := must(chrome.Start(ctx, chrome.Options{Headless: true, ProxyServer: g.URL()}))(t)
	defer func() {
		if err := c.Stop(); err != nil {
			t.Error(err)
		}
	}()
	root := c.Conn.Session("")
	created := must(devtools.Call(ctx, root, target.CreateTarget, target.CreateTargetParams{URL: "about:blank"}))(t)
	attached := must(devtools.Call(ctx, root, target.AttachToTarget, target.AttachToTargetParams{TargetID: created.TargetID, Flatten: new(true)}))(t)
	tab := c.Conn.Session(attached.SessionID)
	must(devtools.Call(ctx, tab, page.Navigate, page.NavigateParams{URL: site.String() + "/#" + other.Port()}))(t)
	must(devtools.Call(ctx, tab, runtime.Evaluate, runtime.EvaluateParams{
		Expression: `window.popUp ? popUp() : addEventListener("DOMContentLoaded", () => popUp())`, UserGesture: new(true),
	}))(t)

	for !slices.Equal(seen(), ways) {
		if ctx.Err() != nil {
			t.Fatalf("saw %v, want %v", seen(), ways)
		}
		time.Sleep(20 * time.Millisecond)
	}
}
