package export

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

var modifierNames = map[string]string{"ctrl": "ControlOrMeta", "meta": "ControlOrMeta", "shift": "Shift", "alt": "Alt"}

// target is where an action points: a locator if words can find it, and otherwise a point.
type target struct {
	at      action.Point
	locator string
	// position is the option that keeps the point's place within the element of a locator of format 1.
	position []string
}

// targetsOf returns two, of which the second is for the end of a drag. For an action without a point it awaits the focus.
func (s *spec) targetsOf(a action.Action, named []action.Target) (both [2]target) {
	points := action.Points(a)
	if len(points) == 0 && len(named) > 0 && action.Has(a, action.UsesKeyboard|action.Enters) && named[0].Words != "" {
		s.add("await expectFocus(%s);", s.find(named[0]))
	}
	for i, at := range points {
		t := &both[min(i, 1)]
		if t.at = at; i < len(named) && !needsCoordinates(named[i]) {
			t.locator = s.find(named[i])
		}
	}
	return both
}

// targetsIn is targetsOf for an action of a run, which in format 1 has a locator of its own.
func (s *spec) targetsIn(a action.Action, act history.Act) [2]target {
	both := s.targetsOf(a, action.TargetsOf(act.Targets))
	if len(act.Targets) > 0 || len(act.Fingerprints) == 0 || act.Fingerprints[0].Locator == nil {
		return both
	}
	old, t := act.Fingerprints[0], &both[0]
	if t.locator = s.locator(*old.Locator); t.locator != "" && (old.Label == "" || old.Locator.Tag == "input:range") {
		x, y, _ := strings.Cut(s.coordinates(action.Point{X: t.at.X - old.Box.X, Y: t.at.Y - old.Box.Y}), ", ")
		t.position = []string{fmt.Sprintf("position: { x: %s, y: %s }", x, y)}
	}
	return both
}

func (s *spec) addAction(a action.Action, targets [2]target) error {
	t := targets[0]
	switch a := a.(type) {
	case action.Click:
		s.click(t, a)
	case action.Hover:
		s.hover(t)
	case action.Drag:
		s.drag(a, t, targets[1])
	case action.Scroll:
		s.scroll(a)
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
	case action.Read:
		return s.read(a)
	case action.Find:
		s.add("await page.getByText(%s).nth(%d).evaluate((match) => match.scrollIntoView({ block: 'center' }));", s.text(a.Text), a.Nth-1)
	case action.Save:
		s.save(t, a)
	case action.Wait:
		s.awaitWords(a)
	case action.Done:
		s.awaitWords(action.Wait{Seconds: expectSeconds, Text: a.Expect})
	case action.Ask:
		return errors.New("a person took part in it")
	case action.Call:
		return errors.New("an action of its own program took part in it")
	default:
		return s.navigate(a)
	}
	return nil
}

// navigate leaves out what only reads, and a change of tab, which the next step makes.
func (s *spec) navigate(a action.Action) error {
	switch a := a.(type) {
	case action.Goto:
		if a.NewTab {
			s.add("page = await page.context().newPage();")
		}
		s.add("await page.goto(%s);", s.address(a.URL))
	case action.Open:
		s.add("page = await openDownload(page, %s);", s.text(a.File))
	case action.Viewport:
		w, h, _ := strings.Cut(s.coordinates(action.Point{X: float64(a.W), Y: float64(a.H)}), ", ")
		s.add("await page.setViewportSize({ width: %s, height: %s });", w, h)
	case action.Back:
		s.add("await page.goBack();")
	case action.Forward:
		s.add("await page.goForward();")
	case action.Reload:
		s.add("await page.reload();")
	case action.Tab:
		s.add("page = page.context().pages()[%d];", a.Index-1)
	case action.CloseTab:
		s.add("await page.context().pages()[%d].close();", a.Index-1)
	default:
		if !action.Has(a, action.Looks|action.Waits) {
			return fmt.Errorf("its %s has no counterpart in Playwright", a.Type())
		}
	}
	return nil
}

// expectSeconds is how long the words that ended a run may take to show.
const expectSeconds = 5

func milliseconds(seconds float64) int { return int(math.Round(seconds * 1000)) }

// awaitWords leaves out a wait for no words, since Playwright waits by itself.
func (s *spec) awaitWords(a action.Wait) {
	if a.Text != "" {
		s.add("await expectWords(page, %s, { timeout: %d%s });", s.text(a.Text), milliseconds(a.Seconds), when(a.Gone, ", gone: true"))
	}
}

func (s *spec) save(t target, a action.Save) {
	switch {
	case a.Point == nil:
		s.add("await savePage(page);")
	case t.locator != "":
		s.add("await save(page, await aim(%s));", t.locator)
	default:
		x, y, _ := strings.Cut(s.coordinates(t.at), ", ")
		s.add("await save(page, { frame: page.mainFrame(), at: { x: %s, y: %s } });", x, y)
	}
}

func (s *spec) hover(t target) {
	switch {
	case t.position != nil:
		s.add("await %s.hover(%s);", t.locator, object(t.position))
	case t.locator != "":
		s.add("await point(%s);", t.locator)
	default:
		s.add("await page.mouse.move(%s);", s.coordinates(t.at))
	}
}

