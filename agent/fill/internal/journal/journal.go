// Package journal remembers what became of each row of a sheet, so that a fill can be resumed and
// no row is sent twice. Its folder holds an append-only file of records, and the results derived from that.
package journal

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/gofrs/flock"

	"github.com/fovea-agent/fovea/agent/fill/advice"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/disk"
)

// cutOff is the reason of a row until its answer is recorded.
const cutOff = "it was sent, and the run ended before the site's answer"

// Journal is the locked folder of a fill.
type Journal struct {
	dir    string
	lock   *flock.Flock
	dryRun bool
	todo   []sheet.Row
	notes  []string
	// taken has the rows of todo by their numbers.
	taken map[int]takenRow
	// leftOut counts the rows that were selected, are not saved, and are not in todo either.
	leftOut int

	mu     sync.Mutex
	log    *logFile
	ledger *ledger
	// earlierUndo has what the rows of this run began with.
	earlierUndo map[rowID][]Value
	// progress has the rows in hand of which something has left, and those to go on with, by their numbers.
	progress map[int]Progress
}

type takenRow struct {
	id rowID
	// inDoubt means that an earlier run left the row Unknown.
	inDoubt bool
}

// Outcome is how an attempt at a row ended.
type Outcome struct {
	// Status is Pending, also after Sending, if the site is known not to have taken the row.
	Status    Status
	Reason    string
	Collected []string
	// Values go into the results' columns of their names.
	Values []Value
	// Files are the row's downloads, relative to Dir.
	Files []string
	// LacksFile is set for a row that is Saved, and so never sent again, without the download that was to follow.
	LacksFile bool
	// Changes are those of an existing record, which a dry run only plans.
	Changes []Change
	// Undo is the row that takes them back, if any may have been stored.
	Undo []Value
	// Picture is a JPEG, or nil.
	Picture    []byte
	ModelCalls int
	Usage      history.Usage
	// Run is the folder, relative to Dir, of a run that did the row, and Step the row's first step in it.
	Run  string
	Step int
}

// Value is a text that was read from the site.
type Value struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

func newJournal(dir string, j *logFile, c *matching, o Options) *Journal {
	l := &Journal{dir: dir, dryRun: o.DryRun, log: j, taken: map[int]takenRow{}, earlierUndo: map[rowID][]Value{}, progress: map[int]Progress{}}
	if o.Settles {
		l.takeUnknown(c, o)
		return l
	}
	var unknown, refused, missing, unsure, edited, repeated, copied, busy, fileless sample
	saved, done := 0, 0
	for i, row := range c.sheet.Rows {
		who := c.rows[i]
		if who.Shard != o.Shard.Index || !o.Rows.holds(row.Number) {
			continue
		}
		switch status := j.states[who.id].status; {
		case status == Saved:
			if saved++; j.states[who.id].lacksFile {
				fileless.add("line %d", row.Line)
			}
		case status.IsComplete():
			done++
		case who.SentAs == Saved:
			copied.add("line %d from %s", row.Line, who.SentFrom)
		case who.SentAs == Pending:
			busy.add("line %d from %s", row.Line, who.SentFrom)
		case status == Unknown && !o.DryRun && j.states[who.id].progress.continues(o):
			l.take(row, who.id, j.states[who.id].progress)
		case status == Unknown && !o.Resend.Unknown, who.SentAs == Unknown:
			unknown.add("line %d", row.Line)
		case (status == Failed || status == Rejected) && !o.Retry:
			refused.add("line %d", row.Line)
		case status == NotFound && !o.Retry:
			missing.add("line %d", row.Line)
		case status != Unknown && who.Repeats != 0 && !o.Resend.Duplicates:
			repeated.add("line %d repeats line %d", row.Line, who.Repeats)
		case who.isEdit() && !o.Resend.Edited && c.key < 0:
			unsure.add("line %d", row.Line)
		case who.isEdit() && !o.Resend.Edited:
			edited.add("line %d", row.Line)
		default:
			l.take(row, who.id, nil)
		}
	}
	if saved > 0 {
		l.notes = append(l.notes, fmt.Sprintf("Skipping %s that an earlier run saved.", english.Plural(saved, "row", "")))
	}
	if done > 0 {
		l.notes = append(l.notes, fmt.Sprintf("Skipping %s that an earlier run did with nothing to send. %s.", english.Plural(done, "row", ""), advice.RedoDone))
	}
	if copied.count > 0 {
		l.notes = append(l.notes, fmt.Sprintf("Skipping %s that an earlier fill has saved already: %s. %s.",
			english.Plural(copied.count, "row", ""), copied, advice.ResendCopies))
	}
	l.leaveOut(fileless, "The download is missing of %s that the site has saved: %s. No run sends such rows again, so fetch it by hand or with a fill that only downloads.")
	l.leaveOut(unknown, "Holding back %s that the site may or may not have: %s. "+string(advice.SettleRows)+".")
	l.leaveOut(refused, "Skipping %s that failed or that the site rejected: %s. "+string(advice.RetryRows)+".")
	l.leaveOut(missing, "Skipping %s whose record was not found: %s. "+string(advice.RetryRows)+".")
	l.leaveOut(repeated, "Holding back %s equal to an earlier one: %s. "+string(advice.ResendRepeats)+".")
	l.leaveOut(busy, "Holding back %s that another fill is sending just now: %s. Run this again when that has ended.")
	l.leaveOut(unsure, "Holding back %s: %s. Rows that were sent have left the sheet, so fovea cannot tell a new row from an edit; "+string(advice.KeyOrResendAll)+".")
	l.leaveOut(edited, "Holding back %s that may have been sent in another form: %s. "+string(advice.ResendEdits)+".")
	return l
}

