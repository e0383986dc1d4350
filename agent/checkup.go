package agent

import (
	"context"

	"github.com/fovea-agent/fovea/agent/calibrate"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/history"
)

// Finding is the outcome of one of TryModel's checks, with its cure if it failed.
type Finding = calibrate.Finding

// TryModel sends the model one request like a run's, as fovea doctor does, and starts no Chrome.
// It judges the endpoint, the key, structured output and vision. An error is an ErrInput.
func TryModel(ctx context.Context, config Config) ([]Finding, history.Usage, error) {
	return engine.TryModel(ctx, config)
}
