package form

import (
	"context"
	"slices"
)

// ForgetMoved forgets the data among some values whose fields no longer hold them.
func (f *Tracker) ForgetMoved(ctx context.Context, values []string) error {
	holdings, err := f.read(ctx, f.where(func(e *Entry) bool { return e.IsData && slices.Contains(values, e.Text) }))
	f.forget(func(e *Entry) bool {
		h, found := holdings[e]
		return found && !e.isIn(h)
	})
	return err
}
