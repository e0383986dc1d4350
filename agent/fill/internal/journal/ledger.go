package journal

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/gofrs/flock"

	"github.com/fovea-agent/fovea/agent/fill/advice"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/history/disk"
)

// The endings of a ledger's files. While its fill runs, it holds the lock, and the rows that it is
// to send are listed.
const (
	ledgerEnding = ".jsonl"
	todoEnding   = ".todo"
	lockEnding   = ".lock"
)

// ledger is what the state folder keeps of a journal, for the fills in other folders: the same
// records, with hashes for the cells and no more of an attempt than its status and references.
// The nil ledger keeps nothing.
type ledger struct {
	log *logFile
	// base is the path of its files without their endings.
	base string
	// followed is how many bytes of the journal it has.
	followed int64
	running  *flock.Flock
}

// openLedger opens the ledger of a journal, which it may lag behind until follow is called.
func openLedger(base string, j *logFile) (*ledger, error) {
	log, err := openLog(base+ledgerEnding, "", os.O_RDWR|os.O_CREATE, nil)
	if err != nil {
		return nil, err
	}
	l := &ledger{log: log, base: base}
	if log.lines > j.lines {
		err = engine.BadInput(fmt.Errorf("%s lacks records that it once had, as an old copy would; %s, "+
			"and the rows that were sent are known there", j.file.Name(), advice.NewFolder))
	} else {
		err = log.begin("")
	}
	if err != nil {
		return nil, errors.Join(err, log.file.Close())
	}
	if log.lines == j.lines {
		l.followed = j.size
	}
	return l, nil
}

// follow copies the records that the journal has committed since the last call.
func (l *ledger) follow(j *logFile) error {
	if l == nil {
		return nil
	}
	known := 0
	if l.followed == 0 {
		known = l.log.lines
	}
	for r, err := range j.records(l.followed) {
		if err != nil {
			return l.log.fail(err)
		}
		if known--; known >= 0 {
			continue
		}
		switch {
		case r.Sheet != nil:
			r.Sheet.Task = ""
		case r.Row != nil:
			r.Row.Hashes, r.Row.Cells, r.Row.Written, r.Row.Numbers = hashCells(r.Row.Cells), nil, nil, nil
		case r.Attempt != nil:
			a := r.Attempt
			r.Attempt = &attemptRecord{ID: a.ID, Turn: a.Turn, Time: a.Time, Status: a.Status, Collected: a.Collected}
		}
		l.log.add(r)
	}
	l.followed = j.size
	return l.log.commit()
}

// reserve keeps other runs from sending these rows until close, or the end of the process.
func (l *ledger) reserve(rows map[int]takenRow) error {
	if l == nil {
		return nil
	}
	l.running = flock.New(l.base + lockEnding)
	if err := l.running.Lock(); err != nil {
		return fmt.Errorf("cannot lock the ledger: %w", err)
	}
	var ids []byte
	for _, row := range rows {
		ids = append(ids, row.id[:]...)
	}
	return disk.Save(l.base+todoEnding, ids)
}

// reserved returns the rows that the fill of a ledger is about to send, if it is running.
func reserved(base string) (map[rowID]bool, error) {
	ids, err := os.ReadFile(base + todoEnding)
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	probe := flock.New(base + lockEnding)
	defer probe.Close()
	hasEnded, lockErr := probe.TryLock()
	if err = errors.Join(err, lockErr); err != nil || hasEnded {
		return nil, err
	}
	rows := map[rowID]bool{}
	for id := range slices.Chunk(ids, len(rowID{})) {
		rows[rowID(id)] = true
	}
	return rows, nil
}

// close has no error to tell: the records are committed, and a list without its lock reserves nothing.
func (l *ledger) close() {
	if l == nil {
		return
	}
	l.log.file.Close()
	if l.running != nil {
		_ = os.Remove(l.base + todoEnding)
		l.running.Close()
	}
}
