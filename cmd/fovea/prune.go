package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
)

const longestListedTask = 60

func (a *app) pruneCommand() *cobra.Command {
	return a.wire(&cobra.Command{
		Use:   "prune --older-than AGE",
		Short: "Delete old runs from the state folder",
		Long: `List the runs in the state folder that are older than AGE, and delete them with their downloads
once you agree. A run that may still be going, a fill's journal and any folder that holds a file
of yours are kept.`,
		Example: "  fovea prune --older-than 30d",
	}, a.prune, "older-than", "yes")
}

type pruneOutcome struct {
	verdict
	Deleted history.Strings `json:"deleted"`
	Bytes   int64           `json:"bytes"`
}

func (p pruneOutcome) text() string {
	return fmt.Sprintf("Deleted %s.\n", countRuns(len(p.Deleted), p.Bytes))
}

func countRuns(runs int, bytes int64) string {
	return fmt.Sprintf("%s (%s)", english.Plural(runs, "run", ""), humanize.Bytes(uint64(bytes)))
}

// prune goes on past a run that cannot be deleted.
func (a *app) prune(ctx context.Context, config agent.Config, _ []string) (outcome, error) {
	age := a.settings.OlderThan()
	if age <= 0 {
		return nil, agent.BadInput(errors.New("say how old a run must be to go, as in: fovea prune --older-than 30d"))
	}
	parent := filepath.Dir(history.OutDir(""))
	old, err := history.OldRuns(parent, time.Now().Add(-age))
	if err != nil {
		return nil, err
	}
	doomed, bytes := a.listOld(old)
	if len(doomed) > 0 && !config.Yes {
		person := a.person()
		if person == nil {
			return nil, agent.BadInput(fmt.Errorf("nothing was deleted; add --yes to delete %s from %s", countRuns(len(doomed), bytes), parent))
		}
		// Input that ends before an answer is a no.
		if yes, _ := person.Approve(ctx, fmt.Sprintf("delete %s from %s", countRuns(len(doomed), bytes), parent)); !yes {
			return pruneOutcome{verdict: verdict{history.Stopped, "the deletion was declined"}}, ctx.Err()
		}
	}
	var pruned pruneOutcome
	var failed error
	for _, run := range doomed {
		if ctx.Err() != nil {
			break
		}
		if err := run.Delete(); err != nil {
			failed = errors.Join(failed, err)
			continue
		}
		pruned.Deleted, pruned.Bytes = append(pruned.Deleted, run.Dir), pruned.Bytes+run.Bytes
	}
	failed = errors.Join(failed, ctx.Err())
	pruned.verdict = verdictOf(failed)
	return pruned, failed
}

// listOld shows what goes and what stays, and returns what goes, with its size.
func (a *app) listOld(old []history.OldRun) (doomed []history.OldRun, bytes int64) {
	for _, run := range old {
		name := filepath.Base(run.Dir)
		if run.Keep != "" {
			a.display.Note(fmt.Sprintf("keep    %s  %s", name, guard.Line(run.Keep, 2*longestListedTask)))
			continue
		}
		a.display.Note(fmt.Sprintf("delete  %s  %7s  %s", name, humanize.Bytes(uint64(run.Bytes)), guard.Line(run.Task, longestListedTask)))
		doomed, bytes = append(doomed, run), bytes+run.Bytes
	}
	return doomed, bytes
}
