package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/history"
)

// ErrOverBudget matches the error of a question that was not asked because of Config.MaxCost.
var ErrOverBudget = errors.New("the next call could pass the cost limit")

// Budget is a limit on the cost of model calls, and what has been spent. Sessions that run at once
// may share one.
type Budget struct {
	// limit is in dollars. Zero means none.
	limit float64

	mu    sync.Mutex
	calls int
	usage history.Usage
	// dearest is the most dollars that one call has cost.
	dearest float64
	// reserved is set aside for the calls under way, and settled is closed when one of them ends.
	underWay int
	reserved float64
	settled  chan struct{}
}

// NewBudget returns a Budget of so many dollars. Zero means no limit.
func NewBudget(dollars float64) *Budget { return &Budget{limit: dollars, settled: make(chan struct{})} }

// Spent returns the model calls so far, and what they used.
func (b *Budget) Spent() (calls int, usage history.Usage) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.calls, b.usage
}

// CallsLeft is how many more calls like the dearest so far the limit allows.
func (b *Budget) CallsLeft() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.limit == 0 || b.dearest == 0 {
		return math.MaxInt32
	}
	return int(min(max(b.limit-b.usage.KnownDollars(), 0)/b.dearest, math.MaxInt32))
}

// Renew makes the whole limit available again.
func (b *Budget) Renew() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.calls, b.usage = 0, history.Usage{}
}

// spend makes a call, unless its cost could pass the limit. Where that depends on the calls under
// way, it waits for them. So it does for the very first, whose cost may be far above its estimate.
func (b *Budget) spend(ctx context.Context, estimate float64, call func() model.Reply) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	fits := func() bool {
		return b.limit == 0 || b.usage.KnownDollars()+b.reserved+max(estimate, b.dearest) <= b.limit
	}
	for b.limit > 0 && b.underWay > 0 && (b.calls == 0 || !fits()) {
		settled := b.settled
		b.unlocked(func() {
			select {
			case <-settled:
			case <-ctx.Done():
			}
		})
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
	if !fits() {
		return fmt.Errorf("%w of $%g (--max-cost)", ErrOverBudget, b.limit)
	}
	share := max(estimate, b.dearest)
	b.underWay, b.reserved = b.underWay+1, b.reserved+share
	var reply model.Reply
	b.unlocked(func() { reply = call() })
	b.underWay, b.reserved = b.underWay-1, b.reserved-share
	b.calls, b.usage, b.dearest = b.calls+reply.Calls, b.usage.Plus(reply.Usage), max(b.dearest, reply.Usage.KnownDollars())
	close(b.settled)
	b.settled = make(chan struct{})
	return nil
}

func (b *Budget) unlocked(do func()) {
	b.mu.Unlock()
	defer b.mu.Lock()
	do()
}
