package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/settings"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/ui"
	"github.com/fovea-agent/fovea/history"
)

func (a *app) uiCommand() *cobra.Command {
	return a.wire(&cobra.Command{
		Use:   "ui",
		Short: "Open fovea's window",
		Long: `Open a window in which to give tasks and watch them, fill forms from a spreadsheet, run tests
and look through past runs. Closing it ends fovea. With --headless, or with no display, the
page's address is printed instead. The flags hold for every run that is started there.`,
		Example: `  fovea ui
  fovea ui --headless --listen 127.0.0.1:7000`,
	}, a.ui, "listen", "hint", settings.Model, settings.Pictures, settings.Limits, settings.Guards,
		"chrome", "viewport", "zoom", "device", "locale", "geolocation", "insecure", "proxy", "profile", "verify")
}

type uiOutcome struct {
	verdict
	URL string `json:"url"`
}

func (u uiOutcome) text() string { return u.URL + "\n" }

func (a *app) ui(ctx context.Context, config agent.Config, _ []string) (outcome, error) {
	err := config.Browser.Check()
	if err != nil {
		return nil, agent.BadInput(err)
	}
	if config.Model, err = a.modelConfig(); err != nil {
		return nil, err
	}
	server, err := ui.Listen(ui.Options{
		Listen: a.settings.Listen(), StateDir: history.StateDir(), Config: config, TestSecret: a.settings.TestSecret,
	})
	if err != nil {
		return nil, err
	}
	if config.Browser.Headless || !browser.HasDisplay() {
		a.print(uiOutcome{verdictOf(nil), server.URL()})
		a.display.Note("Open that address, and keep it to yourself: whoever has it can act as you. Ctrl-C ends fovea.")
		return nil, errors.Join(server.Serve(ctx), ctx.Err())
	}

	a.display.Note("Close the window to end fovea.")
	open, closeAll := context.WithCancel(ctx)
	shown := make(chan error)
	go func() {
		err := browser.ShowWindow(open, config.Browser.Chrome, server.URL())
		closeAll()
		shown <- err
	}()
	err = server.Serve(open)
	closeAll()
	if err = errors.Join(err, <-shown, ctx.Err()); err != nil {
		return nil, err
	}
	return closedOutcome{verdictOf(nil)}, nil
}

type closedOutcome struct{ verdict }

func (closedOutcome) text() string { return "" }
