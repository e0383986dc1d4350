package main

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/demo"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/scaffold"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/settings"
)

// demoDecisions are a real model's replies from one run of the demo, one a line.
//
//go:embed demo_decisions.jsonl
var demoDecisions string

func (a *app) demoCommand() *cobra.Command {
	var serves bool
	command := &cobra.Command{
		Use:   "demo",
		Short: "Watch fovea work on a built-in site; needs no key",
		Long: `Book a cabin on a site that is built into fovea. With a key or a --base-url, a model drives.
Without either, decisions recorded from a model's run are played through the same loop and
browser. Both ways, fovea then checks what the site received.

With --serve, the site only stays up until Ctrl-C, at ` + demoAddress + ` or --listen, and the
folder ` + demoFolder + ` gets a sample test and sheet, both recorded already, to try on it.`,
		Example:     "  fovea demo\n  fovea demo --serve",
		Annotations: map[string]string{ownFlags: "serve headless out", withoutKey: "recorded decisions are played, and --serve asks no model"},
	}
	command.Flags().BoolVar(&serves, "serve", false, "keep the site up, with a sample test and sheet")
	return a.wire(command, func(ctx context.Context, config agent.Config, _ []string) (outcome, error) {
		if serves {
			return a.serveDemo(ctx)
		}
		return a.demo(ctx, config)
	}, settings.Model, "chrome", "viewport", "zoom", "device", "locale", settings.Pictures, settings.Limits, "out", "verify", "listen")
}

const (
	demoAddress = "127.0.0.1:8377"
	demoFolder  = "fovea-demo"
	afterDemo   = `
Try next:
  fovea demo --serve    keeps this site up, with a test and a sheet to try with no key
  fovea init            lets your coding agent test your own site with fovea
  fovea ui              opens the window`
	// withDemoSite takes the site's address.
	withDemoSite = `
The site is up until Ctrl-C. In another terminal, in this folder, replay a test and a fill with no key:
  fovea test fovea-demo/cabins.yaml --frozen --url %[1]s
  fovea fill fovea-demo/guests.csv --url %[1]s/cabins/heron-lodge --task "book for each guest" --out fovea-demo/bookings
Or show fovea your own, in a window:
  fovea record fovea-demo/mine.yaml --url %[1]s
  fovea fill fovea-demo/guests.csv --url %[1]s/cabins/reed-hut --model person
With a key, or with --model caller for a coding agent:
  fovea run "find the cheapest cabin that has a canoe" --url %[1]s
`
)

func (a *app) serveDemo(ctx context.Context) (outcome, error) {
	address := cmp.Or(a.settings.Listen(), demoAddress)
	site, err := demo.StartAt(address, func(booking string) { a.display.Note("The site received: " + booking) })
	if err != nil {
		return nil, agent.BadInput(fmt.Errorf("%w; choose another address, such as --listen 127.0.0.1:8378", err))
	}
	defer site.Close()
	origin := strings.TrimSuffix(site.URL, "/")
	files, err := scaffold.Demo(demoFolder, scaffold.Values{URL: origin})
	if err != nil {
		return nil, err
	}
	a.print(uiOutcome{verdictOf(nil), origin})
	a.display.Note(describeFiles(files) + fmt.Sprintf(withDemoSite, origin))
	<-ctx.Done()
	return closedOutcome{verdictOf(nil)}, nil
}

func (a *app) demo(ctx context.Context, config agent.Config) (outcome, error) {
	var err error
	if config.Model, err = a.modelConfig(); err != nil {
		return nil, err
	}
	if config.Model.Key == "" && config.Model.FetchKey == nil && config.Model.BaseURL == "" {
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
	a.advice = afterDemo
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
