package export

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
)

var (
	modifierNames = map[string]string{"ctrl": "ControlOrMeta", "meta": "ControlOrMeta", "shift": "Shift", "alt": "Alt"}
	// filledInputs take an ISO value whole, rather than key by key.
	filledInputs = []string{
		"input:date", "input:time", "input:datetime-local", "input:month", "input:week", "input:color", "input:range",
	}
)

// target is where an action points: a locator if the run recorded one, and a point in any case.
type target struct {
	action.Fingerprint
	at      action.Point
	locator string
	tag     string
}

func (s *spec) targetOf(a action.Action, fingerprints []action.Fingerprint) target {
	var t target
	t.at, _ = action.PointOf(a)
	if len(fingerprints) > 0 && fingerprints[0].Locator != nil {
		t.Fingerprint = fingerprints[0]
		t.locator, t.tag = s.locator(*t.Locator), t.Locator.Tag
	}
	return t
}

func (s *spec) addAction(a action.Action, fingerprints []action.Fingerprint) error {
	t := s.targetOf(a, fingerprints)
	switch a := a.(type) {
	case action.Click:
		s.click(t, a)
	case action.Hover:
		s.point(t, "hover", "move")
	case action.Drag:
		s.point(t, "hover", "move", s.position(t)...)
		s.add("await page.mouse.down();")
		for _, p := range append(a.Via, action.Point{X: a.ToX, Y: a.ToY}) {
			s.add("await page.mouse.move(%s, { steps: 12 });", s.coordinates(p))
		}
		s.add("await page.mouse.up();")
	case action.Scroll:
		s.add("await page.mouse.move(%s);", s.coordinates(a.Point))
		s.add("await page.mouse.wheel(%s);", s.coordinates(action.Point{X: a.DX, Y: a.DY}))
	case action.Type:
		s.typeText(t, a)
	case action.Key:
		return s.press(a)
	case action.Select:
		s.choose(t, a.Option)
	case action.Set:
		s.set(t, a.Checked)
	case action.Upload:
		s.upload(t, a.File)
	case action.Dialog:
		s.answer(a)
	case action.Find:
		s.add("await page.getByText(%s).nth(%d).evaluate((match) => match.scrollIntoView({ block: 'center' }));", s.text(a.Text), a.Nth-1)
	case action.Ask:
		return errors.New("a person took part in it")
	case action.Call:
		return errors.New("an action of its own program took part in it")
	default:
		return s.navigate(a)
	}
	return nil
}

// navigate leaves out what only reads or waits, since Playwright waits by itself, and a change
// of tab, which the next step makes.
func (s *spec) navigate(a action.Action) error {
	switch a := a.(type) {
	case action.Goto:
		if a.NewTab {
			s.UsesTabs = true
			s.add("page = await context.newPage();")
		}
		s.add("await page.goto(%s);", s.address(a.URL))
	case action.Back:
		s.add("await page.goBack();")
	case action.Forward:
		s.add("await page.goForward();")
	case action.Reload:
		s.add("await page.reload();")
	case action.Tab:
		s.UsesTabs = true
		s.add("page = context.pages()[%d];", a.Index-1)
	case action.CloseTab:
		s.UsesTabs = true
		s.add("await context.pages()[%d].close();", a.Index-1)
	default:
		if !action.Has(a, action.Looks|action.Waits) {
			return fmt.Errorf("its %s has no counterpart in Playwright", a.Type())
		}
	}
	return nil
}

// point calls a method of the target's locator or, if it has none, of the mouse.
func (s *spec) point(t target, method, mouseMethod string, options ...string) {
	if t.locator != "" {
		s.add("await %s.%s(%s);", t.locator, method, object(options))
		return
	}
	s.add("await page.mouse.%s(%s);", mouseMethod, strings.TrimSuffix(s.coordinates(t.at)+", "+object(options), ", "))
}

