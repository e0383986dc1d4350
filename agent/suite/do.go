package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"strings"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/disk"
	"github.com/fovea-agent/fovea/overlay"
)

type unconfirmed struct {
	recording *replay.Recording
	step      plannedStep
	// screens is how the step looked, or nil if the model did nothing that shows.
	screens *overlay.Frame
}

func (u unconfirmed) save() error {
	if err := u.recording.Save(u.step.recordingPath()); err != nil || u.screens == nil {
		return err
	}
	return disk.Save(u.step.screensPath(), u.screens.Bytes())
}

func (t *testRun) keepRecordings() (err error) {
	for _, one := range t.unconfirmed {
		err = errors.Join(err, one.save())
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
	task := t.taskOf(step)
	var player *replay.Player
	if recording != nil {
		// The checks of format 1 were stored with a picture after each action.
		player = recording.Player(task.Variables, replay.Options{Patience: t.options.Patience, Hurries: !recording.IsOld(), Overlays: &t.overlays})
		task.Decider = engine.Fallback(player, replay.Model())
	} else if t.config.Frozen {
		return t.failDo(ctx, result, "the step has no recording; to record it, "+t.howToRecord(), nil)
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
		if !t.config.Frozen {
			end.Marks = nil // The model may have moved on from that screen.
		}
		if recording != nil {
			err = t.showStored(step.screensPath())
		}
		return errors.Join(err, t.failDo(ctx, result, t.whyUndone(end), end.Marks))
	}
	if end.DroppedSubmit != "" {
		return t.failDo(ctx, result, fmt.Sprintf("the page changed just before %s, which was never done, so a recording would lack it; run the test again", end.DroppedSubmit), nil)
	}
	if err := t.noteRejection(ctx, end.Rejection); err != nil {
		return err
	}
	switch {
	case recording == nil:
		recording, err = replay.Record(t.session.Dir(), end, task.Variables)
	case end.Handover != "", recording.IsOld() && !t.config.Frozen:
		recording, err = player.Revised(t.session.Dir(), end, task.Variables)
	default:
		return nil
	}
	if errors.Is(err, replay.ErrNotHealed) {
		return t.failDo(ctx, result, fmt.Sprintf("%s; %v; if that is intended, delete %s", end.Handover, err, step.recordingPath()), nil)
	} else if err != nil {
		return err
	}
	if recording, err = recording.SpelledOut(t.joinedWords(), task.Variables); err != nil {
		return err
	}
	for _, doubt := range recording.Doubts() {
		t.config.OnWarning(fmt.Sprintf("%s, line %d: %s", t.file.Path, step.Line, doubt))
	}
	screens, err := screensOf(t.session.Dir(), end)
	t.unconfirmed = append(t.unconfirmed, unconfirmed{recording, step, screens})
	return err
}

// loadRecording returns nil for a step that has none.
func loadRecording(step plannedStep) (*replay.Recording, error) {
	recording, err := replay.Load(step.recordingPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return recording, err
}

// failDo records the failure as a step of the run, which brings out the problems that the page
// showed since the last one. They often say why a target is missing.
func (t *testRun) failDo(ctx context.Context, result *StepResult, reason string, places []image.Rectangle) (err error) {
	result.fail(reason)
	if err := t.session.Refresh(ctx); err != nil {
		return err
	}
	shown := t.session.Screen().Frame
	if len(places) > 0 {
		if shown, err = mark(shown, places); err != nil {
			return err
		}
	}
	err = t.session.RecordCheck(fmt.Sprintf("%q is done", result.Text), engine.Verdict{Observed: reason, Evidence: places})
	return errors.Join(err, t.show("actual", shown))
}

func (t *testRun) whyUndone(end engine.Outcome) string {
	switch {
	case t.config.Frozen && end.Handover != "":
		return end.Handover + "; if the site was meant to change, " + t.howToRecord()
	case end.Handover != "" && !strings.Contains(end.Reason, end.Handover):
		return strings.TrimSuffix(fmt.Sprintf("%s; then %s: %s", end.Handover, end.Reason, end.Answer), ": ")
	case end.Answer != "" && end.Status == history.Failed:
		return end.Reason + ": " + end.Answer
	}
	return end.Reason
}

func (t *testRun) howToRecord() string {
	return fmt.Sprintf("run fovea test on %s without --frozen, and commit %s", t.file.Path, t.file.recordingsDir())
}
