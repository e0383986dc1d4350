// Package source tells where the values in a model's actions came from, so that no recording repeats
// one that was read from the screen.
package source

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/slot"
	"github.com/fovea-agent/fovea/history"
)

const (
	// mostScreens bounds how many screens' texts are kept. A value from an older one is known by the notes.
	mostScreens = 50
	// shortestRead is the length from which a text is unlikely to stand on a page by chance.
	shortestRead = 3
)

var (
	// word keeps an id, a figure and a date in one piece.
	word = regexp.MustCompile(`[\pL\pN]+(?:(?:[-_]|[.,:]\pN)[\pL\pN]*)*`)
	// An id has three digits or more, and is no year, date, time or amount.
	threeDigits = regexp.MustCompile(`(\pN.*){3}`)
	measurement = regexp.MustCompile(`^((19|20)\d\d|\d{1,4}(-\d{1,2}){1,2}|\d+([.,:]\d+)+)$`)
)

// Tracker tells a value that the model has read from one that the task gave, or that it made up.
// Only the last two kinds are right in every later run.
type Tracker struct {
	vars action.Variables
	// given is the task and what goes with it, and then what the model has entered, in lower case.
	given   string
	screens []screenText
	// notes holds the model's notes by their step.
	notes map[int]string
}

// screenText is what a step's screen said, in lower case.
type screenText struct {
	history.Reading
	text string
	// hasCrops is set if the model was also shown pictures whose text is not known.
	hasCrops bool
}

// NewTracker begins a task, whose own words are the given texts.
func NewTracker(vars action.Variables, given ...string) *Tracker {
	return &Tracker{vars: vars, given: strings.ToLower(strings.Join(given, "\n")), notes: map[int]string{}}
}

// Hash is what a history.Reading keeps of a screen's text.
func Hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// NoteScreen takes in the screen that the model decided a step on, and the notes that it made there.
func (s *Tracker) NoteScreen(step int, text string, hasCrops bool, notes string) {
	seen := screenText{history.Reading{Step: step, Text: Hash(text)}, strings.ToLower(text), hasCrops}
	s.screens = append(s.screens[max(0, len(s.screens)+1-mostScreens):], seen)
	if notes != "" {
		s.notes[step] = strings.ToLower(notes)
	}
}

// Of returns the screens that an action's values were read from.
func (s *Tracker) Of(a action.Action, targets []action.Fingerprint) (readings []history.Reading) {
	if len(s.screens) == 0 {
		return nil
	}
	switch text, kind := action.TextOf(a); kind {
	case action.TypedText, action.SoughtText, action.AddressText:
		readings = s.ofText(s.vars.Name(text), kind == action.TypedText)
	case action.OptionText:
		readings = s.ofPick(s.vars.Name(text))
	}
	for _, target := range targets {
		if words := target.Wording; words.Listed || words.Repeated {
			readings = append(readings, s.ofPick(s.vars.Name(words.Row+" "+words.Label))...)
		} else {
			readings = append(readings, s.ofPick(s.vars.Name(words.Label))...)
		}
	}
	slices.SortFunc(readings, func(a, b history.Reading) int { return a.Step - b.Step })
	return slices.Compact(readings)
}

// newWords returns a text's words that are not given. A task may give a word within a longer one.
func (s *Tracker) newWords(text string) []string {
	return slices.DeleteFunc(word.FindAllString(strings.ToLower(slot.Blank(text, " ")), -1), func(w string) bool {
		return action.HoldsWord(s.given, w) || !hasDigit(w) && strings.Contains(s.given, w)
	})
}

// ofText finds each word with a digit. In a value, it also finds words that one screen showed all of.
func (s *Tracker) ofText(text string, isValue bool) (readings []history.Reading) {
	words, last := s.newWords(text), s.screens[len(s.screens)-1]
	for _, w := range words {
		if !hasDigit(w) || len(w) < shortestRead && len(words) > 1 {
			continue
		}
		found := s.where(func(seen screenText) bool {
			// Most pages hold a single digit somewhere.
			return action.HoldsWord(seen.text, w) && (len(w) > 1 || seen.Step == last.Step || strings.Contains(seen.text, "#"+w))
		})
		if len(found) == 0 && len(w) >= shortestRead {
			found = s.inPictures(w)
		}
		readings = append(readings, found...)
	}
	if isValue && len(strings.Join(words, "")) >= shortestRead {
		readings = append(readings, s.where(func(seen screenText) bool {
			return !slices.ContainsFunc(words, func(w string) bool { return !action.HoldsWord(seen.text, w) })
		})...)
	}
	if isValue {
		s.given += "\n" + strings.Join(words, " ") // From now on, a page may only be repeating it.
	}
	return readings
}

// inPictures finds a word that no screen's text held: in the notes, or perhaps in this turn's crops.
func (s *Tracker) inPictures(w string) (readings []history.Reading) {
	last := s.screens[len(s.screens)-1]
	for step, notes := range s.notes {
		if step < last.Step && action.HoldsWord(notes, w) {
			readings = append(readings, history.Reading{Step: step})
		}
	}
	if last.hasCrops {
		readings = append(readings, history.Reading{Step: last.Step})
	}
	return readings
}

// ofPick finds the ids in a target's words that a screen also gave in another line, as a receipt does.
func (s *Tracker) ofPick(text string) (readings []history.Reading) {
	own := word.FindAllString(strings.ToLower(text), -1)
	for _, id := range s.newWords(text) {
		if !threeDigits.MatchString(id) || measurement.MatchString(id) {
			continue
		}
		readings = append(readings, s.where(func(seen screenText) bool {
			return slices.ContainsFunc(strings.Split(seen.text, "\n"), func(line string) bool {
				if !action.HoldsWord(line, id) {
					return false
				}
				words := word.FindAllString(line, -1)
				return !isSubset(words, own) && (len(own) == 1 && !strings.Contains(line, "\t") || !isSubset(own, words))
			})
		})...)
	}
	return readings
}

func (s *Tracker) where(shows func(screenText) bool) (readings []history.Reading) {
	for _, seen := range s.screens {
		if shows(seen) {
			readings = append(readings, seen.Reading)
		}
	}
	return readings
}

func isSubset(these, of []string) bool {
	return !slices.ContainsFunc(these, func(w string) bool { return !slices.Contains(of, w) })
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }
