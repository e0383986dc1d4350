package journal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/advice"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

// Write is what a write is to its row.
type Write string

const (
	// FinalWrite completes the row.
	FinalWrite Write = "final"
	// StageWrite sends one of a form's pages, which another follows.
	StageWrite Write = "stage"
	// DraftWrite is an autosave, or may be.
	DraftWrite Write = "draft"
)

// Progress is how far an Unknown row has come in a form that takes it in several writes.
type Progress struct {
	// Stages counts the pages that the site has taken, and Columns are those that they held.
	Stages  int      `json:"stages,omitempty"`
	Columns []string `json:"columns,omitempty"`
	// Address is that of the next page, if it is this row's own, so that any browser can go on there.
	Address string `json:"address,omitempty"`
	// Unanswered is a write that has left since, or "".
	Unanswered Write `json:"unanswered,omitempty"`
	// Failed is set if the next page was turned down or could not be filled, and not only cut off.
	Failed bool `json:"failed,omitempty"`

	undo []Value
}

// continues reports whether a run goes on with the row from where it stopped.
func (p *Progress) continues(o Options) bool {
	return p != nil && p.Address != "" && (o.Resend.Unknown || p.Unanswered == "" && (!p.Failed || o.Retry))
}

// sent says what the site has of the row, or is "".
func (p Progress) sent() string {
	switch p.Stages {
	case 0:
		return ""
	case 1:
		return "sent in part: the site has taken page 1, with " + strings.Join(p.Columns, ", ")
	}
	return fmt.Sprintf("sent in part: the site has taken pages 1 to %d, with %s", p.Stages, strings.Join(p.Columns, ", "))
}

// advice tells the user what to do about an Unknown row.
func (p *Progress) advice() advice.Advice {
	switch {
	case p.continues(Options{}):
		return advice.RunGoesOn
	case p.continues(Options{Retry: true}):
		return advice.RetryGoesOn
	case p != nil && p.Stages > 0 && p.Unanswered == "":
		return advice.FinishOrUnsend
	}
	return advice.ResendUnknown
}

// Progress returns how far a row of Todo has come, with the stages of an earlier run that this one goes on from.
func (l *Journal) Progress(row sheet.Row) Progress {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.progress[row.Number]
}

func (l *Journal) setProgress(row sheet.Row, p Progress) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if p.Stages == 0 && p.Unanswered == "" {
		delete(l.progress, row.Number)
	} else {
		l.progress[row.Number] = p
	}
}

// Sending records on the disk that a row of Todo is about to be submitted. The row is Unknown
// until Finish. After an error it must not be submitted, and no later call succeeds.
// undo is the row that would take it back. It is safe for concurrent use.
func (l *Journal) Sending(row sheet.Row, undo ...Value) error {
	return l.SendingWrite(row, FinalWrite, undo...)
}

// SendingWrite is Sending for any of a row's writes.
func (l *Journal) SendingWrite(row sheet.Row, w Write, undo ...Value) error {
	p := l.Progress(row)
	p.Unanswered, p.Failed, p.undo = w, false, undo
	return l.recordProgress(row, p, cutOff)
}

// Advance records that the site has taken one more page of a row. Whatever follows, the row stays
// Unknown until it is complete, so that no run sends that page again. It is safe for concurrent use.
func (l *Journal) Advance(row sheet.Row, columns []string, address string) error {
	p := l.Progress(row)
	next := Progress{Stages: p.Stages + 1, Columns: slices.Clone(p.Columns), Address: address, undo: p.undo}
	for _, column := range columns {
		if !slices.Contains(next.Columns, column) {
			next.Columns = append(next.Columns, column)
		}
	}
	return l.recordProgress(row, next, "")
}

func (l *Journal) recordProgress(row sheet.Row, p Progress, reason string) error {
	l.setProgress(row, p)
	return l.record(row, attemptRecord{Status: Unknown, Reason: joinReasons(p.sent(), reason), Undo: p.undo, Progress: p.stored()}, nil)
}

// stored is nil for a form with one write, of which there is nothing to tell.
func (p Progress) stored() *Progress {
	if p.Stages == 0 && (p.Unanswered == "" || p.Unanswered == FinalWrite) {
		return nil
	}
	return &p
}

// keepStages makes an attempt that ends a row say what the site has of it already.
func (l *Journal) keepStages(row sheet.Row, attempt *attemptRecord) {
	p := l.Progress(row)
	switch {
	case attempt.Status.IsComplete(), p.Stages == 0 && attempt.Status != Unknown:
		p = Progress{}
	case attempt.Status == Rejected:
		p.Unanswered, attempt.Reason = "", "the next was turned down: "+attempt.Reason
	case attempt.Status != Unknown:
		p.Unanswered = ""
	}
	l.setProgress(row, Progress{})
	if p.Stages > 0 {
		if attempt.Undo == nil {
			attempt.Undo = p.undo
		}
		p.Failed = attempt.Status != Pending && attempt.Status != Unknown
		attempt.Status, attempt.Reason = Unknown, joinReasons(p.sent(), attempt.Reason)
	}
	attempt.Progress = p.stored()
}
