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
		Annotations: map[string]string{
			ownFlags:   "listen headless profile",
			withoutKey: "it records and replays tests, and fills a form from a row that you enter",
		},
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
	var printed bool
	announce := func(address string) {
		a.print(uiOutcome{verdictOf(nil), address})
		printed = true
	}
	err = a.showWindow(ctx, config, "Close the window to end fovea.", announce, func(ctx context.Context, server *ui.Server) error { return server.Serve(ctx) })
	if err = errors.Join(err, ctx.Err()); err != nil || printed {
		return nil, err
	}
	return closedOutcome{verdictOf(nil)}, nil
}

// inWindow is showWindow for a command that has an outcome of its own to print.
func (a *app) inWindow(ctx context.Context, config agent.Config, advice string, serve func(context.Context, *ui.Server) error) error {
	return a.showWindow(ctx, config, advice, a.display.Note, serve)
}

// showWindow shows fovea's window for as long as serve runs, whose context ends with the window. Where
// there can be none, its address is announced.
func (a *app) showWindow(ctx context.Context, config agent.Config, advice string, announce func(address string), serve func(context.Context, *ui.Server) error) error {
	server, err := ui.Listen(ui.Options{
		Listen: a.settings.Listen(), StateDir: history.StateDir(), Config: config, TestSecret: a.settings.TestSecret,
	})
	if err != nil {
		return err
	}
	if config.Browser.Headless || !browser.HasDisplay() {
		announce(server.URL())
		a.display.Note("Open that address, and keep it to yourself: whoever has it can act as you. Ctrl-C ends fovea.")
		return serve(ctx, server)
	}
	a.display.Note(advice)
	open, closeAll := context.WithCancel(ctx)
	shown := make(chan error)
	go func() {
		err := browser.ShowWindow(open, config.Browser.Chrome, server.URL())
		closeAll()
		shown <- err
	}()
	err = serve(open, server)
	closeAll()
	if failure := <-shown; !errors.Is(failure, context.Canceled) { // The work may have ended before the window opened.
		err = errors.Join(err, failure)
	}
	return err
}

type closedOutcome struct{ verdict }

func (closedOutcome) text() string { return "" }
