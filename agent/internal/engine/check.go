package engine

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"image"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

const verdictAttempts = 3

//go:embed prompts/verdict.json
var verdictSchema json.RawMessage

// Verdict is the answer to a yes or no question about a screen.
type Verdict struct {
	Holds    bool
	Observed string
	// Evidence are the regions of the screen that it rests on.
	Evidence []image.Rectangle
}

// Check has the model judge a statement about the current screen, and about any message that
// came and went before it. It is recorded as a step. No usable answer is a verdict that does not hold.
func (s *Session) Check(ctx context.Context, statement string) (Verdict, error) {
	judge, err := s.modelFor(ctx, false)
	if err != nil {
		return Verdict{}, err
	}
	step := s.newStep(s.secrets.RedactOwn(statement), judge.client.Name())
	verdict, err := s.judge(ctx, judge, "check.txt", "Statement: "+s.redact(statement), &step)
	if err != nil {
		return verdict, err
	}
	return verdict, s.recordVerdict(step, verdict)
}

// RecordCheck records, as a step, a verdict on the current screen that needed no model.
func (s *Session) RecordCheck(statement string, verdict Verdict) error {
	return s.recordVerdict(s.newStep(s.secrets.RedactOwn(statement), history.Replayed), verdict)
}

func (s *Session) recordVerdict(step history.Step, verdict Verdict) error {
	act := history.Act{Action: json.RawMessage(`{"type":"check"}`), Text: "check", Outcome: history.Performed, Boxes: verdict.Evidence}
	if !verdict.Holds {
		act.Outcome, act.Error = history.Refused, "it does not hold"
	}
	step.Rationale, step.Acts = verdict.Observed, []history.Act{act}
	return s.record(step)
}

// judge puts a claim about the current screen to a model, in a request that knows nothing else.
func (s *Session) judge(ctx context.Context, judge *modelBinding, prompt, claim string, step *history.Step) (Verdict, error) {
	s.config.OnProgress("checking the screen")
	var verdict Verdict
	observed, err := s.query(ctx, judge, Query{
		Instructions: judge.render(prompt), Text: claim, Name: "verdict", Schema: verdictSchema, Attempts: verdictAttempts,
		Read: func(reply []byte, locate Locate) (string, bool) {
			var said struct {
				Observed string       `json:"observed"`
				Holds    *bool        `json:"holds"`
				Evidence []action.Box `json:"evidence"`
			}
			if json.Unmarshal(reply, &said) != nil || said.Holds == nil {
				return "", false
			}
			verdict = Verdict{Holds: *said.Holds, Evidence: locate.All(said.Evidence)}
			return said.Observed, true
		},
	}, step)
	if errors.Is(err, ErrNoAnswer) {
		return Verdict{Observed: "the model gave no usable verdict"}, nil
	}
	verdict.Observed = observed
	return verdict, err
}
