package engine

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

// Task is one thing to do in a Session.
type Task struct {
	Text string
	// Variables are the values in the task that may be others next time, by name. Landmarks are
	// made with the names in their place.
	Variables map[string]string
	// MayBeRejected lets the task succeed though the site turned its input down, as with a 422.
	// The caller then judges the result.
	MayBeRejected bool
	// Pilot, if set, decides in place of the model for as long as it can.
	Pilot Pilot
	// Unseen has the Pilot's turns take no picture and leave no step in the run folder. Their points
	// must come from browser.Seek.
	Unseen bool
}

// Do does a task, from the screen that the last one left. The limits on steps, failures and time
// hold for each task, and the limit on cost for the Session. Errors are as for Run.
func (s *Session) Do(ctx context.Context, task Task) (Outcome, error) {
	ctx, cancel := s.limitTime(ctx)
	defer cancel()
	r := &run{
		Session: s, task: s.redact(strings.TrimSpace(task.Text)), vars: s.Variables(task.Variables), pilot: task.Pilot,
		unseen: task.Unseen, mayBeRejected: task.MayBeRejected, window: history.NewWindow(s.config.History),
	}
	r.sources.given = strings.ToLower(strings.Join(append(slices.Collect(maps.Values(task.Variables)), r.task, s.config.Hint, s.config.URL), "\n"))
	r.firstStep, r.startsBlank = s.result.Steps+1, s.screen.Tabs[s.screen.Current].URL == "about:blank"
	end, err := r.loop(ctx)
	if err != nil {
		cause := err
		end, err = s.cutShort(ctx, cause)
		end.Cause = cause
	}
	if end.Status != history.Success {
		s.browser.ForgetSubmits() // This ending has told of them, and a later task is not to blame.
	}
	end.Reason, end.Answer = s.redact(end.Reason), s.redact(end.Answer)
	end.FirstStep, end.LastStep, end.Handover = r.firstStep, s.result.Steps, r.handover
	return end, err
}

// Variables returns a task's variables as landmarks use them, with the start page's origin.
func (s *Session) Variables(given map[string]string) action.Variables {
	return action.Variables(given).WithOrigin(s.config.URL)
}