func (s *spec) clickOn(t target, options ...string) {
	switch rest := when(len(options) > 0, ", "+object(options)); {
	case t.position != nil:
		s.add("await %s.click(%s);", t.locator, object(slices.Concat(t.position, options)))
	case t.locator != "":
		s.add("await press(%s%s);", t.locator, rest)
	default:
		s.add("await page.mouse.click(%s%s);", s.coordinates(t.at), rest)
	}
}

func (s *spec) drag(a action.Drag, from, to target) {
	s.hover(from)
	s.add("await page.mouse.down();")
	if a.Seconds > 0 {
		s.add("await page.waitForTimeout(%d);", milliseconds(a.Seconds))
	}
	for _, p := range a.Via {
		s.add("await page.mouse.move(%s, { steps: 12 });", s.coordinates(p))
	}
	if to.locator == "" {
		s.add("await page.mouse.move(%s, { steps: 12 });", s.coordinates(action.Point{X: a.ToX, Y: a.ToY}))
	} else {
		s.add("await point(%s, { steps: 12 });", to.locator)
	}
	s.add("await page.mouse.up();")
}

func (s *spec) scroll(a action.Scroll) {
	if s.path == "" {
		s.add("await page.mouse.move(%s);", s.coordinates(a.Point))
	} else { // A recording has the point in percent.
		s.add("await page.mouse.move(page.viewportSize().width * %g / 100, page.viewportSize().height * %g / 100);", a.X, a.Y)
	}
	s.add("await page.mouse.wheel(%s);", s.coordinates(action.Point{X: a.DX, Y: a.DY}))
}

func (s *spec) click(t target, a action.Click) {
	var options, modifiers []string
	if a.Button != "left" {
		options = append(options, "button: "+quote(a.Button))
	}
	if a.Count > 1 {
		options = append(options, fmt.Sprintf("clickCount: %d", a.Count))
	}
	if a.Seconds > 0 {
		options = append(options, fmt.Sprintf("delay: %d", milliseconds(a.Seconds)))
	}
	for _, name := range a.Modifiers {
		modifiers = append(modifiers, quote(modifierNames[name]))
	}
	if len(modifiers) > 0 {
		options = append(options, "modifiers: ["+strings.Join(modifiers, ", ")+"]")
	}
	s.clickOn(t, options...)
}

func (s *spec) typeText(t target, a action.Type) {
	if t.locator != "" {
		s.add("await enter(%s, %s%s);", t.locator, s.text(a.Text), when(!a.Replace, ", { append: true }"))
	} else {
		if a.Point != nil {
			s.clickOn(t)
		}
		if a.Point != nil || a.Replace {
			s.add("await page.keyboard.press('ControlOrMeta+%s');", cmp.Or(when(a.Replace, "a"), "End"))
		}
		if a.Text == "" && a.Replace {
			s.add("await page.keyboard.press('Delete');")
		}
		s.add("await page.keyboard.%s(%s);", cmp.Or(when(strings.Contains(a.Text, "\n"), "insertText"), "type"), s.text(a.Text))
	}
	if a.Enter {
		s.pressKey("Enter")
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
	keys = append(keys, chord.Key)
	code := s.block(func() {
		if a.Seconds > 0 {
			s.add("await holdKeys(page, %s, %d);", s.texts(keys), milliseconds(a.Seconds))
		} else {
			s.pressKey(strings.Join(keys, "+"))
		}
	})
	s.add("%s%s", when(a.Count > 1, fmt.Sprintf("for (let n = 0; n < %d; n++) ", a.Count)), strings.TrimSpace(code))
	return err
}

func (s *spec) pressKey(keys string) {
	if keys == "Enter" {
		s.add("await pressEnter(page);")
	} else {
		s.add("await page.keyboard.press(%s);", quote(keys))
	}
}

func (s *spec) choose(t target, option string) {
	if t.locator != "" {
		s.add("await choose(%s, %s);", t.locator, s.text(option))
		return
	}
	s.clickOn(t)
	s.add("await page.getByText(%s, { exact: true }).filter({ visible: true }).last().click();", s.text(option))
}

func (s *spec) set(t target, checked bool) {
	if t.locator == "" {
		s.clickOn(t)
		return
	}
	s.add("await tick(%s, %t);", t.locator, checked)
}

func (s *spec) upload(t target, file string) {
	path := s.text(file)
	if s.path != "" {
		path = "folder + " + quote("/"+cmp.Or(s.files[file], file))
	}
	if t.locator != "" {
		s.add("await upload(%s, %s);", t.locator, path)
		return
	}
	s.add("page.once('filechooser', (chooser) => chooser.setFiles(%s));", path)
	s.clickOn(t)
}

// answer goes into a run's list, since a run does not say beforehand which action opens a dialog.
func (s *spec) answer(a action.Dialog) {
	reply := "accept(dialog.defaultValue())"
	if !a.Accept {
		reply = "dismiss()"
	} else if a.Text != nil {
		reply = "accept(" + s.text(*a.Text) + ")"
	}
	if s.path == "" {
		s.Dialogs = append(s.Dialogs, reply)
	} else {
		s.add("await takeDialog(page).then((dialog) => dialog.%s);", reply)
	}
}
