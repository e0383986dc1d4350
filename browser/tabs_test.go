package browser

import (
	"image"
	"net/http"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
)

const greenPage = `<title>Green</title><body style="background:#0f0"><button style="--x:0;--y:0" onclick="record('second'); window.close()">Close</button>`

func TestANewTabBecomesCurrent(t *testing.T) {
	t.Parallel()
	middle := click(100, 20)
	middle.Button = "middle"
	for name, c := range map[string]struct {
		page  string
		press action.Click
	}{
		"a link":          {`<a style="--x:0;--y:0" target=_blank href="/second">Open</a>`, click(100, 20)},
		"another site":    {`<a style="--x:0;--y:0" target=_blank rel=opener href="OTHER/second">Open</a>`, click(100, 20)},
		"a middle click":  {`<a style="--x:0;--y:0" href="/second">Open</a>`, middle},
		"window.open":     {`<button style="--x:0;--y:0" onclick="window.open('/second')">Open</button>`, click(100, 20)},
		"a written blank": {`<button style="--x:0;--y:0" onclick="window.open().document.body.style.background = '#0f0'">Open</button>`, click(100, 20)},
	} {
		t.Run(name, func(t *testing.T) {
			site := serve(t, c.page)
			site.Page("/second", greenPage)
			v := openSite(t, site)
			v.do(c.press)
			v.wantNotice("new tab")
			v.wantHue(1200, 700, "green")
			if len(v.screen.Tabs) != 2 || v.screen.Current != 1 || len(v.screen.Events) != 1 {
				t.Fatalf("tabs = %v, current %d, events = %q", v.screen.Tabs, v.screen.Current, v.screen.Events)
			}
		})
	}
}

func TestAPopupHasItsOwnSizeAndGivesWayToItsOpener(t *testing.T) {
	t.Parallel()
	site := serve(t, `<button style="--x:0;--y:0" onclick="window.open('/second', '', 'width=500,height=400')">Open</button>`)
	site.Page("/second", greenPage)
	v := openSite(t, site)
	v.do(click(100, 20))
	if size := v.screen.Frame.Size(); size != image.Pt(500, 400) || v.screen.Tabs[1].Title != "Green" {
		t.Fatalf("the popup is %v, and the tabs are %v", size, v.screen.Tabs)
	}
	v.do(click(100, 20))
	v.wantRecorded("second")
	v.wantNotice("tab 1 is now")
	v.wantHue(1200, 700, "white")
}

func TestTabsAreOpenedSwitchedAndClosed(t *testing.T) {
	t.Parallel()
	site := serve(t, `first`)
	site.Page("/second", greenPage)
	v := openSite(t, site)
	v.wantRefusal("only tab", action.CloseTab{Index: 1})
	v.do(action.Goto{URL: site.URL + "/second", NewTab: true})
	v.wantHue(600, 400, "green")
	v.wantRefusal("1 to 2", action.Tab{Index: 3})
	v.do(action.Tab{Index: 1})
	v.wantHue(600, 400, "white")
	v.do(action.CloseTab{Index: 1})
	v.wantHue(600, 400, "green")
}

func TestBackForwardAndReload(t *testing.T) {
	t.Parallel()
	site := serve(t, `<script>record('front')</script><a style="--x:0;--y:0" href="OTHER/second">Next</a>`)
	site.Page("/second", greenPage)
	v := openWith(t, pooled(Options{}), site)
	v.wantRefusal("go back", action.Back{})
	v.do(click(100, 20))
	v.wantRefusal("go forward", action.Forward{})
	v.do(action.Back{})
	v.wantHue(600, 400, "white")
	v.do(action.Reload{})
	v.do(action.Forward{})
	v.wantHue(600, 400, "green")
	v.wantRecorded("front", "front", "front")
}

func TestNavigationsThatLeadToNoNewPageEnd(t *testing.T) {
	t.Parallel()
	site := serve(t, `<a style="--x:0;--y:0" href="/nothing">204</a><a style="--x:0;--y:50" href="#end">Down</a>
		<p id=end style="--x:0;--y:2000; background:#0f0">`)
	site.Mux.HandleFunc("/nothing", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	v := openSite(t, site)
	v.do(click(100, 20))
	v.do(click(100, 70))
	v.wantHue(100, 700, "green")
	v.do(action.Back{})
	v.wantHue(100, 700, "white")
	v.do(action.Goto{URL: site.URL + "/#end"})
	if len(v.screen.Events) > 0 || !strings.HasSuffix(v.screen.Tabs[0].URL, "#end") {
		t.Fatalf("events = %q, tabs = %v", v.screen.Events, v.screen.Tabs)
	}
}

func TestAPageThatDoesNotLoadIsNamed(t *testing.T) {
	t.Parallel()
	dead := serve(t, "")
	dead.Close()
	v := open(t, `<a style="--x:0;--y:0" href="`+dead.URL+`">Away</a>`)
	v.do(click(100, 20))
	v.wantNotice("refused")
	v.wantRefusal("refused", action.Goto{URL: dead.URL})
}

func TestAPageWithNestedCrossSiteFramesCanBeLeft(t *testing.T) {
	t.Parallel()
	site := serve(t, `<iframe src="OTHER/outer"></iframe>`)
	site.Page("/outer", `<iframe src="`+site.URL+`/second"></iframe>`)
	site.Page("/second", greenPage)
	v := openSite(t, site)
	v.do(action.Goto{URL: site.URL + "/second"})
	v.wantHue(600, 400, "green")
}
