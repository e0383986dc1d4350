package browser

import (
	"context"
	_ "embed"
	"time"

	"github.com/fovea-agent/fovea/browser/event"
)

const (
	// pdfViewerOrigin is that of the extension that every Chrome has built in.
	pdfViewerOrigin = "chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai"
	// pdfLimit is how long a PDF may take to open. One that is damaged or locked never does.
	pdfLimit = 4 * time.Second
)

//go:embed js/pdf.js
var pdfScript string

// pdfState is what a tab's documents say of the PDFs among them.
type pdfState struct {
	isShown, hasPages bool
	// viewer names the script world of the viewer, which is new for each PDF.
	viewer string
}

func (s *pdfState) add(f *frame, said remembered) {
	s.isShown, s.hasPages = s.isShown || said.IsPDF, s.hasPages || said.HasPDFPages
	if f.origin == pdfViewerOrigin {
		s.viewer += f.pageWorld.UniqueID
	}
}

// isNew reports whether a PDF has come since an earlier state.
func (s pdfState) isNew(earlier pdfState) bool {
	return s.isShown && (!earlier.isShown || s.viewer != earlier.viewer)
}

// isInPDFViewer reports whether the element is part of the viewer, whose text is not the PDF's.
func (e *element) isInPDFViewer() bool {
	return e != nil && (e.frame.origin == pdfViewerOrigin || e.owner.isInPDFViewer())
}

// announcePDF makes the viewer's download button work without a system dialog, and tells of it.
func (b *Browser) announcePDF(ctx context.Context, t *tab) {
	ctx, cancel := context.WithTimeout(ctx, frameLimit)
	defer cancel()
	for _, f := range b.framesOf(t) {
		if f.origin != pdfViewerOrigin {
			continue
		}
		if _, err := evaluate[empty](f.session, f.pageWorld, pdfScript).wait(ctx); err == nil {
			b.notify(event.Event{Kind: event.PDFShown})
		}
	}
}
