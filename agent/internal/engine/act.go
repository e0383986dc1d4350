package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

const (
	longestActText  = 300
	longestQuestion = 1000
	mostCollected   = 100_000
)

// act performs a turn's actions in order. After one that fails or ends the run, the rest are skipped.
func (r *run) act(ctx context.Context, t *turn) error {
	r.refusal = nil
	for _, a := range t.Actions {
		text, _ := action.TextOf(a)
		a = action.WithText(a, r.secrets.RedactOwn(text)) // This comes first, since a description cuts it.
		act := history.Act{Action: r.secrets.RedactJSON(action.Marshal(a)), Text: r.describe(a, t.view), Outcome: history.Skipped}
		act.Path, act.Boxes = action.Trace(a)
		t.Acts = append(t.Acts, act)
	}
	if err := r.browser.Aim(ctx, t.Actions); err != nil {
		return err
	}
	for i, a := range t.Actions {
		act := &t.Acts[i]
		if _, isDone := a.(action.Done); isDone && t.acted {
			t.tell(event.Event{Kind: event.DoneIgnored})
			return nil
		}
		if action.EffectOf(a) == action.Irreversible {
			t.end = r.consent(ctx, t, act.Text)
		}
		if t.end != nil {
			return context.Cause(ctx)
		}
		err := r.attempt(ctx, t, a, act)
		r.notePassword(a, t.view, act)
		t.acted = t.acted || !action.Observes(a)
		r.stale = r.stale || t.acted
		if err != nil {
			r.refusal = err
			act.Outcome, act.Error = history.Refused, r.line(err.Error(), longestNotice)
			return t.noteRefusal(err, act, len(t.Actions)-i-1)
		}
		act.Outcome = history.Performed
		r.passwords.Note(*act)
		if t.end != nil {
			return nil
		}
	}
	return nil
}

const plainPasswordWarning = "A password was typed as plain text. Reports and exports leave it out, but the model knows it, " +
	"and the run's steps and recordings hold it. Put it in an environment variable, give --secret NAME, and write {{NAME}}."

// notePassword marks an action that has just typed a password as plain text, and masks that. One
// that is a secret's value is recorded as the secret, even if it is an ordinary word elsewhere.
func (s *Session) notePassword(a action.Action, view overlay.View, act *history.Act) {
	password := s.browser.TakePassword()
	if password == "" {
		return
	}
	named := s.secrets.RedactVerbatim(password)
	if !slices.Contains(s.secrets.Names(), strings.Trim(named, "{}")) {
		named = s.redact(password)
	}
	if named != password {
		text, _ := action.TextOf(a)
		a = action.WithText(a, strings.TrimSuffix(text, password)+named)
		act.Action, act.Text = s.secrets.RedactJSON(action.Marshal(a)), s.describe(a, view)
		return
	}
	act.Password = password
	if !s.passwords.Any() {
		s.Warn(plainPasswordWarning)
	}
	if s.passwords.Note(*act); !s.passwords.IsPublic(act.Password) {
		s.secrets.Mask(act.Password)
	}
}

// describe keeps the spaces of a typed text, without which a model would think that it had mistyped.
func (s *Session) describe(a action.Action, view overlay.View) string {
	return guard.Cut(s.redact(guard.Inert(action.Describe(a, view.FromScreen))), longestActText)
}

func (r *run) attempt(ctx context.Context, t *turn, a action.Action, act *history.Act) error {
	if t.Keep != KeepNothing {
		r.config.OnProgress(fmt.Sprintf("step %d: %s", t.Number, act.Text))
		if err := r.noteTargets(ctx, t, a, act); err != nil {
			return err
		}
	}
	// The model's keys were checked with its reply, but a recording's come from a file.
	if key, presses := a.(action.Key); presses && !r.allows(key) {
		return Refuse("the key %s is not allowed; --keys allows more", key.Keys)
	}
	if t.Middleware == nil {
		return performer{r, t}.Do(ctx, a)
	}
	return t.Middleware(ctx, a, performer{r, t})
}

func (r *run) allows(key action.Key) bool {
	chord, err := action.ParseChord(key.Keys)
	return err == nil && r.config.Keys.Allows(chord)
}

