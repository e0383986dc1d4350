// Package explore tests a site that nobody has described. It maps the site's navigation with no model.
// Each model call then judges the flows that were just run, and plans the next. A fault is reported
// once a second look has confirmed it, and the flows that work are probed and saved as tests.
package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
)

// The limits of an exploration whose Config has no MaxSteps or Timeout.
const (
	DefaultMaxCalls = 80
	DefaultTimeout  = 90 * time.Minute
)

// patience is how long a replay waits for a late target, unless the Config says.
const patience = 3 * time.Second

// defaultViewport is tall, so that one picture shows a whole form.
var defaultViewport = image.Pt(1280, 1024)

// Config is an agent.Config whose URL is required, and whose MaxSteps, MaxCost and Timeout hold
// for the whole exploration. MaxSteps counts model calls. No Person is ever asked.
type Config struct {
	engine.Config
	// Task says where to look hardest.
	Task string
	// Workers is how many sections are explored at once. Zero means 1.
	Workers int
	// OnFlow, if set, is told of each flow that was tried, one at a time.
	OnFlow func(Flow)
	// Patience is how long a replay waits for a late screen. Zero means a few seconds.
	Patience time.Duration
}

// explorer is an exploration in progress.
type explorer struct {
	config  Config
	hosts   *guard.Hosts
	secrets *guard.Secrets
	// goesOn means that the folder held an earlier exploration.
	goesOn bool
	// sections, login and fitsPhones are settled before the workers begin. login is nil unless a flow has logged in.
	sections   []*section
	login      *flow
	fitsPhones bool
	// localSaves counts the probes in which the site kept a change in the browser.
	localSaves atomic.Int32

	mu     sync.Mutex
	budget budget
	// cut is the limit that has first kept work from beginning, or nil.
	cut          error
	screens      []*screen
	flows        []*flow
	flowsPlanned int
	suspects     []*suspect
	hasSurveyed  bool
	memory       memory
	passwords    history.Passwords
	result       Result
}

// Run explores the site at config.URL, and leaves a folder with a report. Errors are as for
// agent.Run. Whatever ends the exploration, the Result holds what was found until then.
func Run(ctx context.Context, config Config) (Result, error) {
	started := time.Now()
	// Each visit gets a fresh context, which costs far less than a fresh Chrome.
	var chromes browser.Pool
	if options := &config.Browser; options.Pool == nil && options.ProfileDir == "" && options.CDP == "" {
		options.Pool = &chromes
	}
	e, err := newExplorer(config)
	if err != nil {
		return Result{Status: history.Errored, Reason: err.Error()}, err
	}
	defer func() {
		if err := chromes.Close(); err != nil {
			e.config.OnWarning(err.Error())
		}
	}()
	overview := history.Overview{Kind: history.ExplorationKind, URL: e.secrets.Redact(e.config.URL), Started: started, Status: history.Running}
	if !e.goesOn { // The earlier result stands until there is a new one.
		if err := overview.Save(e.result.RunDir); err != nil {
			return Result{Status: history.Errored, Reason: err.Error()}, err
		}
	}
	limited, cancel := context.WithTimeout(ctx, e.config.Timeout)
	defer cancel()
	cut, err := e.ending(ctx, limited, e.explore(limited))
	if err != nil && len(e.sections) == 0 {
		e.discard()
		return Result{Status: history.Errored, Reason: err.Error()}, err
	}
	if err = errors.Join(err, e.saveTests(limited)); err == nil && limited.Err() == nil {
		var late cutShort
		late, err = e.ending(ctx, limited, e.probeAll(limited))
		cut = cmp.Or(late, cut)
	}
	if ctx.Err() != nil {
		cut = errInterrupted
	}
	e.result.Seconds = time.Since(started).Seconds()
	e.conclude(cut, err)
	return e.result, errors.Join(err, e.remember(), e.writeReport(started), e.completed(overview).Save(e.result.RunDir))
}

// cutShort is an ending that leaves something untried, and is no failure.
type cutShort string

func (c cutShort) Error() string { return string(c) }

const errInterrupted cutShort = "interrupted"

