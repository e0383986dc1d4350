package ui

import (
	"slices"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/agent"
)

func TestStoredLimitsHoldButWidenNothingThatTheCommandFixed(t *testing.T) {
	l := start(t, Options{Config: agent.Config{MaxSteps: 3, Allow: []string{"a.example"}}})
	l.wantRefused(post(l, "limits/set", limits{Hosts: []string{"*"}}), "*")
	l.wantRefused(post(l, "limits/set", limits{Dollars: -1}), "negative")
	get[limitsView](l, "limits/set", limits{Steps: 99, Minutes: 1.5, Hosts: []string{"b.example"}})
	config, err := l.server.config(t.Context(), false)
	if must(t, err); config.MaxSteps != 3 || config.Timeout != 90*time.Second || !slices.Equal(config.Allow, []string{"a.example"}) {
		t.Errorf("a run has %d steps and %s, on %q", config.MaxSteps, config.Timeout, config.Allow)
	}
}

func TestNothingRunsWithoutLimitsThatCannotBeRead(t *testing.T) {
	l := start(t, Options{})
	l.write("ui/settings.json", `{"limits":{"hosts":["a.example"`)
	l.wantRefused(post(l, "record", recordRequest{URL: l.origin}), "repair it")
}
