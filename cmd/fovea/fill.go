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
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/settings"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/ui"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/report"
)

func (a *app) fillCommand() *cobra.Command {
	return a.wire(&cobra.Command{
		Use:   "fill SHEET --url URL --task TEXT",
		Short: "Enter each row of a spreadsheet into a form",
		Long: `Enter each row of a CSV, TSV or xlsx file into a form. The model does the first row, and the
rest are replayed with their own values. The same command resumes where it stopped, and sends
no row twice. A window shows only with --headless=false.`,
		Example: `  fovea fill people.xlsx --url https://example.com/new --task "register each person" --dry-run
  fovea fill people.csv --url https://example.com/new --task "register each person" --key Email
  fovea fill people.csv --url https://example.com/new --model person`,
		Annotations: map[string]string{
			ownFlags:   "url task dry-run rows key sheet dates retry secret yes model out",
			withoutKey: "add --model person: you enter the first row by hand, in a window.\nOr " + byCaller,
		},
		Args: takes(cobra.ExactArgs(1), "give one CSV, TSV or xlsx file; the task goes after --task, in quotes"),
	}, a.fill, settings.Task, settings.Sheet, settings.Rows, settings.Many, settings.Model, settings.Browser,
		settings.Pictures, settings.Limits, settings.Guards, "out", "listen")
}

func (a *app) fill(ctx context.Context, config agent.Config, args []string) (outcome, error) {
	job, err := a.fillJob(config, args[0])
	if err != nil {
		return nil, err
	}
	var result fill.Result
	switch how := a.settings.Fill().Settlement; {
	case how != fill.Settlement{}:
		result, err = fill.Settle(ctx, job, how)
	case isByHand(config):
		err = a.inWindow(ctx, config, "Enter the first row in the window. Closing it stops the fill.", func(ctx context.Context, server *ui.Server) (err error) {
			result, err = server.ServeFill(ctx, job)
			return err
		})
	default:
		result, err = fill.Run(ctx, job)
	}
	if result.RunDir == "" {
		return nil, err
	}
	for _, warning := range result.Warnings {
		a.display.Warn(warning)
	}
	if err == nil && result.Reason != "" && result.Reason != result.Words() {
		a.display.Note(string(result.Status) + ": " + result.Reason)
	}
	if result.Report != "" {
		a.display.Totals(report.Summary{Seconds: result.Seconds, ModelCalls: result.ModelCalls, Usage: result.Usage}, filepath.Dir(result.Report))
	}
	return fillOutcome{result}, err
}

func isByHand(config agent.Config) bool { return config.Model.Model == history.ByHand }

// fillJob reads the sheet, and joins the job to the terminal.
func (a *app) fillJob(config agent.Config, path string) (fill.Job, error) {
	chosen, batch, decider := a.settings.Fill(), a.settings.Batch(), "the model"
	if isByHand(config) {
		chosen.Task, decider = cmp.Or(chosen.Task, ui.HandTask), "you"
	}
	switch {
	case config.URL == "":
		return fill.Job{}, agent.BadInput(errors.New("give the page with the form, such as --url https://example.com/new"))
	case strings.TrimSpace(chosen.Task) == "":
		return fill.Job{}, agent.BadInput(errors.New(`say what to do with each row, such as --task "register each person"`))
	}
	a.display.Doing("reading " + filepath.Base(path))
	rows, err := sheet.Read(path, chosen.Sheet)
	if err != nil {
		return fill.Job{}, agent.BadInput(err)
	}
	for _, note := range rows.Notes {
		a.display.Note(note)
	}
	if isByHand(config) {
		config.Model, config.Frozen = model.Config{}, true
	} else if config.Model, err = a.modelConfig(); err != nil {
		return fill.Job{}, err
	}
	config.Browser.Headless = config.Browser.Headless || !a.settings.Given("headless")
	config = a.watched(config)
	config.OnStep = func(step history.Step) {
		if step.Model != history.Replayed {
			a.display.Step(step)
		}
	}
	job := fill.Job{
		Sheet: rows, Task: chosen.Task, Config: config, Ledger: chosen.Ledger, Workers: batch.Workers, Rate: chosen.Rate, OnProgress: a.display.Row,
	}
	job.Ledger.Shard = batch.Shard
	job.OnLearn = func(row sheet.Row, why string) {
		a.display.Note(fmt.Sprintf("line %d needs %s: %s", row.Line, decider, why))
	}
	if person := a.person(); person != nil {
		if job.Config.Person = person; !config.Yes {
			job.Confirm = person.Confirm
		}
	}
	return job, nil
}

type fillOutcome struct{ fill.Result }

func (f fillOutcome) text() string {
	return guard.Inert(strings.Join(append([]string{f.Words()}, resultFiles(f.Tally)...), "\n")) + "\n"
}

func (f fillOutcome) succeeded() bool { return f.Status == history.Success }

func resultFiles(tally fill.Tally) []string {
	return slices.DeleteFunc([]string{tally.Results, tally.Workbook, tally.Plan, tally.Undo}, func(path string) bool { return path == "" })
}
