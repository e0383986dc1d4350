package browser

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"runtime"
	"slices"
	"testing"
	"time"
	"weak"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

func newPool(t *testing.T) *Pool {
	pool := new(Pool)
	t.Cleanup(func() { must(t, pool.Close()) })
	return pool
}

// keepsLogin has a site log a visitor in at /in, and record who asks at /who.
func keepsLogin(site *sitetest.Site) {
	site.Page("/in", `<script>document.cookie = 'user=ada'; localStorage.user = 'ada'</script>`)
	site.Page("/who", `<script>record('cookie:' + document.cookie + ' storage:' + (localStorage.user ?? ''))</script>`)
}

func TestBrowsersOfAPoolShareNothingButChrome(t *testing.T) {
	t.Parallel()
	pool, ours, theirs := &sharedPool, t.TempDir(), t.TempDir()
	site := serve(t, `<a style="--x:0;--y:0" href="/file?name=a.zip&size=2">Get</a><a style="--x:0;--y:50" target=_blank href=/who>Open</a>
		<button style="--x:0;--y:100" onclick="document.body.style.background = '#f00'">Paint</button>
		<button style="--x:0;--y:150" onclick="console.error('broken'); alert('ours')">Tell</button>`)
	keepsLogin(site)
	offerFiles(site)
	site.Mux.HandleFunc("/out", func(http.ResponseWriter, *http.Request) { site.Record("out") })
	site.Page("/reach", `<img src=OTHER/out>`)
	v := openWith(t, Options{Headless: true, Pool: pool, DownloadDir: ours, Hosts: hostRules(t, site.URL, "127.0.0.1")}, site)
	other := openWith(t, Options{Headless: true, Pool: pool, DownloadDir: theirs, Hosts: hostRules(t, site.URL, "127.0.0.1", "localhost")}, site)
	if v.browser.window.Chrome != other.browser.window.Chrome {
		t.Fatal("the two are in different Chromes")
	}
	v.do(nthButton(2))
	v.wantHue(600, 400, "red")
	v.do(nthButton(0))
	v.wantNotice("is complete")
	v.do(action.Goto{URL: site.URL + "/in"}, action.Goto{URL: site.URL + "/reach"})
	v.wantNotice("--allow localhost")
	v.do(action.Goto{URL: site.URL})
	v.do(nthButton(1))
	v.do(action.Tab{Index: 1})
	v.do(nthButton(3))
	v.wantNotice("ours")
	if other.look(); len(other.screen.Tabs) != 1 || len(other.screen.Events)+len(other.screen.Problems) > 0 {
		t.Errorf("the other has the tabs %v, the events = %q and the problems %v", other.screen.Tabs, other.screen.Events, other.screen.Problems)
	}
	must(t, v.browser.Close())
	other.do(action.Goto{URL: site.URL + "/who"})
	other.do(action.Goto{URL: site.URL + "/reach"})
	other.wantRecorded("cookie:user=ada storage:ada", "cookie: storage:", "out")
	wantFiles(t, ours, "a.zip 2")
	wantFiles(t, theirs)
}

