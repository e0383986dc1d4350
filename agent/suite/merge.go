package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/shard"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/disk"
	"github.com/fovea-agent/fovea/history/report"
)

// resultsFormat is the version of history.TestResultsFile. New fields do not raise it.
const resultsFormat = 1

// stored is what a folder keeps of its Result, for Rebuild and Merge.
type stored struct {
	Format int `json:"format"`
	Shard  int `json:"shard"`
	Shards int `json:"shards"`
	// Selection is a hash of the tests of all shards together.
	Selection string    `json:"selection"`
	Title     string    `json:"title"`
	Started   time.Time `json:"started"`
	Result
}

// claimDir takes out for a report, or a new folder if that has one already.
func claimDir(out string) (string, error) {
	dir, err := history.ClaimDir(out, history.TestsDir)
	if err != nil {
		return "", engine.BadInput(fmt.Errorf("cannot create the folder for the report: %w; choose another with --out", err))
	}
	return dir, nil
}

// testDir is where a report's folder has the run of a test. number counts from 0.
func testDir(dir string, number int, name string) string {
	return filepath.Join(dir, history.TestsDir, slug(fmt.Sprintf("%03d %s", number+1, name)))
}

// attemptDir is where the test of a testDir runs after so many failures.
func attemptDir(dir string, failures int) string {
	if failures == 0 {
		return dir
	}
	return fmt.Sprintf("%s.retry-%d", dir, failures)
}

// publish leaves the result and its report in the result's folder.
func (r Result) publish(files []*File, options Options) error {
	// A file's folder may differ from machine to machine.
	selection := fmt.Appendf(nil, "%q", options.Name)
	for _, tag := range slices.Sorted(slices.Values(options.Tags)) {
		selection = fmt.Appendf(selection, "@%q", tag)
	}
	for _, file := range files {
		for _, test := range file.runs() {
			selection = fmt.Appendf(selection, "%q%q", filepath.Base(file.Path), test.Name)
		}
	}
	return stored{resultsFormat, max(options.Shard.Index, 1), max(options.Shard.Count, 1), hash(selection), r.title, r.started, r}.write()
}

func (s stored) write() error {
	err := disk.ReplaceJSON(filepath.Join(s.RunDir, history.TestResultsFile), s)
	_, reportErr := report.WriteSummary(s.RunDir, s.Summary())
	return errors.Join(err, reportErr)
}

// Holds reports whether dir is the folder of a run of tests, finished or not.
func Holds(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, history.TestsDir))
	return err == nil && info.IsDir()
}

// readStored reads the results in dir, and points their paths to where the folder is now.
func readStored(dir string) (stored, error) {
	var s stored
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = disk.Format{Latest: resultsFormat, Cure: "run the tests again"}.Read(filepath.Join(dir, history.TestResultsFile), &s)
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s holds no results of fovea test: %w; if its run was killed, run it again", dir, err)
	}
	if err != nil {
		return s, engine.BadInput(err)
	}
	s.RunDir, s.title, s.started = dir, s.Title, s.Started
	for i, test := range s.Tests {
		s.Tests[i].moveTo(filepath.Join(dir, history.TestsDir, lastName(test.RunDir)))
		for j, attempt := range test.Attempts {
			test.Attempts[j].moveTo(filepath.Join(dir, history.TestsDir, lastName(attempt.RunDir)))
		}
	}
	return s, nil
}

// lastName is the end of a path, whichever system wrote it.
func lastName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

// moveTo points the test's paths into another folder, if it has one at all.
func (t *TestResult) moveTo(dir string) {
	if t.RunDir == "" {
		return
	}
	t.RunDir = dir
	for i, picture := range t.Pictures {
		t.Pictures[i].Path = filepath.Join(dir, lastName(picture.Path))
	}
}

// Rebuild writes the report of the tests in dir again.
func Rebuild(dir string) (Result, error) {
	s, err := readStored(dir)
	if err == nil {
		_, err = report.WriteSummary(s.RunDir, s.Summary())
	}
	return s.Result, err
}

// Merge joins the folders of all the shards of a run into out, as if it had not been split. Like
// Run, it overwrites nothing: the Result names the folder that it took.
func Merge(dirs []string, out string) (Result, error) {
	var shards []stored
	var parts []shard.Part
	for _, dir := range dirs {
		s, err := readStored(dir)
		if err != nil {
			return Result{}, err
		}
		shards, parts = append(shards, s), append(parts, shard.Part{Dir: dir, Shard: Shard{Index: s.Shard, Count: s.Shards}})
		if s.Selection != shards[0].Selection {
			return Result{}, engine.BadInput(fmt.Errorf("%s and %s are of different tests; give each shard the same files, --name and --tag", dirs[0], dir))
		}
	}
	if err := shard.CheckParts(parts); err != nil {
		return Result{}, engine.BadInput(err)
	}
	slices.SortFunc(shards, func(a, b stored) int { return a.Shard - b.Shard })

	all := join(shards)
	var err error
	if all.RunDir, err = claimDir(out); err != nil {
		return Result{}, err
	}
	for i := range all.Tests {
		test := &all.Tests[i]
		dir := testDir(all.RunDir, i, test.Name)
		err := test.copyTo(attemptDir(dir, len(test.Attempts)))
		for j := range test.Attempts {
			err = errors.Join(err, test.Attempts[j].copyTo(attemptDir(dir, j)))
		}
		if err != nil {
			return Result{}, fmt.Errorf("cannot copy the run of %q: %w", test.Name, err)
		}
	}
	return all.Result, all.write()
}

// copyTo copies the test's run, unless that was left behind on the shard's machine.
func (t *TestResult) copyTo(dir string) error {
	from := t.RunDir
	t.moveTo(dir)
	if _, err := os.Stat(from); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return os.CopyFS(dir, os.DirFS(from))
}

// join undoes the dealing of the tests to the shards, which are in their order.
func join(shards []stored) stored {
	all := shards[0]
	all.Shard, all.Shards = 1, 1
	all.Result = Result{Tests: []TestResult{}, title: all.Title, started: all.Started}
	for round := range shards[0].Tests {
		for _, s := range shards {
			if round < len(s.Tests) {
				all.Tests = append(all.Tests, s.Tests[round])
			}
		}
	}
	all.total()
	all.Status, all.Reason, all.Seconds = history.Success, all.Tally(), 0
	severity := []history.Status{history.Success, history.Failed, history.Stopped, history.Errored}
	for _, s := range shards {
		all.Seconds = max(all.Seconds, s.Seconds)
		if slices.Index(severity, s.Status) <= slices.Index(severity, all.Status) {
			continue
		}
		if all.Status = s.Status; s.Status != history.Failed {
			all.Reason = fmt.Sprintf("shard %d/%d: %s", s.Shard, s.Shards, s.Reason)
		}
	}
	return all
}
