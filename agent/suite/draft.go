package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/internal/source"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/fact"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/browser/slot"
	"github.com/fovea-agent/fovea/history"
)

const (
	// mostActs is about how many actions one step of a draft has.
	mostActs = 12
	// markedStatement stands in for one that only quotes the page, whose words must not be read as a claim.
	markedStatement = "it holds"
)

// Draft is a test in the making: what is done in a session, with the checks that are made on the way.
// The session's browser needs WatchesMessages, and must have begun on the Config's URL.
type Draft struct {
	run   *testRun
	parts []draftPart
	// first is the number of the open step's first turn, or 0 if none is open. acts are what it has done.
	first int
	acts  []history.Act
	// words are those that have the value of {{unique}} in them, by their wordName.
	words map[string]string
	// readings are the values that a person has taken from a screen.
	readings []history.Reading
}

// draftPart is a step of a Draft: some of the session's turns, a check with its evidence, or a reading.
type draftPart struct {
	Step
	turns   engine.Outcome
	grounds grounds
	reading history.Reading
}

// NewDraft begins with the session's next turn. The Config is the one that it was opened with.
func NewDraft(session *engine.Session, config engine.Config) *Draft {
	config.URL, _ = guard.NormalizeURL(config.URL) // The session has taken it.
	config.Browser.Headless = true                 // So is a test's browser.
	vars := session.Variables(map[string]string{UniqueName: NewUnique()})
	j := &job{file: &File{}, config: config, given: vars, vars: vars, secrets: session.Secrets(), platform: platformOf(config.Browser)}
	d := &Draft{run: &testRun{job: j, session: session, hasPage: true}, words: map[string]string{}}
	session.Follow(d.note)
	return d
}

// Unique is the text that stands for {{unique}} in this session. Wherever it is typed, each run of the test has another.
func (d *Draft) Unique() string { return d.run.given[UniqueName] }

// Variables are those of the next turn.
func (d *Draft) Variables() map[string]string {
	vars := maps.Clone(d.run.given)
	for name, word := range d.words {
		vars[name] = d.run.given.Fill(word)
	}
	return vars
}

// slotted puts {{unique}} in place of its value, also inside a word.
func (d *Draft) slotted(text string) string {
	return strings.ReplaceAll(text, d.Unique(), slot.Of(UniqueName))
}

// BeforeTurn must come before each turn. It begins a new step after a submit that went through, and on another page.
func (d *Draft) BeforeTurn(ctx context.Context) error {
	t := d.run
	if d.first > 0 {
		if !endsStep(d.acts) {
			return nil
		}
		// A step may succeed only once its failed submit has been put right, or a check follows.
		if failure, err := t.session.Browser().FailedSubmit(ctx); failure != "" || err != nil {
			return err
		}
		d.endStep()
	}
	scene, err := t.observe(ctx)
	if err != nil {
		return err
	}
	t.earlier = slices.Insert(t.earlier, 0, place.EmptyPage())
	if t.forgetHappenings(ctx); !scene.Waiting {
		t.earlier[0] = scene.Page
		t.before = &fact.Scene{Page: scene.Page, Title: scene.Title, Path: scene.Path, Tabs: scene.Tabs, Busy: scene.Busy}
	}
	d.first = t.session.Totals().Steps + 1
	return nil
}

func endsStep(acts []history.Act) bool {
	if len(acts) == 0 {
		return false
	}
	came := acts[len(acts)-1].Caused
	return !came.Dialog && (came.Wrote || came.Navigated || came.Download || len(acts) >= mostActs)
}

// note keeps what a turn has done in the open step, and the words that it has made with {{unique}}.
func (d *Draft) note(turn history.Step) {
	for _, act := range turn.Acts {
		a, err := action.Unmarshal(act.Action)
		if act.Outcome != history.Performed || err != nil || action.Observes(a) {
			continue
		}
		text, _ := action.TextOf(a)
		for _, word := range joinedSlots(d.slotted(text)) {
			if word != slot.Of(UniqueName) && strings.Contains(word, slot.Of(UniqueName)) {
				d.words[wordName(word)] = word
			}
		}
		for _, r := range act.ReadFrom {
			isKnown := slices.ContainsFunc(d.readings, func(known history.Reading) bool { return known.Name == r.Name })
			if r.From != nil && !source.IsOwn(r.Name) && !isKnown {
				d.readings = append(d.readings, r)
			}
		}
		d.acts = append(d.acts, act)
	}
}

func (d *Draft) endStep() {
	d.parts, d.first, d.acts = d.allParts(), 0, nil
}

