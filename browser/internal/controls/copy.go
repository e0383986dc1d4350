package controls

import (
	"context"
	"slices"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/internal/screen"
)

const (
	mostCopiedItems = 50_000
	mostCopiedBytes = 10 << 20
)

type copyRequest struct {
	Box       page.Box    `json:"box"`
	What      string      `json:"what"`
	Whole     bool        `json:"whole"`
	Secrets   *guard.Rule `json:"secrets"`
	MostItems int         `json:"mostItems"`
	MostBytes int         `json:"mostBytes"`
}

func (p performer) copy(ctx context.Context, a action.Copy) ([]string, error) {
	area := p.screen.View().BoxToPage(a.Rect())
	found, err := page.Reading[string]{Tab: p.tab, Patience: p.window.Limits.Action, Question: func(root *page.Element) page.Answer[[]page.Part[string]] {
		return page.Ask[[]page.Part[string]](root.Frame, "copy", copyRequest{
			Box: root.Place.InwardBox(area), What: a.What, Whole: a.Whole, Secrets: p.window.Secrets.Rule(),
			MostItems: mostCopiedItems, MostBytes: mostCopiedBytes,
		})
	}}.All(ctx)
	if err != nil {
		return nil, err
	}
	found = slices.DeleteFunc(found, func(item page.Finding[string]) bool { return screen.IsInPDFViewer(item.In) })
	size := 0
	for _, item := range found {
		size += len(item.Value)
	}
	switch {
	case len(found) == 0 && p.screen.Seen().ShowsPDF():
		return nil, page.Refuse("copy cannot read a PDF; zoom in on the part that you need, and use collect")
	case len(found) == 0:
		return nil, page.Refuse("nothing was copied: the box holds no %s; if it shows in a picture, read it and use collect", a.What)
	case len(found) > mostCopiedItems || size > mostCopiedBytes:
		return nil, page.Refuse("nothing was copied: that is over %d items or %d MB; copy a smaller part", mostCopiedItems, mostCopiedBytes>>20)
	}
	items := make([]string, len(found))
	for i, item := range found {
		items[i] = item.Value
	}
	return p.window.Secrets.RedactEach(items), nil
}
