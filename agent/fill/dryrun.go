package fill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/advice"
	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser/action"
)

// mostBlockedNames bounds the requests that a row's reason names.
const mostBlockedNames = 3

var errDryRun = errors.New("a dry run sends nothing")

// dryProgress is how far a dry run has come with a row.
type dryProgress struct {
	// withheld is set once it has come to a submit, and stoppedAt names that if it was pressed.
	withheld  bool
	stoppedAt string
	// blocked names the other writes that did not leave.
	blocked []string
	// hasDrafts is set if one of them held something entered.
	hasDrafts bool
	// unasked names one of them that held something entered, and so may have been a search.
	unasked string
	// unreached are the columns that the form may ask for only after that submit.
	unreached []string
}

// atDrySubmit is what the model is told where the steps of a dry run end.
var atDrySubmit = &engine.Handover{
	Reason: "the steps that a dry run has learned end here. They have entered this row up to its submit, which is for you to make",
	Words:  "the dry run has not seen what follows the submit",
}

// needsModel reports whether the model has a part in a row that begins with this recipe, which may be nil.
func (r *run) needsModel(first *recipe) bool {
	return first == nil || first.IsDry && !r.job.Ledger.DryRun
}

// triesInDryRun reports whether a submit is done all the same, with its writes blocked. It may
// only save a draft, or turn a page that needs no answer from the site.
func (q request) triesInDryRun() bool {
	effect := action.EffectOf(q.action)
	return q.enters() && effect == action.NoEffect || q.leadsOn && (effect == action.NoEffect || effect == action.Submit)
}

// meetsSubmit takes in the writes that were blocked, and reports whether the step's own submit is among them.
func (w *worker) meetsSubmit(q request) bool {
	t := w.attempt
	sendsForm := q.mayEnd() && (t.hasCells || q.Submit && !q.leadsOn) &&
		!q.isOn(action.CheckboxRole, action.RadioRole, action.OptionRole, action.TabRole)
	return w.takeBlocked(sendsForm)
}

func (w *worker) takeBlocked(sendsForm bool) (meets bool) {
	t := w.attempt
	for _, write := range w.form.TakeBlocked() {
		if write.Carries {
			t.unasked = write.Name
		}
		switch {
		case write.IsSubmit && sendsForm:
			meets, t.stoppedAt = true, cmp.Or(t.stoppedAt, write.Name)
		case !slices.Contains(t.blocked, write.Name):
			t.blocked, t.hasDrafts = append(t.blocked, write.Name), t.hasDrafts || write.Carries
		}
	}
	return meets
}

// withhold ends a dry run's work on a row at a submit.
func (t *attempt) withhold(s step) error {
	s.Submit, t.withheld = true, true
	t.note(s)
	return vetoError{errWithheld}
}

// unentered returns the row's filled columns that no step has gone by.
func (w *worker) unentered() (names []string) {
	t := w.attempt
	for i, name := range w.job.Sheet.Columns {
		cell := t.row.Cells[i]
		isUsed := slices.Contains(t.choice.Key, name) || slices.Contains(t.choice.Columns, name) || slices.ContainsFunc(t.steps, func(s step) bool {
			return slices.Contains(s.columns(t.row), i) || !s.isBound() && echoes(s.text(), cell)
		})
		if cell != "" && !isUsed {
			names = append(names, name)
		}
	}
	return names
}

// dryJudge returns what judges a row of a dry run. r is the recipe that began it, if any.
func (w *worker) dryJudge(r *recipe) func(context.Context, engine.Outcome, bool) (journal.Outcome, error) {
	return func(ctx context.Context, end engine.Outcome, byModel bool) (journal.Outcome, error) {
		if byModel {
			r = nil
		}
		outcome, known, err := w.judgeDryRun(ctx, end, r)
		if len(w.attempt.unreached) > 0 {
			w.partlyTried.Add(1)
		}
		if !known {
			if outcome, err = w.judge(ctx, end, byModel); outcome.Status == journal.Failed {
				outcome.Reason += w.attempt.blockedNote()
			}
		}
		return outcome, err
	}
}

