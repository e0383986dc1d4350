package main

import (
	"context"
	"errors"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/suite"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/ui"
	"github.com/fovea-agent/fovea/history"
)

func (a *app) recordCommand() *cobra.Command {
	return a.wire(&cobra.Command{
		Use:   "record --url URL [FILE]",
		Short: "Make a test by doing it once, with no model",
		Long: `Open a window on a page. Work there, mark what to check, and save: FILE is then a test that
passes "fovea test --frozen". A password that you type becomes a secret, and is in no file.
Nothing is overwritten. With --headless, or with no display, the window's address is printed.`,
		Example: `  fovea record --url http://localhost:3000
  fovea record --url http://localhost:3000/login tests/login.yaml`,
		Annotations: map[string]string{ownFlags: "url secret viewport headless"},
		Args:        takes(cobra.MaximumNArgs(1), "give at most one file to write; the page goes after --url"),
	}, a.record, "url", "headless", "listen", "chrome", "viewport", "insecure", "proxy", "secret", "allow", "keys")
}

func (a *app) record(ctx context.Context, config agent.Config, args []string) (outcome, error) {
	path := ui.FreeTestPath("")
	if len(args) > 0 {
		path = args[0]
	}
	if config.URL == "" {
		return nil, agent.BadInput(errors.New("give the page to begin on, such as --url http://localhost:3000"))
	}
	if err := errors.Join(suite.CheckNewPath(path), config.Browser.Check()); err != nil {
		return nil, agent.BadInput(err)
	}
	var saved suite.Saved
	err := a.inWindow(ctx, config, "Work in the window, and save there. Closing it saves too.", func(ctx context.Context, server *ui.Server) (err error) {
		saved, err = server.ServeRecording(ctx, path)
		return err
	})
	if errors.Is(err, suite.ErrDiscarded) {
		return recordOutcome{verdict{Status: history.Stopped, Reason: suite.ErrDiscarded.Error()}, saved}, nil
	} else if saved.Path == "" {
		return nil, err
	}
	return recordOutcome{verdictOf(nil), saved}, err
}

type recordOutcome struct {
	verdict
	suite.Saved
}

func (r recordOutcome) text() string {
	if r.Path == "" {
		return "No test was saved.\n"
	}
	summary := "Saved " + r.Path + ", with " + english.Plural(r.Steps-r.Checks, "step", "") + " and " + english.Plural(r.Checks, "check", "") + "."
	return guard.Inert(strings.Join(append([]string{summary}, ui.Advice(r.Saved)...), "\n")) + "\n"
}
