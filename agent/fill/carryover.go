package fill

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/internal/binding"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
)

// remember comes before an entry of a row's values.
func (w *worker) remember(ctx context.Context, s step, a action.Action, values []string) {
	if f, isKnown := w.fields.find(s); !isKnown || !f.isCurrent {
		now := w.form.FieldValue(ctx, a)
		w.fields.noteFirstSight(s, now, w.wasEntered(s, now))
	}
	value := strings.Join(values, ",")
	if checked, err := binding.Checked(value); err == nil && is[action.Set](s) {
		value = map[bool]string{true: "yes", false: "no"}[checked]
	}
	w.fields.noteEntry(s, w.number, value)
}

// rememberChoice comes after that entry, since a list may word a cell differently.
func (w *worker) rememberChoice(ctx context.Context, s step, a action.Action) {
	if is[action.Select](s) && slices.ContainsFunc(w.job.Sheet.Rows, s.skips) {
		w.fields.noteEntry(s, w.number, w.form.FieldValue(ctx, a))
	}
}

// wasEntered reports whether a step's field may have a value from an earlier row.
func (w *worker) wasEntered(s step, value string) bool {
	offered := w.offered
	if s.Line > 1 { // So may an earlier line's.
		offered = w.fields.read()
	}
	return slices.ContainsFunc(offered, func(f usedField) bool { return f.isOf(s) && f.took(value) })
}

// mayCarryOver reports whether an earlier row has gone into a step's field, and that can be read.
func (w *worker) mayCarryOver(s step) bool {
	_, isKnown := w.fields.find(s)
	return isKnown && len(action.Points(s.Recorded.Action())) > 0
}

// undoCarryOver keeps an empty cell from inheriting another row's value. What an existing record holds is its own.
func (w *worker) undoCarryOver(ctx context.Context, q request) error {
	if !w.mayCarryOver(q.step) || len(w.attempt.choice.Columns) > 0 {
		return nil
	}
	f, _ := w.fields.find(q.step)
	a := q.action
	if now := w.form.FieldValue(ctx, a); now == f.Default || !w.wasEntered(q.step, now) {
		return nil
	}
	if typed, types := a.(action.Type); types {
		typed.Replace, typed.Enter = true, false
		a = typed
	}
	a, err := withValue(a, f.Default)
	if err == nil {
		err = q.next.Do(ctx, a)
	}
	if errors.As(err, new(*browser.Refusal)) {
		return &engine.Halt{Reason: fmt.Sprintf("%s still holds an earlier row's value, and this row's cell is empty", q.Field)}
	}
	return err
}
