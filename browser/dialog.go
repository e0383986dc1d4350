package browser

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/overlay"
)

// mostDialogsInARow is how many dialogs a tab may open with no other action between them.
const mostDialogsInARow = 10

// dialog is a question that Chrome puts outside the page, and so outside its pictures.
type dialog struct {
	kind    page.DialogType
	message string
	// suggestion is the text that a prompt starts with.
	suggestion string
	// origin is who receives the answer.
	origin     string
	challenges []challenge
	// told is set once a Screen has described it.
	told bool
}

func (b *Browser) followDialogs(t *tab) {
	on(b, t.session, page.JavascriptDialogOpening, func(e page.EventJavascriptDialogOpening) {
		d := &dialog{kind: e.Type, message: e.Message, suggestion: e.DefaultPrompt, origin: e.URL}
		if f := t.frames[e.FrameID]; f != nil {
			d.origin = f.origin
		}
		b.openDialogLocked(t, d)
	})
	on(b, t.session, page.JavascriptDialogClosed, func(e page.EventJavascriptDialogClosed) {
		switch {
		case t.dialog == nil || t.dialog.kind != page.DialogTypeBeforeunload:
		case e.Result:
			t.requests.expectNavigation(t.mainFrameID())
		default:
			t.navigation, t.closing = nil, false
			t.requests.forget()
		}
		t.dialog = nil
	})
}

func (b *Browser) openDialogLocked(t *tab, d *dialog) {
	if t.dialog != nil {
		for _, c := range t.dialog.challenges {
			c.answer(false, "")
		}
	}
	t.dialog = d
	if t.dialogsInARow++; t.dialogsInARow > mostDialogsInARow {
		t.fault = errNagging
	}
	if t != b.current {
		b.events.Add(event.Event{Kind: event.TabHasDialog, Number: slices.Index(b.tabs, t) + 1})
	}
	// A dialog also stops the tabs that share its process, so it has to be dealt with first.
	b.focusLocked(t)
}

// describeDialog returns the event of an open dialog, which may be answered from then on.
func (b *Browser) describeDialog(d *dialog) event.Event {
	d.told = true
	if d.kind == loginDialog {
		return event.Event{Kind: event.Login, Subject: b.quote(d.origin, 100), Value: b.quote(d.message, 100)}
	}
	return event.Event{Kind: event.Kind(d.kind), Subject: b.quote(d.message, 500), Value: b.quote(d.suggestion, 100)}
}

func (b *Browser) refuseBehindDialog(t *tab) error {
	switch err := read(b, t.obstacle); {
	case err == nil:
		return nil
	case errors.Is(err, errDialog):
		return refuse("not done: a dialog is open, and must be answered with `dialog` first")
	default:
		return refuse("not done: %s", err)
	}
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
	return b.shows(p.view(), t)
}

func (b *Browser) answerDialog(ctx context.Context, a action.Dialog) error {
	bounded, t, done := b.operation(ctx, b.limits.answer)
	defer done()
	open := read(b, func() *dialog { return t.dialog })
	switch {
	case open == nil:
		return refuse("no browser dialog is open; one that shows in the picture is part of the page, so click it")
	case !open.told && open.kind != page.DialogTypeAlert:
		return refuse("not answered: read the dialog's notice first, then answer it")
	}
	text, err := b.replyTo(open, a)
	if err != nil {
		return err
	}
	if open.kind == loginDialog {
		b.update(func() {
			for _, c := range open.challenges {
				c.answer(a.Accept, text)
			}
			if t.dialog == open {
				t.dialog = nil
			}
		})
		return nil
	}
	err = devtools.Send(t.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: a.Accept, PromptText: text}).Err(bounded)
	if err = delivered(err); err == nil && a.Accept && read(b, func() bool { return t.closing }) {
		return b.awaitClosing(ctx, t)
	}
	return err
}

// replyTo returns the text that a dialog receives.
func (b *Browser) replyTo(open *dialog, a action.Dialog) (string, error) {
	text := open.suggestion
	if a.Accept && a.Text != nil {
		b.update(func() { b.row.password = b.row.password || b.options.Secrets.Uses(*a.Text) })
		var err error
		if text, err = b.options.Secrets.Expand(*a.Text, open.origin, time.Now()); err != nil {
			return "", refuse("%s", b.quote(err.Error(), 400))
		}
	}
	if open.kind == loginDialog && a.Accept && !strings.Contains(text, ":") {
		return "", refuse(`a login takes the text "user:password"`)
	}
	return text, nil
}
