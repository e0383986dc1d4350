package fact

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/place"
)

// Claim is a statement that a model found true, and what it gave as its reasons. It has slots for the
// values that the model knew only by name.
type Claim struct {
	Statement, Observed string
	// Boxes were drawn by eye.
	Boxes []image.Rectangle
	// Words are those that it rests on, and Absent those that must not show.
	Words, Absent []string
	// Look is set for a statement about appearance.
	Look bool
	// Variables become slots, and Names are those of them that the test's statement is written with.
	Variables action.Variables
	Names     []string
	// Context is what else the test says, whose words are preferred to name a row.
	Context string
	// Dates are today's and those next to it, by the names that Dates gives them.
	Dates action.Variables
}

// Lesson is what a claim comes to.
type Lesson struct {
	// Set has its slots named.
	Set Set
	// Pixels is set if the statement rests on how its boxes look too. With no boxes, that is the whole screen.
	Pixels bool
	// Varying are the boxes of lines that hold an id, a time or a variable.
	Varying []image.Rectangle
	// Warning says why the facts would hold without their evidence too, or is "".
	Warning string
}

// ErrContradicted is wrapped by the error of a claim that the page's own text belies.
var ErrContradicted = errors.New("the model took it to hold")

type learner struct {
	Claim
	Lesson
	values
	scene Scene
	page  *place.Page
	// hint has all that keeps an id or a time from being taken for one that changes.
	hint string
	// boxed has the lines of each box, and evidence those that facts were made of.
	boxed    [][]int
	evidence []int
}

// Learn makes facts of a claim about a scene, and proves that they hold there and would not without their evidence.
func Learn(c Claim, scene Scene) (Lesson, error) {
	l := &learner{Claim: c.filled(), values: valuesOf(c), scene: scene, page: scene.Page}
	l.hint = l.Statement + "\n" + c.Context + "\n" + c.Variables.Nameable()
	for _, box := range c.Boxes {
		l.boxed = append(l.boxed, l.page.Boxed(box))
	}
	// In "the first order" the ordinal is an id, unless it is a place in a list.
	if found := ordinalID.FindString(c.Statement); !slices.ContainsFunc(slices.Concat(l.boxed...), func(line int) bool { return l.page.RowOf(line) != 0 }) && found != "" {
		l.hint += fmt.Sprint("\n", 1+slices.IndexFunc(ordinals, func(ordinal *regexp.Regexp) bool { return ordinal.MatchString(found) }))
	}
	// A model tells a switch's state by its looks, but the page says it.
	if slices.ContainsFunc(slices.Concat(l.boxed...), func(line int) bool { return l.page.Lines[line].Kind == place.Tick }) && aboutTick.MatchString(l.Statement) {
		l.Look = l.Look && aboutLooks.MatchString(tickState.ReplaceAllString(l.Statement, ""))
	}
	restsElsewhere := l.learnBrowser()
	if !slices.ContainsFunc(scene.Events, IsDialog) {
		if err := l.learnPage(restsElsewhere); err != nil {
			return Lesson{}, err
		}
	}
	if l.Pixels && len(l.Boxes) == 0 {
		l.Set.Title, l.Set.Path, l.Set.Tabs = l.loose(scene.Title), l.loose(scene.Path), scene.Tabs
	}
	l.learnErrors()
	if found := l.Set.Map(c.Dates.Fill).Confirm(scene); found.Fault != "" {
		return Lesson{}, fmt.Errorf("%w, but %s", ErrContradicted, found.Fault)
	}
	l.Set = l.Set.Map(l.name)
	return l.Lesson, nil
}

// loose returns a text as a pattern that keeps only the ids, times and numbers that the test names.
func (l *learner) loose(text string) string {
	return place.AnyNumbers(place.Lasting(place.Line{Text: text}, l.hint), l.hint)
}

