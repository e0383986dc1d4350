package suite

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/browsertest"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

func TestWhatTheBrowserSaysOfDialogsDownloadsAndFailuresIsAnEvent(t *testing.T) {
	t.Parallel()
	dead := sitetest.Serve("")
	dead.Close()
	cases := []struct {
		script          string
		isEvent, blocks bool
	}{
		{`alert('Hi')`, true, true},
		{`prompt('Name')`, true, true},
		{`let asked = 0; window.onbeforeunload = (e) => { if (!asked++) e.preventDefault() }; location = '/'`, true, true},
		{`fetch('/private')`, true, true},
		{`location = '/file'`, true, false},
		{`fetch('/missing', {method: 'POST'})`, true, false},
		{`window.open('mailto:ada@example.com')`, true, false},
		{`picker.click()`, false, false},
		{`location = '` + dead.URL + `'`, true, false},
	}
	page := `<input id=picker type=file hidden>`
	for i, c := range cases {
		page += fmt.Sprintf(`<button style="--x:0;--y:%d" onclick="%s">Go</button>`, 50*i, c.script)
	}
	site := sitetest.Serve(page)
	t.Cleanup(site.Close)
	site.Mux.HandleFunc("/private", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="Staff"`)
		w.WriteHeader(http.StatusUnauthorized)
	})
	site.Mux.HandleFunc("/file", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Disposition", "attachment") })

	ctx := t.Context()
	b, err := browser.Open(ctx, browsertest.Options())
	must(t, err)
	t.Cleanup(func() { must(t, b.Close()) })
	must(t, b.Start(ctx, site.URL))
	_, err = b.Look(ctx)
	must(t, err)
	noticesOf := func(a action.Action) []event.Event {
		must(t, b.Aim(ctx, []action.Action{a}))
		_, err := b.Do(ctx, a)
		must(t, err)
		screen, err := b.Look(ctx)
		must(t, err)
		return screen.Events
	}
	for i, c := range cases {
		notices := noticesOf(modeltest.Click(100, float64(50*i+20)))
		if len(notices) == 0 || slices.ContainsFunc(notices, func(e event.Event) bool { return e.Kind.IsFact() }) != c.isEvent {
			t.Errorf("%s: notices = %q, want an event: %t", c.script, notices, c.isEvent)
		}
		if c.blocks {
			noticesOf(action.Dialog{})
		}
		noticesOf(action.Goto{URL: site.URL})
	}
}
