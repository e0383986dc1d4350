package fill

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
)

// mostRetries bounds how often a step is tried again because the page changed under it.
const mostRetries = 3

// pilot replays a recipe's steps for the worker's row.
type pilot struct {
	worker *worker
	steps  []step
	logsIn bool
	// unexamined is the recipe, if it was stored without its Choice.
	unexamined *recipe

	next, retries int
	// misfit is why the page did not fit, while nothing of the row had been sent.
	misfit error
}

// Next implements engine.Pilot.
func (p *pilot) Next(ctx context.Context, _ *engine.Session, refusal error) (action.Action, error) {
	t := p.worker.attempt
	if refusal == nil {
		p.retries = 0
	} else if refused, _ := errors.AsType[*browser.Refusal](refusal); refused != nil && refused.Stale && p.retries < mostRetries {
		p.retries++
		p.next--
	} else {
		return nil, p.giveUp(refusal)
	}
	if sent := t.lastSend(); p.next == len(p.steps) || (sent != nil && (turnedDown(sent.reply) || p.worker.bounced(sent.reply))) {
		return action.Done{Success: true}, nil // What came of the row is for the worker to judge.
	}
	// Reading back takes the focus off the last field, which may move what is aimed at next.
	if t.hasCells && p.steps[p.next].mayEnd() {
		if err := p.worker.readBack(ctx); err != nil {
			return nil, err
		}
	}
	var a action.Action
	err := replay.Await(ctx, replay.DefaultPatience, func(int) (err error) {
		var skipped int
		if a, skipped, err = p.firstFit(ctx); err == nil {
			p.next += skipped
		}
		return err
	})
	if _, damaged := errors.AsType[*engine.Handover](err); damaged || replay.IsObstacle(err) {
		return nil, p.giveUp(fmt.Errorf("step %d (%s) could not be repeated: %w", p.next+1, p.steps[p.next].Move.Action().Type(), err))
	}
	if err == nil && p.unexamined != nil && p.worker.choosesRecord(ctx, p.steps[p.next], a, p.unexamined.recorded) {
		return nil, p.giveUp(errors.New("the learned steps may open another row's record"))
	}
	t.piloted = &p.steps[p.next]
	p.next++
	return a, err
}

// firstFit aims the next step. A button or link before the first entry may be gone, as a cookie
// banner's is after one row; then the step after it is aimed, if that can be done now.
func (p *pilot) firstFit(ctx context.Context) (a action.Action, skipped int, err error) {
	for i := p.next; ; i++ {
		a, err = p.aim(ctx, p.steps[i])
		_, clicks := p.steps[i].Move.Action().(action.Click)
		role := p.steps[i].Move.Target().Role
		mayBeGone := clicks && (role == "button" || role == "link") && i+1 < len(p.steps) && !slices.ContainsFunc(p.steps[:i], step.enters)
		if !mayBeGone || !errors.Is(err, browser.ErrMissing) {
			return a, i - p.next, err
		}
	}
}

func (p *pilot) aim(ctx context.Context, s step) (action.Action, error) {
	if s.isBound() && s.skips(p.worker.attempt.row) {
		// Its field need not even be there.
		return s.Move.Action(), nil
	}
	return p.locate(ctx, s)
}

func (p *pilot) locate(ctx context.Context, s step) (action.Action, error) {
	w, t := p.worker, p.worker.attempt
	if s.Move.NeedsPicture() {
		if p.isInPlace(ctx, s) {
			return s.Move.Action(), nil
		}
		if err := w.session.Look(ctx); err != nil {
			return nil, err
		}
	}
	return s.Move.Aim(ctx, w.session, t.variablesFor(s.Move.Action(), w.session.Variables(nil)))
}

// isInPlace reports whether a field without a label is where it was, under its name in the form.
// Its pixels would not do, since they take in the recorded row's values in the fields around it.
func (p *pilot) isInPlace(ctx context.Context, s step) bool {
	b, a, target := p.worker.browser, s.Move.Action(), s.Move.Target()
	isShared := slices.ContainsFunc(p.steps, func(other step) bool { return other.Field == s.Field && !other.sameTarget(s) })
	if s.Field == "" || target.Label != "" || isShared || b.Settle(ctx) != nil || b.FieldName(ctx, a) != s.Field {
		return false
	}
	return b.Vet(ctx, target, action.Points(a)[0], p.worker.session.Variables(nil)) == nil
}

// briefing is a Pilot that only tells the model why a replay of its row did not fit.
type briefing struct{ misfit error }

// Next implements engine.Pilot.
func (b briefing) Next(context.Context, *engine.Session, error) (action.Action, error) {
	return nil, &engine.Handover{Reason: "a step did not fit this row, which begins again on a fresh form: " + b.misfit.Error()}
}

// giveUp leaves a row to the model: on the spot if part of it has been sent, and else from the start.
func (p *pilot) giveUp(why error) error {
	if t := p.worker.attempt; t.sentCells() && !p.logsIn {
		t.piloted = nil
		return &engine.Handover{Reason: why.Error()}
	}
	p.misfit = why
	return &engine.Halt{Reason: why.Error()}
}
