package browser

import (
	"context"

	"github.com/fovea-agent/fovea/browser/internal/page"
)

// Storage is a Browser's cookies, and what its open pages keep in localStorage, sessionStorage and
// IndexedDB. It exists only in memory.
type Storage = page.Storage

// SaveStorage returns what the Browser holds now.
func (b *Browser) SaveStorage(ctx context.Context) (*Storage, error) {
	saved, err := b.window.SaveStorage(ctx)
	return saved, page.AsGone(err)
}

// RestoreStorage gives a Browser, before its Start, a copy of what another held.
func (b *Browser) RestoreStorage(ctx context.Context, saved *Storage) error {
	return page.AsGone(b.window.RestoreStorage(ctx, saved))
}
