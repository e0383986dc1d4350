package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

// mostDoubts is how often a claim of success that did not hold goes back to the model.
const mostDoubts = 1

// conclude judges the model's claim to be done. It ends the run, or refuses the claim.
func (r *run) conclude(ctx context.Context, t *turn, done action.Done) error {
	said := done.Answer
	done.Answer, done.Data = r.values.Fill(said), r.fillData(done.Data)
	if !done.Success {
		if t.mayEscalate {
			return Refuse("look once more for a way to do the task before giving up")
		}
		t.end = &Outcome{Status: history.Failed, Reason: "the model could not do the task", Answer: done.Answer}
		return nil
	}
	if r.mustRead != "" && !slices.ContainsFunc(r.valuesRead, func(v Value) bool { return v.Name == r.mustRead }) {
		return Refuse("nothing has been read under the name %q; use read", r.mustRead)
	}
	end := Outcome{Status: history.Success, Reason: t.success, Answer: done.Answer}
	if r.schema != nil {
		data, err := r.schema.Check(r.secrets.RedactJSON(done.Data))
		if err != nil {
			return Refuse("%s", err)
		}
		end.Data = data
	}
	doubt, err := r.unconfirmed(ctx)
	if doubt == "" && err == nil && r.config.Verify {
		end.Reason += ", and a second look agreed"
		doubt, err = r.verify(ctx, t, said)
		if doubt != "" && r.doubts < mostDoubts {
			r.doubts++
			return Refuse("%s", doubt)
		}
	}
	if err != nil {
		return err
	}
	if doubt != "" {
		end.Status, end.Reason = history.Unverified, doubt
	}
	t.end = &end
	return nil
}

// unconfirmed returns what the network has against a claim of success, or "".
func (r *run) unconfirmed(ctx context.Context) (string, error) {
	if err := r.browser.AwaitDelayedWrites(ctx); err != nil {
		return "", err
	}
	failure, err := r.browser.FailedSubmit(ctx)
	if failure != "" && r.mayBeRejected {
		r.rejection = r.line(failure, longestRationale)
		r.browser.ExcuseRejections()
		failure, err = r.browser.FailedSubmit(ctx)
	}
	if err != nil {
		return "", err
	}
	if failure != "" {
		return "a submit failed: " + r.line(failure, longestRationale), nil
	}
	if _, err := r.browser.Downloads(ctx); err != nil {
		return r.line(err.Error(), longestRationale), context.Cause(ctx)
	}
	if lost := r.browser.LostDownload(); lost != "" {
		return r.line(lost, longestRationale), nil
	}
	return "", nil
}

// verify has a fresh request judge the screen. It returns why the claim does not hold, or "".
func (r *run) verify(ctx context.Context, t *turn, answer string) (doubt string, err error) {
	judge, err := r.modelFor(ctx, true)
	if err != nil {
		return "", err
	}
	claim := fmt.Sprintf("%s\nThe agent's answer: %q", r.taskForModel(), r.line(answer, longestReasoning))
	verdict, err := r.judge(ctx, judge, "verify.txt", claim, &t.Step)
	if err != nil || verdict.Holds {
		return "", err
	}
	return "a second look at the screen did not find the task done: " + verdict.Observed, nil
}
