// Package trial is what an evaluation's runner and its suites have in common.
package trial

import (
	"context"

	"github.com/fovea-agent/fovea/history"
)

// Trial is one task, set up for one attempt.
type Trial struct {
	// Task is what fovea is told, and URL is where it starts.
	Task, URL string
	// Flags and Env are what fovea needs for this task beside the user's own.
	Flags, Env []string
	// Judge asks the site how the attempt went. An error means that the site could not tell.
	Judge func(context.Context, history.Result) (Verdict, error)
	// Close ends what was started for the attempt.
	Close func()
}

// Verdict is a site's own account of an attempt.
type Verdict struct {
	Passed bool   `json:"passed"`
	Why    string `json:"verdict"`
	// Reward is set by a site that scores itself, if it did.
	Reward *float64 `json:"reward,omitempty"`
	// Unfinished says that such a site was still waiting for input.
	Unfinished bool `json:"unfinished,omitempty"`
}
