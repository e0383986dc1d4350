// Package agent does a task in a browser: it looks at the screen, asks a vision model what to
// do, does that, and records the step, until the model is done or a limit is reached.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/adrg/xdg"

	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/report"
)

// ErrInput matches every error that is due to the task or the Config. Run returns those before
// it starts anything.
var ErrInput = errors.New("bad input")

var errTimeLimit = errors.New("time limit")

// StateDir is the folder for what fovea keeps between runs.
func StateDir() string { return filepath.Join(xdg.StateHome, "fovea") }

// Run does a task in a Chrome of its own, and leaves a run folder with a report.
//
// A task that fails, meets a limit or is cancelled through ctx is no error: the Result names the
// ending. An error means bad input, or that the browser, the model's endpoint or the disk failed.
func Run(ctx context.Context, task string, config Config) (history.Result, error) {
	r, err := newRun(task, config)
	if err != nil {
		return history.Result{Status: history.Errored, Reason: err.Error()}, inputError{err}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, r.config.Timeout, errTimeLimit)
	defer cancel()

	r.folder, err = history.Create(cmp.Or(config.Out, history.NewDir(filepath.Join(StateDir(), "runs"))), history.Run{
		Task: r.task, URL: r.redact(r.config.URL), Model: r.regular.client.Name(), Started: r.started,
	})
	if err != nil {
		return history.Result{Status: history.Errored, Reason: err.Error()}, err
	}
	var end ending
	if err = r.start(ctx); err == nil {
		end, err = r.loop(ctx)
	}
	switch {
	case err == nil:
	case errors.Is(context.Cause(ctx), errTimeLimit):
		end, err = stopped("the time limit of %s was reached (--timeout)", r.config.Timeout), nil
	case ctx.Err() != nil:
		end, err = stopped("interrupted"), nil
	default:
		err = redactedError{err, r.redact(err.Error())}
		end = ending{status: history.Errored, reason: err.Error()}
	}
	return r.finish(end, err)
}

// start opens the browser on the start page, and takes the first look.
func (r *run) start(ctx context.Context) (err error) {
	r.config.OnProgress("starting Chrome")
	r.config.Browser.DownloadDir = r.folder.DownloadDir()
	if err := r.learnCoordinates(ctx); err != nil {
		return err
	}
	if r.browser, err = browser.Open(ctx, r.config.Browser); err != nil {
		return err
	}
	if r.browser.SandboxOff() {
		r.config.OnWarning("Chrome's sandbox is off, because fovea runs as root.")
	}
	if r.config.URL != "" {
		r.config.OnProgress("opening the start page")
		if err := r.browser.Start(ctx, r.config.URL); err != nil {
			return err
		}
	}
	return r.look(ctx)
}

// finish closes the browser and the run folder. A run that failed before its first picture has
// nothing to show, and leaves nothing.
func (r *run) finish(end ending, failure error) (history.Result, error) {
	if r.browser != nil {
		if err := r.browser.Close(); err != nil {
			r.config.OnWarning(err.Error())
		}
	}
	result := r.result
	result.Status, result.Reason, result.Answer, result.Data = end.status, r.redact(end.reason), r.redact(end.answer), end.data
	result.Seconds = time.Since(r.started).Seconds()
	if failure != nil && r.screen.Frame == nil {
		return result, errors.Join(failure, r.folder.Discard())
	}
	result.RunDir = r.folder.Dir()
	err := r.folder.Finish(result)
	if err == nil {
		_, err = report.Write(result.RunDir)
	}
	if err != nil && failure == nil {
		failure = fmt.Errorf("the run ended as %s, but could not be saved: %w", result.Status, err)
		result.Status, result.Reason = history.Errored, failure.Error()
	}
	return result, failure
}

type inputError struct{ error }

func (e inputError) Unwrap() []error { return []error{ErrInput, e.error} }

// redactedError keeps an error's identity, and the secrets out of its text.
type redactedError struct {
	cause error
	text  string
}

func (e redactedError) Error() string { return e.text }
func (e redactedError) Unwrap() error { return e.cause }
