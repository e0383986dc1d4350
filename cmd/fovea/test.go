package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/suite"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/settings"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/report"
)

func (a *app) testCommand() *cobra.Command {
	return a.wire(&cobra.Command{
		Use:   "test FILE|DIR...",
		Short: "Run tests written in plain words",
		Long: `Run the tests in YAML files, each with fresh cookies. The model does a step once; after that
the step is replayed from the recordings beside the file. --url replaces the origin of the
files' url, and a window shows only with --headless=false.

  url: http://localhost:3000
  tests:
    - name: a mug goes into the cart
      steps:
        - do: add the blue mug to the cart
        - check: the cart badge shows 1`,
		Example: `  fovea test shop.yaml
  fovea test tests --frozen --workers 4 --junit results.xml`,
		Annotations: map[string]string{
			ownFlags:   "url frozen name tag secret retries workers junit out",
			withoutKey: "--frozen replays what is recorded, and \"fovea record\" records a test by hand.\nOr " + byCaller,
		},
		Args: takes(cobra.MinimumNArgs(1), "give a test file, or a folder of them"),
	}, a.test, settings.Task, settings.Tests, settings.Many, settings.Model, settings.Pictures, settings.Limits,
		"chrome", "viewport", "zoom", "device", "locale", "geolocation", "insecure", "proxy", "cdp", "secret", "allow", "file", "out")
}

func (a *app) test(ctx context.Context, config agent.Config, paths []string) (outcome, error) {
	batch := a.settings.Batch()
	if err := checkJUnitPath(batch.JUnit); err != nil {
		return nil, agent.BadInput(err)
	}
	if !config.Frozen {
		var err error
		if config.Model, err = a.modelConfig(); err != nil {
			return nil, err
		}
	}
	// A laptop's pictures are then those of a machine without a display.
	config.Browser.Headless = config.Browser.Headless || !a.settings.Given("headless")
	config.OnProgress, config.OnWarning = a.display.Doing, a.display.Warn
	result, err := suite.Run(ctx, paths, suite.Options{
		Config: config, Secret: a.settings.TestSecret, Name: batch.Name, Tags: batch.Tags, Shard: batch.Shard,
		Workers: batch.Workers, Retries: batch.Retries, Patience: a.patience,
		OnTest: func(test suite.TestResult) { a.display.Entry(test.Entry()) },
	})
	if result.RunDir == "" {
		return nil, err
	}
	if batch.JUnit != "" {
		if junitErr := writeJUnit(batch.JUnit, result.Summary()); junitErr != nil {
			err = errors.Join(err, fmt.Errorf("cannot write the JUnit file: %w", junitErr))
			result.Status, result.Reason = history.Errored, err.Error()
		}
	}
	a.display.Totals(result.Summary(), result.RunDir)
	return testOutcome{result}, err
}

// checkJUnitPath finds, before any test is paid for, what would keep the file from being written.
func checkJUnitPath(path string) error {
	if path == "" {
		return nil
	}
	info, err := os.Stat(path)
	// "--junit a.yaml b.yaml" must not cost a test file.
	if extension := strings.ToLower(filepath.Ext(path)); extension == ".yaml" || extension == ".yml" || err == nil && info.IsDir() {
		return fmt.Errorf("--junit takes the file to write, such as results.xml, and not %s", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return fmt.Errorf("--junit: %w; choose another place", err)
	}
	return nil
}

// writeJUnit makes an ordinary file, which a CI runner may read as another user.
func writeJUnit(path string, summary report.Summary) error {
	var xml bytes.Buffer
	if err := report.WriteJUnit(&xml, summary); err != nil {
		return err
	}
	return os.WriteFile(path, xml.Bytes(), 0o666)
}

type testOutcome struct{ suite.Result }

func (t testOutcome) text() string    { return t.Tally() + "\n" }
func (t testOutcome) succeeded() bool { return t.Status == history.Success }
