package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/fact"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/history"
)

const mostProblems = 50

// testRun is one run of one test.
type testRun struct {
	*job
	runner *runner
	// options has the Patience of the step in hand.
	options Options
	claim   claim
	// isUnderway is set once it is the test's turn. Its browser may open before that.
	isUnderway atomic.Bool
	// ready is closed once session is set, or unready says why it is not.
	ready   chan struct{}
	unready error
	// noteBegun closes begun, once the start page has arrived or will not.
	begun     chan struct{}
	noteBegun func()
	session   *engine.Session
	storage   *browser.Storage
	// hasPage is set once the start page is open, and destination until the next step's own page is.
	hasPage     bool
	destination string

	// step is the last task.
	step       plannedStep
	overlays   replay.Overlays
	result     TestResult
	loginSteps []StepResult
	// unconfirmed are the recordings that the checks after them have yet to bear out.
	unconfirmed []unconfirmed
	// calls counts the model calls of the steps so far.
	calls int
	// ahead are the steps after the one in hand. before is the page as the last task found it, if a check is to be recorded.
	ahead  []plannedStep
	before *fact.Scene
	// earlier are the pages as each task found them, the latest first.
	earlier []*place.Page
	// rejection is a submit that the site turned down, until the check after it has accounted for that.
	rejection string
	// seen are the texts of the See steps since that submit.
	seen []string
	// expectsErrors is set once a step since the last task has accounted for its errors.
	expectsErrors bool
	// acts are the actions so far, which tell what is a password.
	acts []history.Act
}

var (
	// errFailed ends a test whose result already says why.
	errFailed = errors.New("the test failed")
	errNoPage = errors.New("the test opened no page")
)

// getReady opens the test's browser in the background. The site notices nothing of that.
func (t *testRun) getReady(ctx context.Context) {
	t.ready = make(chan struct{})
	title, config := t.result.Name, t.config
	go func() {
		defer close(t.ready)
		t.session, t.unready = engine.Ready(ctx, title, config)
	}()
}

// discard is for a test, or nil, that will not run.
func (t *testRun) discard() {
	if t != nil {
		_ = t.close() // It has nothing to save.
	}
}

// begin opens the start page, unless that has been done.
func (t *testRun) begin(ctx context.Context) error {
	if t.hasPage {
		return nil
	}
	defer t.noteBegun()
	if <-t.ready; t.unready == nil && isClosed(t.session.Browser().Closed()) {
		// Chrome has died while this test waited for its turn.
		_, _ = t.session.Close(engine.Outcome{}, errNoPage)
		t.session, t.unready = engine.Ready(ctx, t.result.Name, t.config)
	}
	if t.unready == nil && t.storage != nil {
		t.unready = t.session.Browser().RestoreStorage(ctx, t.storage)
	}
	if t.unready == nil {
		t.session.Budget = t.runner.budget
		t.unready = t.session.BeginUnseen(ctx)
	}
	t.hasPage = t.unready == nil
	return t.unready
}

// run leaves the site at rest, and the browser open. It returns an error if the browser, the
// model's endpoint or the disk failed.
func (t *testRun) run(ctx context.Context) (err error) {
	defer t.noteBegun()
	began := time.Now()
	t.isUnderway.Store(true)
	if t.login != nil {
		t.storage, err = t.logIn(ctx)
	}
	if err == nil {
		err = t.tearDown(ctx, t.play(ctx))
	}
	if err == nil && t.hasPage {
		_ = t.session.Browser().AwaitDelayedWrites(ctx) // It has its own limits, and a browser that has gone sends nothing.
	}
	t.result.Steps, t.result.Seconds = slices.Concat(t.loginSteps, t.result.Steps), time.Since(began).Seconds()
	return t.conclude(ctx, err)
}

// close ends the browser, and writes the run's folder if there was a page to show.
func (t *testRun) close() error {
	if <-t.ready; t.session == nil {
		return nil
	}
	if !t.hasPage {
		_, _ = t.session.Close(engine.Outcome{}, errNoPage) // That error comes back.
		return nil
	}
	ran, err := t.session.Close(engine.Outcome{Status: t.result.Status.ending(), Reason: t.result.Reason}, nil)
	t.result.addCosts(TestResult{ModelCalls: ran.ModelCalls, Usage: ran.Usage})
	if t.result.RunDir = ran.RunDir; err != nil && t.result.Status != Errored {
		t.result.Status, t.result.Reason = Errored, err.Error()
	}
	return err
}

