package main

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/disk"
	"github.com/fovea-agent/fovea/history/export"
)

const exportedTest = "run.spec.js"

func (a *app) exportCommand() *cobra.Command {
	return a.wire(&cobra.Command{
		Use:   "export RUN",
		Short: "Write a run as a Playwright test",
		Long: `Write what a successful run did as a test for @playwright/test. The test goes to stdout, and to
` + exportedTest + ` in the run folder. It reads each secret from the environment variable of its name.`,
		Example: "  fovea export runs/checkout > tests/checkout.spec.js",
		Args:    oneRunFolder,
	}, a.export)
}

type exportOutcome struct {
	verdict
	File string `json:"file"`

	source string
}

func (e exportOutcome) text() string { return guard.Inert(e.source) }

func (a *app) export(_ context.Context, _ agent.Config, args []string) (outcome, error) {
	run, err := history.Open(args[0])
	if err != nil {
		return nil, agent.BadInput(err)
	}
	source, err := export.Playwright(run)
	if err != nil {
		return nil, agent.BadInput(err)
	}
	path := filepath.Join(run.RunDir, exportedTest)
	if err := disk.Save(path, []byte(source)); err != nil {
		return nil, err
	}
	a.display.Note("Saved as " + path)
	return exportOutcome{verdictOf(nil), path, source}, nil
}
