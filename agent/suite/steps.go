package suite

import (
	"maps"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/slot"
)

// mostSteps bounds a test with its flows written out.
const mostSteps = 1000

var (
	stepKinds = []string{string(Do), string(Check), string(See), string(Read), string(Command), string(Use)}
	stepKeys  = append(slices.Clone(stepKinds), "as", "with", "timeout")
)

func (l *loader) steps(list field) []Step {
	var steps []Step
	for _, item := range l.items(list) {
		steps = append(steps, l.step(item))
	}
	return steps
}

func (l *loader) step(item field) (step Step) {
	fields := l.fields(item, "do: add the blue mug to the cart", stepKeys...)
	for _, entry := range fields {
		switch {
		case !slices.Contains(stepKinds, entry.key):
		case step.Kind != "":
			l.fail(entry, "the step is a %s already; start this line with a dash", step.Kind)
		default:
			step = Step{Kind: Kind(entry.key), Text: l.short(entry), Line: entry.line}
		}
	}
	if step.Kind == "" {
		l.fail(item, "the step is empty; write one of %s, a colon, and its text", strings.Join(stepKinds, ", "))
	}
	for _, entry := range fields {
		switch {
		case entry.key == string(step.Kind):
		case entry.key == "as" && step.Kind == Read:
			step.As = l.text(entry)
			l.checkName(entry, step.As)
		case entry.key == "with" && step.Kind == Use:
			step.With = l.vars(entry)
		case entry.key == "timeout" && step.Kind != Use:
			step.Timeout = l.timeout(entry)
		default:
			l.fail(entry, "a %s step does not take this; as goes with read, with with use, and timeout with all but use", step.Kind)
		}
	}
	if step.Kind == Read && step.As == "" {
		l.fail(step.place(), "the value has no name; add a line such as as: order, and use it as {{order}}")
	}
	return step
}

// place is where a mistake in the step is reported.
func (s Step) place() field { return field{key: string(s.Kind), line: s.Line} }

func (l *loader) flows(mapping field) map[string][]Step {
	flows := map[string][]Step{}
	for _, entry := range l.fields(mapping, "sign in:, with its steps below it") {
		if flows[entry.key] = l.steps(entry); len(flows[entry.key]) == 0 {
			l.fail(entry, "the flow has no steps; list them, as in - do: add {{product}} to the cart")
		}
	}
	return flows
}

// checkFlows finds the mistakes that a flow has whoever uses it, and also if nobody does.
func (l *loader) checkFlows() {
	l.sizes = map[string]int{}
	for _, name := range slices.Sorted(maps.Keys(l.file.Flows)) {
		l.sizes[name] = l.measure(l.file.Flows[name], []string{name})
	}
}

// measure counts steps with their flows written out. within are the flows that they stand in.
func (l *loader) measure(steps []Step, within []string) (size int) {
	for _, step := range steps {
		if size++; step.Kind == Use && l.err == nil {
			size += l.measureFlow(step, within)
		}
		if size > mostSteps || len(within) > mostSteps {
			l.fail(step.place(), "with flows written out, this makes more than %d steps; split the test", mostSteps)
			return 0
		}
	}
	return size
}

func (l *loader) measureFlow(use Step, within []string) int {
	flow, known := l.file.Flows[use.Text]
	switch at := slices.Index(within, use.Text); {
	case len(l.file.Flows) == 0:
		l.fail(use.place(), "there is no flow %q; write it under flows: at the top of the file", use.Text)
	case !known:
		l.fail(use.place(), "there is no flow %q; %s", use.Text, suggest(use.Text, slices.Sorted(maps.Keys(l.file.Flows)), "%q"))
	case at >= 0:
		l.fail(use.place(), "the flow uses itself: %s, then %s again", strings.Join(within[at:], ", then "), use.Text)
	case l.sizes[use.Text] == 0:
		l.sizes[use.Text] = l.measure(flow, append(within, use.Text))
	}
	return l.sizes[use.Text]
}

