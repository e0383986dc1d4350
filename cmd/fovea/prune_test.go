package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/report"
)

func (u *user) leaveRun(task string, age time.Duration) string {
	folder, err := history.Create(history.NewDir(u.path("state/fovea/runs")), history.Run{Task: task})
	must(u.t, err)
	must(u.t, folder.Finish(history.Result{Status: history.Success}))
	_, err = report.Write(folder.Dir())
	must(u.t, err)
	must(u.t, filepath.WalkDir(folder.Dir(), func(path string, _ fs.DirEntry, _ error) error {
		return os.Chtimes(path, time.Time{}, time.Now().Add(-age))
	}))
	return folder.Dir()
}

func TestPruneDeletesOldRunsOnlyAtTheUsersWord(t *testing.T) {
	t.Parallel()
	const day = 24 * time.Hour
	u := newUser(t)
	old, recent := u.leaveRun("an old task", 31*day), u.leaveRun("a recent task", 29*day)
	wantWords(t, u.run(exitBadInput, "prune", "--yes").stderr.String(), "--older-than")
	wantWords(t, u.run(exitBadInput, "prune", "--older-than", "30d").stderr.String(), "an old task", "kB", "add --yes")
	wantReport(t, old)
	wantWords(t, u.run(exitSuccess, "prune", "--older-than", "30d", "--yes").stdout.String(), "Deleted 1 run")
	wantReport(t, recent)
	if _, err := os.Stat(old); err == nil {
		t.Error("the old run is still there")
	}
}
