package replay

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

// recordingFile, in a run folder, stands in for the run's own steps.
const recordingFile = "recording.json"

// Job is a past run that is ready to be repeated.
type Job struct {
	Task string
	// Config is the caller's, filled in from the run.
	Config engine.Config
	// Options are the player's.
	Options Options

	dir       string
	recording *Recording
}

// Result is how a replay ended.
type Result struct {
	history.Result
	// Handover is why the model had to take over, or "". Healed means that it then succeeded.
	Handover string
	Healed   bool
}

// Prepare reads the run in dir, and finds what the Config lacks for it. An error matches agent.ErrInput.
func Prepare(dir string, config engine.Config) (Job, error) {
	run, recording, err := openRun(dir)
	if err == nil {
		err = inheritSetup(&config, run.Run, recording)
	}
	if err != nil {
		return Job{}, engine.BadInput(err)
	}
	return Job{Task: run.Task, Config: config, dir: run.RunDir, recording: recording}, nil
}

// Needs returns the names of the secrets and the files that a replay of the run in dir must be given,
// or why it can have none.
func Needs(dir string) (secrets, files []string, err error) {
	run, recording, err := openRun(dir)
	if err != nil {
		return nil, nil, engine.BadInput(err)
	}
	return run.Setup.Secrets, recording.uploads(), nil
}

func openRun(dir string) (*history.Record, *Recording, error) {
	run, err := history.Open(dir)
	if err != nil {
		return nil, nil, err
	}
	if run.Status != history.Success {
		return nil, nil, fmt.Errorf("%s ended as %s, and only a run that succeeded can be replayed; run its task again", dir, run.Status)
	}
	recording, err := Load(filepath.Join(dir, recordingFile))
	if errors.Is(err, os.ErrNotExist) {
		recording, err = RecordRun(dir, nil)
	}
	return run, recording, err
}

// Run repeats a run in a Chrome of its own. Where the screen no longer fits, the model takes over,
// and the old run's recording is updated. Errors are as for agent.Run.
func Run(ctx context.Context, job Job) (Result, error) {
	session, err := engine.Open(ctx, job.Task, job.Config)
	if err != nil {
		return Result{}, err
	}
	end, err := job.Do(ctx, session)
	result, err := session.Close(end, err)
	return Result{result, end.Handover, result.Status == history.Success && end.Handover != ""}, err
}

// Do is Run in a Session that has just been opened with the Job's Task and Config.
func (j Job) Do(ctx context.Context, s *engine.Session) (engine.Outcome, error) {
	player := j.recording.Player(nil, j.Options)
	end, err := s.Do(ctx, engine.Task{Text: j.Task, Decider: engine.Fallback(player, Model())})
	if err != nil || end.Status != history.Success {
		return end, err
	}
	revised, err := player.revisedRun(s.Dir(), end)
	switch {
	case errors.Is(err, ErrNotHealed):
		end.Status, end.Reason = history.Unverified, fmt.Sprintf("%s; %v", end.Handover, err)
		return end, nil
	case end.Handover == "":
		end.Data = j.recording.data()
	default:
		end.Reason = fmt.Sprintf("healed: %s; then %s", end.Handover, end.Reason)
	}
	if err == nil {
		err = j.keep(revised, s.Dir(), end.Handover != "")
	}
	if err != nil {
		s.Warn(err.Error()) // A recording that could not be kept does not undo the success.
	}
	return end, nil
}

// keep gives the replay's own folder the recording, since its steps do not tell which screens its answer came from.
func (j Job) keep(revised *Recording, replayDir string, isHealed bool) error {
	if isHealed && j.recording.data() != nil && j.Config.Schema == nil {
		return errors.New("the run gave data, which the model can do only with --schema, so the recording was not updated")
	}
	err := revised.Save(filepath.Join(replayDir, recordingFile))
	if err == nil && (isHealed || j.recording.isOld) {
		err = revised.Save(filepath.Join(j.dir, recordingFile))
	}
	return err
}

// data is that of the recorded answer, or nil.
func (r *Recording) data() []byte {
	for _, a := range r.Actions() {
		if done, ok := a.(action.Done); ok {
			return done.Data
		}
	}
	return nil
}
