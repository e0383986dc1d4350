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

// mostFields bounds how many fields a worker remembers.
const mostFields = 200

// usedField is a field that a row has gone into. Some forms offer that value again for the next.
type usedField struct {
	step
	// fresh is what it held before any row, and last what the latest row put in.
	fresh, last string
}

func (w *worker) usedField(s step) *usedField {
	if i := slices.IndexFunc(w.fields, func(f *usedField) bool { return f.sameTarget(s) }); i >= 0 {
		return w.fields[i]
	}
	return nil
}

// remember comes before an entry of a row's values.
func (w *worker) remember(ctx context.Context, s step, a action.Action, values []string) {
	f := w.usedField(s)
	if f == nil {
		f = &usedField{step: s, fresh: w.form.FieldValue(ctx, a)}
		w.fields = inFront(f, w.fields, mostFields)
	}
	f.last = strings.Join(values, ",")
}

// holdsLast allows for a mask's punctuation, and for the ways of saying yes.
func (f *usedField) holdsLast(now string) bool {
	if is[action.Set](f.step) {
		last, err := binding.Checked(f.last)
		return err == nil && last == (now == "yes")
	}
	return browser.HoldsValue(now, f.last)
}

// mayCarryOver reports whether an earlier row has gone into a step's field, and that can be read.
func (w *worker) mayCarryOver(s step) bool {
	return w.usedField(s) != nil && len(action.Points(s.Recorded.Action())) > 0
}

// undoCarryOver keeps an empty cell from inheriting another row's value.
func (w *worker) undoCarryOver(ctx context.Context, q request) error {
	if !w.mayCarryOver(q.step) {
		return nil
	}
	f, a := w.usedField(q.step), q.action
	if now := w.form.FieldValue(ctx, a); now == f.fresh || !f.holdsLast(now) {
		return nil
	}
	if typed, types := a.(action.Type); types {
		typed.Replace, typed.Enter = true, false
		a = typed
	}
	a, err := withValue(a, f.fresh)
	if err == nil {
		err = q.next.Do(ctx, a)
	}
	if errors.As(err, new(*browser.Refusal)) {
		return &engine.Halt{Reason: fmt.Sprintf("%s still holds an earlier row's value, and this row's cell is empty", q.Field)}
	}
	return err
}
