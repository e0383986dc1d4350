package agent

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/agent/action"
	"github.com/fovea-agent/fovea/agent/guard"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/history"
)

const longestTask = 20_000

// run is one task in progress.
type run struct {
	config  Config
	task    string
	started time.Time
	// stronger is nil without Config.Escalate.
	regular, stronger *seat
	browser           *browser.Browser
	folder            *history.Folder
	window            *history.Window

	// screen is the latest look, and frame the path of its picture in the folder.
	screen browser.Screen
	frame  string
	// before shows the last turn's actions on the screen that they were done to. It is nil if
	// there is nothing to show.
	before beforePicture

	progress  progress
	result    history.Result
	collected map[string]bool
	// dearestCall is the most dollars that one call has cost.
	dearestCall float64
	doubts      int
}

// newRun checks a task and its Config, and fills in the defaults. It starts nothing.
func newRun(task string, c Config) (*run, error) {
	switch task = strings.TrimSpace(task); {
	case task == "":
		return nil, errors.New(`the task is empty: say what to do, as in fovea run "find the opening hours"`)
	case len(task) > longestTask:
		return nil, fmt.Errorf("the task has %d bytes, and at most %d fit: shorten it", len(task), longestTask)
	}
	if err := errors.Join(c.applyDefaults(), c.armGuards(task)); err != nil {
		return nil, err
	}
	if err := c.Browser.Check(); err != nil {
		return nil, err
	}
	r := &run{config: c, started: time.Now(), window: history.NewWindow(c.History), collected: map[string]bool{}}
	r.task = r.redact(task)

	menu := action.Menu{MaxActions: c.MaxActions, Keys: c.Keys}
	for _, path := range c.Browser.Files {
		menu.Files = append(menu.Files, filepath.Base(path))
	}
	if c.Schema != nil {
		menu.Data = c.Schema.Strict()
	}
	var err error
	if r.regular, err = newSeat(c, c.Model, menu); err != nil || c.Escalate == "" {
		return r, err
	}
	stronger := c.Model
	stronger.Model, stronger.Prices = c.Escalate, nil
	r.stronger, err = newSeat(c, stronger, menu)
	return r, err
}

func (c *Config) applyDefaults() error {
	if min(c.MaxSteps, c.MaxFailures, c.MaxActions, c.History, c.GridStep) < 0 || c.Timeout < 0 || !(c.MaxCost >= 0) {
		return errors.New("a limit is negative: give a positive one, or leave it out for the default")
	}
	c.MaxSteps = cmp.Or(c.MaxSteps, DefaultMaxSteps)
	c.MaxFailures = cmp.Or(c.MaxFailures, DefaultMaxFailures)
	c.MaxActions = cmp.Or(c.MaxActions, DefaultMaxActions)
	c.History = cmp.Or(c.History, DefaultHistory)
	c.Timeout = cmp.Or(c.Timeout, DefaultTimeout)
	if c.OnStep == nil {
		c.OnStep = func(history.Step) {}
	}
	if c.OnProgress == nil {
		c.OnProgress = func(string) {}
	}
	if c.OnWarning == nil {
		c.OnWarning = func(string) {}
	}
	switch c.Before = cmp.Or(c.Before, BeforeHalf); c.Before {
	case BeforeFull, BeforeHalf, BeforeOff:
		return nil
	}
	return fmt.Errorf("--before %q is unknown: choose full, half or off", c.Before)
}

// armGuards turns the start page, the allowed hosts and the secrets into the browser's rules.
func (c *Config) armGuards(task string) (err error) {
	starts := guard.NamedIn(task)
	if c.URL != "" {
		if c.URL, err = guard.NormalizeURL(c.URL); err != nil {
			return fmt.Errorf("--url: %w", err)
		}
		starts = []string{c.URL}
	}
	if c.Browser.Hosts, err = guard.NewHosts(c.Allow, starts...); err != nil {
		return err
	}
	if c.URL != "" {
		if err := c.Browser.Hosts.CheckNavigation(c.URL); err != nil {
			return fmt.Errorf("--url: %w", err)
		}
	}
	c.Browser.Secrets, err = guard.NewSecrets(c.Secrets, c.URL)
	return err
}

func (r *run) redact(text string) string { return r.config.Browser.Secrets.Redact(text) }

// line makes text from a page or a model one inert, bounded line without secrets.
func (r *run) line(text string, limit int) string {
	return guard.Line(r.redact(guard.Inert(text)), limit)
}
