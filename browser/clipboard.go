package browser

import (
	"context"
	"runtime"

	"github.com/fovea-agent/fovea/browser/action"
)

// clipping is what the Browser's own clipboard holds. The system's is never used.
type clipping struct {
	Text string `json:"text"`
	HTML string `json:"html"`
}

// clipboardUse is the name of a clipboard event.
type clipboardUse string

const (
	copying clipboardUse = "copy"
	cutting clipboardUse = "cut"
	pasting clipboardUse = "paste"
)

// clipboardUseOf returns what a chord does with the clipboard on any system, if anything.
func clipboardUseOf(c action.Chord) clipboardUse {
	command := c.Ctrl || c.Meta
	switch {
	case command && c.Key == "v", c.Shift && c.Key == "Insert":
		return pasting
	case command && c.Key == "x", c.Shift && !command && c.Key == "Delete":
		return cutting
	case command && (c.Key == "c" || c.Key == "Insert"):
		return copying
	}
	return ""
}

func (b *Browser) clipboardKey(ctx context.Context, t *tab, focus *element, c action.Chord, use clipboardUse) error {
	if use != pasting {
		if err := b.refuseSecretSelection(ctx, focus.frame); err != nil {
			return err
		}
	}
	// Chrome knows its clipboard keys by their key code, so without one only the page hears them.
	down := keyDown(runtime.GOOS, c)
	down.WindowsVirtualKeyCode = 0
	if err := keystroke(t, down).Err(ctx); err != nil {
		return delivered(err)
	}
	if taken, err := inspect[bool](ctx, focus.frame, "keyWasTaken", empty{}); taken || err != nil {
		return delivered(err)
	}
	if use == pasting {
		return b.paste(ctx, focus.frame)
	}
	copied, err := inspect[clipping](ctx, focus.frame, "clip", use)
	switch {
	case err != nil:
		return delivered(err)
	case b.holdsSecret(copied.Text), b.holdsSecret(copied.HTML):
		return errSecretClipping
	case copied == clipping{}:
		return refuse("nothing was copied: no text is selected")
	}
	b.clipboard = copied
	return nil
}

var errSecretClipping = refuse("not copied: the clipboard takes no secret, nor text from around one")

func (b *Browser) holdsSecret(text string) bool { return b.options.Secrets.Redact(text) != text }

// refuseSecretSelection also looks around the selection, since part of a secret cannot be recognised.
func (b *Browser) refuseSecretSelection(ctx context.Context, f *frame) error {
	source, err := inspect[contents](ctx, f, "aroundSelection", empty{})
	if err == nil && (source.Private || b.holdsSecret(source.Value)) {
		return errSecretClipping
	}
	return err
}

func (b *Browser) paste(ctx context.Context, f *frame) error {
	if b.clipboard == (clipping{}) {
		return refuse("nothing to paste: the clipboard holds only what ctrl+c or ctrl+x took in this run")
	}
	_, err := inspect[empty](ctx, f, "paste", b.clipboard)
	return delivered(err)
}

// pasteAfterMiddleClick stands in for Linux's paste of the desktop's selection, which js/inspect stops.
func (b *Browser) pasteAfterMiddleClick(ctx context.Context, t *tab, at point) error {
	if b.clipboard == (clipping{}) {
		return nil
	}
	e, err := b.elementAt(ctx, t, at)
	if err != nil {
		return delivered(err)
	}
	if inField, err := inspect[bool](ctx, e.frame, "isInFocusedField", e.id); !inField {
		return delivered(err)
	}
	return b.paste(ctx, e.frame)
}
