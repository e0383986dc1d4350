package main

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// schedule is how many tasks are attempted at once, and how far apart they start.
type schedule struct {
	parallel int
	stagger  time.Duration
}

// each starts nothing more after an error, but lets what is running finish, since that is paid for.
func (s schedule) each(ctx context.Context, names []string, do func(name string) error) error {
	starting, stop := context.WithCancel(ctx)
	defer stop()
	var running sync.WaitGroup
	faults := make([]error, len(names))
	places := make(chan struct{}, s.parallel)
	var next time.Time
	for i, name := range names {
		places <- struct{}{}
		select {
		case <-time.After(time.Until(next)):
		case <-starting.Done():
		}
		if starting.Err() != nil {
			break
		}
		next = time.Now().Add(s.stagger)
		running.Go(func() {
			if err := do(name); err != nil {
				faults[i] = fmt.Errorf("%s: %w", name, err)
				stop()
			}
			<-places
		})
	}
	running.Wait()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return errors.Join(faults...)
}
