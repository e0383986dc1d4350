package browser

import (
	"context"
	"fmt"

	"github.com/chromedp/cdproto/page"

	"github.com/fovea-agent/fovea/agent/action"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/overlay"
)

// dialog is a question that Chrome puts outside the page, and so outside its pictures.
type dialog struct {
	kind    page.DialogType
	message string
	// suggestion is the text that a prompt starts with.
	suggestion string
}

func (b *Browser) followDialogs(t *tab) {
	on(b, t.session, page.JavascriptDialogOpening, func(e page.EventJavascriptDialogOpening) {
		t.dialog = &dialog{kind: e.Type, message: e.Message, suggestion: e.DefaultPrompt}
		// A dialog also stops the tabs that share its process, so it has to be dealt with first.
		b.focusLocked(t)
	})
	on(b, t.session, page.JavascriptDialogClosed, func(page.EventJavascriptDialogClosed) { t.dialog = nil })
}

func (b *Browser) describeDialog(d *dialog) string {
	const hint = "It is not in the picture; answer it with `dialog`."
	switch d.kind {
	case page.DialogTypeBeforeunload:
		return "A beforeunload dialog asks whether to leave this page and lose its changes. " + hint
	case page.DialogTypePrompt:
		return fmt.Sprintf("A prompt dialog is open: %q (default text %q). %s", b.quote(d.message, 500), b.quote(d.suggestion, 100), hint)
	}
	return fmt.Sprintf("A browser %s dialog is open: %q. %s", d.kind, b.quote(d.message, 500), hint)
}

func (b *Browser) refuseBehindDialog(t *tab) error {
	if read(b, func() bool { return t.dialog != nil }) {
		return refuse("not done: a dialog is open, and must be answered with `dialog` first")
	}
	return read(b, t.obstacle)
}

// pictureBehindDialog stands in for a capture, which hangs while a dialog is open.
func (b *Browser) pictureBehindDialog() (picture, error) {
	t := read(b, func() *tab { return b.current })
	if b.showsDocumentOf(b.seen, t) {
		return b.seen, nil
	}
	frame, err := overlay.Card(t.display.picture, "A dialog is open in front of this page.")
	return picture{frame: frame, tab: t, scale: 1, stamp: stamp{documents: -1}}, err
}

func (b *Browser) showsDocumentOf(p picture, t *tab) bool {
	return read(b, func() bool { return t == p.tab && t.documents == p.stamp.documents })
}

func (b *Browser) answerDialog(ctx context.Context, a action.Dialog) error {
	ctx, t, done := b.operation(ctx, answerLimit)
	defer done()
	open := read(b, func() *dialog { return t.dialog })
	if open == nil {
		return refuse("no browser dialog is open; one that shows in the picture is part of the page, so click it")
	}
	text := open.suggestion
	if a.Text != nil {
		text = *a.Text
	}
	return delivered(devtools.Send(t.session, page.HandleJavaScriptDialog,
		page.HandleJavaScriptDialogParams{Accept: a.Accept, PromptText: text}).Err(ctx))
}
