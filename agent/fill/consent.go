package fill

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dustin/go-humanize/english"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

var errNotConfirmed = &stop{history.Stopped, "the plan was not confirmed, so nothing was sent"}

// consent is the person's answer to the plan, which every worker waits for.
type consent struct {
	mu       sync.Mutex
	answered atomic.Bool
	refusal  error
}

// filledForm is a copy of what a plan is made from.
type filledForm struct {
	row   sheet.Row
	steps []step
	// key are the columns by which each row finds its record, and chosenBy those by which the model has to.
	key, chosenBy []string
	record        *record
	spent         history.Result
	shown         Approval
	// recheck is nil where the person is asked about a request that is held, which can no longer change.
	recheck func() error
}

// preview comes before a step that may send the first row, since the page cannot be read while its
// request is held. What a person does during a question, they see for themselves.
func (w *worker) preview(ctx context.Context, q request) (Approval, error) {
	maySend := q.Submit || q.mayEnd() && w.attempt.hasCells && !w.attempt.isPast
	if !maySend || w.job.Confirm == nil || w.job.Ledger.DryRun || w.consent.answered.Load() || is[action.Ask](q.step) {
		return Approval{}, nil
	}
	return w.session.Preview(ctx, q.action)
}

// confirm comes before the first submit. A yes to a form that has changed meanwhile does not count.
func (r *run) confirm(ctx context.Context, filled filledForm) error {
	c := &r.consent
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.answered.Load() {
		return c.refusal
	}
	r.checkFiles(filled.steps)
	if r.job.Confirm != nil {
		ctx, cancel := r.untilStopped(ctx)
		defer cancel()
		yes, err := r.job.Confirm(ctx, r.plan(filled))
		if err != nil || !yes {
			c.refusal = errNotConfirmed
		} else if filled.recheck != nil {
			if err := filled.recheck(); err != nil {
				return err
			}
		}
	}
	c.answered.Store(true)
	return c.refusal
}

// mapping pairs each entry with what its field holds, and adds the fields that were filled in by a click.
func (r *run) mapping(form filledForm) (mapping []Binding) {
	fields := slices.Concat(form.shown.Earlier, form.shown.Entered)
	for i, s := range form.steps {
		if !s.enters() || s.Searches || s.text() == "" && !s.Updates || s.isReplacedAmong(form.steps[i+1:]) {
			continue
		}
		values, _ := s.values(form.row) // The step has been done with them.
		b := Binding{Field: s.Field, Value: s.text(), Holds: strings.Join(values, ", "), Source: "the same in every row"}
		if len(values) == 0 {
			b.Holds = "(left as it is)"
		}
		var columns []string
		for _, column := range s.columns(form.row) {
			columns = append(columns, r.job.Sheet.Columns[column])
		}
		if len(columns) > 0 {
			b.Source = english.PluralWord(len(columns), "column", "") + " " + strings.Join(columns, ", ")
		}
		// Of several fields with one name, none is known to be this one.
		named := slices.DeleteFunc(slices.Clone(fields), func(f browser.Field) bool { return f.Name != s.Field })
		if len(named) == 1 {
			b.Holds = named[0].Value
		} else if slices.Contains(named, browser.Field{Name: s.Field, Value: browser.Hidden}) {
			b.Holds = browser.Hidden
		}
		for _, f := range form.record.changed() {
			if f.isKept && f.step.sameTarget(s) {
				b.Change, b.Holds = &f.Change, f.New
			}
		}
		mapping = append(mapping, b)
	}
	for i, f := range fields {
		// The box in which a list was searched has gone with it.
		wasSearch := i < len(form.shown.Earlier) && f.Value != "" && slices.ContainsFunc(form.steps, func(s step) bool {
			values, _ := s.values(form.row)
			return is[action.Select](s) && strings.Contains(strings.ToLower(strings.Join(values, ",")), strings.ToLower(f.Value))
		})
		if !wasSearch && !slices.ContainsFunc(form.steps, func(s step) bool { return s.enters() && s.Field == f.Name }) {
			mapping = append(mapping, Binding{Field: f.Name, Value: f.Value, Holds: f.Value, Source: "from no column"})
		}
	}
	return mapping
}

func (r *run) plan(form filledForm) Plan {
	plan := Plan{Rows: len(r.todo), Line: form.row.Line, Mapping: r.mapping(form), Submit: form.shown}
	bound := make([]bool, len(r.job.Sheet.Columns))
	for _, s := range form.steps {
		for _, column := range s.columns(form.row) {
			bound[column] = true
		}
	}
	for i, column := range r.job.Sheet.Columns {
		if bound[i] = bound[i] || slices.Contains(form.key, column); !bound[i] {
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

// sharedPerson is asked one thing at a time, and nothing once the run is stopped.
type sharedPerson struct {
	engine.Person
	run *run
	mu  sync.Mutex
}

func (s *sharedPerson) Approve(ctx context.Context, what string) (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	ctx, cancel := s.run.untilStopped(ctx)
	defer cancel()
	return s.Person.Approve(ctx, what)
}

func (s *sharedPerson) Answer(ctx context.Context, question string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	ctx, cancel := s.run.untilStopped(ctx)
	defer cancel()
	return s.Person.Answer(ctx, question)
}
