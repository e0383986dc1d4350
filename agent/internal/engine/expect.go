package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/fact"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/browser/poll"
	"github.com/fovea-agent/fovea/history"
)

const wordsInterval = 200 * time.Millisecond

// awaitWords performs a Wait that has a text.
func (r *run) awaitWords(ctx context.Context, a action.Wait) error {
	if err := r.browser.Settle(ctx); err != nil {
		return err
	}
	held, err := poll.Until(ctx, time.Duration(a.Seconds*float64(time.Second)), wordsInterval, func() (bool, error) {
		scene, err := r.browser.Observe(ctx)
		if err == nil && slices.ContainsFunc(scene.Events, fact.IsDialog) && (a.Gone || !scene.Says(a.Text)) {
			return false, Refuse("a browser dialog has opened")
		}
		if a.Gone {
			scene.Messages = nil // They are kept after they have gone.
			return !scene.Says(a.Text) && !scene.Waiting, err
		}
		return scene.Says(a.Text), err
	})
	switch {
	case err != nil:
		return err
	case !held && a.Gone:
		return Refuse("those words still show after %g s", a.Seconds)
	case !held:
		return Refuse("those words did not show in %g s", a.Seconds)
	}
	_, err = r.browser.Do(ctx, action.Wait{}) // The page has moved on from its last picture.
	return err
}

// expectDialog lets a dialog be answered by its words alone, unless that would complete something irreversible.
func (r *run) expectDialog(ctx context.Context, a action.Dialog) error {
	if a.Expect == "" || a.Accept && (a.Effect == action.Irreversible || r.lastPress.action != nil && action.EffectOf(r.lastPress.action) == action.Irreversible) {
		return nil
	}
	return r.browser.ExpectDialog(ctx, r.vars.Fill(a.Expect))
}

// noteScene keeps what the page says before action i, if the turn's done will be judged by what that brings up.
func (r *run) noteScene(ctx context.Context, t *turn, i int) (err error) {
	changes := func(a action.Action) bool { return !action.Has(a, action.Looks|action.Waits) }
	rest := t.Actions[i+1:]
	end := slices.IndexFunc(rest, is[action.Done])
	// A dialog hides its page, so that is read before the press that opens it.
	if end < 0 || !changes(t.Actions[i]) || t.sceneBefore.Page != nil && is[action.Dialog](t.Actions[i]) ||
		slices.ContainsFunc(rest[:end], func(a action.Action) bool { return changes(a) && !is[action.Dialog](a) }) {
		return nil
	}
	if err := r.browser.Settle(ctx); err != nil {
		return err
	}
	if t.sceneBefore, err = r.browser.Observe(ctx); is[action.Dialog](t.Actions[i]) && r.pageBehind != nil {
		t.sceneBefore.Page, t.sceneBefore.Events = r.pageBehind, nil
	}
	return err
}

func is[A action.Action](a action.Action) bool {
	_, fits := a.(A)
	return fits
}

// endUnseen ends the task by the done of a turn that also acted, or tells the decider why it must look first.
func (r *run) endUnseen(ctx context.Context, t *turn, i int) error {
	done, _ := t.Actions[i].(action.Done)
	doubt, err := r.doubtUnseen(ctx, t, &done)
	if doubt == "" && err == nil {
		if t.success = "the last action went through"; done.Expect != "" {
			t.success = "the words that the model expected came up"
		}
		done.Evidence, t.Acts[i].Boxes = nil, nil // They are boxes of the screen before.
		t.Acts[i].Action = r.secrets.RedactJSON(action.Marshal(done))
		err = r.conclude(ctx, t, done)
	}
	if _, refused := errors.AsType[*browser.Refusal](err); refused {
		doubt, err = err.Error(), nil
	}
	if t.end != nil {
		t.Acts[i].Outcome = history.Performed
	} else if err == nil {
		why := event.Event{Kind: event.DoneIgnored, Detail: r.line(doubt, longestNotice)}
		t.tell(why)
		r.events = append(r.events, why)
	}
	return err
}

// doubtUnseen leaves in done.Expect only words that have shown.
func (r *run) doubtUnseen(ctx context.Context, t *turn, done *action.Done) (string, error) {
	// A choice has been read back, so with its write it needs no words.
	last := *t.unseenEnd - 1
	needsNoWords := r.isChecked || last >= 0 && action.Has(t.Actions[last], action.Picks) && r.browser.SavedEntry()
	switch {
	case !done.Success || t.Middleware != nil:
		return "that turn also acted", nil
	case done.Expect == "" && !needsNoWords:
		return "it expected no words, and no last set or select was seen to save by itself", nil
	case slices.ContainsFunc(t.events, func(e event.Event) bool { return !e.Kind.IsRoutine() }):
		return "another notice came up", nil
	}
	if failure, err := r.unconfirmed(ctx); failure != "" || err != nil {
		return failure, err
	}
	after, err := r.browser.Observe(ctx)
	if err != nil {
		return "", err
	}
	before := t.sceneBefore
	if before.Page == nil { // The turn has only waited, or it ends a repeat.
		before.Page = r.pageBehind
	}
	if before.Page == nil {
		before.Page = place.EmptyPage()
	}
	before.Before = r.clearPages
	doubt := fact.Doubt(before, after, r.vars.Fill(done.Expect))
	if doubt != "" && needsNoWords {
		doubt, done.Expect = fact.Doubt(before, after, ""), ""
	}
	return doubt, nil
}