// allParts ends with the open step.
func (d *Draft) allParts() []draftPart {
	if d.first == 0 {
		return d.parts
	}
	return append(slices.Clip(d.parts), draftPart{Step: Step{Kind: Do}, turns: engine.Outcome{FirstStep: d.first, LastStep: d.run.session.Totals().Steps}})
}

// withReads puts a Read before the turn on whose screen each value stood, which may part a Do in two.
func (d *Draft) withReads(parts []draftPart) []draftPart {
	parts = slices.Clone(parts)
	for _, r := range d.readings {
		// The turn that has used the value is in such a part.
		i := slices.IndexFunc(parts, func(p draftPart) bool { return p.Kind == Do && p.turns.LastStep >= r.Step })
		before, after := parts[i], parts[i]
		before.turns.LastStep, after.turns.FirstStep = r.Step-1, max(r.Step, after.turns.FirstStep)
		what := "the value " + r.From.Map(action.Variables(d.Variables()).Fill).String()
		parts = slices.Replace(parts, i, i+1, before, draftPart{Step: Step{Kind: Read, Text: d.ownText(what), As: r.Name}, reading: r}, after)
	}
	return parts
}

// Mark is something to check on the screen as it is now.
type Mark struct {
	// Statement may be empty, and the check is then that the Boxes or the Words show what they do now.
	Statement string
	// Boxes are its evidence, in pixels of the screen. An empty one stands for the line of text at its place.
	Boxes []image.Rectangle
	// Words are those that it rests on, and Absent those that must not show. Look is set if it is about appearance.
	Words, Absent []string
	Look          bool
}

// ErrUnmarked is wrapped by the error of a Mark that the page does not bear out. Nothing was added for it.
var ErrUnmarked = errors.New("nothing was marked")

// Check adds a step for a Mark. That is a See if all that it has is one plain text.
func (d *Draft) Check(ctx context.Context, m Mark) (Step, error) {
	t := d.run
	rejection, err := t.session.Browser().FailedSubmit(ctx)
	if err = cmp.Or(err, t.session.Look(ctx)); err != nil {
		return Step{}, err
	}
	scene, err := t.observe(ctx)
	if err != nil {
		return Step{}, err
	}
	for _, words := range m.Words {
		// With a box they may be those of a picture.
		if len(m.Boxes) == 0 && !scene.Says(words) && !slices.ContainsFunc(scene.Page.Lines, func(line place.Line) bool { return place.Contains(line.Text, words) }) {
			instead, _ := whatShowsInstead(scene.Page, words)
			return Step{}, fmt.Errorf("%w: %s", ErrUnmarked, instead)
		}
	}
	// Facts excuse what a model has seen and passed, but nobody has judged a Mark.
	searched := scene.Page.Lines
	if len(m.Boxes) > 0 {
		searched = boxedLines(m, scene.Page)
	}
	for _, words := range m.Absent {
		if i := slices.IndexFunc(searched, func(line place.Line) bool { return !line.IsInput() && place.Contains(line.Text, words) }); i >= 0 {
			return Step{}, fmt.Errorf("%w: the page shows %q; if it may there, box the part in which it must not", ErrUnmarked, guard.Line(searched[i].Text, longestQuote))
		}
	}
	isClick := len(m.Boxes) == 1 && m.Boxes[0].Empty()
	if m.Boxes, err = withLines(m.Boxes, scene.Page); err != nil {
		return Step{}, err
	}
	values := action.Variables(t.reads())
	part := draftPart{Step: Step{Kind: Check, Text: d.ownText(values.Name(cmp.Or(strings.TrimSpace(m.Statement), statementFor(m, scene.Page))))}}
	verdict := engine.Verdict{Holds: true, Evidence: m.Boxes, Words: m.Words, Absent: m.Absent, Look: m.Look}
	if words := plainWords(m, isClick, scene); words != "" && rejection == "" {
		part.Step = Step{Kind: See, Text: d.ownText(values.Name(words))}
	} else if part.grounds, err = d.learn(part.Text, m, verdict, scene); err != nil {
		return Step{}, err
	}
	d.endStep()
	d.parts = append(d.parts, part)
	t.session.Browser().ForgetSubmits()
	verdict.Observed = "it was marked"
	return part.Step, t.session.RecordCheck(t.given.Fill(part.Text), verdict)
}

