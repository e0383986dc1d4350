package explore

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/fovea-agent/fovea/agent/internal/engine"
)

const (
	// callsToExamine is what a new screen can cost: its survey, and one question to confirm it.
	callsToExamine = 2
	// callsToAct is the least that a model needs for a step: one call to act, one to see it done.
	callsToAct = 2
	// No move begins in the last windDownShare-th of the time, which is left for reproducing
	// what the last one found, and for trying the saved tests.
	windDownShare = 5
)

// budget adds an exploration's limits on calls and time to that on cost.
type budget struct {
	*engine.Budget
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
	made, _ := b.Spent()
	return min(b.maxCalls-made, b.CallsLeft())
}

// allow returns why a move that needs that many calls cannot begin, or nil.
func (b *budget) allow(calls int) error {
	switch made, _ := b.Spent(); {
	case time.Now().After(b.lastMove):
		return b.outOfTime()
	case b.maxCalls-made < calls:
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
