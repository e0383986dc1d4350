package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/agent/remote"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/settings"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/terminal"
	"github.com/fovea-agent/fovea/history"
)

func (a *app) runCommand() *cobra.Command {
	return a.wire(&cobra.Command{
		Use:   "run TASK",
		Short: "Do a task in Chrome",
		Long: `Do a task in a fresh Chrome, from screenshots alone. The answer goes to stdout, and progress
to stderr. Without --url, the model picks the start page.`,
		Example: `  fovea run "find the opening hours" --url https://example.com
  fovea run "log in as admin with {{PASSWORD}}" --url https://example.com --secret PASSWORD`,
		Annotations: map[string]string{ownFlags: "url secret allow file yes out schema model max-steps headless json", withoutKey: byCaller},
		Args:        takes(cobra.ExactArgs(1), "give one task, in quotes, such as: fovea run \"find the opening hours\""),
	}, a.run, settings.Groups...)
}

func (a *app) run(ctx context.Context, config agent.Config, args []string) (outcome, error) {
	var err error
	if config.Model, err = a.modelConfig(); err != nil {
		return nil, err
	}
	if person := a.person(); person != nil {
		config.Person = person
	}
	return outcomeOfRun(agent.Run(ctx, args[0], a.watched(config)))
}

// modelConfig returns the model's settings with its key, and says where a file leads the run.
func (a *app) modelConfig() (model.Config, error) {
	if a.server != nil {
		return model.Config{}, nil
	}
	config, err := a.settings.Model()
	if err != nil {
		return config, agent.BadInput(err)
	}
	if config.Model == remote.CallerName {
		config.Model = ""
	}
	for _, notice := range a.settings.Notices() {
		a.display.Note(notice)
	}
	return config, nil
}

// watched has a run report to the display.
func (a *app) watched(config agent.Config) agent.Config {
	config.OnStep, config.OnProgress, config.OnWarning = a.display.Step, a.display.Doing, a.display.Warn
	return config
}

// person returns whoever can both see a prompt and answer it, or nil.
func (a *app) person() *terminal.Person {
	if !terminal.IsTerminal(os.Stdin) || !terminal.IsTerminal(os.Stderr) {
		return nil
	}
	return terminal.NewPerson(a.display, os.Stdin)
}

type runOutcome struct{ history.Result }

// outcomeOfRun leaves an error that came before any run to speak for itself.
func outcomeOfRun(result history.Result, err error) (outcome, error) {
	if err != nil && result.RunDir == "" {
		return nil, err
	}
	return runOutcome{result}, err
}

func (r runOutcome) text() string    { return terminal.Answer(r.Result) }
func (r runOutcome) succeeded() bool { return r.Status == history.Success }
