package browser

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/fovea-agent/fovea/browser/internal/page"
)

// ownFolder means another folder in each process, as a path does on two machines.
const ownFolder = "/proc/self/cwd"

func TestFilesTravelToAndFromAChromeWithAnotherDisk(t *testing.T) {
	content := make([]byte, 2_500_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(content)
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("up.bin", content, 0o600))
	site := serve(t, `<input type=file style="--x:0;--y:0" onchange="fetch('/echo', {method: 'POST', body: files[0]})
		.then((r) => r.blob()).then((blob) => link.href = window.URL.createObjectURL(blob))">
		<a id=link download=down.bin style="--x:0;--y:50">Get</a><a style="--x:0;--y:100" href="/file?name=big.zip&size=4000000">Get</a>`)
	site.Mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		sent, _ := io.ReadAll(r.Body)
		_, _ = w.Write(sent)
	})
	offerFiles(site)
	ours := t.TempDir()
	options := Options{CDP: personsChrome(t, ownFolder, page.Blank), DownloadDir: ours, Files: []string{ownFolder + "/up.bin"}}
	v := openWith(t, withLimits(options, func(l *page.Limits) { l.FileBytes = 3e6 }), site)
	v.do(uploadAt(50, 10, "up.bin"))
	v.do(nthButton(1))
	_, err := v.browser.Downloads(t.Context())
	must(t, err)
	got, err := os.ReadFile(filepath.Join(ours, "down.bin"))
	if err != nil || !bytes.Equal(got, content) {
		t.Fatalf("%d other bytes came back, %v; events = %q", len(got), err, v.screen.Events)
	}
	v.do(nthButton(2))
	v.wantNotice("a file may have at most 3 MB")
	must(t, v.browser.Close())
	wantFiles(t, ours, "down.bin 2500000")
}
