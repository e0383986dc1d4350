package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/internal/source"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

const longestActText = 300

// act performs a turn's actions in order. After one that fails or ends the run, the rest are skipped.
func (r *run) act(ctx context.Context, t *turn) error {
	r.refusal = nil
	for _, a := range t.Actions {
		a = r.withoutSecrets(a) // This comes first, since a description cuts it.
		act := history.Act{Action: r.secrets.RedactJSON(action.Marshal(a)), Text: r.describe(a, t.view), Outcome: history.Skipped}
		act.Path, act.Boxes = action.Trace(a)
		t.Acts = append(t.Acts, act)
	}
	// Its decider has waited for all that a target needs, and the end of a task needs no rest.
	if t.Keep == KeepWords && (len(t.Targets) > 0 || action.Has(t.Actions[0], action.Looks)) {
		r.browser.Hurry(true)
		defer r.browser.Hurry(false)
	}
	if !t.isDone() {
		if err := r.browser.Aim(ctx, t.Actions); err != nil {
			return err
		}
	}
	for i, a := range t.Actions {
		act, skipped := &t.Acts[i], len(t.Actions)-i-1
		if is[action.Done](a) && (t.acted || t.isUnseen) {
			t.unseenEnd = new(i)
			return nil
		}
		if err := r.noteScene(ctx, t, i); err != nil {
			return err
		}
		r.readBeforeSubmit(ctx, t, i)
		err := r.permit(ctx, t, i)
		if _, refused := errors.AsType[*browser.Refusal](err); t.dropped || t.end != nil || err != nil && !refused {
			return err
		}
		if a = t.Actions[i]; err == nil {
			err = r.attempt(ctx, t, a, act)
			if err == nil {
				r.notePress(a, act)
			}
			r.notePassword(a, t.view, act)
			t.acted = t.acted || !action.Observes(a)
			r.stale = r.stale || t.acted
		}
		if err != nil {
			if refused, _ := errors.AsType[*browser.Refusal](err); refused != nil && refused.Stale && action.HasEffect(a) {
				r.droppedSubmit = act.OwnSentence()
			}
			r.refusal = err
			act.Outcome, act.Error = history.Refused, r.line(err.Error(), longestNotice)
			return t.noteRefusal(err, act, skipped)
		}
		act.Outcome = history.Performed
		if action.HasEffect(a) {
			r.lastSubmit = t.Number
		}
		if action.HasEffect(a) || action.Has(a, action.Presses|action.UsesKeyboard) {
			r.droppedSubmit = ""
		}
		r.passwords.Note(*act)
		// What follows a question or a repeat was decided without knowing how that would end.
		endsTurn := is[action.Ask](a) || is[action.Repeat](a)
		if done, ends := t.Actions[len(t.Actions)-1].(action.Done); ends && skipped == 1 && r.repeating != nil {
			r.repeating.then = &done
		} else if endsTurn && skipped > 0 {
			t.tell(event.Event{Kind: event.ActionsSkipped})
		}
		if endsTurn || t.end != nil {
			return nil
		}
		if err := r.noteConsequences(ctx, t, i); err != nil {
			return err
		}
		if t.isCallers && t.pending == nil && !action.Observes(a) {
			r.noteProblems(r.browser.TakeProblems(), act.Text)
		}
		if stops, err := r.noteAnswer(ctx, t, i); stops || err != nil {
			return err
		}
	}
	return nil
}

// noteConsequences keeps what came of action i before the next begins. For the last, the look after it tells.
func (r *run) noteConsequences(ctx context.Context, t *turn, i int) (err error) {
	switch {
	case t.isDone():
		t.Acts[i].Caused = t.deed.Caused
	case action.Observes(t.Actions[i]) || t.Model == history.Replayed:
	case i+1 < len(t.Actions) && t.Middleware == nil && !action.Has(t.Actions[i+1], action.InLoop):
		t.pending = nil
		t.Acts[i].Caused, err = r.browser.Consequences(ctx)
	default:
		t.pending = &t.Acts[i]
	}
	return err
}

// permit places action i, and gives the person their say before it, which may drop the turn or end the task.
func (r *run) permit(ctx context.Context, t *turn, i int) (err error) {
	if i > 0 { // The turn itself began with a hold.
		t.dropped, err = r.hold(ctx, t)
	}
	if a := t.Actions[i]; err == nil && t.acted && t.Middleware == nil && is[action.Click](a) && action.HasEffect(a) && r.browser.HasDoubtfulEntry() {
		return Refuse("not done: first see whether what you typed is right")
	}
	if err = cmp.Or(err, t.objection); !t.dropped && err == nil && !t.isDone() {
		err = r.place(ctx, t, i)
	}
	if t.dropped || err != nil || action.EffectOf(t.Actions[i]) != action.Irreversible {
		return err
	}
	return r.consent(ctx, t, t.Actions[i], &t.Acts[i])
}

