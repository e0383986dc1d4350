package engine

import (
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/testdata/check"
)

// scriptedTurn makes a turn of script lines. What follows " // " is all that the target's row said.
func scriptedTurn(t *testing.T, lines string) []history.Step {
	var step history.Step
	for line := range strings.SplitSeq(lines, "; ") {
		line, row, isListed := strings.Cut(line, " // ")
		a, targets, err := action.ParseLine(line)
		check.Must(t, err)
		act := history.Act{Action: action.Marshal(a), Text: a.Type(), Outcome: history.Performed}
		for _, target := range targets {
			act.Targets = append(act.Targets, action.Sighting{Target: target, Wording: action.Wording{Row: row, Listed: isListed}})
		}
		step.Acts = append(step.Acts, act)
	}
	return []history.Step{step}
}

func TestAPassHasItsOwnItemWhereverTheFirstStood(t *testing.T) {
	for _, c := range []struct{ first, items, want string }{
		{`click "Edit" in the row "Ann" // Ann 7`, "Ann,Bo", `click "Edit" in the row "Bo"`},
		{`click "Edit" in the row "ann@x.test" // Ann Lee ann@x.test`, "Ann Lee,Bo", `click "Edit" in the row "Bo"`},
		{`click the link "SO-1" in the row "Acme" // SO-1 Acme`, "SO-1,SO-2", `click the link "SO-2" in a row`},
		{`type "1 and 10" into the field "A"`, "1,2", `type "2 and 10" into the field "A"`},
		{`type "red" into the field "A"; type "blue" into the field "B"`, "red | blue,blue | green", `type "blue" into the field "A"; type "green" into the field "B"`},
		{`click the link "Ann"; click "Grant" in the row "Admin" // Admin`, "Ann,Bo", `click the link "Bo"; click "Grant" in the row "Admin"`},
		{`click the link "Orders" in a row // Orders Add; click the link "SO-1" in a row // SO-1`, "SO-1,SO-2", `click the link "Orders" in a row; click the link "SO-2" in a row`},
		{`click "Pay" in the row "Acme" (submit) // Acme; click the link "Ann"`, "Ann,Bo", "that same row"},
		{`click "Next"`, "", `click "Next"`},
		{`click "Open" in the row "Acme" // Acme; type "Ann" into the field "Name"`, "Ann,Bo", "that same row"},
		{`click "Pay" (submit); type "Ann" into the field "Name"`, "Ann,Bo", "send the same"},
		{`click "Edit"`, "Ann,Bo", `holds "Ann"`},
		{`click the link "Ann"`, "Ann | red,Bo | blue", `holds "red"`},
	} {
		ask := action.Repeat{Items: strings.FieldsFunc(c.items, func(r rune) bool { return r == ',' })}
		turns, err := passFor(scriptedTurn(t, c.first), ask, 1)
		if err != nil {
			if !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s: %v, want %s", c.first, err, c.want)
			}
			continue
		}
		var lines []string
		for _, act := range turns[0].Acts {
			a, err := action.Unmarshal(act.Action)
			check.Must(t, err)
			lines = append(lines, action.Line(a, action.TargetsOf(act.Targets)))
		}
		if got := strings.Join(lines, "; "); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.first, got, c.want)
		}
	}
}
