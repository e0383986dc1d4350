package fill

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

// consent is the person's answer to the plan, which every worker waits for.
type consent struct {
	once    sync.Once
	refusal error
}

// confirm comes before the first submit. steps are those that have filled the form.
func (w *worker) confirm(ctx context.Context, steps []step) error {
	w.consent.once.Do(func() {
		w.checkFiles(steps)
		if w.job.Confirm == nil {
			return
		}
		if yes, err := w.job.Confirm(ctx, w.plan(steps)); err != nil || !yes {
			w.consent.refusal = &stop{history.Stopped, "the plan was not confirmed, so nothing was sent"}
		}
	})
	return w.consent.refusal
}

func (w *worker) plan(steps []step) Plan {
	plan := Plan{Rows: len(w.todo)}
	bound := make([]bool, len(w.job.Sheet.Columns))
	for _, s := range steps {
		if s.enters() && s.text() != "" {
			plan.Mapping = append(plan.Mapping, Binding{Field: s.Field, Value: s.text()})
		}
		for _, column := range s.columns(w.attempt.row) {
			bound[column] = true
		}
	}
	for i, column := range w.job.Sheet.Columns {
		if !bound[i] {
			plan.Unused = append(plan.Unused, column)
		}
	}
	// The model does about one row for each way in which the other columns are filled or empty,
	// and for each record that it has to find. Each takes one call more than this one has so far.
	variants := map[string]bool{}
	for _, row := range w.todo {
		filled := make([]string, len(bound))
		for i, cell := range row.Cells {
			if filled[i] = fmt.Sprint(!bound[i] && cell != ""); slices.Contains(w.attempt.choice.Columns, w.job.Sheet.Columns[i]) {
				filled[i] = cell
			}
		}
		variants[fmt.Sprint(filled)] = true
	}
	if calls, usage := w.session.Spent(); calls == 0 {
		plan.Dollars = new(0.0)
	} else if usage.Dollars != nil {
		plan.Dollars = new(*usage.Dollars / float64(calls) * float64((calls+1)*len(variants)))
	}
	return plan
}

// checkFiles tells of the rows whose files are missing, while there is still time to say no.
func (w *worker) checkFiles(steps []step) {
	var missing int
	var first error
	for _, s := range steps {
		if _, uploads := s.Move.Action().(action.Upload); !uploads || !s.isBound() {
			continue
		}
		for _, row := range w.todo {
			names, _ := s.values(row) // Such a row goes to the model.
			if slices.ContainsFunc(names, func(name string) bool {
				_, err := w.job.Config.Browser.FindFile(name)
				if first == nil && err != nil {
					first = fmt.Errorf("line %d: %w", row.Line, err)
				}
				return err != nil
			}) {
				missing++
			}
		}
	}
	if missing > 0 {
		w.warn(fmt.Sprintf("%d rows name a file that is missing, and will not be sent. The first is on %v", missing, first))
	}
}

// standingConsent asks a person once about irreversible actions, since every row repeats them.
type standingConsent struct {
	engine.Person
	mu    sync.Mutex
	given bool
}

func (s *standingConsent) Approve(ctx context.Context, what string) (yes bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.given {
		s.given, err = s.Person.Approve(ctx, "for every row: "+what)
	}
	return s.given, err
}

func (s *standingConsent) Answer(ctx context.Context, question string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.Person.Answer(ctx, question)
}
