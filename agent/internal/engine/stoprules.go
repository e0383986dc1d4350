package engine

import (
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/history"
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

	still       int
	repeats     int
	lastActions string
	lastActs    []history.Act
}

// verdict returns the ending that a stop rule calls for, or nil.
func (p *progress) verdict(c Config, steps int) *Outcome {
	switch {
	case p.failures >= c.MaxFailures:
		return new(stopped("%d turns in a row failed (--max-failures). The last: %s", p.failures, p.lastFailure))
	case p.repeats >= mostRepeats:
		return new(stopped("stuck: the model repeated %s %d times, and the screen did not change", ownSentences(p.lastActs), p.repeats))
	case p.still >= mostStill:
		return new(stopped("stuck: the screen did not change in %d turns", p.still))
	case steps >= c.MaxSteps:
		return new(stopped("the limit of %s was reached (--max-steps)", english.Plural(c.MaxSteps, "step", "")))
	}
	return nil
}

func ownSentences(acts []history.Act) string {
	sentences := make([]string, len(acts))
	for i, act := range acts {
		sentences[i] = act.OwnSentence()
	}
	return strings.Join(sentences, ", ")
}

// failureForPeople words a turn's failure with no coordinates.
func (t *turn) failureForPeople() string {
	failure := *t.failure
	if i := slices.IndexFunc(t.Acts, func(act history.Act) bool { return act.Outcome == history.Refused }); i >= 0 && failure.Kind == event.ActionRefused {
		failure.Subject = t.Acts[i].OwnSentence()
	}
	return failure.String()
}

// struggling reports whether the next turn should go to the stronger model.
func (p *progress) struggling() bool { return p.failures > 0 || p.repeats > 1 || p.still >= stillAlarm }

func (p *progress) noteUnusable(failure event.Event) {
	p.failures++
	p.still++
	p.lastFailure, p.refused = "the model's reply could not be used: "+failure.Detail, true
}

// noteTurn takes in a turn and whether it changed the screen. It returns what the model must be
// told before a stop rule ends the run.
func (p *progress) noteTurn(t *turn, changed bool) []event.Event {
	switch {
	case t.failure != nil:
		p.failures, p.lastFailure = p.failures+1, t.failureForPeople()
	case t.Previous == "failed" && !p.refused:
		p.failures, p.lastFailure = p.failures+1, t.Rationale
	default:
		p.failures = 0
	}
	p.refused = t.failure != nil

	var texts []string
	for _, act := range t.Acts {
		texts = append(texts, act.Text)
	}
	actions := strings.Join(texts, ", ")
	if changed || actions != p.lastActions {
		p.repeats = 0
	}
	p.lastActions, p.lastActs = actions, t.Acts
	if changed {
		p.still = 0
		return nil
	}
	p.still++
	if _, waits := t.Actions[0].(action.Wait); !waits {
		p.repeats++
	}
	switch {
	case p.repeats > 1:
		return []event.Event{{Kind: event.Repeating, Number: p.repeats}}
	case p.still >= stillAlarm:
		return []event.Event{{Kind: event.LongUnchanged, Number: p.still, Total: mostStill}}
	case t.acted && len(t.events) == 0:
		return []event.Event{{Kind: event.Unchanged}}
	}
	return nil
}
