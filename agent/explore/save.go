package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/agent/suite"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/slot"
)

const (
	testFile      = "explored.yaml"
	recordingsDir = "explored.fovea"
	// rehearsals is how often a test must pass. The second shows one that its own data breaks.
	rehearsals = 2
	// testsPerSection bounds the time that the rehearsals take.
	testsPerSection = 5
)

// draft is a flow as a test, with the recording of each step that has one.
type draft struct {
	suite.Test
	recordings map[int]*replay.Recording
}

// saveTests adds a test for each flow that worked and is not the start of a longer one, to those that the folder has.
// Each is tried with no model, and left out if it fails.
func (e *explorer) saveTests(ctx context.Context) error {
	file, err := suite.Load(filepath.Join(e.result.RunDir, testFile))
	if errors.Is(err, fs.ErrNotExist) {
		file, err = e.newFile(e.result.RunDir), nil
	}
	if err != nil {
		return err
	}
	drafts := e.drafts(file.Tests)
	for i := 0; i < rehearsals && len(drafts) > 0 && err == nil && ctx.Err() == nil; i++ {
		drafts, err = e.rehearse(ctx, drafts)
	}
	if len(drafts) > 0 && ctx.Err() != nil {
		e.config.OnWarning(english.Plural(len(drafts), "test", "") + " had to be saved untried")
	}
	if len(drafts) > 0 {
		if saveErr := e.write(file, drafts); saveErr != nil {
			return errors.Join(err, saveErr)
		}
	}
	if len(file.Tests) > 0 {
		e.result.TestFile, e.result.Tests = file.Path, len(file.Tests)
	}
	return err
}

// isSound reports whether a flow can stand as a test: it worked, nothing on its way was in doubt, and it needs nothing that another made.
func (e *explorer) isSound(f *flow) bool {
	return f.worked && f.stopped == "" && f.kind != loginFlow && len(f.screens) > 0 && !slices.ContainsFunc(f.end().path(), func(on *screen) bool {
		text := fmt.Sprint(on.Steps, on.sees, on.Start)
		return on.isSuspect && on.parent != nil || uniqueValue.MatchString(text) ||
			slices.ContainsFunc(slot.Names(strings.Join(on.Told, " ")), func(name string) bool { return name != suite.UniqueName && !slices.Contains(e.secrets.Names(), name) })
	})
}

func (e *explorer) drafts(saved []suite.Test) (drafts []draft) {
	sound := slices.DeleteFunc(slices.Clone(e.flows), func(f *flow) bool { return !e.isSound(f) })
	rank := func(f *flow) int { return -slices.Index([]flowKind{badInputFlow, changeFlow}, f.kind) }
	slices.SortStableFunc(sound, func(a, b *flow) int { return rank(a) - rank(b) })
	counts, taken := map[*section]int{}, map[string]bool{}
	for _, test := range saved {
		taken[test.Name] = true
	}
	for _, f := range sound {
		goesFurther := func(other *flow) bool { return other != f && slices.Contains(other.end().path(), f.end()) }
		if counts[f.from.section] == testsPerSection || slices.ContainsFunc(sound, goesFurther) {
			continue
		}
		d := e.draftOf(f)
		if slices.ContainsFunc(saved, func(test suite.Test) bool { return test.Name == d.Name && test.URL == d.URL }) {
			continue
		}
		if id := e.recordIDOf(f); id != "" {
			e.leaveOut(d.Name, fmt.Sprintf("it needs the record %s, which another database will not have", id))
			continue
		}
		for n, name := 2, d.Name; taken[d.Name]; n++ {
			d.Name = fmt.Sprintf("%s (%d)", name, n)
		}
		counts[f.from.section]++
		taken[d.Name], drafts = true, append(drafts, d)
	}
	return drafts
}

