// Command fovea does a task in Chrome the way a person does: it looks at the screen, and uses
// the mouse and keyboard.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/caller"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/settings"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/terminal"
	"github.com/fovea-agent/fovea/history"
)

const (
	exitSuccess     = 0
	exitTaskFailed  = 1
	exitBadInput    = 2
	exitBroken      = 3
	exitWaiting     = 4
	exitInterrupted = 130
)

// app is what the commands share.
type app struct {
	settings *settings.Settings
	display  *terminal.Display
	// patience is how long a replay waits for a late target or screen. Zero means the default.
	patience time.Duration
	// server is set in the process of a job of --model caller, and stopped then tells whether the job was.
	server  *caller.Server
	stopped func() error
	// asJSON prints JSON without --json, for a job that was started with it.
	asJSON bool
	// outcome is set by the command that ran.
	outcome outcome
	// advice follows all else that a command has to say.
	advice string
	// printed is set once stdout has had an outcome, and printErr is why it did not take it.
	printed  bool
	printErr error
}

// outcome is what a command has to show. With --json, the value itself is printed.
type outcome interface {
	// text is what goes to stdout without --json.
	text() string
	succeeded() bool
}

// verdict begins the JSON object of each command that is not a run.
type verdict struct {
	Status history.Status `json:"status"`
	Reason string         `json:"reason"`
}

func verdictOf(err error) verdict {
	if err != nil {
		return verdict{history.Errored, err.Error()}
	}
	return verdict{Status: history.Success}
}

func (v verdict) succeeded() bool { return v.Status == history.Success }

// gcPercent is low because the heap is a few frames of pixels, which cost nothing to scan.
const gcPercent = 30

func main() { new(app).main() }

func (a *app) main() {
	debug.SetGCPercent(gcPercent)
	a.settings, a.display = settings.New(), terminal.New(os.Stderr)
	ctx := untilSignalled(a.display, func() { os.Exit(exitInterrupted) })
	if a.server = caller.Inherit(); a.server != nil {
		if err := a.leaveEnding(a.execute(ctx, os.Args[1:])); err != nil {
			a.display.Error(err)
		}
		os.Exit(exitSuccess)
	}
	cobra.MousetrapHelpText = "" // Otherwise cobra turns away whoever comes from Explorer.
	if len(os.Args) > 1 || !wasDoubleClicked() {
		os.Exit(a.execute(ctx, os.Args[1:]))
	}
	code := a.execute(ctx, []string{"ui"})
	if code != exitSuccess && code != exitInterrupted {
		letErrorBeRead()
	}
	os.Exit(code)
}

// print writes the one outcome that stdout gets. A command calls it if it goes on afterwards.
func (a *app) print(o outcome) {
	a.printErr, a.printed = printOutcome(os.Stdout, o, a.printsJSON()), true
}

func (a *app) printsJSON() bool { return a.asJSON || a.settings.JSON(os.Args[1:]) }

// execute runs a command line, prints its outcome and returns the exit code.
func (a *app) execute(ctx context.Context, args []string) int {
	root := a.rootCommand()
	root.SetArgs(args)
	a.stopped = ctx.Err
	err := root.ExecuteContext(ctx)
	a.display.Idle()
	switch {
	case a.outcome != nil:
	case err == nil:
		return exitSuccess // Only help or a completion script was asked for.
	case a.stopped() != nil:
		err = errors.New("interrupted")
		a.outcome = runOutcome{history.Result{Status: history.Stopped, Reason: err.Error()}}
	default:
		a.outcome = runOutcome{history.Result{Status: history.Errored, Reason: err.Error()}}
	}

	if !a.printed {
		a.print(a.outcome)
	}
	if run, ok := a.outcome.(runOutcome); ok && run.RunDir != "" {
		a.display.Ending(run.Result)
	} else if err != nil {
		a.display.Error(err)
	}
	if a.advice != "" {
		a.display.Note(a.advice)
	}
	// A reader that leaves early, as head does, has had what it wanted.
	if a.printErr != nil && !terminal.ReaderLeft(a.printErr) {
		err = fmt.Errorf("the result could not be printed: %w", a.printErr)
		a.display.Error(err)
	}

	if own, has := a.outcome.(interface{ exitCode() int }); has && err == nil {
		return own.exitCode()
	}
	switch {
	case err == nil && a.outcome.succeeded():
		return exitSuccess
	case a.stopped() != nil:
		return exitInterrupted
	case errors.Is(err, agent.ErrInput):
		return exitBadInput
	case err != nil:
		return exitBroken
	default:
		return exitTaskFailed
	}
}

func printOutcome(stdout io.Writer, o outcome, asJSON bool) error {
	if !asJSON {
		_, err := io.WriteString(stdout, o.text())
		return err
	}
	encoder := json.NewEncoder(stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(o)
}