// take adds a row to Todo. from is nil unless it goes on from an earlier run's stages.
func (l *Journal) take(row sheet.Row, id rowID, from *Progress) {
	l.todo, l.taken[row.Number] = append(l.todo, row), takenRow{id, l.log.states[id].status == Unknown}
	if from != nil {
		l.progress[row.Number] = *from
	}
}

func (l *Journal) leaveOut(rows sample, note string) {
	if l.leftOut += rows.count; rows.count > 0 {
		l.notes = append(l.notes, fmt.Sprintf(note, english.Plural(rows.count, "row", ""), rows))
	}
}

// Dir returns the folder's absolute path.
func (l *Journal) Dir() string { return l.dir }

// Todo returns the rows that this run is to send, in the sheet's order.
func (l *Journal) Todo() []sheet.Row { return l.todo }

// Notes says in a few sentences which of the selected rows are not in Todo, and why.
func (l *Journal) Notes() []string { return l.notes }

// Finish records how the attempt at a row of Todo ended. A row that is Saved and LacksFile may be finished
// once more, as Saved. It is safe for concurrent use.
func (l *Journal) Finish(row sheet.Row, o Outcome) error {
	attempt := attemptRecord{
		Status: o.Status, Reason: o.Reason, Collected: o.Collected, ModelCalls: o.ModelCalls, Usage: o.Usage,
		Values: o.Values, Changes: o.Changes, Undo: o.Undo, Files: o.Files, LacksFile: o.LacksFile, Run: o.Run, Step: o.Step,
	}
	attempt.rebase(l.dir, l.log.home)
	l.keepStages(row, &attempt)
	if l.taken[row.Number].inDoubt && (attempt.Status == Pending || attempt.Status == Failed || attempt.Status == NotFound) {
		attempt.Status, attempt.Reason = Unknown, joinReasons("an earlier run sent it and saw no answer, and this one did not send it", o.Reason)
	}
	return l.record(row, attempt, o.Picture)
}

// record gives an attempt to a row, or to each row of a group in one write. picture may be nil.
func (l *Journal) record(row sheet.Row, attempt attemptRecord, picture []byte) error {
	var attempts []attemptRecord
	var pictureErr error // A picture that cannot be written must not cost the record that the row is saved.
	for _, member := range row.Members() {
		taken, isTaken := l.taken[member.Number]
		if !isTaken || !attempt.Status.isValid() {
			return fmt.Errorf("the row on line %d cannot become %q in this run", member.Line, attempt.Status)
		}
		own := attempt
		if own.ID = taken.id; l.dryRun && !taken.inDoubt && own.Status.mayBeOnSite() {
			own.Status, own.Reason = Pending, "a dry run sends nothing"
		}
		if len(picture) > 0 && pictureErr == nil {
			if pictureErr = savePicture(l.log.home, taken.id, picture); pictureErr == nil {
				own.Picture = taken.id.picture()
			}
		}
		attempts = append(attempts, own)
		attempt.ModelCalls, attempt.Usage = 0, history.Usage{} // The first row has paid.
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	records := make([]record, len(attempts))
	for i := range attempts {
		last := l.log.states[attempts[i].ID]
		if last.status == Saved && (!last.lacksFile || attempts[i].Status != Saved) {
			return fmt.Errorf("the row on line %d is saved already", row.Line)
		}
		var err error
		if attempts[i].Undo, err = l.withEarlierUndo(attempts[i].ID, attempts[i].Undo); err != nil {
			return err
		}
		attempts[i].Turn, attempts[i].Time = last.turn+1, time.Now().Truncate(time.Millisecond)
		records[i].Attempt = &attempts[i]
	}
	return cmp.Or(l.commit(records...), pictureErr)
}

// SetUpdates records whether the fill changes existing records. Fills in other folders may then send
// the same rows. It is safe for concurrent use.
func (l *Journal) SetUpdates(updates bool) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.log.updates == updates {
		return nil
	}
	return l.commit(record{Updates: &updates})
}

func (l *Journal) commit(records ...record) error {
	for _, r := range records {
		l.log.add(r)
	}
	if err := l.log.commit(); err != nil {
		return err
	}
	return l.ledger.follow(l.log)
}

func savePicture(home string, id rowID, jpeg []byte) error {
	path := filepath.Join(home, filepath.FromSlash(id.picture()))
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return fmt.Errorf("cannot save a row's picture: %w", err)
	}
	return disk.Replace(path, func(w io.Writer) error {
		_, err := w.Write(jpeg)
		return err
	})
}

// Close writes the results and the report, and releases the folder. The counts are right even if
// it returns an error for a file that could not be written.
func (l *Journal) Close() (Tally, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	defer l.lock.Close()
	defer l.ledger.close()
	j := l.log
	defer j.file.Close()
	if j.broken != nil {
		// Only the disk knows which of the last records it took.
		var err error
		if j, err = openLog(j.file.Name(), j.home, os.O_RDONLY, nil); err != nil {
			return Tally{}, err
		}
		defer j.file.Close()
	}
	tally, err := publish(j)
	tally.Unsaved = l.leftOut
	for _, taken := range l.taken {
		if s := j.states[taken.id]; !s.status.IsComplete() || s.lacksFile {
			tally.Unsaved++
		}
	}
	return tally, err
}
