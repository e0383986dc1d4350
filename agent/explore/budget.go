package explore

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/fovea-agent/fovea/agent/internal/engine"
)

// No flow begins in the last windDownShare-th of the time, which is left for second looks, the saved tests and the probes.
const windDownShare = 5

// budget adds an exploration's limits on calls and time to that on cost.
type budget struct {
	*engine.Budget
	// begun counts the model calls, also those under way. It is under the explorer's lock.
	begun    int
	maxCalls int
	maxCost  float64
	timeout  time.Duration
	lastMove time.Time
}

func newBudget(c engine.Config) budget {
	return budget{
		Budget: engine.NewBudget(c.MaxCost), maxCalls: c.MaxSteps, maxCost: c.MaxCost, timeout: c.Timeout,
		lastMove: time.Now().Add(c.Timeout - c.Timeout/windDownShare),
	}
}

// callsLeft is how many more calls both the limit on calls and that on cost allow.
func (b *budget) callsLeft() int {
	return min(b.maxCalls-b.made(), b.CallsLeft())
}

func (b *budget) made() int {
	ended, _ := b.Spent()
	return max(ended, b.begun)
}

// allow returns why work that needs that many calls cannot begin, or nil.
func (b *budget) allow(calls int) error {
	switch {
	case time.Now().After(b.lastMove):
		return b.outOfTime()
	case b.maxCalls-b.made() < calls:
		return cutShort(fmt.Sprintf("the limit of %s was reached (--max-steps)", english.Plural(b.maxCalls, "model call", "")))
	case b.callsLeft() < calls:
		return b.outOfMoney()
	}
	return nil
}

func (b *budget) outOfTime() error {
	return cutShort(fmt.Sprintf("the time limit of %s was reached (--timeout)", b.timeout))
}

func (b *budget) outOfMoney() error {
	return cutShort(fmt.Sprintf("the cost limit of $%g was reached (--max-cost)", b.maxCost))
}
