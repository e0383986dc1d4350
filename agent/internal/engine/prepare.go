package engine

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
)

const (
	longestTask = 20_000
	longestHint = 8000
)

// Validate reports what is wrong with a Config, as an error that matches ErrInput. It starts nothing.
func Validate(c Config) error {
	if err := c.prepare("any task"); err != nil {
		return BadInput(err)
	}
	return nil
}

// prepare checks a task and its Config, and fills in the defaults and the guards. It starts nothing.
func (c *Config) prepare(task string) error {
	if err := CheckTask(task); err != nil {
		return err
	}
	if len(c.Hint) > longestHint {
		return fmt.Errorf("--hint has %d bytes, and at most %d fit: shorten it", len(c.Hint), longestHint)
	}
	if b := c.Browser; b.Hosts != nil || b.Secrets != nil || b.DownloadDir != "" || b.Marks {
		return errors.New("a run sets its own Browser.Hosts, Secrets, DownloadDir and Marks: use Config.Allow, Secrets, Out and Overlay")
	}
	if err := errors.Join(c.applyDefaults(), c.armGuards(task), checkActions(c.Actions)); err != nil {
		return err
	}
	return c.Browser.Check()
}

// CheckTask reports what is wrong with the text of a task.
func CheckTask(task string) error {
	switch {
	case strings.TrimSpace(task) == "":
		return errors.New(`the task is empty: say what to do, as in fovea run "find the opening hours"`)
	case len(task) > longestTask:
		return fmt.Errorf("the task has %d bytes, and at most %d fit: shorten it", len(task), longestTask)
	}
	return nil
}

// setup is what a run folder keeps of the Config, so that the run can be repeated.
func (c *Config) setup() history.Setup {
	b := c.Browser
	viewport := cmp.Or(b.Viewport, browser.DefaultViewport)
	return history.Setup{
		Width: viewport.X, Height: viewport.Y, Zoom: b.Zoom, Device: b.Device, Locale: b.Locale,
		Allow: c.Allow, Secrets: b.Secrets.Names(), Geolocation: (*history.Position)(b.Geolocation),
	}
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
	c.Before = cmp.Or(c.Before, BeforeHalf)
	switch c.Before {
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
	c.Browser.Hosts.Forbid(c.OffLimits)
	if len(c.OffLimits) > 0 && c.Browser.CDP != "" {
		return errors.New("--cdp does not work here: a running Chrome cannot be kept from fovea's own port; use --profile to keep logins")
	}
	if c.URL != "" {
		if err := c.Browser.Hosts.CheckNavigation(c.URL); err != nil {
			return fmt.Errorf("--url: %w", err)
		}
	}
	if c.Browser.Secrets, err = guard.NewSecrets(c.Secrets, c.URL); err == nil && c.Hold != nil {
		c.Browser.Secrets.ExpectPasswords()
	}
	return err
}
