package main

import (
	"context"
	_ "embed"
	"errors"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/demo"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/settings"
)

// demoDecisions are a real model's replies from one run of the demo, one a line.
//
//go:embed demo_decisions.jsonl
var demoDecisions string

func (a *app) demoCommand() *cobra.Command {
	return a.wire(&cobra.Command{
		Use:   "demo",
		Short: "Watch fovea work on a built-in site; needs no key",
		Long: `Book a cabin on a site that is built into fovea. With a key or a --base-url, a model drives.
Without either, decisions recorded from a model's run are played through the same loop and
browser. Both ways, fovea then checks what the site received.`,
	}, a.demo, settings.Model, "chrome", "viewport", "zoom", "device", "locale",
		settings.Pictures, settings.Limits, "out", "verify")
}

func (a *app) demo(ctx context.Context, config agent.Config, _ []string) (outcome, error) {
	var err error
	if config.Model, err = a.modelConfig(); err != nil {
		return nil, err
	}
	if config.Model.Key == "" && config.Model.BaseURL == "" {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		endpoint := &http.Server{Handler: playback(demoDecisions), ReadHeaderTimeout: time.Minute}
		go endpoint.Serve(listener) //nolint:errcheck // It ends only when it is closed.
		defer endpoint.Close()
		config = playbackConfig(config, "http://"+listener.Addr().String())
		a.display.Note("No API key is set, so no model is called: this plays decisions recorded from a real model's run,\n" +
			"through the real loop and browser. Set OPENAI_API_KEY to have a model drive.")
	}

	site, err := demo.Start()
	if err != nil {
		return nil, err
	}
	defer site.Close()
	// Nothing on this site is real, and the run cannot leave it, so consent is not asked for.
	config.URL, config.Allow, config.Yes = site.URL, []string{site.URL}, true
	a.display.Note("Task: " + demo.Task + "\n")

	result, err := runDemo(ctx, a.watched(config), site.Check)
	if err != nil {
		return outcomeOfRun(result, err)
	}
	a.display.Idle()
	a.display.Note("\nThe site received " + site.Received())
	return outcomeOfRun(result, nil)
}

// runDemo gives check, which knows what the site received, the last word on a success.
func runDemo(ctx context.Context, config agent.Config, check func(answer string) error) (agent.Result, error) {
	session, err := agent.Open(ctx, demo.Task, config)
	if err != nil {
		return agent.Result{}, err
	}
	end, err := session.Do(ctx, agent.Task{Text: demo.Task})
	if errors.Is(end.Cause, agent.ErrNoModel) {
		err = agent.BadInput(end.Cause)
	}
	if mistake := check(end.Answer); end.Status == agent.Success && mistake != nil {
		end.Status, end.Reason = agent.Failed, "the model reported success, but "+mistake.Error()
	}
	return session.Close(end, err)
}
