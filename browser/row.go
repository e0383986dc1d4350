package browser

import (
	"context"
	"errors"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/form"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/internal/traffic"
)

type (
	// Write is a request that may change a site, and has not left yet.
	Write = traffic.HeldWrite
	// Blocked is a write that a dry run has kept from leaving.
	Blocked = traffic.Blocked
	// Reply is what came of a submit. It is not for a model.
	Reply = form.Reply
	// Receipt is the part of a Reply that the network gave.
	Receipt = traffic.Receipt
	// Line is one block of a page's text, with secrets redacted.
	Line = form.Line
	// Tone is how a page presents a line.
	Tone = form.Tone
)

// The tones.
const (
	Plain   = form.Plain
	Heading = form.Heading
	Message = form.Message
	Error   = form.Error
)

// Row is one record of a user's data on its way into a site. It lasts until the next NewRow, and
// its methods are called one at a time with the Browser's.
type Row struct {
	browser *Browser
	// submit is the latest that was marked.
	submit *Submit
}

// Submit is an action of a Row that may send it. It lasts until the next is marked.
type Submit struct{ row *Row }

var errSuperseded = errors.New("a later row or submit has begun")

// NewRow forgets what has been entered, written, downloaded and not yet told. From now on each write that is an
// action's work or carries the row's values is held until permit returns; false fails it unsent.
//
// permit runs on a goroutine of its own and under no lock, for one write at a time, and the browser's
// time limits stand still meanwhile. A write from a form that ReadBack would fault is failed without
// asking, and Reply says why.
func (b *Browser) NewRow(permit func(Write) bool) *Row {
	b.screen.DropCrops()
	b.forms.Reset()
	b.controls.Cells = nil
	b.traffic.Downloads.Reset()
	b.traffic.Writes.Reset(func(w Write) (allowed bool, faults []string) {
		if w.Carries && !w.DuringEntry {
			faults = b.forms.Faults()
		}
		return len(faults) == 0 && permit(w), faults
	})
	b.window.TakeNews()
	b.row = &Row{browser: b}
	return b.row
}

// SetCells gives the values that entries are made of, with dates as 2024-12-31. They tell which day an
// entry such as 03/04/2024 means.
func (r *Row) SetCells(cells []string) { r.browser.controls.Cells = cells }

// Enter is Do for an action whose value is of the row. A text is typed as it stands, with no secret
// for a {{NAME}}, and the value is kept for ReadBack.
func (r *Row) Enter(ctx context.Context, a action.Action) error {
	switch {
	case r != r.browser.row:
		return errSuperseded
	case !action.Has(a, action.Enters):
		return page.Refuse("%s enters no value", a.Type())
	}
	_, err := r.browser.do(ctx, a, true)
	return err
}

// FieldName returns what the page calls the target of an action, or "" if it does not say.
func (r *Row) FieldName(ctx context.Context, a action.Action) string {
	return r.browser.forms.FieldName(ctx, a)
}

// FieldValue returns what the target of an action holds: its text, its choice, or yes or no.
func (r *Row) FieldValue(ctx context.Context, a action.Action) string {
	held, _ := r.browser.forms.FieldValue(ctx, a) // A page that cannot answer gives no text.
	return held.String()
}

// EnteredPassword reports whether Do has typed a secret, or into a password field, since the last
// submit settled. Unlike other methods, it may be called from the permit.
func (r *Row) EnteredPassword() bool { return r.browser.forms.EnteredPassword() }

// ReadBack waits for the last action's work, and describes each value of Enter that its form no
// longer holds as it was entered. A form that has been sent and left is not read.
func (r *Row) ReadBack(ctx context.Context) (faults []string, err error) {
	if r != r.browser.row {
		return nil, errSuperseded
	}
	return r.browser.forms.ReadBack(ctx)
}

// BlockWrites is for a dry run. Until it is turned off, in this row or a later one, only GETs and GraphQL
// queries leave, and no message to a page's WebSocket that carries the row. What is blocked is no failed submit.
func (r *Row) BlockWrites(on bool) { r.browser.traffic.Writes.Block(on) }

// TakeBlocked returns the writes that BlockWrites has stopped since the last call.
func (r *Row) TakeBlocked() []Blocked { return r.browser.traffic.Writes.TakeBlocked() }

// AnswerBlocked has the browser itself answer what BlockWrites stops with an HTTP status, in place of dropping it.
func (r *Row) AnswerBlocked(status int) { r.browser.traffic.Writes.AnswerBlocked(status) }

// MayResend reports whether a permitted write has left that Chrome could have sent twice: it has
// no proxy of ours, and does not open the page that closes idle connections. The user should be warned.
func (r *Row) MayResend() bool { return r.browser.traffic.Writes.MayResend() }

// Receipt is the last word on what has been sent since the latest mark, with the writes that came late.
func (r *Row) Receipt() Receipt { return r.browser.traffic.Writes.Receipt(true) }

// MarkSubmit notes the page's text just before an action that may submit. Behind a dialog, the text
// from before that dialog stands.
func (r *Row) MarkSubmit(ctx context.Context) (*Submit, error) {
	if r != r.browser.row {
		return nil, errSuperseded
	}
	r.submit = &Submit{r}
	return r.submit, r.browser.forms.MarkSubmit(ctx)
}

// Reply waits for the answer to what has been sent since the mark, and says what came of it.
func (s *Submit) Reply(ctx context.Context) (Reply, error) {
	if r := s.row; r != r.browser.row || s != r.submit {
		return Reply{}, errSuperseded
	}
	return s.row.browser.forms.Reply(ctx)
}
