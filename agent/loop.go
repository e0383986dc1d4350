package agent

import (
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"github.com/fovea-agent/fovea/agent/action"
	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/history"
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

// turn is one pass through the loop: a decision, its actions, and a look at the result.
type turn struct {
	history.Step
	seat *seat
	view overlay.View
	// acted is set once an action may have changed the page.
	acted bool
	// failure is why the reply or one of its actions came to nothing.
	failure string
	end     *ending
}

func (r *run) loop(ctx context.Context) (ending, error) {
	for {
		if end := r.progress.verdict(r.config, r.result.Steps); end != nil {
			return *end, nil
		}
		t := r.newTurn()
		err := r.play(ctx, t)
		if errors.Is(err, errOverBudget) {
			t.end, err = new(stopped("the next call could pass the cost limit of $%g (--max-cost)", r.config.MaxCost)), nil
		}
		// A turn that was cut short is recorded too, if anything came of it.
		if len(t.Acts) > 0 || t.failure != "" {
			err = errors.Join(err, r.record(t))
		}
		if err != nil {
			return ending{}, err
		}
		if t.end != nil {
			return *t.end, nil
		}
	}
}

func (r *run) newTurn() *turn {
	s := r.regular
	if r.stronger != nil && r.progress.struggling() {
		s = r.stronger
	}
	page := r.screen.Tabs[r.screen.Current]
	return &turn{seat: s, view: s.optics.View(r.screen.Frame.Size()), Step: history.Step{
		Number: r.result.Steps + 1, Started: time.Now(), Model: s.client.Name(),
		URL: r.line(page.URL, longestStoredURL), Title: r.line(page.Title, longestTitle), Before: r.frame, After: r.frame,
	}}
}

func (r *run) play(ctx context.Context, t *turn) error {
	actions, err := r.decide(ctx, t)
	if err != nil {
		return err
	}
	if t.failure != "" {
		// The same screen is put to the model again. Whatever changes meanwhile, Aim finds out.
		t.Notices = []string{t.failure}
		r.screen.Notices = append(r.progress.withoutRejection(r.screen.Notices), t.failure)
		r.progress.noteRejection(t.failure)
		return nil
	}
	acting := time.Now()
	defer func() { t.ActionMillis = millisSince(acting) }()
	if err := r.act(ctx, t, actions); err != nil || (t.end != nil && !t.acted) {
		return err
	}
	r.drawBefore(t)
	if err := r.look(ctx); err != nil {
		return err
	}
	t.Notices = append(t.Notices, r.screen.Notices...)
	t.Notices = append(t.Notices, r.progress.noteTurn(t, r.screen.Changed)...)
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

// decide asks the model for the turn's actions. A reply that cannot be used sets t.failure.
func (r *run) decide(ctx context.Context, t *turn) ([]action.Action, error) {
	r.config.OnProgress(fmt.Sprintf("step %d: asking %s", t.Number, t.Model))
	question, err := r.question(t)
	if err != nil {
		return nil, err
	}
	reply, err := r.ask(ctx, t.seat, question, &t.Step)
	for isOverflow(err) && r.window.Fold() {
		question.Stable = r.stableText()
		reply, err = r.ask(ctx, t.seat, question, &t.Step)
	}
	var decision action.Decision
	switch failure, _ := errors.AsType[*model.Error](err); {
	case isBadReply(err):
		err = errors.New(failure.Cause)
	case err != nil:
		return nil, err
	default:
		decision, err = t.seat.menu.Parse(reply.Text, r.screenFor(t.view))
	}
	if err != nil {
		t.failure = r.line("Your last reply was not used, and nothing was done: "+err.Error(), longestNotice)
		return nil, nil
	}
	t.Previous, t.Rationale = decision.Previous, r.line(decision.Rationale, longestRationale)
	t.Reasoning = r.line(reply.Reasoning, longestReasoning)
	if decision.Plan != nil {
		t.Plan = []string{}
	}
	for _, planned := range decision.Plan[:min(len(decision.Plan), mostPlanSteps)] {
		t.Plan = append(t.Plan, r.line(planned, longestPlanStep))
	}
	if decision.Notes != nil {
		t.Notes = r.line(*decision.Notes, longestNotes)
	}
	return decision.Actions, nil
}

func (r *run) screenFor(view overlay.View) action.Screen {
	screen := action.Screen{Size: view.Screen(), ToScreen: view.ToScreen, FromScreen: view.FromScreen}
	for _, mark := range r.screen.Marks {
		screen.Marks = append(screen.Marks, image.Pt((mark.Min.X+mark.Max.X)/2, (mark.Min.Y+mark.Max.Y)/2))
	}
	return screen
}

// look takes the next picture, and stores it.
func (r *run) look(ctx context.Context) error {
	screen, err := r.browser.Look(ctx)
	if err != nil {
		return err
	}
	for i, notice := range screen.Notices {
		screen.Notices[i] = r.line(notice, longestNotice)
	}
	r.screen = screen
	r.frame, err = r.folder.SaveFrame(screen.Frame.Bytes())
	return err
}

func (r *run) record(t *turn) error {
	if err := r.folder.Append(t.Step); err != nil {
		return err
	}
	r.result.Steps++
	r.window.Add(t.Step)
	r.config.OnStep(t.Step)
	return nil
}
