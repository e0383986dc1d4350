package fill

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/poll"
)

const (
	// A confirmation is waited for briefly, unless one has been seen to come late.
	replyPatience     = time.Second
	lateReplyPatience = time.Minute
	longestPause      = 500 * time.Millisecond
)

// statement is something to judge by the screen, as the model is told it and as a Clerk is asked.
type statement struct{ text, question, yes, no string }

var (
	savedStatement = statement{
		"The site confirms that it has saved what was just submitted, and shows no error.",
		"has the site saved it?", "Yes, it says so and shows no error", "No, or I cannot tell",
	}
	rejectedStatement = statement{
		"The site has turned down what was just submitted, and says why.",
		"has the site turned it down?", "Yes, it shows an error", "No, it shows no error",
	}
)

// judge says what has become of the row. byModel means that the model had the last word in end.
func (w *worker) judge(ctx context.Context, end engine.Outcome, byModel bool) (journal.Outcome, error) {
	t := w.attempt
	w.noteLateWrite()
	if receipt := w.form.Receipt(); receipt.NeverLeft && t.lastSend() != nil && !t.marked {
		t.lastSend().reply.Receipt = receipt // The page may have delayed the write.
	}
	if claimsSuccess(end) && t.lastSend() == nil {
		return w.judgeUnseenSubmit(ctx)
	}
	if outcome, known := t.unsent(end, byModel); known {
		return outcome, nil
	}
	sent := sentRow{end: end, byModel: byModel, reply: t.lastSend().reply}
	if err := w.awaitSuccess(ctx, &sent); err != nil {
		return journal.Outcome{}, err
	}
	if receipt := w.form.Receipt(); receipt.Writes > 0 && claimsSuccess(end) {
		sent.reply.Receipt = receipt
	}
	outcome, err := w.judgeSent(ctx, sent)
	if warning := sent.reply.Warning; outcome.Status == journal.Saved && warning != "" {
		outcome.Reason = ending(journal.Saved, "saved, but then %s", warning).Reason
	}
	return outcome, err
}

// noteLateWrite makes a submit of the last step, if that has turned out to write after all.
func (w *worker) noteLateWrite() {
	t := w.attempt
	if wrote, _ := w.permit.outcome(); !wrote || !t.hasCells || t.lastSend() != nil || len(t.steps) == 0 {
		return
	}
	at := len(t.steps) - 1
	t.steps[at].Submit = true
	t.sends, t.marked = append(t.sends, &send{step: t.steps[at], at: at, hasCells: true}), false
}

func (w *worker) judgeSent(ctx context.Context, sent sentRow) (journal.Outcome, error) {
	switch outcome, needs := sent.verdict(); needs {
	case learnIt:
		return w.learnSuccess(sent.reply, w.attempt.shown)
	case settleIt:
		return w.settleDispute(ctx, sent.reply)
	case nothingMore:
		return outcome, nil
	default:
		return w.askAbout(ctx, sent.reply, needs == askIfRejected)
	}
}

// awaitSuccess reads a replayed row's reply until it fits a known pattern, or is plainly no success.
// The model has done its own waiting.
func (w *worker) awaitSuccess(ctx context.Context, sent *sentRow) error {
	t, patience := w.attempt, cmp.Or(w.job.patience, replyPatience)
	sent.patterns = w.cache.read().Patterns
	if slices.ContainsFunc(sent.patterns, func(p successPattern) bool { return p.Late }) {
		patience = lateReplyPatience
	}
	isPlain := func() bool {
		if sent.reply.Failure == "" {
			sent.references, sent.matched = w.cache.recognise(sent.reply, w.cellsOf(t.row))
		}
		return sent.matched || sent.byModel || sent.reply.Failure != "" || turnedDown(sent.reply)
	}
	if !sent.byModel && isPlain() {
		return nil
	}
	_, err := poll.Until(ctx, patience, longestPause, func() (_ bool, err error) {
		sent.reply, err = t.finalReply(ctx)
		return err == nil && isPlain(), err
	})
	return err
}

// judgeUnseenSubmit is for a success that the model reports without a submit. If the page answered
// a click, the row may have left by a way that is not watched, such as a WebSocket.
func (w *worker) judgeUnseenSubmit(ctx context.Context) (journal.Outcome, error) {
	if t := w.attempt; t.hasCells && t.marked {
		reply, err := t.submit.Reply(ctx)
		if err != nil || len(reply.Lines) > 0 && !turnedDown(reply) && !w.job.Ledger.DryRun {
			return ending(journal.Unknown, "the model reported success, but no submit was seen"), err
		}
	}
	return ending(journal.Failed, "not sent: the model reported success, but nothing was submitted"), nil
}

// settleDispute allows for a site that confirms in red. Two fresh looks must both side with the model.
func (w *worker) settleDispute(ctx context.Context, reply browser.Reply) (journal.Outcome, error) {
	verdict, err := w.check(ctx, rejectedStatement)
	if err == nil && !verdict.Holds {
		verdict, err = w.check(ctx, savedStatement)
		if err == nil && verdict.Holds {
			return w.learnSuccess(reply, w.attempt.shown)
		}
	}
	if err != nil {
		return journal.Outcome{}, err
	}
	return rejected(reply, ""), nil
}

// askAbout has the model judge a reply that is no known pattern. doubted means that it has not found
// a success there already.
func (w *worker) askAbout(ctx context.Context, reply browser.Reply, doubted bool) (journal.Outcome, error) {
	if err := w.session.Look(ctx); err != nil {
		return journal.Outcome{}, err
	}
	var verdict engine.Verdict
	var err error
	if !doubted {
		verdict, err = w.check(ctx, savedStatement)
		if err == nil && verdict.Holds {
			return w.learnSuccess(reply, evidence{boxes: verdict.Evidence})
		}
	}
	if err == nil && len(reply.Lines) > 0 {
		verdict, err = w.check(ctx, rejectedStatement)
		if err == nil && verdict.Holds {
			return rejected(reply, verdict.Observed), nil
		}
	}
	if errors.Is(err, engine.ErrNoModel) {
		verdict.Observed, err = err.Error(), nil
	}
	return ending(journal.Unknown, "sent, but the site gave no sign of success. %s", verdict.Observed), err
}

// learnSuccess takes a reply that the model has seen to be a success as a pattern for later rows.
func (w *worker) learnSuccess(reply browser.Reply, shown evidence) (journal.Outcome, error) {
	t, row := w.attempt, w.cellsOf(w.attempt.row)
	outcome := journal.Outcome{Status: journal.Saved, Collected: shown.collected}
	if t.marked {
		shown.boxes, shown.copied = nil, nil // They are on a later screen.
	}
	s, ok := learnPattern(reply, row, shown, w.cache.read().Patterns)
	if !ok {
		return outcome, nil
	}
	_, atOnce := s.match(t.lastSend().reply, row)
	s.Late = !atOnce
	if references, _ := s.match(reply, row); len(references) > 0 {
		outcome.Collected = references
	}
	return outcome, w.cache.addPattern(s)
}
