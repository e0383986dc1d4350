package fill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
)

const (
	longestReason = 500
	// A sign is waited for briefly, unless one has been seen to come late.
	signPatience     = time.Second
	lateSignPatience = time.Minute

	savedStatement    = "The site confirms that it has saved what was just submitted, and shows no error."
	rejectedStatement = "The site has turned down what was just submitted, and says why."
)

// turnedDown reports whether a reply is plainly a no: by its status, or by the form with an error.
func turnedDown(reply browser.Reply) bool {
	refused := reply.Status >= http.StatusBadRequest && reply.Status < http.StatusInternalServerError && reply.Status != http.StatusRequestTimeout
	return refused || (reply.Failure == "" && reply.Held && len(complaints(reply)) > 0)
}

func complaints(reply browser.Reply) []string { return linesIn(reply, browser.Error) }

func linesIn(reply browser.Reply, tone browser.Tone) []string {
	var texts []string
	for _, line := range reply.Lines {
		if line.Tone == tone {
			texts = append(texts, line.Text)
		}
	}
	return texts
}

func ending(status journal.Status, format string, args ...any) journal.Outcome {
	return journal.Outcome{Status: status, Reason: guard.Line(fmt.Sprintf(format, args...), longestReason)}
}

// rejected gives the site's own words where it marks them or says little else, and else the model's.
func rejected(reply browser.Reply, said string) journal.Outcome {
	words := complaints(reply)
	if len(words) == 0 {
		words = linesIn(reply, browser.Notice)
	}
	if len(words) == 0 && len(reply.Lines) <= mostSignLines {
		words = linesIn(reply, browser.Plain)
	}
	return ending(journal.Rejected, "%s", cmp.Or(strings.Join(words, " "), said, reply.Failure))
}

// judge says what has become of the row. byModel means that the model had the last word in end.
func (w *worker) judge(ctx context.Context, end engine.Outcome, byModel bool) (journal.Outcome, error) {
	claimed := end.Status == history.Success || end.Status == history.Unverified
	if t := w.attempt; claimed && t.lastSend() == nil && !t.withheld {
		return w.judgeUnseenSubmit(ctx)
	}
	if outcome, known := w.attempt.unsent(end, claimed, byModel); known {
		return outcome, nil
	}
	reply, references, saved, err := w.awaitSign(ctx, !byModel)
	gaveUp := byModel && end.Status == history.Failed && end.Cause == nil
	switch {
	case err != nil:
		return journal.Outcome{}, err
	case saved && !gaveUp && end.Status != history.Unverified:
		return journal.Outcome{Status: journal.Saved, Collected: references}, nil
	case turnedDown(reply) && byModel && claimed && reply.Failure == "" && reply.Writes > 0:
		return w.settleDispute(ctx, reply)
	case turnedDown(reply), gaveUp && reply.Failure == "" && reply.Held && len(reply.Lines) > 0:
		return rejected(reply, end.Answer), nil
	case reply.Failure != "":
		return ending(journal.Unknown, "sent, but %s", reply.Failure), nil
	case end.Status == history.Unverified:
		return ending(journal.Unknown, "%s", end.Reason), nil
	case reply.Writes == 0 && len(reply.Lines) == 0:
		return ending(journal.Unknown, "submitted, but no request was seen, and the page says nothing new"), nil
	case byModel && claimed && !w.looksOtherwise(reply):
		return w.learnSuccess(reply, w.attempt.shown)
	}
	return w.askAbout(ctx, reply, gaveUp)
}

// judgeUnseenSubmit is for a success that the model reports without a submit. If the page answered
// a click, the row may have left by a way that is not watched, such as a WebSocket.
func (w *worker) judgeUnseenSubmit(ctx context.Context) (journal.Outcome, error) {
	if t := w.attempt; t.hasCells && t.marked {
		if reply, err := w.browser.Reply(ctx); err != nil || len(reply.Lines) > 0 && !turnedDown(reply) && !w.job.Ledger.DryRun {
			return ending(journal.Unknown, "the model reported success, but no submit was seen"), err
		}
	}
	return ending(journal.Failed, "not sent: the model reported success, but nothing was submitted"), nil
}

