package browser

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

func saveAt(y float64) action.Save { return action.Save{Point: new(at(100, y))} }

// wantDownloads waits for them, and returns their contents in the order of their names.
func (v *visit) wantDownloads(names ...string) (contents []string) {
	v.Helper()
	paths, err := v.browser.Downloads(v.Context())
	must(v.T, err)
	slices.Sort(paths)
	var got []string
	for _, path := range paths {
		content, err := os.ReadFile(path)
		must(v.T, err)
		got, contents = append(got, filepath.Base(path)), append(contents, string(content))
	}
	if !slices.Equal(got, names) {
		v.Fatalf("the downloads are %q, want %q; %s %q", got, names, v.browser.LostDownload(), v.screen.Events)
	}
	return contents
}

func redPicture() []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewPaletted(image.Rect(0, 0, 600, 600), color.Palette{color.RGBA{255, 0, 0, 255}}))
	return file.Bytes()
}

func TestAPictureOrALinkIsSavedAndThePageStays(t *testing.T) {
	t.Parallel()
	site := serve(t, `<a href=/elsewhere><img style="--x:0;--y:0" src="OTHER/photo"></a><a style="--x:0;--y:50" href=/moved>Notes</a>
		<canvas style="--x:0;--y:100"></canvas><a style="--x:0;--y:150" href=/gone>Gone</a><p style="--x:0;--y:200">Words</p>
		<a style="--x:0;--y:250" href="/file?name=big.zip&size=90000">Big</a><a style="--x:0;--y:300" href=/cut>Cut</a>
		<script>document.cookie = 'who=ada; samesite=strict'</script><a style="--x:0;--y:350" href=/mine.txt>Mine</a>`)
	offerFiles(site)
	site.Mux.HandleFunc("/photo", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(redPicture()) })
	site.Mux.Handle("/moved", http.RedirectHandler(site.OtherURL()+"/notes", http.StatusFound))
	site.Mux.HandleFunc("/notes", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "some notes") })
	site.Mux.HandleFunc("/mine.txt", func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Header.Get("Cookie")) })
	site.Mux.HandleFunc("/cut", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/zip")
		_, _ = w.Write(make([]byte, 9000))
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	})
	v := openWith(t, withLimits(pooled(Options{DownloadDir: t.TempDir()}), func(l *page.Limits) { l.FileBytes = 50000 }), site)
	v.do(saveAt(20), saveAt(70), saveAt(120), saveAt(270), saveAt(320), saveAt(370))
	v.wantRefusal("answered 404", saveAt(170))
	v.wantRefusal("no picture or link", saveAt(220))
	got := v.wantDownloads("download.png", "mine.txt", "notes.txt", "photo.png")
	if !slices.Equal(got[1:], []string{"who=ada", "some notes", string(redPicture())}) || len(v.screen.Tabs) != 1 || v.browser.Address() != site.URL+"/" {
		t.Fatalf("saved %q, with the tabs %v", got[1:3], v.screen.Tabs)
	}
}

func TestASavedLinkIsHeldToTheHostRules(t *testing.T) {
	t.Parallel()
	site := serve(t, `<a style="--x:0;--y:0" href="OTHER/out">Out</a><a style="--x:0;--y:50" href=/moved>Moved</a><a style="--x:0;--y:100" href="file:///nothing">File</a>`)
	site.Mux.Handle("/moved", http.RedirectHandler(site.OtherURL()+"/out", http.StatusFound))
	site.Mux.HandleFunc("/out", func(http.ResponseWriter, *http.Request) { site.Record("out") })
	v := openWith(t, pooled(Options{DownloadDir: t.TempDir(), Hosts: hostRules(t, site.URL, "127.0.0.1")}), site)
	for i := range 3 {
		v.wantRefusal("blocked", saveAt(float64(50*i+20)))
	}
	v.wantRecorded()
}

