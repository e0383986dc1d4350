package engine

import (
	"context"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/history"
)

func TestATurnIsDroppedIfAPersonTookOverWhileTheModelThought(t *testing.T) {
	tr := newTrial(t, counter)
	holds := 0
	tr.config.Hint = "The button counts."
	tr.config.Hold = func(context.Context) (bool, error) {
		holds++
		return holds == 2, nil
	}
	tr.play(decide(press), decide(succeed))
	tr.wantEnding(history.Success, "")
	tr.wantRecorded()
	if steps := tr.steps(); !steps[0].Touched || steps[1].Touched {
		t.Errorf("only the first step is to say that a person took over: %+v", steps)
	}
	tr.wantTold(1, "The person took over")
	if told := tr.requests[0].Text(); !strings.Contains(told, tr.config.Hint) {
		t.Errorf("the hint is missing from:\n%s", told)
	}
}
