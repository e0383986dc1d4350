package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/poll"
	"github.com/fovea-agent/fovea/browser/slot"
)

const (
	lookInterval = 100 * time.Millisecond
	// With the evidence in place, what differs is more often a clock than something late, and
	// one part in this many of the patience is spent on it.
	hastePart    = 6
	longestTitle = 300
	longestPath  = 2000
)

// comparison is a view beside the baseline that comes closest to it.
type comparison struct {
	seen view
	// closest is nil if there is no baseline.
	closest *baseline
	difference
}

func (c comparison) matches() bool { return c.closest != nil && c.isNone() }

// check passes on a screen that matches a baseline, and leaves any other to the model, once.
func (t *testRun) check(ctx context.Context, step plannedStep, result *StepResult) error {
	statement, store, rejection := t.vars.Fill(step.Text), t.storeOf(step), t.rejection
	t.rejection = ""
	stored, err := store.load()
	if err != nil {
		return err
	}
	found, err := t.awaitMatch(ctx, about(statement, stored))
	if err != nil {
		return err
	}
	if found.matches() {
		result.Status = Passed
		return t.session.RecordCheck(statement, engine.Verdict{Holds: true, Observed: found.closest.Observed, Evidence: found.closest.Evidence})
	}

	isNewEachRun := strings.Contains(statement, t.vars[uniqueName])
	why, cure := t.whyUnmatched(found, store, len(stored) > 0, isNewEachRun)
	verdict, err := t.judge(ctx, statement)
	switch {
	case errors.Is(err, engine.ErrNoModel), errors.Is(err, engine.ErrOverBudget):
		if !t.config.Frozen {
			cure = err.Error()
		}
		result.fail(why + "; " + cure)
		return errors.Join(t.session.RecordCheck(statement, engine.Verdict{Observed: result.Reason}), t.showDifference(found))
	case err != nil:
		return err
	}
	result.Why = why
	objection := "it does not hold: " + verdict.Observed
	if verdict.Holds {
		if objection, err = t.objectionTo(ctx, rejection, about(statement, stored), store); err != nil {
			return err
		}
	}
	switch {
	case objection != "":
		result.fail(objection)
		return t.showDifference(found)
	case isNewEachRun:
		result.Status = Passed
		return nil
	}
	result.Status = Recorded
	return store.add(statement, found.seen, verdict)
}

// whyUnmatched says why a check needs the model, and what to do where none may be asked.
func (t *testRun) whyUnmatched(found comparison, store baselineStore, hasOthers, isNewEachRun bool) (why, cure string) {
	switch others := store.otherPlatforms(); {
	case isNewEachRun:
		return "the statement holds {{unique}}, so no picture can prove it", "word it without that value, or run without --frozen"
	case found.closest != nil:
		return found.String(), "if that is intended, " + t.howToRecord()
	case hasOthers:
		why = "the check has no picture for these values of its variables"
	case len(others) > 0:
		why = fmt.Sprintf("the check has no picture for %s, only for %s", store.platform, strings.Join(others, " and "))
	default:
		why = "the check has no picture for " + store.platform
	}
	return why, "to record one on this platform, " + t.howToRecord()
}

// judge asks the model, unless its verdict on this screen is known.
func (t *testRun) judge(ctx context.Context, statement string) (engine.Verdict, error) {
	if t.options.KnownVerdict != nil {
		if verdict, known := t.options.KnownVerdict(statement, t.session.Screen()); known {
			return verdict, t.session.RecordCheck(statement, verdict)
		}
	}
	return t.session.Check(ctx, statement)
}

// awaitMatch looks again while the screen may only be late.
func (t *testRun) awaitMatch(ctx context.Context, baselines []baseline) (found comparison, err error) {
	began, look := time.Now(), t.session.Refresh
	_, err = poll.Until(ctx, cmp.Or(t.options.Patience, defaultPatience), lookInterval, func() (_ bool, err error) {
		if err := look(ctx); err != nil {
			return false, err
		}
		look = t.session.Look
		found, err = closest(baselines, t.view(found.seen))
		return found.closest == nil || found.matches() || time.Since(began) >= t.patienceFor(found), err
	})
	if err != nil || found.closest == nil || found.matches() || found.seen.isFleeting() {
		return found, err
	}
	var wide comparison
	t.session.Secrets().Widened(func() {
		if err = look(ctx); err == nil {
			wide, err = closest(baselines, t.view(found.seen))
		}
	})
	if wide.matches() {
		return wide, err
	} else if wide.closest != nil {
		err = look(ctx) // The model is not to see those masks.
	}
	return found, err
}

// patienceFor is short where waiting could take from the model what it needs: it is shown the
// latest look alone, and a message may not last.
func (t *testRun) patienceFor(found comparison) time.Duration {
	patience := cmp.Or(t.options.Patience, defaultPatience)
	switch evidence := found.closest.Evidence; {
	case t.config.Frozen:
		return patience
	case found.seen.isFleeting():
		return 0
	case len(evidence) > 0 && !slices.ContainsFunc(evidence, found.regions.Overlaps):
		return patience / hastePart
	}
	return patience
}

func closest(baselines []baseline, seen view) (comparison, error) {
	best := comparison{seen: seen}
	for i := range baselines {
		d, err := baselines[i].compare(seen)
		if err != nil {
			return best, err
		}
		if best.closest == nil || d.isNone() || d.regions.Area() < best.regions.Area() {
			best.closest, best.difference = &baselines[i], d
		}
	}
	return best, nil
}

// view returns the latest look, with what came and went in an earlier view of the same check, so
// that looking again cannot make an error message go unnoticed.
func (t *testRun) view(earlier view) view {
	screen := t.session.Screen()
	page := screen.Tabs[screen.Current]
	address := strings.TrimPrefix(t.lasting(page.URL, longestPath), slot.Of(originName))
	v := view{
		Picture: pictureOf(screen.Frame), Vanished: earlier.Vanished, Events: earlier.Events, Tabs: len(screen.Tabs),
		Title: new(t.lasting(page.Title, longestTitle)), Path: &address, Today: new(cmp.Or(t.config.Browser.Clock, time.Now()).Format(time.DateOnly)),
	}
	for _, crop := range screen.Crops {
		if crop.Vanished {
			v.Vanished = append(v.Vanished, pictureOf(crop.Frame))
		}
	}
	for _, e := range screen.Events {
		e.Subject, e.Value, e.Detail = t.lasting(e.Subject, longestPath), t.lasting(e.Value, longestPath), t.lasting(e.Detail, longestPath)
		v.Events = v.Events.with(e)
	}
	return v
}

// lasting makes a page's text fit to commit, and the same in the next run.
func (t *testRun) lasting(text string, limit int) string {
	origin := t.vars[originName]
	_, host, _ := strings.Cut(origin, "://") // Chrome titles a page without a title by this.
	general := strings.NewReplacer(origin, slot.Of(originName), host, slot.Of(originName), t.vars[uniqueName], slot.Of(uniqueName))
	return guard.Line(general.Replace(t.session.Secrets().Redact(text)), limit)
}
