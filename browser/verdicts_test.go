package browser

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/net/websocket"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

func serveScript(site *sitetest.Site, path, source string) {
	site.Mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = io.WriteString(w, source)
	})
}

func TestAnErrorInsideA200FailsItsSubmit(t *testing.T) {
	t.Parallel()
	scripts := []string{
		`post('/no/whole')`, `post('/no/chunked')`, `post('/no/chunked-unstored')`,
		`const r = new XMLHttpRequest(); r.open('POST', '/no/chunked-xhr'); r.onload = thank; r.send()`,
		`worker.postMessage('/no/worker')`, `worker.postMessage('/no/chunked-worker')`, `post('/no/chunked-relayed')`,
		`fetch('/no/chunked-left', {method: 'POST'}).then(() => location = '/thanks')`,
	}
	site := shop(t, buttonsFor(scripts...)+`<script>
		const worker = Object.assign(new Worker('/worker.js'), {onmessage: () => thank()});
		navigator.serviceWorker.register('/relay.js') </script>`)
	serveScript(site, "/worker.js", `onmessage = (e) => fetch(e.data, {method: 'POST'}).then((r) => r.text()).then(postMessage)`)
	serveScript(site, "/relay.js", `onactivate = () => clients.claim(); onfetch = (e) => { if (e.request.url.endsWith('relayed')) e.respondWith(fetch(e.request)) }`)
	site.Mux.HandleFunc("/no/", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if strings.Contains(r.URL.Path, "unstored") {
			w.Header().Set("Cache-Control", "no-store")
		}
		_, _ = io.WriteString(w, `{"ok":`)
		if strings.Contains(r.URL.Path, "chunked") {
			_ = http.NewResponseController(w).Flush()
		}
		_, _ = io.WriteString(w, `false,"reason":"private words"}`)
	})
	v := openWith(t, pooled(Options{}), site)
	_, err := page.Evaluate[page.Empty](mainFrame(t, v.browser), `navigator.serviceWorker.ready.then(() => {})`).Wait(t.Context())
	must(t, err)
	for i, script := range scripts {
		t.Log(script)
		v.browser.ForgetSubmits()
		v.do(asSubmit(nthButton(i)))
		v.wantFailedSubmit("was answered with an error")
		for _, e := range v.screen.Events {
			if strings.Contains(e.ForModel(), "private") {
				t.Errorf("the model is told %q", e.ForModel())
			}
		}
	}
}

// serveLateBody answers with a type and a body from the address. The body comes well after a page that leaves at the
// headers would have gone.
func serveLateBody(site *sitetest.Site) {
	site.Mux.HandleFunc("/late", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", r.FormValue("type"))
		w.Header().Set("Cache-Control", r.FormValue("cache"))
		_ = http.NewResponseController(w).Flush()
		select {
		case <-time.After(300 * time.Millisecond):
			_, _ = io.WriteString(w, `{"ok":`+r.FormValue("says")+`}`)
		case <-r.Context().Done():
		}
	})
}

func TestAPageThatLeavesAtTheHeadersIsHeldForTheBody(t *testing.T) {
	t.Parallel()
	cases := []struct{ query, leaves, failure string }{
		{"says=false&type=application/json", "location = '/thanks'", "was answered with an error"},
		{"says=false&type=text/html&cache=no-store", "location.reload()", "was answered with an error"},
		{"says=true&type=application/json", "location = '/thanks'", ""},
	}
	var scripts []string
	for _, c := range cases {
		scripts = append(scripts, `fetch('/late?`+c.query+`', {method: 'POST'}).then(() => `+c.leaves+`)`)
	}
	site := shop(t, buttonsFor(scripts...))
	serveLateBody(site)
	v := openWith(t, pooled(Options{}), site)
	for i, c := range cases {
		t.Log(scripts[i])
		v.browser.ForgetSubmits()
		v.do(asSubmit(nthButton(i)))
		v.wantFailedSubmit(c.failure)
		v.do(action.Goto{URL: site.URL})
	}
}

