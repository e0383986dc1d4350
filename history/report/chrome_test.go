package report

import (
	"bytes"
	"image"
	"image/jpeg"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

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

func open(t *testing.T, dir string) reader {
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	t.Cleanup(server.Close)
	options := browsertest.Options()
	options.DownloadDir = t.TempDir()
	b, err := browser.Open(t.Context(), options)
	check(t, err)
	t.Cleanup(func() { check(t, b.Close()) })
	check(t, b.Start(t.Context(), server.URL+"/"+history.ReportFile))
	_, err = b.Look(t.Context())
	check(t, err)
	return reader{b, t}
}

// box returns that of the first line which begins with some words.
func (r reader) box(words string) image.Rectangle {
	r.t.Helper()
	scene, err := r.Observe(r.t.Context())
	check(r.t, err)
	i := slices.IndexFunc(scene.Page.Lines, func(line place.Line) bool { return strings.HasPrefix(strings.ToLower(line.Text), words) })
	if i < 0 {
		r.t.Fatalf("no line begins with %q", words)
	}
	return scene.Page.Lines[i].Box
}

func (r reader) click(at image.Point) browser.Screen {
	r.t.Helper()
	click := action.Click{Point: action.Point{X: float64(at.X), Y: float64(at.Y)}, Button: "left", Count: 1}
	check(r.t, r.Aim(r.t.Context(), []action.Action{click}))
	_, err := r.Do(r.t.Context(), click)
	check(r.t, err)
	screen, err := r.Look(r.t.Context())
	check(r.t, err)
	return screen
}

func TestADownloadALinkAndAPictureAllLeaveTheReportOpen(t *testing.T) {
	site := httptest.NewServer(http.NotFoundHandler())
	defer site.Close()
	folder, _ := newRun(t, history.Run{Task: "Order", URL: site.URL})
	var screen bytes.Buffer
	check(t, jpeg.Encode(&screen, image.NewGray(image.Rect(0, 0, 1280, 200)), nil))
	frame, err := folder.SaveFrame(screen.Bytes())
	check(t, err)
	receipt := filepath.Join(folder.DownloadDir(), "receipt #1.txt")
	check(t, os.WriteFile(receipt, []byte("paid"), 0o600))
	check(t, folder.Append(history.Step{Number: 1, Before: frame}))
	check(t, folder.Finish(history.Result{Status: history.Success, Downloads: []string{receipt}}))
	render(t, folder.Dir())
	r := open(t, folder.Dir())

	inside := image.Pt(8, 8)
	r.click(r.box("receipt #1").Min.Add(inside))
	fetched, err := r.Downloads(t.Context())
	if check(t, err); len(fetched) != 1 {
		t.Fatalf("the downloads are %q", fetched)
	}
	if text, err := os.ReadFile(fetched[0]); string(text) != "paid" {
		t.Errorf("the download holds %q (%v)", text, err)
	}

	small := r.box("final screen")
	if tabs := r.click(small.Min.Add(image.Pt(50, 50))).Tabs; !strings.HasSuffix(tabs[0].URL, history.ReportFile) || r.box("final screen").Min.X > small.Min.X/2 {
		t.Errorf("a click on the picture led to %v, with its caption at %v", tabs, r.box("final screen"))
	}
	if tabs := r.click(r.box(site.URL).Min.Add(inside)).Tabs; len(tabs) != 2 {
		t.Errorf("a click on the link led to %v", tabs)
	}
}

func TestALongAddressLeavesRoomForATitle(t *testing.T) {
	dir := t.TempDir()
	_, err := WriteSummary(dir, Summary{Entries: []Entry{{Title: "the total ignores a payment", Group: "https://shop.example/?" + strings.Repeat("q=1&", 200)}}})
	check(t, err)
	if title := open(t, dir).box("the total"); title.Dy() > 30 {
		t.Errorf("the title takes %v", title)
	}
}
