package page

import (
	"context"
	"math"
	"time"
)

// Motions are places in the main document's viewport.
type Motions struct {
	// Moving only repeats itself, as a clock or a spinner does, and News has changed in any other way.
	Moving []Box `json:"moving"`
	News   []Box `json:"news"`
}

// MotionsSince tells what has changed where. An embedded document's frame is known by its size, and counts whole.
func (t *Tab) MotionsSince(ctx context.Context, then time.Time) (Motions, error) {
	type answer struct {
		Motions
		Frames []Box `json:"frames"`
		Size   Point `json:"size"`
	}
	const widestBorders = 10
	var main answer
	err := askWatchers[answer](t, "motions", func(*Frame) int64 { return time.Since(then).Milliseconds() }).Each(ctx, func(f *Frame, own answer) {
		if f.ID == t.MainFrameID() {
			main = own
			return
		}
		for _, box := range main.Frames {
			switch {
			case math.Abs(box.W-own.Size.X)+math.Abs(box.H-own.Size.Y) > widestBorders:
			case len(own.News) > 0:
				main.News = append(main.News, box)
			case len(own.Moving) > 0:
				main.Moving = append(main.Moving, box)
			}
		}
	})
	return main.Motions, err
}
