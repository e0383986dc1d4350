package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

// sharedPool is the Chrome of every test that is not about Chrome's own life, window or profile.
var sharedPool Pool

// spare holds browsers with default options that no test is using. A page opens in one of those
// several times faster than in a new context, which needs new processes.
var spare = make(chan *Browser, 8)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(runner(func() int {
		code := m.Run()
		var err error
		for len(spare) > 0 {
			err = errors.Join(err, (<-spare).Close())
		}
		if err = errors.Join(err, sharedPool.Close()); err != nil {
			fmt.Println(err)
			return 1
		}
		return code
	}))
}

type runner func() int

func (r runner) Run() int { return r() }

// visit is a test's browser, on its site.
type visit struct {
	*testing.T
	browser *Browser
	site    *sitetest.Site
	screen  Screen
	entered *Row
	marked  *Submit
}

func serve(t *testing.T, body string) *sitetest.Site {
	site := sitetest.Serve(body)
	t.Cleanup(site.Close)
	return site
}

// open shows a page in a browser that other tests may have used, and will use again.
func open(t *testing.T, body string) *visit { return openSite(t, serve(t, body)) }

func openSite(t *testing.T, site *sitetest.Site) *visit {
	t.Helper()
	var b *Browser
	select {
	case b = <-spare:
	default:
		var err error
		b, err = Open(t.Context(), pooled(Options{}))
		must(t, err)
	}
	t.Cleanup(func() { putBack(t, b) })
	return start(t, b, site)
}

// putBack leaves a browser idle, with its pointer in a corner and nothing entered, or else closes it.
func putBack(t *testing.T, b *Browser) {
	ctx := context.Background()
	_, err := b.Do(ctx, action.Hover{Point: at(1279, 719)})
	if err != nil || t.Failed() || len(b.window.Tabs()) > 1 || len(spare) == cap(spare) {
		must(t, b.Close())
		return
	}
	_, err = page.Evaluate[page.Empty](mainFrame(t, b), `for (let id = setTimeout(0); id; id--) clearTimeout(id); stop(); document.body.remove()`).Wait(ctx)
	must(t, err)
	b.screen.BeginAction(false, false)
	b.NewRow(nil).BlockWrites(false)
	b.traffic.Writes.Reset(nil)
	spare <- b
}

func mainFrame(t *testing.T, b *Browser) *page.Frame {
	tab := b.window.Current()
	f, err := tab.Frame(tab.MainFrameID())
	must(t, err)
	return f
}

// pooled makes options those of a context of its own in the shared Chrome.
func pooled(options Options) Options {
	options.Headless, options.Pool = true, &sharedPool
	return options
}

// withLimits returns options in which some limits are changed.
func withLimits(options Options, change func(*page.Limits)) Options {
	options.limits = page.DefaultLimits
	change(&options.limits)
	return options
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
		v.Fatalf("events = %q, want one with %q", v.screen.Events, part)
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

// patience bounds a test's own wait for something that must happen.
const patience = 20 * time.Second

// shortenAnswerLimit comes after the start, which needs the full limit.
func (v *visit) shortenAnswerLimit(limit time.Duration) {
	v.browser.window.StopIdleWork()
	v.browser.window.Update(func() { v.browser.window.Limits.Answer = limit })
}
