package main

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/browser"
)

func (a *app) loginCommand() *cobra.Command {
	return a.wire(&cobra.Command{
		Use:   "login --profile NAME [--url URL]",
		Short: "Sign in by hand, for later runs with the same --profile",
		Long: `Open a window on a profile, so that you can sign in by hand. No model is involved. Close the
window or press Enter when you are done; runs with the same --profile start signed in.`,
		Example: "  fovea login --profile work --url https://example.com/login",
	}, a.login, "url", "chrome", "viewport", "zoom", "device", "locale", "geolocation", "insecure", "proxy", "profile")
}

type loginOutcome struct {
	verdict
	ProfileDir string `json:"profile_dir"`
}

func (l loginOutcome) text() string {
	return "Saved. Use it with: fovea run TASK --profile " + filepath.Base(l.ProfileDir) + "\n"
}

func (a *app) login(ctx context.Context, config agent.Config, _ []string) (outcome, error) {
	options := config.Browser
	options.Headless = false
	if options.ProfileDir == "" {
		return nil, agent.BadInput(errors.New("login needs a profile to keep the session in; add --profile NAME, such as --profile work"))
	}
	if err := options.Check(); err != nil {
		return nil, agent.BadInput(err)
	}
	if !browser.HasDisplay() {
		return nil, agent.BadInput(errors.New("login needs a display for its window; run it on a desktop, or through ssh -X"))
	}
	for _, notice := range a.settings.Notices() {
		a.display.Note(notice)
	}
	options.ByHand = true
	chrome, err := browser.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(a.awaitSignIn(ctx, chrome, config.URL), chrome.Close()); err != nil {
		return nil, err
	}
	return loginOutcome{verdictOf(nil), options.ProfileDir}, nil
}

// awaitSignIn returns when the person closes the window or presses Enter.
func (a *app) awaitSignIn(ctx context.Context, chrome *browser.Browser, url string) error {
	if url != "" {
		if err := chrome.Start(ctx, url); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	entered := make(chan struct{})
	if person := a.person(); person == nil {
		a.display.Note("Sign in, then close the window.")
	} else {
		go func() {
			if person.AwaitEnter(ctx, "Sign in, then close the window or press Enter.") == nil {
				close(entered)
			}
		}()
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-chrome.Closed():
	case <-entered:
	}
	return nil
}
