package page

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// mostDialogsInARow is how many dialogs a tab may open with no other action between them.
const mostDialogsInARow = 10

// Dialog is a question that Chrome puts outside the page, and so outside its pictures. Its text is
// as the page gave it.
type Dialog struct {
	// Number tells a dialog from one just like it that came right before.
	Number int `json:"number"`
	// Kind is "alert", "confirm", "prompt", "beforeunload" or "login". Chrome's own prompt for HTTP
	// authentication cannot be answered through DevTools, so its request is held before that shows.
	Kind event.Kind `json:"kind"`
	// Origin is who receives the answer.
	Origin  string `json:"origin"`
	Message string `json:"message"`
	// Suggestion is the text that a prompt starts with.
	Suggestion string `json:"suggestion"`

	challenges []challenge
	// told is set once someone has been shown it.
	told bool
}

// challenge is a request that waits for a user name and a password.
type challenge struct {
	session devtools.Session
	request fetch.RequestID
}

func (c challenge) answer(accept bool, credentials string) {
	response := &fetch.AuthChallengeResponse{Response: "CancelAuth"}
	if accept {
		response.Response = "ProvideCredentials"
		response.Username, response.Password, _ = strings.Cut(credentials, ":")
	}
	devtools.Send(c.session, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: c.request, AuthChallengeResponse: response})
}

func (w *Window) followDialogs(t *Tab) {
	On(w, t.Session, cdppage.JavascriptDialogOpening, func(e cdppage.EventJavascriptDialogOpening) {
		d := &Dialog{Kind: event.Kind(e.Type), Message: e.Message, Suggestion: e.DefaultPrompt, Origin: e.URL}
		if f := t.frames[e.FrameID]; f != nil {
			d.Origin = f.Origin
		}
		w.openDialogLocked(t, d)
	})
	On(w, t.Session, cdppage.JavascriptDialogClosed, func(e cdppage.EventJavascriptDialogClosed) {
		switch {
		case t.dialog == nil || t.dialog.Kind != event.BeforeUnload:
		case e.Result:
			t.requests.expectNavigation(t.MainFrameID())
		default:
			t.navigation, t.closing = nil, false
			t.requests.forget()
		}
		t.dialog = nil
	})
}

func (w *Window) challenged(s devtools.Session, e fetch.EventAuthRequired) {
	// A frame is unknown until its first document has come. A kept profile's worker may ask before any tab.
	t := cmp.Or(w.TabShowingLocked(e.FrameID), w.current)
	c, origin := challenge{session: s, request: e.RequestID}, e.AuthChallenge.Origin
	switch {
	case t != nil && t.dialog == nil:
		w.openDialogLocked(t, &Dialog{Kind: event.Login, Origin: origin, Message: e.AuthChallenge.Realm, challenges: []challenge{c}})
	case t != nil && t.dialog.Kind == event.Login && t.dialog.Origin == origin:
		t.dialog.challenges = append(t.dialog.challenges, c)
	default:
		c.answer(false, "")
	}
}

func (w *Window) openDialogLocked(t *Tab, d *Dialog) {
	if t.dialog != nil {
		for _, c := range t.dialog.challenges {
			c.answer(false, "")
		}
	}
	t.dialogsInARow++
	t.dialog, d.Number = d, t.dialogsInARow
	if d.Number > mostDialogsInARow {
		t.fault = errEndlessDialogs
	}
	if t != w.current {
		w.events.Add(event.Event{Kind: event.TabHasDialog, Number: slices.Index(w.tabs, t) + 1})
	}
	// A dialog also stops the tabs that share its process, so it has to be dealt with first.
	w.focusLocked(t)
}

// NoteAction ends a run of dialogs, unless one is still open.
func (w *Window) NoteAction() {
	w.Update(func() {
		if w.current.dialog == nil {
			w.current.dialogsInARow = 0
		}
	})
}

// Dialog returns the current tab's, or nil.
func (w *Window) Dialog() *Dialog { return Read(w, func() *Dialog { return w.current.dialog }) }

// ShowDialog is Dialog for someone who will read it. Only then may it be answered.
func (w *Window) ShowDialog() *Dialog {
	d := w.Dialog()
	if d != nil {
		d.told = true
	}
	return d
}

// DialogEvent tells of a dialog.
func (w *Window) DialogEvent(d *Dialog) event.Event {
	if d.Kind == event.Login {
		return event.Event{Kind: d.Kind, Subject: w.Quote(d.Origin, 100), Value: w.Quote(d.Message, 100)}
	}
	return event.Event{Kind: d.Kind, Subject: w.Quote(d.Message, 500), Value: w.Quote(d.Suggestion, 100)}
}

// AnswerDialog performs the action.
func (w *Window) AnswerDialog(ctx context.Context, a action.Dialog) error {
	bounded, t, done := w.Operation(ctx, w.Limits.Answer)
	defer done()
	open := Read(w, func() *Dialog { return t.dialog })
	switch {
	case open == nil:
		return Refuse("no browser dialog is open; one that shows in the picture is part of the page, so click it")
	case !open.told && open.Kind != event.Alert:
		return Refuse("not answered: read the dialog's notice first, then answer it")
	}
	text, err := w.replyTo(open, a)
	if err != nil {
		return err
	}
	if open.Kind == event.Login {
		w.Update(func() {
			for _, c := range open.challenges {
				c.answer(a.Accept, text)
			}
			if t.dialog == open {
				t.dialog = nil
			}
		})
		return nil
	}
	answer := cdppage.HandleJavaScriptDialogParams{Accept: a.Accept, PromptText: text}
	err = Delivered(devtools.Send(t.Session, cdppage.HandleJavaScriptDialog, answer).Err(bounded))
	if err == nil && a.Accept && Read(w, func() bool { return t.closing }) {
		return w.awaitClosing(ctx, t, true)
	}
	return err
}

// replyTo returns the text that a dialog receives.
func (w *Window) replyTo(open *Dialog, a action.Dialog) (text string, err error) {
	text = open.Suggestion
	if a.Accept && a.Text != nil {
		text, err = w.Secrets.Expand(*a.Text, open.Origin, time.Now())
	}
	switch {
	case err != nil:
		return "", Refuse("%s", w.Quote(err.Error(), 400))
	case open.Kind == event.Login && a.Accept && !strings.Contains(text, ":"):
		return "", Refuse(`a login takes the text "user:password"`)
	}
	return text, nil
}
