package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/calibrate"
	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

func (a *app) calibrateCommand() *cobra.Command {
	return a.wire(&cobra.Command{
		Use:   "calibrate",
		Short: "Measure how a model points, and save its profile",
		Long: `Show the model generated screens with known targets, in about 15 calls. This finds its coordinate
system, any scaling by its provider, and the overlay under which it points best. Later runs with
the same model and endpoint use the saved profile.`,
		Example:     "  fovea calibrate --base-url http://localhost:11434/v1 --model qwen3-vl",
		Annotations: map[string]string{ownFlags: "model base-url real-model viewport", withoutKey: "give the --base-url of a local server"},
	}, a.calibrate, "model", "real-model", "base-url", "api", "key-command", "effort", "model-timeout", "prices", "viewport")
}

type calibrateOutcome struct {
	verdict
	Model      string        `json:"model"`
	Coords     overlay.Units `json:"coords,omitzero"`
	Scaling    float64       `json:"scaling,omitzero"`
	Overlay    string        `json:"overlay,omitzero"`
	HitRates   []hitRate     `json:"hit_rates,omitzero"`
	Profile    string        `json:"profile,omitzero"`
	ModelCalls int           `json:"model_calls"`
	Usage      history.Usage `json:"usage"`

	table string
}

type hitRate struct {
	Overlay string `json:"overlay"`
	calibrate.Tally
	BySize []calibrate.SizeTally `json:"by_size"`
}

func (a *app) calibrate(ctx context.Context, config agent.Config, _ []string) (outcome, error) {
	client, err := a.modelClient()
	if err != nil {
		return nil, err
	}
	result, err := calibrate.Run(ctx, client, calibrate.Options{Screen: config.Browser.Viewport, OnProgress: a.display.Doing})
	found := calibrateOutcome{Model: client.Name(), ModelCalls: result.Calls, Usage: result.Usage}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if _, inconclusive := errors.AsType[*calibrate.InconclusiveError](err); inconclusive {
		found.verdict = verdict{history.Failed, err.Error()}
		a.display.Error(err)
		return found, nil
	}
	if err == nil {
		found.describe(result)
		if err = client.SaveProfile(result.Profile); err == nil {
			found.Profile = client.ProfilePath()
		}
	}
	found.verdict = verdictOf(err)
	return found, err
}

func (c *calibrateOutcome) describe(result calibrate.Result) {
	optics := result.Profile.Optics
	c.Coords, c.Scaling, c.Overlay, c.table = optics.Units, result.Scaling, optics.Style.String(), result.Table()
	for _, score := range result.Scores {
		c.HitRates = append(c.HitRates, hitRate{score.Style.String(), score.Tally, score.BySize})
	}
}

func (c calibrateOutcome) text() string {
	if c.Profile == "" {
		return c.table
	}
	return fmt.Sprintf("%scost         %d calls, %s\nsaved in     %s\n", c.table, c.ModelCalls, c.Usage, c.Profile)
}

// modelClient is for asking a model without the agent.
func (a *app) modelClient() (*model.Client, error) {
	config, err := a.modelConfig()
	if err != nil {
		return nil, err
	}
	config.OnWarning = a.display.Warn
	config.OnRetry = func(cause string, wait time.Duration) {
		a.display.Doing(fmt.Sprintf("%s; trying again in %s", cause, wait.Round(100*time.Millisecond)))
	}
	client, err := model.New(config)
	if err != nil {
		return nil, agent.BadInput(err)
	}
	return client, nil
}
