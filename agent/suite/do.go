package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/history"
)

type unconfirmed struct {
	recording *replay.Recording
	path      string
}

func (t *testRun) keepRecordings() (err error) {
	for _, one := range t.unconfirmed {
		err = errors.Join(err, one.recording.Save(one.path))
	}
	t.unconfirmed = nil
	return err
}

// do replays a step as far as it can, and has the model do the rest.
func (t *testRun) do(ctx context.Context, step plannedStep, result *StepResult) error {
	recording, err := loadRecording(step)
	if err != nil {
		return err
	}
	task := engine.Task{Text: t.vars.Fill(step.Text), Variables: t.replayVariables(step.Step), MayBeRejected: step.checked}
	if recording != nil {
		task.Decider = engine.Fallback(recording.Player(task.Variables, replay.Options{Patience: t.options.Patience}), engine.Model{})
	} else if t.config.Frozen {
		return t.failDo(result, "the step has no recording; to record it, "+t.howToRecord())
	}
	end, err := t.session.Do(ctx, task)
	if err = cmp.Or(err, context.Cause(ctx)); err != nil {
		return err
	}
	switch {
	case recording == nil:
		result.Status, result.Why = Recorded, "the step had no recording"
	case end.Handover != "":
		result.Status, result.Why = Healed, end.Handover
	default:
		result.Status = Passed
	}
	if end.Status != history.Success {
		return t.failDo(result, t.whyUndone(end))
	}
	if err := t.noteRejection(ctx, end.Rejection); err != nil {
		return err
	}
	if result.Status != Passed {
		if recording, err = replay.Record(t.session.Dir(), end, task.Variables); err != nil {
			return err
		}
		t.unconfirmed = append(t.unconfirmed, unconfirmed{recording, step.recordingPath()})
	}
	return nil
}

// failDo records the failure as a step of the run, which brings out the problems that the page
// showed since the last one. They often say why a target is missing.
func (t *testRun) failDo(result *StepResult, reason string) error {
	result.fail(reason)
	err := t.session.RecordCheck(fmt.Sprintf("%q is done", result.Text), engine.Verdict{Observed: reason})
	return errors.Join(err, t.show("actual", t.session.Screen().Frame))
}

func (t *testRun) whyUndone(end engine.Outcome) string {
	switch {
	case t.config.Frozen && end.Handover != "":
		return end.Handover + "; if the site was meant to change, " + t.howToRecord()
	case end.Answer != "" && end.Status == history.Failed:
		return end.Reason + ": " + end.Answer
	}
	return end.Reason
}

func (t *testRun) howToRecord() string {
	return fmt.Sprintf("run fovea test on %s without --frozen, and commit %s", t.file.Path, t.file.recordingsDir())
}
