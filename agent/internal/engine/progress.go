package engine

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// mostRepeats is how often the same actions may leave the screen as it was, and mostStill
	// how many turns of any kind may.
	mostRepeats = 4
	mostStill   = 9
	stillAlarm  = 5
)

// progress is what the stop rules know of the latest turns.
type progress struct {
	// failures counts turns in a row that failed, by the browser's word or the model's own.
	failures    int
	lastFailure string
	// refused means that the last turn is counted already, whatever the model says of it.
	refused bool
	// rejection is the notice that the last reply could not be used, if so.
	rejection string

	still       int
	repeats     int
	lastActions string
}

// verdict returns the ending that a stop rule calls for, or nil.
func (p *progress) verdict(c Config, steps int) *Outcome {
	switch {
	case p.failures >= c.MaxFailures:
		return new(stopped("%d turns in a row failed (--max-failures). The last: %s", p.failures, p.lastFailure))
	case p.repeats >= mostRepeats:
		return new(stopped("stuck: the model repeated %s %d times, and the screen did not change", p.lastActions, p.repeats))
	case p.still >= mostStill:
		return new(stopped("stuck: the screen did not change in %d turns", p.still))
	case steps >= c.MaxSteps:
		return new(stopped("the limit of %d steps was reached (--max-steps)", c.MaxSteps))
	}
	return nil
}

// struggling reports whether the next turn should go to the stronger model.
func (p *progress) struggling() bool { return p.failures > 0 || p.repeats > 1 || p.still >= stillAlarm }

func (p *progress) noteRejection(notice string) {
	p.failures++
	p.still++
	p.lastFailure, p.rejection, p.refused = notice, notice, true
}

func (p *progress) withoutRejection(notices []string) []string {
	return slices.DeleteFunc(slices.Clone(notices), func(notice string) bool { return notice == p.rejection })
}

// noteTurn takes in a turn and whether it changed the screen. It returns what the model must be
// told before a stop rule ends the run.
func (p *progress) noteTurn(t *turn, changed bool) []string {
	switch {
	case t.failure != "":
		p.failures, p.lastFailure = p.failures+1, t.failure
	case t.Previous == "failed" && !p.refused:
		p.failures, p.lastFailure = p.failures+1, t.Rationale
	default:
		p.failures = 0
	}
	p.refused = t.failure != ""

	var texts []string
	for _, act := range t.Acts {
		texts = append(texts, act.Text)
	}
	actions := strings.Join(texts, ", ")
	if changed || actions != p.lastActions {
		p.repeats = 0
	}
	p.lastActions = actions
	if changed {
		p.still = 0
		return nil
	}
	p.still++
	if !strings.HasPrefix(actions, "wait") {
		p.repeats++
	}
	switch {
	case p.repeats > 1:
		return []string{fmt.Sprintf("You did the same %d times, and the screen did not change. Do something else, or the run stops.", p.repeats)}
	case p.still >= stillAlarm:
		return []string{fmt.Sprintf("The screen has not changed in %d turns. The run stops after %d.", p.still, mostStill)}
	case t.acted && len(t.Notices) == 0:
		return []string{"The screen did not change."}
	}
	return nil
}
