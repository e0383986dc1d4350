package browser

import (
	"context"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/place"
)

// ExpectDialog lets a confirm or a prompt be answered before any Screen has told of it, if its message holds these words.
func (b *Browser) ExpectDialog(ctx context.Context, words string) error {
	if err := b.screen.Settle(ctx); err != nil {
		return err
	}
	open := b.window.Dialog()
	if open != nil && (open.Kind == event.Confirm || open.Kind == event.Prompt) && place.Contains(b.window.DialogEvent(open).Subject, words) {
		b.window.ShowDialog()
	}
	return nil
}

// HasDoubtfulEntry reports whether something typed since the last Screen did not arrive as it was meant, or may not have.
func (b *Browser) HasDoubtfulEntry() bool {
	return page.Read(b.window, func() bool { return b.window.EventsLocked().Holds(event.KeysNotRead, event.TextAltered) })
}

// SavedEntry reports whether the last action was an entry that its page sent by itself, and that the site accepted.
func (b *Browser) SavedEntry() bool { return b.traffic.Writes.SavedEntry() }
