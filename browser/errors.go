package browser

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// Refusal is an action that was refused or did not work. The browser is fine, and the text is
// meant for whoever decided on the action.
type Refusal struct {
	Reason string
	// Stale means that none of the action was done, and only because the page had changed since
	// its picture. It may work after another Look.
	Stale bool
	// Altered means that a field cut or changed the text that Enter gave it.
	Altered bool
}

func (r *Refusal) Error() string { return r.Reason }

func refuseStale(cause string) error { return &Refusal{Reason: "not done: " + cause, Stale: true} }

func refuse(format string, args ...any) error { return &Refusal{Reason: fmt.Sprintf(format, args...)} }

// ErrGone is wrapped by every error that means that there is no browser any more.
var ErrGone = errors.New("the browser is gone")

var (
	errKilled       = fmt.Errorf("%w: Chrome was killed, or crashed", ErrGone)
	errWindowClosed = fmt.Errorf("%w: its window was closed", ErrGone)
	errFrozen       = fmt.Errorf("%w: Chrome has stopped answering; it may be suspended, or the machine short of memory", ErrGone)

	errInterrupted = errors.New("the page changed")
	errNoAnswer    = errors.New("the page does not answer")
)

// operation bounds a piece of work on the current tab. The context ends with errNoAnswer after
// the limit, and with errInterrupted when a dialog opens, a new document arrives or another
// tab takes over, since Chrome then leaves commands unanswered.
func (b *Browser) operation(ctx context.Context, limit time.Duration) (context.Context, *tab, func()) {
	ctx, interrupt := context.WithCancelCause(ctx)
	ctx, cancel := b.within(ctx, limit)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.interrupt = interrupt
	if err := b.gone(); err != nil {
		interrupt(err)
	}
	t, patience := b.current, b.limits.answer
	pulse := time.AfterFunc(patience/10, func() { b.watchPulse(ctx, t, patience, interrupt) })
	return ctx, t, func() {
		pulse.Stop()
		cancel()
		interrupt(nil)
	}
}

func (b *Browser) interruptLocked(t *tab) {
	if t == b.current && b.interrupt != nil {
		b.interrupt(errInterrupted)
	}
}

// pageMovedOn reports whether a command failed only because its document, frame or tab has gone.
func pageMovedOn(err error) bool {
	return errors.Is(err, errInterrupted) || devtools.IsRefusal(err)
}

// named turns the loss of the connection, however it showed, into ErrGone.
func named(err error) error {
	if errors.Is(err, devtools.ErrClosed) {
		return errKilled
	}
	return err
}