// unsent returns the outcome of a row whose last submit is known not to have been made.
func (t *attempt) unsent(end engine.Outcome, claimed, byModel bool) (_ journal.Outcome, known bool) {
	sent, said := t.lastSend(), cmp.Or(end.Answer, end.Reason)
	_, halted := errors.AsType[*engine.Halt](end.Cause)
	switch {
	case t.withheld && t.hasCells:
		return ending(journal.Pending, "dry run: filled and read back, not sent"), true
	case sent == nil, !claimed && !t.sentCells() && (halted || sent.reply.Held):
		return ending(journal.Failed, "not sent: %s", said), true
	case claimed, turnedDown(sent.reply):
	case sent.reply.Held && sent.enters(), halted && (sent.overtaken || !byModel):
		return ending(journal.Failed, "not sent in full, though an earlier step of it was: %s", said), true
	}
	return journal.Outcome{}, false
}

// settleDispute is for a reply that looks like an error, and that the model has called a success.
// Some sites confirm in red. Two fresh looks must both side with the model.
func (w *worker) settleDispute(ctx context.Context, reply browser.Reply) (journal.Outcome, error) {
	verdict, err := w.session.Check(ctx, rejectedStatement)
	if err == nil && !verdict.Holds {
		if verdict, err = w.session.Check(ctx, savedStatement); err == nil && verdict.Holds {
			return w.learnSuccess(reply, w.attempt.shown)
		}
	}
	if err != nil {
		return journal.Outcome{}, err
	}
	return rejected(reply, ""), nil
}

// awaitSign reads the last submit's reply until it is a known sign or plainly none.
func (w *worker) awaitSign(ctx context.Context, waits bool) (reply browser.Reply, references []string, saved bool, err error) {
	t, patience := w.attempt, signPatience
	if slices.ContainsFunc(w.book.read().Signs, func(s sign) bool { return s.Late }) {
		patience = lateSignPatience
	}
	reply = t.lastSend().reply
	err = replay.Await(ctx, patience, func(tries int) (err error) {
		if tries > 0 || !waits {
			if reply, err = t.finalReply(ctx, w.browser); err != nil {
				return err
			}
		}
		if reply.Failure == "" {
			references, saved = w.book.recognise(reply, w.cellsOf(t.row))
		}
		if saved || !waits || reply.Failure != "" || turnedDown(reply) {
			return nil
		}
		return browser.ErrMissing
	})
	if errors.Is(err, browser.ErrMissing) {
		err = nil
	}
	return reply, references, saved, err
}

// looksOtherwise reports whether a reply is unlike a success in a way that calls for a second look.
func (w *worker) looksOtherwise(reply browser.Reply) bool {
	signs := w.book.read().Signs
	return len(complaints(reply)) > 0 || reply.Held && len(signs) > 0 && !slices.ContainsFunc(signs, func(s sign) bool { return s.Held })
}

// askAbout has the model judge a reply that is no known sign. doubted means that it has not found
// a success there already.
func (w *worker) askAbout(ctx context.Context, reply browser.Reply, doubted bool) (journal.Outcome, error) {
	if err := w.session.Look(ctx); err != nil {
		return journal.Outcome{}, err
	}
	var verdict engine.Verdict
	var err error
	if !doubted {
		if verdict, err = w.session.Check(ctx, savedStatement); err == nil && verdict.Holds {
			return w.learnSuccess(reply, pointers{evidence: verdict.Evidence})
		}
	}
	if err == nil && len(reply.Lines) > 0 {
		if verdict, err = w.session.Check(ctx, rejectedStatement); err == nil && verdict.Holds {
			return rejected(reply, verdict.Observed), nil
		}
	}
	if errors.Is(err, engine.ErrNoModel) {
		verdict.Observed, err = err.Error(), nil
	}
	return ending(journal.Unknown, "sent, but the site gave no sign of success. %s", verdict.Observed), err
}

// learnSuccess takes a reply that the model has seen to be a success as a sign for later rows.
func (w *worker) learnSuccess(reply browser.Reply, shown pointers) (journal.Outcome, error) {
	t, row := w.attempt, w.cellsOf(w.attempt.row)
	outcome := journal.Outcome{Status: journal.Saved, Collected: shown.collected}
	if t.marked {
		shown.evidence, shown.copied = nil, nil // They are on a later screen.
	}
	s, ok := learnSign(reply, row, shown, w.book.read().Signs)
	if !ok {
		return outcome, nil
	}
	_, atOnce := s.match(t.lastSend().reply, row)
	s.Late = !atOnce
	if references, _ := s.match(reply, row); len(references) > 0 {
		outcome.Collected = references
	}
	return outcome, w.book.addSign(s)
}
