package main

import (
	"context"
	"errors"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/browser"
)

func (a *app) loginCommand() *cobra.Command {
	return a.wire(&cobra.Command{
		Use:   "login --profile NAME [--url URL]",
		Short: "Sign in by hand, for later runs with the same --profile",
		Long: `Open a window on a profile, so that you can sign in by hand. Nothing automates that Chrome. Quit
it or press Enter when you are done; runs with the same --profile start signed in.`,
		Example:     "  fovea login --profile work --url https://example.com/login",
		Annotations: map[string]string{ownFlags: "profile url chrome"},
	}, a.login, "url", "chrome", "viewport", "zoom", "device", "locale", "proxy", "profile")
}

type loginOutcome struct {
	verdict
	ProfileDir string `json:"profile_dir"`
	name       string
}

func (l loginOutcome) text() string {
	return "Saved. Use it with: fovea run TASK --profile " + l.name + "\n"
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
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	saved := loginOutcome{verdict: verdictOf(nil), name: filepath.Base(options.ProfileDir)}
	err := browser.ShowByHand(ctx, options, config.URL, func(profileDir string) <-chan struct{} {
		saved.ProfileDir = profileDir
		return a.awaitSignIn(ctx)
	})
	if errors.Is(err, browser.ErrLeftBehind) {
		a.display.Note(err.Error())
	} else if err != nil {
		return nil, err
	}
	return saved, nil
}

// awaitSignIn returns a channel that is closed when the person presses Enter.
func (a *app) awaitSignIn(ctx context.Context) <-chan struct{} {
	ask := "Sign in, then close the window"
	// On macOS, Chrome outlives its last window. On Windows it may drop session cookies with that.
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		ask = "Sign in, then quit that Chrome from its menu"
	}
	person, entered := a.person(), make(chan struct{})
	if person == nil {
		a.display.Note(ask + ".")
		return nil
	}
	go func() {
		if person.AwaitEnter(ctx, ask+" or press Enter.") == nil {
			close(entered)
		}
	}()
	return entered
}
