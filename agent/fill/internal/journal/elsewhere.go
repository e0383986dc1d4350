package journal

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/internal/engine"
)

// sending is what something other than the folder's own journal knows of a row.
type sending struct {
	// SentFrom names the sheet, and SentAs is Saved, Unknown, or Pending if its fill is about to send the row.
	SentFrom  string   `json:"sent_from,omitempty"`
	SentAs    Status   `json:"sent_as,omitempty"`
	Collected []string `json:"collected,omitempty"`
}

// markSent notes that the row was sent, unless as much is known of it, or the user asks to send it again.
func (op *opening) markSent(c *matching, i int, news sending) {
	who, o := &c.rows[i], op.options
	own, _ := op.past.stateOf(who.id)
	isAskedFor := o.Rows.holds(c.sheet.Rows[i].Number) && (o.Resend.Duplicates || o.Resend.Unknown && news.SentAs == Unknown)
	certainty := func(s Status) int { return slices.Index([]Status{Unknown, Saved}, s) }
	isNews := who.SentAs == "" && !own.status.mayBeOnSite() || certainty(news.SentAs) > max(certainty(who.SentAs), certainty(own.status))
	isOverruled := own.isSettled && news.SentAs == Unknown
	if isNews && !isAskedFor && !isOverruled && who.Shard == o.Shard.Index {
		who.sending = news
	}
}

// markReported takes the word of results that are given as the sheet.
func (op *opening) markReported(c *matching) error {
	beside := startPageOf(filepath.Join(filepath.Dir(c.sheet.Path), journalFile))
	for i, row := range c.sheet.Rows {
		switch status := reported(row); {
		case status != "" && !status.isValid():
			return engine.BadInput(fmt.Errorf("line %d has the %s %.40q, so fovea cannot tell whether it was sent; write saved, or empty the cell",
				row.Line, sheet.StatusColumn, status))
		case !status.mayBeOnSite():
			continue
		case beside != "" && formAddress(beside) != formAddress(op.options.URL):
			return engine.BadInput(fmt.Errorf("%s tells what became of its rows at %s; give that --url, "+
				"or for another form delete its fovea_ columns in a copy", c.sheet.Path, beside))
		}
		references := strings.FieldsFunc(row.Result.Collected, func(r rune) bool { return r == '\n' })
		op.markSent(c, i, sending{filepath.Base(c.sheet.Path), reported(row), references})
	}
	return nil
}

// reported is "" unless the sheet is the results of a fill.
func reported(row sheet.Row) Status {
	if row.Result == nil {
		return ""
	}
	return Status(row.Result.Status)
}

// markSentElsewhere finds the rows that fills in other folders have sent to the form, and their edits.
func (op *opening) markSentElsewhere(c *matching) error {
	if op.form == nil {
		return nil
	}
	values := []cellHash{fileValue(c.sheet.Path, !c.sheet.Workbook)}
	for column := range c.sheet.Columns {
		values = append(values, distinctValues(c.cells, column)...)
	}
	names, err := op.form.ledgersWith(values)
	for _, name := range names {
		isOwn := slices.ContainsFunc(op.past.logs, func(j *logFile) bool { return ledgerName(j) == name })
		if base := filepath.Join(op.form.dir, name); err == nil && !isOwn && exists(base+ledgerEnding) {
			err = op.consult(c, base)
		}
	}
	return err
}

// consult compares the sheet with one ledger.
func (op *opening) consult(c *matching, base string) (err error) {
	p := past{rows: map[rowID]*pastRow{}}
	// This is read first: once a fill reserves nothing, its ledger is complete.
	if p.reserved, err = reserved(base); err != nil {
		return fmt.Errorf("cannot tell whether another fill is running: %w", err)
	}
	j, err := p.open(base+ledgerEnding, "", os.O_RDONLY)
	if err != nil {
		return err
	}
	defer j.file.Close()
	if j.updates || j.sheet == nil {
		return nil
	}
	other := matchRows(c.hashedSheet, &p)
	isSavedAgain := stem(j.sheet.File) == stem(c.sheet.Path) && j.sheet.Workbook != c.sheet.Workbook
	if !other.overlaps && !isSavedAgain {
		return nil // It is another batch, whose rows may well look alike.
	}
	for i, who := range other.rows {
		switch mine := &c.rows[i]; {
		case who.wasSent():
			attempt, err := j.attempt(who.was.id)
			if err != nil {
				return err
			}
			if p.reserved[who.was.id] && attempt.Status != Saved {
				attempt.Status = Pending
			}
			op.markSent(c, i, sending{who.was.sheet.File, attempt.Status, attempt.Collected})
		case !mine.wasSent() && !mine.isEdit() && !op.options.Resend.Duplicates:
			mine.Edits = who.Edits
		}
	}
	return nil
}

// startPageOf reads only a journal's first line. It returns "" if there is none.
func startPageOf(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	var first record
	_ = json.NewDecoder(file).Decode(&first) // A journal that has not begun has sent nothing.
	return first.URL
}
