package browser

import (
	"context"
	"errors"
	"time"

	"github.com/fovea-agent/fovea/overlay/match"
)

const waitInterval = 100 * time.Millisecond

// wait lets time pass until the screen has changed. What was moving already, such as the
// spinner that made the wait necessary, is no change.
func (b *Browser) wait(ctx context.Context, limit time.Duration) error {
	var moving match.Regions
	for start := time.Now(); time.Since(start) < limit; {
		over := false
		err := b.whenAnswering(ctx, func(ctx context.Context, t *tab) error {
			if over = !b.showsSeenDocument(t); over {
				return nil
			}
			first, err := b.capture(ctx, t)
			if err != nil {
				return err
			}
			changed := changedRegions(b.seen.frame, first).Without(moving)
			if changed.Empty() {
				return nil
			}
			if err := b.pause(ctx, waitInterval); err != nil {
				return err
			}
			second, err := b.capture(ctx, t)
			if err != nil {
				return err
			}
			stillMoving := changedRegions(first, second).Grow(1)
			over = !changed.Without(stillMoving).Empty()
			moving = stillMoving
			return nil
		})
		if errors.Is(err, errDialog) {
			return nil
		}
		if over || err != nil {
			return err
		}
		if err := b.pause(ctx, min(waitInterval, limit-time.Since(start))); err != nil {
			return err
		}
	}
	return nil
}
