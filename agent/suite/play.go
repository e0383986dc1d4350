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
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/fact"
	"github.com/fovea-agent/fovea/browser/slot"
	"github.com/fovea-agent/fovea/history"
)

// playSteps stops at the first failure. If it may record, what the model did is kept once no check
// can refute it: at the next task that follows a check, or at the end.
func (t *testRun) playSteps(ctx context.Context, steps []plannedStep, mayRecord bool) error {
	keep := func() error {
		if !mayRecord {
			t.unconfirmed = nil
		}
		err := t.keepRecordings()
		t.claim.release(mayRecord && err == nil)
		return err
	}
	defer func() {
		t.unconfirmed = nil
		t.claim.release(false)
	}()
	steps, kept := flatten(steps), 0
	for i, step := range steps {
		isRepeat := slices.ContainsFunc(steps[kept:i], func(earlier plannedStep) bool { return earlier.stem == step.stem })
		if i > 0 && !step.confirms() && (steps[i-1].confirms() || isRepeat) {
			if err := keep(); err != nil {
				return err
			}
			kept = i
		}
		step.checked = i+1 < len(steps) && (steps[i+1].Kind == Check || steps[i+1].Kind == See)
		t.ahead = steps[i+1:]
		if err := t.playStep(ctx, step, &t.result.Steps[step.number]); err != nil {
			if !step.confirms() && mayRecord {
				return cmp.Or(t.keepRecordings(), err)
			}
			return err
		}
	}
	return keep()
}

func (t *testRun) playStep(ctx context.Context, step plannedStep, result *StepResult) error {
	before := t.calls
	t.vars, t.options.Patience = step.variables(t.given), t.patienceOf(step)
	err := t.prepareFor(ctx, step)
	if missing := t.unread(step); err == nil && missing != "" {
		result.fail(fmt.Sprintf("the test ended before it had read {{%s}}", missing))
	} else if err == nil {
		err = t.perform(ctx, step, result)
	}
	result.ModelCalls = t.calls - before
	switch {
	case err != nil && ctx.Err() == nil:
		result.Status = Errored
	case err == nil && result.Status == Failed:
		t.result.Reason = describe(step, result) + ": " + result.Reason
		return errFailed
	}
	return err
}

func (t *testRun) perform(ctx context.Context, step plannedStep, result *StepResult) error {
	switch step.Kind {
	case Do, Read:
		t.seen, t.step = nil, step
		if step.Kind == Do {
			t.expectsErrors = false
			if err := t.beforeTask(ctx); err != nil {
				return err
			}
		}
		return t.do(ctx, step, result)
	case Check:
		t.expectsErrors = true
		return t.check(ctx, step, result)
	case See:
		return t.see(ctx, step, result)
	case Command:
		return t.command(ctx, step, result)
	}
	return fmt.Errorf("a %s step cannot be played", step.Kind)
}

// taskOf is the task of a Do or a Read.
func (t *testRun) taskOf(step plannedStep) engine.Task {
	task := engine.Task{Text: t.vars.Fill(step.Text), Variables: t.followedVariables(step), MayBeRejected: step.checked, Decider: replay.Model()}
	task.IsChecked = step.checked && step.Kind == Do
	if step.Kind == Read {
		task.Text, task.Reads = engine.ReadTask(task.Text, step.As), step.As
	}
	return task
}

// prepareFor opens a page only for a step that needs one, so that the commands before it can seed the site.
func (t *testRun) prepareFor(ctx context.Context, step plannedStep) error {
	if !step.needsPage() {
		if t.hasPage { // The command is to find on the site what the page has sent.
			return t.session.Browser().AwaitDelayedWrites(ctx)
		}
		return nil
	}
	if step.shared && !t.config.Frozen {
		if err := t.claim.await(ctx, step.stem); err != nil {
			return err
		}
	}
	isThere := !t.hasPage && t.destination == t.config.URL
	if err := t.begin(ctx); err != nil {
		return err
	}
	destination := t.destination
	if t.destination = ""; destination == "" || isThere {
		return nil
	}
	return t.visit(ctx, destination)
}

// visit loads a page, whatever the last one still asks.
func (t *testRun) visit(ctx context.Context, address string) error {
	if err := t.leaveDialog(ctx); err != nil {
		return err
	}
	t.forgetHappenings(ctx)
	// An address that differs only after its # would keep the page as the test has left it.
	actions := []action.Action{action.Goto{URL: address}}
	if withoutFragment(address) == withoutFragment(t.session.Browser().Address()) && address != withoutFragment(address) {
		actions = append(actions, action.Reload{})
	}
	for _, a := range actions {
		end, err := t.session.Do(ctx, engine.Task{Text: "open " + address, Decider: engine.Script(a)})
		if err == nil && end.Status != history.Success {
			err = fmt.Errorf("cannot open %s: %s", address, end.Reason)
		}
		if err == nil {
			err = t.leaveDialog(ctx)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func withoutFragment(address string) string {
	page, _, _ := strings.Cut(address, "#")
	return page
}

// leaveDialog says yes to leaving a page, and no to anything else that a failed test has left open.
func (t *testRun) leaveDialog(ctx context.Context) error {
	scene, err := t.observe(ctx)
	i := slices.IndexFunc(scene.Events, func(e event.Event) bool { return fact.IsDialog(e) && e.Kind != event.Login })
	if err != nil || i < 0 {
		return err
	}
	answer := action.Dialog{Accept: scene.Events[i].Kind == event.BeforeUnload}
	_, err = t.session.Do(ctx, engine.Task{Text: "close the dialog", LooksFirst: true, Decider: engine.Script(answer)})
	return err
}

// reads returns the values that the test has read so far.
func (t *testRun) reads() map[string]string {
	if !t.hasPage {
		return nil
	}
	return t.session.Values()
}

// unread names a value that a step of the teardown needs, and that a failure has kept from being read.
func (t *testRun) unread(step plannedStep) string {
	for _, name := range slot.Names(t.vars.Fill(step.Text)) {
		_, isRead := t.reads()[name]
		if !isRead && name != step.As && t.isRead(name) {
			return name
		}
	}
	return ""
}

// isRead reports whether a step of the test reads a value under a name.
func (j *job) isRead(name string) bool {
	return slices.ContainsFunc(j.all(), func(step plannedStep) bool { return step.As == name })
}

// knows reports whether a name is that of a variable, a secret or a value that was read.
func (t *testRun) knows(name string) bool {
	_, isVariable := t.vars[name]
	_, isRead := t.reads()[name]
	return isVariable || isRead || t.secrets.Uses(slot.Of(name))
}

// valueOf returns the text of a name that the test knows, also if it is a secret. No text from a
// page or a sheet is searched for further names.
func (t *testRun) valueOf(step plannedStep, name string) (value string, err error) {
	template, isGiven := step.with[name]
	if !isGiven {
		template = slot.Of(name)
	}
	value = slot.Replace(template, func(name string) (string, bool) {
		if value, ok := t.given[name]; ok {
			return value, true
		}
		if value, ok := t.reads()[name]; ok {
			return value, true
		}
		secret, secretErr := t.secrets.Expand(slot.Of(name), t.config.URL, time.Now())
		err = errors.Join(err, secretErr)
		return secret, true
	})
	return value, err
}
