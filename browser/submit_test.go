package browser

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

// shop serves a page whose requests are answered with the status in their query: s, or attempt where
// a retry is to be the same write.
func shop(t *testing.T, body string) *sitetest.Site {
	site := serve(t, body+`<script>
		const thank = () => document.body.append('Thanks');
		const post = (address, more) => fetch(address, {method: 'POST', ...more}).catch(() => {}).then(thank);
	</script>`)
	site.Mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Content-Type", "text/html")
		if to := r.FormValue("to"); to != "" {
			http.Redirect(w, r, to, http.StatusSeeOther)
			return
		}
		if status, err := strconv.Atoi(cmp.Or(r.FormValue("s"), r.FormValue("attempt"))); err == nil {
			w.WriteHeader(status)
		}
		site.Write(w, "Thanks")
	})
	return site
}

// buttonsFor lays out one button for each script, 50 pixels apart.
func buttonsFor(scripts ...string) string {
	var page strings.Builder
	for i, script := range scripts {
		page.WriteString(`<button style="--x:0;--y:` + strconv.Itoa(50*i) + `" onclick="` + script + `">Go ` + strconv.Itoa(i) + `</button>`)
	}
	return page.String()
}

func nthButton(i int) action.Click { return click(100, float64(50*i+20)) }

func asSubmit(c action.Click) action.Click {
	c.Effect = action.Submit
	return c
}

// wantFailedSubmit checks the end of FailedSubmit's text, or that there is none.
func (v *visit) wantFailedSubmit(want string) {
	v.Helper()
	got, err := v.browser.FailedSubmit(v.Context())
	must(v.T, err)
	if !strings.Contains(got, want) || (want == "" && got != "") {
		v.Fatalf("FailedSubmit = %q, want %q", got, want)
	}
}

func TestOnlyASubmitsOwnRequestFailsIt(t *testing.T) {
	t.Parallel()
	dead := serve(t, "")
	dead.Close()
	cases := []struct {
		script   string
		labelled bool
		want     string
	}{
		{`post('/orders?s=500')`, false, "POST /orders answered 500"},
		{`setTimeout(post, 50, '/orders?s=409', {method: 'PUT'})`, false, "PUT /orders answered 409"},
		{`post('/orders?to=/done%3Fs%3D503')`, false, "POST /orders answered 503"},
		{`post('` + dead.URL + `/orders')`, false, "POST /orders failed ("},
		{`post('/logs?s=500')`, true, "POST /logs answered 500"},
		{`post('/items/1?s=500').then(() => post('/items/2'))`, true, "POST /items/1 answered 500"},
		{`post('OTHER/pay?s=402')`, true, "/pay answered 402"},
		{`post('OTHER/pay?s=402')`, false, ""},
		{`post('OTHER/collect?s=500')`, true, ""},
		{`post('/a?s=500', {keepalive: true}); post('OTHER/b?s=500', {mode: 'no-cors'}); navigator.sendBeacon('/c?s=500')`, true, ""},
		{`fetch('/picture?s=404'); setTimeout(thank, 200)`, true, ""},
	}
	var scripts []string
	for _, c := range cases {
		scripts = append(scripts, c.script)
	}
	v := openSite(t, shop(t, buttonsFor(scripts...)+`<script>setInterval(() => fetch('/poll?s=500', {method: 'POST'}), 150)</script>`))
	for i, c := range cases {
		t.Log(c.script)
		v.browser.ForgetSubmits()
		press := nthButton(i)
		if c.labelled {
			press = asSubmit(press)
		}
		v.do(press)
		v.wantNotice(c.want)
		v.wantFailedSubmit(c.want)
	}
}

