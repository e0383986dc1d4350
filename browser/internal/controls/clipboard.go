package controls

import (
	"context"
	"slices"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/form"
	"github.com/fovea-agent/fovea/browser/internal/input"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// clipping is what the browser's own clipboard holds. The system's is never used. The Window's lock guards it.
type clipping struct {
	Text string `json:"text"`
	HTML string `json:"html"`
}

// scriptedCopy is what a page's own script has copied, and the text around it if that was the selection.
type scriptedCopy struct {
	clipping
	Source form.Contents `json:"source"`
}

// FollowPages has the clipboard take what pages copy, as with a Copy button. It comes before the Window connects.
func (c *Controls) FollowPages() {
	c.window.Attached.Subscribe(func(a page.Attachment) {
		if a.IsWorker {
			return
		}
		page.Bind(c.window, a.Session, "reportCopied", func(copied scriptedCopy) {
			c.clipboard = copied.clipping
			if copied.Source.Private || slices.ContainsFunc([]string{copied.Text, copied.HTML, copied.Source.Value}, performer{Controls: c}.holdsSecret) {
				c.clipboard = clipping{}
			}
		})
	})
}

func (p performer) clipped() clipping {
	return page.Read(p.window, func() clipping { return p.clipboard })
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

func (p performer) clipboardKey(ctx context.Context, focus *page.Element, c action.Chord, use clipboardUse) error {
	if use != pasting {
		if err := p.refuseSecretSelection(ctx, focus.Frame); err != nil {
			return err
		}
	}
	// Chrome knows its clipboard keys by their key code, so without one only the page hears them.
	down := input.KeyDown(p.tab.OS(), c)
	down.WindowsVirtualKeyCode = 0
	if err := input.Keystroke(p.tab, down).Err(ctx); err != nil {
		return page.Delivered(err)
	}
	if taken, err := page.Inspect[bool](ctx, focus.Frame, "keyWasTaken", page.Empty{}); taken || err != nil {
		return page.Delivered(err)
	}
	if use == pasting {
		return p.paste(ctx, focus.Frame)
	}
	before := p.clipped()
	copied, err := page.Inspect[clipping](ctx, focus.Frame, "clip", use)
	switch {
	case err != nil:
		return page.Delivered(err)
	case p.holdsSecret(copied.Text), p.holdsSecret(copied.HTML):
		return errSecretClipping
	case copied == clipping{} && p.clipped() != before: // The page answered with a copy of its own.
		return nil
	case copied == clipping{}:
		return page.Refuse("nothing was copied: no text is selected")
	}
	p.window.Update(func() { p.clipboard = copied })
	return nil
}

var errSecretClipping = page.Refuse("not copied: the clipboard takes no secret, nor text from around one")

func (p performer) holdsSecret(text string) bool { return p.window.Secrets.Redact(text) != text }

// refuseSecretSelection also looks around the selection, since part of a secret cannot be recognised.
func (p performer) refuseSecretSelection(ctx context.Context, f *page.Frame) error {
	source, err := page.Inspect[form.Contents](ctx, f, "aroundSelection", page.Empty{})
	if err == nil && (source.Private || p.holdsSecret(source.Value)) {
		return errSecretClipping
	}
	return err
}

func (p performer) paste(ctx context.Context, f *page.Frame) error {
	if p.clipped() == (clipping{}) {
		return page.Refuse("nothing to paste: the clipboard holds only text that was copied in this run, and never a secret")
	}
	err := page.Run(ctx, f, "paste", p.clipped())
	return page.Delivered(err)
}

// pasteAfterMiddleClick stands in for Linux's paste of the desktop's selection, which js/inspect stops.
func (p performer) pasteAfterMiddleClick(ctx context.Context, at page.Point) error {
	if p.clipped() == (clipping{}) {
		return nil
	}
	e, err := p.tab.ElementAt(ctx, at)
	if err != nil {
		return page.Delivered(err)
	}
	if inField, err := page.Inspect[bool](ctx, e.Frame, "isInFocusedField", e.ID); !inField {
		return page.Delivered(err)
	}
	return p.paste(ctx, e.Frame)
}
