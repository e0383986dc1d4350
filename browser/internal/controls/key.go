package controls

import (
	"context"
	"time"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/input"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

func (p performer) key(ctx context.Context, a action.Key) error {
	chord, err := action.ParseChord(a.Keys)
	if err != nil {
		return page.Refuse("%v", err)
	}
	count, held := max(a.Count, 1), duration(a.Seconds)
	if time.Duration(count)*held > longestKeying {
		return page.Refuse("not done: one action holds a key for at most %.0f seconds in all", longestKeying.Seconds())
	}
	for done := range count {
		if done > 0 && (ctx.Err() != nil || !p.tab.State().Answers()) {
			return page.Refuse("the key was pressed %d of %d times, and then the page moved on or opened a dialog", done, count)
		}
		if err := p.pressKey(ctx, chord, held); err != nil {
			return err
		}
	}
	return nil
}

func (p performer) pressKey(ctx context.Context, chord action.Chord, held time.Duration) error {
	// Only this finds a closed shadow root around the focus, which js/inspect must see into.
	focus, err := p.tab.FocusedElement(ctx)
	if err != nil {
		return err
	}
	if use := clipboardUseOf(chord); use != "" {
		return p.clipboardKey(ctx, focus, chord, use)
	}
	p.screen.ExpectReaction(input.MayBeAnswered(chord))
	if chord.Key == "Enter" {
		p.forms.NoteEnterIn(focus)
	}
	if held > 0 {
		return page.Delivered(p.holdChord(ctx, chord, held))
	}
	return page.Delivered(input.PressChord(ctx, p.tab, chord))
}