func TestInAPoolOnlyItsOwnBrowserJudgesAWrite(t *testing.T) {
	t.Parallel()
	pool := &sharedPool
	dry := openWith(t, Options{Headless: true, Pool: pool}, serve(t, ""))
	dry.row().BlockWrites(true)
	guarded := openWith(t, Options{Headless: true, Pool: pool}, inbox(t, waysToWrite...))
	checkEveryWriteWaits(guarded)
	guarded.browser.traffic.Writes.Reset(nil)

	// The requests of these name no tab.
	site, tried := inbox(t), make(chan struct{}, 2)
	site.Mux.HandleFunc("/tried", func(http.ResponseWriter, *http.Request) { tried <- struct{}{} })
	site.Mux.HandleFunc("/poster.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = io.WriteString(w, `const post = (path, to) => fetch(path, {method: 'POST'}).finally(() => to.postMessage(0));
			onconnect = ({ports: [port]}) => port.onmessage = (e) => post(e.data, port); onmessage = (e) => post(e.data, e.source)`)
	})
	site.Page("/workers/", `<iframe name=sink></iframe><form id=f method=post target=sink></form><script>
		const to = location.pathname.replace('workers', 'in'), { port } = new SharedWorker('/poster.js'), service = navigator.serviceWorker;
		f.action = to + '/frame'; f.submit();
		Promise.all([port, service].map((from) => new Promise((done) => from.onmessage = done))).then(() => fetch('/tried'));
		port.postMessage(to + '/shared');
		service.register('/poster.js'); service.ready.then(({ active }) => active.postMessage(to + '/service'))</script>`)
	for who, v := range map[string]*visit{"dry": dry, "real": guarded} {
		must(t, v.browser.Start(t.Context(), site.URL+"/workers/"+who))
		select {
		case <-tried:
		case <-time.After(patience):
			t.Fatalf("the workers of %s did not finish", who)
		}
	}
	if got := slices.Sorted(slices.Values(site.Recorded())); !slices.Equal(got, []string{"/in/real/frame", "/in/real/service", "/in/real/shared"}) {
		t.Errorf("the site recorded %q", got)
	}
}

func TestAPoolReplacesAChromeThatHasDied(t *testing.T) {
	t.Parallel()
	options, site := Options{Headless: true, Pool: newPool(t)}, serve(t, `<script>record('opened')</script>`)
	first := openWith(t, options, site)
	first.browser.window.Chrome.Conn.Close() // Chrome ends with its pipe.
	<-first.browser.Closed()
	openWith(t, options, site).wantRecorded("opened", "opened")
}

func TestAClosedBrowserOfAPoolIsCollected(t *testing.T) {
	t.Parallel()
	site := serve(t, buttonsFor(`fetch('/record', {method: 'POST'}).then(() => this.append('.'))`)+`<iframe style="--x:300;--y:0" src=OTHER/slow></iframe>`)
	b, err := Open(t.Context(), pooled(Options{Hosts: hostRules(t, site.URL, "127.0.0.1", "localhost")}))
	must(t, err)
	start(t, b, site).do(nthButton(0))
	must(t, b.Close())
	window := weak.Make(b.window) // Every part of the browser is subscribed to it.
	for giveUp := time.Now().Add(patience); window.Value() != nil; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatal("it is still in memory")
		}
		runtime.GC()
	}
}

func TestAnAdmissionThatTimesOutLeavesChromeToThoseInIt(t *testing.T) {
	t.Parallel()
	options, site := Options{Headless: true, Pool: newPool(t)}, serve(t, `<script>record('opened')</script>`)
	first := openWith(t, options, site)
	if _, err := Open(t.Context(), withLimits(options, func(l *page.Limits) { l.Start = time.Nanosecond })); err == nil {
		t.Fatal("a browser opened in no time")
	}
	first.do(action.Reload{})
	first.wantRecorded("opened", "opened")
}

func TestAWaitForAPoolsChromeToStartCanBeCancelled(t *testing.T) {
	t.Parallel()
	// It takes the connection, and never answers.
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer func() { must(t, silent.Close()) }()
	options, started := Options{CDP: "ws://" + silent.Addr().String(), Pool: newPool(t)}, make(chan error)
	go func() {
		_, err := Open(t.Context(), options)
		started <- err
	}()
	connection, err := silent.Accept()
	must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	began := time.Now()
	if _, err := Open(ctx, options); !errors.Is(err, context.DeadlineExceeded) || time.Since(began) > patience/2 {
		t.Errorf("the second Open returned %v after %s", err, time.Since(began))
	}
	must(t, connection.Close())
	if <-started == nil {
		t.Error("a Chrome that never answered was opened")
	}
}
