package journal

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/history/disk"
)

// RowResult is what has become of a row of the sheet, in all runs so far.
type RowResult struct {
	Line int
	// Cells are as they were written.
	Cells     []string
	Status    Status
	Reason    string
	Collected []string
	Values    []Value
	Changes   []Change
	// Files are relative to the results, with forward slashes.
	Files []string
	// Needs has the kinds of Resend without which no run sends the row. Unknown is never among them.
	Needs Resend
	// GoesOn is set if the next run takes the row up at the page where it stopped, and GoesOnRetry if one with Retry does.
	GoesOn, GoesOnRetry bool
}

// ReadResults gives each row of the results in dir, in the sheet's order. It takes no lock.
func ReadResults(dir string, each func(RowResult)) error {
	name := journalFile
	if !exists(filepath.Join(dir, name)) {
		name = dryJournalFile
	}
	j, err := readLog(dir, name)
	if err != nil {
		return err
	}
	defer j.file.Close()
	for r := range j.results(&err) {
		each(RowResult{
			Line: r.line, Cells: r.cells, Status: r.Status, Reason: r.Reason,
			Collected: r.Collected, Values: r.Values, Changes: r.Changes, Files: r.Files, Needs: r.needs,
			GoesOn: r.Progress.continues(Options{}), GoesOnRetry: r.Progress.continues(Options{Retry: true}),
		})
	}
	return err
}

// readLog opens a journal that has a whole copy of its sheet. The caller closes its file.
func readLog(dir, name string) (*logFile, error) {
	j, err := openLog(filepath.Join(dir, name), dir, os.O_RDONLY, nil)
	if err == nil && j.sheet == nil {
		return nil, errors.Join(engine.BadInput(fmt.Errorf("the fill in %s ended before its first row; run it again", dir)), j.file.Close())
	}
	return j, err
}

// needs says what it takes to send a row that has these marks, and this as its own last attempt.
func (m marks) needs(own attemptRecord) Resend {
	if own.Status.IsComplete() || own.Status == Unknown || m.SentAs == Unknown || m.SentAs == Pending {
		return Resend{}
	}
	isAddedLine := own.Status == Pending && strings.HasPrefix(own.Reason, heldWithGroup)
	return Resend{Duplicates: m.Repeats != 0 || m.SentAs == Saved, Edited: m.isEdit() || isAddedLine}
}

// SetAside renames the folder of a fill that is not running, and returns its new path. The next fill in
// dir is then as one with another --out: it does lookups and updates again, and knows by the ledgers what was added.
func SetAside(dir, stateDir string) (string, error) {
	f, err := openFinished(dir)
	if err != nil {
		return "", err
	}
	f.close() // Windows renames no folder in which a file is open.
	// A fill that is older than the ledgers gets its own when its form is opened, which finds it only under this name.
	op := opening{options: Options{StateDir: stateDir, URL: f.url}}
	if err := op.openForm(); err != nil {
		return "", err
	}
	if op.form == nil {
		return "", fmt.Errorf("%s is all that knows which rows were sent, since the state folder cannot be written", dir)
	}
	op.form.index.Close()
	aside := filepath.Join(filepath.Dir(dir), time.Now().Format("earlier-2006-01-02-150405.000"))
	return aside, disk.Rename(dir, aside)
}
