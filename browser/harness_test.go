package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

// sharedBrowser serves, one after another, the tests that need no options of their own.
var sharedBrowser = sync.OnceValues(func() (*Browser, error) {
	b, err := Open(context.Background(), Options{Headless: true})
	if err == nil {
		atExit = append(atExit, b.Close)
	}
	return b, err
})

// sharedPool serves those that run side by side.
var sharedPool Pool

var atExit = []func() error{sharedPool.Close}

func TestMain(m *testing.M) {
	code := m.Run()
	for _, end := range slices.Backward(atExit) {
		if err := end(); err != nil {
			fmt.Println(err)
			code = 1
		}
	}
	os.Exit(code)
}

// visit is a test's browser, on its site.
type visit struct {
	*testing.T
	browser *Browser
	site    *sitetest.Site
	screen  Screen
}

func serve(t *testing.T, body string) *sitetest.Site {
	site := sitetest.Serve(body)
	t.Cleanup(site.Close)
	return site
}

// open shows a page in a fresh tab of the shared browser.
func open(t *testing.T, body string) *visit { return openSite(t, serve(t, body)) }

func openSite(t *testing.T, site *sitetest.Site) *visit {
	t.Helper()
	b, err := sharedBrowser()
	must(t, err)
	b.stopGlimpsing()
	old := read(b, func() []*tab { return slices.Clone(b.tabs) })
	_, err = b.openTab(t.Context())
	must(t, err)
	for _, tab := range old {
		must(t, b.closeTab(t.Context(), tab))
	}
	b.update(func() { b.events.Take() })
	b.pointer = nil
	return start(t, b, site)
}

// openParallel makes a test parallel, and shows a page in a context of its own. It is not for a test
// in which a page's timer races one of the browser's limits, as a busy neighbour could decide that.
func openParallel(t *testing.T, body string) *visit { return openSiteParallel(t, serve(t, body)) }

func openSiteParallel(t *testing.T, site *sitetest.Site) *visit {
	t.Helper()
	t.Parallel()
	return openWith(t, Options{Headless: true, Pool: &sharedPool}, site)
}

// openWith shows a site in a browser of its own.
func openWith(t *testing.T, options Options, site *sitetest.Site) *visit {
	t.Helper()
	b, err := Open(t.Context(), options)
	must(t, err)
	t.Cleanup(func() { must(t, b.Close()) })
	return start(t, b, site)
}

func start(t *testing.T, b *Browser, site *sitetest.Site) *visit {
	t.Helper()
	must(t, b.Start(t.Context(), site.URL))
	v := &visit{T: t, browser: b, site: site}
	v.look()
	return v
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (v *visit) look() {
	v.Helper()
	var err error
	v.screen, err = v.browser.Look(v.Context())
	must(v.T, err)
}

// try plays one turn. It returns what was copied, and why an action was refused, if one was.
func (v *visit) try(actions ...action.Action) (copied []string, refusal string) {
	v.Helper()
	must(v.T, v.browser.Aim(v.Context(), actions))
	for _, a := range actions {
		items, err := v.browser.Do(v.Context(), a)
		if refused, ok := errors.AsType[*Refusal](err); ok {
			refusal = refused.Reason
			break
		}
		must(v.T, err)
		copied = append(copied, items...)
	}
	v.look()
	return copied, refusal
}

// do plays a turn that must work.
func (v *visit) do(actions ...action.Action) []string {
	v.Helper()
	copied, refusal := v.try(actions...)
	if refusal != "" {
		v.Fatalf("refused: %s", refusal)
	}
	return copied
}

// wantRefusal plays a turn that must be refused with a reason that holds part.
func (v *visit) wantRefusal(part string, actions ...action.Action) {
	v.Helper()
	if _, refusal := v.try(actions...); refusal == "" || !strings.Contains(refusal, part) {
		v.Fatalf("refusal = %q, want one with %q", refusal, part)
	}
}

func (v *visit) wantRecorded(want ...string) {
	v.Helper()
	if got := v.site.Recorded(); !slices.Equal(got, want) {
		v.Fatalf("the site recorded %q, want %q", got, want)
	}
}

func (v *visit) wantNotice(part string) {
	v.Helper()
	if !strings.Contains(strings.Join(event.ForModel(v.screen.Events), "\n"), part) {
		v.Fatalf("notices = %q, want one with %q", v.screen.Events, part)
	}
}

func (v *visit) wantHue(x, y int, want string) {
	v.Helper()
	pixels, err := v.screen.Frame.Pixels()
	must(v.T, err)
	if got := sitetest.Hue(pixels, x, y); got != want {
		v.Fatalf("the picture is %s at %d,%d, want %s", got, x, y, want)
	}
}

// release has the page make its whenReleased change, as if while a model thinks.
func (v *visit) release() {
	v.Helper()
	if !v.site.Release() {
		v.Fatal("the page made no change")
	}
}

func at(x, y float64) action.Point { return action.Point{X: x, Y: y} }

func click(x, y float64) action.Click { return action.Click{Point: at(x, y), Button: "left", Count: 1} }
