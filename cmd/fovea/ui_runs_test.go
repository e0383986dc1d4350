//go:build unix

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/fovea-agent/fovea/history"
)

func TestTestsShowTheirFileTheirCountAndTheScreenThatFailed(t *testing.T) {
	t.Parallel()
	u, release := newUser(t), make(chan struct{})
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/lime" {
			<-release
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = fmt.Fprintf(w, "<body style=background:%s>Welcome", map[bool]string{true: "lime", false: "red"}[r.URL.Path == "/lime"])
	}))
	t.Cleanup(site.Close)
	must(t, os.MkdirAll(u.path("work/checks/shop"), 0o700))
	u.write("checks/shop/a.yaml", fmt.Sprintf("url: %s/red\ntimeout: 100ms\ntests:\n  - name: it says goodbye\n    steps:\n      - see: Goodbye\n", site.URL))
	u.write("checks/shop/b.yaml", fmt.Sprintf("url: %s/lime\ntests:\n  - name: it greets\n    steps:\n      - see: Welcome\n", site.URL))
	p := visit(t, u.serveUI())
	p.clicks("Tests", "checks")
	p.sees("shop")
	p.clicks("Run tests")
	p.sees("shop/a.yaml, line 4", "Test 2 of 2", "1 of 2")
	close(release)
	p.sees("1 failed, 1 passed")
	await[bool](p, `(picture => {
		const canvas = new OffscreenCanvas(1280, 720).getContext('2d');
		canvas.drawImage(picture, 0, 0);
		const [red, green] = canvas.getImageData(600, 400, 1, 1).data;
		return red > green && document.getElementById('stage-address').value.includes('it says goodbye');
	})(document.getElementById('stage-frame'))`)
	await[bool](p, "document.querySelector('#feed img')?.naturalWidth > 0")

	p.clicks("Settings", "Dark", "Past runs")
	p.enters("Search the runs", "greets")
	p.sees("Tests in checks", "1 failed, 1 passed", u.path("work/checks"))
	p.seesNo("Replay")
	p.clicks("Tests in checks")
	p.seesInReport("it says goodbye")
	await[bool](p, "document.querySelector('iframe').contentWindow.matchMedia('(prefers-color-scheme: dark)').matches")
	p.clicksInReport("a[href$='report.html']")
	await[bool](p, "document.querySelector('iframe').contentDocument.URL.includes('/tests/')")
	p.clicks("Back")
	p.seesInReport("it greets")

	runs, err := filepath.Glob(u.path("state/fovea/runs/*"))
	must(t, err)
	must(t, os.RemoveAll(runs[0]))
	p.do(chromedp.Reload())
	p.sees("There is no such run; it may have been deleted.")
}

func TestKilledTestsAndAnExplorationAreAmongThePastRuns(t *testing.T) {
	t.Parallel()
	u, site := newUser(t), serveSite(t, desk)
	endpoint, stalled := script(t)
	u.write("desk.yaml", fmt.Sprintf("url: %s\ntests:\n  - name: it has a button\n    steps:\n      - see: Press\n  - name: it works\n    steps:\n      - do: press it\n", site.URL))
	tests := u.command("test", "desk.yaml", "--base-url", endpoint)
	tests.Env = append(tests.Env, "TMPDIR="+shortTempDir(t)) // A kill leaves Chrome's profile.
	must(t, tests.Start())
	<-stalled
	must(t, tests.Process.Kill())
	_ = tests.Wait()

	explored := u.path("state/fovea/runs/2020-01-01-000000-aaaaaa")
	must(t, os.Mkdir(explored, 0o700))
	must(t, history.Overview{
		Kind: history.ExplorationKind, URL: "https://shop.example/", Started: time.Now(), Status: history.Failed, Reason: "1 finding in 2 flows", Names: []string{"The basket is empty"},
	}.Save(explored))

	p := visit(t, u.serveUI())
	p.clicks("Past runs")
	p.sees("Unfinished", "Tests in desk.yaml", "Found faults", "Exploration of https://shop.example/", "1 finding in 2 flows")
	p.enters("Search the runs", "basket")
	await[bool](p, "document.getElementById('runs').children.length === 1")
	p.enters("Search the runs", strings.TrimPrefix(site.URL, "http://"))
	p.clicks("Tests in desk.yaml")
	p.seesInReport("it never finished")
	p.seesInReport("it has a button")
}

// shortTempDir is t.TempDir with room for the path of Chrome's socket.
func shortTempDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "fovea-tmp")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) }) // Chrome may still be on its way out.
	return dir
}
