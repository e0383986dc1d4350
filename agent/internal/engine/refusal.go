package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/fact"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/history"
)

// submits is what a Session knows of how pages have answered its submits, whoever decided on them.
type submits struct {
	// before is the last page that was read ahead of an action, or nil.
	before *place.Page
	// errors are the page's words against the last submit, and refused that action, until a check or a task follows.
	errors  []string
	refused string
	// asked is the last action of a recording, which ErrorShown is about.
	asked string
}

// RefusedSubmit is the last submit if the page has answered it with an error, and no check or task has followed.
func (s *Session) RefusedSubmit() string { return s.submits.refused }

// maySubmit leaves out a turn with a Middleware, which judges its submits itself.
func (t *turn) maySubmit(i int) bool {
	return t.Middleware == nil && action.Has(t.Actions[i], action.Presses|action.UsesKeyboard|action.AnswersDialog)
}

// readBeforeSubmit comes before action i, and reads the page unless the decider has just done so.
func (r *run) readBeforeSubmit(ctx context.Context, t *turn, i int) {
	isWanted := action.HasEffect(t.Actions[i]) && (t.acted || !t.bySight)
	if t.Model == history.Replayed {
		isWanted, r.submits.asked = t.AsksForErrors && !r.mayBeRejected, t.Acts[i].Text
	}
	if !isWanted || !t.maySubmit(i) || t.isDone() || r.browser.Settle(ctx) != nil {
		return
	}
	if now, err := r.browser.Skim(ctx); err == nil { // The action meets any failure too.
		r.submits.before = now
	}
}

// goesOnUnseen reports whether the decider will act again without a look at what came of action i.
func (t *turn) goesOnUnseen(i int) bool {
	return t.Model == history.Repeated || slices.ContainsFunc(t.Actions[i+1:], func(next action.Action) bool {
		return !action.Has(next, action.Looks|action.Waits) || is[action.Repeat](next)
	})
}

// noteAnswer comes after action i, and stops a turn that would go on unseen past a refused submit. An action
// whose consequences the next look tells at no cost is left to noteLastAnswer.
func (r *run) noteAnswer(ctx context.Context, t *turn, i int) (stops bool, err error) {
	act, isPending := &t.Acts[i], t.pending == &t.Acts[i]
	if !t.maySubmit(i) || t.Model == history.Replayed || isPending && !t.goesOnUnseen(i) {
		return false, nil
	}
	if isPending {
		if act.Caused, err = r.browser.Consequences(ctx); err != nil {
			return false, err
		}
	}
	isRefused, err := r.judgeSubmit(ctx, t, i)
	if isRefused && t.goesOnUnseen(i) {
		t.stop(event.Event{Kind: event.ErrorShown, Subject: act.Text}, len(t.Actions)-i-1)
		return true, nil
	} else if isRefused {
		t.tellError(i)
	}
	return false, err
}

// noteLastAnswer comes after a turn's look.
func (r *run) noteLastAnswer(ctx context.Context, t *turn) error {
	for i := range t.Acts {
		if t.pending != &t.Acts[i] || t.failure != nil {
			continue
		}
		now := r.screen.Consequences
		now.Unrefused = t.pending.Caused.Unrefused
		if t.pending.Caused = now; !t.maySubmit(i) || t.goesOnUnseen(i) {
			return nil
		}
		isRefused, err := r.judgeSubmit(ctx, t, i)
		if isRefused {
			t.tellError(i)
		}
		return err
	}
	return nil
}

// tellError spares a person, who has the page before them.
func (t *turn) tellError(i int) {
	if t.deed == nil {
		t.tell(event.Event{Kind: event.ErrorShown, Subject: t.Acts[i].Text})
	}
}

// judgeSubmit reports whether action i was a submit that the page has answered with an error, and keeps that in mind.
func (r *run) judgeSubmit(ctx context.Context, t *turn, i int) (isRefused bool, err error) {
	act := &t.Acts[i]
	if !act.Caused.Wrote && !action.HasEffect(t.Actions[i]) {
		return false, nil
	}
	submit, err := r.readSubmit(ctx, act.Caused.Wrote)
	if submit == nil {
		return false, err
	}
	isRefused = len(r.submits.note(*submit, act.Text)) > 0
	act.Caused.Unrefused = act.Caused.Wrote && !isRefused
	return isRefused, nil
}

// readSubmit returns nil for a page that cannot be read, as behind a dialog.
func (r *run) readSubmit(ctx context.Context, wrote bool) (*fact.Submit, error) {
	after, err := r.browser.Skim(ctx)
	if errors.Is(err, browser.ErrUnanswered) {
		return nil, nil //nolint:nilnil // As said.
	} else if err != nil {
		return nil, err
	}
	return &fact.Submit{Before: cmp.Or(r.submits.before, place.EmptyPage()), After: after, Wrote: wrote, Earlier: r.submits.errors}, nil
}

func (s *submits) note(submit fact.Submit, what string) []string {
	if s.errors, s.refused = submit.Errors(), ""; len(s.errors) > 0 {
		s.refused = what
	}
	return s.errors
}

// ErrorShown is for a Decider whose last Decision AsksForErrors, once that has written. It returns the words with
// which the page has refused the write, which are not for a model, or "". What the network tells is left to the
// task's end, and all of it to a caller for whom the task MayBeRejected.
func (o Observation) ErrorShown(ctx context.Context) (string, error) {
	r := o.run
	if r.mayBeRejected {
		return "", nil
	}
	submit, err := r.readSubmit(ctx, true)
	// A hurried step has waited only for its requests. That is enough where the page has moved on.
	if err == nil && (submit == nil || submit.KeepsForm() && r.stale) {
		if err = r.browser.Settle(ctx); err == nil {
			submit, err = r.readSubmit(ctx, true)
		}
	}
	if submit == nil || err != nil {
		return "", err
	}
	words := r.submits.note(*submit, r.submits.asked)
	if len(words) == 0 {
		return "", nil
	}
	if failure, err := r.browser.FailedSubmit(ctx); failure != "" || err != nil {
		return "", err
	}
	return r.line(words[0], longestRationale), nil
}
