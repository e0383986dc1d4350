package history

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// AnimationFile is the name of a run's animation, inside its folder.
const AnimationFile = "run.gif"

var (
	// runName matches what NewDir makes.
	runName = regexp.MustCompile(`^\d{4}-\d\d-\d\d-\d{6}-[a-z2-7]{6}$`)
	// mereRecord matches the paths of the files that tell what a run did, in the folder of a run,
	// of tests or of an exploration. A journal, or a test that was made from a run, is more than that.
	mereRecord = regexp.MustCompile(`^((tests|runs)/[^/]+/([^/]+/)?)?` +
		`(run\.json|run\.lock|steps\.jsonl|report\.html|recording\.json|run\.gif|frames/[^/]+\.jpg|downloads/[^/]+|` +
		`(expected|actual|difference)(-message)?\.jpg)$` +
		`|^(findings/[^/]+\.jpg|tests/results\.json|overview\.json|junit\.xml)$`)
)

// OldRun is a folder in which nothing has been written for some time.
type OldRun struct {
	Dir string `json:"dir"`
	// Task is that of the folder's first run.
	Task  string `json:"task"`
	Bytes int64  `json:"bytes"`
	// Keep, if set, is why the folder must not be deleted.
	Keep string `json:"keep,omitempty"`

	written time.Time
}

// OldRuns lists the folders that fovea has made in parent and last wrote to before a time, the
// oldest first. It follows no link.
func OldRuns(parent string, before time.Time) ([]OldRun, error) {
	entries, err := os.ReadDir(parent)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("list the runs: %w", err)
	}
	var old []OldRun
	for _, entry := range entries {
		if !entry.IsDir() || !runName.MatchString(entry.Name()) {
			continue
		}
		if run := survey(filepath.Join(parent, entry.Name())); run.written.Before(before) {
			old = append(old, run)
		}
	}
	return old, nil
}

func survey(dir string) OldRun {
	old, runs, reported, killed := OldRun{Dir: dir}, 0, false, false
	keep := func(reason string) {
		if old.Keep == "" {
			old.Keep = reason
		}
	}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if old.Bytes += info.Size(); info.ModTime().After(old.written) {
			old.written = info.ModTime()
		}
		reported = reported || path == ReportFile
		switch {
		case !info.Mode().IsRegular() || !mereRecord.MatchString(path):
			keep("it also holds " + path)
		case entry.Name() == runFile && !strings.HasSuffix(path, DownloadsDir+"/"+runFile):
			runDir := filepath.Join(dir, filepath.Dir(path))
			run, err := ReadRun(runDir)
			if runs++; runs == 1 {
				old.Task = run.Task
			}
			if run.Status == Running && wasKilled(runDir) {
				killed = true
			} else if run.Status == Running {
				keep(notFinished)
			}
			return err
		}
		return nil
	})
	switch {
	case err != nil:
		keep(err.Error())
	case runs == 0:
		keep("it holds no run")
	case !reported && !killed: // Tests are live between their runs too, until their report is written.
		keep(notFinished)
	}
	return old
}

const notFinished = "it has not finished, and fovea may still be running"

// Delete removes the folder, unless it must be kept or has changed since it was listed.
func (old OldRun) Delete() error {
	if now := survey(old.Dir); now.Keep != "" || now != old {
		return fmt.Errorf("%s was not deleted: it is in use, or has changed", old.Dir)
	}
	return os.RemoveAll(old.Dir)
}
