package browser

import (
	"context"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/form"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// Listing is what speaks against taking a page's list for all the records that there are.
type Listing struct {
	// IsPartial means that the page offers or counts others.
	IsPartial bool `json:"isPartial"`
	// HasFailed means that the site refused or failed a call of the page's, and Status is the page's own.
	HasFailed bool `json:"hasFailed"`
	Status    int  `json:"status"`
}

// Listing scrolls each list to its end, where one that has more to load does so. Settle waits for that.
func (r *Row) Listing(ctx context.Context) (all Listing, err error) {
	err = r.browser.screen.Consult(ctx, func(ctx context.Context, t *page.Tab) error {
		found, err := page.ReadAll[Listing](ctx, t, "listing", page.Empty{})
		for _, f := range found {
			all = Listing{all.IsPartial || f.Value.IsPartial, all.HasFailed || f.Value.HasFailed, max(all.Status, f.Value.Status)}
		}
		return err
	})
	r.browser.screen.Unsettle()
	return all, err
}

// LoadMore walks through each of the page's lists that draws or loads rows as it scrolls, for at most so
// many loads, until isFound says so. Where it does not, the list is scrolled back.
func (b *Browser) LoadMore(ctx context.Context, times int, isFound func() (bool, error)) error {
	return b.screen.Seek(ctx, times, isFound)
}

// Held is what a field holds.
type Held = form.Held

// StoredValue is FieldValue for a value that is to be kept in a file. ok is false if the page does
// not answer, and for a password or a secret.
func (r *Row) StoredValue(ctx context.Context, a action.Action) (value Held, ok bool) {
	b := r.browser
	err := b.screen.Consult(ctx, func(ctx context.Context, t *page.Tab) error {
		isPrivate, err := b.forms.IsPrivate(ctx, t, a)
		ok = !isPrivate
		return err
	})
	if err != nil || !ok {
		return Held{}, false
	}
	value, err = b.forms.FieldValue(ctx, a)
	return value, err == nil && b.window.Secrets.Redact(value.String()) == value.String()
}
