package page

import (
	"errors"
	"fmt"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// Refusal is an action that was refused or did not work. The browser is fine, and the text is
// meant for whoever decided on the action.
type Refusal struct {
	Reason string
	// Stale means that none of the action was done, and only because the page had changed since
	// its picture. It may work after another Look.
	Stale bool
	// Altered means that a field cut or changed a value of the user's data.
	Altered bool
}

func (r *Refusal) Error() string { return r.Reason }

// Refuse returns a Refusal with that reason.
func Refuse(format string, args ...any) error { return &Refusal{Reason: fmt.Sprintf(format, args...)} }

var (
	// ErrGone is wrapped by every error that means that there is no browser any more.
	ErrGone = errors.New("the browser is gone")
	// ErrInterrupted ends an operation whose document or tab has given way to another, or to a dialog.
	ErrInterrupted = errors.New("the page changed")
	// ErrNoAnswer ends an operation at its limit.
	ErrNoAnswer = errors.New("the page does not answer")
	// ErrDialog ends a wait, since a page stands still behind its dialog.
	ErrDialog = errors.New("a dialog is open")

	errKilled       = fmt.Errorf("%w: Chrome was killed, or crashed", ErrGone)
	errWindowClosed = fmt.Errorf("%w: its window was closed", ErrGone)
	errFrozen       = fmt.Errorf("%w: Chrome has stopped answering; it may be suspended, or the machine short of memory", ErrGone)

	errCrashed        = errors.New("the tab crashed")
	errEndlessDialogs = errors.New("the page opens dialogs without end")
	// errScript marks an exception in one of our scripts, which an odd enough page can cause.
	errScript = errors.New("the page could not be inspected")
)

// MovedOn reports whether a command failed only because its document, frame or tab has gone.
func MovedOn(err error) bool { return errors.Is(err, ErrInterrupted) || devtools.IsRefusal(err) }

// IsUnwell reports whether a command failed because the page hangs, has crashed or defeats our scripts.
func IsUnwell(err error) bool {
	return errors.Is(err, ErrNoAnswer) || errors.Is(err, errCrashed) || errors.Is(err, errScript)
}

// Delivered is the outcome of an action's last input. A page that answers it with a dialog, a
// new document or another tab leaves it unacknowledged, but has received it.
func Delivered(err error) error {
	if MovedOn(err) {
		return nil
	}
	return err
}

// AsGone turns the loss of the connection, however it showed, into ErrGone.
func AsGone(err error) error {
	if errors.Is(err, devtools.ErrClosed) {
		return errKilled
	}
	return err
}
