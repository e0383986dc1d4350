package browser

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

func (v *visit) currentTab() *tab { return read(v.browser, func() *tab { return v.browser.current }) }

func (v *visit) crashTab() {
	t := v.currentTab()
	devtools.Send(t.session, page.Crash, empty{})
	must(v.T, v.browser.await(v.Context(), func() bool { return t.fault != nil }))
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
	site := serve(t, `<form method=post action=/orders><button style="--x:0;--y:0">Send</button></form>`)
	site.Mux.HandleFunc("/orders", func(w http.ResponseWriter, r *http.Request) {
		site.Record(r.Method)
		site.Write(w, greenPage)
	})
	v := openSite(t, site)
	v.do(nthButton(0))
	v.browser.recoveries = []time.Time{time.Now(), time.Now()}
	v.crashTab()
	v.wantRefusal("crashed", action.Reload{})
	v.wantNotice("opened again because the tab crashed")
	v.wantHue(600, 400, "green")
	v.wantRecorded("POST", "GET")
	v.crashTab()
	if _, err := v.browser.Look(t.Context()); err == nil || !strings.Contains(err.Error(), "crashed again") {
		t.Fatalf("Look returned %v", err)
	}
}

func TestAHungTabIsOpenedAgain(t *testing.T) {
	v := open(t, buttonsFor(`for (;;);`)+`<script>record('loaded')</script>`)
	v.browser.recoveries = nil
	v.shortenAnswerLimit(1500 * time.Millisecond)
	v.wantRefusal("does not answer", nthButton(0))
	v.wantNotice("opened again")
	v.wantRecorded("loaded", "loaded")
}

func TestAClosedWindowIsNamed(t *testing.T) {
	t.Parallel()
	v := openWith(t, Options{Headless: true}, serve(t, ""))
	devtools.Send(v.browser.root, target.CloseTarget, target.CloseTargetParams{TargetID: v.currentTab().id})
	<-v.browser.Closed()
	v.wantGone("window was closed")
}

func TestOpeningTabsStopsAtALimit(t *testing.T) {
	v := open(t, buttonsFor(`window.open()`))
	first := v.currentTab()
	v.browser.update(func() {
		for len(v.browser.tabs) < mostTabs {
			v.browser.tabs = append(v.browser.tabs, first)
		}
	})
	defer v.browser.update(func() { v.browser.tabs = []*tab{first} })
	v.do(nthButton(0))
	v.wantNotice("closed at once")
	v.wantRefusal("limit", action.Goto{URL: v.site.URL, NewTab: true})
}

// workOutOfSight opens the lamp, hides it, and works it. A hidden tab stops drawing after a few frames.
func workOutOfSight(v *visit, hide func(*tab)) {
	v.do(action.Goto{URL: v.site.URL + "/lamp"})
	hide(v.currentTab())
	for clicks := 1; clicks <= 5; clicks++ {
		v.do(click(100, 20))
		if v.wantHue(sitetest.Lamp.X, sitetest.Lamp.Y, sitetest.LampHue(clicks)); len(v.screen.Events) > 0 {
			v.Fatalf("notices = %q", v.screen.Events)
		}
	}
}

func (v *visit) putAnotherTabBefore(working *tab) {
	v.browser.stopGlimpsing()
	_, err := v.browser.openTab(v.Context())
	must(v.T, err)
	v.browser.update(func() { v.browser.current = working })
	v.look()
}

// Xvfb has no window manager, so only a headless window can be minimised here.
func TestAMinimisedWindowGivesFreshPictures(t *testing.T) {
	t.Parallel()
	site := serve(t, "")
	site.Page("/lamp", sitetest.Plain)
	v := openWith(t, Options{Headless: true}, site)
	workOutOfSight(v, func(working *tab) {
		window, err := devtools.Call(t.Context(), working.session, cdpbrowser.GetWindowForTarget, cdpbrowser.GetWindowForTargetParams{})
		must(t, err)
		must(t, devtools.Send(v.browser.root, cdpbrowser.SetWindowBounds, cdpbrowser.SetWindowBoundsParams{
			WindowID: window.WindowID, Bounds: &cdpbrowser.Bounds{WindowState: cdpbrowser.WindowStateMinimized},
		}).Err(t.Context()))
	})
}
