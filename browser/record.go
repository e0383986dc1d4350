package browser

import (
	"context"
	"errors"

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

// LoadMore scrolls the page's lists to their ends, at most so many times, while they grow and until
// isFound says so. If it does not, they are scrolled back.
func (b *Browser) LoadMore(ctx context.Context, times int, isFound func() (bool, error)) error {
	scroll := func(isBack bool) (height int, err error) {
		err = b.screen.Consult(ctx, func(ctx context.Context, t *page.Tab) error {
			found, err := page.ReadAll[int](ctx, t, "scrollLists", struct {
				IsBack bool `json:"isBack"`
			}{isBack})
			for _, f := range found {
				height += f.Value
			}
			return err
		})
		if errors.Is(err, ErrUnanswered) {
			return 0, nil
		}
		return height, err
	}
	before := 0
	for range times {
		height, err := scroll(false)
		if err != nil || height == 0 {
			return err
		} else if height <= before {
			break
		}
		before = height
		b.screen.Unsettle()
		if err := b.Settle(ctx); err != nil {
			return err
		}
		if found, err := isFound(); found || err != nil {
			return err
		}
	}
	_, err := scroll(true)
	return err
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
