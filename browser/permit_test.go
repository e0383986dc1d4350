package browser

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/websocket"

	"github.com/fovea-agent/fovea/browser/sitetest"
)

// waysToWrite each send the field's value to /in, or else only press a button that saves.
var waysToWrite = []string{
	`fetch('/in/fetch', {method: 'PUT', body: JSON.stringify({name: f.value})})`,
	`const r = new XMLHttpRequest(); r.open('DELETE', '/in/xhr'); r.send()`,
	`navigator.sendBeacon('/in/beacon', new Blob([f.value]))`,
	`fetch('/in/keepalive', {method: 'POST', keepalive: true})`,
	`worker.postMessage(f.value)`,
	`new Image().src = '/in/image?name=' + encodeURIComponent(f.value)`,
	`frames[0].postMessage(f.value, '*')`,
	`f.form.method = 'get'; f.form.action = '/in/get'; f.form.submit()`,
	`f.form.method = 'post'; f.form.action = '/in/popup'; f.form.target = '_blank'; f.form.submit()`,
}

// inbox serves a field with buttons above it, and records what is written to it.
func inbox(t *testing.T, scripts ...string) *sitetest.Site {
	site := serve(t, buttonsFor(scripts...)+`<form><input id=f name=name aria-label=Name style="--x:300;--y:0"></form>
		<iframe src=OTHER/frame style="--x:300;--y:100"></iframe>
		<script>const worker = new Worker('/worker.js'), socket = new WebSocket(origin.replace('http', 'ws') + '/live')</script>`)
	site.Page("/frame", `<script>onmessage = (e) => fetch('/in/frame', {method: 'POST', body: e.data})</script>`)
	site.Mux.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = io.WriteString(w, `onmessage = (e) => fetch('/in/worker', {method: 'POST', body: e.data})`)
	})
	site.Mux.HandleFunc("/in/", func(w http.ResponseWriter, r *http.Request) {
		site.Record(r.URL.Path)
		w.WriteHeader(http.StatusNoContent)
	})
	site.Mux.Handle("/live", websocket.Handler(func(socket *websocket.Conn) {
		for text := ""; websocket.Message.Receive(socket, &text) == nil; {
			site.Record(text)
			_ = websocket.Message.Send(socket, "heard")
		}
	}))
	return site
}

func checkEveryWriteWaits(v *visit) {
	asked := make(chan string, len(waysToWrite))
	v.newRow(func(w Write) bool {
		_, path, _ := strings.Cut(w.Name, " ")
		v.site.Record("permit")
		asked <- path
		return true
	})
	v.enter(typeAt(400, 20, "Zoë Ash"))
	var want []string
	for i, way := range waysToWrite {
		v.mark()
		v.press(asSubmit(nthButton(i)))
		select {
		case path := <-asked:
			want = append(want, "permit", path)
		case <-time.After(patience):
			v.Fatalf("no permit was asked for %s", way)
		}
		if reply := v.reply(); reply.Writes != 1 || reply.Status != http.StatusNoContent {
			v.Errorf("%s: reply = %+v", way, reply)
		}
	}
	v.wantRecorded(want...)
	if v.row().MayResend() {
		v.Error("a write got no connection of its own")
	}
}

func TestEveryKindOfWriteWaitsForItsPermit(t *testing.T) {
	t.Parallel()
	checkEveryWriteWaits(openWith(t, Options{Headless: true}, inbox(t, waysToWrite...)))
}

func TestADryRunLetsNoWriteLeave(t *testing.T) {
	t.Parallel()
	v := openWith(t, pooled(Options{}), inbox(t, append([]string{`socket.send('{name: ' + f.value + '}'); socket.send('heartbeat')`}, waysToWrite...)...))
	v.row().BlockWrites(true)
	v.enter(typeAt(400, 20, "Zoë Ash"))
	v.press(nthButton(0))
	for i := range waysToWrite {
		v.press(asSubmit(nthButton(i + 1)))
	}
	v.look()
	v.wantRecorded("heartbeat")
	if len(v.screen.Tabs) != 1 {
		t.Errorf("tabs = %v, want only the form's", v.screen.Tabs)
	}
	v.wantFailedSubmit("")
}

func TestABlockedWriteCanBeAnsweredInPlaceOfTheSite(t *testing.T) {
	t.Parallel()
	v := openWith(t, pooled(Options{}), inbox(t, `fetch('/in/save', {method: 'POST'}).then((r) => fetch('/in/' + r.status))`))
	v.row().BlockWrites(true)
	v.row().AnswerBlocked(http.StatusInternalServerError)
	v.do(nthButton(0))
	v.wantRecorded("/in/500")
}

