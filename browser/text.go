package browser

import (
	"context"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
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
	var found []finding[PageText]
	_ = b.consult(ctx, func(ctx context.Context, t *tab) (err error) { // The next action meets any failure too.
		found, err = reading[PageText]{b, t, func(root *element) answer[[]part[PageText]] {
			return ask[[]part[PageText]](root.frame, "pageText", empty{})
		}, frameLimit}.all(ctx)
		return err
	})
	redact := b.options.Secrets.Redact
	for i, f := range found {
		if all.Text += redact(f.value.Text) + "\n"; i == 0 {
			all.Address = redact(f.value.Address)
		}
		all.Headings, all.Values = append(all.Headings, f.value.Headings...), append(all.Values, f.value.Values...)
		all.IDs = append(all.IDs, f.value.IDs...)
	}
	for _, texts := range [][]string{all.Headings, all.Values, all.IDs} {
		for i, text := range texts {
			texts[i] = redact(text)
		}
	}
	return all
}

// Lines returns all that a person could read, with each variable by its name.
func (p PageText) Lines(vars action.Variables) string {
	return vars.Name(strings.Join(slices.Concat([]string{p.Address, p.Text}, p.Values), "\n"))
}
