package suite

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/slot"
)

// Part says where a step was written, if not among its test's own steps.
type Part string

// The parts around a test's own steps.
const (
	LoginPart    Part = "login"
	SetupPart    Part = "setup"
	TeardownPart Part = "teardown"
)

// scenario is the steps of a test, in the order in which they run.
type scenario struct{ setup, steps, ownTeardown, teardown []plannedStep }

func (o scenario) all() []plannedStep {
	return flatten(slices.Concat(o.setup, o.steps, o.ownTeardown, o.teardown))
}

// plannedStep is a step, and the path of its recordings without an extension.
type plannedStep struct {
	Step
	stem string
	part Part
	// flow is the one that the step stands in, and with what that was given, in terms of the test's variables.
	flow string
	with action.Variables
	// inner are the steps that a Use stands for.
	inner []plannedStep
	// shared is set if other tests play the same recording, and varies if that is as a flow or for other rows.
	shared, varies bool
	// entered names the cells and the flow's variables that the tasks before this step hold.
	entered []string
	// checked is set for a step that a check follows.
	checked bool
	// number is its place among the test's results.
	number int
}

func (p plannedStep) recordingPath() string { return p.stem + replay.ScriptSuffix }

func (p plannedStep) needsPage() bool { return p.Kind != Command }

// confirms reports whether the step looks at what the steps before it have done.
func (p plannedStep) confirms() bool { return p.Kind == Check || p.Kind == See || p.Kind == Command }

// flatten puts each flow's steps in place of its Use.
func flatten(steps []plannedStep) (flat []plannedStep) {
	for _, step := range steps {
		if step.Kind == Use {
			flat = append(flat, flatten(step.inner)...)
		} else {
			flat = append(flat, step)
		}
	}
	return flat
}

// variables adds what the step's flow was given to the variables of its test.
func (p plannedStep) variables(test action.Variables) action.Variables {
	vars := maps.Clone(test)
	for name, value := range p.with {
		vars[name] = test.Fill(value)
	}
	return vars
}

// holdsLateSlot reports whether a flow was given, for a variable in the text, a secret or a value
// that is read. Those stay slots until they are typed.
func (p plannedStep) holdsLateSlot(text string, vars action.Variables) bool {
	return slices.ContainsFunc(slot.Names(text), func(name string) bool { return p.with[name] != "" && len(namesIn(vars[name])) > 0 })
}

// wording names a step's recording: its text with the variables left in, so that one recording serves
// every value. What a replay could not follow is written out, and has its own: a value of one or two
// characters, and that a flow's or a row's values are the same, since it could not tell them apart.
func (p plannedStep) wording(test action.Variables) string {
	vars, first := p.variables(test), map[string]string{}
	return slot.Replace(strings.TrimSpace(p.Text), func(name string) (string, bool) {
		value, known := vars[name]
		switch {
		case !known:
			return "", false
		case p.holdsLateSlot(slot.Of(name), vars):
			return p.with[name], true
		case action.Variables{name: value}.Name(value) == value:
			return value, true
		}
		first[value] = cmp.Or(first[value], name)
		return slot.Of(first[value]), p.varies
	})
}

// planner gives the steps of one test their places.
type planner struct {
	file *File
	test Test
	vars action.Variables
	// viewport sets a test's shared recordings apart if it has its own, since that may need other clicks.
	viewport string
	count    int
}

func (f *File) scenario(test Test) scenario {
	o := planner{file: f, test: test, vars: f.anyVariables(test)}
	if test.Viewport != (Viewport{}) && test.Viewport != f.Viewport {
		o.viewport = test.Viewport.String()
	}
	if test.Name == "" {
		return scenario{steps: o.place(key("login", "", 0), test.Steps, plannedStep{part: LoginPart})}
	}
	name, hasRows := strings.TrimSpace(test.Name), test.row != nil
	if hasRows {
		name = test.row.of
	}
	return scenario{
		setup:       o.place(key("setup", o.viewport, 0), f.Setup, plannedStep{part: SetupPart, shared: true, varies: hasRows}),
		steps:       o.place(key("test", name, 0), test.Steps, plannedStep{shared: hasRows, varies: hasRows}),
		ownTeardown: o.place(key("after", name, 0), test.Teardown, plannedStep{part: TeardownPart, shared: hasRows, varies: hasRows}),
		teardown:    o.place(key("teardown", o.viewport, 0), f.Teardown, plannedStep{part: TeardownPart, shared: true, varies: hasRows}),
	}
}

// loginTest is the login as a test, the only one without a name.
func (f *File) loginTest() Test { return Test{Steps: f.Login, Line: f.lines["login"]} }

// place plans steps whose recordings are in one folder. Each starts as a copy of common.
func (o *planner) place(folder string, steps []Step, common plannedStep) (all []plannedStep) {
	seen := map[string]int{}
	for _, step := range steps {
		p := common
		if p.Step = step; step.Kind == Use {
			p.inner = o.placeFlow(p)
		} else {
			kind, wording := strings.TrimSpace(string(step.Kind)+" "+step.As), p.wording(o.vars)
			p.stem, p.number = filepath.Join(o.file.recordingsDir(), folder, key(kind, wording, seen[kind+wording])), o.count
			seen[kind+wording]++
			o.count++
		}
		all, common.entered = append(all, p), slices.Concat(common.entered, o.enteredBy(p))
	}
	return all
}

func (o *planner) placeFlow(use plannedStep) []plannedStep {
	with := action.Variables{}
	maps.Copy(with, use.with)
	for name, value := range use.With {
		value = use.with.Fill(value)
		with[name] = value[:min(len(value), longestText+1)] // Load refuses it, and it must not grow before that.
	}
	folder := key("flow", strings.TrimSpace(use.Text+" "+o.viewport), 0)
	return o.place(folder, o.file.Flows[use.Text], plannedStep{part: use.part, flow: use.Text, with: with, shared: true, varies: true})
}

// enteredBy names the cells and the flow's variables that a step puts into the site.
func (o *planner) enteredBy(step plannedStep) []string {
	if step.Kind != Do && step.Kind != Use {
		return nil
	}
	return slices.DeleteFunc(o.file.slotsIn([]Step{step.Step}), func(name string) bool {
		_, isGiven := step.with[name]
		return !isGiven && !o.test.row.has(name)
	})
}

// slotsIn returns the sorted names that some steps hold, and the flows that they use.
func (f *File) slotsIn(steps []Step) []string {
	var names []string
	visited := map[string]bool{}
	for pending := slices.Clone(steps); len(pending) > 0; pending = pending[1:] {
		step := pending[0]
		names = append(names, slot.Names(step.Text)...)
		for _, value := range step.With {
			names = append(names, slot.Names(value)...)
		}
		if step.Kind == Use && !visited[step.Text] {
			visited[step.Text], pending = true, append(pending, f.Flows[step.Text]...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
