package browser

import (
	"context"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

// offerFiles serves /file?name=NAME&size=N. With &held, the second half waits for the returned channel.
func offerFiles(site *sitetest.Site) chan<- struct{} {
	rest := make(chan struct{}, 1)
	site.Mux.HandleFunc("/file", func(w http.ResponseWriter, r *http.Request) {
		size, _ := strconv.Atoi(r.FormValue("size"))
		w.Header().Set("Content-Type", "application/zip")
		w.Header().Set("Content-Disposition", `attachment; filename="`+r.FormValue("name")+`"`)
		_, _ = io.WriteString(w, strings.Repeat("x", size/2))
		if r.Form.Has("held") {
			_ = http.NewResponseController(w).Flush()
			select {
			case <-rest:
			case <-r.Context().Done():
			}
		}
		_, _ = io.WriteString(w, strings.Repeat("x", size/2))
	})
	return rest
}

// wantFiles checks every file under dir, given as "name size".
func wantFiles(t *testing.T, dir string, want ...string) {
	t.Helper()
	var got []string
	must(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && path != dir {
			got = append(got, info.Name()+" "+strconv.FormatInt(info.Size(), 10))
		}
		return err
	}))
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Fatalf("%s holds %q, want %q", dir, got, want)
	}
}

func TestDownloadsAreKeptWholeAndOnceUnderALimit(t *testing.T) {
	t.Parallel()
	site := serve(t, `<a style="--x:0;--y:0" href="/file?name=a.zip&size=10">Get</a>
		<a style="--x:0;--y:50" target=_blank href="/file?name=a.zip&size=20">Get</a>
		<a style="--x:0;--y:100" download=made.txt href="data:,made">Get</a>
		<a style="--x:0;--y:150" href="/file?name=slow.zip&size=4000&held">Get</a>`)
	rest := offerFiles(site)
	dir := filepath.Join(t.TempDir(), "downloads")
	v := openWith(t, withLimits(Options{Headless: true, DownloadDir: dir, Secrets: secretsFor(t, site)}, func(l *page.Limits) {
		l.FileBytes, l.AllBytes, l.QuickDownload = 10_000, 12_000, 700*time.Millisecond
	}), site)
	b := v.browser
	staging := filepath.Join(dir, ".partial")
	get := func(query string) { v.do(action.Goto{URL: site.URL + "/file?" + query}) }
	for i, name := range []string{"a.zip", "a (2).zip", "made.txt"} {
		v.do(nthButton(i))
		v.wantNotice(`saved as "` + name)
	}
	get("size=2&name=" + url.QueryEscape("../"+maskedValue+".zip"))
	v.wantNotice(`{{PASS}}.zip" is complete`)

	v.do(nthButton(3))
	v.wantNotice(`"slow.zip" has started`)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if paths, err := b.Downloads(cancelled); len(paths) != 4 || err == nil {
		t.Fatalf("with a download running, Downloads = %q, %v", paths, err)
	}
	rest <- struct{}{}
	paths, err := b.Downloads(t.Context())
	if err != nil || len(paths) != 5 || paths[4] != filepath.Join(dir, "slow.zip") {
		t.Fatalf("Downloads = %q, %v", paths, err)
	}
	if info, err := os.Stat(paths[4]); err != nil || (runtime.GOOS != "windows" && info.Mode() != 0o600) {
		t.Fatalf("the file is %v, %v", info, err)
	}
	v.look()
	v.wantNotice(`"slow.zip" is complete`)

	get("name=huge.zip&size=20000")
	v.wantNotice("a file may have at most 10 kB")
	get("name=more.zip&size=9000")
	v.wantNotice("a run may download at most 12 kB")
	must(t, os.RemoveAll(staging))
	must(t, os.WriteFile(staging, nil, 0o600))
	b.window.Update(func() { b.window.Chrome.Confined = true })
	get("name=lost.zip&size=2")
	v.wantNotice("snap or flatpak")
	must(t, os.Remove(staging))
	get("name=cut.zip&size=4000&held")
	must(t, b.Close())
	wantFiles(t, dir, "a.zip 10", "a (2).zip 20", "made.txt 4", "slow.zip 4000", filepath.Base(paths[3])+" 2")
}

func TestWithoutAFolderADownloadIsRefused(t *testing.T) {
	t.Parallel()
	site := serve(t, "")
	offerFiles(site)
	v := openSite(t, site)
	v.do(action.Goto{URL: site.URL + "/file?name=a.zip&size=2"})
	v.wantNotice("keeps no downloads")
}
