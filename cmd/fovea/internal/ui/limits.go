package ui

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/browser/guard"
)

// mostMinutes is a year, and keeps a time.Duration from overflowing.
const mostMinutes = 365 * 24 * 60

// limits are what the person has set for every run. A zero leaves the default.
type limits struct {
	Steps   int     `json:"steps,omitempty"`
	Minutes float64 `json:"minutes,omitempty"`
	Dollars float64 `json:"dollars,omitempty"`
	// Hosts are as Config.Allow.
	Hosts    []string `json:"hosts,omitempty"`
	Insecure bool     `json:"insecure,omitempty"`
}

// applied gives way to what fovea was started with, so that no stored value widens a guard of the command line.
func (l limits) applied(c agent.Config) agent.Config {
	c.MaxSteps, c.MaxCost = cmp.Or(c.MaxSteps, l.Steps), cmp.Or(c.MaxCost, l.Dollars)
	c.Timeout = cmp.Or(c.Timeout, time.Duration(l.Minutes*float64(time.Minute)))
	if c.Browser.Insecure = c.Browser.Insecure || l.Insecure; len(c.Allow) == 0 {
		c.Allow = slices.Clone(l.Hosts)
	}
	return c
}

// limitsView has the person's own limits, those that the command line has fixed, and the defaults.
type limitsView struct {
	Own      limits `json:"own"`
	Fixed    limits `json:"fixed"`
	Defaults limits `json:"defaults"`
}

func (s *Server) describeLimits(context.Context, nothing) (limitsView, error) {
	saved, err := s.account.saved.load()
	c := s.options.Config
	return limitsView{
		Own:      saved.Limits,
		Fixed:    limits{Steps: c.MaxSteps, Minutes: c.Timeout.Minutes(), Dollars: c.MaxCost, Hosts: c.Allow, Insecure: c.Browser.Insecure},
		Defaults: limits{Steps: agent.DefaultMaxSteps, Minutes: agent.DefaultTimeout.Minutes()},
	}, err
}

func (s *Server) setLimits(ctx context.Context, l limits) (limitsView, error) {
	if min(float64(l.Steps), l.Minutes, l.Dollars) < 0 {
		return limitsView{}, refuse("a limit cannot be negative; leave it empty for the default")
	}
	if _, err := guard.NewHosts(l.Hosts); err != nil {
		return limitsView{}, agent.BadInput(err)
	}
	l.Minutes = math.Min(l.Minutes, mostMinutes)
	if _, err := s.account.saved.change(func(p *preferences) { p.Limits = l }); err != nil {
		return limitsView{}, err
	}
	return s.describeLimits(ctx, nothing{})
}
