package poll

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestWhenAConditionIsChecked(t *testing.T) {
	broken := errors.New("broken")
	for name, c := range map[string]struct {
		patience, cancelAt time.Duration
		// lastCheck gives held and failure. Zero means that no check does.
		lastCheck int
		held      bool
		failure   error
		millis    []int64
	}{
		"with no patience": {millis: []int64{0}},
		"it never holds":   {patience: 400 * time.Millisecond, millis: []int64{0, 50, 150, 270, 390, 400}},
		"it comes to hold": {patience: time.Hour, lastCheck: 3, held: true, millis: []int64{0, 50, 150}},
		"it fails":         {patience: time.Hour, lastCheck: 2, failure: broken, millis: []int64{0, 50}},
		"it is cut short":  {patience: time.Hour, cancelAt: 60 * time.Millisecond, failure: context.DeadlineExceeded, millis: []int64{0, 50}},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, began := t.Context(), time.Now()
			if c.cancelAt > 0 {
				limited, cancel := context.WithTimeout(ctx, c.cancelAt)
				defer cancel()
				ctx = limited
			}
			var millis []int64
			held, err := Until(ctx, c.patience, 120*time.Millisecond, func() (bool, error) {
				millis = append(millis, time.Since(began).Milliseconds())
				if len(millis) == c.lastCheck {
					return c.held, c.failure
				}
				return false, nil
			})
			if held != c.held || !errors.Is(err, c.failure) || !slices.Equal(millis, c.millis) {
				t.Errorf("%s: %t, %v after checks at %v ms", name, held, err, millis)
			}
		})
	}
}
