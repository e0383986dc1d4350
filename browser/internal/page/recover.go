package page

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fovea-agent/fovea/browser/event"
)

// More than mostRecoveries within recoverySpan show that trying again does not help.
const (
	mostRecoveries = 3
	recoverySpan   = 5 * time.Minute
)

// recoverTab replaces a broken tab by a new one at the same address. A new tab has no form to
// send again.
func (w *Window) recoverTab(ctx context.Context, t *Tab, cause error) error {
	w.recoveries = append(slices.DeleteFunc(w.recoveries, func(at time.Time) bool { return time.Since(at) > recoverySpan }), time.Now())
	address, err := w.replaceTab(ctx, t)
	mayOpen := w.Hosts.CheckNavigation(address) == nil
	switch {
	case errors.Is(err, errFrozen):
		w.end(errFrozen)
		return errFrozen
	case err != nil:
		return fmt.Errorf("%w, and could not be recovered: %w", cause, AsGone(err))
	case len(w.recoveries) > mostRecoveries:
		return fmt.Errorf("%w again at %s, after %d recoveries; the page may be broken, or the machine short of memory",
			cause, w.Quote(address, 200), mostRecoveries)
	case errors.Is(cause, errEndlessDialogs), !mayOpen:
		w.Notify(event.Event{Kind: event.PageClosed, Subject: w.Quote(address, 200), Detail: cause.Error()})
		return nil
	}
	w.Notify(event.Event{Kind: event.PageReopened, Detail: cause.Error()})
	err = w.load(ctx, address)
	if _, refused := errors.AsType[*Refusal](err); refused {
		return nil // The picture shows what came of it.
	}
	return err
}

// replaceTab puts a blank tab in the place of t, and returns where t was. It asks only Chrome's
// main process, so silence means that Chrome itself has stopped.
func (w *Window) replaceTab(ctx context.Context, t *Tab) (address string, err error) {
	asking, cancel := context.WithTimeoutCause(ctx, w.Limits.Answer, errFrozen)
	defer cancel()
	about, err := w.Chrome.describeTarget(t.ID).Wait(asking)
	if err != nil {
		return "", err
	}
	ctx, cancel = context.WithTimeoutCause(ctx, w.Limits.Load, errFrozen)
	defer cancel()
	fresh, err := w.OpenTab(ctx)
	if err != nil {
		return "", err
	}
	w.Update(func() {
		w.Left.Publish(Leaving{Tab: t, CutOff: true})
		fresh.opener = t.opener
		if from, to := slices.Index(w.tabs, fresh), slices.Index(w.tabs, t); from >= 0 && to >= 0 {
			w.tabs[from], w.tabs[to] = t, fresh
		}
	})
	w.Chrome.closeTarget(t.ID)
	return about.TargetInfo.URL, w.Await(ctx, func() bool { return !slices.Contains(w.tabs, t) })
}
