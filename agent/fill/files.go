package fill

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/browser/poll"
	"github.com/fovea-agent/fovea/browser/slot"
)

const (
	filesDir = "files"
	// filePatience is how long a site may take to begin a download, as when it first makes the file.
	filePatience = 30 * time.Second
)

// attachmentVariable stands for the name of a record's file in a step's target.
const attachmentVariable = "file name"

var (
	fileName = regexp.MustCompile(`^(.+)(\.\pL[\pL\d]{1,4})$`)
	serial   = regexp.MustCompile(`[\pL\d]*\d[\pL\d]*`)
)

// learnAttachment returns the Attachment of one of the model's steps, or "".
func (w *worker) learnAttachment(s step) string {
	t := w.attempt
	if t.record == nil || !is[action.Click](s) || s.Picks != nil {
		return ""
	}
	chosenBy := []string{w.job.Task}
	for i, column := range w.job.Sheet.Columns {
		if column != t.record.key.Column {
			chosenBy = append(chosenBy, t.row.Cells[i])
		}
	}
	t.attachment = s.Recorded.Target().Words
	return filePattern(t.attachment, strings.Join(chosenBy, " "))
}

// filePattern returns a file's name without the ids and numbers that are one record's own, or "" if it has
// none. Those that are in chosenBy tell which of the record's files is meant, and stay.
func filePattern(name, chosenBy string) string {
	parts := fileName.FindStringSubmatch(name)
	if parts == nil || len(slot.Names(name)) > 0 {
		return ""
	}
	stem := serial.ReplaceAllStringFunc(parts[1], func(word string) string {
		if holdsAll(wordsOf(chosenBy), wordsOf(word)) {
			return word
		}
		return place.AnyText
	})
	if stem == parts[1] {
		return ""
	}
	return stem + parts[2]
}

// findAttachment comes before a step is replayed, and waits for the open record to show one such file.
func (r *replayer) findAttachment(ctx context.Context, s step) error {
	if s.Attachment == "" {
		return nil
	}
	var names []string
	_, err := poll.Until(ctx, cmp.Or(r.job.patience, replay.DefaultPatience), longestPause, func() (bool, error) {
		page, err := r.browser.Read(ctx)
		if err != nil {
			return false, ctx.Err()
		}
		for _, line := range page.Lines {
			if !line.Dimmed && place.Matches(s.Attachment, line.Text) && !slices.Contains(names, line.Text) {
				names = append(names, line.Text)
			}
		}
		return len(names) > 0, nil
	})
	switch {
	case err != nil:
		return err
	case len(names) != 1:
		return &engine.Handover{Reason: fmt.Sprintf("the record has %d files that are named as the first row's was", len(names))}
	}
	r.attempt.attachment = names[0]
	return nil
}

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
