package controls

import (
	"context"
	"net/http"
	"strings"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/internal/screen"
	"github.com/fovea-agent/fovea/browser/internal/traffic"
)

// savable is what js/inspect finds at the point of a save.
type savable struct {
	traffic.Link
	IsPicture bool `json:"isPicture"`
}

// pageFacts are what js/inspect says of a document that is to be saved.
type pageFacts struct {
	savable
	Title string `json:"title"`
	IsPDF bool   `json:"isPDF"`
}

// Save performs the action.
func (c *Controls) Save(ctx context.Context, t *page.Tab, a action.Save, to *traffic.Downloads) error {
	if a.Point == nil {
		return c.savePage(ctx, t, to)
	}
	e, found, err := page.InspectAt[savable](ctx, t, c.screen.View().ToPage(*a.Point), "savable")
	switch {
	case err != nil:
		return err
	case screen.IsInPDFViewer(e):
		return page.Refuse("not saved: to save this PDF, click the download arrow at the right of its toolbar")
	case found.Address == "":
		return page.Refuse("not saved: there is no picture or link at that point; a button that downloads takes a click")
	case !found.IsPicture || !strings.HasPrefix(found.Address, "http"):
		return c.saveLink(ctx, e.Frame, found, to)
	}
	// The picture that shows may not be the one that its address gives next time.
	shown, err := devtools.Call(ctx, e.Frame.Session, cdppage.GetResourceContent, cdppage.GetResourceContentParams{FrameID: e.Frame.ID, URL: found.Address})
	if err != nil || len(shown.Content) == 0 {
		return to.Fetch(ctx, found.Link)
	}
	kind := http.DetectContentType(shown.Content)
	if strings.HasPrefix(kind, "text/") {
		kind = "image/svg+xml"
	}
	to.Keep(traffic.FileName(found.Address, "", http.Header{"Content-Type": {kind}}), shown.Content)
	return nil
}

func (c *Controls) savePage(ctx context.Context, t *page.Tab, to *traffic.Downloads) error {
	main, err := t.Frame(t.MainFrameID())
	if err != nil {
		return err
	}
	facts, err := page.Inspect[pageFacts](ctx, main, "pageToSave", page.Empty{})
	switch {
	case err != nil:
		return err
	case to.IsShownBy(t):
		return page.Refuse("not saved: this is a download already")
	case facts.IsPDF:
		return c.saveLink(ctx, main, facts.savable, to)
	}
	return to.SavePage(ctx, t, facts.Title)
}

func (c *Controls) saveLink(ctx context.Context, f *page.Frame, found savable, to *traffic.Downloads) error {
	if !strings.HasPrefix(found.Address, "data:") && !strings.HasPrefix(found.Address, "blob:") {
		return to.Fetch(ctx, found.Link)
	}
	return c.window.AwaitDownload(ctx, f.ID, func() error { return page.Run(ctx, f, "download", found) })
}