// receipts is a page that is green, and prints a red sheet: from a hidden frame, or a popup that closes at once.
const receipts = `<title>Shop</title><body style="background:#0f0"><script>
	const sheet = '<title>Receipt</title><link rel=stylesheet href=/red.css><p>Paid</p>';
	function fromFrame() {
		const frame = Object.assign(document.body.appendChild(document.createElement('iframe')), {hidden: true});
		frame.contentDocument.write(sheet); frame.contentDocument.close(); frame.contentWindow.print(); frame.remove();
	}
	function fromPopup() {
		const popup = open('');
		popup.document.write(sheet); popup.document.close(); popup.print(); popup.close();
	}</script>
	<button style="--x:0;--y:0" onclick="fromFrame()">Print</button><button style="--x:0;--y:50" onclick="fromPopup()">Print</button>`

func checkPrinting(t *testing.T, options Options) {
	site := serve(t, receipts)
	site.Mux.HandleFunc("/red.css", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/css")
		_, _ = io.WriteString(w, "@media print { html { background: #f00 } }")
	})
	options.DownloadDir = t.TempDir()
	v := openWith(t, options, site)
	v.do(nthButton(0))
	v.do(nthButton(1))
	v.do(action.Save{})
	v.wantDownloads("Receipt (2).pdf", "Receipt.pdf", "Shop.pdf")
	for name, hue := range map[string]string{"Receipt (2).pdf": "red", "Shop.pdf": "green"} {
		v.do(action.Open{File: name})
		v.wantHue(780, 400, hue)
	}
	if len(v.screen.Tabs) != 3 {
		t.Fatalf("tabs = %v", v.screen.Tabs)
	}
}

func TestPrintingAndSavingAPageGivePDFsThatCanBeOpened(t *testing.T) {
	t.Parallel()
	checkPrinting(t, pooled(Options{}))
}

func TestAPDFOfAPageHoldsNoSecret(t *testing.T) {
	t.Parallel()
	site := serve(t, `<title>Key `+typedSecret+`</title><p><a href="https://a.test/`+typedSecret+`">`+typedSecret+`</a>`)
	v := openWith(t, pooled(Options{DownloadDir: t.TempDir(), Secrets: secretNamed(t, "PASS", typedSecret, site)}), site)
	v.do(action.Save{})
	// A PDF's title and links are not packed.
	if pdf := []byte(v.wantDownloads("Key {{PASS}}.pdf")[0]); bytes.Contains(pdf, []byte(typedSecret)) || !bytes.Contains(pdf, []byte("(Key {{PASS}})")) {
		t.Fatal("the PDF holds the secret, or not its name")
	}
}

func TestOnlyADownloadIsOpenedAndNoScriptOfItRuns(t *testing.T) {
	t.Parallel()
	site := serve(t, `<p>Files`)
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "other.txt"), []byte("not ours"), 0o600))
	v := openWith(t, pooled(Options{DownloadDir: dir, Hosts: hostRules(t, site.URL, "127.0.0.1")}), site)
	script := `<script>alert('ran')</script>`
	for name, content := range map[string]string{
		"page #1.html": script, "red.png": string(redPicture()), "archive.zip": "PK\x03\x04\x00\x00",
		"blue.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="99" height="99"><rect width="99" height="99" fill="#00f"/>` + script + `</svg>`,
		"form.pdf": string(bytes.Replace(twoPagePDF(), []byte("/Type/Catalog"), []byte(`/Type/Catalog/OpenAction<</S/JavaScript/JS(app.alert\(1\))>>`), 1)),
	} {
		v.browser.traffic.Downloads.Keep(name, []byte(content))
	}
	for _, name := range []string{"other.txt", filepath.Join(dir, "other.txt"), "../red.png"} {
		v.wantRefusal("no download was saved as", action.Open{File: name})
	}
	v.wantRefusal("no text, picture or PDF", action.Open{File: "archive.zip"})
	v.do(action.Open{File: "page #1.html"})
	v.do(action.Reload{})
	v.wantCopied(copyBox("text", 0, 0, 1280, 720), script)
	v.do(action.Open{File: "blue.svg"})
	v.wantHue(50, 50, "blue")
	v.do(action.Open{File: "red.png"})
	v.wantHue(640, 360, "red")
	v.do(action.Open{File: "form.pdf"})
	if open := v.browser.window.Dialog(); open != nil {
		t.Fatalf("a script ran: %v", open)
	}
	v.wantHue(780, 400, "red")
}
