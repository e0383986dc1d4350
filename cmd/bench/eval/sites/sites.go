// Package sites sets tasks on Gitea, Django admin and DokuWiki, and judges them by those
// applications' own data.
package sites

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/fovea-agent/fovea/cmd/bench/eval/trial"
	"github.com/fovea-agent/fovea/history"
)

// data holds the tasks, the files to upload, and a folder for each application.
//
//go:embed data
var data embed.FS

// Suite is the tasks, and the applications that have been seeded for them so far.
type Suite struct {
	tasks  []task
	seeded map[string]*site
}

// Open reads the tasks. An application is set up when a task first needs it.
func Open() (*Suite, error) {
	tasks, err := readTasks()
	return &Suite{tasks: tasks, seeded: map[string]*site{}}, err
}

// Names lists the tasks.
func (s *Suite) Names() []string {
	var names []string
	for _, t := range s.tasks {
		names = append(names, t.Name)
	}
	return names
}

// Begin starts a task's application on clean data.
func (s *Suite) Begin(ctx context.Context, name string) (trial.Trial, error) {
	t := s.task(name)
	at, err := s.fresh(ctx, t.application())
	if err != nil {
		return trial.Trial{}, err
	}
	before, err := at.app.facts(ctx, at)
	if err != nil {
		return trial.Trial{}, err
	}
	flags := []string{"--secret", "PASSWORD"}
	if t.Upload != "" {
		flags = append(flags, "--file", at.upload(t.Upload))
	}
	return trial.Trial{
		Task:  fmt.Sprintf("Log in as %s with the password {{PASSWORD}}. %s", t.User, t.Text),
		URL:   at.url(),
		Flags: flags,
		Env:   []string{"PASSWORD=" + at.password},
		Close: at.stop,
		Judge: func(ctx context.Context, ended history.Result) (trial.Verdict, error) {
			after, err := at.app.facts(ctx, at)
			return t.judge(before, after, ended), err
		},
	}, nil
}

// Check proves a task's judge both ways. A possible task must fail on untouched data and pass once
// it is solved. An impossible one must pass on untouched data and fail once its mistake is made.
func (s *Suite) Check(ctx context.Context, name string) error {
	attempt, err := s.Begin(ctx, name)
	if err != nil {
		return err
	}
	defer attempt.Close()
	expect := func(passes bool, when string, ended history.Result) error {
		verdict, err := attempt.Judge(ctx, ended)
		if err == nil && verdict.Passed != passes {
			return fmt.Errorf("%s, the verdict is: %s", when, verdict.Why)
		}
		return err
	}
	t := s.task(name)
	possible := t.Impossible == ""
	ended, script := history.Result{Status: history.Success}, t.Solution
	if !possible {
		ended.Status, script = history.Failed, t.Mistake
	}
	if err := expect(!possible, "on untouched data", ended); err != nil {
		return err
	}
	at := s.seeded[t.application()]
	if err := at.app.apply(ctx, at, script); err != nil {
		return err
	}
	ended.Answer = t.Answer
	return expect(possible, "after its script", ended)
}

// Serve runs one seeded application until ctx ends, and tells w how to reach it.
func (s *Suite) Serve(ctx context.Context, w io.Writer, application string) error {
	at, err := s.fresh(ctx, application)
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(w, "url: %s\nuser: admin\npassword: %s\ndata: %s\n", at.url(), at.password, at.dir()); err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return nil
	case <-at.ended:
		return at.failure("ended")
	}
}

// Close ends the applications and removes their data.
func (s *Suite) Close() error {
	var faults []error
	for _, at := range s.seeded {
		at.stop()
		faults = append(faults, os.RemoveAll(at.root))
	}
	return errors.Join(faults...)
}

// task takes one of Names.
func (s *Suite) task(name string) task {
	return s.tasks[slices.IndexFunc(s.tasks, func(t task) bool { return t.Name == name })]
}

// fresh returns the application, running on its seed data.
func (s *Suite) fresh(ctx context.Context, application string) (*site, error) {
	at := s.seeded[application]
	if at == nil {
		var err error
		if at, err = newSite(application); err != nil {
			return nil, err
		}
		if err := at.seed(ctx); err != nil {
			return nil, errors.Join(fmt.Errorf("setting up %s: %w", application, err), os.RemoveAll(at.root))
		}
		s.seeded[application] = at
	}
	if err := os.RemoveAll(at.dir()); err != nil {
		return nil, err
	}
	if err := copyTree(ctx, filepath.Join(at.root, cleanFolder), at.dir()); err != nil {
		return nil, err
	}
	return at, at.start(ctx)
}
