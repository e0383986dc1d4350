package explore

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/fovea-agent/fovea/agent/suite"
)

const (
	testFile      = "explored.yaml"
	recordingsDir = "explored.fovea"
)

// saveTests writes a test for each flow that worked and is not the start of a longer one.
func (e *explorer) saveTests(ctx context.Context) error {
	ends := e.workingEnds()
	if len(ends) == 0 {
		return nil
	}
	file := &suite.File{
		Path:    filepath.Join(e.result.RunDir, testFile),
		Scene:   suite.Scene{URL: e.secrets.Redact(e.config.URL), Viewport: suite.Viewport(e.config.Browser.Viewport)},
		Secrets: e.secrets.Names(), Allow: e.config.Allow,
	}
	for _, end := range ends {
		if err := addTest(file, end); err != nil {
			return err
		}
	}
	if err := file.Save(); err != nil {
		return err
	}
	e.result.TestFile, e.result.Tests = file.Path, len(file.Tests)
	return nil
}

func (e *explorer) workingEnds() []*place {
	working := slices.DeleteFunc(slices.Clone(e.places), func(p *place) bool { return !p.worked() })
	return slices.DeleteFunc(slices.Clone(working), func(p *place) bool {
		return slices.ContainsFunc(working, func(other *place) bool { return other != p && slices.Contains(other.path(), p) })
	})
}

// addTest adds the way to a place to the file, and writes its recordings.
func addTest(file *suite.File, end *place) error {
	test := suite.Test{Name: end.move.name}
	for n := 2; slices.ContainsFunc(file.Tests, func(other suite.Test) bool { return other.Name == test.Name }); n++ {
		test.Name = fmt.Sprintf("%s (%d)", end.move.name, n)
	}
	for _, on := range end.path() {
		test.Steps = append(test.Steps, suite.Step{Kind: suite.Do, Text: on.move.do})
		if err := on.recording.Save(file.RecordingPath(test, len(test.Steps)-1)); err != nil {
			return err
		}
	}
	file.Tests = append(file.Tests, test)
	return nil
}
