package fill

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

// consent is the person's answer to the plan, which every worker waits for.
type consent struct {
	once    sync.Once
	refusal error
}

// filledForm is a copy of what a plan is made from.
type filledForm struct {
	row   sheet.Row
	steps []step
	// chosenBy are the columns by which a record was opened.
	chosenBy []string
	spent    history.Result
}

// confirm comes before the first submit.
func (r *run) confirm(ctx context.Context, filled filledForm) error {
	r.consent.once.Do(func() {
		r.checkFiles(filled.steps)
		if r.job.Confirm == nil {
			return
		}
		yes, err := r.job.Confirm(ctx, r.plan(filled))
		if err != nil || !yes {
			r.consent.refusal = &stop{history.Stopped, "the plan was not confirmed, so nothing was sent"}
		}
	})
	return r.consent.refusal
}

func (r *run) plan(form filledForm) Plan {
	plan := Plan{Rows: len(r.todo)}
	bound := make([]bool, len(r.job.Sheet.Columns))
	for _, s := range form.steps {
		if s.enters() && s.text() != "" {
			plan.Mapping = append(plan.Mapping, Binding{Field: s.Field, Value: s.text()})
		}
		for _, column := range s.columns(form.row) {
			bound[column] = true
		}
	}
	for i, column := range r.job.Sheet.Columns {
		if !bound[i] {
			plan.Unused = append(plan.Unused, column)
		}
	}
	// The model does about one row for each way in which the other columns are filled or empty,
	// and for each record that it has to find. Each takes one call more than this one has so far.
	variants := map[string]bool{}
	for _, row := range r.todo {
		filled := make([]string, len(bound))
		for i, cell := range row.Cells {
			filled[i] = fmt.Sprint(!bound[i] && cell != "")
			if slices.Contains(form.chosenBy, r.job.Sheet.Columns[i]) {
				filled[i] = cell
			}
		}
		variants[fmt.Sprint(filled)] = true
	}
	if calls, usage := form.spent.ModelCalls, form.spent.Usage; calls == 0 {
		plan.Dollars = new(0.0)
	} else if usage.Dollars != nil {
		plan.Dollars = new(*usage.Dollars / float64(calls) * float64((calls+1)*len(variants)))
	}
	return plan
}

// checkFiles tells of the rows whose files are missing, while there is still time to say no.
func (r *run) checkFiles(steps []step) {
	var missing int
	var first error
	for _, s := range steps {
		if !is[action.Upload](s) || !s.isBound() {
			continue
		}
		for _, row := range r.todo {
			names, _ := s.values(row) // Such a row goes to the model.
			if slices.ContainsFunc(names, func(name string) bool {
				_, err := r.job.Config.Browser.FindFile(name)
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
		r.warn(fmt.Sprintf("%d rows name a file that is missing, and will not be sent. The first is on %v", missing, first))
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
