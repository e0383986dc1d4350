package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/settings"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/ui"
	"github.com/fovea-agent/fovea/history"
)

// recordingFile, in a run folder, stands in for the run's own steps.
const recordingFile = "recording.json"

func (a *app) replayCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "replay RUN",
		Short: "Repeat a run that worked, with no model",
		Long: `Repeat a successful run in a fresh Chrome. Each target is found again even if it has moved.
Where the screen no longer fits, the model takes over, and the recording in RUN is updated.
Only that needs a key. Secrets, files and consent are given again, as for the run itself.`,
		Example: `  fovea replay runs/order
  fovea replay runs/order --url http://localhost:4000 --secret PASSWORD`,
		Args: oneRunFolder,
	}
	return a.wire(command, func(ctx context.Context, config agent.Config, args []string) (outcome, error) {
		// A start page from the environment or a file is meant for new tasks.
		if !command.Flags().Changed("url") {
			config.URL = ""
		}
		return a.replay(ctx, config, args[0])
	}, settings.Groups...)
}

type replayOutcome struct {
	runOutcome
	// Healed means that the model took over and succeeded, and Handover is why it had to.
	Healed   bool   `json:"healed"`
	Handover string `json:"handover"`
}

func (a *app) replay(ctx context.Context, config agent.Config, dir string) (outcome, error) {
	again, err := a.readyReplay(dir, &config)
	if err != nil {
		return nil, agent.BadInput(err)
	}
	if config.Model, err = a.modelConfig(); err != nil {
		return nil, err
	}
	if person := a.person(); person != nil {
		config.Person = person
	}
	if config.URL != "" {
		a.display.Note("Replaying on " + config.URL)
	}
	session, err := agent.Open(ctx, again.Task.Text, a.watched(config))
	if err != nil {
		return nil, err
	}
	end, err := session.Do(ctx, again.Task)
	if err == nil {
		end = again.Conclude(end, session.Dir())
	}
	healed := end.Status == history.Success && end.Handover != ""
	result, err := session.Close(end, err)
	if err != nil {
		return outcomeOfRun(result, err)
	}
	a.display.Ending(result)
	return replayOutcome{runOutcome{result}, healed, end.Handover}, nil
}

// readyReplay makes a task of a past run, for the command and the window alike.
func (a *app) readyReplay(dir string, config *agent.Config) (ui.Replay, error) {
	run, recording, err := openRecording(dir)
	if err == nil {
		err = inheritSetup(config, run.Run, recording)
	}
	if err != nil {
		return ui.Replay{}, err
	}
	task := agent.Task{Text: run.Task, Pilot: recording.Pilot(nil, replay.Options{})}
	return ui.Replay{Task: task, Conclude: func(end agent.Outcome, newDir string) agent.Outcome {
		return a.concludeReplay(end, recording, run.RunDir, newDir, config.Schema != nil)
	}}, nil
}

// concludeReplay keeps the recording of a replay that succeeded, and completes its ending.
func (a *app) concludeReplay(end agent.Outcome, recording *replay.Recording, oldDir, newDir string, hasSchema bool) agent.Outcome {
	switch data := recordedData(recording); {
	case end.Status != history.Success:
		return end
	case end.Handover == "":
		end.Data = data
		// The steps of a replay do not tell which screens its answer came from.
		a.warnOf(recording.Save(filepath.Join(newDir, recordingFile)))
		return end
	case data != nil && !hasSchema:
		a.display.Warn("The run gave data, which the model can do only with --schema, so the recording was not updated.")
	default:
		a.warnOf(updateRecording(oldDir, newDir))
	}
	end.Reason = fmt.Sprintf("healed: %s; then %s", end.Handover, end.Reason)
	return end
}

// warnOf reports a recording that could not be kept, which does not undo the task's success.
func (a *app) warnOf(err error) {
	if err != nil {
		a.display.Warn(err.Error())
	}
}

func openRecording(dir string) (*history.Record, *replay.Recording, error) {
	run, err := history.Open(dir)
	if err != nil {
		return nil, nil, err
	}
	if run.Status != history.Success {
		return nil, nil, fmt.Errorf("%s ended as %s, and only a run that succeeded can be replayed; run its task again", dir, run.Status)
	}
	recording, err := replay.Load(filepath.Join(dir, recordingFile))
	if errors.Is(err, os.ErrNotExist) {
		recording, err = replay.RecordRun(dir, nil)
	}
	return run, recording, err
}

func updateRecording(runDir, healedDir string) error {
	recording, err := replay.RecordRun(healedDir, nil)
	if err != nil {
		return err
	}
	return recording.Save(filepath.Join(runDir, recordingFile))
}

// recordedData is the data of the recorded answer, or nil.
func recordedData(recording *replay.Recording) []byte {
	for _, a := range recording.Actions() {
		if done, ok := a.(action.Done); ok {
			return done.Data
		}
	}
	return nil
}
