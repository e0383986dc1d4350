package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/explore"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/settings"
	"github.com/fovea-agent/fovea/history"
)

func (a *app) exploreCommand() *cobra.Command {
	return a.wire(&cobra.Command{
		Use:   "explore --url URL",
		Short: "Find a site's flows and faults, and save the flows as tests",
		Long: fmt.Sprintf(`Map a site's sections, try their flows, and report each fault that a second look confirms.
--task names where to look hardest, and a later run with the same --out goes on from this one.
The flows that work are saved as a test file with recordings. Forms are really sent, so
explore a test copy of the site. It stays on the start page's host and those of --allow, and does
nothing irreversible without --yes.

Here the limits hold for the whole exploration: --max-steps counts model calls (default: %d), and
--timeout is %.0f minutes by default.
The exit code is 1 if there are findings.`, explore.DefaultMaxCalls, explore.DefaultTimeout.Minutes()),
		Example: `  fovea explore --url http://localhost:3000
  fovea explore --url https://staging.example.com --allow cdn.example.com --max-cost 0.50 --out explored
  fovea explore --url http://localhost:3000 --task "invoices and payments" --workers 2`,
		Annotations: map[string]string{ownFlags: "url task secret allow yes workers max-steps max-cost out", withoutKey: byCaller},
	}, a.explore, settings.Task, "task", "workers", settings.Model, "chrome", "viewport", "zoom", "device", "locale", "geolocation", "insecure", "proxy",
		settings.Pictures, settings.Limits, "secret", "allow", "yes", "out")
}

func (a *app) explore(ctx context.Context, config agent.Config, _ []string) (outcome, error) {
	var err error
	if config.Model, err = a.modelConfig(); err != nil {
		return nil, err
	}
	// As for fovea test, whose checks need pictures that were taken the same way.
	config.Browser.Headless = config.Browser.Headless || !a.settings.Given("headless")
	config.OnProgress, config.OnWarning = a.display.Doing, a.display.Warn
	result, err := explore.Run(ctx, explore.Config{Config: config, Task: a.settings.Fill().Task, Workers: a.settings.Batch().Workers, OnFlow: func(flow explore.Flow) {
		a.display.Note(describeFlow(flow))
	}})
	if result.RunDir == "" {
		return nil, err
	}
	a.display.Idle()
	a.display.Note(fmt.Sprintf("\nmodel calls: %d · %s\nreport: %s", result.ModelCalls, result.Usage, filepath.Join(result.RunDir, history.ReportFile)))
	return exploreOutcome{result}, err
}

func describeFlow(flow explore.Flow) string {
	return strings.TrimSuffix(fmt.Sprintf("%-13s  %s: %s", flow.Status, flow.Name, flow.Reason), ": ")
}

type exploreOutcome struct{ explore.Result }

func (o exploreOutcome) succeeded() bool { return o.Status == history.Success }

func (o exploreOutcome) text() string {
	var text strings.Builder
	for i, finding := range o.Findings {
		if !finding.IsNew {
			finding.Title += " (as before)"
		}
		fmt.Fprintf(&text, "%d. %s: %s\n   on %s\n", i+1, finding.Kind, finding.Title, finding.URL)
		for _, step := range finding.Steps {
			fmt.Fprintf(&text, "   - %s\n", step)
		}
		fmt.Fprintf(&text, "   %s\n\n", finding.Pictures[len(finding.Pictures)-1])
	}
	for _, finding := range o.Gone {
		fmt.Fprintf(&text, "%-13s  %s\n", "gone", finding.Title)
	}
	for _, suspect := range o.Suspects {
		fmt.Fprintf(&text, "%-13s  %s\n", "unconfirmed", suspect.Title)
	}
	for _, flow := range o.Flows {
		if flow.Status == explore.NotCompleted || flow.Status == explore.NotTried {
			text.WriteString(describeFlow(flow) + "\n")
		}
	}
	text.WriteString(o.Reason + "\n")
	if o.TestFile != "" {
		fmt.Fprintf(&text, "tests: %d, in %s\n", o.Tests, o.TestFile)
	}
	return guard.Inert(text.String())
}