func (d *Draft) learn(text string, m Mark, verdict engine.Verdict, scene fact.Scene) (grounds, error) {
	t := d.run
	c := t.wordCheck(plannedStep{Step: Step{Text: text}})
	claim := t.claimOf(c)
	if strings.TrimSpace(m.Statement) == "" {
		claim.Statement = markedStatement
	}
	lesson, err := t.learn(claim, verdict, false, scene)
	if err != nil {
		_, why, _ := strings.Cut(err.Error(), ", but ")
		return grounds{}, fmt.Errorf("%w: %s", ErrUnmarked, guard.Line(cmp.Or(why, err.Error()), longestFault))
	}
	found, err := t.groundsOf(c, lesson, verdict, scene)
	if found.warning != "" {
		t.session.Warn(fmt.Sprintf("check %q: %s", text, found.warning))
	}
	return found, err
}

// ownText makes a text fit to be a step's: it has no secret, and no slot that a test does not know.
func (d *Draft) ownText(text string) string {
	text = slot.Replace(d.slotted(d.run.secrets.Redact(text)), func(name string) (string, bool) {
		isRead := slices.ContainsFunc(d.readings, func(r history.Reading) bool { return r.Name == name })
		_, isGiven := d.run.given[name]
		return "<" + name + ">", !isGiven && !isRead && !d.run.secrets.Uses(slot.Of(name))
	})
	if len(text) > longestText {
		return strings.ToValidUTF8(text[:longestText-len("…")], "") + "…"
	}
	return text
}

// withLines puts the box of a line in place of each point on it.
func withLines(boxes []image.Rectangle, page *place.Page) ([]image.Rectangle, error) {
	boxes = slices.Clone(boxes)
	for i, box := range boxes {
		if !box.Empty() {
			continue
		}
		found := -1
		for slack := 0; slack <= clickSlack && found < 0; slack += clickSlack {
			found = slices.IndexFunc(page.Lines, func(line place.Line) bool { return !line.Dimmed && box.Min.In(line.Box.Inset(-slack)) })
		}
		if found < 0 {
			return nil, fmt.Errorf("%w: there are no words at that point; click on some, or drag a box around what to check", ErrUnmarked)
		}
		boxes[i] = page.Lines[found].Box
	}
	return boxes, nil
}

// clickSlack is how many pixels a click may lie beside its words.
const clickSlack = 4

func boxedLines(m Mark, page *place.Page) (lines []place.Line) {
	for _, box := range m.Boxes {
		for _, i := range page.Boxed(box) {
			lines = append(lines, page.Lines[i])
		}
	}
	return lines
}

// plainWords returns the text of a Mark for which a See is as good as a check, or "". A See knows neither
// places nor ids, and fails beside an error.
func plainWords(m Mark, isClick bool, scene fact.Scene) string {
	if strings.TrimSpace(m.Statement) != "" || len(m.Absent) > 0 || m.Look || (fact.Set{}).ConfirmErrors(scene).Fault != "" {
		return ""
	}
	lines := boxedLines(m, scene.Page)
	switch {
	case len(m.Words) == 1 && len(m.Boxes) == 0 && scene.Says(m.Words[0]):
		return m.Words[0]
	case !isClick || len(m.Words) > 0 || len(lines) != 1:
		return ""
	}
	text := lines[0].Text
	twins := slices.DeleteFunc(slices.Clone(scene.Page.Lines), func(line place.Line) bool { return !place.Contains(line.Text+" "+line.Unread, text) })
	if len(twins) != 1 || len(text) > longestQuote || place.Lasting(lines[0], "") != text || strings.Contains(text, "{{") || !scene.Says(text) {
		return ""
	}
	return text
}

// statementFor words a Mark that has no statement.
func statementFor(m Mark, page *place.Page) string {
	const mostQuoted = 6
	var shown, said []string
	for _, words := range m.Words {
		shown = append(shown, `"`+words+`"`)
	}
	for _, line := range boxedLines(m, page) {
		switch text := guard.Line(line.Text, longestQuote); {
		case len(m.Words) > 0:
		case line.IsInput() && line.Label != "":
			shown = append(shown, fmt.Sprintf(`"%s" in "%s"`, text, guard.Line(line.Label, longestQuote)))
		default:
			shown = append(shown, `"`+text+`"`)
		}
	}
	if len(shown) > mostQuoted {
		shown = append(shown[:mostQuoted], "and more")
	}
	if len(shown) > 0 {
		said = append(said, "shows "+strings.Join(shown, ", "))
	}
	if len(m.Absent) > 0 {
		said = append(said, `does not show "`+strings.Join(m.Absent, `" or "`)+`"`)
	}
	if len(said) == 0 {
		return "the marked part of the page looks as it did"
	}
	return "the page " + strings.Join(said, ", and ")
}