func TestAnAnswerThatWasCutOffConfirmsNothingAndFailsNothing(t *testing.T) {
	t.Parallel()
	const box = `<input type=checkbox style="--x:0;--y:%d" onchange="const c = new AbortController();
		fetch('/late?says=true&type=application/json', {method: 'POST', signal: c.signal}).then((r) => %s)">`
	site := shop(t, fmt.Sprintf(box, 0, "r.text()")+fmt.Sprintf(box, 50, "c.abort()"))
	serveLateBody(site)
	v := openWith(t, pooled(Options{}), site)
	for i, isSaved := range []bool{true, false} {
		v.do(action.Set{Point: at(100, float64(20+50*i)), Checked: true})
		if v.wantFailedSubmit(""); v.browser.SavedEntry() != isSaved {
			t.Errorf("box %d counts as saved: %v", i, !isSaved)
		}
	}
}

func TestAnAnswerThatIsAStreamIsNotHeldBack(t *testing.T) {
	t.Parallel()
	site := shop(t, buttonsFor(`fetch('/stream', {method: 'POST'}).then((r) => r.body.getReader().read()).then(() => fetch('/heard'))`))
	heard := make(chan struct{})
	site.Mux.HandleFunc("/heard", func(http.ResponseWriter, *http.Request) { close(heard) })
	site.Mux.HandleFunc("/stream", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `[{"step":1},`)
		_ = http.NewResponseController(w).Flush()
		select {
		case <-heard:
			site.Record("heard while streaming")
			_, _ = io.WriteString(w, strings.Repeat(`{"step":2},`, 100_000)+`{}]`)
		case <-r.Context().Done():
		}
	})
	v := openWith(t, withLimits(pooled(Options{}), func(l *page.Limits) { l.Body = time.Hour }), site)
	v.do(asSubmit(nthButton(0)))
	v.wantFailedSubmit("")
	v.wantRecorded("heard while streaming")
}

func TestARefusalOverASocketFailsItsSubmit(t *testing.T) {
	t.Parallel()
	site := shop(t, buttonsFor(`save('mug')`, `save('jug')`, `save('mug')`, `worker.postMessage('pot')`, `save('quiet')`)+`<script>
		const socket = new WebSocket(origin.replace('http', 'ws') + '/live'), worker = new Worker('/worker.js');
		let n = 0;
		const save = (name) => { socket.send('42' + n++ + JSON.stringify(['save', {name}])); thank() } </script>`)
	serveScript(site, "/worker.js", `const socket = new WebSocket(origin.replace('http', 'ws') + '/live');
		onmessage = (e) => socket.send('429["save","pot"]'); socket.onmessage = () => postMessage(0)`)
	var mugs atomic.Int32
	opened := make(chan struct{}, 2)
	site.Mux.Handle("/live", websocket.Handler(func(socket *websocket.Conn) {
		opened <- struct{}{}
		for text := ""; websocket.Message.Receive(socket, &text) == nil; {
			answer := `[{"ok":true}]`
			if strings.Contains(text, "pot") || (strings.Contains(text, "mug") && mugs.Add(1) == 1) {
				answer = `[{"error":"sold out"}]`
			}
			_ = websocket.Message.Send(socket, `42["online",12]`)
			if !strings.Contains(text, "quiet") {
				_ = websocket.Message.Send(socket, "43"+text[2:3]+answer)
			}
		}
	}))
	v := openWith(t, withLimits(pooled(Options{}), func(l *page.Limits) { l.Body = time.Second }), site)
	<-opened
	<-opened
	const refused = "WS /live was answered with an error"
	for i, want := range []string{refused, refused, "", refused, ""} {
		v.do(asSubmit(nthButton(i)))
		v.wantFailedSubmit(want)
		if i >= 2 {
			v.browser.ForgetSubmits()
		}
	}
}

