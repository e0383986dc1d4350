// Package explore tests a site that nobody has described. A model surveys each new screen for
// faults and for what to try next. A fault is reported once it has shown again in a fresh
// browser, and the flows that work are saved as tests.
package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
)

// DefaultMaxCalls bounds the model calls of an exploration whose Config has no MaxSteps.
const DefaultMaxCalls = 80

// Config is an agent.Config whose URL is required, and whose MaxSteps, MaxCost and Timeout hold
// for the whole exploration. MaxSteps counts model calls. No Person is ever asked.
type Config struct {
	engine.Config
	// OnFlow, if set, is told of each flow that was tried.
	OnFlow func(Flow)
	// Patience is how long a saved test waits for a late screen when it is tried. Zero means a few seconds.
	Patience time.Duration
}

// explorer is an exploration in progress.
type explorer struct {
	config  Config
	hosts   *guard.Hosts
	secrets *guard.Secrets
	budget  budget
	// visit is the open browser, or nil.
	visit *visit
	// visits counts the browsers so far.
	visits int

	// places are the screens that were reached, the start page first.
	places []*place
	// proposed holds every move, and waiting those that are still to be tried.
	proposed, waiting []*move
	// settled holds the candidates that need no second look, and reported those that are findings.
	settled, reported []candidate
	result            Result
	passwords         history.Passwords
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
	limited, cancel := context.WithTimeout(ctx, e.config.Timeout)
	defer cancel()
	err = e.explore(limited)
	err = errors.Join(err, e.leave())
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
	cut, isCut := errors.AsType[cutShort](err)
	if isCut {
		err = nil
	}
	if err != nil && len(e.places) == 0 {
		e.discard()
		return Result{Status: history.Errored, Reason: err.Error()}, err
	}
	for _, m := range e.waiting {
		e.result.Flows = append(e.result.Flows, m.flow(NotTried, ""))
	}
	err = errors.Join(err, e.saveTests(limited))
	if ctx.Err() != nil {
		cut = errInterrupted
	}
	e.result.Seconds = time.Since(started).Seconds()
	e.conclude(cut, err)
	return e.result, errors.Join(err, e.writeReport(started))
}

// cutShort is an ending that leaves something untried, and is no failure.
type cutShort string

func (c cutShort) Error() string { return string(c) }

const errInterrupted cutShort = "interrupted"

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
	e.result.Findings, e.result.Flows = []Finding{}, []Flow{}
	e.result.RunDir, err = makeFolder(c.Out)
	return e, err
}

func makeFolder(out string) (string, error) {
	dir, err := history.ClaimDir(history.OutDir(out), runsDir, picturesDir, testFile, recordingsDir)
	if err != nil {
		return "", fmt.Errorf("create the run folder: %w; choose another folder with --out", err)
	}
	return dir, nil
}

// prepare fills in the defaults, and returns the hosts that count as the site.
func (c *Config) prepare() (*guard.Hosts, error) {
	if c.URL == "" {
		return nil, errors.New("there is no site to explore: give its start page with --url")
	}
	if c.MaxSteps < 0 || c.Timeout < 0 || !(c.MaxCost >= 0) {
		return nil, errors.New("a limit is negative: give a positive one, or leave it out for the default")
	}
	c.MaxSteps, c.Timeout = cmp.Or(c.MaxSteps, DefaultMaxCalls), cmp.Or(c.Timeout, engine.DefaultTimeout)
	c.Person, c.Verify, c.Schema = nil, false, nil
	if c.OnFlow == nil {
		c.OnFlow = func(Flow) {}
	}
	c.OnWarning = engine.WarnOnce(c.OnWarning)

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
	_ = os.Remove(filepath.Join(e.result.RunDir, runsDir))
	if e.config.Out == "" {
		_ = os.Remove(e.result.RunDir)
	}
}

