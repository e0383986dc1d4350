package fill

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/poll"
)

const (
	filesDir = "files"
	// filePatience is how long a site may take to begin a download, as when it first makes the file.
	filePatience = 30 * time.Second
)

func filesOf(steps []step) (count int) {
	for _, s := range steps {
		count += s.Files
	}
	return count
}

// noteFiles puts the downloads that no step accounts for down to the last one that acted.
func (w *worker) noteFiles(ctx context.Context) error {
	t := w.attempt
	paths, _ := w.browser.Downloads(ctx) // One that is not whole counts for nothing.
	for i := len(t.steps) - 1; i >= 0 && len(paths) > t.fetched; i-- {
		if !t.steps[i].has(action.Looks | action.Pointing) {
			t.steps[i].Files, t.fetched = t.steps[i].Files+len(paths)-t.fetched, len(paths)
		}
	}
	return context.Cause(ctx)
}

// awaitFiles follows a replayed step, and waits for as many files as it brought when it was learned.
func (w *worker) awaitFiles(ctx context.Context, s step) error {
	t := w.attempt
	if sent := t.lastSend(); s.Files == 0 || sent != nil && turnedDown(sent.reply) {
		return nil
	}
	t.steps[len(t.steps)-1].Files = 0
	var lost string
	came, err := poll.Until(ctx, cmp.Or(10*w.job.patience, filePatience), longestPause, func() (bool, error) {
		err := w.noteFiles(ctx)
		lost = w.browser.LostDownload()
		return lost != "" || t.steps[len(t.steps)-1].Files >= s.Files, err
	})
	if err == nil && (!came || lost != "") {
		return engine.Refuse("%s", cmp.Or(lost, "no download came of it"))
	}
	return err
}

// keepFiles moves the row's downloads beside the results, and returns their paths from there.
func (w *worker) keepFiles(ctx context.Context) (files []string, err error) {
	paths, err := w.form.KeepFiles(ctx, filepath.Join(w.journal.Dir(), filesDir), w.keyText())
	for _, path := range paths {
		files = append(files, filesDir+"/"+filepath.Base(path))
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.result.Downloads = append(w.result.Downloads, paths...)
	return files, err
}

// keyText is what the row is known by: its key, the cells that its record was found by, or its first.
func (w *worker) keyText() string {
	t := w.attempt
	columns := t.choice.Key
	if w.job.Sheet.Column(w.job.Ledger.Key) >= 0 {
		columns = []string{w.job.Ledger.Key}
	} else if len(columns) == 0 {
		columns = w.job.Sheet.Columns[:1]
	}
	var cells []string
	for _, column := range columns {
		cells = append(cells, w.cell(column))
	}
	return cmp.Or(strings.Trim(oneLine(strings.Join(cells, " ")), ". "), fmt.Sprint("line ", t.row.Line))
}
