package fill

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"

	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

// page is the current address without its query, which tells one form from another.
func (w *worker) page() string { return pageOf(w.browser.Address()) }

func pageOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	parsed.User, parsed.RawQuery, parsed.Fragment = nil, "", ""
	return parsed.String()
}

// endLogin parts a login that the model has just made from the row, which begins on the page that
// the login led to. A second stage, such as a code, is added to the first.
func (w *worker) endLogin() error {
	t := w.attempt
	if !t.loggedIn {
		return nil
	}
	t.loggedIn, w.home = false, w.browser.Address()
	if sent := t.lastSend(); sent == nil || turnedDown(sent.reply) {
		return nil
	}
	t.login = append(t.login, t.lesson()...)
	t.steps, t.sends, t.choice, t.page = nil, nil, choice{}, nil
	w.browser.ForgetEntries()
	if t.unrepeatable {
		t.unrepeatable = false
		return w.retract(t.row)
	}
	login := &recipe{Steps: slices.Clone(t.login)}
	return errors.Join(w.retract(t.row), w.book.write(func(p *bookPages) { p.Login = login }))
}

// retract takes back the journal's word that a row is on its way, once it is known not to be.
func (w *worker) retract(row sheet.Row) error {
	if !w.journaled.Swap(false) {
		return nil
	}
	return w.run.journal.Finish(row, journal.Outcome{Status: journal.Pending})
}

// logIn replays the login if its page shows, and reports whether it went through.
func (w *worker) logIn(ctx context.Context, row sheet.Row) (bool, error) {
	login := w.book.read().Login
	if login == nil {
		return false, nil
	}
	start := slices.IndexFunc(login.Steps, func(s step) bool { return s.Page == w.page() })
	// The page may also be the form's own, with the login in front of it only at times.
	if start < 0 || !w.shows(ctx, login.Steps[start:]) {
		return false, nil
	}
	end, err := w.play(ctx, row, &pilot{worker: w, steps: login.Steps[start:], logsIn: true})
	if err != nil || end.Status != history.Success {
		return false, err
	}
	w.home = w.browser.Address()
	return true, w.retract(row)
}

// shows reports whether one of a recipe's first steps can be done at once.
func (w *worker) shows(ctx context.Context, steps []step) bool {
	return replay.Await(ctx, 0, func(int) error {
		_, _, err := (&pilot{worker: w, steps: steps}).firstFit(ctx)
		return err
	}) == nil
}

// bounced reports whether a site has answered a submit by asking for the login, and so has not
// taken it. A login page that comes only after another redirect proves no such thing.
func (w *worker) bounced(reply browser.Reply) bool {
	login := w.book.read().Login
	if login == nil || reply.Writes != 1 {
		return false
	}
	return reply.Status == http.StatusUnauthorized || reply.Redirect != "" && slices.ContainsFunc(login.Steps, func(s step) bool {
		_, types := s.Move.Action().(action.Type)
		return types && s.Page == pageOf(reply.Redirect) && s.Page != w.attempt.lastSend().Page
	})
}