// ending tells a limit or an interruption from a failure.
func (e *explorer) ending(ctx, limited context.Context, err error) (cutShort, error) {
	switch {
	case ctx.Err() != nil:
		err = errInterrupted
	case limited.Err() != nil:
		err = e.budget.outOfTime()
	case errors.Is(err, engine.ErrOverBudget):
		err = e.budget.outOfMoney()
	case errors.Is(err, engine.ErrNoModel):
		err = engine.BadInput(err)
	}
	if cut, isCut := errors.AsType[cutShort](err); isCut {
		return cut, nil
	}
	return "", err
}

func (e *explorer) explore(ctx context.Context) error {
	first := &worker{explorer: e}
	if err := errors.Join(first.prepare(ctx), first.leave()); err != nil {
		return err
	}
	if err := e.together(ctx, func(ctx context.Context, w *worker) error { return w.work(ctx) }); err != nil {
		return err
	}
	if !e.hasSurveyed && e.budget.made() > 0 {
		return cutShort("the model gave no usable answer about the start page")
	}
	return e.cut
}

func newExplorer(c Config) (*explorer, error) {
	hosts, err := c.prepare()
	if err != nil {
		return nil, engine.BadInput(err)
	}
	secrets, err := guard.NewSecrets(c.Secrets, c.URL)
	if err != nil {
		return nil, engine.BadInput(err)
	}
	e := &explorer{config: c, hosts: hosts, secrets: secrets, budget: newBudget(c.Config)}
	e.result = Result{Findings: []Finding{}, Gone: []Finding{}, Suspects: []Finding{}, Sections: []Section{}, Flows: []Flow{}}
	var warning sync.Mutex
	e.config.OnWarning = engine.WarnOnce(func(text string) {
		warning.Lock()
		defer warning.Unlock()
		if e.result.Warnings = append(e.result.Warnings, secrets.Redact(text)); c.OnWarning != nil {
			c.OnWarning(text)
		}
	})
	e.result.RunDir, e.memory, err = openFolder(c.Out, secrets.Redact(c.URL))
	e.goesOn = e.memory.Visits > 0
	return e, err
}

// prepare fills in the defaults, and returns the hosts that count as the site.
func (c *Config) prepare() (*guard.Hosts, error) {
	if c.URL == "" {
		return nil, errors.New("there is no site to explore: give its start page with --url")
	}
	if c.MaxSteps < 0 || c.Workers < 0 || c.Timeout < 0 || !(c.MaxCost >= 0) {
		return nil, errors.New("a limit is negative: give a positive one, or leave it out for the default")
	}
	c.MaxSteps, c.Timeout = cmp.Or(c.MaxSteps, DefaultMaxCalls), cmp.Or(c.Timeout, DefaultTimeout)
	c.Person, c.Verify, c.Schema = nil, false, nil
	if c.OnFlow == nil {
		c.OnFlow = func(Flow) {}
	}
	if c.OnProgress == nil {
		c.OnProgress = func(string) {}
	}
	// A profile or a running Chrome serves one browser at a time.
	if c.Workers == 0 || c.Browser.Pool == nil {
		c.Workers = 1
	}
	if c.Browser.Device == "" {
		c.Browser.Viewport = cmp.Or(c.Browser.Viewport, defaultViewport)
	}

	var err error
	if c.URL, err = guard.NormalizeURL(c.URL); err == nil {
		err = (*guard.Hosts)(nil).CheckNavigation(c.URL)
	}
	if err != nil {
		return nil, fmt.Errorf("--url: %w", err)
	}
	if err := engine.CheckModel(c.Config); err != nil {
		return nil, err
	}
	c.Allow = append(slices.Clone(c.Allow), hostOf(c.URL))
	return guard.NewHosts(c.Allow, c.URL)
}

// discard removes the folder of an exploration that never began, if it is empty.
func (e *explorer) discard() {
	if !e.goesOn {
		_ = history.DiscardOverview(e.result.RunDir)
	}
	_ = os.Remove(filepath.Join(e.result.RunDir, runsDir))
	if e.config.Out == "" {
		_ = os.Remove(e.result.RunDir)
	}
}
