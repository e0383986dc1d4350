package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/replay"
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
		"chrome", "viewport", "zoom", "device", "locale", "proxy", "profile", "verify")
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
		Listen: a.settings.Listen(), StateDir: agent.StateDir(), Config: config, TestSecret: a.settings.TestSecret, Replay: a.readyReplay,
	})
	if err != nil {
		return nil, err
	}
	if config.Browser.Headless || !settings.HasDisplay() {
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

// readyReplay is ui.Options.Replay.
func (a *app) readyReplay(dir string, config *agent.Config) (ui.Replay, error) {
	run, recording, err := openRecording(dir)
	if err == nil {
		err = inheritSetup(config, run.Run, recording)
	}
	if err != nil {
		return ui.Replay{}, err
	}
	task := agent.Task{Text: run.Task, Pilot: recording.Pilot(nil, replay.Options{})}
	return ui.Replay{Task: task, Conclude: func(end agent.Outcome, newDir string) agent.Outcome {
		return a.concludeReplay(end, recording, run.RunDir, newDir, config.Schema != nil)
	}}, nil
}

// concludeReplay keeps the recording of a replay that succeeded, and completes its ending.
func (a *app) concludeReplay(end agent.Outcome, recording *replay.Recording, oldDir, newDir string, hasSchema bool) agent.Outcome {
	switch data := recordedData(recording); {
	case end.Status != history.Success:
		return end
	case end.Handover == "":
		end.Data = data
		// The steps of a replay do not tell which screens its answer came from.
		a.warnOf(recording.Save(filepath.Join(newDir, recordingFile)))
		return end
	case data != nil && !hasSchema:
		a.display.Warn("The run gave data, which the model can do only with --schema, so the recording was not updated.")
	default:
		a.warnOf(updateRecording(oldDir, newDir))
	}
	end.Reason = fmt.Sprintf("healed: %s; then %s", end.Handover, end.Reason)
	return end
}