// judgeDryRun says how far a row has come, unless it ended before anything had to be held back. r is
// the recipe that has done it, or nil if the model had the last word.
func (w *worker) judgeDryRun(ctx context.Context, end engine.Outcome, r *recipe) (_ journal.Outcome, known bool, err error) {
	t := w.attempt
	if len(t.steps) > 0 && w.meetsSubmit(request{step: t.steps[len(t.steps)-1]}) { // The page may have delayed it.
		t.withheld, t.steps[len(t.steps)-1].Submit = true, true
	}
	// A form may have no submit but its drafts, or one that is not seen, as over a socket.
	endsUnsent := claimsSuccess(end) && t.hasCells && (len(t.blocked) > 0 || len(t.sends) > 0 && t.lastSend().reply.Writes == 0)
	if !t.withheld && !endsUnsent {
		return journal.Outcome{}, false, nil
	}
	if !t.withheld {
		faults, err := w.form.ReadBack(ctx)
		if err != nil || len(faults) > 0 {
			return ending(journal.Failed, "not sent: %v", misentry(faults)), true, err
		}
		t.withheld, t.steps[len(t.steps)-1].Submit = true, true
	}
	left := w.unentered()
	t.unreached = unreached(left, t, r, claimsSuccess(end))
	return ending(journal.Pending, "%s", t.dryReason(left)), true, nil
}

// unreached picks, from the columns that were not entered, those that the form may still ask for.
func unreached(left []string, t *attempt, r *recipe, wasLastPage bool) []string {
	unused := t.unused
	if r != nil {
		unused, wasLastPage = r.Unused, true
	}
	// The model may have entered a cell in other words, or by a click.
	ownWords := 0
	for _, s := range t.steps {
		if s.enters() && len(s.columns(t.row)) == 0 || is[action.Click](s) && s.isOn(action.CheckboxRole, action.RadioRole, action.OptionRole) {
			ownWords++
		}
	}
	left = slices.DeleteFunc(slices.Clone(left), func(column string) bool {
		isUnused := slices.ContainsFunc(unused, func(name string) bool { return sameName(name, column) })
		return wasLastPage && isUnused && (r == nil || !slices.Contains(r.Unreached, column))
	})
	if wasLastPage && len(left) <= ownWords && !t.leadsOn && (r == nil || len(r.Unreached) == 0) {
		return nil
	}
	return left
}

func (d dryProgress) dryReason(left []string) string {
	reason := string(advice.DryRun) + "filled and read back, not sent"
	if len(d.unreached) > 0 {
		reason = fmt.Sprintf("%sfilled only as far as %s. Not reached: %s", advice.DryRun, cmp.Or(d.stoppedAt, "a submit"), strings.Join(d.unreached, ", "))
	} else if len(left) > 0 {
		reason += ". Not entered as written: " + strings.Join(left, ", ")
	}
	if len(d.unreached) == 0 && !d.hasDrafts {
		return reason // The form has done without what the page sends by itself.
	}
	return reason + d.blockedNote()
}

// drySummary counts how the rows of a dry run have ended.
func (r *run) drySummary() string {
	var parts []string
	for _, status := range []journal.Status{journal.Pending, journal.Done, journal.Unchanged, journal.NotFound, journal.Rejected, journal.Failed, journal.Unknown} {
		if count := r.endings[status]; count > 0 {
			parts = append(parts, fmt.Sprint(count, " ", strings.Replace(string(status), string(journal.Pending), "would be sent", 1)))
		}
	}
	return string(advice.DryRun) + strings.Join(parts, ", ")
}

// blockedNote tells of the writes without which the form may have behaved otherwise.
func (d dryProgress) blockedNote() string {
	if len(d.blocked) == 0 {
		return ""
	}
	return ". The dry run held back " + strings.Join(d.blocked[:min(len(d.blocked), mostBlockedNames)], ", ")
}
