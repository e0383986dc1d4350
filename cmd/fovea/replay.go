package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/settings"
)

func (a *app) replayCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "replay RUN",
		Short: "Repeat a run that worked, with no model",
		Long: `Repeat a successful run in a fresh Chrome. Each target is found again even if it has moved.
Where the screen no longer fits, the model takes over, and the recording in RUN is updated.
Only that needs a key. Secrets, files and consent are given again, as for the run itself.`,
		Example: `  fovea replay runs/order
  fovea replay runs/order --url http://localhost:4000 --secret PASSWORD`,
		Annotations: map[string]string{
			ownFlags:   "url secret file yes out headless json",
			withoutKey: "it replays all the same, and stops where the page no longer fits",
		},
		Args: oneRunFolder,
	}
	return a.wire(command, func(ctx context.Context, config agent.Config, args []string) (outcome, error) {
		// A start page from the environment or a file is meant for new tasks.
		if !command.Flags().Changed("url") {
			config.URL = ""
		}
		return a.replay(ctx, config, args[0])
	}, settings.Groups...)
}

type replayOutcome struct {
	runOutcome
	// Healed means that the model took over and succeeded, and Handover is why it had to.
	Healed   bool   `json:"healed"`
	Handover string `json:"handover"`
}

func (a *app) replay(ctx context.Context, config agent.Config, dir string) (outcome, error) {
	job, err := replay.Prepare(dir, a.watched(config))
	if err != nil {
		return nil, err
	}
	if job.Config.Model, err = a.modelConfig(); err != nil {
		return nil, err
	}
	if person := a.person(); person != nil {
		job.Config.Person = person
	}
	if job.Config.URL != "" {
		a.display.Note("Replaying on " + job.Config.URL)
	}
	job.Options.Patience = a.patience
	result, err := replay.Run(ctx, job)
	if err != nil {
		return outcomeOfRun(result.Result, err)
	}
	a.display.Ending(result.Result)
	return replayOutcome{runOutcome{result.Result}, result.Healed, result.Handover}, nil
}
