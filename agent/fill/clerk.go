package fill

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/internal/binding"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
)

//go:embed prompts/rules.txt
var rules string

// Rules implements engine.Clerk.
func (*worker) Rules() string { return rules + "\n" + binding.Guide }

// Perform implements engine.Clerk. The model's actions and replayed ones pass through it alike.
func (w *worker) Perform(ctx context.Context, a action.Action, do func(action.Action) error) error {
	t := w.attempt
	switch a := a.(type) {
	case action.Done:
		t.unused = a.Unused
		for _, box := range a.Evidence {
			t.shown.evidence = append(t.shown.evidence, box.Rect())
		}
	case action.Collect:
		t.shown.collected = append(t.shown.collected, a.Items...)
	case action.Copy:
		t.shown.copied = append(t.shown.copied, a.Rect())
	case action.Ask:
		return w.askPerson(ctx, a, do)
	case action.Zoom, action.Find, action.Wait:
	case action.Click:
		return w.click(ctx, a, do)
	case action.Type:
		return w.typeText(ctx, a, do)
	default:
		return w.performStep(ctx, a, do)
	}
	return do(a)
}

func refuse(format string, args ...any) error {
	return &browser.Refusal{Reason: fmt.Sprintf(format, args...)}
}

// click presses a button only once, since each press may send the form.
func (w *worker) click(ctx context.Context, a action.Click, do func(action.Action) error) error {
	if a.Count > 1 && w.attempt.piloted == nil {
		targets, err := w.browser.Landmarks(ctx, a, nil)
		if err != nil {
			return err
		}
		if action.EffectOf(a) != action.NoEffect || len(targets) > 0 && targets[0].Role == "button" {
			a.Count = 1
		}
	}
	return w.performStep(ctx, a, do)
}

// typeText parts Enter from the text, so that the form is read back between the two.
func (w *worker) typeText(ctx context.Context, a action.Type, do func(action.Action) error) error {
	value, err := w.source.Parse(a.Text)
	if err != nil {
		return refuse("%v", err)
	}
	if !a.Enter || value.Repeats() {
		return w.performStep(ctx, a, do)
	}
	enter := action.Key{Keys: "Enter", Effect: a.Effect}
	a.Enter, a.Effect = false, action.NoEffect
	if err := w.performStep(ctx, a, do); err != nil {
		return err
	}
	if t := w.attempt; t.steps[len(t.steps)-1].skips(t.row) {
		if enter.Effect == action.NoEffect {
			t.steps = t.steps[:len(t.steps)-1] // What Enter does after a value is yet to be seen.
			return nil
		}
		if a.Point != nil {
			if err := w.performStep(ctx, action.Click{Point: *a.Point, Button: "left", Count: 1}, do); err != nil {
				return err
			}
		}
	}
	return w.performStep(ctx, enter, func(a action.Action) error {
		_, err := w.browser.Do(ctx, a) // This Enter belongs to type, which --keys does not limit.
		return err
	})
}

// askPerson lets a person log in, or help with the row. What they do cannot be replayed.
func (w *worker) askPerson(ctx context.Context, a action.Ask, do func(action.Action) error) error {
	t := w.attempt
	if !t.hasCells {
		w.gate.open(nothingToClear)
		t.steps, t.sends, t.choice, t.page, t.loggedIn = nil, nil, choice{}, nil, true
		return do(a)
	}
	t.unrepeatable = true
	return w.performStep(ctx, a, do)
}

func (w *worker) performStep(ctx context.Context, a action.Action, do func(action.Action) error) error {
	t := w.attempt
	if t.withheld {
		return t.object(dryRunNotice)
	}
	s, err := w.stepFor(ctx, a)
	if err != nil {
		return err
	}
	if objection := t.objection(s); objection != "" && t.piloted == nil {
		return t.object(objection)
	}
	if !s.enters() {
		return w.guard(ctx, s, func() error { return do(a) })
	}
	values, err := s.values(t.row)
	switch {
	case err != nil:
		return w.owing(s, refuse("%v", err))
	case len(values) == 0:
		s.Submit = false
		t.note(s)
		return w.undoCarryOver(ctx, s, a, do)
	case !s.takesFrom(t.row), w.isGiven(s):
		plain, _ := withValue(a, s.text()) // values has checked it.
		return w.guard(ctx, s, func() error { return do(plain) })
	case s.isBound() && w.secrets.Uses(s.text()):
		return refuse("a secret and a column cannot be typed in one action")
	}
	t.hasCells = true
	w.remember(ctx, s, a, values)
	return w.owing(s, w.guard(ctx, s, func() error { return w.enter(ctx, a, values) }))
}

// isGiven reports whether an entry is the task's own text, such as a user name that a cell happens to equal.
func (w *worker) isGiven(s step) bool {
	return !s.isBound() && len(s.text()) >= shortestEcho && strings.Contains(w.given(), s.text())
}

// stepFor returns the step that is being replayed, or makes one of the model's action.
func (w *worker) stepFor(ctx context.Context, a action.Action) (s step, err error) {
	t := w.attempt
	if t.piloted != nil {
		return *t.piloted, nil
	}
	if err := w.browser.Settle(ctx); err != nil {
		return s, err
	}
	if err := w.endLogin(); err != nil {
		return s, err
	}
	var repeatable bool
	if s.Move, repeatable, err = replay.NewMove(ctx, w.session, a, t.variablesFor(a, w.session.Variables(nil))); err != nil {
		return s, err
	}
	t.unrepeatable = t.unrepeatable || !repeatable
	s.Page, s.Submit = t.formAt(w.page()), action.EffectOf(a) != action.NoEffect
	if s.value, err = w.source.Parse(s.text()); err != nil {
		return s, refuse("%v", err)
	}
	if !s.enters() && strings.Contains(constantOf(s), "{{") && !w.secrets.Uses(constantOf(s)) {
		return s, refuse("a column can stand only in type, select, set and upload; write the value itself here")
	}
	if s.enters() {
		s.Field = w.browser.FieldName(ctx, a)
	}
	w.examine(ctx, s, s.Move.Target().Wording, t.row)
	return s, nil
}

// enter puts a cell's values into a field, one after the other.
func (w *worker) enter(ctx context.Context, a action.Action, values []string) error {
	for i, value := range values {
		entry, err := withValue(a, value)
		if err != nil {
			return refuse("%v", err)
		}
		if more, types := entry.(action.Type); types && i > 0 {
			more.Point, more.Replace = nil, false
			entry = more
		}
		if err := w.browser.Enter(ctx, entry); err != nil {
			return err
		}
	}
	return nil
}

// owing keeps a cell that the form has refused from being left out. In a replay, a value that was
// cut or changed ends the row: the model could only alter it.
func (w *worker) owing(s step, err error) error {
	refusal, refused := errors.AsType[*browser.Refusal](err)
	if !refused || (refusal.Stale && w.attempt.piloted != nil) {
		return err
	}
	reason := refusal.Reason
	if !strings.Contains(reason, s.Field) {
		reason = s.Field + ": " + reason
	}
	if _, uploads := s.Move.Action().(action.Upload); w.attempt.piloted != nil && (refusal.Altered || uploads) {
		return &engine.Halt{Reason: reason}
	}
	if !refusal.Stale && slices.ContainsFunc(w.attempt.owed, func(d debt) bool { return d.reason == reason && d.text() == s.text() }) {
		return &engine.Halt{Reason: reason}
	}
	w.attempt.owed = append(w.attempt.owed, debt{step: s, reason: reason, altered: refusal.Altered})
	return err
}
