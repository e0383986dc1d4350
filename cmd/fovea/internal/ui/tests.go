package ui

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/suite"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/overlay"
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
	return s.start(testsJob, testsTitle(path), func(ctx context.Context, j *job) {
		j.update(func(s *state) { s.dir = config.Out })
		j.work(ctx, func(ctx context.Context) (entry, []link) {
			result, err := suite.Run(ctx, []string{path}, suite.Options{
				Config: j.watched(config), Secret: findSecret, Retries: r.Retries,
				OnStart: func(tests int) { j.update(func(s *state) { s.Total = tests }) },
				OnTest:  func(test suite.TestResult) { j.noteTest(test, path) },
			})
			if result.RunDir == "" {
				return failure(ctx, err), nil
			}
			j.showFirstFailure(result.Tests)
			ending := entry{Status: string(result.Status), Title: result.Tally()}
			if result.Reason != ending.Title {
				ending.Text = result.Reason
			}
			return ending, reportLink(result.RunDir)
		})
	})
}

// testsTitle names the tests at a path, which may be unknown.
func testsTitle(path string) string {
	if path == "" {
		return "Tests"
	}
	return "Tests in " + filepath.Base(path)
}

// noteTest names the test's file as it is seen from the folder or file that was chosen.
func (j *job) noteTest(test suite.TestResult, chosen string) {
	file := cmp.Or(strings.TrimPrefix(test.File[min(len(chosen), len(test.File)):], string(filepath.Separator)), filepath.Base(test.File))
	e := entry{
		Kind: "result", Title: test.Name, Place: fmt.Sprintf("%s, line %d", file, test.Line), Text: test.Reason, Status: string(test.Status),
		Seconds: test.Seconds, Dollars: test.Usage.Dollars,
	}
	for _, step := range test.Entry().Lines {
		e.Lines = append(e.Lines, line{Text: step.Kind + ": " + step.Text, Status: step.Label.Text, Note: step.Note})
	}
	picture := failurePicture(test)
	j.update(func(s *state) {
		if inside, err := filepath.Rel(s.dir, picture); err == nil {
			e.Picture = filepath.ToSlash(inside)
		}
		s.add(e)
		s.Done, s.Usage = s.Done+1, s.Usage.Plus(test.Usage)
	})
}

func hasFailed(test suite.TestResult) bool {
	return test.Status == suite.Failed || test.Status == suite.Errored
}

// failurePicture returns the path of the screen at which a test failed, or "".
func failurePicture(test suite.TestResult) string {
	if i := slices.IndexFunc(test.Pictures, func(p suite.Picture) bool { return p.Name == "actual" }); i >= 0 && hasFailed(test) {
		return test.Pictures[i].Path
	}
	return ""
}

// showFirstFailure takes the last test's screen away from beside an ending that is another test's.
func (j *job) showFirstFailure(tests []suite.TestResult) {
	i := slices.IndexFunc(tests, hasFailed)
	if i < 0 {
		return
	}
	data, _ := os.ReadFile(failurePicture(tests[i])) // A test that has no picture shows none.
	frame, err := overlay.NewFrame(data)
	j.update(func(s *state) {
		if err != nil {
			s.frame, s.Screen = nil, screen{}
			return
		}
		s.show(browser.View{Frame: frame}, nil)
		s.Screen.Caption = fmt.Sprintf("The screen at which “%s” failed", guard.Line(tests[i].Name, longestCaption))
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
