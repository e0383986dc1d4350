// Package poll awaits a condition that nothing announces, such as a target or words on the screen.
package poll

import (
	"context"
	"time"
)

// pauseStep is how much longer each pause is than the last.
const pauseStep = 50 * time.Millisecond

// Until checks a condition at once, and again after pauses that grow up to longestPause, until it
// holds, fails, or has been checked at the end of the patience. It reports whether it held.
func Until(ctx context.Context, patience, longestPause time.Duration, holds func() (bool, error)) (bool, error) {
	deadline := time.Now().Add(patience)
	for pause := pauseStep; ; pause += pauseStep {
		held, err := holds()
		left := time.Until(deadline)
		if held || err != nil || left <= 0 {
			return held, err
		}
		select {
		case <-time.After(min(pause, longestPause, left)):
		case <-ctx.Done():
			return false, context.Cause(ctx)
		}
	}
}