// learnBrowser keeps what no picture shows, and reports whether the statement may rest on that alone.
func (l *learner) learnBrowser() (rests bool) {
	said := l.Statement + "\n" + l.Observed
	for _, e := range l.scene.Events {
		isSpokenOf := aboutBrowser.MatchString(l.Statement) || place.Contains(said, e.Subject)
		if isDownload(e) && (!isSpokenOf || e.Kind == event.DownloadStarted && slices.ContainsFunc(l.scene.Events, func(o event.Event) bool { return o.Kind == event.DownloadComplete })) {
			continue
		}
		kept := event.Event{Kind: e.Kind, Subject: l.loose(e.Subject), Status: e.Status}
		switch {
		case IsDialog(e):
			kept.Subject, kept.Value = place.Lasting(place.Line{Text: e.Subject}, l.hint), l.loose(e.Value)
		case e.Kind == event.DownloadComplete:
			kept.Number = min(e.Number, 1)
		default:
			kept.Value = l.loose(e.Value)
		}
		if !slices.Contains(l.Set.Events, kept) {
			l.Set.Events = append(l.Set.Events, kept)
		}
		rests = rests || isSpokenOf
	}
	isUnboxed := len(l.Boxes) == 0
	if title := l.scene.Title; aboutTitle.MatchString(l.Statement) || isUnboxed && place.Contains(l.Statement, title) {
		l.Set.Title, rests = l.loose(title), true
	}
	if path := l.scene.Path; aboutPath.MatchString(l.Statement) || isUnboxed && len(path) > 1 && (strings.Contains(said, path) || addressWord.MatchString(l.Statement)) {
		l.Set.Path, rests = l.loose(path), true
	}
	if aboutTabs.MatchString(l.Statement) {
		l.Set.Tabs, rests = l.scene.Tabs, true
	}
	return rests
}

func (l *learner) learnErrors() {
	if slices.ContainsFunc(l.scene.Messages, func(m Message) bool { return m.IsError && m.Floats }) {
		l.Set.Errors = AnyErrors
	} else if aboutNoError.MatchString(l.Statement) {
		l.Set.Errors, l.Set.Settled = NoErrors, true
		for _, line := range l.page.Lines {
			if red := l.loose(line.Text); line.IsError && !slices.Contains(l.Set.Red, red) {
				l.Set.Red = append(l.Set.Red, red)
			}
		}
	}
}

func (l *learner) learnPage(restsElsewhere bool) error {
	var spans []span
	var err error
	isAbsence := len(l.Absent) > 0 || aboutNoError.MatchString(l.Statement)
	if len(l.Words) == 0 && aboutOne.MatchString(l.Statement) && !isAbsence {
		// The rest of the list's only row is no part of the statement.
		l.Words = slices.DeleteFunc(slices.Clone(l.named), func(value string) bool { return len(l.occurrences(slices.Concat(l.boxed...), value)) == 0 })
	}
	switch {
	case len(l.Words) > 0:
		spans, err = l.quoted()
	case !l.learnVanished() && !isAbsence:
		spans = l.wholly()
	}
	if err != nil {
		return err
	}
	if spans, err = l.withUnseen(spans); err != nil {
		return err
	}
	l.learnSpans(spans)
	if isAbsence = isAbsence || len(l.Absent) > 0; isAbsence {
		l.learnAbsence()
	}
	if len(l.Words) == 0 && !isAbsence && negative.MatchString(l.Statement) {
		l.learnEmptiness()
	}
	// A box without text holds a picture, unless the statement is about its being empty.
	hasPicture := len(l.Words) == 0 && !negative.MatchString(l.Statement) && !l.hasMessage() && slices.ContainsFunc(l.boxed, func(lines []int) bool { return len(lines) == 0 })
	l.Pixels = l.Pixels || l.Look || !restsElsewhere && (len(l.Set.Facts) == 0 || hasPicture)
	return nil
}

func (l *learner) hasMessage() bool {
	return slices.ContainsFunc(l.Set.Facts, func(f Fact) bool { return f.Message != "" })
}

// pattern returns a stretch of a line, widened to its phrase. Figures outside the stretch may change.
func (l *learner) pattern(line place.Line, from, to int) string {
	start, end := place.Phrase(line.Text, from, to)
	if end < len(line.Text) {
		end = start + len(strings.TrimRight(line.Text[start:end], ".,;!?。、，"))
	}
	hint, text := l.hint, line.Text[start:end]
	if aboutPeriod.MatchString(l.Statement) {
		hint += "\n" + text
	} else if aboutDay.MatchString(l.Statement) {
		text = l.Dates.Name(text)
	}
	text = place.AnyNumbers(place.Lasting(place.Line{Text: text, Label: line.Label, Times: line.Times}, hint), hint+"\n"+line.Text[from:to])
	if start > 0 {
		text = place.AnyPhrases + text
	}
	if strings.Trim(line.Text[end:], ".!?)。") == "" {
		return text + line.Text[end:]
	}
	if strings.HasSuffix(text, ")") { // It has ended the phrase itself.
		return text + place.AnyText
	}
	return text + place.AnyPhrases
}

func (l *learner) addMessage(m Message, from, to int) {
	f := Fact{Message: l.pattern(place.Line{Text: m.Text}, from, to)}
	if m.Field != "" {
		f.At = place.Place{Kind: place.Field, Label: l.loose(m.Field)}
	}
	if !slices.ContainsFunc(l.Set.Facts, func(other Fact) bool { return other.Message == f.Message }) {
		l.Set.Facts = append(l.Set.Facts, f)
	}
}

