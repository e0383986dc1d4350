package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fovea-agent/fovea/cmd/bench/eval/trial"
	"github.com/fovea-agent/fovea/history"
)

// closeLimit is how long an interrupted fovea has to close its Chrome.
const closeLimit = 20 * time.Second

func (o options) evaluate(ctx context.Context, w io.Writer, all tasks) error {
	names, err := o.choose(all.Names())
	switch {
	case err != nil:
		return err
	case o.check:
		return check(ctx, w, all, names)
	case o.out == "":
		return errors.New("-out is missing: name a folder for the results")
	}
	if _, err := exec.LookPath(o.fovea); err != nil {
		return fmt.Errorf("%w: run make build, or name the binary with -fovea", err)
	}
	if err := os.MkdirAll(filepath.Join(o.out, "runs"), 0o750); err != nil {
		return err
	}
	var printing sync.Mutex
	return o.schedule.each(ctx, names, func(name string) error {
		// Read each time, because other processes add to the file.
		known, err := readResults(o.out)
		id := taskID{Suite: o.words[0], Task: name, Seed: o.seed}
		if err != nil || slices.ContainsFunc(known, func(r result) bool { return r.taskID == id }) {
			return err
		}
		r, err := o.attempt(ctx, all, id)
		if err != nil {
			return err
		}
		printing.Lock()
		defer printing.Unlock()
		_, _ = fmt.Fprintln(w, r)
		return appendResult(o.out, r)
	})
}

func check(ctx context.Context, w io.Writer, all tasks, names []string) error {
	var faults []error
	for _, name := range names {
		err := all.Check(ctx, name)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			faults = append(faults, fmt.Errorf("%s: %w", name, err))
		default:
			_, _ = fmt.Fprintln(w, "ok", name)
		}
	}
	return errors.Join(faults...)
}

func (o options) attempt(ctx context.Context, all tasks, id taskID) (result, error) {
	t, err := all.Begin(ctx, id.Task)
	if err != nil {
		return result{}, err
	}
	defer t.Close()
	// An interrupted attempt leaves its folder behind, so the name cannot be the task's alone.
	dir, err := os.MkdirTemp(filepath.Join(o.out, "runs"), id.Task+"-")
	if err != nil {
		return result{}, err
	}
	countFlags, endCount := o.startCount(ctx)
	ended, err := o.runFovea(ctx, t, dir, countFlags)
	counted := endCount()
	if err != nil {
		return result{}, err
	}
	verdict, err := t.Judge(ctx, ended)
	return result{
		taskID: id, Text: t.Task, Verdict: verdict, FalseSuccess: ended.Status == history.Success && !verdict.Passed,
		Status: ended.Status, Reason: ended.Reason, Answer: ended.Answer,
		ModelCalls: ended.ModelCalls, Seconds: ended.Seconds, Usage: ended.Usage, tally: counted, RunDir: ended.RunDir,
	}, err
}

// runFovea returns an error for a run that says nothing of the model: one that was interrupted,
// or that failed before its first step, as it would for every other task.
func (o options) runFovea(ctx context.Context, t trial.Trial, dir string, countFlags []string) (history.Result, error) {
	// Nobody is there to consent, and a model that strays must not reach other hosts.
	own := []string{"run", "--headless", "--json", "--yes", "--allow", "127.0.0.1", "--url", t.URL, "--out", dir}
	cmd := exec.CommandContext(ctx, o.fovea, slices.Concat(own, t.Flags, o.foveaFlags, countFlags, []string{"--", t.Task})...)
	cmd.Env = append(os.Environ(), t.Env...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = closeLimit
	printed, exit := cmd.Output()

	var ended history.Result
	switch err := json.Unmarshal(printed, &ended); {
	case ctx.Err() != nil:
		return ended, ctx.Err()
	case err != nil:
		return ended, fmt.Errorf("fovea printed no result: %w", errors.Join(exit, err))
	case ended.Status == history.Errored && ended.Steps == 0:
		return ended, fmt.Errorf("fovea could not start: %q", ended.Reason)
	}
	return ended, nil
}
