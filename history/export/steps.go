package export

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/fact"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/browser/slot"
)

// Step is one step of a test.
type Step struct {
	// Kind and Text are as in the test file.
	Kind, Text string
	Line       int
	// Timeout is zero for the default.
	Timeout time.Duration
	// Obstacle says why the step cannot be exported, if it cannot.
	Obstacle string

	// Acts are those of a task, whose submit the steps after it may expect to be turned down.
	Acts          []Act
	MayBeRejected bool
	// Seen is text that must show. Of several Facts, one must hold.
	Seen  string
	Facts []fact.Set
	// Command is a line for the shell, with the variables of its environment.
	Command     string
	Environment []Variable
	// Flow has the steps of the flow that Text names.
	Flow []Step
	With map[string]string
}

// Act is one recorded action.
type Act struct {
	Action  action.Action
	Targets []action.Target
	// Optional is set if it only dismisses an overlay, and Causes are its effects in a recording's words.
	Optional bool
	Causes   []string
}

func (p Step) needsPage() bool {
	if p.Flow != nil {
		return p.Flow[0].needsPage()
	}
	return p.Command == ""
}

// factsAfter lists the facts of the checks up to the next task.
func factsAfter(steps []Step) (facts []fact.Fact) {
	for _, step := range steps {
		if step.Flow != nil || step.Kind == "do" {
			return append(facts, factsAfter(step.Flow)...)
		}
		for _, set := range step.Facts {
			facts = append(facts, set.Facts...)
		}
	}
	return facts
}

// countsRows reports whether any of the steps compares a list with what it was before a task.
func countsRows(steps []Step) bool {
	return slices.ContainsFunc(steps, func(step Step) bool {
		return countsRows(step.Flow) || slices.ContainsFunc(factsAfter([]Step{step}), func(f fact.Fact) bool { return f.LooksBack(f.Back) })
	})
}

func (s *spec) beginTask(after []Step) {
	var messages, options []string
	for _, f := range factsAfter(after) {
		if f.Message != "" {
			messages = append(messages, f.Message)
		}
	}
	if messages != nil {
		options = append(options, "awaited: "+s.texts(messages))
	}
	if s.counts {
		options = append(options, "counts: true")
	}
	s.add("await beginTask(page%s);", when(options != nil, ", "+object(options)))
}

func (s *spec) addSteps(steps []Step) {
	isChecked := false
	for i, step := range steps {
		if step.Flow != nil {
			s.use(step)
			continue
		}
		if step.needsPage() {
			s.arrive()
		}
		s.timeout = step.Timeout
		body := s.block(func() {
			if step.Kind == "do" {
				s.beginTask(steps[i+1:])
			}
			if err := s.addTestStep(step); err != nil {
				s.note(step.Line, "%s %q fails in the spec: %v", step.Kind, step.Text, err)
				s.add("throw new Error(%s);", quote(fmt.Sprintf("Line %d of %s could not be exported: %v.", step.Line, s.path, err)))
			}
			isChecked = step.Kind == "check" || isChecked && step.Kind != "do"
			if isLast := i+1 == len(steps) || steps[i+1].Kind != "see" && steps[i+1].Kind != "check"; step.Seen != "" && isLast && !isChecked {
				s.add("await expectNoUnseenError(page);")
			}
		})
		s.add("await test.step(%s, async () => {\n%s\n});", quote(step.Kind+": "+step.Text), body)
	}
}

func (s *spec) use(step Step) {
	outer, values := maps.Clone(s.names), []string{"...v"}
	for _, name := range slices.Sorted(maps.Keys(step.With)) {
		values = append(values, property(name, s.text(step.With[name])))
	}
	for name := range step.With {
		s.names[name] = member("v", name)
	}
	s.call(step.Text, step.Flow, cmp.Or(when(len(values) > 1, object(values)), "v"))
	for name := range step.With {
		if s.names[name] = outer[name]; outer[name] == "" {
			delete(s.names, name)
		}
	}
}

