package fill

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
)

const longestReason = 500

// turnedDown reports whether a reply is plainly a no: by its status, or by the form with an error.
func turnedDown(reply browser.Reply) bool {
	return reply.Rejected || (reply.Failure == "" && reply.Held && len(complaints(reply)) > 0)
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
// A page that complains after the submit was taken may mean only the call that followed, which rejects no row.
func rejected(reply browser.Reply, said string) journal.Outcome {
	words := complaints(reply)
	if len(words) == 0 {
		words = linesIn(reply, browser.Message)
	}
	if len(words) == 0 && len(reply.Lines) <= mostPatternLines {
		words = linesIn(reply, browser.Plain)
	}
	if reply.Warning != "" {
		return ending(journal.Unknown, "sent and accepted, but then %s. %s", reply.Warning, cmp.Or(strings.Join(words, " "), said))
	}
	return ending(journal.Rejected, "%s", cmp.Or(strings.Join(words, " "), said, reply.Failure))
}

// unsent returns the outcome of a row whose last submit is known not to have been made.
func (t *attempt) unsent(end engine.Outcome, byModel bool) (_ journal.Outcome, known bool) {
	sent, claimed, said := t.lastSend(), claimsSuccess(end), cmp.Or(end.Answer, end.Reason)
	_, halted := errors.AsType[*engine.Halt](end.Cause)
	switch {
	case sent == nil, !claimed && !t.sentCells() && (halted || sent.reply.Held):
		return ending(journal.Failed, "not sent: %s", said), true
	case sent.reply.NeverLeft && !slices.ContainsFunc(t.sends, (*send).mayHaveStored):
		return ending(journal.Failed, "not sent: %s", sent.reply.Failure), true
	case claimed, turnedDown(sent.reply):
	case sent.reply.Held && sent.enters(), halted && (sent.overtaken || !byModel):
		return ending(journal.Failed, "not sent in full: %s", said), true
	}
	return journal.Outcome{}, false
}

func claimsSuccess(end engine.Outcome) bool {
	return end.Status == history.Success || end.Status == history.Unverified
}

// sentRow is what is known of a row that has been submitted.
type sentRow struct {
	end engine.Outcome
	// byModel means that the model had the last word in end.
	byModel bool
	reply   browser.Reply
	// patterns are the known ones. If the reply has matched one, references are what that keeps.
	patterns   []successPattern
	matched    bool
	references []string
}

// followUp is what a verdict still needs.
type followUp int

const (
	nothingMore followUp = iota
	// learnIt takes the model's word, and the reply as a pattern of success.
	learnIt
	// settleIt is for a reply that looks like an error, and that the model has called a success.
	settleIt
	// askModel is for a reply that says nothing known, and askIfRejected for one in which the model
	// has found no success already.
	askModel
	askIfRejected
)

// verdict returns the row's outcome, unless that needs a follow-up.
func (s sentRow) verdict() (outcome journal.Outcome, needs followUp) {
	end, reply := s.end, s.reply
	claimed, gaveUp := s.byModel && claimsSuccess(end), s.byModel && end.Status == history.Failed && end.Cause == nil
	switch {
	case s.matched && reply.Failure == "" && !gaveUp && end.Status != history.Unverified:
		outcome = journal.Outcome{Status: journal.Saved, Collected: s.references}
	case turnedDown(reply) && claimed && reply.Failure == "" && reply.Writes > 0:
		needs = settleIt
	case turnedDown(reply), gaveUp && reply.Failure == "" && reply.Held && len(reply.Lines) > 0:
		outcome = rejected(reply, end.Answer)
	case reply.Failure != "" && reply.Status != 0:
		outcome = ending(journal.Unknown, "sent, but %s", strings.Join(append([]string{reply.Failure}, complaints(reply)...), ": "))
	case reply.Failure != "": // Any error on the screen may be Chrome's own.
		outcome = ending(journal.Unknown, "sent, but %s", reply.Failure)
	case end.Status == history.Unverified:
		outcome = ending(journal.Unknown, "%s", end.Reason)
	case reply.Writes == 0 && len(reply.Lines) == 0:
		outcome = ending(journal.Unknown, "submitted, but no request was seen, and the page says nothing new")
	case claimed && !s.looksOtherwise():
		needs = learnIt
	case gaveUp:
		needs = askIfRejected
	default:
		needs = askModel
	}
	return outcome, needs
}

// looksOtherwise reports whether the reply is unlike a success in a way that calls for a second look.
func (s sentRow) looksOtherwise() bool {
	mayHold := len(s.patterns) == 0 || slices.ContainsFunc(s.patterns, func(p successPattern) bool { return p.Held })
	return len(complaints(s.reply)) > 0 || s.reply.Held && !mayHold
}