func TestAFormFailsInAnyFrameOrPopup(t *testing.T) {
	t.Parallel()
	form := func(attributes string) string {
		return `<form ` + attributes + `><input type=hidden name=s value=500><button style="--x:0;--y:0">Send</button></form>`
	}
	for name, page := range map[string]string{
		"POST /orders":  form(`method=post action=/orders`),
		"GET /search":   form(`action=/search`),
		"POST /popup":   form(`method=post action=/popup target=_blank`),
		"POST /inframe": `<iframe style="border:0" src="OTHER/frame"></iframe>`,
	} {
		t.Run(name, func(t *testing.T) {
			site := shop(t, page)
			site.Page("/frame", form(`method=post action=/inframe`))
			v := openSite(t, site)
			v.browser.ForgetSubmits()
			v.do(asSubmit(nthButton(0)))
			v.wantFailedSubmit(name + " answered 500")
		})
	}
}

func TestALaterSuccessPutsASubmitRight(t *testing.T) {
	t.Parallel()
	site := shop(t, buttonsFor(`post('/cart/17/pay?attempt=500')`, `post('/newsletter')`, `post('/cart/17/pay')`,
		`post('/join?attempt=422', {body: 'name=&mail='})`, `post('/join', {body: 'beat=1', keepalive: true})`,
		`post('/join/again', {body: 'name=a&mail=b'})`,
		`post('/flaky').then(() => setTimeout(post, 50, '/flaky'))`))
	var tries atomic.Int32
	site.Mux.HandleFunc("/flaky", func(w http.ResponseWriter, _ *http.Request) {
		if tries.Add(1) == 1 {
			w.WriteHeader(http.StatusBadGateway)
		}
	})
	v := openSite(t, site)
	v.browser.ForgetSubmits()
	for i, want := range []string{"500", "500", "", "422", "422", "", ""} {
		v.do(nthButton(i))
		v.wantFailedSubmit(want)
	}
	if tries.Load() != 2 || len(v.screen.Events) > 0 {
		t.Fatalf("after %d tries of the site's own, the notices are %q", tries.Load(), v.screen.Events)
	}
}

func TestASubmitThatIsNeverAnsweredHasFailed(t *testing.T) {
	t.Parallel()
	site := shop(t, buttonsFor(`post('/slow?ms=60000')`))
	v := openWith(t, pooled(Options{}), site)
	press := nthButton(0)
	must(t, v.browser.Aim(t.Context(), []action.Action{press}))
	_, err := v.browser.Do(t.Context(), press)
	must(t, err)
	must(t, v.browser.window.Current().AwaitIdle(t.Context(), 50*time.Millisecond))
	v.shortenAnswerLimit(time.Second)
	v.wantFailedSubmit("POST /slow got no answer")
}

func TestAThirdPartyCountsIfItIsSentWhatWasTyped(t *testing.T) {
	t.Parallel()
	v := openSite(t, shop(t, buttonsFor(`post('OTHER/forms?s=500', {body: new URLSearchParams({name: 'Ada King'})})`,
		`post('OTHER/forms?s=500', {body: JSON.stringify({to: 'King & Sons\nLondon'})})`)))
	for i, text := range []string{"Ada King", "King & Sons\nLondon"} {
		v.browser.traffic.Writes.Reset(nil)
		v.browser.beginAction(action.Type{Text: text})
		v.do(nthButton(i))
		v.wantFailedSubmit("/forms answered 500")
	}
}

func TestTheAnswerToAFormIsNotReloaded(t *testing.T) {
	t.Parallel()
	site := serve(t, `<form method=post action=/orders><button style="--x:0;--y:0">Send</button></form>`)
	site.Mux.HandleFunc("/orders", func(w http.ResponseWriter, r *http.Request) {
		site.Record(r.Method)
		w.Header().Set("Cache-Control", "no-store")
		site.Write(w, "Thanks")
	})
	v := openSite(t, site)
	v.do(nthButton(0))
	v.wantRefusal("sent again", action.Reload{})
	v.do(action.Back{})
	v.do(action.Forward{})
	v.wantRefusal("sent again", action.Reload{})
	v.wantRecorded("POST")
}
