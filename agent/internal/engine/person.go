package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/history"
)

const (
	longestQuestion = 1000
	// LongestAnswer is how many characters of a person's answer reach the model.
	LongestAnswer = 20_000
)

// NothingToSay is the answer of a person who has only done what they were asked for.
const NothingToSay = "Done."

// ErrDeclined is the Cause of a task that ended because a person said no.
var ErrDeclined = errors.New("an irreversible action was declined")

// Person is whoever watches a run. An error means that nobody answered.
type Person interface {
	// Answer waits for the reply to the model's question.
	Answer(ctx context.Context, question string) (string, error)
	// Approve waits for a yes or no to an irreversible action. what has several lines: what will be
	// pressed, what was entered, and the path of a picture. It quotes the page, so it is not for a model.
	Approve(ctx context.Context, what string) (bool, error)
}

// StandingConsent is one yes for all the Sessions of a fill, since every row repeats its actions.
type StandingConsent struct {
	mu    sync.Mutex
	given bool
}

// consent comes before an irreversible action, which may go ahead unless it fails or ends the turn.
// A no ends the run, since the model could get round it by leaving its label off.
func (r *run) consent(ctx context.Context, t *turn, a action.Action, act *history.Act) error {
	standing := r.Standing
	if standing == nil {
		standing = &StandingConsent{}
	}
	standing.mu.Lock()
	defer standing.mu.Unlock()
	if r.config.Yes || standing.given {
		return nil
	}
	defer func() {
		if t.end != nil { // It is never attempted, and people are still told what it was, if that can be found.
			_ = r.noteTargets(ctx, t, a, act)
		}
	}()
	// An ending may go to a calling model, so it has the decider's words and not the page's.
	what := fmt.Sprintf("%s, for the reason %q", act.OwnSentence(), t.Rationale)
	unanswered := &Outcome{Status: history.NeedsInput, Reason: "an irreversible action needs consent, which --yes gives: " + what}
	if r.config.Person == nil {
		t.end = unanswered
		return nil
	}
	shown, err := r.Preview(ctx, a)
	if err != nil {
		return err
	}
	shown.Why, shown.ForEveryRow = t.Rationale, r.Standing != nil
	if !shown.preview.IsPrivate {
		shown.step = act.Text
	}
	yes, err := r.config.Person.Approve(context.WithValue(ctx, approvalKey{}, shown), shown.String())
	switch {
	case err != nil:
		t.end = unanswered
		return context.Cause(ctx)
	case !yes:
		t.end = &Outcome{Status: history.Stopped, Reason: fmt.Sprintf("%v: %s", ErrDeclined, what), Cause: ErrDeclined}
		return nil
	}
	if t.dropped, err = r.hold(ctx, t); t.dropped || err != nil {
		return err
	}
	err = r.Recheck(ctx, shown)
	standing.given = err == nil
	return err
}

func (r *run) askPerson(ctx context.Context, t *turn, a action.Ask) error {
	question := r.line(a.Question, longestQuestion)
	if r.config.Person != nil {
		var answer string
		var err error
		r.lend(t, func() { answer, err = r.config.Person.Answer(context.WithValue(ctx, askingKey{}, r.Session), question) })
		if err == nil {
			// What they did stands for the question, but what they said cannot be replayed.
			r.touched = r.touched || t.isUnrecorded && answer != NothingToSay
			r.keepAnswer(t, question, answer)
			return nil
		}
	}
	t.end = &Outcome{Status: history.NeedsInput, Reason: "the model asks, and nobody is there to answer: " + question}
	return context.Cause(ctx)
}

// keepAnswer keeps an answer beside the task, since a notice is short and the turns are folded away.
func (r *run) keepAnswer(t *turn, question, answer string) {
	if utf8.RuneCountInString(answer) > LongestAnswer {
		r.Warn(fmt.Sprintf("The model gets only the first %d characters of that answer.", LongestAnswer))
	}
	t.tell(event.Event{Kind: event.PersonAnswered, Value: r.line(answer, longestQuestion)})
	r.background = strings.TrimSpace(fmt.Sprintf("%s\nYou asked %q, and the person's whole answer was %q.", r.background, question, r.line(answer, LongestAnswer)))
	r.progress = progress{}
}

// Person's methods take only words, so what fovea's own window needs besides comes in their context.
type (
	askingKey   struct{}
	approvalKey struct{}
)

// AskingSession returns the one that a call of Person.Answer is about, from that call's context.
// It is idle until the call returns.
func AskingSession(ctx context.Context) *Session {
	asking, _ := ctx.Value(askingKey{}).(*Session)
	return asking
}

// ApprovalIn returns what a call of Person.Approve is about, from that call's context.
func ApprovalIn(ctx context.Context) Approval {
	shown, _ := ctx.Value(approvalKey{}).(Approval)
	return shown
}
