package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/agent/suite"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

const runsDir = history.VisitsDir

// worker does one thing of an exploration at a time, in one browser after another.
type worker struct {
	*explorer
	// visit is the open browser, or nil.
	visit *visit
	// unjudged are the flows that the model has yet to see.
	unjudged []*flow
}

// visit is a fresh browser.
type visit struct {
	*engine.Session
	// at is nil if it shows no known screen.
	at   *screen
	vars action.Variables
	// steps are those of the last task, and played is the index of the last recorded step that came up in it.
	steps  []history.Step
	played int
}

// lostError says that the recorded steps no longer lead to a screen.
type lostError string

func (l lostError) Error() string { return "its earlier steps could not be repeated: " + string(l) }

func isLost(err error) bool {
	_, lost := errors.AsType[lostError](err)
	return lost
}

// errLegEnds ends a task without the verdict on its submits that a done would wait for.
var errLegEnds = &engine.Halt{Reason: "the steps are through"}

// arrive replays the way to a screen in a fresh browser, with no model. It returns how each screen of the path looks now.
func (w *worker) arrive(ctx context.Context, to *screen) ([]view, error) {
	var views []view
	for _, on := range to.path() {
		if err := w.advance(ctx, on); err != nil {
			return nil, err
		}
		views = append(views, w.visit.view())
	}
	return views, nil
}

// advance replays one leg. That of a first screen replaces the open browser.
func (w *worker) advance(ctx context.Context, to *screen) error {
	if to.parent == nil {
		if err := w.open(ctx, to.Start); err != nil {
			return err
		}
	}
	v := w.visit
	player := replay.NewPlayer(to.Steps, func(_ context.Context, s *engine.Session, i int) (replay.Binding, error) {
		v.played = i
		vars := s.Variables(v.vars)
		return replay.Binding{Action: vars.FillIn(to.Steps[i].Action()), Variables: vars}, nil
	}, replay.Options{Patience: cmp.Or(w.config.Patience, patience)})
	// The done of a first screen is a step, which takes the problems of its page.
	end, err := v.do(ctx, cmp.Or(strings.Join(to.Said, "; "), "Open the page"), engine.DeciderFunc(func(ctx context.Context, o engine.Observation) (engine.Decision, error) {
		decision, err := player.Decide(ctx, o)
		if err == nil && to.parent != nil && action.Has(decision.Actions[0], action.Reports) {
			return decision, errLegEnds
		}
		return decision, err
	}))
	if err != nil {
		return err
	}
	if to.parent != nil && !errors.Is(end.Cause, errLegEnds) {
		return lostError(end.Reason)
	}
	v.at = to
	return v.Refresh(ctx)
}

func (v *visit) do(ctx context.Context, text string, decider engine.Decider) (engine.Outcome, error) {
	v.at, v.steps = nil, nil
	v.Browser().ForgetHappenings(ctx)
	end, err := v.Do(ctx, engine.Task{Text: text, Variables: v.vars, Decider: decider, MayBeRejected: true})
	return end, cmp.Or(err, ctx.Err())
}

// view is what the last task has left.
func (v *visit) view() view {
	now := view{picture: v.Screen().Frame.Bytes(), runDir: v.Dir(), step: v.Totals().Steps}
	for _, crop := range v.Screen().Crops {
		now.passing = crop.Frame.Bytes()
	}
	for i, step := range slices.Backward(v.steps) {
		if now.gestures = gesturesOf(step); len(now.gestures) == 0 {
			continue
		}
		// A replay takes no picture between its entries, so this one would show the form still empty.
		if isOutdated := i > 0 && step.Model == history.Replayed && v.steps[i-1].Before == step.Before; !isOutdated {
			now.before, _ = os.ReadFile(filepath.Join(v.Dir(), filepath.FromSlash(step.Before))) // A step may have no picture.
		}
		break
	}
	return now
}

// address is that of the last look, unredacted.
func (v *visit) address() string { return v.Screen().Tabs[v.Screen().Current].URL }

// open replaces the open browser by a fresh one, which has the login if there is one.
func (w *worker) open(ctx context.Context, address string) error {
	if err := w.leave(); err != nil {
		return err
	}
	v := &visit{vars: action.Variables{suite.UniqueName: suite.NewUnique()}}
	c := w.config.Config
	c.URL, c.Out, c.Browser.WatchesMessages = address, w.newRunDir(), true
	c.OnStep = func(step history.Step) {
		v.steps = append(v.steps, step)
		w.mu.Lock()
		defer w.mu.Unlock()
		w.passwords.Note(step.Acts...)
		if w.config.OnStep != nil {
			w.config.OnStep(step)
		}
	}
	var err error
	if v.Session, err = engine.Ready(ctx, "Explore "+address, c); err != nil {
		return err
	}
	if w.login != nil {
		err = v.Browser().RestoreStorage(ctx, w.login.storage)
	}
	if err == nil {
		err = v.Begin(ctx)
	}
	if err != nil {
		_, err = v.Close(engine.Outcome{}, err)
		return err
	}
	v.Budget, w.visit = w.budget.Budget, v
	return nil
}

func (e *explorer) newRunDir() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.memory.Visits++
	return filepath.Join(e.result.RunDir, runsDir, fmt.Sprintf("%03d", e.memory.Visits))
}

// leave closes the open browser, if there is one.
func (w *worker) leave() error {
	if w.visit == nil {
		return nil
	}
	_, err := w.visit.Close(engine.Outcome{Status: history.Stopped, Reason: "the exploration had no more to do in this browser"}, nil)
	w.visit = nil
	return err
}

// ask reports whether the model gave a usable answer. It tries twice, unless that would leave fewer calls than are kept.
func (w *worker) ask(ctx context.Context, title string, kept int, q engine.Query) (bool, error) {
	for _, needed := range []int{1, 1 + kept} {
		w.mu.Lock()
		mayCall := w.budget.callsLeft() >= needed
		if mayCall {
			w.budget.begun++
		}
		w.mu.Unlock()
		if !mayCall {
			break
		}
		if err := w.visit.Ask(ctx, title, q); !errors.Is(err, engine.ErrNoAnswer) {
			return err == nil, err
		}
	}
	return false, nil
}
