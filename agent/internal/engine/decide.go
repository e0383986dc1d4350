package engine

import (
	"context"
	"errors"
	"fmt"
	"image"

	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/overlay"
)

// Bounds on what is kept of a model's own text.
const (
	longestRationale = 600
	longestReasoning = 4000
	longestPlanStep  = 200
	mostPlanSteps    = 20
	longestNotes     = 1200
	longestNotice    = 3000
)

// askForActions has the model decide a turn. A reply that cannot be used sets t.failure.
func (r *run) askForActions(ctx context.Context, t *turn) error {
	r.config.OnProgress(fmt.Sprintf("step %d: asking %s", t.Number, t.Model))
	question, err := r.question(t)
	if err != nil {
		return err
	}
	reply, err := r.ask(ctx, t.seat, question, &t.Step)
	for isOverflow(err) && r.window.Fold() {
		question.Stable = r.stableText()
		reply, err = r.ask(ctx, t.seat, question, &t.Step)
	}
	var decision action.Decision
	switch failure, _ := errors.AsType[*model.Error](err); {
	case model.IsBadReply(err):
		err = errors.New(failure.Cause)
	case err != nil:
		return err
	default:
		decision, err = t.seat.menu.Parse(reply.Text, r.screenFor(t.view))
	}
	if err != nil {
		t.failure = r.line("Your last reply was not used, and nothing was done: "+err.Error(), longestNotice)
	} else {
		r.adopt(t, decision, reply.Reasoning)
	}
	return nil
}

func (r *run) adopt(t *turn, decision action.Decision, reasoning string) {
	t.actions, t.Previous = decision.Actions, decision.Previous
	t.Rationale, t.Reasoning = r.line(decision.Rationale, longestRationale), r.line(reasoning, longestReasoning)
	if decision.Plan != nil {
		t.Plan = []string{}
	}
	for _, planned := range decision.Plan[:min(len(decision.Plan), mostPlanSteps)] {
		t.Plan = append(t.Plan, r.line(planned, longestPlanStep))
	}
	if decision.Notes != nil {
		t.Notes = r.line(*decision.Notes, longestNotes)
	}
}

func (s *Session) screenFor(view overlay.View) action.Screen {
	screen := action.Screen{Size: view.Screen(), ToScreen: view.ToScreen, FromScreen: view.FromScreen}
	for _, mark := range s.screen.Marks {
		screen.Marks = append(screen.Marks, image.Pt((mark.Min.X+mark.Max.X)/2, (mark.Min.Y+mark.Max.Y)/2))
	}
	return screen
}