func TestAWriteThatIsPutOffLeavesBeforeItsPageDoes(t *testing.T) {
	t.Parallel()
	site := shop(t, buttonsFor(
		`thank(); let left = 5; const id = setInterval(() => --left || (clearInterval(id), post('/undone?s=500')), 350)`,
		`post('/saved'); setTimeout(() => post('/late'), 9000)`,
	)+`<input style="--x:300;--y:0" oninput="clearTimeout(this.t); this.t = setTimeout(() => post('/draft/' + value), 1200)">
		<a style="--x:300;--y:50" href=/>Away</a><button style="--x:300;--y:100" onclick="location = '/thanks'">Back</button>`)
	for _, path := range []string{"/draft/", "/late"} {
		site.Mux.HandleFunc(path, func(_ http.ResponseWriter, r *http.Request) { site.Record(r.URL.Path) })
	}
	v := openWith(t, withLimits(pooled(Options{}), func(l *page.Limits) { l.LateWrite = time.Millisecond }), site)
	v.do(typeAt(400, 20, "Ada"), action.Goto{URL: site.URL})
	v.wantRecorded("/draft/Ada")
	v.do(asSubmit(nthButton(0)))
	v.wantFailedSubmit("POST /undone answered 500")
	v.browser.ForgetSubmits()
	v.do(asSubmit(nthButton(1)))
	v.wantFailedSubmit("")
	v.wantRecorded("/draft/Ada") // A write has followed, so the other timer was not waited for.
	v.do(typeAt(400, 20, "Bob"), click(400, 70))
	v.wantRecorded("/draft/Ada", "/draft/Bob")
	v.do(typeAt(400, 20, "Cy"), click(400, 120))
	v.wantRecorded("/draft/Ada", "/draft/Bob", "/draft/Cy")
}

func TestASubmitIsAnsweredThoughItsPageLeavesAtOnce(t *testing.T) {
	t.Parallel()
	site := shop(t, buttonsFor(`post('/orders'); location = '/thanks'`))
	site.Mux.HandleFunc("/orders", func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-time.After(300 * time.Millisecond):
			w.WriteHeader(http.StatusInternalServerError)
		case <-r.Context().Done():
		}
	})
	v := openSite(t, site)
	v.do(asSubmit(nthButton(0)))
	v.wantFailedSubmit("POST /orders answered 500")
}

func TestAWriteFromLeavingAFieldIsNotTheSubmit(t *testing.T) {
	t.Parallel()
	v := openSite(t, shop(t, buttonsFor(`post('/people', {body: f.value}).then(() => post('/mail?s=429', {body: f.value}))`)+
		`<input id=f style="--x:300;--y:0" onchange="post('/taken?s=409', {body: value})">`))
	v.do(typeAt(400, 20, "Ada"), asSubmit(nthButton(0)))
	v.wantNotice("POST /mail answered 429. That was")
	v.wantFailedSubmit("")
}

func TestALongPollIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	site := serve(t, `<p>Inbox</p><script>(async () => { for (let n = 0; ; n++) await (await fetch('/news?after=' + n)).text() })()</script>`)
	var asked, answered atomic.Int32
	site.Mux.HandleFunc("/news", func(_ http.ResponseWriter, r *http.Request) {
		asked.Add(1)
		select {
		case <-time.After(1500 * time.Millisecond):
			answered.Add(1)
		case <-r.Context().Done():
		}
	})
	v := openSite(t, site)
	if asked.Load() > 4 {
		t.Errorf("the first picture waited for %d polls", asked.Load())
	}
	before := answered.Load()
	v.do(action.Reload{})
	if answered.Load() > before {
		t.Error("the next picture waited for the poll again")
	}
}

func TestADownloadThatBreaksOffIsLostUntilItArrives(t *testing.T) {
	t.Parallel()
	site := serve(t, `<a style="--x:0;--y:0" href=/export>Get</a><a style="--x:0;--y:50" download=other.txt href="data:,x">Other</a>`)
	var works atomic.Bool
	site.Mux.HandleFunc("/export", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=export.zip")
		w.Header().Set("Content-Length", "8000")
		_, _ = w.Write(make([]byte, map[bool]int{false: 4000, true: 8000}[works.Load()]))
	})
	v := openWith(t, pooled(Options{DownloadDir: t.TempDir()}), site)
	for i, button := range []int{0, 1, 0} {
		works.Store(i == 2)
		v.do(nthButton(button))
		_, err := v.browser.Downloads(t.Context())
		must(t, err)
		if lost := v.browser.LostDownload(); strings.Contains(lost, "export.zip") == works.Load() {
			t.Fatalf("after click %d, the lost download is %q", i+1, lost)
		}
	}
}
