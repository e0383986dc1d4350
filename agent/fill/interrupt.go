package fill

import (
	"context"
	"time"

	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

// grace is how long a stopped run works on to finish a row of which something has left. That may take
// a slow site's answer and the model's look at it.
const grace = 2 * time.Minute

// beginRow returns the context of a row. A stop ends it at once while nothing of the row has left,
// and nothing does from then on. Otherwise the row is finished.
func (w *worker) beginRow() (_ context.Context, end func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(w.life))
	w.stopping.Lock()
	defer w.stopping.Unlock()
	w.dropRow = cancel
	w.journaled.Store(false)
	forget := context.AfterFunc(w.life, func() {
		w.dropIfStopped()
		time.AfterFunc(grace, cancel)
	})
	return ctx, func() { forget(); cancel() }
}

// dropIfStopped gives up the row in hand if the run is stopped and nothing of the row has left.
func (w *worker) dropIfStopped() {
	w.stopping.Lock()
	defer w.stopping.Unlock()
	w.dropIfStoppedLocked()
}

func (w *worker) dropIfStoppedLocked() (dropped bool) {
	dropped = w.life.Err() != nil && !w.journaled.Load()
	if dropped {
		w.dropRow()
	}
	return dropped
}

// markSending comes before anything of a row leaves. It may be called on a goroutine of the browser's.
func (w *worker) markSending(write journal.Write, row sheet.Row, undo []journal.Value) error {
	if err := w.fields.save(); err != nil || w.saved.Load() != nil {
		return err
	}
	w.stopping.Lock()
	defer w.stopping.Unlock()
	if w.dropIfStoppedLocked() {
		return context.Cause(w.life)
	}
	err := w.journal.SendingWrite(row, write, undo...)
	w.journaled.Store(err == nil || w.journaled.Load())
	return err
}

// untilStopped is for a wait on a person, which a stop ends even in a row that is being finished.
func (r *run) untilStopped(ctx context.Context) (_ context.Context, end func()) {
	ctx, cancel := context.WithCancel(ctx)
	forget := context.AfterFunc(r.life, cancel)
	return ctx, func() { forget(); cancel() }
}
