// Package source tells where the values in an action came from, so that a recording reads again
// what a model or a person took from a screen, and repeats none of it.
package source

import (
	"image"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/browser/slot"
	"github.com/fovea-agent/fovea/history"
)

const (
	// mostScreens bounds how many screens are kept. A value from an older one is known by the notes.
	mostScreens = 30
	// shortestRead is the length from which a text is unlikely to stand on a page by chance.
	shortestRead = 3
	// mostWords bounds what is looked for of one long text.
	mostWords     = 200
	ownPrefix     = "seen "
	lastingPrefix = "value"
)

var (
	// word keeps an id, a figure, a date and a mail address in one piece.
	word = regexp.MustCompile(`[\pL\pN][\pL\pN.+_-]*@[\pL\pN.-]*[\pL\pN]|[\pL\pN]+(?:(?:[-_]|[.,:]\pN)[\pL\pN]*)*`)
	// phrase is a name of several words, or a code without a digit.
	phrase = regexp.MustCompile(`\p{Lu}\pL+(?: \p{Lu}\pL+)+|` + code.String())
	code   = regexp.MustCompile(`\b\p{Lu}{5,}\b|\b[a-z]{15,}\b`)
	// An id has three digits or more, and is no year, date, time or amount.
	threeDigits = regexp.MustCompile(`(\pN.*){3}`)
	measurement = regexp.MustCompile(`^((19|20)\d\d|\d{1,4}(-\d{1,2}){1,2}|\d+([.,:]\d+)+)$`)
	marksID     = regexp.MustCompile(`(?i)(#|\b(id|no|nr|number))[.:]?$`)
)

// IsOwn reports whether a name is one that a Tracker gave to a value. It lasts for one task.
func IsOwn(name string) bool { return strings.HasPrefix(name, ownPrefix) }

// Screen is what the model decided a step on.
type Screen struct {
	Step int
	// Page is nil if the page could not be read. Size is that of the picture.
	Page *place.Page
	Size image.Point
	// Messages has the texts that have come up, and may have gone. It may be nil.
	Messages *place.Page
	Address  string
	// HasCrops is set if the model was also shown pictures whose text is not known.
	HasCrops bool
	Notes    string
}

// Tracker tells a value that the model has read from one that the task gave, or that it made up.
// Only the last two kinds are right in every later run. Its zero value is ready for Begin.
type Tracker struct {
	// Lasts gives values names that outlast the task, for a test that reads each in a step of its own.
	Lasts bool

	screens []Screen
	// notes holds the model's notes by their step.
	notes map[int]string
	// invented is what the model has entered of its own. A page that shows it only repeats it.
	invented string

	// The task in hand began at firstStep. vars has its values, also those that it reads by name.
	firstStep int
	given     string
	vars      action.Variables
	found     []history.Reading
	// isPerson is set while a person's action is traced.
	isPerson bool
}

// Begin starts a task at a step. Its own words are the given texts.
func (s *Tracker) Begin(step int, vars action.Variables, given ...string) {
	s.firstStep, s.vars, s.given, s.found, s.notes = step, vars, strings.Join(given, "\n"), nil, map[int]string{}
}

// Note takes in a screen.
func (s *Tracker) Note(seen Screen) {
	if last := len(s.screens) - 1; last >= 0 && seen.Page != nil && s.screens[last].Page != nil {
		seen.Page.ShareTexts(s.screens[last].Page)
	}
	s.screens = append(s.screens[max(0, len(s.screens)+1-mostScreens):], seen)
	if seen.Notes != "" {
		s.notes[seen.Step] = seen.Notes
	}
}

// OfText returns the values in an action's text that were read from a screen.
func (s *Tracker) OfText(a action.Action) (readings []history.Reading) {
	text, kind := action.TextOf(a)
	if len(s.screens) == 0 {
		return nil
	}
	text = strings.TrimSpace(slot.Blank(s.withoutGiven(text), "\n"))
	var sought []string
	switch kind {
	case action.TypedText:
		sought = slices.Concat([]string{text}, phrase.FindAllString(text, mostWords), figuresIn(text))
		defer func() { s.invented += "\n" + text }()
	case action.SoughtText, action.AddressText:
		sought = figuresIn(text)
	case action.OptionText:
		return s.ofPick(text, idsIn(text), false)
	}
	for _, value := range sought {
		if !place.Contains(text, value) || strings.Contains(value, "\n") {
			continue
		}
		standsAlone := value == text || kind == action.AddressText || strings.Contains(text, "#"+value)
		if reading, found := s.trace(value, standsAlone); found {
			readings, text = append(readings, reading), place.Replace(text, value, "\n")
		}
	}
	return readings
}

