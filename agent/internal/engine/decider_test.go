package engine

import (
	"context"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/testdata/check"
)

func TestDecidersFallBackOnEachOtherAndShareOneGuardedPath(t *testing.T) {
	f := newFixture(t, counter)
	session, err := Open(t.Context(), "count", f.config)
	check.Must(t, err)
	defer func() {
		_, err := session.Close(Outcome{Status: history.Success}, nil)
		check.Must(t, err)
	}()
	forbidden := action.Key{Keys: "ctrl+p"}
	end, err := session.Do(t.Context(), Task{Text: "count", Decider: Fallback(Script(press, forbidden, press), Script(press))})
	if err != nil || end.Status != history.Success || !strings.Contains(end.Handover, "--keys") {
		t.Errorf("with a fallback: %+v, %v", end, err)
	}
	f.wantRecorded("1", "2")

	end, err = session.Do(t.Context(), Task{Text: "count", Decider: Script(forbidden)})
	if err != nil || end.Status != history.Failed || !strings.Contains(end.Reason, "--keys") {
		t.Errorf("without one: %+v, %v", end, err)
	}

	steps, frame := session.Totals().Steps, session.Screen().Frame
	_, _, err = session.Turn(t.Context(), DeciderFunc(func(_ context.Context, o Observation) (Decision, error) {
		d := o.Repeat(action.Back{}, KeepNothing)
		d.Middleware = func(ctx context.Context, _ action.Action, next Performer) error { return next.Do(ctx, action.Reload{}) }
		return d, nil
	}))
	if err != nil || session.Totals().Steps != steps || session.Screen().Frame != frame {
		t.Errorf("a turn that keeps nothing left a step or a picture (%v)", err)
	}
	check.Must(t, session.Refresh(t.Context()))
	_, err = session.Do(t.Context(), Task{Text: "count", Decider: Script(press)})
	check.Must(t, err)
	f.wantRecorded("1", "2", "1")
}
