package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/suite"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/disk"
	"github.com/fovea-agent/fovea/history/export"
)

const exportedTest = "run.spec.js"

func (a *app) exportCommand() *cobra.Command {
	return a.wire(&cobra.Command{
		Use:   "export FILE|RUN",
		Short: "Write a test file or a run as Playwright tests",
		Long: `Write a recorded test file, or what a successful run did, as tests for @playwright/test. They go
to stdout, and those of a run also to ` + exportedTest + ` in its folder. They read each secret from the
environment variable of its name.`,
		Example: `  fovea export shop.yaml > tests/shop.spec.js
  fovea export runs/checkout > tests/checkout.spec.js`,
		Args: takes(cobra.ExactArgs(1), "give one test file, or one run folder"),
	}, a.export, "url", "secret")
}

type exportOutcome struct {
	verdict
	File   string   `json:"file,omitempty"`
	Source string   `json:"source"`
	Notes  []string `json:"notes,omitempty"`
}

func (e exportOutcome) text() string { return guard.Inert(e.Source) }

func (a *app) export(_ context.Context, config agent.Config, args []string) (outcome, error) {
	if info, err := os.Stat(args[0]); err == nil && !info.IsDir() {
		spec, err := suite.Export(args[0], config)
		if err != nil {
			return nil, agent.BadInput(err)
		}
		for _, note := range spec.Notes {
			a.display.Warn(note)
		}
		return exportOutcome{verdict: verdictOf(nil), Source: spec.Source, Notes: spec.Notes}, nil
	}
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
	return exportOutcome{verdict: verdictOf(nil), File: path, Source: source}, nil
}
