package browser

import (
	"context"
	"slices"

	"github.com/fovea-agent/fovea/browser/action"
)

const (
	mostCopiedItems = 50_000
	mostCopiedBytes = 10 << 20
)

type copyRequest struct {
	Box       box      `json:"box"`
	What      string   `json:"what"`
	Whole     bool     `json:"whole"`
	Secrets   []string `json:"secrets"`
	MostItems int      `json:"mostItems"`
	MostBytes int      `json:"mostBytes"`
}

func (b *Browser) copy(ctx context.Context, t *tab, a action.Copy) ([]string, error) {
	area := b.boxToPage(a.Rect())
	found, err := reading[string]{b, t, func(root *element) answer[[]part[string]] {
		return ask[[]part[string]](root.frame, "copy", copyRequest{
			Box: root.place.inwardBox(area), What: a.What, Whole: a.Whole, Secrets: b.options.Secrets.Spellings(),
			MostItems: mostCopiedItems, MostBytes: mostCopiedBytes,
		})
	}, actionLimit}.all(ctx)
	if err != nil {
		return nil, err
	}
	found = slices.DeleteFunc(found, func(item finding[string]) bool { return item.in.isInPDFViewer() })
	size := 0
	for _, item := range found {
		size += len(item.value)
	}
	switch {
	case len(found) == 0 && b.seen.pdf.isShown:
		return nil, refuse("copy cannot read a PDF; zoom in on the part that you need, and use collect")
	case len(found) == 0:
		return nil, refuse("nothing was copied: the box holds no %s; if it shows in a picture, read it and use collect", a.What)
	case len(found) > mostCopiedItems || size > mostCopiedBytes:
		return nil, refuse("nothing was copied: that is over %d items or %d MB; copy a smaller part", mostCopiedItems, mostCopiedBytes>>20)
	}
	items := make([]string, len(found))
	for i, item := range found {
		items[i] = b.options.Secrets.Redact(item.value)
	}
	return items, nil
}
