package history

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/history/disk"
)

// leave makes a run with a step's frame and the given files, and returns its folder.
func leave(t *testing.T, dir string, status Status, files ...string) string {
	t.Helper()
	folder, err := Create(dir, Run{Task: "buy a mug"})
	if err != nil {
		t.Fatal(err)
	}
	_, err = folder.SaveFrame([]byte("picture"))
	for _, name := range append(files, ReportFile) {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
	}
	if err = errors.Join(err, folder.Finish(Result{Status: status})); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestOnlyFinishedRunsWithNothingElseInThemCanBeDeleted(t *testing.T) {
	parent := t.TempDir()
	tests, liveTests, fill := NewDir(parent), NewDir(parent), NewDir(parent)
	leave(t, filepath.Join(tests, "tests", "001-cart"), Failed, "actual.jpg", "../../"+ReportFile)
	leave(t, filepath.Join(liveTests, "tests", "001-cart"), Success)
	leave(t, filepath.Join(fill, "runs", "1"), Success, "../../"+ReportFile, "../../journal.jsonl")
	wantKept := map[string]string{
		tests: "", liveTests: "not finished", fill: "journal.jsonl",
		leave(t, NewDir(parent), Success, AnimationFile, "downloads/run.json"): "",
		leave(t, NewDir(parent), Running):                                      "not finished",
		leave(t, NewDir(parent), Success, "notes.txt"):                         "notes.txt",
	}
	leave(t, filepath.Join(parent, "renamed-to-keep"), Success)
	_ = os.Symlink(leave(t, t.TempDir(), Success), NewDir(parent)) // Windows may not allow it.

	old, err := OldRuns(parent, time.Now().Add(time.Hour))
	if err != nil || len(old) != len(wantKept) {
		t.Fatalf("listed %+v, error %v", old, err)
	}
	for _, run := range old {
		want := wantKept[run.Dir]
		err := run.Delete()
		_, gone := os.Stat(run.Dir)
		if !strings.Contains(run.Keep, want) || (err == nil) != (want == "") || (gone != nil) != (want == "") {
			t.Errorf("%+v: error %v, want it kept for %q", run, err, want)
		}
	}
}

func TestARunThatIsRecentOrChangesMeanwhileStays(t *testing.T) {
	parent := t.TempDir()
	dir := leave(t, NewDir(parent), Success)
	if old, err := OldRuns(parent, time.Now().Add(-time.Hour)); err != nil || len(old) > 0 {
		t.Errorf("listed %+v, error %v", old, err)
	}
	old, err := OldRuns(parent, time.Now().Add(time.Hour))
	if err = errors.Join(err, os.WriteFile(filepath.Join(dir, AnimationFile), []byte("new"), 0o600)); err != nil {
		t.Fatal(err)
	}
	if old[0].Delete() == nil {
		t.Error("the run was deleted")
	}
}

func TestAKilledRunCanBeDeletedAndALiveOneCannot(t *testing.T) {
	for _, inside := range []string{".", "tests/001-cart"} {
		parent := t.TempDir()
		live, killed := NewDir(parent), NewDir(parent)
		folder, err := Create(filepath.Join(live, inside), Run{})
		if err != nil {
			t.Fatal(err)
		}
		// A kill leaves the same files, and no lock on them.
		copied := filepath.Join(killed, inside)
		run, err := os.ReadFile(filepath.Join(folder.Dir(), runFile))
		err = errors.Join(err, os.MkdirAll(copied, 0o700), disk.Save(filepath.Join(copied, runFile), run), disk.Save(filepath.Join(copied, lockFile), nil))
		old, listErr := OldRuns(parent, time.Now().Add(time.Hour))
		if err = errors.Join(err, listErr); err != nil || len(old) != 2 {
			t.Fatalf("listed %+v, error %v", old, err)
		}
		for _, run := range old {
			if err := run.Delete(); (err == nil) != (run.Dir == killed) {
				t.Errorf("%+v: error %v", run, err)
			}
		}
		if err := folder.Finish(Result{Status: Success}); err != nil {
			t.Fatal(err)
		}
		if _, err := os.Stat(filepath.Join(folder.Dir(), lockFile)); err == nil {
			t.Error("a finished run still has its lock file")
		}
	}
}