// withoutGiven names the variables that were not read.
func (s *Tracker) withoutGiven(text string) string {
	given := action.Variables{}
	for name, value := range s.vars {
		if name == "url" || strings.Contains(s.given, value) {
			given[name] = value
		}
	}
	return given.Name(text)
}

// OfTarget returns the ids that tell a target from others, and that the model knew from another screen.
func (s *Tracker) OfTarget(seen action.Sighting) []history.Reading {
	t, words := seen.Target, seen.Wording
	named := slot.Blank(t.Words+"\n"+t.Record.Words, "\n")
	readings := s.ofPick(words.Row+" "+words.Label, idsIn(named), true)
	tells := t.Record.Words
	if tells == "" {
		tells = t.Words
	}
	// A row that the task's words tell apart was picked by them.
	if len(readings) > 0 || !words.Listed || t.Of == 0 && !slices.ContainsFunc(word.FindAllString(slot.Blank(tells, " "), -1), s.isNew) {
		return readings
	}
	return s.ofPick(words.Row+" "+words.Label, idsIn(words.Row), false)
}

// ofPick finds the ids that a screen also gave in another line, as a receipt does. own are all the words
// of the row that has them. isNamed means that a recording would hold them.
func (s *Tracker) ofPick(own string, ids []string, isNamed bool) (readings []history.Reading) {
	for _, id := range ids {
		reading, found := s.locate(id, func(at showing) bool {
			beside := place.Literal(at.Before + " " + at.After + " " + at.Row)
			isOwnRow := at.Kind == place.Cell || at.Row != "" && at.Label != at.Row || at.card != nil && place.Contains(own, at.line) && s.isInView(at.card)
			isElsewhere := at.Kind == place.Address || at.Kind == place.Heading || at.Label != "" || !place.Contains(own, strings.TrimSpace(beside)) && strings.TrimSpace(beside) != ""
			if s.isPerson && !isPlainlyID(id, at.Source) {
				return false
			}
			return !isOwnRow && isElsewhere && at.Area != place.Search && (len(id) >= shortestRead || isMarkedID(at.Source))
		})
		if found && (isNamed || reading.Name != "") {
			readings = append(readings, reading)
		}
	}
	return readings
}

// isInView reports whether the last screen has a card, so that the model needed no earlier one to know it.
func (s *Tracker) isInView(card []place.Line) bool {
	page := s.screens[len(s.screens)-1].Page
	return page != nil && slices.ContainsFunc(page.Blocks, func(b place.Block) bool {
		return slices.EqualFunc(page.Lines[b.From:b.To], card, func(a, b place.Line) bool { return a.Text == b.Text })
	})
}

// trace finds a value of a text. standsAlone means that it is not just one of a sentence's words.
func (s *Tracker) trace(value string, standsAlone bool) (history.Reading, bool) {
	isFigure := hasDigit(value)
	if len(value) < shortestRead && (!standsAlone || !isFigure) {
		return history.Reading{}, false
	}
	reading, found := s.locate(value, func(shown showing) bool {
		at := shown.Source
		isListed := at.Kind == place.Cell || at.Row != ""
		switch {
		case isListed && !s.namesRow(at) && len(idsIn(value)) == 0 && (len(value) < shortestRead || !isLasting(at)):
			return false // A long list has any price or word, and an earlier run's invention too.
		case len(value) < shortestRead: // Most pages hold a short number somewhere.
			return isMarkedID(at) || len(value) > 1 && isListed
		}
		return isFigure || isShownAsValue(value, at) && (!s.isPerson || isGivenOut(value, at))
	})
	if found || !isFigure || len(value) < shortestRead || !s.isNew(value) || len(word.FindAllString(value, 2)) > 1 {
		return reading, found
	}
	// No page's text held it, but a picture may have.
	last := s.screens[len(s.screens)-1]
	for step, notes := range s.notes {
		if step < last.Step && place.Contains(notes, value) {
			return history.Reading{Step: step}, true
		}
	}
	return history.Reading{Step: last.Step}, last.HasCrops
}

// namesRow reports whether the task's own words tell the row of a source.
func (s *Tracker) namesRow(at place.Source) bool {
	return at.Row != "" && place.Literal(at.Row) == at.Row && !s.isNew(at.Row)
}

// isLasting reports whether a source can be found again among more records like its own.
func isLasting(at place.Source) bool { return at.IsNamed() && place.Literal(at.Row) == at.Row }

func isMarkedID(at place.Source) bool {
	return at.Kind == place.Address && !strings.Contains(strings.ToLower(at.Label), "page") || marksID.MatchString(at.Before) || at.Before == "" && marksID.MatchString(at.Label)
}

