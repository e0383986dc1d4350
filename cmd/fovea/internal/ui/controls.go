package ui

import (
	"context"
	"time"

	"github.com/fovea-agent/fovea/browser/gesture"
)

// intent is what the person wants of the job. The job follows it at its next chance.
type intent string

const (
	goOn     intent = ""
	pause    intent = "pause"
	takeOver intent = "takeover"
	stop     intent = "stop"
)

// controls are the part of the state by which the page steers the job.
type controls struct {
	// interrupt ends the work in hand, and takeBack the person's turn at the browser.
	interrupt, takeBack context.CancelFunc
	gestures            chan<- gesture.Gesture
	// open are the prompts that wait for a reply, of which the last is shown. answered is when one last came.
	open     []*prompt
	answered time.Time
	// next is a follow-up task, until the job takes it.
	next *followUp
	// takenDuring is the prompt during which the person last had the browser.
	takenDuring *prompt
}

func (s *state) setWish(w intent) {
	if s.Wish = w; w != takeOver && s.Lent {
		s.takeBack()
	}
	if w == stop && s.interrupt != nil { // Work that has yet to begin finds the intent then.
		s.interrupt()
	}
}

func (b *stateStore) intent(_ context.Context, r struct{ Wish intent }) error {
	return b.try(func(s *state) error {
		switch {
		case s.Wish == stop:
			return nil
		case r.Wish == goOn, s.Working && (r.Wish == pause && s.Kind != recordJob || r.Wish == stop):
		case r.Wish == takeOver && s.Open:
			if s.Prompt != nil && s.Prompt.Kind != question {
				return refuse("approve or decline first, since that is about the screen as it is now")
			}
		default:
			return refuse("that cannot be done now; the run may have just ended")
		}
		s.setWish(r.Wish)
		return nil
	})
}

func (b *stateStore) gesture(ctx context.Context, gestures []gesture.Gesture) error {
	for len(gestures) > 0 {
		now, changed := b.peek()
		if !now.Lent {
			return refuse("fovea has the browser just now")
		}
		select {
		case now.gestures <- gestures[0]:
			gestures = gestures[1:]
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
