package agent

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/history"
)

var errOverBudget = errors.New("over budget")

// ask puts a question to a model, unless its cost could take the run past its budget.
func (r *run) ask(ctx context.Context, s *seat, question model.Question, step *history.Step) (model.Reply, error) {
	if r.config.MaxCost > 0 {
		next := max(dollars(s.client.Estimate(question)), r.dearestCall)
		if dollars(r.result.Usage)+next > r.config.MaxCost {
			return model.Reply{}, errOverBudget
		}
	}
	asked := time.Now()
	reply, err := s.client.Ask(ctx, question)
	step.ModelMillis += millisSince(asked)
	r.charge(step, reply)
	return reply, err
}

func (r *run) charge(step *history.Step, reply model.Reply) {
	step.ModelCalls += reply.Calls
	step.Usage = step.Usage.Plus(reply.Usage)
	r.result.ModelCalls += reply.Calls
	r.result.Usage = r.result.Usage.Plus(reply.Usage)
	r.dearestCall = max(r.dearestCall, dollars(reply.Usage))
}

func dollars(u history.Usage) float64 {
	if u.Dollars == nil {
		return 0
	}
	return *u.Dollars
}

func millisSince(start time.Time) float64 { return float64(time.Since(start).Microseconds()) / 1000 }

// isBadReply reports whether the model answered, but not with something usable. It may do
// better when it is told so.
func isBadReply(err error) bool {
	failure, ok := errors.AsType[*model.Error](err)
	return ok && (failure.Kind == model.Refused || failure.Kind == model.CutOff ||
		failure.Kind == model.Empty || failure.Kind == model.Ambiguous)
}

func isOverflow(err error) bool {
	failure, ok := errors.AsType[*model.Error](err)
	return ok && failure.Kind == model.Overflow
}

func retryNotice(tell func(string)) func(string, time.Duration) {
	return func(cause string, wait time.Duration) {
		tell(fmt.Sprintf("%s; asking again in %s", cause, wait.Round(100*time.Millisecond)))
	}
}
