package replay

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser/action"
)

// ErrNotHealed means that the site did not get or take a step's write as it used to, and that the model did no better.
var ErrNotHealed = errors.New("the model called the step done")

// Revised returns the recording as it should be after a task that has succeeded. The steps that were
// played stay as they are, optional ones included, and what the model did after a handover follows them.
func (p *Player) Revised(runDir string, end engine.Outcome, vars Variables) (*Recording, error) {
	return p.revise(&recorder{vars: vars}, runDir, end, end.FirstStep, end.LastStep)
}

// revisedRun is Revised for a run of one task, as RecordRun is Record.
func (p *Player) revisedRun(runDir string, end engine.Outcome) (*Recording, error) {
	return p.revise(&recorder{keepsReadings: true}, runDir, end, 1, math.MaxInt)
}

func (p *Player) revise(r *recorder, runDir string, end engine.Outcome, first, last int) (*Recording, error) {
	steps := slices.Clone(p.steps)
	for i, came := range p.upgraded {
		c := caused{steps[i], came}
		if steps[i].optional = c.onlyDismisses(); !steps[i].optional {
			steps[i].expects = c.expected(i == len(steps)-1)
		}
	}
	if end.Handover == "" {
		return &Recording{steps: steps}, nil
	}
	steps, r.skipsReplayed = slices.DeleteFunc(steps[:p.next], is[action.Done]), true
	healed, err := r.record(runDir, first, last)
	if err != nil {
		return nil, err
	}
	if p.lackedWrite && !slices.ContainsFunc(r.steps, func(c caused) bool { return c.came.Wrote }) {
		return nil, fmt.Errorf("%w, but sent nothing either", ErrNotHealed)
	}
	if p.wasRefused && end.RefusedSubmit != "" {
		return nil, fmt.Errorf("%w, but the last submit was still refused", ErrNotHealed)
	}
	healed.steps = append(steps, healed.steps...)
	return healed, nil
}

// IsOld reports whether the recording was read from a file of format 1, which Revised brings up to date.
func (r *Recording) IsOld() bool { return r.isOld || slices.ContainsFunc(r.steps, Step.IsOld) }