// position is the option that keeps the point's place within its element.
func (s *spec) position(t target) []string {
	if t.locator == "" {
		return nil
	}
	x, y, _ := strings.Cut(s.coordinates(action.Point{X: t.at.X - t.Box.X, Y: t.at.Y - t.Box.Y}), ", ")
	return []string{fmt.Sprintf("position: { x: %s, y: %s }", x, y)}
}

func (s *spec) click(t target, a action.Click) {
	var options, modifiers []string
	if t.Label == "" || t.tag == "input:range" {
		options = s.position(t)
	}
	if a.Button != "left" {
		options = append(options, "button: "+quote(a.Button))
	}
	if a.Count > 1 {
		options = append(options, fmt.Sprintf("clickCount: %d", a.Count))
	}
	for _, name := range a.Modifiers {
		modifiers = append(modifiers, quote(modifierNames[name]))
	}
	if len(modifiers) > 0 {
		options = append(options, "modifiers: ["+strings.Join(modifiers, ", ")+"]")
	}
	s.point(t, "click", "click", options...)
}

func (s *spec) typeText(t target, a action.Type) {
	text := s.text(a.Text)
	isField := t.locator != "" && (strings.HasPrefix(t.tag, "input") || t.tag == "textarea")
	switch {
	case isField && (slices.Contains(filledInputs, t.tag) || (a.Replace && (a.Text == "" || strings.Contains(a.Text, "\n")))):
		s.add("await %s.fill(%s);", t.locator, text)
	case isField && a.Replace:
		s.add("await %s.clear();", t.locator)
		s.add("await %s.pressSequentially(%s);", t.locator, text)
	default:
		if a.Point != nil {
			s.point(t, "click", "click")
		}
		if a.Replace {
			s.add("await page.keyboard.press('ControlOrMeta+a');")
			s.add("await page.keyboard.press('Delete');")
		} else if a.Point != nil {
			s.add("await page.keyboard.press('ControlOrMeta+End');")
		}
		if isField && !strings.Contains(a.Text, "\n") {
			s.add("await page.keyboard.type(%s);", text)
		} else {
			s.add("await page.keyboard.insertText(%s);", text)
		}
	}
	if a.Enter {
		s.add("await page.keyboard.press('Enter');")
	}
}

func (s *spec) press(a action.Key) error {
	chord, err := action.ParseChord(a.Keys)
	var keys []string
	for _, modifier := range []struct {
		held bool
		name string
	}{{chord.Ctrl || chord.Meta, "ctrl"}, {chord.Alt, "alt"}, {chord.Shift, "shift"}} {
		if modifier.held {
			keys = append(keys, modifierNames[modifier.name])
		}
	}
	s.add("await page.keyboard.press(%s);", quote(strings.Join(append(keys, chord.Key), "+")))
	return err
}

func (s *spec) choose(t target, option string) {
	switch t.tag {
	case "select":
		s.add("await %s.selectOption({ label: %s });", t.locator, s.text(option))
	case "input:radio", "label", "fieldset":
		s.add("await %s.check();", s.locator(action.Locator{Frames: t.Locator.Frames, Role: "radio", Name: option}))
	default:
		s.point(t, "click", "click")
		s.add("await page.getByText(%s, { exact: true }).filter({ visible: true }).last().click();", s.text(option))
	}
}

func (s *spec) set(t target, checked bool) {
	if t.locator == "" {
		s.point(t, "click", "click")
		return
	}
	s.add("await %s.setChecked(%t);", t.locator, checked)
}

func (s *spec) upload(t target, file string) {
	if t.tag == "input:file" {
		s.add("await %s.setInputFiles(%s);", t.locator, quote(file))
		return
	}
	s.add("page.once('filechooser', (chooser) => chooser.setFiles(%s));", quote(file))
	s.point(t, "click", "click")
}

func (s *spec) answer(a action.Dialog) {
	switch {
	case !a.Accept:
		s.Dialogs = append(s.Dialogs, "dismiss()")
	case a.Text != nil:
		s.Dialogs = append(s.Dialogs, "accept("+s.text(*a.Text)+")")
	default:
		s.Dialogs = append(s.Dialogs, "accept(dialog.defaultValue())")
	}
}
