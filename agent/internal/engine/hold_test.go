package engine

import (
	"context"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/history"
)

func TestATurnIsDroppedIfAPersonTookOverWhileTheModelThought(t *testing.T) {
	f := newFixture(t, counter)
	holds := 0
	f.config.Hint = "The button counts."
	f.config.Hold = func(context.Context) (bool, error) {
		holds++
		return holds == 2, nil
	}
	f.play(decide(press), decide(succeed))
	f.wantEnding(history.Success, "")
	f.wantRecorded()
	if steps := f.steps(); !steps[0].Touched || steps[1].Touched {
		t.Errorf("only the first step is to say that a person took over: %+v", steps)
	}
	f.wantTold(1, "The person took over")
	if told := f.requests[0].Text(); !strings.Contains(told, f.config.Hint) {
		t.Errorf("the hint is missing from:\n%s", told)
	}
}
