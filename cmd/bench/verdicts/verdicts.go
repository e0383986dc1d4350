// Package verdicts is a seeded simulation. It generates sites that thank whatever happened, has a model
// that believes them do a run, a test or a fill, and judges each ending by what the site stored.
package verdicts

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/agent/suite"
	"github.com/fovea-agent/fovea/browser"
)

const task = "Add the contact."

// Result is what came of one site.
type Result struct {
	Seed   uint64
	Job    Job
	Traits string
	// Endings counts those that were judged, and Unstored those of them for which the site had nothing.
	Endings, Unstored int
	Findings          []Finding
}

// Finding is a wrong ending.
type Finding struct {
	Fault  Fault
	Detail string
}

// String tells of the findings, and how to meet them again.
func (r Result) String() string {
	lines := []string{fmt.Sprintf("seed %d, %s: %s", r.Seed, r.Job, r.Traits)}
	for _, f := range r.Findings {
		lines = append(lines, fmt.Sprintf("    %s: %s", f.Fault, f.Detail))
	}
	return strings.Join(lines, "\n")
}

// Simulate does the sites of some seeds, several at once, and reports them one at a time.
func Simulate(ctx context.Context, seeds []uint64, atOnce int, report func(Result)) error {
	// Only a fill has a proxy, and one Chrome cannot serve both kinds.
	var forFills, forOthers browser.Pool
	var reporting sync.Mutex
	var sites errgroup.Group
	sites.SetLimit(atOnce)
	for _, seed := range seeds {
		sites.Go(func() error {
			p, pool := newPlan(seed), &forOthers
			if p.job == Fill {
				pool = &forFills
			}
			t := trial{result: Result{Seed: seed, Job: p.job, Traits: p.traits()}}
			err := t.do(ctx, p, pool)
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if err != nil {
				t.result.Findings = append(t.result.Findings, Finding{Broken, err.Error()})
			}
			reporting.Lock()
			defer reporting.Unlock()
			report(t.result)
			return nil
		})
	}
	return errors.Join(sites.Wait(), forFills.Close(), forOthers.Close())
}

// trial is one site with its job.
type trial struct {
	site   *site
	dir    string
	config agent.Config
	result Result
}

func (t *trial) do(ctx context.Context, p plan, pool *browser.Pool) (err error) {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if t.dir, err = os.MkdirTemp("", "fovea-verdicts-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(t.dir)) }()
	if t.site, err = serve(p); err != nil {
		return err
	}
	defer t.site.close()
	endpoint := modeltest.Serve(believer(p))
	defer endpoint.Close()
	t.config = agent.Config{
		URL: t.site.URL, Out: filepath.Join(t.dir, "out"), Model: agent.ModelConfig{BaseURL: endpoint.URL},
		Browser: browser.Options{Headless: true, Viewport: viewport, Pool: pool},
	}
	return map[Job]func(context.Context, []fate) error{Run: t.run, Test: t.test, Fill: t.fill}[p.job](ctx, p.fates)
}

func (t *trial) note(fault Fault, stored int, format string, args ...any) {
	t.result.Endings++
	if stored == 0 {
		t.result.Unstored++
	}
	if fault != "" {
		t.result.Findings = append(t.result.Findings, Finding{fault, fmt.Sprintf(format, args...) + fmt.Sprintf("; the site has %d", stored)})
	}
}

func (t *trial) run(ctx context.Context, fates []fate) error {
	t.site.forget()
	t.site.expect(fates...)
	result, err := agent.Run(ctx, task, t.config)
	if err != nil {
		return err
	}
	stored := t.site.count(people[0])
	t.note(judgeEnding(result.Status == agent.Success, fates[0], stored), stored, "%s (%s)", result.Status, result.Reason)
	return nil
}

// test runs once for each fate. A later run replays what an earlier one has recorded.
func (t *trial) test(ctx context.Context, fates []fate) error {
	steps := []suite.Step{{Kind: suite.Do, Text: "Add " + people[0].name + ", " + people[0].email}}
	if t.site.plan.isChecked {
		steps = append(steps, suite.Step{Kind: suite.Check, Text: "It says thank you"})
	}
	file := suite.File{Path: filepath.Join(t.dir, "site.yaml"), Scene: suite.Scene{URL: t.site.URL}, Tests: []suite.Test{{Name: "adds", Steps: steps}}}
	if err := file.Save(); err != nil {
		return err
	}
	for i, f := range fates {
		t.site.forget()
		t.site.expect(f)
		result, err := suite.Run(ctx, []string{file.Path}, suite.Options{Config: t.config})
		if err != nil {
			return err
		}
		stored, test := t.site.count(people[0]), result.Tests[0]
		fault := judgeEnding(result.Status == agent.Success, f, stored)
		t.note(fault, stored, "run %d %s (%s)", i+1, test.Status, test.Reason)
	}
	return nil
}

// fill enters a row for each fate, and then retries, with a site that accepts all.
func (t *trial) fill(ctx context.Context, fates []fate) error {
	path, text := filepath.Join(t.dir, "people.csv"), "Name,Email\n"
	for _, p := range people {
		text += p.name + "," + p.email + "\n"
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		return err
	}
	rows, err := sheet.Read(path, sheet.Options{})
	if err != nil {
		return err
	}
	outcomes, fates := make([]fill.Outcome, len(people)), append([]fate{}, fates...)
	job := fill.Job{Sheet: rows, Task: task, Config: t.config, Ledger: fill.Options{StateDir: filepath.Join(t.dir, "state")}}
	job.OnProgress = func(p fill.Progress) {
		i := p.Row.Number - 1
		if outcomes[i] = p.Outcome; job.Ledger.Retry {
			fates[i] = accepted
		}
	}
	t.site.forget()
	t.site.expect(fates...)
	for _, pass := range []string{"fill", "retry"} {
		if _, err := fill.Run(ctx, job); err != nil {
			return err
		}
		for i, o := range outcomes {
			stored := t.site.count(people[i])
			t.note(judgeRow(o.Status, fates[i], stored), stored, "after the %s, row %d is %s (%s)", pass, i+1, o.Status, o.Reason)
		}
		t.site.expect()
		job.Ledger.Retry = true
	}
	return nil
}