func (s *spec) addTestStep(step Step) error {
	switch {
	case step.Obstacle != "":
		return errors.New(step.Obstacle)
	case step.Command != "":
		var environment []string
		for _, variable := range step.Environment {
			environment = append(environment, property(variable.Name, s.text(variable.Value)))
		}
		s.add("await settled(page, { mayBeRejected: true });")
		s.add("await shell(%s, %s, %d);", quote(step.Command), cmp.Or(object(environment), "{}"), step.Timeout.Milliseconds())
		return nil
	case step.Seen != "":
		s.add("await expect(page).toShowText(%s);", s.arguments(s.text(step.Seen), nil))
	case len(step.Facts) == 0:
		return s.addActs(step)
	}
	return s.addFacts(step.Facts)
}

func (s *spec) addActs(step Step) (err error) {
	for _, act := range step.Acts {
		if len(act.Targets) > 0 && len(action.Points(act.Action)) > 0 && slices.ContainsFunc(act.Targets, needsCoordinates) {
			s.note(step.Line, "a target has no words, so the spec presses its coordinates")
		}
		code := s.block(func() { err = s.addAction(act.Action, s.targetsOf(act.Action, act.Targets)) })
		causes := slices.DeleteFunc(slices.Clone(act.Causes), func(cause string) bool { return cause == "more to show" || cause == "perhaps a write" })
		switch {
		case err != nil:
			return err
		case act.Optional && act.Targets[0].NeedsPixels():
			s.add("await page.keyboard.press('Escape');")
		case act.Optional:
			button := s.find(act.Targets[0])
			if s.add("await dismiss(page, %s);", button); len(act.Targets[0].Slots()) == 0 && !slices.Contains(s.banners, button) {
				s.banners = append(s.banners, button)
			}
		case len(causes) > 0:
			s.add("page = await causing(page, %s, async () => {\n%s\n});", optionalList(causes), code)
		case code != "":
			s.add("%s", outdent(code))
		}
	}
	s.add("page = await settled(page%s);", when(step.MayBeRejected, ", { mayBeRejected: true }"))
	return nil
}

func (s *spec) read(a action.Read) error {
	if a.From == nil {
		return errors.New("the place of a value that was read is not known")
	}
	if a.From.Kind == place.Address {
		s.add("%s = await idInAddress(page, %s);", member("read", a.Name), s.text(a.From.Label))
	} else {
		var next []string
		if a.From.Next != "" {
			next = []string{"next: " + s.text(a.From.Next)}
		}
		s.add("%s = await textAt(page, %s);", member("read", a.Name), cmp.Or(object(slices.Concat(s.place(a.From.Place), next, s.patience())), "{}"))
	}
	s.names[a.Name], s.UsesReads = member("read", a.Name), true
	return nil
}

func (s *spec) addFacts(sets []fact.Set) (err error) {
	if len(sets) == 1 {
		return s.addSet(sets[0])
	}
	var choices []string
	for _, set := range sets {
		choices = append(choices, "async () => {\n"+s.block(func() { err = cmp.Or(err, s.addSet(set)) })+"\n}")
	}
	if len(choices) > 0 {
		s.add("await oneOf(%s);", strings.Join(choices, ", "))
	}
	return err
}

