package journal

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/disk"
)

// summaryFile spares a list of many fills the reading of their journals. It may be deleted at any time.
const summaryFile = ".summary.json"

// Summary is a fill at a glance, over all its runs.
type Summary struct {
	Dir string `json:"-"`
	// Updated is when the journal last grew.
	Updated time.Time `json:"-"`
	// IsUnfinished is set if the results lag behind the journal: the fill is running, or was killed.
	IsUnfinished bool `json:"-"`

	File   string `json:"file"`
	IsUndo bool   `json:"undo"`
	URL    string `json:"url"`
	// Task is without the passwords that it was seen to hold.
	Task  string        `json:"task"`
	Key   string        `json:"key"`
	Group string        `json:"group"`
	Usage history.Usage `json:"usage"`
	// Tally names the files that are there.
	Tally Tally `json:"tally"`
	// Size is that of the journal which it sums up.
	Size int64 `json:"size"`
}

// Folders returns the default folders that have a journal, with those that were set aside.
func Folders(stateDir string) []string {
	root, _ := filepath.Abs(filepath.Join(stateDir, fillsDir))           // Without a working folder, none is found.
	found, _ := fs.Glob(os.DirFS(root), path.Join("*/*/*", journalFile)) // The pattern is sound.
	for i, journal := range found {
		found[i] = filepath.Join(root, filepath.Dir(journal))
	}
	return found
}

// Summarize reads the journal in dir only if that has changed since it was last summed up. It takes no lock.
func Summarize(dir string) (Summary, error) {
	journal, err := os.Stat(filepath.Join(dir, journalFile))
	if err != nil {
		return Summary{}, err
	}
	var s Summary
	kept, err := os.ReadFile(filepath.Join(dir, summaryFile))
	if err != nil || json.Unmarshal(kept, &s) != nil || s.Size != journal.Size() {
		if s, err = summarizeAnew(dir); err != nil {
			return s, err
		}
	}
	report, err := os.Stat(filepath.Join(dir, history.ReportFile))
	s.Dir, s.Updated, s.IsUnfinished = dir, journal.ModTime(), err != nil || report.ModTime().Before(journal.ModTime())
	t := &s.Tally
	for name, file := range map[string]*string{resultsFile: &t.Results, workbookFile: &t.Workbook, undoFile: &t.Undo, history.ReportFile: &t.Report} {
		if exists(filepath.Join(dir, name)) {
			*file = filepath.Join(dir, name)
		}
	}
	return s, nil
}

func summarizeAnew(dir string) (Summary, error) {
	j, err := readLog(dir, journalFile)
	if err != nil {
		return Summary{}, err
	}
	var t Tally
	lastRun := ""
	for r := range j.results(&err) {
		t.add(r.Status)
		lastRun = cmp.Or(r.Run, lastRun)
	}
	if err = errors.Join(err, j.file.Close()); err != nil {
		return Summary{}, err
	}
	return j.keepSummary(t, j.shownTask(lastRun)), nil
}

// keepSummary takes a Tally that names no files yet, since the folder may be moved.
func (j *logFile) keepSummary(t Tally, task string) Summary {
	s := Summary{
		File: j.sheet.File, IsUndo: j.sheet.Undoes != "", URL: j.url, Task: task, Key: j.sheet.Key, Group: j.sheet.Group,
		Usage: j.usage, Tally: t, Size: j.size,
	}
	if filepath.Base(j.file.Name()) == journalFile {
		_ = disk.ReplaceJSON(filepath.Join(j.home, summaryFile), s) // Without it, the journal is read again.
	}
	return s
}

// shownTask leaves out the passwords that the run in lastRun has typed.
func (j *logFile) shownTask(lastRun string) string {
	return history.HidePasswords(filepath.Join(j.home, lastRun), j.sheet.Task)
}
