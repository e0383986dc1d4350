package screen

import (
	"context"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/js"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// pdfViewerOrigin is that of the extension that every Chrome has built in.
const pdfViewerOrigin = "chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai"

// pdfState is what a tab's documents say of the PDFs among them.
type pdfState struct {
	isShown, hasPages bool
	// viewer names the script world of the viewer, which is new for each PDF.
	viewer string
}

func (s *pdfState) add(f *page.Frame, said remembered) {
	s.isShown, s.hasPages = s.isShown || said.IsPDF, s.hasPages || said.HasPDFPages
	if f.Origin == pdfViewerOrigin {
		s.viewer += f.Document()
	}
}

// isNew reports whether a PDF has come since an earlier state.
func (s pdfState) isNew(earlier pdfState) bool {
	return s.isShown && (!earlier.isShown || s.viewer != earlier.viewer)
}

// IsInPDFViewer reports whether the element is part of the viewer, whose text is not the PDF's.
func IsInPDFViewer(e *page.Element) bool {
	return e != nil && (e.Frame.Origin == pdfViewerOrigin || IsInPDFViewer(e.Owner))
}

// announcePDF makes the viewer's download button work without a system dialog, and tells how to save.
// Edge shows its viewer in a page of its own, which is none of the tab's frames.
func (s *Screen) announcePDF(ctx context.Context, t *page.Tab) {
	ctx, cancel := context.WithTimeout(ctx, s.window.Limits.Frame)
	defer cancel()
	how := "To save it, use `save` with no point, or at the link to it; the viewer's own buttons do not work."
	for _, f := range t.Frames() {
		if f.Origin != pdfViewerOrigin {
			continue
		}
		if _, err := page.Evaluate[page.Empty](f, js.PDF).Wait(ctx); err == nil {
			how = "To save it, click the download arrow at the right of its toolbar."
		}
	}
	s.window.Notify(event.Event{Kind: event.PDFShown, Detail: how})
}
