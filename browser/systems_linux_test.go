package browser

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

// chromeWith returns a program that runs the real Chrome with one more flag.
func chromeWith(t *testing.T, flag string) string {
	path := filepath.Join(t.TempDir(), "chrome")
	must(t, os.WriteFile(path, fmt.Appendf(nil, "#!/bin/sh\nexec '%s' \"$@\" %s\n", sitetest.ChromePath(t), flag), 0o700))
	return path
}

func TestAPDFIsSavedFromAViewerThatIsAPageOfItsOwnAsInEdge(t *testing.T) {
	options := Options{Headless: true, DownloadDir: t.TempDir(), Chrome: chromeWith(t, "--disable-features=PdfOopif")}
	v := openWith(t, withLimits(options, func(l *page.Limits) { l.PDF = time.Millisecond }), serve(t, linkToPDF))
	v.site.Mux.HandleFunc("/paper.pdf", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(twoPagePDF()) })
	v.do(click(20, 10))
	v.wantNotice("use `save` with no point")
	v.do(action.Save{})
	if saved := v.wantDownloads("paper.pdf"); !bytes.Equal([]byte(saved[0]), twoPagePDF()) {
		t.Errorf("saved %q", saved)
	}
}

func TestAPublicPageReachesALocalHelperThatTheRulesAllow(t *testing.T) {
	site := serve(t, `<script>fetch('`+serve(t, "").OtherURL()+`', {mode: 'no-cors'}).then(() => record('reached'), () => record('refused'))</script>`)
	public := "--ip-address-space-overrides=" + strings.TrimPrefix(site.URL, "http://") + "=public"
	openWith(t, Options{Headless: true, Chrome: chromeWith(t, public)}, site).wantRecorded("reached")
}

func TestASessionCookieOutlastsTheWindowThatAPersonCloses(t *testing.T) {
	sitetest.Display(t)
	site := serve(t, `<script>record(document.cookie)</script>`)
	site.Page("/login", `<script>document.cookie = 'session=1'; cookieStore.getAll().then(() => close())</script>`)
	options := Options{ProfileDir: t.TempDir(), Headless: true}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	never := func(string) <-chan struct{} { return nil }
	if err := ShowByHand(ctx, options, "file:///", never); err == nil {
		t.Error("a file was opened")
	}
	must(t, ShowByHand(ctx, options, site.URL+"/login", never))
	openWith(t, options, site).wantRecorded("session=1")
}
