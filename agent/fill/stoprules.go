package fill

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/history"
)

const mostFailuresInARow = 5

// stop ends a run early, though nothing is broken.
type stop struct {
	status history.Status
	reason string
}

func (s *stop) Error() string { return s.reason }

// unsavedRows counts a run's rows that were not saved.
type unsavedRows struct{ all, inARow int }

// note takes in a row's outcome, and returns a *stop once too many in a row have failed.
func (u *unsavedRows) note(outcome journal.Outcome, isRetry bool) error {
	if outcome.Status.IsComplete() && !outcome.LacksFile || outcome.Status == journal.Pending {
		u.inARow = 0
		return nil
	}
	u.all++
	if outcome.Status == journal.NotFound || outcome.Status == journal.Rejected && isRetry {
		return nil // Such rows come together, and say nothing of the site's health.
	}
	u.inARow++
	if u.inARow < mostFailuresInARow {
		return nil
	}
	return &stop{history.Stopped, fmt.Sprintf("%d rows in a row were not saved%s. The last: %s", u.inARow, map[bool]string{true: " with their download"}[outcome.LacksFile], outcome.Reason)}
}

// haltFor returns why no row can follow one that ended so, or nil. failure came after that ending.
func haltFor(end engine.Outcome, failure error) error {
	switch cause := cmp.Or(failure, end.Cause); {
	case errors.Is(cause, engine.ErrOverBudget):
		return &stop{history.Stopped, cause.Error()}
	case errors.Is(cause, engine.ErrNoModel):
		return engine.BadInput(fmt.Errorf("a row has to be learned, and %w", cause))
	case failure == nil && end.Status == history.NeedsInput, errors.Is(cause, engine.ErrDeclined):
		return &stop{end.Status, end.Reason}
	}
	return failure
}
