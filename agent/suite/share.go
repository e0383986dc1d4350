package suite

import "context"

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
