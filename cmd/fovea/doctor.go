package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/calibrate"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/settings"
	"github.com/fovea-agent/fovea/history"
)

func (a *app) doctorCommand() *cobra.Command {
	return a.wire(&cobra.Command{
		Use:   "doctor",
		Short: "Check Chrome, the key and the model",
		Long: `Check that Chrome starts and takes a picture, and that the endpoint, the key, structured output
and vision work, with one request like a run's. Each failure comes with its cure.`,
		Example:     "  fovea doctor\n  fovea doctor --base-url http://localhost:11434 --model qwen3-vl",
		Annotations: map[string]string{ownFlags: "chrome model base-url", withoutKey: "it checks Chrome, and says that the key is missing"},
	}, a.doctor, settings.Model, settings.Browser, "schema")
}

type doctorOutcome struct {
	verdict
	Checks []calibrate.Finding `json:"checks"`
	Usage  history.Usage       `json:"usage"`
}

func (a *app) doctor(ctx context.Context, config agent.Config, _ []string) (outcome, error) {
	if err := config.Browser.Check(); err != nil {
		return nil, agent.BadInput(err)
	}
	a.display.Doing("starting Chrome")
	var found doctorOutcome
	if detail, err := checkChrome(ctx, config.Browser); err != nil {
		found.Checks = append(found.Checks, failedCheck("chrome", err))
	} else {
		found.Checks = append(found.Checks, calibrate.Finding{Name: "chrome", Verdict: calibrate.Passed, Detail: detail})
	}

	a.display.Doing("asking the model")
	checks, usage, settingsErr := a.checkModel(ctx, config)
	if found.Checks, found.Usage = append(found.Checks, checks...), usage; settingsErr != nil {
		found.Checks = append(found.Checks, failedCheck("model settings", settingsErr))
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}

	var failed []string
	for _, check := range found.Checks {
		if check.Verdict == calibrate.Failed {
			failed = append(failed, check.Name)
		}
	}
	var err error
	if len(failed) > 0 {
		err = errors.New("these checks failed: " + strings.Join(failed, ", "))
	}
	if len(failed) == 1 && settingsErr != nil {
		err = agent.BadInput(err)
	}
	found.verdict = verdictOf(err)
	return found, err
}

func (a *app) checkModel(ctx context.Context, config agent.Config) (_ []calibrate.Finding, _ history.Usage, err error) {
	if config.Model, err = a.modelConfig(); err != nil {
		return nil, history.Usage{}, err
	}
	return agent.TryModel(ctx, a.watched(config))
}

// checkChrome has Chrome take one picture, and describes that Chrome.
func checkChrome(ctx context.Context, options browser.Options) (string, error) {
	chrome, err := browser.Open(ctx, options)
	if err != nil {
		return "", err
	}
	_, err = chrome.Look(ctx)
	detail, closeErr := chrome.Version()+" starts and takes a picture", chrome.Close()
	if errors.Is(closeErr, browser.ErrLeftBehind) { // A later run removes the files.
		return detail + "; " + closeErr.Error(), err
	}
	return detail, errors.Join(err, closeErr)
}

// failedCheck is for errors that state their own cure.
func failedCheck(name string, err error) calibrate.Finding {
	return calibrate.Finding{Name: name, Verdict: calibrate.Failed, Detail: err.Error()}
}

func (d doctorOutcome) text() string {
	var text strings.Builder
	for _, check := range d.Checks {
		row := fmt.Sprintf("%-8s %-18s %s", check.Verdict, check.Name, check.Detail)
		if check.Cure != "" {
			row += "\nto fix: " + check.Cure
		}
		text.WriteString(strings.ReplaceAll(guard.Inert(strings.TrimSpace(row)), "\n", "\n"+strings.Repeat(" ", 28)) + "\n")
	}
	return text.String()
}
