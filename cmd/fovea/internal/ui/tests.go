package ui

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/suite"
	"github.com/fovea-agent/fovea/browser/guard"
)

const mostListed = 500

type testsRequest struct {
	Path, URL string
	Frozen    bool
	Retries   int
	Secrets   typedSecrets
}

// typedSecrets are values that the person has typed for one run, by their names. They are kept nowhere.
type typedSecrets map[string]string

func (t typedSecrets) find(name string) (guard.Secret, error) {
	return guard.ParseSecret(name, func(string) (string, bool) { return t[name], true })
}

func (s *Server) startTests(ctx context.Context, r testsRequest) (asked taskStarted, err error) {
	path, err := absolute(r.Path)
	if err != nil {
		return asked, err
	}
	for _, name := range suite.SecretNames(path) {
		if _, err := s.options.TestSecret(name); err != nil && r.Secrets[name] == "" {
			asked.Missing = append(asked.Missing, name)
		}
	}
	if asked.Missing != nil {
		return asked, nil
	}
	return asked, s.runTests(ctx, path, r)
}

func (s *Server) runTests(ctx context.Context, path string, r testsRequest) error {
	if _, isReady := s.account.model(ctx); !isReady {
		r.Frozen = true
	}
	config, err := s.config(ctx, false)
	if err != nil {
		return err
	}
	if config.URL, err = startPage(r.URL); err != nil {
		return err
	}
	findSecret := func(name string) (guard.Secret, error) {
		if r.Secrets[name] != "" {
			return r.Secrets.find(name)
		}
		return s.options.TestSecret(name)
	}
	// Tests name their own secrets, and each starts signed out.
	config.Frozen, config.Secrets, config.Browser.ProfileDir = r.Frozen, nil, ""
	return s.start(testsJob, "Tests in "+filepath.Base(path), func(ctx context.Context, j *job) {
		j.update(func(s *state) { s.dir = config.Out })
		j.work(ctx, func(ctx context.Context) (entry, []link) {
			result, err := suite.Run(ctx, []string{path}, suite.Options{Config: j.watched(config), Secret: findSecret, Retries: r.Retries, OnTest: j.noteTest})
			if result.RunDir == "" {
				return failure(ctx, err), nil
			}
			ending := entry{Status: string(result.Status), Title: result.Tally()}
			if result.Reason != ending.Title {
				ending.Text = result.Reason
			}
			return ending, reportLink(result.RunDir)
		})
	})
}

func (j *job) noteTest(test suite.TestResult) {
	e := entry{Kind: "result", Title: test.Name, Text: test.Reason, Status: string(test.Status), Seconds: test.Seconds, Dollars: test.Usage.Dollars}
	for _, step := range test.Entry().Lines {
		e.Lines = append(e.Lines, line{Text: step.Kind + ": " + step.Text, Status: step.Label.Text, Note: step.Note})
	}
	j.update(func(s *state) {
		s.add(e)
		s.Done, s.Usage = s.Done+1, s.Usage.Plus(test.Usage)
	})
}

// absolute reads a path as people type it, and finds it.
func absolute(typed string) (string, error) {
	path, err := expanded(typed)
	if err != nil {
		return "", err
	}
	path, err = filepath.Abs(path)
	if err == nil {
		_, err = os.Stat(path)
	}
	if err != nil {
		return "", refuse("there is no folder or file at %s", typed)
	}
	return path, nil
}

// expanded takes the quotes off a path, and puts the home folder in place of a ~.
func expanded(typed string) (string, error) {
	path := strings.Trim(typed, ` "`)
	rest, atHome := strings.CutPrefix(path, "~")
	if !atHome {
		return path, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", agent.BadInput(err)
	}
	return home + rest, nil
}

// folder lets a person choose tests, since a page is never told the path of what its user picks.
type folder struct {
	Path   string        `json:"path"`
	Parent string        `json:"parent"`
	Items  []folderEntry `json:"items"`
}

type folderEntry struct {
	Name   string `json:"name"`
	Path   string `json:"path"`
	IsFile bool   `json:"isFile"`
}

// listFolder lists the YAML files and then the folders at a path, or beside it if it is a file.
func listFolder(_ context.Context, r struct{ Path string }) (folder, error) {
	path, err := absolute(cmp.Or(r.Path, "."))
	if err != nil {
		return folder{}, err
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		path = filepath.Dir(path)
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return folder{}, agent.BadInput(err)
	}
	var files, folders []folderEntry
	for _, e := range entries {
		item := folderEntry{Name: e.Name(), Path: filepath.Join(path, e.Name()), IsFile: !e.IsDir()}
		switch extension := strings.ToLower(filepath.Ext(item.Name)); {
		case strings.HasPrefix(item.Name, "."), extension == ".fovea":
		case e.IsDir():
			folders = append(folders, item)
		case extension == ".yaml", extension == ".yml":
			files = append(files, item)
		}
	}
	items := slices.Concat(files, folders)
	return folder{Path: path, Parent: filepath.Dir(path), Items: items[:min(len(items), mostListed)]}, nil
}
