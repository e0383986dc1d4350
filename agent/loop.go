package agent

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/fovea-agent/fovea/agent/action"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

// turn is one pass through the loop: a decision, its actions, and a look at the result.
type turn struct {
	history.Step
	// seat is nil in a Pilot's turn.
	seat    *seat
	view    overlay.View
	actions []action.Action
	// acted is set once an action may have changed the page.
	acted bool
	// failure is why the reply or one of its actions came to nothing.
	failure string
	end     *Outcome
}

func (r *run) loop(ctx context.Context) (Outcome, error) {
	for {
		if end := r.progress.verdict(r.config, r.steps); end != nil {
			return *end, nil
		}
		t, err := r.decide(ctx)
		if err != nil {
			return Outcome{}, err
		}
		// A turn that is cut short is recorded too, since some of it may have been done.
		err = r.play(ctx, t)
		if err = errors.Join(err, r.record(t.Step)); err != nil {
			return Outcome{}, err
		}
		t.Number = r.turnNumber(t)
		r.window.Add(t.Step)
		if t.end != nil {
			return *t.end, nil
		}
	}
}

// turnNumber counts from the start of the task, since the model knows of no other.
func (r *run) turnNumber(t *turn) int { return t.Number - r.firstStep + 1 }

// decide has the pilot choose the next actions while it can, and the model after that.
func (r *run) decide(ctx context.Context) (*turn, error) {
	if r.pilot != nil {
		next, err := r.pilot.Next(ctx, r.Session, r.refusal)
		handover, givesUp := errors.AsType[*Handover](err)
		if !givesUp {
			t := r.newTurn(nil)
			t.actions = []action.Action{next}
			return t, err
		}
		r.pilot, r.handover = nil, r.line(handover.Reason, longestRationale)
		if r.noModel != nil {
			return nil, fmt.Errorf("%s, and %w", r.handover, r.errNoModel())
		}
		r.screen.Notices = append(r.screen.Notices, "The turns so far repeated an earlier run. That stopped because "+
			r.handover+". Go on from this screen, and do nothing twice.")
	}
	s, err := r.seatFor(ctx, r.progress.struggling())
	if err != nil {
		return nil, err
	}
	r.steps++
	t := r.newTurn(s)
	return t, r.askForActions(ctx, t)
}

func (r *run) newTurn(s *seat) *turn {
	name, optics := history.Replayed, overlay.Optics{}
	if s != nil {
		name, optics = s.client.Name(), s.optics
	} else if r.regular != nil {
		optics = r.regular.optics // The model may come to read this turn, in its own coordinates.
	}
	return &turn{Step: r.newStep(r.task, name), seat: s, view: optics.View(r.screen.Frame.Size())}
}

// play does a turn's actions, and looks at what came of them.
func (r *run) play(ctx context.Context, t *turn) error {
	if t.failure != "" {
		// The same screen is put to the model again. Whatever changes meanwhile, Aim finds out.
		t.Notices = []string{t.failure}
		r.screen.Notices = append(r.progress.withoutRejection(r.screen.Notices), t.failure)
		r.progress.noteRejection(t.failure)
		return nil
	}
	acting := time.Now()
	defer func() { t.ActionMillis = millisSince(acting) }()
	if err := r.act(ctx, t); err != nil || (t.end != nil && !t.acted) {
		return err
	}
	r.drawBefore(t)
	r.browser.DecodeAhead(t.seat != nil)
	if err := r.Look(ctx); err != nil {
		return err
	}
	t.Notices = append(t.Notices, r.screen.Notices...)
	if t.seat != nil {
		t.Notices = append(t.Notices, r.progress.noteTurn(t, r.screen.Changed())...)
	}
	t.After, r.screen.Notices = r.frame, t.Notices
	for _, crop := range r.screen.Crops {
		path, err := r.folder.SaveFrame(crop.Frame.Bytes())
		if err != nil {
			return err
		}
		t.Crops = append(t.Crops, path)
	}
	return nil
}
