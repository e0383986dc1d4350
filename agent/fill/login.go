package fill

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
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
	t.login = append(t.login, t.recipeSteps()...)
	t.forgetSteps()
	w.form = w.browser.NewRow(w.permit.allows)
	if t.unrepeatable {
		t.unrepeatable = false
		return w.retract(t.row)
	}
	login := &recipe{Steps: slices.Clone(t.login)}
	return errors.Join(w.retract(t.row), w.cache.write(func(p *learned) { p.Login = login }))
}

// retract takes back the journal's word that a row is on its way, once it is known not to be.
func (w *worker) retract(row sheet.Row) error {
	if !w.journaled.Swap(false) {
		return nil
	}
	w.dropIfStopped()
	return w.journal.Finish(row, journal.Outcome{Status: journal.Pending})
}

// logIn replays the login if its page shows.
func (w *worker) logIn(ctx context.Context, row sheet.Row) error {
	login := w.cache.read().Login
	if login == nil {
		return nil
	}
	page := w.page()
	start := slices.IndexFunc(login.Steps, func(s step) bool { return s.Page == page })
	// The page may also be the form's own, with the login in front of it only at times.
	if start < 0 || !w.shows(ctx, login.Steps[start:]) {
		return nil
	}
	if w.lacksSecret(login) {
		return w.askForSecret(login)
	}
	end, err := w.play(ctx, row, w.newReplayer(login.Steps[start:]))
	if err != nil || end.Status != history.Success {
		return err
	}
	if halt := w.refusedLogin(ctx, false); halt != nil {
		return cmp.Or(w.retract(row), w.forgetHandLogin(login), halt)
	}
	w.home = w.browser.Address()
	if err := w.retract(row); err != nil || !w.start.IsBound() {
		return err
	}
	return w.goHome(ctx, row)
}

func (t *attempt) noteLogin(sent *send) {
	for _, s := range t.steps {
		if sent.logsIn && is[action.Type](s) {
			t.triedLogin, t.password = sent, s
		}
	}
}

// refusedLogin returns a *stop if a login has been sent and its form is still there, with an error or given up
// by the model. Each further row would load that page and try again, and a site locks the account for that.
func (w *worker) refusedLogin(ctx context.Context, isGivenUp bool) error {
	t := w.attempt
	if t.triedLogin == nil || t.hasCells {
		return nil
	}
	why := strings.Join(complaints(t.triedLogin.reply), " ")
	if !isGivenUp && why == "" && !t.triedLogin.reply.Rejected || !w.shows(ctx, []step{t.password}) {
		return nil
	}
	return &stop{history.Stopped, strings.TrimSpace("the site did not take the login, so no further row was tried. " + guard.Line(why, longestReason))}
}

// asksForLogin reports whether a site has answered a submit by asking for the login, and so has not
// taken it. A login page that comes only after another redirect proves no such thing.
func (w *worker) asksForLogin(reply browser.Reply) bool {
	login := w.cache.read().Login
	if login == nil || reply.Writes != 1 {
		return false
	}
	return reply.Status == http.StatusUnauthorized || reply.Redirect != "" && slices.ContainsFunc(login.Steps, func(s step) bool {
		return is[action.Type](s) && s.Page == pageOf(reply.Redirect) && s.Page != w.attempt.lastSend().Page
	})
}