// noteTargets keeps how to find an action's targets again, and where its values came from.
func (r *run) noteTargets(ctx context.Context, t *turn, a action.Action, act *history.Act) (err error) {
	if act.Fingerprints, err = r.browser.Fingerprints(ctx, a, r.vars); err != nil {
		return err
	}
	if t.ReadFrom != nil {
		act.ReadFrom = t.ReadFrom(a, act.Fingerprints)
	}
	if t.SameTargets != nil && !t.SameTargets(act.Fingerprints) {
		return &browser.Refusal{Reason: "not done: its target changed after the picture was taken", Stale: true}
	}
	return nil
}

// noteRefusal makes a notice of a refused action. Any other failure it returns.
func (t *turn) noteRefusal(err error, act *history.Act, skipped int) error {
	if _, refused := errors.AsType[*browser.Refusal](err); !refused {
		return err
	}
	t.fail(event.Event{Kind: event.ActionRefused, Subject: act.Text, Detail: act.Error})
	if skipped > 0 {
		t.tell(event.Event{Kind: event.ActionsSkipped})
	}
	return nil
}

// Refuse returns a *browser.Refusal, which the Decider is told of.
func Refuse(format string, args ...any) error {
	return &browser.Refusal{Reason: fmt.Sprintf(format, args...)}
}

// performer is the end of the one path that all actions take.
type performer struct {
	run  *run
	turn *turn
}

func (p performer) Enter(ctx context.Context, row *browser.Row, a action.Action) error {
	return row.Enter(ctx, a)
}

func (p performer) Do(ctx context.Context, a action.Action) error {
	r, t := p.run, p.turn
	switch a := a.(type) {
	case action.Done:
		return r.conclude(ctx, t, a)
	case action.Ask:
		return r.askPerson(ctx, t, a)
	case action.Collect:
		return r.collect(t, a.Items)
	case action.Call:
		return r.call(ctx, t, a)
	}
	copied, err := r.browser.Do(ctx, a)
	if _, isCopy := a.(action.Copy); isCopy && err == nil {
		return r.collect(t, copied)
	}
	return err
}

// collect keeps each item once.
func (r *run) collect(t *turn, items []string) error {
	if len(r.collected)+len(items) > mostCollected {
		return Refuse("a run collects at most %d items", mostCollected)
	}
	added := 0
	for _, item := range items {
		item = r.redact(item)
		if strings.TrimSpace(item) != "" && !r.collected[item] {
			r.collected[item] = true
			r.result.Collected = append(r.result.Collected, item)
			t.Collected = append(t.Collected, history.Item{Text: item, URL: t.URL})
			added++
		}
	}
	t.tell(event.Event{Kind: event.Collected, Value: strconv.Itoa(len(items)), Number: added, Total: len(r.collected)})
	return nil
}

// consent returns nil if an irreversible action may go ahead, and otherwise the run's ending.
// A no ends the run, since the model could get round it by leaving its label off.
func (r *run) consent(ctx context.Context, t *turn, what string) *Outcome {
	if r.config.Yes {
		return nil
	}
	what = fmt.Sprintf("%s (%s)", t.Rationale, what)
	if r.config.Person != nil {
		yes, err := r.config.Person.Approve(ctx, what)
		if err == nil && yes {
			return nil
		} else if err == nil {
			return new(stopped("an irreversible action was declined: %s", what))
		}
	}
	return &Outcome{Status: history.NeedsInput, Reason: "an irreversible action needs consent, which --yes gives: " + what}
}

func (r *run) askPerson(ctx context.Context, t *turn, a action.Ask) error {
	question := r.line(a.Question, longestQuestion)
	if r.config.Person != nil {
		answer, err := r.config.Person.Answer(context.WithValue(ctx, askingKey{}, r.browser), question)
		if err == nil {
			said := event.Event{Kind: event.PersonAnswered, Value: r.line(answer, longestQuestion)}
			t.tell(said)
			t.Notes, r.progress = strings.TrimSpace(said.String()+" "+t.Notes), progress{}
			return nil
		}
	}
	t.end = &Outcome{Status: history.NeedsInput, Reason: "the model asks, and nobody is there to answer: " + question}
	return context.Cause(ctx)
}

type askingKey struct{}

// AskingBrowser returns the browser that a call of Person.Answer is about, from that call's context.
// It is idle until the call returns.
func AskingBrowser(ctx context.Context) *browser.Browser {
	asking, _ := ctx.Value(askingKey{}).(*browser.Browser)
	return asking
}
