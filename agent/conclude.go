package agent

import (
	"context"
	"fmt"

	"github.com/fovea-agent/fovea/agent/action"
	"github.com/fovea-agent/fovea/history"
)

// mostDoubts is how often a claim of success that did not hold goes back to the model.
const mostDoubts = 1

// conclude judges the model's claim to be done. It ends the run, or refuses the claim.
func (r *run) conclude(ctx context.Context, t *turn, done action.Done) error {
	if !done.Success {
		if r.stronger != nil && t.seat != r.stronger {
			return refuse("look once more for a way to do the task before giving up")
		}
		t.end = &Outcome{Status: history.Failed, Reason: "the model could not do the task", Answer: done.Answer}
		return nil
	}
	end := Outcome{Status: history.Success, Reason: "the model saw the task done", Answer: done.Answer}
	if t.seat == nil {
		end.Reason = "the recorded steps were repeated"
	}
	if r.config.Schema != nil {
		data, err := r.config.Schema.Check(r.config.Browser.Secrets.RedactJSON(done.Data))
		if err != nil {
			return refuse("%s", err)
		}
		end.Data = data
	}
	if r.config.Verify {
		doubt, err := r.verify(ctx, t, done.Answer)
		if err != nil {
			return err
		}
		if end.Reason += ", and a second look agreed"; doubt != "" {
			if r.doubts++; r.doubts <= mostDoubts {
				return refuse("%s", doubt)
			}
			end.Status, end.Reason = history.Unverified, doubt
		}
	}
	if r.config.Check != nil && end.Status == history.Success {
		if mistake := r.config.Check(done.Answer); mistake != nil {
			end.Status, end.Reason = history.Failed, "the model reported success, but "+mistake.Error()
		}
	}
	t.end = &end
	return nil
}

// verify has a fresh request judge the screen. It returns why the claim does not hold, or "".
func (r *run) verify(ctx context.Context, t *turn, answer string) (doubt string, err error) {
	judge, err := r.seatFor(ctx, true)
	if err != nil {
		return "", err
	}
	claim := fmt.Sprintf("Task: %s\nThe agent's answer: %q", r.task, r.line(answer, longestReasoning))
	verdict, err := r.judge(ctx, judge, "verify.txt", claim, &t.Step)
	if err != nil || verdict.Holds {
		return "", err
	}
	return "a second look at the screen did not find the task done: " + verdict.Observed, nil
}
