package fill

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/advice"
	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/slot"
	"github.com/fovea-agent/fovea/history"
)

// handwork is what a person does in the browser when the model asks for help before a row.
type handwork struct {
	steps []step
	// page is where the next step begins.
	page string
	// hasActed is set by their first action, and unrepeatable by one that cannot be replayed by its target's words.
	hasActed, unrepeatable bool
}

// beginHandwork keeps what the model has entered on this page, since it may have typed the user's name before it asked.
func (w *worker) beginHandwork() {
	page := w.page()
	w.handwork = &handwork{page: page, steps: slices.DeleteFunc(slices.Clone(w.attempt.steps), func(s step) bool {
		return !s.enters() || s.Submit || s.Page != page
	})}
}

func (w *worker) noteHandwork(done history.Step) {
	h := w.handwork
	if h == nil || done.Model != history.ByHand {
		return
	}
	for _, act := range done.Acts {
		a, err := action.Unmarshal(act.Action)
		if _, scrolls := a.(action.Scroll); err != nil || scrolls || act.Outcome != history.Performed {
			continue
		}
		recorded, repeatable, err := replay.NewStep(a, act.Targets, w.session.Screen().Frame)
		h.unrepeatable = h.unrepeatable || err != nil || !repeatable || recorded.NeedsPicture()
		h.steps = append(h.steps, step{Recorded: recorded, Page: h.page})
	}
	h.hasActed, h.page = true, w.page()
}

// endHandwork begins the row without what the person has entered, and learns that if it was a login which the site took.
func (w *worker) endHandwork(ctx context.Context) error {
	h := w.handwork
	if w.handwork = nil; !h.hasActed {
		return nil
	}
	if err := w.browser.Settle(ctx); err != nil {
		return err
	}
	w.form = w.browser.NewRow(w.permit.allows)
	if h.unrepeatable {
		return nil
	}
	steps, password := loginAmong(h.steps, w.session.Secrets())
	if steps == nil {
		return nil
	}
	login := &recipe{Steps: steps, Secret: secretFor(password, w.job.Config.URL)}
	takesCell := func(s step) bool { return s.isBound() || s.takesFrom(w.attempt.row) && !w.isGiven(s) }
	if fits := w.prepare(login) == nil; !fits || slices.ContainsFunc(login.Steps, takesCell) || w.shows(ctx, []step{password}) {
		return nil
	}
	return w.cache.write(func(p *learned) { p.Login = login })
}

// loginAmong returns the steps up to the press that sent a password, without the tries that failed. It returns
// none if anything was entered afterwards, since a code is good only once.
func loginAmong(steps []step, secrets *guard.Secrets) (login []step, password step) {
	typesPassword := func(s step) bool { return is[action.Type](s) && secrets.Uses(s.text()) }
	first := slices.IndexFunc(steps, typesPassword)
	if first < 0 {
		return nil, step{}
	}
	last := first
	for i := first; i < len(steps); i++ {
		if typesPassword(steps[i]) && steps[i].sameTarget(steps[first]) {
			last = i
		}
	}
	end := last + slices.IndexFunc(steps[last:], step.sendsLogin)
	entersElse := func(s step) bool { return s.enters() && !s.sameTarget(steps[first]) }
	if end < last || slices.ContainsFunc(steps[first:last], entersElse) || slices.ContainsFunc(steps[last+1:], typesPassword) ||
		slices.ContainsFunc(steps[end+1:], step.enters) {
		return nil, step{}
	}
	login = slices.Concat(steps[:first], steps[last:end+1])
	login[len(login)-1].Submit = true
	return login, steps[last]
}

func (s step) sendsLogin() bool {
	switch a := s.Recorded.Action().(type) {
	case action.Type:
		return a.Enter
	case action.Key:
		return a.Keys == "Enter"
	}
	return is[action.Click](s) && s.isOn(action.ButtonRole)
}

// secretFor names the secret of a step as the flag does: with its host, unless that is the form's.
func secretFor(password step, start string) string {
	name := slot.Names(password.text())[0]
	page, err := url.Parse(password.Page)
	if form, _ := url.Parse(start); err != nil || form != nil && form.Host == page.Host {
		return name
	}
	return name + "@" + page.Hostname()
}

// secretName is the recipe's Secret without its host.
func (r *recipe) secretName() string {
	name, _, _ := strings.Cut(r.Secret, "@")
	return name
}

// lacksSecret reports whether a login types a password that this worker does not have.
func (w *worker) lacksSecret(login *recipe) bool {
	return login.Secret != "" && !w.session.Secrets().Uses(slot.Of(login.secretName()))
}

// askForSecret ends a run at a login that it has no password for, unless a Clerk is there to sign in.
func (w *worker) askForSecret(login *recipe) error {
	if w.job.Clerk != nil {
		return nil
	}
	return &stop{history.NeedsInput, fmt.Sprintf("the site asks for the password that was typed by hand, which is in no file; set it as %s in the environment or in .env, and %s %s",
		login.secretName(), advice.GiveSecret, login.Secret)}
}

// forgetHandLogin has the person asked again next time: their login may have taken more than its steps, as a CAPTCHA does.
func (w *worker) forgetHandLogin(login *recipe) error {
	if login.Secret == "" {
		return nil
	}
	return w.cache.write(func(p *learned) { p.Login = nil })
}

// LoginSecret returns the secret with which a job in dir repeats a login that was made by hand, as NAME or
// NAME@HOST. It returns "" if there is none.
func LoginSecret(dir string, job Job) string {
	dirs := []string{dir}
	if job.Sheet.Undoes != "" {
		dirs = append(dirs, filepath.Dir(job.Sheet.Path))
	}
	for _, dir := range dirs {
		// The run itself tells of a damaged file.
		cache, err := openCache(filepath.Join(dir, journal.LearnedFile), job.Task+job.Config.Hint, func(*recipe) error { return nil })
		if err == nil && cache.read().Login != nil {
			return cache.read().Login.Secret
		}
	}
	return ""
}
