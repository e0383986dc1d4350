package page

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// Operation bounds a piece of work on the current tab. The context ends with ErrNoAnswer after
// the limit, and with ErrInterrupted when a dialog opens, a new document arrives or another
// tab takes over, since Chrome then leaves commands unanswered. There is one at a time.
func (w *Window) Operation(ctx context.Context, limit time.Duration) (context.Context, *Tab, func()) {
	w.StopIdleWork()
	ctx, interrupt := context.WithCancelCause(ctx)
	ctx, cancel := w.Within(ctx, limit)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.interrupt = interrupt
	if err := w.Gone(); err != nil {
		interrupt(err)
	}
	t, patience := w.current, w.Limits.Answer
	pulse := time.AfterFunc(patience/10, func() { w.watchPulse(ctx, t, patience, interrupt) })
	return ctx, t, func() {
		pulse.Stop()
		cancel()
		interrupt(nil)
	}
}

func (w *Window) interruptLocked(t *Tab) {
	if t == w.current && w.interrupt != nil {
		w.interrupt(ErrInterrupted)
	}
}

// watchPulse ends a long operation as soon as its page proves to be stuck in a script.
func (w *Window) watchPulse(ctx context.Context, t *Tab, patience time.Duration, interrupt context.CancelCauseFunc) {
	for ctx.Err() == nil {
		beat, cancel := context.WithTimeout(ctx, patience)
		err := devtools.Send(t.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}).Err(beat)
		<-beat.Done()
		cancel()
		w.Update(func() {
			// Chrome also holds commands back during a navigation, and behind a dialog. A page may wait for a held write.
			if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil && t.StateLocked().Answers() && w.held == 0 && time.Since(w.released) > patience {
				t.fault = ErrNoAnswer
				interrupt(ErrNoAnswer)
			}
		})
	}
}

// WhileIdle runs work on a goroutine of its own. The next Operation, or Close, ends its context
// and waits for it, so that it never shares a tab with other work.
func (w *Window) WhileIdle(work func(context.Context)) {
	w.StopIdleWork()
	ctx, cancel := context.WithCancel(w.life)
	var working sync.WaitGroup
	working.Go(func() { work(ctx) })
	w.Update(func() {
		w.stopIdleWork = func() {
			cancel()
			working.Wait()
		}
	})
}

// StopIdleWork ends what WhileIdle began.
func (w *Window) StopIdleWork() { Read(w, func() func() { return w.stopIdleWork })() }

// HoldLocked stops the time limits while a request waits for a decision. After a release that says
// so they begin anew, since a person may have taken a long time.
func (w *Window) HoldLocked() (releaseLocked func(restartsLimits bool)) {
	w.held++
	return func(restartsLimits bool) {
		w.held--
		if restartsLimits {
			w.released = time.Now()
		}
	}
}

// TimeLeft is what remains of a limit that began at start.
func (w *Window) TimeLeft(start time.Time, limit time.Duration) time.Duration {
	return Read(w, func() time.Duration {
		if w.held > 0 {
			return limit
		}
		return limit - min(time.Since(start), time.Since(w.released))
	})
}

// Within ends a context with ErrNoAnswer after a limit, which does not run while a request is held.
func (w *Window) Within(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	start := time.Now()
	timer := time.AfterFunc(limit, func() {
		for left := w.TimeLeft(start, limit); left > 0 && w.Pause(ctx, left) == nil; {
			left = w.TimeLeft(start, limit)
		}
		cancel(ErrNoAnswer)
	})
	return ctx, func() {
		timer.Stop()
		cancel(nil)
	}
}

// SetLoadLimit says how long a server may take over a page from now on.
func (w *Window) SetLoadLimit(limit time.Duration) { w.Update(func() { w.loadLimit = limit }) }

// WhenAnswering runs work on the current tab once that can answer, and again each time that the
// page moves on under it. A tab that has crashed or hangs is recovered first.
func (w *Window) WhenAnswering(ctx context.Context, work func(context.Context, *Tab) error) error {
	limit := w.Limits.Load + Read(w, func() time.Duration { return w.loadLimit })
	for start := time.Now(); w.TimeLeft(start, limit) > 0; {
		if err := w.awaitDocument(ctx); err != nil {
			return err
		}
		bounded, t, done := w.Operation(ctx, w.Limits.Answer)
		err := t.State().Obstacle()
		if err == nil {
			err = work(bounded, t)
		}
		done()
		state := t.State()
		switch {
		case errors.Is(err, errCrashed), errors.Is(err, errEndlessDialogs), errors.Is(err, ErrNoAnswer) && (!state.IsLoading || state.Fault != nil):
			err = w.recoverTab(ctx, t, err)
		case MovedOn(err), errors.Is(err, ErrNoAnswer):
			err = w.Pause(ctx, PollInterval)
		default:
			return err
		}
		if err != nil {
			return err
		}
	}
	return errors.New("the page keeps loading anew, and never stands still for a picture")
}

// awaitDocument waits out a held write, and a navigation, during which Chrome holds back commands to the page.
func (w *Window) awaitDocument(ctx context.Context) error {
	limit := Read(w, func() time.Duration { return w.loadLimit })
	bounded, cancel := w.Within(ctx, limit)
	defer cancel()
	err := w.Await(bounded, func() bool {
		state := w.current.StateLocked()
		return (state.IsReady && !state.IsLoading && w.held == 0) || state.Obstacle() != nil
	})
	if !errors.Is(err, ErrNoAnswer) {
		return err
	}
	w.Update(func() {
		w.stopLoadingLocked(w.current)
		w.events.Add(event.Event{Kind: event.LoadTimedOut, Detail: limit.String()})
	})
	return nil
}