// draftOf starts at the address of the flow's own section, and expects no words that hold a record's id.
func (e *explorer) draftOf(f *flow) draft {
	d := draft{Test: suite.Test{Name: strings.TrimSpace(strings.ReplaceAll(f.name, uniqueSlot, ""))}, recordings: map[int]*replay.Recording{}}
	see := func(words string) {
		if step := (suite.Step{Kind: suite.See, Text: words}); e.recordIDIn(words) == "" && (len(d.Steps) == 0 || d.Steps[len(d.Steps)-1].Text != words) {
			d.Steps = append(d.Steps, step)
		}
	}
	for _, on := range f.end().path() {
		if on.parent == nil && on.Start != e.config.URL {
			d.URL = routeOf(e.secrets.Redact(on.Start))
		}
		if len(on.Steps) > 0 {
			text := strings.Join(on.Said, "; ")
			if !strings.Contains(text, uniqueSlot) && strings.Contains(fmt.Sprint(on.Steps), uniqueSlot) {
				text += ", for " + uniqueSlot
			}
			d.recordings[len(d.Steps)] = on.recording
			d.Steps = append(d.Steps, suite.Step{Kind: suite.Do, Text: text})
		}
		for _, words := range on.sees {
			see(words)
		}
	}
	if f.proof != "" {
		see(f.proof)
	}
	return d
}

func (e *explorer) newFile(dir string) *suite.File {
	return &suite.File{
		Path:    filepath.Join(dir, testFile),
		Scene:   suite.Scene{URL: e.secrets.Redact(e.config.URL), Viewport: suite.Viewport(e.config.Browser.Viewport)},
		Secrets: e.secrets.Names(), Allow: e.config.Allow,
	}
}

// write adds drafts to a file, and the login if it has none, and saves it with their recordings.
func (e *explorer) write(file *suite.File, drafts []draft) error {
	for _, d := range drafts {
		file.Tests = append(file.Tests, d.Test)
	}
	if e.login != nil && len(file.Login) == 0 {
		login := e.draftOf(e.login)
		login.Name, file.Login, file.Secrets = "", login.Steps, e.secrets.Names()
		drafts = append(slices.Clone(drafts), login)
	}
	for _, d := range drafts {
		for i, recording := range d.recordings {
			if err := recording.Save(file.RecordingPath(d.Test, i)); err != nil {
				return err
			}
		}
	}
	return file.Save()
}

// rehearse runs the drafts as fovea test --frozen would, and returns those that did not fail.
func (e *explorer) rehearse(ctx context.Context, drafts []draft) (kept []draft, err error) {
	dir := e.newRunDir()
	file := e.newFile(dir)
	if err := e.write(file, drafts); err != nil {
		return nil, err
	}
	config := e.config.Config
	config.Frozen, config.URL, config.Out = true, "", filepath.Join(dir, "rehearsal")
	result, err := suite.Run(ctx, []string{file.Path}, suite.Options{
		Config: config, Secret: e.secretNamed, Patience: cmp.Or(e.config.Patience, patience), Workers: e.config.Workers,
	})
	if result.RunDir == "" || ctx.Err() != nil {
		return drafts, err
	}
	for i, test := range result.Tests {
		if test.Status == suite.Passed {
			kept = append(kept, drafts[i])
		} else {
			e.leaveOut(test.Name, whyFailed(test))
		}
	}
	return kept, err
}

func (e *explorer) leaveOut(test, why string) {
	e.config.OnWarning(fmt.Sprintf("the test %q is left out: %s", test, why))
}

// whyFailed prefers why a recording gave way to the test's reason, which goes on to say how to record it again.
func whyFailed(test suite.TestResult) string {
	for _, step := range test.Steps {
		if step.Status == suite.Failed && step.Why != "" {
			return step.Why
		}
	}
	return test.Reason
}

// secretNamed is asked only for the names that newFile wrote.
func (e *explorer) secretNamed(name string) (guard.Secret, error) {
	return e.config.Secrets[slices.IndexFunc(e.config.Secrets, func(s guard.Secret) bool { return s.Name() == name })], nil
}
