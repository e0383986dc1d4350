package browser

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	cdppage "github.com/chromedp/cdproto/page"
	cdptarget "github.com/chromedp/cdproto/target"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

func (v *visit) crashTab() {
	t := v.browser.window.Current()
	devtools.Send(t.Session, cdppage.Crash, page.Empty{})
	must(v.T, v.browser.window.Await(v.Context(), func() bool { return t.StateLocked().Fault != nil }))
}

// wantGone checks that each method says how the browser went.
func (v *visit) wantGone(how string) {
	v.Helper()
	ctx, b := v.Context(), v.browser
	_, look := b.Look(ctx)
	_, do := b.Do(ctx, action.Tab{Index: 1})
	_, submit := b.FailedSubmit(ctx)
	for i, err := range []error{look, b.Aim(ctx, []action.Action{nthButton(0)}), do, submit, b.Start(ctx, v.site.URL)} {
		if !errors.Is(err, ErrGone) || !strings.Contains(err.Error(), how) {
			v.Errorf("method %d returned %v, want ErrGone with %q", i, err, how)
		}
	}
	<-b.Closed()
}

func TestACrashedTabIsOpenedAgainWithoutItsFormButNotForever(t *testing.T) {
	t.Parallel()
	site := serve(t, `<form method=post action=/orders><button style="--x:0;--y:0">Send</button></form>`)
	site.Mux.HandleFunc("/orders", func(w http.ResponseWriter, r *http.Request) {
		site.Record(r.Method)
		site.Write(w, greenPage)
	})
	v := openWith(t, pooled(Options{}), site)
	v.do(nthButton(0))
	v.crashTab()
	v.wantRefusal("crashed", action.Reload{})
	v.wantNotice("opened again because the tab crashed")
	v.wantHue(600, 400, "green")
	v.wantRecorded("POST", "GET")
	for range 2 {
		v.crashTab()
		v.look()
	}
	v.crashTab()
	if _, err := v.browser.Look(t.Context()); err == nil || !strings.Contains(err.Error(), "crashed again") {
		t.Fatalf("Look returned %v", err)
	}
}

func TestAHungTabIsOpenedAgain(t *testing.T) {
	t.Parallel()
	v := openWith(t, pooled(Options{}), serve(t, buttonsFor(`for (;;);`)+`<script>record('loaded')</script>`))
	v.shortenAnswerLimit(1000 * time.Millisecond)
	v.wantRefusal("does not answer", nthButton(0))
	v.wantNotice("opened again")
	v.wantRecorded("loaded", "loaded")
}

func TestAClosedWindowIsNamed(t *testing.T) {
	t.Parallel()
	v := openWith(t, pooled(Options{}), serve(t, ""))
	devtools.Send(v.browser.window.Chrome.Root, cdptarget.CloseTarget, cdptarget.CloseTargetParams{TargetID: v.browser.window.Current().ID})
	<-v.browser.Closed()
	v.wantGone("window was closed")
}

// workOutOfSight opens the lamp, hides it, and works it. A hidden tab stops drawing after a few frames.
func workOutOfSight(v *visit, hide func(*page.Tab)) {
	v.do(action.Goto{URL: v.site.URL + "/lamp"})
	hide(v.browser.window.Current())
	for clicks := 1; clicks <= 5; clicks++ {
		v.do(click(100, 20))
		if v.wantHue(sitetest.Lamp.X, sitetest.Lamp.Y, sitetest.LampHue(clicks)); len(v.screen.Events) > 0 {
			v.Fatalf("events = %q", v.screen.Events)
		}
	}
}

// Xvfb has no window manager, so only a headless window can be minimised here.
func TestAMinimisedWindowGivesFreshPictures(t *testing.T) {
	t.Parallel()
	site := serve(t, "")
	site.Page("/lamp", sitetest.Plain)
	v := openWith(t, Options{Headless: true}, site)
	workOutOfSight(v, func(working *page.Tab) {
		window, err := devtools.Call(t.Context(), working.Session, cdpbrowser.GetWindowForTarget, cdpbrowser.GetWindowForTargetParams{})
		must(t, err)
		must(t, devtools.Send(v.browser.window.Chrome.Root, cdpbrowser.SetWindowBounds, cdpbrowser.SetWindowBoundsParams{
			WindowID: window.WindowID, Bounds: &cdpbrowser.Bounds{WindowState: cdpbrowser.WindowStateMinimized},
		}).Err(t.Context()))
	})
}

func TestOpeningTabsStopsAtALimit(t *testing.T) {
	t.Parallel()
	v := openWith(t, withLimits(pooled(Options{}), func(l *page.Limits) { l.Tabs = 1 }), serve(t, buttonsFor(`window.open()`)))
	v.do(nthButton(0))
	v.wantNotice("closed at once")
	v.wantRefusal("limit", action.Goto{URL: v.site.URL, NewTab: true})
}

// putAnotherTabBefore does so as a person would, behind the browser's back.
func (v *visit) putAnotherTabBefore(*page.Tab) {
	w := v.browser.window
	other, err := w.OpenTab(v.Context())
	must(v.T, err)
	must(v.T, w.SwitchTab(1))
	must(v.T, devtools.Send(other.Session, cdppage.BringToFront, page.Empty{}).Err(v.Context()))
	v.look()
}

func TestAServerThatDoesNotAnswerIsGivenUpOn(t *testing.T) {
	t.Parallel()
	v := openWith(t, pooled(Options{}), serve(t, `<form method=post action="/slow?ms=60000"><button style="--x:0;--y:0">Send</button></form>`))
	v.browser.window.SetLoadLimit(300 * time.Millisecond)
	v.do(nthButton(0))
	v.wantNotice("did not answer in 300ms")
	v.wantFailedSubmit("POST /slow got no answer")
}
