package agent

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"

	"github.com/fovea-agent/fovea/agent/action"
	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/history"
)

const (
	// mostDoubts is how often a claim of success that did not hold goes back to the model.
	mostDoubts      = 1
	verdictAttempts = 3
)

//go:embed prompts/verdict.json
var verdictSchema json.RawMessage

// ending is how a run came to its end.
type ending struct {
	status history.Status
	reason string
	answer string
	data   json.RawMessage
}

func stopped(format string, args ...any) ending {
	return ending{status: history.Stopped, reason: fmt.Sprintf(format, args...)}
}

// conclude judges the model's claim to be done. It ends the run, or refuses the claim.
func (r *run) conclude(ctx context.Context, t *turn, done action.Done) error {
	if !done.Success {
		if r.stronger != nil && t.seat != r.stronger {
			return refuse("look once more for a way to do the task before giving up")
		}
		t.end = &ending{status: history.Failed, reason: "the model could not do the task", answer: done.Answer}
		return nil
	}
	end := ending{status: history.Success, reason: "the model saw the task done", answer: done.Answer}
	if r.config.Schema != nil {
		data, err := r.config.Schema.Check(r.config.Browser.Secrets.RedactJSON(done.Data))
		if err != nil {
			return refuse("%s", err)
		}
		end.data = data
	}
	if r.config.Verify {
		doubt, err := r.verify(ctx, t, done.Answer)
		if err != nil {
			return err
		}
		if end.reason += ", and a second look agreed"; doubt != "" {
			if r.doubts++; r.doubts <= mostDoubts {
				return refuse("%s", doubt)
			}
			end.status, end.reason = history.Unverified, doubt
		}
	}
	if r.config.Check != nil && end.status == history.Success {
		if mistake := r.config.Check(done.Answer); mistake != nil {
			end.status, end.reason = history.Failed, "the model reported success, but "+mistake.Error()
		}
	}
	t.end = &end
	return nil
}

// verify has a fresh request judge the screen. It returns why the claim does not hold, or "".
func (r *run) verify(ctx context.Context, t *turn, answer string) (doubt string, err error) {
	r.config.OnProgress("verifying the result")
	picture, err := t.view.After(r.screen.Frame, nil, nil)
	if err != nil {
		return "", err
	}
	question := model.Question{
		Instructions: t.seat.render("verify.txt"),
		Stable:       []string{"Task: " + r.task},
		Tail: []model.Part{{
			Text:    fmt.Sprintf("The agent's answer: %q\n%s\nFinal screen:", r.line(answer, longestReasoning), r.describeTabs()),
			Picture: &picture,
		}},
		SchemaName: "verdict", Schema: verdictSchema,
	}
	for range verdictAttempts {
		reply, err := r.ask(ctx, t.seat, question, &t.Step)
		if err != nil && !isBadReply(err) {
			return "", err
		}
		var verdict struct {
			Observed string `json:"observed"`
			Holds    *bool  `json:"holds"`
		}
		switch {
		case json.Unmarshal([]byte(reply.Text), &verdict) != nil || verdict.Holds == nil:
		case *verdict.Holds:
			return "", nil
		default:
			return "a second look at the screen did not find the task done: " + r.line(verdict.Observed, longestRationale), nil
		}
	}
	return "a second look at the screen gave no usable verdict", nil
}
