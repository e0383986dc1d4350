package page

import (
	"context"

	"github.com/fovea-agent/fovea/browser/internal/chrome"
)

// OpenAside opens a page that has the Window's cookies and is none of its tabs. The caller holds its
// requests to the host rules, and closes it.
func (w *Window) OpenAside(ctx context.Context) (*chrome.HiddenPage, error) {
	aside, err := w.Chrome.OpenBackgroundTab(ctx, w.Context)
	if err == nil {
		w.judgeCertificates(aside.Session)
		Read(w, func() Display { return w.Display }).emulateDevice(aside.Session)
	}
	return aside, err
}