func (s *spec) addSet(set fact.Set) error {
	for _, e := range set.Events {
		switch {
		case fact.IsDialog(e) && e.Kind != event.Login:
			s.add("await expect.poll(() => watch(page).dialog?.message()).toMatch(pattern(%s));", s.text(e.Subject))
		case e.Kind == event.DownloadStarted, e.Kind == event.DownloadComplete:
			s.add("await expectDownload(page, %s);", s.text(e.Subject))
		case e.Kind == event.SubmitFailed:
			s.add("expectRejection(page, %d);", e.Status)
		default:
			return fmt.Errorf("it rests on the event %q, which the spec cannot observe", e.Kind)
		}
	}
	if set.Settled { // fovea waits for a page's timers of up to a second, which a spec cannot see.
		s.add("await settled(page, { mayBeRejected: true, quiet: 1000 });")
	}
	previous := ""
	for _, f := range set.Facts {
		if s.addFact(f, previous); len(f.Shows) > 0 {
			previous = f.Shows[0]
		}
	}
	if set.Title != "" {
		s.add("await expect(page).toHaveTitle(pattern(%s));", s.text(set.Title))
	}
	if set.Path != "" {
		s.add("await expect(page).toHaveURL(isAt(%s));", s.text(set.Path))
	}
	if set.Tabs > 0 {
		s.add("await expect.poll(() => page.context().pages().length).toBe(%d);", set.Tabs)
	}
	if set.Errors == fact.NoErrors {
		s.add("await expect(page).toShowNoError(%s);", s.texts(set.Red))
	} else if set.Errors == "" && !slices.ContainsFunc(set.Events, fact.IsDialog) {
		s.add("await expect(page).toShowNoError();")
	}
	return nil
}

func (s *spec) addFact(f fact.Fact, previous string) {
	options := s.place(f.At)
	for name, n := range map[string]int{"rows": f.Rows, "position": f.Position, "alone": f.Alone, "times": f.Times, "back": f.Back} {
		options = append(options, when(n != 0, fmt.Sprintf("%s: %d", name, n)))
	}
	var excepted []string
	for _, at := range f.Except {
		excepted = append(excepted, cmp.Or(object(s.place(at)), "{}"))
	}
	options = append(options, when(f.Last, "last: true"), when(f.Listed, "listed: true"), when(f.Whole, "whole: true"), when(f.Each, "each: true"),
		when(f.Added, "added: true"), when(f.Spares, "spares: true"), when(f.Rivalled, "rivalled: true"), when(f.Below != "", "below: "+s.text(f.Below)),
		when(f.Follows, "follows: "+s.text(previous)), when(excepted != nil, "except: ["+strings.Join(excepted, ", ")+"]"))
	slices.Sort(options)
	switch {
	case f.Message != "":
		s.add("await expect(page).toShowMessage(%s);", s.arguments(s.text(f.Message), s.place(f.At)))
	case f.Absent != "":
		s.add("await expect(page).toLack(%s);", s.arguments(s.text(f.Absent), options))
	default:
		s.add("await expect(page).toShow(%s);", s.arguments(s.texts(f.Shows), options))
	}
}

func (s *spec) place(at place.Place) (options []string) {
	for _, part := range [][2]string{
		{"kind", string(at.Kind)}, {"label", at.Label}, {"before", at.Before}, {"after", at.After}, {"row", at.Row}, {"section", at.Section}, {"area", string(at.Area)},
	} {
		if part[1] != "" {
			options = append(options, part[0]+": "+s.text(part[1]))
		}
	}
	if at.Behind {
		options = append(options, "behind: true")
	}
	if at.Of > 0 {
		options = append(options, fmt.Sprintf("nth: %d, of: %d", at.Nth, at.Of))
	}
	return options
}

func (s *spec) patience() []string {
	if s.timeout == 0 {
		return nil
	}
	return []string{fmt.Sprintf("timeout: %d", s.timeout.Milliseconds())}
}

// arguments are a matcher's: what it looks for, and any options.
func (s *spec) arguments(wanted string, options []string) string {
	options = slices.DeleteFunc(append(options, s.patience()...), func(option string) bool { return option == "" })
	return wanted + when(len(options) > 0, ", "+object(options))
}

// pageAddress is the expression for a test's own page, which may be relative to its file's.
func (s *spec) pageAddress(page, home string) string {
	if strings.HasPrefix(page, "/") || strings.HasPrefix(page, "http") && strings.Contains(page, "://") || strings.HasPrefix(page, slot.Of("url")) {
		return s.address(page)
	}
	return fmt.Sprintf("new URL(%s, new URL(%s, v.url)).href", s.text(page), home)
}
