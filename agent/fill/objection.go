package fill

import (
	"errors"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/advice"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

// What the model may not do. It is refused once, and the row ends if it tries again.
var (
	errRevisit      = forbidden("that could send the row a second time", advice.GoOnOrEnd)
	errEnteredTwice = forbidden("this row has been sent, and is not entered twice", advice.End)
	errAltered      = forbidden("a value is never altered to get it accepted", advice.GiveUp)
	errMadeToFit    = forbidden("a value is never altered to make it fit", advice.Reshape)
	errSentAlready  = forbidden("this has been sent already, and is not sent twice", advice.End)
	errWithheld     = forbidden(advice.Withheld, advice.EndDryRun)
)

func forbidden(why string, instead advice.Order) error { return errors.New(why + string(instead)) }

// objection returns why the model may not make a step, or nil.
func (t *attempt) objection(s step) error {
	if s.has(action.Revisits) && slices.ContainsFunc(t.sends, func(sent *send) bool { return sent.hasCells && !sent.enters() }) {
		return errRevisit
	}
	if !s.enters() {
		return nil
	}
	for _, sent := range t.sends {
		for _, earlier := range t.steps[:sent.at+1] {
			switch {
			case !earlier.takesFrom(t.row) || !s.redoes(earlier, t.row):
			case !sent.reply.Held && earlier.isOnOtherPage(s, []step{sent.step}):
			case !sent.reply.Held:
				return errEnteredTwice
			case !s.keepsAllOf(earlier, t.row):
				return errAltered
			}
		}
	}
	for _, d := range t.rejected {
		if d.altered && d.sameTarget(s) && !s.keepsAllOf(d.step, t.row) {
			return errMadeToFit
		}
	}
	return nil
}

// object refuses an action of the model's, and ends the row if it has been told so before.
func (t *attempt) object(why error) error {
	if slices.ContainsFunc(t.objections, func(earlier error) bool { return errors.Is(earlier, why) }) {
		return &engine.Halt{Reason: advice.WithoutOrders(why.Error())}
	}
	t.objections = append(t.objections, why)
	if errors.As(why, new(misentry)) {
		return engine.Refuse("not sent, since the form does not hold the row: %v%s", why, advice.EnterAgain)
	}
	return engine.Refuse("%v", why)
}

// misentry is what the form holds wrongly.
type misentry []string

func (m misentry) Error() string { return strings.Join(m, "; ") }

func (m misentry) Is(target error) bool {
	other, _ := target.(misentry)
	return slices.Equal(m, other)
}

// cellRefusal is the refusal of an entry of the row's cells.
type cellRefusal struct{ *browser.Refusal }

func (c cellRefusal) about(s step) string {
	if strings.Contains(c.Reason, s.Field) {
		return c.Reason
	}
	return s.Field + ": " + c.Reason
}

// reject keeps a cell that the form has refused from being left out. The same refusal twice ends the row.
func (t *attempt) reject(s step, refusal cellRefusal) error {
	reason := refusal.about(s)
	if !refusal.Stale && slices.ContainsFunc(t.rejected, func(d rejectedValue) bool { return d.reason == reason && d.text() == s.text() }) {
		return &engine.Halt{Reason: reason}
	}
	t.rejected = append(t.rejected, rejectedValue{step: s, reason: reason, altered: refusal.Altered})
	return refusal.Refusal
}

func (r *run) isHopeless(reason string) bool {
	_, is := r.hopeless.Load(reason)
	return is
}

// noteHopeless follows a row that the model took over for some refusals. If it gave up with none of those
// cells entered, the same refusal fails a later row at once.
func (w *worker) noteHopeless(refused []rejectedValue, end engine.Outcome) {
	t := w.attempt
	if end.Status != history.Failed || end.Cause != nil || t.sentCells() || len(refused) != 1 {
		return
	}
	if !slices.ContainsFunc(t.steps, func(s step) bool { return s.enters() && s.Field == refused[0].Field }) {
		w.hopeless.Store(refused[0].reason, true)
	}
}

// redoes reports whether an entry goes into the field of an earlier one. A site may show its form
// again at any address and among other texts, so a field of the same name counts too, unless it
// takes another column.
func (s step) redoes(earlier step, row sheet.Row) bool {
	columns := s.columns(row)
	isConstant := len(columns) == 0 && s.Field != "" && s.Recorded.Target().Of == 0
	return s.sameTarget(earlier) || s.Line == earlier.Line && s.Field == earlier.Field && (isConstant || overlap(columns, earlier.columns(row)))
}

// keepsAllOf reports whether an entry takes at least as much of the cells as an earlier one.
func (s step) keepsAllOf(earlier step, row sheet.Row) bool {
	return s.text() == earlier.text() || !slices.ContainsFunc(earlier.columns(row), func(column int) bool {
		return !s.value.Whole(column)
	})
}
