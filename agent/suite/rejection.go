package suite

import (
	"context"
	"fmt"
	"slices"

	"github.com/fovea-agent/fovea/browser/event"
)

// admitsRejection is put to the model beside a check that held after a rejection.
const admitsRejection = "The page tells that the site has turned down what was submitted, or its form still waits for other input. " +
	"It does not claim success."

func hasFailedSubmit(all []event.Event) bool {
	return slices.ContainsFunc(all, func(e event.Event) bool { return e.Kind == event.SubmitFailed })
}

// noteRejection leaves a rejected submit to the next check. One that came after the last look must
// be in that check's view too, or a screen that was stored without it would match.
func (t *testRun) noteRejection(ctx context.Context, rejection string) error {
	t.rejection = rejection
	if rejection == "" || hasFailedSubmit(t.session.Screen().Events) {
		return nil
	}
	return t.session.Look(ctx)
}

// objectionTo returns why a check that holds does not excuse the rejection before it, or "". Bad input
// can be tested, but a page that thanks for what its site refused passes no test.
func (t *testRun) objectionTo(ctx context.Context, rejection string, stored storedCheck) (string, error) {
	if rejection == "" || t.options.KnownVerdict != nil {
		return "", nil
	}
	// Format 1 did not see a refusal inside a 200, so only facts tell that there was none.
	if len(stored.proofs) > 0 && !slices.ContainsFunc(stored.proofs, func(p proof) bool { return hasFailedSubmit(p.Events) }) {
		return fmt.Sprintf("%s, and no submit failed when the check was recorded; if that is intended, delete %s", rejection, stored.facts.path()), nil
	}
	verdict, err := t.session.Check(ctx, admitsRejection)
	if err != nil || verdict.Holds {
		return "", err
	}
	return rejection + ", but the page does not say so: " + verdict.Observed, nil
}
