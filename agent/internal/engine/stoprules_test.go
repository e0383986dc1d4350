package engine

import (
	"cmp"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/history"
)

func TestTheStopRules(t *testing.T) {
	// Each letter is a turn.
	turns := map[rune]func(n int) (_ *turn, changed bool){
		'c': func(int) (*turn, bool) { return turnOf(press, ""), true },
		'd': func(int) (*turn, bool) { return turnOf(press, ""), false },
		'w': func(int) (*turn, bool) { return turnOf(action.Wait{Seconds: 1}, ""), false },
		'h': func(n int) (*turn, bool) { return turnOf(action.Hover{Point: action.Point{X: float64(n)}}, ""), false },
		'f': func(int) (*turn, bool) { return turnOf(press, "failed"), true },
		'r': func(int) (*turn, bool) {
			refused := turnOf(press, "")
			refused.fail(event.Event{Kind: event.ActionRefused, Subject: "click", Detail: "covered"})
			return refused, true
		},
	}
	for name, c := range map[string]struct {
		turns, ending string
		told          event.Kind
		struggling    bool
	}{
		"clicks that change the screen":         {turns: "ccccccccccc"},
		"the last step":                         {turns: "cccccccccccc", ending: "--max-steps"},
		"one dead click":                        {turns: "cd", told: event.Unchanged},
		"a dead click again":                    {turns: "dd", told: event.Repeating, struggling: true},
		"a dead click four times":               {turns: "dddd", ending: "stuck: the model repeated", told: event.Repeating, struggling: true},
		"dead clicks between changes":           {turns: "dddcddd", told: event.Repeating, struggling: true},
		"waiting is no repeat":                  {turns: "wwww", told: event.Unchanged},
		"five turns of a still screen":          {turns: "hhhhh", told: event.LongUnchanged, struggling: true},
		"nine turns of a still screen":          {turns: "hwhwhwhwh", ending: "did not change in 9 turns", told: event.LongUnchanged, struggling: true},
		"refusals in a row":                     {turns: "rrr", ending: "The last: click failed: covered", struggling: true},
		"refusals with a success between":       {turns: "rrcrr", struggling: true},
		"failures by the model's own word":      {turns: "fff", ending: "--max-failures", struggling: true},
		"a refusal that the model calls failed": {turns: "rrf"},
	} {
		var p progress
		var told event.Kind
		for n, letter := range c.turns {
			told = ""
			for _, e := range p.noteTurn(turns[letter](n)) {
				told = e.Kind
			}
		}
		end := cmp.Or(p.verdict(Config{MaxFailures: 3, MaxSteps: 12}, len(c.turns)), &Outcome{})
		if (end.Reason == "") != (c.ending == "") || !strings.Contains(end.Reason, c.ending) || told != c.told || p.struggling() != c.struggling {
			t.Errorf("%s: ended with %q, told %q, struggling %t", name, end.Reason, told, p.struggling())
		}
	}
}

func turnOf(a action.Action, previous string) *turn {
	step := history.Step{Previous: previous, Acts: []history.Act{{Text: string(action.Marshal(a))}}}
	return &turn{Decision: Decision{Step: step, Actions: []action.Action{a}}, acted: true}
}
