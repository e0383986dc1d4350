package explore

import (
	"fmt"
	"math"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/history"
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

// budget is what an exploration may spend, and what it has spent.
type budget struct {
	maxCalls int
	maxCost  float64
	timeout  time.Duration
	lastMove time.Time

	calls int
	usage history.Usage
	// dearest is the most dollars that a call has cost.
	dearest float64
}

func newBudget(c engine.Config) budget {
	return budget{maxCalls: c.MaxSteps, maxCost: c.MaxCost, timeout: c.Timeout, lastMove: time.Now().Add(c.Timeout - c.Timeout/windDownShare)}
}

// spent sets the totals.
func (b *budget) spent(calls int, usage history.Usage) {
	if calls > b.calls {
		b.dearest = max(b.dearest, (usage.KnownDollars()-b.usage.KnownDollars())/float64(calls-b.calls))
	}
	b.calls, b.usage = calls, usage
}

// callsLeft is how many more calls both the limit on calls and that on cost allow.
func (b *budget) callsLeft() int {
	left := b.maxCalls - b.calls
	if b.maxCost > 0 && b.dearest > 0 {
		left = int(min(float64(left), b.dollarsLeft()/b.dearest))
	}
	return left
}

// dollarsLeft is a session's MaxCost, and so it is zero only if there is no limit.
func (b *budget) dollarsLeft() float64 {
	if b.maxCost == 0 {
		return 0
	}
	return max(b.maxCost-b.usage.KnownDollars(), math.SmallestNonzeroFloat64)
}

// allow returns why a move that needs that many calls cannot begin, or nil.
func (b *budget) allow(calls int) error {
	switch {
	case time.Now().After(b.lastMove):
		return b.outOfTime()
	case b.maxCalls-b.calls < calls:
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
