package browser

import (
	"context"
)

func (b *Browser) withSecretsMasked(ctx context.Context, t *tab, shoot func() error) error {
	return shoot()
}
