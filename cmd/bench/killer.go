package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/fovea-agent/fovea/history"
)

// killer ends fovea without warning.
type killer struct{ writes chan struct{} }

func newKiller() killer { return killer{make(chan struct{}, 1)} }

// noteWrite is for the site to call when it has stored something.
func (k killer) noteWrite() {
	select {
	case k.writes <- struct{}{}:
	default:
	}
}

// killAndResume begins a fill so many times and kills it, and then lets it finish. A fifth of the kills
// come at a random moment from its start, and the others at one from its first write, so that they
// spread over a row's whole life.
func (k killer) killAndResume(kills int, begin func() (*session, error)) error {
	random := rand.New(rand.NewPCG(1, 2))
	for kill := range kills {
		s, err := begin()
		if err != nil {
			return err
		}
		select {
		case <-k.writes:
		default:
		}
		span := time.Second
		if kill%5 != 0 {
			span /= 2
			select {
			case <-k.writes:
			case <-time.After(time.Minute):
			}
		}
		time.Sleep(time.Duration(random.Int64N(int64(span))))
		err = s.command.Process.Kill()
		result := s.wait()
		if s.close(); err != nil || result.Status != "" || s.command.ProcessState.Exited() {
			return errors.Join(err, fmt.Errorf("run %d ended by itself: %w", kill+1, s.ending(result)))
		}
	}
	return finish(begin())
}

// finish waits for a fill whose results are judged. It may end in any way but an error or a crash.
func finish(s *session, err error) error {
	if err != nil {
		return err
	}
	defer s.close()
	if result := s.wait(); result.Status == "" || result.Status == history.Errored {
		return fmt.Errorf("a run that was not killed broke off: %w", s.ending(result))
	}
	return nil
}

// ending is all that is known of how a run ended.
func (s *session) ending(result history.Result) error {
	return fmt.Errorf("%s, as %q: %s\n%s", s.command.ProcessState, result.Status, result.Reason, &s.stderr)
}
