package fill

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/internal/binding"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/replay"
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
		f = &usedField{step: s, fresh: w.browser.FieldValue(ctx, a)}
		w.fields = inFront(f, w.fields, mostFields)
	}
	f.last = strings.Join(values, ",")
}

// holdsLast allows for a mask's punctuation, and for the ways of saying yes.
func (f *usedField) holdsLast(now string) bool {
	if _, ticks := f.Move.Action().(action.Set); ticks {
		last, err := binding.Checked(f.last)
		return err == nil && last == (now == "yes")
	}
	return strings.Join(wordsOf(now), "") == strings.Join(wordsOf(f.last), "")
}

// undoCarryOver keeps an empty cell from inheriting another row's value.
func (w *worker) undoCarryOver(ctx context.Context, s step, a action.Action, do func(action.Action) error) (err error) {
	f, piloted := w.usedField(s), w.attempt.piloted != nil
	if _, hasPoint := action.Target(a); f == nil || !hasPoint {
		return nil
	}
	if piloted {
		err = replay.Await(ctx, 0, func(int) (err error) {
			a, err = (&pilot{worker: w}).locate(ctx, s)
			return err
		})
	}
	if replay.IsObstacle(err) {
		return nil // This row's form has no such field.
	} else if err != nil {
		return err
	}
	now := w.browser.FieldValue(ctx, a)
	if now == f.fresh || !f.holdsLast(now) {
		return nil
	}
	if typed, types := a.(action.Type); types {
		typed.Replace, typed.Enter = true, false
		a = typed
	}
	if a, err = withValue(a, f.fresh); err == nil && piloted {
		err = w.browser.AimUnseen(ctx, a)
	}
	if err == nil {
		err = do(a)
	}
	if _, refused := errors.AsType[*browser.Refusal](err); refused {
		return &engine.Halt{Reason: fmt.Sprintf("%s still holds an earlier row's value, and this row's cell is empty", s.Field)}
	}
	return err
}
