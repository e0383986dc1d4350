package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/scaffold"
)

const (
	usualSite = "http://localhost:3000"
	// afterInit takes the sample test, the site's address, and a path for another test.
	afterInit = `
Start the site, and then ask your coding agent to test it with fovea. Or:
  with a key:   fovea test %s
  with no key:  fovea record --url %q %s
The workflow fails until each test in that folder is recorded, so delete the sample if you do not use it.
`
)

func (a *app) initCommand() *cobra.Command {
	return a.wire(&cobra.Command{
		Use:   "init [DIR]",
		Short: "Add a sample test, a CI job and a coding agent's skill to a project",
		Long: `Write a sample test for --url (default: ` + usualSite + `), a GitHub workflow that replays the tests,
and a SKILL.md that teaches a coding agent to use fovea with no key. No file is overwritten.`,
		Example: "  fovea init\n  fovea init --url http://localhost:8080",
		Args:    takes(cobra.MaximumNArgs(1), "give the project's folder, or none for this one"),
	}, a.init, "url")
}

func (a *app) init(_ context.Context, config agent.Config, args []string) (outcome, error) {
	address, err := guard.NormalizeURL(cmp.Or(config.URL, usualSite))
	if parsed, _ := url.Parse(address); err == nil && parsed != nil && parsed.User != nil {
		err = errors.New("it holds a login, which would be committed with the test; leave that out")
	}
	if err != nil {
		return nil, agent.BadInput(fmt.Errorf("--url: %w", err))
	}
	files, err := scaffold.Project(strings.Join(args, ""), scaffold.Values{URL: address, Version: installable(version())})
	if len(files) == 0 {
		return nil, err
	}
	return initOutcome{verdictOf(err), files, address}, err
}

// installable returns a version that go install can fetch.
func installable(version string) string {
	if !strings.HasPrefix(version, "v") || strings.Contains(version, "+") {
		return "latest"
	}
	return version
}

type initOutcome struct {
	verdict
	Files []scaffold.File `json:"files"`
	site  string
}

func (o initOutcome) text() string {
	text := describeFiles(o.Files)
	if o.succeeded() {
		text += fmt.Sprintf(afterInit, o.Files[0].Path, o.site, filepath.Join(filepath.Dir(o.Files[0].Path), "mine.yaml"))
	}
	return guard.Inert(text)
}

func describeFiles(files []scaffold.File) string {
	var text strings.Builder
	for _, file := range files {
		if file.Written {
			fmt.Fprintf(&text, "wrote %s\n", file.Path)
		} else {
			fmt.Fprintf(&text, "kept  %s, which was there\n", file.Path)
		}
	}
	return text.String()
}
