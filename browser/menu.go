package browser

import (
	"context"
	"image"

	"github.com/fovea-agent/fovea/browser/internal/page"
)

// Outline is where a page leads and what it offers. It holds the page's words, so it is not for a model.
type Outline struct {
	Entries  []MenuEntry `json:"entries"`
	Headings []string    `json:"headings"`
	// Controls name those outside its menus and its records, and its columns.
	Controls    []string `json:"controls"`
	HasPassword bool     `json:"hasPassword"`
	// FitsPhones means that the page declares a layout for a phone's width.
	FitsPhones bool `json:"fitsPhones"`
}

// MenuEntry is a link, or whatever can be clicked in a menu, a sidebar or a row of tabs.
type MenuEntry struct {
	Words string `json:"words"`
	// Href is empty for an entry that a script works.
	Href   string `json:"href"`
	InMenu bool   `json:"inMenu"`
	// InList is set for a link in one of a list's records.
	InList bool `json:"inList"`
}

// Outline reads the current tab's main document. A page that cannot answer has none.
func (b *Browser) Outline(ctx context.Context) (outline Outline) {
	_ = b.screen.Consult(ctx, func(ctx context.Context, t *page.Tab) error { // The next action meets any failure too.
		found, err := page.ReadAll[Outline](ctx, t, "outline", page.Empty{})
		if len(found) > 0 {
			outline = found[0].Value
		}
		return err
	})
	return outline
}

// ShowEntry scrolls an entry into view, and returns a box whose middle takes a click. That is
// empty if the entry is gone or covered. The caller must Look before it acts.
func (b *Browser) ShowEntry(ctx context.Context, entry MenuEntry) (box image.Rectangle) {
	_ = b.screen.Consult(ctx, func(ctx context.Context, t *page.Tab) error { // The next action meets any failure too.
		found, err := page.ReadAll[page.Box](ctx, t, "showEntry", entry)
		if len(found) > 0 {
			box = b.screen.View().ToScreen(found[0].In, found[0].Value)
		}
		return err
	})
	return box
}
