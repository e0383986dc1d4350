// Package webarena sets the tasks of a WebArena-Infinity checkout, which its own verifiers judge.
package webarena

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"slices"

	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/cmd/bench/eval/trial"
	"github.com/fovea-agent/fovea/history"
)

// Suite is the tasks of a checkout, or a sample of them.
type Suite struct {
	checkout string
	tasks    []task
}

// Open reads a checkout. It draws that many tasks by the seed, or keeps them all if sample is zero.
func Open(ctx context.Context, checkout string, sample, seed int) (*Suite, error) {
	tasks, err := readTasks(checkout)
	if err == nil && sample > 0 {
		tasks, err = draw(tasks, sample, seed)
	}
	if err != nil {
		return nil, err
	}
	return &Suite{checkout: checkout, tasks: tasks}, findRequests(ctx)
}

// Names lists the tasks.
func (s *Suite) Names() []string {
	var names []string
	for _, t := range s.tasks {
		names = append(names, t.name())
	}
	return names
}

// Begin starts a task's application for one attempt.
func (s *Suite) Begin(ctx context.Context, name string) (trial.Trial, error) {
	e, err := s.start(ctx, name)
	if err != nil {
		return trial.Trial{}, err
	}
	judge := func(ctx context.Context, _ history.Result) (trial.Verdict, error) { return e.verdict(ctx) }
	return trial.Trial{Task: e.task.Instruction, URL: e.url(), Judge: judge, Close: e.close}, nil
}

// Check proves that a task's verifier fails on the untouched application.
func (s *Suite) Check(ctx context.Context, name string) error {
	e, err := s.start(ctx, name)
	if err != nil {
		return err
	}
	defer e.close()
	// Every verifier fails on a server that has no state yet, which would prove nothing.
	if err := e.load(ctx); err != nil {
		return err
	}
	verdict, err := e.verdict(ctx)
	if err == nil && verdict.Passed {
		return fmt.Errorf("it passes on the untouched application: %s", verdict.Why)
	}
	return err
}

// Close has nothing to end, since each attempt has its own servers.
func (*Suite) Close() error { return nil }

// episode is a task's application, running.
type episode struct {
	task  task
	host  *host
	front *front
}

// start takes one of Names.
func (s *Suite) start(ctx context.Context, name string) (episode, error) {
	t := s.tasks[slices.IndexFunc(s.tasks, func(t task) bool { return t.name() == name })]
	h, err := startHost(ctx, applicationDir(s.checkout, t.application))
	if err != nil {
		return episode{}, err
	}
	return episode{task: t, host: h, front: serveFront(h.url)}, nil
}

func (e episode) url() string { return e.front.server.URL + "/" }

// load opens the application in a new Chrome, until its page has stored the seed data.
func (e episode) load(ctx context.Context) (err error) {
	// One application asks another host for its fonts.
	hosts, err := guard.NewHosts([]string{"127.0.0.1"}, e.url())
	if err != nil {
		return err
	}
	chrome, err := browser.Open(ctx, browser.Options{Chrome: os.Getenv("FOVEA_CHROME"), Headless: true, Viewport: image.Pt(1280, 720), Hosts: hosts})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, chrome.Close()) }()
	ctx, cancel := context.WithTimeout(ctx, hostLimit)
	defer cancel()
	if err := chrome.Start(ctx, e.url()); err != nil {
		return err
	}
	select {
	case <-e.front.stored:
		return nil
	case <-ctx.Done():
		return fmt.Errorf("the page stored no state: %w", ctx.Err())
	}
}

func (e episode) verdict(ctx context.Context) (trial.Verdict, error) {
	if e.front.peeked.Load() {
		return trial.Verdict{Why: "the run opened " + statePath}, nil
	}
	return e.host.verify(ctx, e.task.Verify)
}

func (e episode) close() {
	e.front.close()
	e.host.stop()
}