// explore tries moves until none is left, or none that the budget allows.
func (e *explorer) explore(ctx context.Context) error {
	start := &place{}
	arrival, err := e.arrive(ctx, start)
	if err != nil {
		return err
	}
	if err := e.examine(ctx, start, arrival); err != nil {
		return err
	}
	if !start.surveyed {
		return cutShort("the model gave no usable answer about the start page")
	}
	for len(e.waiting) > 0 {
		m, err := e.nextMove()
		if err != nil {
			return err
		}
		flow, err := e.try(ctx, m)
		if err != nil {
			return err
		}
		e.waiting = slices.DeleteFunc(e.waiting, func(other *move) bool { return other == m })
		if m.kind != scrollMove || flow.Status == Faulty {
			e.result.Flows = append(e.result.Flows, flow)
			e.config.OnFlow(flow)
		}
	}
	return nil
}

// try makes a move and examines where it leads.
func (e *explorer) try(ctx context.Context, m *move) (Flow, error) {
	if m.isIrreversible() && !e.config.Yes {
		return m.flow(NotCompleted, "its last step is irreversible, and needs the consent that --yes gives"), nil
	}
	if e.visit == nil || e.visit.at != m.from {
		_, err := e.arrive(ctx, m.from)
		if lost, ok := errors.AsType[lostError](err); ok {
			return m.flow(NotCompleted, lost.Error()), nil
		} else if err != nil {
			return Flow{}, err
		}
	}
	arrival, err := e.perform(ctx, m)
	if err != nil {
		return Flow{}, err
	}
	if why := arrival.shortfall(); why != "" {
		return m.flow(NotCompleted, why), nil
	}
	if onSite := e.hosts.CheckNavigation(arrival.url()) == nil; !onSite {
		return m.flow(NotCompleted, "it leaves the site"), nil
	}
	reached := &place{move: m, gestures: gesturesOf(arrival.steps[0]), refused: arrival.outcome.Status == history.Unverified}
	if reached.recording, err = replay.Record(e.visit.Dir(), arrival.outcome, e.visit.Variables(nil)); err != nil {
		return Flow{}, err
	}
	e.visit.at = reached
	err = e.examine(ctx, reached, arrival)
	switch {
	case reached.faulty:
		return m.flow(Faulty, ""), err
	case reached.twin == m.from:
		return m.flow(NotCompleted, "it changed nothing, which was not judged a fault"), err
	case reached.check == nil && reached.twin != e.places[0]:
		return m.flow(NotCompleted, "the screen did not show that it worked"), err
	}
	return m.flow(Worked, ""), err
}

// examine looks for faults at the place that the open browser has just reached, and for moves
// from it.
func (e *explorer) examine(ctx context.Context, p *place, arrival taskRun) error {
	p.url, p.picture = e.secrets.Redact(arrival.url()), arrival.screen.Frame.Bytes()
	p.twin = e.twinOf(p, arrival)
	e.places = append(e.places, p)
	e.warnOfBlocked(arrival)

	var seen []candidate
	switch {
	case p.twin == nil:
		var err error
		if seen, err = e.survey(ctx, p); err != nil {
			return err
		}
	case p.twin != p.move.from:
		p.check = p.twin.check
	case p.move.kind != scrollMove:
		seen = []candidate{{kind: DeadControl, title: "Nothing happens on: " + p.move.do, box: p.move.target}}
	}
	return e.reproduce(ctx, p, e.candidates(p, arrival, seen))
}

func (e *explorer) conclude(cut cutShort, err error) {
	r := &e.result
	r.ModelCalls, r.Usage = e.budget.Spent()
	untried := 0
	for _, flow := range r.Flows {
		if flow.Status == NotTried {
			untried++
		}
	}
	r.Reason = fmt.Sprintf("%s in %s", english.Plural(len(r.Findings), "finding", ""), english.Plural(len(r.Flows)-untried, "flow", ""))
	if cut != "" {
		r.Reason += fmt.Sprintf("; %s, with %s not tried", cut, english.Plural(untried, "flow", ""))
	}
	switch {
	case err != nil:
		r.Status, r.Reason = history.Errored, err.Error()
	case cut == errInterrupted:
		r.Status = history.Stopped
	case len(r.Findings) > 0:
		r.Status = history.Failed
	case len(e.places) == 0 || !e.places[0].surveyed:
		r.Status = history.Stopped // Nothing was looked at, which must not pass for a clean site.
	default:
		r.Status = history.Success
	}
}
