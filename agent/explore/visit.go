package explore

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"path/filepath"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/history"
)

const (
	runsDir = "runs"
	// turnsPerMove is how many turns the model has for one step.
	turnsPerMove = 6
)

// moveRules keep a model from putting right the bad input that it was asked to enter.
//
//go:embed prompts/task.txt
var moveRules string

// visit is a fresh browser, and the place that it shows.
type visit struct {
	*engine.Session
	// at is nil if the screen is no known place.
	at *place
	// steps are those of the task in hand, and stop ends that task.
	steps []history.Step
	stop  func()
}

// taskRun is one task of a visit, and the screen that it left.
type taskRun struct {
	outcome engine.Outcome
	steps   []history.Step
	screen  browser.Screen
}

// shortfall says why the task was not carried out, or is "". A submit that the site refused was
// carried out. An action that the browser refused last was not, whatever the model says: the
// screen would be judged by a step that never happened.
func (l taskRun) shortfall() string {
	if l.outcome.Status != history.Success && l.outcome.Status != history.Unverified {
		return cmp.Or(l.outcome.Answer, l.outcome.Reason)
	}
	if len(l.steps) > 1 {
		for _, act := range l.steps[len(l.steps)-2].Acts {
			if act.Outcome == history.Refused {
				return act.Error
			}
		}
	}
	return ""
}

func (l taskRun) url() string { return l.screen.Tabs[l.screen.Current].URL }

// silent reports whether the frame is all that there is to know of the screen.
func (l taskRun) silent() bool { return len(l.screen.Events)+len(l.screen.Crops) == 0 }

// lostError says that the recorded steps no longer lead to a place.
type lostError string

func (l lostError) Error() string { return "its earlier steps could not be repeated: " + string(l) }

// arrive replays the way to a place in a fresh browser, with no model. It returns the last taskRun.
func (e *explorer) arrive(ctx context.Context, p *place) (taskRun, error) {
	if err := e.open(ctx); err != nil {
		return taskRun{}, err
	}
	// This step takes the start page's problems, which would otherwise be blamed on the first move.
	last, err := e.do(ctx, engine.Task{Text: "Open the start page", Decider: engine.Script()})
	for _, on := range p.path() {
		if err == nil && last.shortfall() == "" {
			// A fault may show after any step.
			last, err = e.do(ctx, engine.Task{Text: on.move.do, Decider: on.recording.Player(nil, replay.Options{EveryPicture: true})})
		}
	}
	if err != nil {
		return last, err
	}
	if last.shortfall() != "" {
		return last, cmp.Or(ctx.Err(), error(lostError(last.shortfall())))
	}
	e.visit.at = p
	return last, nil
}

// perform makes a move in the open browser.
func (e *explorer) perform(ctx context.Context, m *move) (taskRun, error) {
	task := engine.Task{Text: m.do + "\n" + moveRules}
	if !m.needsModel() {
		first, err := m.script(e.visit.Screen().Frame)
		if err != nil {
			return taskRun{}, err
		}
		task.Decider = engine.Fallback(first, engine.Model{})
	}
	last, err := e.do(ctx, task)
	if err == nil && last.shortfall() != "" && e.budget.callsLeft() <= callsToExamine {
		err = e.budget.allow(callsToExamine + 1)
	}
	return last, cmp.Or(err, ctx.Err())
}

func (e *explorer) do(ctx context.Context, task engine.Task) (taskRun, error) {
	v := e.visit
	ctx, v.stop = context.WithCancel(ctx)
	defer v.stop()
	v.at, v.steps = nil, nil
	task.MayBeRejected = true
	outcome, err := v.Do(ctx, task)
	return taskRun{outcome, v.steps, v.Screen()}, err
}

// open replaces the open browser by a fresh one on the start page.
func (e *explorer) open(ctx context.Context) error {
	if err := e.leave(); err != nil {
		return err
	}
	e.visits++
	v := &visit{stop: func() {}}
	c := e.config.Config
	c.Out = filepath.Join(e.result.RunDir, runsDir, fmt.Sprintf("%03d", e.visits))
	c.MaxSteps = turnsPerMove
	c.OnStep = func(step history.Step) {
		v.steps = append(v.steps, step)
		e.passwords.Note(step.Acts...)
		if step.ModelCalls > 0 && e.budget.callsLeft() <= callsToExamine {
			v.stop()
		}
		if e.config.OnStep != nil {
			e.config.OnStep(step)
		}
	}
	var err error
	if v.Session, err = engine.Open(ctx, "Explore "+c.URL, c); err != nil {
		return err
	}
	v.Budget, e.visit = e.budget.Budget, v
	return nil
}

// leave closes the open browser, if there is one.
func (e *explorer) leave() error {
	if e.visit == nil {
		return nil
	}
	_, err := e.visit.Close(engine.Outcome{Status: history.Stopped, Reason: "the exploration had no more to do in this browser"}, nil)
	e.visit = nil
	return err
}
