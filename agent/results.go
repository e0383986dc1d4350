package agent

import (
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/history"
)

type (
	// Result is how a run ended: its Status and Reason, the Answer, and what it took.
	Result = history.Result
	// Outcome is how one task of a Session ended: its Status and Reason, and the Answer.
	Outcome = engine.Outcome
	// Value is a Text that was read from the screen. Later tasks of the Session may hold it as {{Name}}.
	Value = engine.Value
	// Verdict says whether a statement Holds, and what was Observed.
	Verdict = engine.Verdict
	// Status names an ending.
	Status = history.Status
	// Step is one turn, as Config.OnStep is given it.
	Step = history.Step
	// Screen is one look at the browser, as Config.OnScreen is given it.
	Screen = browser.Screen
)

// The endings, as docs/how-it-works.md explains them.
const (
	Success    = history.Success
	Failed     = history.Failed
	Unverified = history.Unverified
	Stopped    = history.Stopped
	NeedsInput = history.NeedsInput
	Errored    = history.Errored
)
