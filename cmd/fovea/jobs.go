package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/caller"
)

const longestCommand = 100

func (a *app) jobsCommand() *cobra.Command {
	var stops bool
	command := &cobra.Command{
		Use:   "jobs [ID]",
		Short: "List, show or stop the jobs of --model caller",
		Long: fmt.Sprintf(`List your jobs. With the ID of one, or of any of its requests, wait until it needs an answer or
has ended, and show that. --stop ends it, as Ctrl-C would. A job ends by itself after %d minutes
without an answer, or its --model-timeout.`, int(caller.DefaultIdle.Minutes())),
		Example: "  fovea jobs\n  fovea jobs k3fab\n  fovea jobs k3fab --stop",
		Args:    takes(cobra.MaximumNArgs(1), "give the ID of one job, or none"),
	}
	command.Flags().BoolVar(&stops, "stop", false, "end the job")
	return a.wire(command, func(ctx context.Context, _ agent.Config, args []string) (outcome, error) {
		switch {
		case len(args) == 0 && stops:
			return nil, usageError(command, "give the ID of the job to stop")
		case len(args) == 0:
			return listJobs()
		}
		job, err := caller.Find(args[0])
		if err != nil {
			return nil, err
		}
		if a.asJSON = job.JSON; !stops {
			return follow(ctx, job, true)
		}
		if err := job.Stop(); err != nil {
			return nil, err
		}
		shown, err := follow(ctx, job, true)
		if ended, has := shown.(endedOutcome); has {
			ended.Code = exitSuccess // The stop has worked.
			return ended, nil
		}
		return shown, err
	})
}

type listedJob struct {
	caller.Summary
	// State is "waiting", "working" or "ended".
	State   string `json:"state"`
	Request string `json:"request,omitempty"`
}

type jobsOutcome struct {
	verdict
	Jobs []listedJob `json:"jobs"`
}

func listJobs() (outcome, error) {
	jobs, err := caller.All()
	if err != nil {
		return nil, err
	}
	slices.SortFunc(jobs, func(a, b *caller.Job) int { return a.Started.Compare(b.Started) })
	listed := jobsOutcome{verdictOf(nil), []listedJob{}}
	for _, job := range jobs {
		entry := listedJob{Summary: job.Summary, State: "working"}
		switch state, err := job.State(); {
		case err != nil || state.Ending != nil:
			entry.State = "ended"
		case state.Request != nil:
			entry.State, entry.Request = "waiting", state.Request.ID
		}
		listed.Jobs = append(listed.Jobs, entry)
	}
	return listed, nil
}

func (o jobsOutcome) text() string {
	if len(o.Jobs) == 0 {
		return "There are no jobs.\n"
	}
	var text strings.Builder
	for _, job := range o.Jobs {
		id := job.ID
		if job.Request != "" {
			id = job.Request
		}
		fmt.Fprintf(&text, "%-9s  %-7s  %s  %s  (in %s)\n", id, job.State, job.Started.Format("15:04"), guard.Line(job.Command, longestCommand), job.Folder)
	}
	return guard.Inert(text.String())
}