func TestARefusedWriteLeavesTheFormAsItWas(t *testing.T) {
	t.Parallel()
	v := openSite(t, inbox(t, `f.form.method = 'post'; f.form.action = '/in/form'; f.form.submit()`))
	v.newRow(func(w Write) bool { return w != Write{Name: "POST /in/form", Carries: true} })
	v.enter(typeAt(400, 20, "Al"))
	if reply := v.submit(nthButton(0)); reply.Writes != 0 || !reply.Held || reply.Failure != "POST /in/form was not sent" {
		t.Errorf("reply = %+v", reply)
	}
	v.wantRecorded()
}

// It runs alone, since other tests could use up its short limit.
func TestTimeLimitsStandStillWhileAPermitIsAwaited(t *testing.T) {
	v := openWith(t, pooled(Options{}), inbox(t, `const r = new XMLHttpRequest(); r.open('POST', '/in/sync', false); r.send(f.value)`))
	const limit = 500 * time.Millisecond
	v.newRow(func(Write) bool { <-time.After(3 * limit / 2); return true })
	v.enter(typeAt(400, 20, "Ada"))
	v.mark()
	v.shortenAnswerLimit(limit)
	v.press(nthButton(0))
	if reply := v.reply(); reply.Status != http.StatusNoContent || !reply.Held {
		t.Errorf("reply = %+v", reply)
	}
}

func TestRoutineWritesAndTelemetryNeedNoPermit(t *testing.T) {
	t.Parallel()
	v := openSite(t, inbox(t, `navigator.sendBeacon('/in/analytics', 'clicked'); fetch('/in/ping', {method: 'POST'}).then(() => title = 'x')`))
	v.newRow(func(Write) bool { return false })
	v.submit(asSubmit(nthButton(0)))
	if got := v.site.Recorded(); !slices.Contains(got, "/in/ping") || v.reply().Failure != "" {
		t.Errorf("the site recorded %q, and the reply is %+v", got, v.reply())
	}
}

func TestAValueThatChangesAsItsButtonIsPressedIsNotSent(t *testing.T) {
	t.Parallel()
	site := inbox(t)
	site.Page("/form", `<form method=post action=/in/form><input name=a style="--x:0;--y:0"><button style="--x:0;--y:100">Save</button>
		<input name=b aria-label=Price aria-expanded=true style="--x:0;--y:50" onblur="value = Math.round(value)"></form>`)
	site.URL += "/form"
	v := openSite(t, site)
	v.newRow(func(Write) bool { return true })
	v.enter(typeAt(100, 20, "Mug"), typeAt(100, 70, "9.75"))
	v.wantFaults() // Its suggestions are open, so the field keeps the focus.
	if got := v.submit(click(100, 120)).Failure; got != `POST /in/form was not sent: "Price" holds "10", but "9.75" was entered` {
		t.Errorf("failure = %q", got)
	}
	v.wantRecorded()
}

func TestAPasswordCountsAsEnteredUntilItsSubmit(t *testing.T) {
	t.Parallel()
	v := openSite(t, inbox(t, `f.type = 'password'`, `fetch('/in/login', {method: 'POST', body: f.value})`))
	v.newRow(func(w Write) bool { return v.row().EnteredPassword() && !w.Carries })
	v.do(nthButton(0))
	v.do(typeAt(400, 20, "sesame"))
	if reply := v.submit(nthButton(1)); reply.Writes != 1 || v.row().EnteredPassword() {
		t.Errorf("reply = %+v, and EnteredPassword = %t", reply, v.row().EnteredPassword())
	}
}

func TestWritesWaitTheirTurnWhileTheBrowserGoesOn(t *testing.T) {
	t.Parallel()
	v := openSite(t, inbox(t, `for (const path of ['a', 'b']) fetch('/in/' + path, {method: 'POST'}); title = 'x'`))
	asked, answers := make(chan string), make(chan bool)
	v.newRow(func(w Write) bool {
		asked <- w.Name
		return <-answers
	})
	v.mark()
	v.press(nthButton(0))
	first := <-asked
	select {
	case second := <-asked:
		t.Fatalf("%s was asked about before %s was decided", second, first)
	case <-time.After(50 * time.Millisecond):
	}
	if v.browser.Address() != v.site.URL+"/" || v.row().EnteredPassword() {
		t.Error("the browser does not answer while a person decides")
	}
	answers <- false
	second := <-asked
	answers <- true
	v.reply()
	v.wantRecorded(strings.TrimPrefix(second, "POST "))
}
