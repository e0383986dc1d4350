package report

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/browsertest"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/history"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

// reader has a folder's report open in Chrome.
type reader struct {
	*browser.Browser
	t *testing.T
}

// open shows a page of a folder.
func open(t *testing.T, dir, page string) reader {
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	t.Cleanup(server.Close)
	options := browsertest.Options()
	options.DownloadDir = t.TempDir()
	b, err := browser.Open(t.Context(), options)
	check(t, err)
	t.Cleanup(func() { check(t, b.Close()) })
	check(t, b.Start(t.Context(), server.URL+"/"+page))
	r := reader{b, t}
	r.look()
	return r
}

func (r reader) look() browser.Screen {
	r.t.Helper()
	screen, err := r.Look(r.t.Context())
	check(r.t, err)
	return screen
}

// box returns that of the first line which holds some words.
func (r reader) box(words string) image.Rectangle {
	r.t.Helper()
	scene, err := r.Observe(r.t.Context())
	check(r.t, err)
	i := slices.IndexFunc(scene.Page.Lines, func(line place.Line) bool { return strings.Contains(strings.ToLower(line.Text), words) })
	if i < 0 {
		r.t.Fatalf("no line holds %q", words)
	}
	return scene.Page.Lines[i].Box
}

func (r reader) do(a action.Action) browser.Screen {
	r.t.Helper()
	check(r.t, r.Aim(r.t.Context(), []action.Action{a}))
	_, err := r.Do(r.t.Context(), a)
	check(r.t, err)
	return r.look()
}

// click presses so many pixels right of and below the corner of some words.
func (r reader) click(words string, offset int) browser.Screen {
	r.t.Helper()
	at := r.box(words).Min.Add(image.Pt(offset, offset))
	return r.do(action.Click{Point: action.Point{X: float64(at.X), Y: float64(at.Y)}, Button: "left", Count: 1})
}

// wantDownload clicks a file's name, and expects the file.
func (r reader) wantDownload(name, content string) {
	r.t.Helper()
	r.click(name, 8)
	fetched, err := r.Downloads(r.t.Context())
	if check(r.t, err); len(fetched) == 0 {
		r.t.Fatalf("a click on %s fetched nothing", name)
	}
	if text, err := os.ReadFile(fetched[len(fetched)-1]); string(text) != content {
		r.t.Errorf("the download of %s holds %q (%v)", name, text, err)
	}
}

// wantSite clicks a site's address, and expects it in a tab of its own.
func (r reader) wantSite(address string) {
	r.t.Helper()
	tabs := r.click(address, 8).Tabs
	if len(tabs) != 2 || !strings.HasPrefix(tabs[1].URL, address) {
		r.t.Fatalf("a click on the link led to %v", tabs)
	}
	r.do(action.CloseTab{Index: 2})
}

// writeEachKind puts a summary in a new folder, with a run and a sheet below it. Each names the site and offers a file.
func writeEachKind(t *testing.T, site string) (dir string) {
	dir = t.TempDir()
	run, err := history.Create(filepath.Join(dir, "run"), history.Run{Task: "Order", URL: site})
	check(t, err)
	var screen bytes.Buffer
	check(t, jpeg.Encode(&screen, image.NewGray(image.Rect(0, 0, 1280, 200)), nil))
	frame, err := run.SaveFrame(screen.Bytes())
	check(t, err)
	receipt := filepath.Join(run.DownloadDir(), "receipt #1.txt")
	check(t, os.WriteFile(receipt, []byte("paid"), 0o600))
	check(t, run.Append(history.Step{Number: 1, Before: frame}))
	check(t, run.Finish(history.Result{Status: history.Success, Downloads: []string{receipt}}))
	render(t, run.Dir())

	check(t, os.CopyFS(dir, fstest.MapFS{
		"explored.yaml": {Data: []byte("tests")}, "sheet/results.txt": {Data: []byte("rows")}, "sheet/files/2/invoice #7.txt": {Data: []byte("due")},
	}))
	saved := RowGroup{Label: Label{"saved", Good}}
	saved.Add(Row{Line: 2, Files: []string{"files/2/invoice #7.txt"}})
	_, err = WriteSheet(filepath.Join(dir, "sheet"), Sheet{URL: site, Files: []string{"results.txt"}, Groups: []RowGroup{saved}})
	check(t, err)
	_, err = WriteSummary(dir, Summary{URL: site, Files: []string{"explored.yaml"}, Entries: []Entry{{
		Title: "the total ignores a payment", Group: "https://shop.example/?" + strings.Repeat("q=1&", 200), Label: Label{"failed", Bad}, RunDir: run.Dir(),
	}}})
	check(t, err)
	return dir
}

func TestEachKindOfReportInChrome(t *testing.T) {
	site := httptest.NewServer(http.NotFoundHandler())
	defer site.Close()
	dir := writeEachKind(t, site.URL)
	chrome := open(t, dir, history.ReportFile)
	home := chrome.look().Tabs[0].URL
	on := func(t *testing.T, page string) reader {
		r := reader{chrome.Browser, t}
		r.do(action.Goto{URL: strings.TrimSuffix(home, history.ReportFile) + page})
		return r
	}

	t.Run("a long address leaves room for a title", func(t *testing.T) {
		if title := on(t, history.ReportFile).box("the total"); title.Dy() > 30 {
			t.Errorf("the title takes %v", title)
		}
	})
	t.Run("the site opens beside it, and its files can be fetched", func(t *testing.T) {
		r := on(t, history.ReportFile)
		r.wantSite(site.URL)
		r.wantDownload("explored.yaml", "tests")
		r = on(t, "run/report.html")
		r.wantSite(site.URL)
		r.wantDownload("receipt #1", "paid")
		r = on(t, "sheet/report.html")
		r.wantSite(site.URL)
		r.wantDownload("results.txt", "rows")
		r.wantDownload("invoice #7", "due")
	})
	t.Run("a picture grows and shrinks in its place, and is no stop for Back", func(t *testing.T) {
		r := on(t, history.ReportFile)
		r.click("every step", 8)
		small := r.box("final screen")
		if r.click("final screen", 50); r.box("final screen").Min.X > small.Min.X/2 {
			t.Errorf("after a click the picture's caption is at %v", r.box("final screen"))
		}
		if r.click("final screen", 50); r.box("final screen") != small {
			t.Errorf("after a second click the picture's caption is at %v", r.box("final screen"))
		}
		if tabs := r.do(action.Back{}).Tabs; tabs[0].URL != home {
			t.Errorf("Back led to %v", tabs)
		}
	})
	t.Run("it takes the theme of the frame that shows it", func(t *testing.T) {
		var window strings.Builder
		for _, theme := range []string{"dark", "light"} {
			for _, page := range []string{".", "run", "sheet"} {
				fmt.Fprintf(&window, `<iframe sandbox="allow-same-origin" src="%s/report.html" style="color-scheme: %s; display: block; height: 100px; border: 0"></iframe>`, page, theme)
			}
		}
		check(t, os.WriteFile(filepath.Join(dir, "window.html"), []byte(window.String()), 0o600))
		shown, err := jpeg.Decode(bytes.NewReader(on(t, "window.html").look().Frame.Bytes()))
		check(t, err)
		for i := range 6 {
			if _, green, _, _ := shown.At(12, 100*i+50).RGBA(); (green < 0x8000) != (i < 3) {
				t.Errorf("the margin of frame %d has a green of %#x", i+1, green)
			}
		}
	})
}
