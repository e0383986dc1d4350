package suite

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/slot"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/export"
)

// Export writes a test file, with its recordings, as a spec for @playwright/test. Of the Config it
// takes the URL and the names of the Secrets, as Run does.
func Export(path string, config engine.Config) (export.Spec, error) {
	files, err := loadAll([]string{path}, config.Secrets)
	if err != nil {
		return export.Spec{}, err
	}
	f := files[0]
	size := cmp.Or(image.Point(f.Viewport), browser.DefaultViewport)
	all := export.Suite{
		Path: filepath.ToSlash(f.Path), Dir: filepath.ToSlash(filepath.Dir(f.Path)), Files: f.Files, Start: f.Start,
		Setup: history.Setup{Width: size.X, Height: size.Y, Allow: f.Allow, Secrets: slices.Clone(f.Secrets)},
	}
	for _, secret := range config.Secrets {
		all.Setup.Secrets = append(all.Setup.Secrets, secret.Name())
	}
	runs := f.runs()
	if len(f.Login) > 0 {
		runs = append(runs, f.loginTest())
	}
	for _, run := range runs {
		e := exporter{job: &job{file: f, test: run, scenario: f.scenario(run), secrets: guard.Passwords(nil, nil)}, secretNames: all.Setup.Secrets}
		if err := e.locate(config.URL); err != nil {
			return export.Spec{}, mistakeAt(f.Path, run.Line, "url", err)
		}
		all.Origin = cmp.Or(all.Origin, e.given[originName])
		test := e.exportTest()
		switch {
		case e.err != nil:
			return export.Spec{}, e.err
		case run.Name == "":
			all.Login = &test
		default:
			all.Tests = append(all.Tests, test)
		}
	}
	return export.PlaywrightSuite(all)
}

// exporter gathers one test. It keeps the first recording that cannot be read.
type exporter struct {
	*job
	secretNames []string
	err         error
}

func (e *exporter) exportTest() export.Test {
	f, t := e.file, e.test
	test := export.Test{
		Name: t.Name, Line: t.Line, Skip: f.whySkipped(t), Tags: f.tagsOf(t), Vars: e.orderedVars(), Words: e.joinedWords(),
		Home: e.home, Page: t.URL, Viewport: image.Point(t.Viewport), Clock: cmp.Or(t.Clock, f.Clock),
		LogsIn: f.logsIn(t), FailsOnErrors: cmp.Or(t.Errors, f.Errors) == FailOnErrors,
		Setup: e.exportSteps(e.setup), Steps: e.exportSteps(e.steps), OwnTeardown: e.exportSteps(e.ownTeardown), Teardown: e.exportSteps(e.teardown),
	}
	if !strings.Contains(t.URL, "{{") {
		test.Page = e.page
	}
	if t.row != nil {
		test.Cells = t.row.cells
		test.Page = t.row.replaceIn(test.Page, func(name string) string { return slot.Of(name + "|query") })
	}
	return test
}

// orderedVars puts each variable after those that it uses.
func (e *exporter) orderedVars() (ordered []export.Variable) {
	raw := map[string]string{}
	maps.Copy(raw, e.file.Vars)
	maps.Copy(raw, e.test.Vars)
	var add func(name string)
	add = func(name string) {
		value, isPending := raw[name]
		if delete(raw, name); !isPending || e.test.row.has(name) {
			return
		}
		for _, used := range slot.Names(value) {
			add(used)
		}
		ordered = append(ordered, export.Variable{Name: name, Value: value})
	}
	for _, name := range slices.Sorted(maps.Keys(raw)) {
		add(name)
	}
	return ordered
}

func (e *exporter) exportSteps(steps []plannedStep) (all []export.Step) {
	for i, step := range steps {
		one := export.Step{Kind: string(step.Kind), Text: step.Text, Line: step.Line, Timeout: cmp.Or(step.Timeout, e.test.Timeout, e.file.Timeout)}
		var err error
		switch step.Kind {
		case Use:
			one.Flow, one.With = e.exportSteps(step.inner), step.With
		case Do, Read:
			// What follows a flow is its user's affair, and the spec fails a rejection that no step accounts for.
			one.MayBeRejected = i+1 == len(steps) || steps[i+1].Kind != Do
			err = e.addActs(&one, step)
		case See, Check:
			err = e.addFacts(&one, step)
		case Command:
			err = e.addCommand(&one, step)
		}
		if all = append(all, one); err != nil && e.err == nil {
			e.err = mistakeAt(e.file.Path, step.Line, string(step.Kind), err)
		}
	}
	return all
}

const recordFirst = "; run fovea test on the file without --frozen, and export it again"

func (e *exporter) addActs(to *export.Step, step plannedStep) error {
	recording, err := loadRecording(step)
	if err != nil || recording == nil {
		to.Obstacle = "it has no recording" + recordFirst
		return err
	}
	for _, recorded := range recording.Steps() {
		switch {
		case recorded.IsOld():
			to.Obstacle = "its recording is of format 1" + recordFirst
		case recorded.Action() == nil:
			to.Obstacle = fmt.Sprintf("its recording needs the model or a picture, at %q", recorded)
		}
		to.Acts = append(to.Acts, export.Act{Action: recorded.Action(), Targets: recorded.Targets(), Optional: recorded.Optional(), Causes: recorded.Effects()})
	}
	return nil
}

// addFacts is also for a See, which has facts if it follows a submit that is turned down.
func (e *exporter) addFacts(to *export.Step, step plannedStep) error {
	stored, err := e.loadCheck(step)
	for _, p := range stored.serving() {
		if to.Facts = append(to.Facts, p.Set); p.Pixels {
			to.Obstacle = "it rests on how the page looks, which only fovea can compare; write an expect for it by hand"
		}
	}
	if step.Kind == See {
		to.Seen = step.Text
	} else if len(to.Facts) == 0 {
		to.Obstacle = "it has no stored facts" + recordFirst
	}
	return err
}

func (e *exporter) addCommand(to *export.Step, step plannedStep) error {
	vars := step.variables(e.given)
	line, err := quoteSlots(step.Text, func(name string) bool {
		_, isVariable := vars[name]
		return isVariable || slices.Contains(e.secretNames, name) || e.isRead(name)
	})
	to.Command, to.Timeout = line.text, cmp.Or(step.Timeout, commandLimit)
	for i, name := range line.names {
		to.Environment = append(to.Environment, export.Variable{Name: valueVariable(i), Value: slot.Of(name)})
	}
	return err
}
