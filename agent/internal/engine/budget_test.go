package engine

import (
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/history"
)

func TestSessionsThatShareABudgetSpendItAllAndNoMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		budget, began := NewBudget(10.5), time.Now()
		var sessions sync.WaitGroup
		for range 16 {
			sessions.Go(func() {
				var err error
				for err == nil { // Each call costs far more than its estimate.
					err = budget.spend(t.Context(), 0.01, func() model.Reply {
						time.Sleep(time.Second)
						return model.Reply{Calls: 1, Usage: history.Usage{InputTokens: 1, Dollars: new(1.0)}}
					})
				}
				if !errors.Is(err, ErrOverBudget) {
					t.Error(err)
				}
			})
		}
		sessions.Wait()
		if calls, usage := budget.Spent(); calls != 10 || usage.KnownDollars() != 10 || budget.CallsLeft() != 0 || time.Since(began) != 2*time.Second {
			t.Errorf("%d calls cost %v in %s; want one, and then nine at once", calls, usage, time.Since(began))
		}
		budget.Renew()
		if left := budget.CallsLeft(); left != 10 {
			t.Errorf("%d calls are left of a renewed budget", left)
		}
	})
}
