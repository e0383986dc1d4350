package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/suite"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/guard"
)

const (
	testFile      = "explored.yaml"
	recordingsDir = "explored.fovea"
)

// draft is a test of the way to a place.
type draft struct {
	suite.Test
	end *place
}

// saveTests leaves a test for each flow that worked and is not the start of a longer one. Each is
// tried with no model. One whose screens differ from run to run loses its checks, and one whose
// steps do not replay is left out.
func (e *explorer) saveTests(ctx context.Context) error {
	checked, unchecked, err := e.dryRun(ctx, e.drafts(), true)
	replayed, untried, secondErr := e.dryRun(ctx, unchecked, false)
	err = cmp.Or(err, secondErr)
	if len(untried) > 0 {
		e.config.OnWarning(english.Plural(len(untried), "test", "") + " had to be saved untried, and without checks")
	}
	kept := slices.Concat(checked, replayed, untried)
	if len(kept) == 0 {
		file := e.fileOf(nil)
		return errors.Join(err, os.RemoveAll(file.Path), os.RemoveAll(filepath.Join(e.result.RunDir, recordingsDir)))
	}
	file := e.fileOf(kept)
	if saveErr := file.Save(); saveErr != nil {
		return errors.Join(err, saveErr)
	}
	e.result.TestFile, e.result.Tests = file.Path, len(kept)
	return err
}

func (e *explorer) drafts() []draft {
	working := slices.DeleteFunc(slices.Clone(e.places), func(p *place) bool {
		return !p.worked() || slices.ContainsFunc(p.path(), func(on *place) bool { return on.refused })
	})
	var drafts []draft
	for _, p := range working {
		if slices.ContainsFunc(working, func(other *place) bool { return other != p && slices.Contains(other.path(), p) }) {
			continue
		}
		name := p.move.name
		for n := 2; slices.ContainsFunc(drafts, func(d draft) bool { return d.Name == name }); n++ {
			name = fmt.Sprintf("%s (%d)", p.move.name, n)
		}
		drafts = append(drafts, draft{suite.Test{Name: name}, p})
	}
	return drafts
}

func (e *explorer) fileOf(drafts []draft) *suite.File {
	file := &suite.File{
		Path:    filepath.Join(e.result.RunDir, testFile),
		Scene:   suite.Scene{URL: e.secrets.Redact(e.config.URL), Viewport: suite.Viewport(e.config.Browser.Viewport)},
		Secrets: e.secrets.Names(), Allow: e.config.Allow,
	}
	for _, d := range drafts {
		file.Tests = append(file.Tests, d.Test)
	}
	return file
}

// write gives the draft its steps, and saves their recordings.
func (d *draft) write(file *suite.File, withChecks bool) error {
	d.Steps = nil
	for _, on := range d.end.path() {
		d.Steps = append(d.Steps, suite.Step{Kind: suite.Do, Text: on.move.do})
		if err := on.recording.Save(file.RecordingPath(d.Test, len(d.Steps)-1)); err != nil {
			return err
		}
		if withChecks && on.worked() {
			d.Steps = append(d.Steps, suite.Step{Kind: suite.Check, Text: on.check.statement})
		}
	}
	return nil
}

// dryRun runs the drafts as fovea test would, which stores the pictures of their checks. It
// returns those that passed, and those that failed a check or did not get to run.
func (e *explorer) dryRun(ctx context.Context, drafts []draft, withChecks bool) (passed, open []draft, err error) {
	if len(drafts) == 0 {
		return nil, nil, nil
	}
	for i := range drafts {
		if err := drafts[i].write(e.fileOf(nil), withChecks); err != nil {
			return nil, nil, err
		}
	}
	file := e.fileOf(drafts)
	if err := file.Save(); err != nil || ctx.Err() != nil {
		return nil, drafts, err
	}
	config := e.config.Config
	config.Frozen, config.URL, config.Out = true, "", filepath.Join(e.result.RunDir, runsDir, "rehearsal")
	result, err := suite.Run(ctx, []string{file.Path}, suite.Options{
		Config: config, Secret: e.secretNamed, Patience: e.config.Patience, KnownVerdict: e.surveyedVerdict,
	})
	if result.RunDir == "" {
		return nil, drafts, err
	}
	for i, test := range result.Tests {
		failed := slices.IndexFunc(test.Steps, func(step suite.StepResult) bool { return step.Status == suite.Failed })
		isBroken := failed >= 0 && test.Steps[failed].Kind == suite.Do
		switch {
		case test.Status == suite.Passed, test.Status == suite.Recorded:
			passed = append(passed, drafts[i])
			continue
		case isBroken:
			e.config.OnWarning(fmt.Sprintf("the test %q is left out: %s", test.Name, test.Steps[failed].Reason))
		default:
			open = append(open, drafts[i])
		}
		if isBroken || withChecks {
			err = errors.Join(err, os.RemoveAll(filepath.Dir(file.RecordingPath(drafts[i].Test, 0))))
		}
	}
	return passed, open, err
}

// surveyedVerdict vouches for a check on the very screen about which a survey wrote it.
func (e *explorer) surveyedVerdict(statement string, screen browser.Screen) (engine.Verdict, bool) {
	for _, p := range e.places {
		if p.check != nil && p.check.statement == statement && p.looksLike(screen.Frame) {
			return engine.Verdict{Holds: true, Observed: statement, Evidence: p.check.evidence}, true
		}
	}
	return engine.Verdict{}, false
}

// secretNamed is asked only for the names that fileOf wrote.
func (e *explorer) secretNamed(name string) (guard.Secret, error) {
	return e.config.Secrets[slices.IndexFunc(e.config.Secrets, func(s guard.Secret) bool { return s.Name() == name })], nil
}
