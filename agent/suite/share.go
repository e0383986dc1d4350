package suite

import (
	"context"
	"math"
	"sync"
)

// setupLock lets one test at a time do a setup until it has worked, and so is recorded. After that,
// tests do it side by side.
type setupLock struct{ turn, open chan struct{} }

func newSetupLock() *setupLock {
	return &setupLock{turn: make(chan struct{}, 1), open: make(chan struct{})}
}

func (l *setupLock) pass(ctx context.Context, setup func() error) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-l.open:
		return setup()
	case l.turn <- struct{}{}:
	}
	err := setup()
	if err == nil {
		close(l.open) // The turn stays taken, so nobody comes here again.
	} else {
		<-l.turn
	}
	return err
}

// purse shares a limit on cost among the tests, so that those that run at once cannot pass it
// together. The zero purse has no limit.
type purse struct {
	limited bool

	mu sync.Mutex
	// free is neither spent nor held by a running test.
	free float64
}

// take sets aside one of that many equal shares, and returns it as a Config.MaxCost.
func (p *purse) take(shares int) float64 {
	if !p.limited {
		return 0
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	// Zero would mean no limit.
	share := max(p.free/float64(shares), math.SmallestNonzeroFloat64)
	p.free -= share
	return share
}

// settle takes back what a test did not spend of its share.
func (p *purse) settle(share float64, spent *float64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.free += share; spent != nil {
		p.free -= *spent
	}
}
