package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/fovea-agent/fovea/cmd/fovea/internal/terminal"
)

// echoTime is how soon a second interrupt is taken for a copy of the first. Wrappers such as
// timeout and npm pass on a signal that the whole process group has already had.
const echoTime = 100 * time.Millisecond

// untilSignalled returns a context that ends on Ctrl-C, SIGTERM or SIGHUP. A Ctrl-C after that
// calls abort.
//
// On Windows, Ctrl-Break is an interrupt too, and closing the console is a SIGTERM, after which the
// system waits about five seconds.
func untilSignalled(display *terminal.Display, abort func()) context.Context {
	// Unless it is caught, SIGPIPE ends the process on a write to a closed stdout or stderr,
	// before Chrome is closed. An ignored signal would stay ignored in Chrome.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		<-signals
		first := time.Now()
		cancel()
		go display.Note("Stopping. Press Ctrl-C again to quit at once.") // stderr may be blocked
		for next := range signals {
			if next == os.Interrupt && time.Since(first) > echoTime {
				abort()
			}
		}
	}()
	return ctx
}