func (t *testRun) noteStep(step history.Step) {
	t.calls, t.acts = t.calls+step.ModelCalls, append(t.acts, step.Acts...)
	for _, problem := range step.Problems {
		if len(t.result.Problems) < mostProblems && !slices.Contains(t.result.Problems, problem) {
			t.result.Problems = append(t.result.Problems, problem)
		}
	}
}

// conclude names the test's ending. What it returns is no fault of the test's.
func (t *testRun) conclude(ctx context.Context, err error) error {
	switch {
	case err == nil:
		t.result.Status = Passed
		for _, status := range []Status{Recorded, Healed} {
			if slices.ContainsFunc(t.result.Steps, func(step StepResult) bool { return step.Status == status }) {
				t.result.Status = status
			}
		}
	case errors.Is(err, errFailed):
		t.result.Status = Failed
	case ctx.Err() != nil:
		t.result.Status, t.result.Reason = Skipped, "interrupted"
	default:
		t.result.Status, t.result.Reason = Errored, t.secrets.Redact(err.Error())
		return err
	}
	return nil
}

func (t *testRun) play(ctx context.Context) error {
	if err := t.playSteps(ctx, t.setup, true); err != nil {
		return err
	}
	if t.page != t.config.URL {
		t.destination = t.page
	}
	if err := t.playSteps(ctx, t.steps, true); err != nil {
		return err
	}
	return t.failOnErrors(ctx)
}

// tearDown runs the test's teardown from its page and then the file's from the file's, whatever the
// test's outcome was, and returns the first failure.
func (t *testRun) tearDown(ctx context.Context, outcome error) error {
	for i, steps := range [][]plannedStep{t.ownTeardown, t.teardown} {
		if len(steps) == 0 || ctx.Err() != nil {
			continue
		}
		earlier := t.result.Reason
		t.destination, t.rejection = []string{t.page, t.home}[i], ""
		// After a failure the site may lack what the teardown removes, and that is not to be learnt.
		err := t.playSteps(ctx, steps, outcome == nil)
		if errors.Is(err, errFailed) {
			t.result.Reason = strings.TrimSpace(earlier + "\nin the teardown, " + t.result.Reason)
		}
		outcome = cmp.Or(outcome, err)
	}
	return outcome
}

// failOnErrors fails a test with errors: fail for the first error that its pages have had.
func (t *testRun) failOnErrors(ctx context.Context) error {
	if cmp.Or(t.test.Errors, t.file.Errors) != FailOnErrors || !t.hasPage {
		return nil
	}
	if err := t.session.Look(ctx); err != nil {
		return err
	}
	verdict := engine.Verdict{Holds: true}
	problems := slices.Concat(t.result.Problems, t.session.Problems())
	if i := slices.IndexFunc(problems, isFault); i >= 0 {
		verdict = engine.Verdict{Observed: strings.TrimSpace("the page had an error: " + problems[i].Text + " " + problems[i].URL)}
	}
	if err := t.session.RecordCheck("the page has had no error", verdict); err != nil || verdict.Holds {
		return err
	}
	t.result.Reason = verdict.Observed
	return cmp.Or(t.show("actual", t.session.Screen().Frame), errFailed)
}

// isFault leaves out the answers by which a site turns down bad input, as a test may want it to.
func isFault(problem history.Problem) bool {
	turnedDown := []int{http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden, http.StatusConflict, http.StatusUnprocessableEntity}
	return problem.Kind != "protocol" && !slices.Contains(turnedDown, problem.Status)
}

// patienceOf is zero for the default.
func (t *testRun) patienceOf(step plannedStep) time.Duration {
	return cmp.Or(step.Timeout, t.test.Timeout, t.file.Timeout, t.runner.options.Patience)
}

// describe leaves out a text of several lines, such as a list of actions.
func describe(step plannedStep, result *StepResult) string {
	if strings.Contains(strings.TrimSpace(result.Text), "\n") && step.Kind == Do {
		return fmt.Sprintf("line %d, %s", step.Line, step.Kind)
	}
	return fmt.Sprintf("line %d, %s %q", step.Line, step.Kind, result.Text)
}
