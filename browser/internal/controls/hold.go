package controls

import (
	"cmp"
	"context"
	"time"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/input"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

const (
	// A keyboard repeats a key that is held, after a delay.
	repeatDelay    = 500 * time.Millisecond
	repeatInterval = 33 * time.Millisecond
	// longestKeying bounds all the holds of one key action together.
	longestKeying = time.Minute
)

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

// hold lets time pass that does not count against the action's limit. It calls repeat, if there is one, as a keyboard would.
func (p performer) hold(ctx context.Context, length time.Duration, repeat func()) error {
	if length <= 0 {
		return nil
	}
	var release func(bool)
	p.window.Update(func() { release = p.window.HoldLocked() })
	defer p.window.Update(func() { release(true) })
	end := time.Now().Add(length)
	for rest := repeatDelay; repeat != nil && rest < time.Until(end); rest = repeatInterval {
		if err := p.window.Pause(ctx, rest); err != nil {
			return err
		}
		repeat()
	}
	return p.window.Pause(ctx, time.Until(end))
}

// holdPress is a click whose last press lasts. A page may answer before its end, by leaving or with a dialog.
func (p performer) holdPress(ctx context.Context, at page.Point, how input.Buttons, length time.Duration) error {
	e, subject, err := page.InspectAt[pressable](ctx, p.tab, at, "pressable")
	if err != nil {
		return err
	}
	p.notePress(e, subject)
	if p.isTap(how) {
		err := p.pointer.Touch(p.tab, input.PutFinger, at).Err(ctx)
		if err == nil {
			err = p.hold(ctx, length, nil)
		}
		return page.Delivered(cmp.Or(err, input.LiftFinger(p.tab).Err(ctx)))
	}
	if at, err = p.approach(ctx, e, &subject, at, how); err != nil {
		return err
	}
	sent := devtools.Batch{p.pointer.Mouse(p.tab, input.Move, at, input.Buttons{Modifiers: how.Modifiers})}
	for nth := range how.Count {
		if nth > 0 {
			sent = append(sent, p.pointer.Mouse(p.tab, input.Release, at, how))
		}
		how.Count = nth + 1
		sent = append(sent, p.pointer.Mouse(p.tab, input.Press, at, how))
	}
	if err = sent.Err(ctx); err == nil {
		err = p.hold(ctx, length, nil)
	}
	return page.Delivered(cmp.Or(err, p.pointer.Mouse(p.tab, input.Release, at, how).Err(ctx)))
}

func (p performer) holdChord(ctx context.Context, chord action.Chord, length time.Duration) error {
	key := input.HoldChord(p.tab, chord)
	err := key.Down.Err(ctx)
	if err == nil {
		err = p.hold(ctx, length, key.Repeat)
	}
	return cmp.Or(err, key.Release().Err(ctx))
}