// isShownAsValue tells words that a page gives from its own vocabulary, which a model may use by chance.
func isShownAsValue(value string, at place.Source) bool {
	isChrome := at.Kind == place.Column || at.Area == place.Navigation || at.Area == place.Sidebar || at.Area == place.Footer
	isPlainWord := !strings.ContainsAny(value, " @") && !phrase.MatchString(value)
	return !isChrome && (!isPlainWord || at.IsNamed() && !strings.ContainsFunc(place.Literal(at.After), unicode.IsLetter))
}

// locate returns the first showing of a value that counts. The Reading has no Name if none can be read again.
func (s *Tracker) locate(value string, counts func(showing) bool) (reading history.Reading, found bool) {
	if at := slices.IndexFunc(s.found, func(r history.Reading) bool { return r.Value == value }); at >= 0 {
		return s.found[at], true
	}
	if !s.isNew(value) {
		return reading, false
	}
	for _, name := range slices.Sorted(maps.Keys(s.vars)) {
		if s.vars[name] == value {
			return history.Reading{Name: name, Value: value}, true
		}
	}
	for _, seen := range s.screens {
		for _, at := range s.showingsOn(seen, value) {
			if !counts(at) {
				continue
			}
			if seen.Step >= s.firstStep && isLasting(at.Source) {
				reading = history.Reading{Step: seen.Step, Name: s.newName(), Value: value, From: new(at.Map(s.vars.Name))}
				s.found = append(s.found, reading)
				return reading, true
			}
			if !found {
				reading, found = history.Reading{Step: seen.Step}, true
			}
		}
	}
	return reading, found
}

// showing is one place where a screen has a value.
type showing struct {
	place.Source
	// card has the lines around it, if the next card has another value in the same place. line is its own.
	card []place.Line
	line string
}

func showingOf(page *place.Page, v place.Value) showing {
	at := showing{Source: v.Source, line: page.Lines[v.Line].Text}
	if row := page.RowOf(v.Line); row != 0 && at.Of > 1 {
		next := at.Place
		next.Nth = at.Nth%at.Of + 1
		if other, err := page.At(next); err == nil && other.Words != v.Text {
			at.card = page.Lines[page.Blocks[row].From:page.Blocks[row].To]
		}
	}
	if again, err := page.ValueAt(v.Source); err != nil || again.Text != v.Text {
		at.Of = -1 // No words lead back to it.
	}
	return at
}

// showingsOn lists where a screen has a value. What stands in a list comes last, as lists change.
func (s *Tracker) showingsOn(seen Screen, value string) (all []showing) {
	var listed []showing
	for _, page := range []*place.Page{seen.Page, seen.Messages} {
		if page == nil {
			continue
		}
		for _, v := range page.Values(value, s.given, seen.Size) {
			switch {
			case v.Text != value && !hasDigit(value):
			case v.Source.Row != "" || v.Source.Kind == place.Cell:
				listed = append(listed, showingOf(page, v))
			default:
				all = append(all, showingOf(page, v))
			}
		}
	}
	if at, found := place.InAddress(seen.Address, value); found {
		all = append(all, showing{Source: at})
	} else if hasDigit(value) && len(value) >= shortestRead && place.Contains(seen.Address, value) {
		all = append(all, showing{})
	}
	return append(all, listed...)
}

func (s *Tracker) newName() string {
	prefix := ownPrefix
	if s.Lasts {
		prefix = lastingPrefix
	}
	for n := len(s.found) + 1; ; n++ {
		name := prefix + strconv.Itoa(n)
		if _, taken := s.vars[name]; !taken && !slices.ContainsFunc(s.found, func(r history.Reading) bool { return r.Name == name }) {
			return name
		}
	}
}

// isNew reports whether a text has a word that is neither given nor invented. A task may give a
// word within a longer one, as "mug" in "mugs".
func (s *Tracker) isNew(text string) bool {
	given, invented := strings.ToLower(s.given), strings.ToLower(s.invented)
	return !place.Contains(invented, text) && slices.ContainsFunc(word.FindAllString(strings.ToLower(text), mostWords), func(w string) bool {
		return !action.HoldsWord(given, w) && (hasDigit(w) || !strings.Contains(given, w))
	})
}

func figuresIn(text string) []string {
	return slices.DeleteFunc(word.FindAllString(text, mostWords), func(w string) bool { return !hasDigit(w) && !strings.Contains(w, "@") })
}

func idsIn(text string) []string {
	return slices.DeleteFunc(word.FindAllString(text, mostWords), func(w string) bool {
		isLong := threeDigits.MatchString(w) && !measurement.MatchString(w) || len(w) >= 10 && place.Matches(place.AnyID, w) && (hasDigit(w) && !measurement.MatchString(w) || phrase.MatchString(w))
		return !isLong && (!hasDigit(w) || !strings.Contains(text, "#"+w))
	})
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }
