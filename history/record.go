package history

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fovea-agent/fovea/history/disk"
)

// Record is a run folder, read back. RunDir is where the folder is now.
type Record struct {
	Run
	// Items are the values that the steps collected, with their pages.
	Items []Item
	// Last is the last whole step, or the zero Step if there is none.
	Last Step

	hasPassword bool
	// hider is set for a Record WithoutPasswords.
	hider *hider
}

// Open reads the run in dir. A run that never finished comes back as Stopped, with the totals
// of its whole steps.
func Open(dir string) (*Record, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, fmt.Errorf("find the run folder: %w", err)
	}
	run, err := ReadRun(dir)
	if err != nil {
		return nil, err
	}
	record := &Record{Run: run}
	record.RunDir = dir
	unfinished := Result{
		Status: Stopped,
		Reason: "the run never finished: fovea was killed, or is still running",
		RunDir: dir,
	}
	for step, err := range record.AllSteps() {
		if err != nil {
			return nil, err
		}
		record.Items = append(record.Items, step.Collected...)
		record.Last = step
		record.hasPassword = record.hasPassword || slices.ContainsFunc(step.Acts, func(act Act) bool { return act.Password != "" })
		unfinished.count(step, run.Started)
	}
	if run.Status == Running {
		unfinished.Downloads = finishedDownloads(dir)
		record.Result = unfinished
	}
	return record, nil
}

// ReadRun reads how a run began and ended, and none of its steps.
func ReadRun(dir string) (Run, error) {
	var run Run
	err := disk.Format{Latest: format, Cure: "give the folder of a run"}.Read(filepath.Join(dir, runFile), &run)
	if _, isUnread := errors.AsType[*fs.PathError](err); isUnread {
		err = fmt.Errorf("%s is not a run folder; give the folder that holds %s: %w", dir, runFile, err)
	}
	return run, err
}

// count adds a step to the totals of a run that began at started.
func (r *Result) count(step Step, started time.Time) {
	r.Steps++
	r.ModelCalls += step.ModelCalls
	r.Usage = r.Usage.Plus(step.Usage)
	r.Seconds = max(r.Seconds, step.Started.Sub(started).Seconds()+(step.ModelMillis+step.ActionMillis)/1000)
	for _, item := range step.Collected {
		r.Collected = append(r.Collected, item.Text)
	}
}

func finishedDownloads(dir string) []string {
	// Git and some archivers drop an empty folder, so a missing one means no downloads.
	entries, _ := os.ReadDir(filepath.Join(dir, DownloadsDir))
	var paths []string
	for _, entry := range entries {
		if entry.Type().IsRegular() && filepath.Ext(entry.Name()) != ".crdownload" {
			paths = append(paths, filepath.Join(dir, DownloadsDir, entry.Name()))
		}
	}
	return paths
}

// AllSteps streams the steps from the disk, and ends at the first error. A last line without
// its newline was torn by a kill, and is ignored.
func (r *Record) AllSteps() iter.Seq2[Step, error] {
	return func(yield func(Step, error) bool) {
		file, err := os.Open(filepath.Join(r.RunDir, stepsFile))
		if err != nil {
			yield(Step{}, fmt.Errorf("read the steps: %w", err))
			return
		}
		defer file.Close()
		lines := bufio.NewReader(file)
		for number := 1; ; number++ {
			line, err := lines.ReadBytes('\n')
			if errors.Is(err, io.EOF) {
				return
			}
			var step Step
			if err == nil {
				err = json.Unmarshal(line, &step)
			}
			if err != nil {
				yield(Step{}, fmt.Errorf("line %d of %s is damaged; delete it to read the rest: %w", number, file.Name(), err))
				return
			}
			if r.hider != nil {
				step = r.hider.step(step)
			}
			if !yield(step, nil) {
				return
			}
		}
	}
}
