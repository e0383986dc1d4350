package browser

import (
	"context"

	"github.com/fovea-agent/fovea/browser/internal/page"
)

// PageText is what the current tab says, frames included, without secrets. It is not for a model.
type PageText struct {
	// Address is the main document's path, query and fragment.
	Address string `json:"address"`
	// Text is the title and all the text that is laid out, on the screen or off it.
	Text     string   `json:"text"`
	Headings []string `json:"headings"`
	// Values are those of the text fields that show, and IDs those of hidden fields that name a record.
	Values []string `json:"values"`
	IDs    []string `json:"ids"`
}

// PageText reads the current tab. A page that cannot answer has no text.
func (b *Browser) PageText(ctx context.Context) (all PageText) {
	var found []page.Finding[PageText]
	_ = b.screen.Consult(ctx, func(ctx context.Context, t *page.Tab) (err error) { // The next action meets any failure too.
		found, err = page.ReadAll[PageText](ctx, t, "pageText", page.Empty{})
		return err
	})
	redact := b.window.Secrets.Redact
	for i, f := range found {
		all.Text += redact(f.Value.Text) + "\n"
		if i == 0 {
			all.Address = redact(f.Value.Address)
		}
		all.Headings, all.Values = append(all.Headings, f.Value.Headings...), append(all.Values, f.Value.Values...)
		all.IDs = append(all.IDs, f.Value.IDs...)
	}
	for _, texts := range [][]string{all.Headings, all.Values, all.IDs} {
		for i, text := range texts {
			texts[i] = redact(text)
		}
	}
	return all
}
