package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/guard"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/report"
)

func (a *app) reportCommand() *cobra.Command {
	return a.wire(&cobra.Command{
		Use:   "report RUN...",
		Short: "Rebuild the report of a run, also of a killed one",
		Long:  "Rebuild report.html in each run folder, and print its path. A run that was killed gets a\nreport of every step that it finished.",
		Args: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usageError(command, "give a run folder; they are under %s unless --out chose another", agent.StateDir())
			}
			return nil
		},
	}, rebuildReports)
}

type reportOutcome struct {
	verdict
	Reports history.Strings `json:"reports"`
}

// rebuildReports goes on past a bad folder, so that it does not cost the others their reports.
func rebuildReports(ctx context.Context, _ agent.Config, dirs []string) (outcome, error) {
	var reports history.Strings
	var failed error
	for _, dir := range dirs {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if _, err := history.Open(dir); err != nil {
			failed = errors.Join(failed, agent.BadInput(err))
		} else if path, err := report.Write(dir); err != nil {
			failed = errors.Join(failed, err)
		} else {
			reports = append(reports, path)
		}
	}
	return reportOutcome{verdictOf(failed), reports}, failed
}

func (r reportOutcome) text() string {
	var text strings.Builder
	for _, path := range r.Reports {
		text.WriteString(guard.Inert(path) + "\n")
	}
	return text.String()
}
