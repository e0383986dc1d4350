package browser

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

func hostRules(t *testing.T, start string, allow ...string) *guard.Hosts {
	hosts, err := guard.NewHosts(allow, start)
	must(t, err)
	return hosts
}

func TestNothingReachesAHostThatIsNotAllowed(t *testing.T) {
	t.Parallel()
	site := serve(t, `<img src="OTHER/out"><link rel=prefetch href="OTHER/out"><iframe src="OTHER/out"></iframe>
		<script>new WebSocket('OTHER/out'); new Worker(URL.createObjectURL(new Blob(["fetch('OTHER/out')"])))</script>`+
		buttonsFor(`window.open('OTHER/out')`, `fetch('OTHER/out', {method: 'POST'})`, `location = '/hop'`))
	site.Mux.HandleFunc("/out", func(_ http.ResponseWriter, r *http.Request) { site.Record(r.Host) })
	site.Mux.Handle("/hop", http.RedirectHandler(site.OtherURL()+"/out", http.StatusFound))
	v := openWith(t, pooled(Options{Hosts: hostRules(t, site.URL, "127.0.0.1")}), site)
	if v.wantNotice("--allow localhost"); len(v.screen.Events) != 1 {
		t.Fatalf("events = %q", v.screen.Events)
	}
	if got := v.screen.Problems; !slices.ContainsFunc(got, func(p Problem) bool { return strings.Contains(p.Text, "localhost is blocked") }) {
		t.Errorf("problems = %+v", got)
	}
	v.do(nthButton(0))
	v.do(action.CloseTab{Index: 2})
	v.do(asSubmit(nthButton(1)))
	v.wantFailedSubmit("--allow localhost")
	v.do(nthButton(2))
	v.wantNotice("did not load: localhost is blocked")
	v.wantRefusal("--allow localhost", action.Goto{URL: site.OtherURL() + "/out"})
	v.wantRecorded()

	dead := serve(t, "")
	dead.Close()
	v.wantRefusal("refused", action.Goto{URL: dead.URL})
}

func TestAPublicPageCallsNoLocalAddressInARunThatBeganOnOne(t *testing.T) {
	t.Parallel()
	// The test's own proxy answers for every host, so this name is never looked up.
	const public = "http://news.test"
	site, unused, third := serve(t, ""), serve(t, ""), serve(t, "")
	calls := func(who, socket string) string {
		return fmt.Sprintf(`<meta name=referrer content=no-referrer><script>
			const loads = (tag, src) => new Promise((end) => document.documentElement.append(Object.assign(document.createElement(tag), {src, onload: end, onerror: end})));
			var ended = Promise.allSettled([loads('img', '%[1]s/out?%[2]s=image'), loads('iframe', '%[1]s/out?%[2]s=frame'),
				fetch('%[1]s/out?%[2]s=fetch', {method: 'POST', mode: 'no-cors'}),
				new Promise((end) => new WebSocket('%[3]s/out?%[2]s=socket').onclose = end)])</script>`, site.URL, who, socket)
	}
	site.Page("/public", calls("public", unused.URL)+`<a style="--x:0;--y:300" href="`+site.URL+`/local">Back</a>`)
	site.Page("/local", calls("local", unused.URL))
	site.Page("/framed", calls("framed", third.URL)+`<script>ended.then(() => parent.postMessage('', '*'))</script>`)
	site.Page("/framing", `<script>var ended = new Promise((end) => onmessage = end)</script><iframe src="`+public+`/framed"></iframe>`)
	site.Mux.HandleFunc("/out", func(_ http.ResponseWriter, r *http.Request) { site.Record(r.URL.RawQuery) })
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect {
			site.Record("a socket")
			w.WriteHeader(http.StatusForbidden)
			return
		}
		site.Mux.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	v := openWith(t, pooled(Options{Hosts: hostRules(t, site.URL), Proxy: proxy.URL}), site)
	awaitCalls := func() {
		_, err := page.Evaluate[page.Empty](mainFrame(t, v.browser), `ended.then(() => {})`).Wait(t.Context())
		must(t, err)
	}

	v.do(action.Goto{URL: site.URL + "/framing"})
	v.wantNotice("a public page may have called it")
	awaitCalls()
	v.do(action.Goto{URL: public + "/public"})
	awaitCalls()
	v.wantRecorded()

	v.do(click(100, 320))
	awaitCalls()
	if got := slices.Sorted(slices.Values(site.Recorded())); !slices.Equal(got, []string{"a socket", "local=fetch", "local=frame", "local=image"}) {
		t.Errorf("the local page got through with %q", got)
	}
}