// checkTest finds what is wrong with a test once its flows, rows and variables are put in.
func (l *loader) checkTest(test Test, fields []field) {
	f := l.file
	if l.measure(slices.Concat(f.Setup, test.Steps, test.Teardown, f.Teardown), nil); l.err != nil {
		return
	}
	runs := f.runsOf(test)
	if l.runs += len(runs); l.runs > mostRuns {
		l.fail(field{key: "rows", line: test.Line}, "with this test's rows, the file has more than %d tests; split it", mostRuns)
	}
	for _, run := range runs {
		if _, err := f.variables(run, "", ""); err != nil {
			l.fail(l.variableNamed(err.name, fields), "%s", err.cause)
		}
		if l.err != nil {
			return
		}
	}
	names := nameCheck{loader: l, given: slices.Sorted(maps.Keys(f.anyVariables(runs[0])))}
	if runs[0].row != nil {
		names.columns = f.rowsOf(test).table.Columns
	}
	if page, ok := find(fields, "url"); ok {
		names.check(page, test.URL, names.given)
	}
	scenario := f.scenario(runs[0])
	names.walk(slices.Concat(scenario.setup, scenario.steps, scenario.ownTeardown, scenario.teardown))
	l.checkCells(runs, slices.Concat(l.secrets, names.read))
}

// nameCheck makes sure that every {{name}} that a test meets stands for something.
type nameCheck struct {
	*loader
	// given are the test's variables, and read the values that its steps have read so far.
	given, read []string
	columns     []string
}

func (n *nameCheck) walk(steps []plannedStep) {
	for _, step := range steps {
		variables := slices.Concat(n.given, slices.Sorted(maps.Keys(step.with)))
		known := slices.Concat(variables, n.secrets, n.read)
		switch step.Kind {
		case Use:
			n.checkUse(step, known)
			continue
		case Command:
			if _, err := quoteSlots(step.Text, func(name string) bool { return slices.Contains(known, name) }); err != nil {
				n.fail(step.place(), "%v", err)
			}
		}
		n.check(step.place(), step.Text, known)
		if slices.Contains(variables, step.As) {
			n.fail(step.place(), "{{%s}} is a variable already; choose another name after as:", step.As)
		} else if step.Kind == Read {
			n.read = append(n.read, step.As)
		}
	}
}

func (n *nameCheck) checkUse(use plannedStep, known []string) {
	used := n.file.slotsIn(n.file.Flows[use.Text])
	for _, name := range slices.Sorted(maps.Keys(use.With)) {
		n.check(use.place(), use.With[name], known)
		switch {
		case len(used) == 0:
			n.fail(use.place(), "the flow has no {{%s}}, nor any other variable; remove with:", name)
		case !slices.Contains(used, name):
			n.fail(use.place(), "the flow has no {{%s}}; %s", name, suggest(name, used, "{{%s}}"))
		case len(use.inner[0].with[name]) > longestText:
			n.fail(use.place(), "the value of %s has more than %d bytes; shorten it", name, longestText)
		}
	}
	n.walk(use.inner)
}

func (n *nameCheck) check(at field, text string, known []string) {
	for _, name := range slot.Names(text) {
		// A column's name may have several words.
		isName := nameLike.MatchString(name) || n.columns != nil && nameLike.MatchString(strings.ReplaceAll(name, " ", ""))
		if isName && !slices.Contains(known, name) {
			choices := slices.Compact(slices.Sorted(slices.Values(slices.Concat(known, n.columns))))
			n.fail(at, "{{%s}} is unknown; %s", name, suggest(name, choices, "{{%s}}"))
		}
	}
	rest := slot.Blank(text, " ")
	for _, name := range known {
		if strings.Contains(rest, "{{"+name+"}") || strings.Contains(rest, "{"+name+"}}") {
			n.fail(at, "a brace is missing; write {{%s}}", name)
		}
	}
}

// variableNamed finds where a variable was set: in the test with these fields, or else in the file.
func (l *loader) variableNamed(name string, fields []field) field {
	for _, scope := range [][]field{fields, l.top} {
		if vars, ok := find(scope, "vars"); ok {
			if entry, ok := find(l.fields(vars, ""), name); ok {
				return entry
			}
		}
	}
	return field{key: name}
}
