package fill

import (
	"context"
	"regexp"
	"slices"

	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/slot"
)

// A question is a form that only asks the site for something, as a search or an export may. That the
// model did not call it a submit is not enough to make it one.

var onlyShownStatement = statement{
	"The site only shows what was searched for or asked about. Nothing on it says or suggests that " +
		"anything was just saved, created, changed, ordered or sent.",
	"did that only look something up?", "Yes, nothing was saved or sent", "No, or I cannot tell",
}

// asksFor matches the words of a control that only shows something.
var asksFor = regexp.MustCompile(`(?i)^\W*((search|find|look ?up|filter|query|show|view|download|export|print|edit|track)\b|` +
	`(go|check|select|open|details|pdf|csv|invoice|receipt)\W*$)|\bcookies\b`)

func (s step) isSearchField() bool {
	return s.Widget == "searchbox" || searchField.MatchString(s.Field)
}

// isQuestion reports whether a step is known for one: by its words, by the search box that it follows, or from an earlier row.
func (w *worker) isQuestion(s step) bool {
	words, before := s.Recorded.Target().Words, w.attempt.steps
	opensRecord := len(s.Picks) > 0 && (s.isOn(action.RowRole, action.CellRole) || len(slot.Names(words)) > 0 && len(wordsOf(slot.Blank(words, ""))) == 0)
	endsSearch := is[action.Key](s) && len(before) > 1 && before[len(before)-2].isSearchField()
	return s.Asks || asksFor.MatchString(words) || opensRecord || endsSearch || slices.ContainsFunc(w.cache.read().Recipes, func(r *recipe) bool {
		return slices.ContainsFunc(r.Steps, func(known step) bool { return known.Asks && known.sameTarget(s) })
	})
}

// noteDoubt follows a submit's reply, and keeps it in mind if the site may have stored something of the row.
func (w *worker) noteDoubt(sent *send) {
	t := w.attempt
	isOfRow := sent.hasCells || w.start.IsBound() || slices.ContainsFunc(t.steps, func(s step) bool { return s.address.IsBound() })
	if isOfRow && !sent.logsIn && sent.reply.Stored && !turnedDown(sent.reply) && !w.asksForLogin(sent.reply) && !w.isQuestion(sent.step) {
		t.writes = append(t.writes, sent)
	}
}

// noteGet follows a step. Most forms that go by GET are searches, but one may store the row all the same.
func (w *worker) noteGet(q request) {
	t := w.attempt
	if w.permit.sentGet() && !q.isReplayed && q.mayEnd() && (q.isOn(action.ButtonRole) || is[action.Key](q.step)) && !w.isQuestion(q.step) {
		t.gets = append(t.gets, len(t.steps)-1)
	}
}

// doubted returns the sends that may have stored the row. A GET whose answer listed its record has not.
func (t *attempt) doubted() []*send {
	if len(t.writes) > 0 || len(t.gets) == 0 || t.picked {
		return t.writes
	}
	at := t.gets[len(t.gets)-1]
	if i := slices.IndexFunc(t.sends, func(s *send) bool { return s.at == at }); i >= 0 {
		return t.sends[i : i+1 : i+1]
	}
	return []*send{{step: t.steps[at], at: at}}
}

// examineWrites has a second look taken at a row that has read something after writes, none of which was called a submit.
func (w *worker) examineWrites(ctx context.Context) error {
	t := w.attempt
	doubted := t.doubted()
	if len(doubted) == 0 || len(t.record.changed()) > 0 || !slices.ContainsFunc(t.steps[doubted[len(doubted)-1].at+1:], step.brings) ||
		slices.ContainsFunc(doubted, func(s *send) bool { return action.HasEffect(s.Recorded.Action()) }) {
		return nil
	}
	t.writes = doubted
	if err := w.session.Look(ctx); err != nil {
		return err
	}
	verdict, err := w.check(ctx, onlyShownStatement)
	if err == nil && verdict.Holds {
		for _, sent := range t.writes {
			t.steps[sent.at].Asks = true
		}
		t.writes = nil
	}
	return err
}

// onlyAsked reports whether a send needs no sign of success: it was answered with a file and no word, or
// it is a question, and something was taken from its answer.
func (t *attempt) onlyAsked(sent *send) bool {
	isLabelled := action.HasEffect(sent.Recorded.Action())
	switch {
	case t.submitted != nil:
		return sent != t.submitted && (!isLabelled || sent.Files+t.steps[sent.at].Files > 0)
	case turnedDown(sent.reply) || sent.reply.Failure != "":
		return false
	}
	mayBeSubmit := len(t.writes) > 0 && (t.writes[0] == sent || slices.Contains(t.writes, sent) && len(sent.reply.Lines) > 0)
	return t.steps[sent.at].Files > 0 && len(sent.reply.Lines) == 0 ||
		!isLabelled && !mayBeSubmit && len(t.record.changed()) == 0 && slices.ContainsFunc(t.steps[sent.at+1:], step.brings)
}

// dropQuestions takes the sends that only asked for something off the end of a row.
func (t *attempt) dropQuestions() {
	for sent := t.lastSend(); sent != nil && t.onlyAsked(sent); sent = t.lastSend() {
		t.steps[sent.at].Submit = false
		t.sends, t.marked = t.sends[:len(t.sends)-1], true
	}
}

// heedWrites keeps a row from being said to have sent nothing, and so from being done again, if a write
// of it has been passed over as the way to its record, its values or its file.
func (t *attempt) heedWrites(outcome journal.Outcome) journal.Outcome {
	switch {
	case len(t.writes) == 0:
	case outcome.Status == journal.Done:
		outcome.Status = journal.Saved
		// A replay would take it for a search.
		t.unrepeatable = t.unrepeatable || slices.ContainsFunc(t.writes, func(s *send) bool { return t.steps[s.at].Files == 0 })
	case outcome.Status == journal.Failed && !t.sentCells():
		outcome.Status, outcome.Reason = journal.Unknown, ending(journal.Unknown, "the site took a write that may have been no search, and the rest failed: %s", outcome.Reason).Reason
	case outcome.Status == journal.Saved:
		for _, sent := range t.writes { // They have led to the form that was saved.
			t.steps[sent.at].Asks = t.record != nil && !slices.Contains(t.sends, sent) && slices.ContainsFunc(t.steps[sent.at+1:], step.sendsForm)
		}
	}
	return outcome
}
