package screen

import (
	"context"
	"errors"
	"image"
	"time"

	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/poll"
	"github.com/fovea-agent/fovea/overlay/match"
)

const waitInterval = 100 * time.Millisecond

// Wait lets time pass until the screen has changed. What was moving already, such as the
// spinner that made the wait necessary, is no change. The page tells of most of that, and the
// rest, such as a video, shows in two captures. Nor is what earlier actions have done, if the picture isOld.
func (s *Screen) Wait(ctx context.Context, limit time.Duration, isOld bool) error {
	var moving match.Regions
	base := s.seen
	start := time.Now()
	_, err := poll.Until(ctx, limit, waitInterval, func() (over bool, err error) {
		err = s.window.WhenAnswering(ctx, func(ctx context.Context, t *page.Tab) error {
			if over = time.Since(start) >= limit || !isOld && (!base.IsShownBy(t) || !t.State().Answers()); over {
				return nil
			}
			first, err := s.Capture(ctx, t)
			if err != nil {
				return err
			}
			if isOld {
				err = s.Orient(ctx, t)
				base, isOld = Picture{Frame: first, View: s.view, taken: time.Now()}, err != nil
				return err
			}
			changed := ChangedRegions(base.Frame, first)
			if changed.Empty() {
				return nil
			}
			known, news, err := base.motions(ctx, t)
			if changed = changed.Without(known.Union(moving).Without(news)); changed.Empty() || err != nil {
				return err
			}
			if err := s.window.Pause(ctx, waitInterval); err != nil {
				return err
			}
			second, err := s.Capture(ctx, t)
			if err != nil {
				return err
			}
			stillMoving := ChangedRegions(first, second).Grow(1)
			over = !changed.Without(stillMoving).Empty()
			moving = stillMoving
			return nil
		})
		return over, err
	})
	if errors.Is(err, page.ErrDialog) {
		return nil
	}
	return err
}

// motions returns where the page has only gone on moving since the picture, and where it has news.
func (p Picture) motions(ctx context.Context, t *page.Tab) (moving, news match.Regions, err error) {
	found, err := t.MotionsSince(ctx, p.taken)
	regions := func(boxes []page.Box) match.Regions {
		rects := make([]image.Rectangle, len(boxes))
		for i, box := range boxes {
			rects[i] = p.ToScreen(&page.Element{Place: page.Transform{Scale: 1}}, box)
		}
		return match.Covering(p.Frame.Size(), rects...)
	}
	return regions(found.Moving).Grow(1), regions(found.News), err
}
