package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/history"
)

// ErrOverBudget matches the error of a question that was not asked because of Config.MaxCost.
var ErrOverBudget = errors.New("the next call could pass the cost limit")

// ask puts a question to a model, unless its cost could take the run past its budget.
func (s *Session) ask(ctx context.Context, asked *seat, question model.Question, step *history.Step) (model.Reply, error) {
	if s.config.MaxCost > 0 {
		next := max(asked.client.Estimate(question).KnownDollars(), s.dearestCall)
		if s.result.Usage.KnownDollars()+next > s.config.MaxCost {
			return model.Reply{}, fmt.Errorf("%w of $%g (--max-cost)", ErrOverBudget, s.config.MaxCost)
		}
	}
	began := time.Now()
	reply, err := asked.client.Ask(ctx, question)
	step.ModelMillis += millisSince(began)
	s.charge(step, reply)
	return reply, err
}

func (s *Session) charge(step *history.Step, reply model.Reply) {
	step.ModelCalls += reply.Calls
	step.Usage = step.Usage.Plus(reply.Usage)
	s.result.ModelCalls += reply.Calls
	s.result.Usage = s.result.Usage.Plus(reply.Usage)
	s.dearestCall = max(s.dearestCall, reply.Usage.KnownDollars())
}

func millisSince(start time.Time) float64 { return float64(time.Since(start).Microseconds()) / 1000 }

func isOverflow(err error) bool {
	failure, ok := errors.AsType[*model.Error](err)
	return ok && failure.Kind == model.Overflow
}

func retryNotice(tell func(string)) func(string, time.Duration) {
	return func(cause string, wait time.Duration) {
		tell(fmt.Sprintf("%s; asking again in %s", cause, wait.Round(100*time.Millisecond)))
	}
}
