package replay

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/slot"
)

// The words of a script, beside those of action.Line.
const (
	heading        = "fovea recording, format "
	commentMark    = "#"
	optionalPrefix = "if it shows, "
	handoverPrefix = "hand over "
	screenPrefix   = "the screen is "
	expectPrefix   = "expect "
	patchPrefix    = "it looks like "
	indent         = "  "
)

// lines writes a step: its own line, and below that what it must cause and what its targets look like.
func (s Step) lines() []string {
	lines := append(slices.Clone(s.comments), s.String())
	for _, e := range s.expects {
		lines = append(lines, indent+expectPrefix+string(e))
	}
	for i, p := range s.patches {
		if s.targets[i].NeedsPixels() {
			lines = append(lines, indent+patchPrefix+p.String())
		}
	}
	return lines
}

// String is the step's own line of a script.
func (s Step) String() string {
	switch {
	case s.screen != nil:
		return screenPrefix + s.screen.String()
	case s.action == nil:
		return handoverPrefix + strconv.Quote(s.handover)
	case s.old != nil:
		return s.action.Type()
	case s.optional:
		return optionalPrefix + action.Line(s.action, s.targets)
	}
	return action.Line(s.action, s.targets)
}

// parseSteps reads lines, the first of which has a number. Comments after the last step are not kept.
func parseSteps(lines []string, first int) ([]Step, error) {
	steps := []Step{}
	var comments []string
	for i, line := range lines {
		var err error
		switch line = strings.TrimSpace(line); {
		case line == "":
		case strings.HasPrefix(line, commentMark):
			comments = append(comments, line)
		case !strings.HasPrefix(line, expectPrefix) && !strings.HasPrefix(line, patchPrefix):
			steps = append(steps, Step{line: first + i, comments: comments})
			comments, err = nil, steps[len(steps)-1].parse(line)
		case len(steps) == 0 || steps[len(steps)-1].action == nil:
			err = errors.New("this line must follow an action")
		default:
			err = steps[len(steps)-1].parseDetail(line)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", first+i, err)
		}
	}
	return steps, nil
}

func (s *Step) parse(line string) (err error) {
	if text, isScreen := strings.CutPrefix(line, screenPrefix); isScreen {
		s.screen, err = parsePicture(text)
		return err
	}
	if text, handsOver := strings.CutPrefix(line, handoverPrefix); handsOver {
		if s.handover, err = strconv.Unquote(text); err != nil || s.handover == "" {
			return errors.New("a reason in quotes must follow " + strings.TrimSpace(handoverPrefix))
		}
		return nil
	}
	line, s.optional = strings.CutPrefix(line, optionalPrefix)
	if s.action, s.targets, err = action.ParseLine(line); err != nil {
		return err
	}
	if s.optional && (!is[action.Click](*s) || action.EffectOf(s.action) == action.Irreversible) {
		return errors.New("only a click that dismisses an overlay may be optional")
	}
	return nil
}

func (s *Step) parseDetail(line string) error {
	if text, expects := strings.CutPrefix(line, expectPrefix); expects {
		if !slices.Contains(effects, effect(text)) {
			return fmt.Errorf("%.80q cannot be expected; choose from %q", text, effects)
		}
		s.expects = append(s.expects, effect(text))
		return nil
	}
	for len(s.patches) < len(s.targets) && !s.targets[len(s.patches)].NeedsPixels() {
		s.patches = append(s.patches, nil)
	}
	if !s.hasPoint() || len(s.patches) == len(s.targets) {
		return errors.New("the action above has no target that is found by its looks")
	}
	p, err := parsePatch(strings.TrimPrefix(line, patchPrefix))
	s.patches = append(s.patches, p)
	return err
}

// script writes steps as the file of a test.
func script(steps []Step) []byte {
	lines := []string{heading + strconv.Itoa(format)}
	for _, s := range steps {
		lines = append(lines, s.lines()...)
	}
	return []byte(strings.Join(lines, "\n") + "\n")
}

// SpelledOut returns the Recording with a text in the place of each variable that stands for one,
// such as ann{{unique}}, if a replay will know that text's own variables.
func (r *Recording) SpelledOut(texts map[string]string, known Variables) (*Recording, error) {
	if slices.ContainsFunc(r.steps, Step.IsOld) {
		return r, nil // A hash has no line in a script.
	}
	spelled := slot.Replace(string(script(r.steps)), func(name string) (string, bool) {
		text, stands := texts[name]
		return text, stands && action.Variables(known).Fill(text) == known[name]
	})
	steps, _, err := parseScript(spelled)
	return &Recording{steps: steps}, err
}

// parseScript returns the steps of a script, or only the version of one that is newer.
func parseScript(text string) (steps []Step, version int, err error) {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	at := max(0, slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" }))
	number, isHeading := strings.CutPrefix(strings.TrimSpace(lines[at]), heading)
	if version, err = strconv.Atoi(number); err != nil || !isHeading || version < format {
		return nil, 0, fmt.Errorf("line %d: it must begin with %q", at+1, heading+strconv.Itoa(format))
	}
	if version == format {
		steps, err = parseSteps(lines[at+1:], at+2)
	}
	return steps, version, err
}
