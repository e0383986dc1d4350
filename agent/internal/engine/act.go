package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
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
	if t.seat == nil {
		t.Rationale = "Repeating a recorded step."
	}
	for _, a := range t.actions {
		act := history.Act{
			Action:  r.config.Browser.Secrets.RedactJSON(action.Marshal(a)),
			Text:    r.describe(a, t.view),
			Outcome: history.Skipped,
		}
		act.Path, act.Boxes = action.Trace(a)
		t.Acts = append(t.Acts, act)
	}
	if err := r.aim(ctx, t); err != nil {
		return err
	}
	for i, a := range t.actions {
		act := &t.Acts[i]
		if _, isDone := a.(action.Done); isDone && t.acted {
			t.Notices = append(t.Notices, "`done` was ignored, since that turn also acted. Check the screen, then send it alone.")
			return nil
		}
		if action.EffectOf(a) == action.Irreversible {
			if t.end = r.consent(ctx, t, act.Text); t.end != nil {
				return context.Cause(ctx)
			}
		}
		r.config.OnProgress(fmt.Sprintf("step %d: %s", t.Number, act.Text))
		err := r.attempt(ctx, t, a, act)
		t.acted = t.acted || !action.Observes(a)
		if err != nil {
			r.refusal = err
			act.Outcome, act.Error = history.Refused, r.line(err.Error(), longestNotice)
			return t.noteRefusal(err, act, len(t.actions)-i-1)
		}
		if act.Outcome = history.Performed; t.end != nil {
			return nil
		}
	}
	return nil
}

// describe keeps the spaces of a typed text, without which a model would think that it had mistyped.
func (s *Session) describe(a action.Action, view overlay.View) string {
	return guard.Cut(s.redact(guard.Inert(action.Describe(a, view.FromScreen))), longestActText)
}

func (r *run) aim(ctx context.Context, t *turn) error {
	if t.seat == nil && (t.unseen || r.outdated) {
		return r.browser.AimUnseen(ctx, t.actions[0])
	}
	return r.browser.Aim(ctx, t.actions)
}

func (r *run) attempt(ctx context.Context, t *turn, a action.Action, act *history.Act) error {
	if !t.unseen {
		if err := r.noteTargets(ctx, a, act); err != nil {
			return err
		}
	}
	if act.ReadFrom, r.confirmed = r.confirmed, nil; t.seat != nil {
		act.ReadFrom = append(act.ReadFrom, r.sources.of(a, act.Landmarks, r.vars)...)
	}
	if r.config.Clerk == nil {
		return r.perform(ctx, t, a)
	}
	return r.config.Clerk.Perform(ctx, a, func(a action.Action) error { return r.perform(ctx, t, a) })
}

// noteTargets keeps how to find an action's targets again.
func (r *run) noteTargets(ctx context.Context, a action.Action, act *history.Act) (err error) {
	if act.Landmarks, err = r.browser.Landmarks(ctx, a, r.vars); err != nil {
		return err
	}
	if checker, checks := r.pilot.(Replayer); checks && !checker.SameTargets(act.Landmarks) {
		return &browser.Refusal{Reason: "not done: its target changed after the picture was taken", Stale: true}
	}
	return nil
}

// noteRefusal makes a notice of a refused action. Any other failure it returns.
func (t *turn) noteRefusal(err error, act *history.Act, skipped int) error {
	if _, refused := errors.AsType[*browser.Refusal](err); !refused {
		return err
	}
	t.failure = fmt.Sprintf("%s failed: %s", act.Text, act.Error)
	t.Notices = append(t.Notices, t.failure)
	if skipped > 0 {
		t.Notices = append(t.Notices, "The actions after it were skipped.")
	}
	return nil
}

func refuse(format string, args ...any) error {
	return &browser.Refusal{Reason: fmt.Sprintf(format, args...)}
}

func (r *run) perform(ctx context.Context, t *turn, a action.Action) error {
	switch a := a.(type) {
	case action.Done:
		return r.conclude(ctx, t, a)
	case action.Ask:
		return r.askPerson(ctx, t, a)
	case action.Collect:
		return r.collect(t, a.Items)
	case action.Call:
		return r.call(ctx, t, a)
	case action.Key:
		// The model's keys were checked with its reply, but a Pilot's come from a file.
		if chord, err := action.ParseChord(a.Keys); err != nil || !r.config.Keys.Allows(chord) {
			return refuse("the key %s is not allowed; --keys allows more", a.Keys)
		}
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
		return refuse("a run collects at most %d items", mostCollected)
	}
	added := 0
	for _, item := range items {
		if item = r.redact(item); strings.TrimSpace(item) != "" && !r.collected[item] {
			r.collected[item] = true
			r.result.Collected = append(r.result.Collected, item)
			t.Collected = append(t.Collected, history.Item{Text: item, URL: t.URL})
			added++
		}
	}
	t.Notices = append(t.Notices, fmt.Sprintf("Items collected: %d, of which %d new; %d in all.", len(items), added, len(r.collected)))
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
		if yes, err := r.config.Person.Approve(ctx, what); err == nil && yes {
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
		if answer, err := r.config.Person.Answer(ctx, question); err == nil {
			said := fmt.Sprintf("The person answered: %q", r.line(answer, longestQuestion))
			t.Notices, t.Notes = append(t.Notices, said), strings.TrimSpace(said+" "+t.Notes)
			r.progress = progress{}
			return nil
		}
	}
	t.end = &Outcome{Status: history.NeedsInput, Reason: "the model asks, and nobody is there to answer: " + question}
	return context.Cause(ctx)
}