// vanished lists the messages that the page no longer shows, newest first.
func (l *learner) vanished() []Message {
	gone := slices.DeleteFunc(slices.Clone(l.scene.Messages), func(m Message) bool {
		return slices.ContainsFunc(l.page.Lines, func(line place.Line) bool { return line.Text == m.Text })
	})
	slices.Reverse(gone)
	return gone
}

// learnVanished keeps a message that has gone if the claim quotes it, or points to where it was and to
// nothing else. It reports whether it found one.
func (l *learner) learnVanished() bool {
	for _, m := range l.vanished() {
		isQuoted := len(m.Text) > 3 && place.Contains(l.Statement+"\n"+l.Observed, strings.TrimRight(m.Text, ".!"))
		isBoxed := slices.ContainsFunc(l.Boxes, func(box image.Rectangle) bool {
			return place.Covers(box, m.Box) && (m.Floats || len(l.page.Boxed(box)) == 0)
		})
		isSpokenOf := aboutMessage.MatchString(l.Statement)
		if !negative.MatchString(l.Statement) && (isBoxed && (isSpokenOf || isQuoted || len(slices.Concat(l.boxed...)) == 0) || len(l.Boxes) == 0 && (isQuoted || isSpokenOf && m.Floats)) ||
			isQuoted && isSpokenOf && len(l.Absent) == 0 {
			l.addMessage(m, 0, len(m.Text))
			// Any box is around what the message had lain over.
			return len(l.Boxes) <= 1
		}
	}
	return false
}

// learnSpans makes a fact of each run of lines.
func (l *learner) learnSpans(spans []span) {
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.line, b.line) })
	for _, s := range spans {
		l.evidence = append(l.evidence, s.line)
	}
	previousList, previousEnd := -1, -1
	for len(spans) > 0 {
		first := spans[0]
		line := l.page.Lines[first.line]
		if toast := slices.IndexFunc(l.scene.Messages, func(m Message) bool { return m.Floats && m.Text == line.Text && m.Box.Inset(-200).Overlaps(line.Box) }); toast >= 0 && !l.Look {
			l.addMessage(l.scene.Messages[toast], first.from, first.to)
			spans, previousEnd = spans[1:], -1
			continue
		}
		var f Fact
		length := 1
		for length < len(spans) && spans[length].continues {
			length++
		}
		for _, s := range spans[:length] {
			own := l.page.Lines[s.line]
			f.Shows = append(f.Shows, l.pattern(own, s.from, s.to))
			if strings.Contains(l.name(f.Shows[len(f.Shows)-1]), "{{") {
				l.Varying = append(l.Varying, own.Box)
			}
		}
		l.locate(&f, first.line)
		isNext := first.line == previousEnd
		if previousEnd = spans[length-1].line + 1; isNext && f.Times > 0 {
			// Nothing tells it from its twins but the evidence just before it, such as its caption.
			before := &l.Set.Facts[len(l.Set.Facts)-1]
			before.Shows, before.Alone, before.Times, spans = append(before.Shows, f.Shows...), 0, 0, spans[length:]
			continue
		}
		if len(l.Words) == 0 && !first.isChosen {
			f.Alone = l.aloneness(first.line, spans[length-1].line)
		}
		if row := l.page.RowOf(first.line); row != 0 && f.At.Area != place.Navigation {
			l.learnOrder(&f, first.line, previousList == l.page.Blocks[row].Parent)
			previousList = l.page.Blocks[row].Parent
		}
		// A card that is alone is not known for a row until another comes.
		if _, rows := positionOf(l.page, first.line); rows == 1 && aboutOne.MatchString(l.Statement) && l.isNamed(first.line) && !line.IsInput() && f.At.Area != place.Navigation {
			f.Rows, l.Set.Settled = 1, true
		}
		l.Set.Facts, spans = append(l.Set.Facts, f), spans[length:]
	}
	if l.isCounting(0) && !slices.ContainsFunc(l.Set.Facts, func(f Fact) bool { return f.Rows > 0 }) {
		l.learnCount()
	}
}

