package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

const mostProblems = 50

// testRun is one run of one test.
type testRun struct {
	*job
	options Options
	// setupLock is that of the test's setup.
	setupLock *setupLock
	budget    *engine.Budget
	session   *engine.Session
	result    TestResult
	// unconfirmed are the recordings that the checks after them have yet to bear out.
	unconfirmed []unconfirmed
	// calls counts the model calls of the steps so far.
	calls int
	// rejection is a submit that the site turned down, until the check after it has accounted for that.
	rejection string
	// acts are the actions so far, which tell what is a password.
	acts []history.Act
}

// run returns an error if the browser, the model's endpoint or the disk failed.
func (t *testRun) run(ctx context.Context) error {
	began := time.Now()
	defer func() { t.result.Seconds = time.Since(began).Seconds() }()
	t.config.OnStep = t.noteStep
	var err error
	if t.session, err = engine.Open(ctx, t.test.Name, t.config); err != nil {
		return t.conclude(ctx, err)
	}
	t.session.Budget = t.budget
	err = t.conclude(ctx, t.play(ctx))
	ran, closeErr := t.session.Close(engine.Outcome{Status: t.result.Status.ending(), Reason: t.result.Reason}, nil)
	t.result.ModelCalls, t.result.Usage, t.result.RunDir = ran.ModelCalls, ran.Usage, ran.RunDir
	if closeErr != nil && err == nil {
		t.result.Status, t.result.Reason, err = Errored, closeErr.Error(), closeErr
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

// errFailed ends a test whose result already says why.
var errFailed = errors.New("the test failed")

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
	setup := func() error { return t.playSteps(ctx, t.setup, t.result.Steps) }
	if len(t.setup) > 0 {
		if err := t.setupLock.pass(ctx, setup); err != nil {
			return err
		}
	}
	if t.page != t.config.URL {
		if err := t.visit(ctx); err != nil {
			return err
		}
	}
	return t.playSteps(ctx, t.steps, t.result.Steps[len(t.setup):])
}

// playSteps stops at the first failure. What the model did is kept once no check can refute it:
// at the next do that follows a check, or at the end.
func (t *testRun) playSteps(ctx context.Context, steps []plannedStep, results []StepResult) error {
	for i, step := range steps {
		if i > 0 && step.Kind == Do && steps[i-1].Kind == Check {
			if err := t.keepRecordings(); err != nil {
				return err
			}
		}
		step.checked = i+1 < len(steps) && steps[i+1].Kind == Check
		if err := t.playStep(ctx, step, &results[i]); err != nil {
			if step.Kind == Do {
				return cmp.Or(t.keepRecordings(), err)
			}
			return err
		}
	}
	return t.keepRecordings()
}

func (t *testRun) playStep(ctx context.Context, step plannedStep, result *StepResult) (err error) {
	before := t.calls
	switch step.Kind {
	case Do:
		err = t.do(ctx, step, result)
	case Check:
		err = t.check(ctx, step, result)
	default:
		err = fmt.Errorf("a %s step cannot be played", step.Kind)
	}
	result.ModelCalls = t.calls - before
	switch {
	case err != nil && ctx.Err() == nil:
		result.Status = Errored
	case err == nil && result.Status == Failed:
		t.result.Reason = fmt.Sprintf("line %d, %s %q: %s", step.Line, step.Kind, result.Text, result.Reason)
		return errFailed
	}
	return err
}

// visit goes from where the setup ended to the test's own page.
func (t *testRun) visit(ctx context.Context) error {
	end, err := t.session.Do(ctx, engine.Task{Text: "open " + t.page, Decider: engine.Script(action.Goto{URL: t.page})})
	if err == nil && end.Status != history.Success {
		err = fmt.Errorf("cannot open %s: %s", t.page, end.Reason)
	}
	return err
}
