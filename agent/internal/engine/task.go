package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

// Task is one thing to do in a Session.
type Task struct {
	Text string
	// Background is told to a model with the Text, and is no part of what people read of the run.
	Background string
	// Variables are the values in the task that may be others next time, by name. Targets
	// hold the names in their place.
	Variables map[string]string
	// Cells are a sheet's row by column, which an action's `on` and `within` may hold too.
	Cells map[string]string
	// Reads, if set, is the name of a value without which the task is not done. See ReadTask.
	Reads string
	// Schema, if set, stands in for Config.Schema.
	Schema *action.DataSchema
	// MayBeRejected lets the task succeed though the site turned its input down, as with a 422.
	// The caller then judges the result.
	MayBeRejected bool
	// IsChecked means that the caller judges the screen next, so that the turn that acts may end the task.
	IsChecked bool
	// LooksFirst is for a task that begins long after the last look. A failure of that look is its ending.
	LooksFirst bool
	// Decider picks the actions. Nil means Model{}.
	Decider Decider
}

// Do does a task, from the screen that the last one left. The limits on steps, failures and time
// hold for each task, and the limit on cost for the Budget. Errors are as for Run.
func (s *Session) Do(ctx context.Context, task Task) (Outcome, error) {
	if task.Decider == nil {
		task.Decider = Model{}
	}
	asked, isFresh := task.Decider.(Model)
	isFresh = isFresh && !asked.Columns
	if err := CheckTask(task.Text); err != nil && isFresh {
		return Outcome{Status: history.Errored, Reason: err.Error()}, BadInput(err)
	}
	ctx, cancel := s.limitTime(ctx)
	defer cancel()
	if task.LooksFirst {
		if err := s.Look(ctx); err != nil {
			return s.cutShort(ctx, s.RedactError(err))
		}
	}
	r, firstStep := s.newRun(task), s.result.Steps+1
	r.pause, s.submits.refused = s.config.Hold, ""
	end, err := r.loop(ctx, task.Decider)
	if err != nil {
		cause := err
		end, err = s.cutShort(ctx, cause)
		end.Cause = cause
	}
	if end.Status == history.Stopped && isFresh && r.lastSubmit > 0 {
		end.Reason += fmt.Sprintf("; step %d had sent a form, so look at the site before doing the task again", r.lastSubmit)
	}
	if end.Status != history.Success {
		s.browser.ForgetSubmits() // This ending has told of them, and a later task is not to blame.
	}
	end.Reason, end.Answer = s.redact(end.Reason), s.redact(end.Answer)
	end.FirstStep, end.LastStep, end.Handover, end.Rejection = firstStep, s.result.Steps, r.handover, r.rejection
	end.Marks, end.DroppedSubmit, end.RefusedSubmit = r.marks, r.droppedSubmit, s.submits.refused
	end.Values = r.endReading()
	return end, err
}

// Turn is one pass through the loop, outside any task and its stop rules. end is nil unless it would have ended one.
func (s *Session) Turn(ctx context.Context, decider Decider) (step history.Step, end *Outcome, err error) {
	return s.TurnWith(ctx, nil, decider)
}

// TurnWith is Turn with variables, as a Task has them.
func (s *Session) TurnWith(ctx context.Context, vars map[string]string, decider Decider) (step history.Step, end *Outcome, err error) {
	ctx, cancel := s.limitTime(ctx)
	defer cancel()
	if s.outside == nil {
		s.outside = s.newRun(Task{Text: s.title, Variables: vars})
	}
	s.outside.given = vars
	maps.Copy(s.outside.vars, vars)
	s.outside.progress = progress{}
	t, err := s.outside.takeTurn(ctx, decider)
	if err != nil {
		return step, nil, s.RedactError(err)
	}
	if t.end != nil {
		t.end.Reason = s.redact(t.end.Reason)
	}
	return t.Step, t.end, nil
}

func (s *Session) newRun(task Task) *run {
	s.outside = nil
	r := &run{
		Session: s, task: s.secrets.RedactOwn(strings.TrimSpace(task.Text)), vars: s.Variables(task.Variables),
		schema: cmp.Or(task.Schema, s.config.Schema), mayBeRejected: task.MayBeRejected, window: history.NewWindow(s.config.History),
		mustRead: task.Reads, isChecked: task.IsChecked, cells: task.Cells, given: task.Variables,
		background: s.redact(task.Background),
	}
	given := append(slices.Collect(maps.Values(task.Variables)), r.task, r.background, s.config.Hint, s.config.URL)
	r.dialogue = dialogue{
		startsBlank: s.screen.Tabs[s.screen.Current].URL == "about:blank",
		offers:      map[*modelBinding]offer{},
	}
	s.sources.Begin(s.result.Steps+1, r.vars, given...)
	return r
}

// Variables returns a task's variables as targets use them: with the start page's origin, and all
// that has been read.
func (s *Session) Variables(given map[string]string) action.Variables {
	all := action.Variables(given).WithOrigin(s.config.URL)
	maps.Copy(all, s.values)
	return all
}
