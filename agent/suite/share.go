package suite

import (
	"context"
	"sync"
)

// sharedSteps has a step that several tests play recorded only once. Until a test has kept its
// recording, one test at a time may play it. There is one turn for all steps, so that no two tests
// can wait for each other.
type sharedSteps struct {
	turn chan struct{}
	// proved has a channel for each step's stem, which is closed once the step has worked in this run.
	proved sync.Map
}

func newSharedSteps() *sharedSteps { return &sharedSteps{turn: make(chan struct{}, 1)} }

func (s *sharedSteps) proof(stem string) chan struct{} {
	proof, _ := s.proved.LoadOrStore(stem, make(chan struct{}))
	return proof.(chan struct{}) //nolint:forcetypeassert // Nothing else is stored.
}

// claim is one test's hold on the shared steps.
type claim struct {
	*sharedSteps
	// stems are those that the test has played in its turn. It has no turn without any.
	stems []string
}

// await returns once the test may play a step.
func (c *claim) await(ctx context.Context, stem string) error {
	proof := c.proof(stem)
	if len(c.stems) == 0 && !isClosed(proof) {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-proof:
			return nil
		case c.turn <- struct{}{}:
		}
		if isClosed(proof) {
			<-c.turn
		}
	}
	if !isClosed(proof) {
		c.stems = append(c.stems, stem)
	}
	return nil
}

// release ends the test's turn, if it has one. worked opens its steps to all.
func (c *claim) release(worked bool) {
	for _, stem := range c.stems {
		if proof := c.proof(stem); worked && !isClosed(proof) {
			close(proof)
		}
	}
	if len(c.stems) > 0 {
		c.stems = nil
		<-c.turn
	}
}