// locate names the place of a fact's first line, until nothing but evidence bears it out.
func (l *learner) locate(f *Fact, line int) {
	p := l.page
	f.At = p.Of(line, l.hint)
	if !place.HasWords(f.Shows[0]) {
		f.At.Label = p.Caption(line, l.hint)
	}
	filled := func() Fact { return l.filled(*f) }
	if f.Each = aboutEach.MatchString(l.Statement) && p.RowOf(line) != 0 && filled().rowWithout(p, line) == 0; f.Each {
		return
	}
	if key, isNamed := p.KeyOf(p.RowOf(line), -1, l.hint); key >= 0 && key != line && (isNamed && !l.isForm(p.RowOf(line)) || slices.Contains(l.evidence, key)) {
		f.At.Row = place.Lasting(p.Lines[key], l.hint)
	}
	twins := func() []int {
		return slices.DeleteFunc(filled().matches(p), func(first int) bool { return slices.Contains(l.evidence, first) })
	}
	for _, narrow := range []func(){
		func() { f.At.Row = cmp.Or(f.At.Row, p.RowName(line, l.hint)) },
		func() { f.At.Label = p.Caption(line, l.hint) },
	} {
		if before, wide := len(twins()), f.At; before > 0 {
			if narrow(); len(twins()) == before {
				f.At = wide
			}
		}
	}
	if others := twins(); len(others) > 0 && p.RowOf(line) != 0 && p.Blocks[p.RowOf(line)].Parent == p.Blocks[p.RowOf(others[0])].Parent {
		l.learnAddition(f, line, len(others)) // Their number is that of the earlier runs, and no fact.
	} else if len(others) > 0 {
		f.Times = len(filled().matches(p))
	} else {
		l.learnAddition(f, line, 0)
	}
	f.Rivalled = len(filled().rivals(p, line)) > 0
	l.learnBelow(f, line)
}

func (l *learner) filled(f Fact) Fact { return Set{Facts: []Fact{f}}.Map(l.Dates.Fill).Facts[0] }

// isForm tells a part of a form, which looks like the parts beside it, from a card.
func (l *learner) isForm(row int) bool {
	block := l.page.Blocks[row]
	lines := l.page.Lines[block.From:block.To]
	return !block.IsRow && slices.ContainsFunc(lines, func(field place.Line) bool {
		return field.Kind == place.Field && slices.ContainsFunc(lines, func(other place.Line) bool { return other.Kind == "" && place.Contains(other.Text, field.Label) })
	})
}

// aloneness counts the blocks around some lines that hold no others, and that a box was drawn around.
func (l *learner) aloneness(first, last int) (count int) {
	const slack = 12
	p := l.page
	for b, levels := p.Shared(first, last), 1; p.Blocks[b].Parent != 0 && p.Blocks[b].From == first && p.Blocks[b].To == last+1; b, levels = p.Blocks[b].Parent, levels+1 {
		block := p.Blocks[b]
		// A list that has one row so far, and a block that is as wide as the page, are not what was boxed.
		isOneRow := p.RowOf(first) != 0 && p.RowOf(first) == p.RowOf(last) && b < p.RowOf(first) && !slices.ContainsFunc(l.Boxes, func(box image.Rectangle) bool {
			return box.Dy() > 2*p.Blocks[p.RowOf(first)].Box.Dy()
		})
		if !isOneRow && p.Lines[first].Box.Overlaps(block.Box) && slices.ContainsFunc(l.Boxes, func(box image.Rectangle) bool { return block.Box.In(box.Inset(-slack)) }) {
			count = levels
		}
	}
	return count
}

func (l *learner) learnOrder(f *Fact, line int, sharesList bool) {
	position, rows := positionOf(l.page, line)
	statement := notOfOrder.ReplaceAllString(l.Statement, "")
	switch {
	case position <= len(ordinals) && ordinals[position-1].MatchString(statement):
		f.Position = position
	case position == rows && aboutLast.MatchString(statement):
		f.Position = -1
	}
	f.Follows = sharesList && (aboutOrder.MatchString(statement) || len(l.Words) == 0)
	if l.isCounting(rows) && !slices.ContainsFunc(l.Set.Facts, func(f Fact) bool { return f.Rows > 0 }) {
		f.Rows, l.Set.Settled = rows, true
	}
}

// learnCount counts the boxed list for a statement that names its length and none of its rows.
func (l *learner) learnCount() {
	for _, line := range slices.Concat(l.boxed...) {
		own := l.page.Lines[line]
		if _, rows := positionOf(l.page, line); l.page.RowOf(line) != 0 && !own.IsInput() && rows > 1 && names(l.Statement, rows) && len(l.Words) > 0 &&
			!slices.ContainsFunc(l.Words, func(words string) bool { return names(words+" x", rows) }) {
			l.Set.Facts = append(l.Set.Facts, Fact{Shows: []string{place.AnyText}, At: l.page.Of(line, l.hint), Listed: true, Rows: rows})
			l.Set.Settled = true
			return
		}
	}
}

// isCounting reports whether the statement says that a list has so many rows, or for 0, may say so.
func (l *learner) isCounting(rows int) bool {
	return exhaustive.MatchString(l.Statement) || rows == 0 || names(l.Statement, rows)
}