func TestATabStaysOnWebPages(t *testing.T) {
	t.Parallel()
	file := "file://" + filepath.ToSlash(filepath.Join(t.TempDir(), "a.html"))
	v := open(t, buttonsFor(`location = '`+file+`'; this.append('.')`))
	for _, address := range []string{
		file, "chrome://version", "data:text/html,hi", "blob:" + v.site.URL + "/1", "javascript:record(1)", "view-source:" + v.site.URL, "devtools://devtools",
	} {
		v.wantRefusal("always blocked", action.Goto{URL: address})
	}
	v.do(nthButton(0))
	if v.screen.Tabs[0].URL != v.site.URL+"/" {
		t.Fatalf("tabs = %v", v.screen.Tabs)
	}
	// As the context menu or a dragged link could.
	must(t, devtools.Send(v.browser.window.Current().Session, cdppage.Navigate, cdppage.NavigateParams{URL: "data:text/html,hi"}).Err(t.Context()))
	v.look()
	if v.wantNotice("was not opened"); v.screen.Tabs[0].URL != page.Blank {
		t.Fatalf("tabs = %v", v.screen.Tabs)
	}
}

func TestALinkStartsNoOtherProgram(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux is the mail program found through PATH")
	}
	programs, started := t.TempDir(), t.TempDir()
	for _, name := range []string{"xdg-email", "xdg-open"} {
		must(t, os.WriteFile(filepath.Join(programs, name), []byte("#!/bin/sh\ntouch "+started+"/"+name), 0o700))
	}
	t.Setenv("PATH", programs+":"+os.Getenv("PATH"))
	sitetest.Display(t)
	const mail = "mailto:ada@example.com"
	site := serve(t, `<a style="--x:0;--y:0" href="`+mail+`">Write</a><a style="--x:0;--y:50" href="/hop">Write</a>
		<a style="--x:0;--y:100" target=_blank href="`+mail+`">Write</a>`)
	site.Mux.Handle("/hop", http.RedirectHandler(mail, http.StatusFound))
	v := openWith(t, Options{}, site)
	for i := range 3 {
		v.do(nthButton(i))
		v.wantNotice("no other program")
		v.do(action.Goto{URL: site.URL})
	}
	wantFiles(t, started)
}

func TestProxyLocaleAndProfileHold(t *testing.T) {
	t.Parallel()
	const language = `<script>record([navigator.language, 1234.5.toLocaleString()].join(' '))</script>`
	site := serve(t, language+`<iframe src="http://other.test/frame"></iframe>`)
	site.Page("/frame", language)
	site.Mux.HandleFunc("/login", func(w http.ResponseWriter, r *http.Request) {
		site.Record(r.Header.Get("Accept-Language")[:5] + " " + r.Header.Get("Cookie"))
		http.SetCookie(w, &http.Cookie{Name: "session", Value: "ada"})
	})
	// The proxy answers for every host, so no name is ever looked up.
	proxy := httptest.NewServer(site.Mux)
	defer proxy.Close()
	options := Options{Headless: true, Proxy: proxy.URL, Locale: "de-DE", ProfileDir: t.TempDir()}
	for _, paths := range [][]string{{"/", "/login"}, {"/login"}} {
		b, err := Open(t.Context(), options)
		must(t, err)
		v := &visit{T: t, browser: b, site: site}
		t.Cleanup(func() { must(t, b.Close()) })
		for _, path := range paths {
			v.do(action.Goto{URL: "http://shop.test" + path})
		}
		v.do(action.Goto{URL: page.Blank})
		must(t, b.Close())
	}
	(&visit{T: t, site: site}).wantRecorded("de-DE 1.234,5", "de-DE 1.234,5", "de-DE ", "de-DE session=ada")
}

func TestOptionsThatCannotHoldAreRefused(t *testing.T) {
	const running = "127.0.0.1:1"
	for want, options := range map[string]Options{
		"socks5":                  {Proxy: "ftp://127.0.0.1"},
		"not a language tag":      {Locale: "de_DE.UTF-8"},
		"--proxy does not work":   {CDP: running, Proxy: "127.0.0.1:1"},
		"--profile does not work": {CDP: running, ProfileDir: "work"},
		"--locale does not work":  {CDP: running, Locale: "de"},
		"--allow does not work":   {CDP: running, Hosts: hostRules(t, "https://shop.test", "cdn.test")},
	} {
		if err := options.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Check = %v, want %q", err, want)
		}
	}
	must(t, Options{CDP: running, Hosts: hostRules(t, "https://shop.test")}.Check())
}
