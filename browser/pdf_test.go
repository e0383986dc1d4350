package browser

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

// twoPagePDF has a red page and a green one.
func twoPagePDF() []byte {
	const page = "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents %d 0 R>>"
	const paint = "<</Length 25>>stream\n%s rg 0 0 600 800 re f\nendstream"
	objects := []string{
		"<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Kids[3 0 R 4 0 R]/Count 2>>",
		fmt.Sprintf(page, 5), fmt.Sprintf(page, 6), fmt.Sprintf(paint, "1 0 0"), fmt.Sprintf(paint, "0 1 0"),
	}
	file, index := []byte("%PDF-1.4\n"), "xref\n0 7\n0000000000 65535 f \n"
	for i, object := range objects {
		index += fmt.Sprintf("%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(file, "%strailer<</Size 7/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", index, len(file))
}

func checkPDF(v *visit, downloads string) {
	v.site.Mux.HandleFunc("/paper.pdf", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(twoPagePDF()) })
	v.do(click(20, 10))
	v.wantHue(780, 400, "red")
	v.wantNotice("This is a PDF")
	v.do(action.Scroll{Point: at(780, 400), DY: 1000})
	v.wantNotice("down 1000 px")
	v.wantHue(780, 400, "green")
	v.wantRefusal("PDF", findNth("paper", 1))
	v.wantRefusal("PDF", copyBox("text", 0, 0, 1280, 720))
	v.do(click(1204, 28)) // The print button must leave the viewer as it is.
	v.wantHue(780, 400, "green")
	v.do(click(1176, 28))
	v.wantNotice("paper.pdf")
	_, err := v.browser.Downloads(v.Context())
	must(v.T, err)
	saved, err := os.ReadFile(filepath.Join(downloads, "paper.pdf"))
	if err != nil || !bytes.Equal(saved, twoPagePDF()) {
		v.Fatalf("the saved file has %d bytes (%v), want the PDF", len(saved), err)
	}
}

const linkToPDF = `<a href=/paper.pdf>The paper</a>`

func TestAPDFShowsScrollsAndIsSaved(t *testing.T) {
	t.Parallel()
	downloads := t.TempDir()
	checkPDF(openWith(t, Options{Headless: true, DownloadDir: downloads}, serve(t, linkToPDF)), downloads)
}

func TestAWindowNeedsNoSystemDialogOrDragLoop(t *testing.T) {
	sitetest.Display(t)
	downloads := t.TempDir()
	b := openWith(t, Options{DownloadDir: downloads, Files: twoFiles(t)}, serve(t, "")).browser
	t.Run("drag", func(t *testing.T) { checkDrags(start(t, b, serve(t, cardAndZone))) })
	t.Run("upload", func(t *testing.T) { checkUploads(start(t, b, serve(t, uploadPage))) })
	t.Run("zoom", func(t *testing.T) { checkZoom(start(t, b, serve(t, finePrint))) })
	t.Run("PDF", func(t *testing.T) { checkPDF(start(t, b, serve(t, linkToPDF)), downloads) })
	t.Run("native controls", func(t *testing.T) { checkNativeControls(start(t, b, serve(t, nativePage))) })
}