// place holds action i to the model's words for its target, and gives it their point if it has none or has missed.
func (r *run) place(ctx context.Context, t *turn, i int) error {
	a := t.Actions[i]
	values := action.Variables{}
	maps.Copy(values, r.vars)
	maps.Copy(values, r.cells)
	placed, err := r.browser.Place(ctx, a, values)
	if err != nil || !action.NamingOf(a).Unplaced && slices.Equal(action.Points(placed), action.Points(a)) {
		return err
	}
	t.Actions[i] = placed
	t.Acts[i].Action = r.secrets.RedactJSON(action.Marshal(r.withoutSecrets(placed)))
	if !t.acted || !action.NamingOf(a).Unplaced { // What an earlier action has brought up is not in the turn's picture.
		t.Acts[i].Path, _ = action.Trace(placed)
	}
	return nil
}

func (r *run) withoutSecrets(a action.Action) action.Action {
	text, _ := action.TextOf(a)
	return action.WithText(a, r.secrets.RedactOwn(text))
}

// notePress keeps what may have opened a dialog, with the picture only if that shows the page as it was then.
func (r *run) notePress(a action.Action, act *history.Act) {
	if action.Has(a, action.Looks|action.Waits|action.AnswersDialog) {
		return
	}
	r.lastPress = aimedAction{action: a, targets: slices.Clone(act.Targets)}
	for i, seen := range r.lastPress.targets {
		r.lastPress.targets[i].Target = seen.Target.Map(r.vars.Fill)
	}
	if !r.stale && len(act.Targets) > 0 && !action.Has(a, action.Enters) {
		r.lastPress.frame = r.screen.Frame
	}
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
	if t.Recheck != nil && action.EffectOf(a) == action.Irreversible && !t.Recheck(ctx) {
		return &browser.Refusal{Reason: "not done: its target changed after it was found", Stale: true}
	}
	if t.Keep != KeepNothing {
		if err := r.noteTargets(ctx, t, a, act); err != nil {
			return err
		}
		r.config.OnProgress(fmt.Sprintf("step %d: %s", t.Number, act.Sentence()))
	}
	// The model's keys were checked with its reply, but a recording's come from a file.
	if key, presses := a.(action.Key); presses && !r.allows(key) {
		return Refuse("the key %s is not allowed; --keys allows more", key.Keys)
	}
	var next Performer = performer{r, t}
	if t.isDone() {
		next = alreadyDone{}
	}
	if t.Middleware == nil {
		return next.Do(ctx, a)
	}
	return t.Middleware(ctx, a, next)
}

func (r *run) allows(key action.Key) bool {
	chord, err := action.ParseChord(key.Keys)
	return err == nil && r.config.Keys.Allows(chord)
}

// noteTargets keeps how to find an action's targets again, and where its values came from.
func (r *run) noteTargets(ctx context.Context, t *turn, a action.Action, act *history.Act) (err error) {
	if act.Targets = t.Targets; t.Targets == nil {
		act.Targets, err = r.browser.Targets(ctx, a, r.vars, r.task)
	}
	switch {
	case err != nil, !t.isTraced:
		return err
	case t.deed != nil:
		act.ReadFrom = r.sources.OfPerson(a, act.Targets)
	case t.Targets != nil:
		return nil
	default:
		act.ReadFrom = r.sources.OfText(a)
		for _, seen := range act.Targets {
			act.ReadFrom = append(act.ReadFrom, r.sources.OfTarget(seen)...)
		}
	}
	source.TellByID(act)
	return nil
}

// noteRefusal makes a notice of a refused action. Any other failure it returns.
func (t *turn) noteRefusal(err error, act *history.Act, skipped int) error {
	if _, refused := errors.AsType[*browser.Refusal](err); !refused {
		return err
	}
	t.failure = &event.Event{Kind: event.ActionRefused, Subject: act.Text, Detail: act.Error}
	t.stop(*t.failure, skipped)
	return nil
}

// stop tells why the rest of a turn is not done.
func (t *turn) stop(why event.Event, skipped int) {
	if t.tell(why); skipped > 0 {
		t.tell(event.Event{Kind: event.ActionsSkipped})
	}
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

func (performer) Enter(ctx context.Context, row *browser.Row, a action.Action) error {
	return row.Enter(ctx, a)
}

func (p performer) Do(ctx context.Context, a action.Action) error {
	r, t := p.run, p.turn
	switch a := a.(type) {
	case action.Done:
		return r.conclude(ctx, t, a)
	case action.Repeat:
		r.repeating = &repetition{Repeat: a}
		return nil
	case action.Wait:
		if a.Text = r.values.Fill(a.Text); a.Text != "" {
			return r.awaitWords(ctx, a)
		}
	case action.Dialog:
		if err := r.expectDialog(ctx, a); err != nil {
			return err
		}
	case action.Ask:
		return r.askPerson(ctx, t, a)
	case action.Collect:
		return r.collect(t, r.fillEach(a.Items), "")
	case action.Call:
		return r.call(ctx, t, a)
	case action.Text:
		return r.tellText(ctx, t)
	case action.Read:
		return r.read(ctx, t, a)
	}
	copied, err := r.browser.Do(ctx, r.values.FillIn(a))
	if copying, isCopy := a.(action.Copy); isCopy && err == nil {
		return r.collect(t, copied, copying.What)
	}
	return err
}
