package engine

import (
	"context"
	"testing"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

type person struct {
	answer   string
	approves bool
}

func (p person) Answer(context.Context, string) (string, error) { return p.answer, nil }
func (p person) Approve(context.Context, string) (bool, error)  { return p.approves, nil }

func TestAnIrreversibleActionNeedsConsent(t *testing.T) {
	pay := modeltest.Click(100, 120)
	pay.Effect = action.Irreversible
	for name, c := range map[string]struct {
		yes      bool
		person   Person
		want     history.Status
		recorded []string
	}{
		"nobody to ask": {want: history.NeedsInput, recorded: []string{"1"}},
		"a no":          {person: person{}, want: history.Stopped, recorded: []string{"1"}},
		"a yes":         {person: person{approves: true}, want: history.Success, recorded: []string{"1", "paid"}},
		"--yes":         {yes: true, want: history.Success, recorded: []string{"1", "paid"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, counter+`<button style="--x:0;--y:100" onclick="record('paid'); this.remove()">Pay</button>`)
			f.config.Yes, f.config.Person = c.yes, c.person
			f.play(decide(press, pay), decide(succeed))
			f.wantEnding(c.want, "")
			f.wantRecorded(c.recorded...)
		})
	}
}

func TestAQuestionGoesToThePersonOrEndsTheRun(t *testing.T) {
	t.Run("answered", func(t *testing.T) {
		f := newFixture(t, counter)
		f.config.Person = person{answer: "the blue one"}
		f.play(decide(action.Ask{Question: "Which mug?"}), decide(succeed))
		f.wantEnding(history.Success, "")
		f.wantTold(1, "the blue one")
	})
	t.Run("nobody to ask", func(t *testing.T) {
		f := newFixture(t, counter)
		f.play(decide(action.Ask{Question: "Which mug?"}))
		f.wantEnding(history.NeedsInput, "Which mug?")
	})
}
