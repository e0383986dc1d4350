package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/suite"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/gif"
	"github.com/fovea-agent/fovea/history/report"
)

// mergedJUnit is where a merge of tests puts its JUnit file, unless --junit says otherwise.
const mergedJUnit = "junit.xml"

func (a *app) reportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "report RUN...",
		Short: "Rebuild a report, also of a killed run, or merge shards",
		Long: `Rebuild report.html in each folder, and print its path. A run that was killed gets a
report of every step that it finished, and a fill gets its results again too.

With --out, the folders are all the shards of one fill or one run of tests, and are merged.`,
		Example: `  fovea report runs/order --gif
  fovea report shard-1 shard-2 shard-3 --out all`,
		Args: takes(cobra.MinimumNArgs(1), "give a run folder; they are under %s unless --out chose another", history.StateDir()),
	}
	return a.wire(command, func(ctx context.Context, config agent.Config, dirs []string) (outcome, error) {
		r := &reporter{app: a}
		var err error
		// A folder from the environment or a file is meant for new runs.
		switch flags := command.Flags(); {
		case flags.Changed("out") && a.settings.GIF():
			return nil, usageError(command, "--gif is for single runs, and --out for shards")
		case flags.Changed("out"):
			err = r.merge(dirs, config.Out)
		case flags.Changed("junit"):
			return nil, usageError(command, "--junit is for a merge of tests, which needs --out")
		default:
			err = r.rebuildEach(ctx, dirs)
		}
		r.done.verdict = verdictOf(err)
		return r.done, err
	}, "out", "junit", "gif")
}

type reportOutcome struct {
	verdict
	Reports history.Strings `json:"reports"`
	// Files are the others that were written, such as a fill's results.
	Files history.Strings `json:"files"`
}

func (r reportOutcome) text() string {
	var text strings.Builder
	for _, path := range slices.Concat(r.Reports, r.Files) {
		text.WriteString(guard.Inert(path) + "\n")
	}
	return text.String()
}

// reporter is a report command in progress.
type reporter struct {
	*app
	done reportOutcome
}

// rebuildEach goes on past a bad folder, so that it does not cost the others their reports.
func (r *reporter) rebuildEach(ctx context.Context, dirs []string) error {
	var failed error
	for _, dir := range dirs {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		failed = errors.Join(failed, r.rebuild(dir))
	}
	return failed
}

func (r *reporter) rebuild(dir string) error {
	_, noRun := history.Open(dir)
	switch overview, holdsRuns := history.ReadOverview(dir); {
	case noRun == nil:
		return r.rebuildRun(dir)
	case holdsRuns && overview.Status == history.Running && !fill.Holds(dir) && !r.settings.GIF():
		path, err := report.WriteUnfinished(dir, overview)
		if err == nil {
			r.done.Reports = append(r.done.Reports, path)
		}
		return err
	case !fill.Holds(dir) && !suite.Holds(dir):
		return agent.BadInput(noRun)
	case r.settings.GIF():
		return agent.BadInput(fmt.Errorf("--gif is for single runs, and %s holds many; give one of the run folders in it", dir))
	case fill.Holds(dir):
		return r.noteFill(fill.Rebuild(dir))
	}
	return r.noteTests(suite.Rebuild(dir))
}

func (r *reporter) rebuildRun(dir string) error {
	path, err := report.Write(dir)
	if err != nil {
		return err
	}
	r.done.Reports = append(r.done.Reports, path)
	if !r.settings.GIF() {
		return nil
	}
	if path, err = gif.Write(dir); err == nil {
		r.done.Files = append(r.done.Files, path)
	}
	return err
}

func (r *reporter) merge(dirs []string, out string) error {
	junit := r.settings.Batch().JUnit
	switch isFill := slices.ContainsFunc(dirs, fill.Holds); {
	case out == "":
		return agent.BadInput(errors.New("--out is empty; name the folder for the merged shards"))
	case isFill && junit != "":
		return agent.BadInput(errors.New("--junit is for tests; the results of a fill are a sheet"))
	case isFill:
		return r.noteFill(fill.Merge(dirs, out))
	}
	if err := checkJUnitPath(junit); err != nil {
		return agent.BadInput(err)
	}
	result, err := suite.Merge(dirs, out)
	if err := r.noteTests(result, err); err != nil {
		return err
	}
	junit = cmp.Or(junit, filepath.Join(result.RunDir, mergedJUnit))
	if err := writeJUnit(junit, result.Summary()); err != nil {
		return fmt.Errorf("cannot write the JUnit file: %w", err)
	}
	r.done.Files = append(r.done.Files, junit)
	return nil
}

func (r *reporter) noteFill(tally fill.Tally, err error) error {
	if err != nil {
		return err
	}
	for _, warning := range tally.Warnings {
		r.display.Warn(warning)
	}
	r.display.Note(tally.Words())
	r.done.Reports, r.done.Files = append(r.done.Reports, tally.Report), append(r.done.Files, resultFiles(tally)...)
	return nil
}

func (r *reporter) noteTests(result suite.Result, err error) error {
	if err != nil {
		return err
	}
	r.display.Note(result.Reason)
	r.done.Reports = append(r.done.Reports, filepath.Join(result.RunDir, history.ReportFile))
	return nil
}
