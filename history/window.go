package history

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The bounds of the window are in bytes, which follow tokens more closely than characters do.
const (
	maxRationale = 110
	maxActText   = 90
	maxError     = 420 // a list's choices
	maxNotice    = 320
	maxPerformed = 900 // a whole form in one turn
	maxList      = 520 // a turn's failures, its skipped actions or its notices
	maxNote      = 600
	maxNotes     = 1800
	maxOutline   = 900
	maxPlan      = 400
)

// Window is the past of a run as the model is shown it. Its text only grows at the end,
// except at a fold, so a provider's prompt cache keeps covering it.
type Window struct {
	limit   int
	turns   []turn
	plan    string
	folded  int      // the number of the last turn that was folded away
	notes   []string // the notes of folded turns
	outline []string // what the latest of them were for
}

type turn struct {
	number    int
	text      string
	note      string
	rationale string
}

// NewWindow returns a window that shows at most limit turns.
func NewWindow(limit int) *Window {
	return &Window{limit: limit}
}

// Add appends a finished turn, and folds the window if that takes it past its limit.
func (w *Window) Add(step Step) {
	if step.Plan != nil {
		w.plan = clip(strings.Join(step.Plan, separator), maxPlan)
	}
	note := clip(step.Notes, maxNote)
	if w.holds(note) {
		note = ""
	}
	w.turns = append(w.turns, turn{step.Number, describe(step, note), note, clip(step.Rationale, maxRationale)})
	if len(w.turns) > w.limit {
		w.Fold()
	}
}

// Tell adds to the latest turn what came of it later.
func (w *Window) Tell(notice string) {
	if len(w.turns) > 0 {
		w.turns[len(w.turns)-1].text += section("Then", []string{notice}, maxList)
	}
}

// Fold replaces the older half of the turns by one line that keeps their notes and what they were for.
// It reports whether any turn was left to fold.
func (w *Window) Fold() bool {
	half := (len(w.turns) + 1) / 2
	if half == 0 {
		return false
	}
	w.notes = withNotesOf(w.notes, w.turns[:half])
	for _, t := range w.turns[:half] {
		if t.rationale != "" && !slices.Contains(w.outline, t.rationale) {
			w.outline = latestOf(append(w.outline, t.rationale), maxOutline)
		}
	}
	w.folded = w.turns[half-1].number
	w.turns = slices.Delete(w.turns, 0, half)
	return true
}

// Turns returns one paragraph for each turn, oldest first, after the line that stands for
// the folded ones. Every note that the window holds is in one of them.
func (w *Window) Turns() []string {
	var texts []string
	if w.folded > 0 {
		line := fmt.Sprintf("Turns up to %d are no longer shown.", w.folded)
		texts = append(texts, line+section("They were for", w.outline, maxOutline)+section("Notes", w.notes, maxNotes))
	}
	for _, t := range w.turns {
		texts = append(texts, t.text)
	}
	return texts
}

// Plan returns the latest plan, or "" if there is none.
func (w *Window) Plan() string { return w.plan }

func (w *Window) holds(note string) bool {
	return slices.Contains(w.notes, note) ||
		slices.ContainsFunc(w.turns, func(t turn) bool { return t.note == note })
}

// withNotesOf returns notes followed by those of turns, less those that a later one restates and the oldest that do not fit.
func withNotesOf(notes []string, turns []turn) []string {
	notes = slices.Clone(notes)
	for _, t := range turns {
		if t.note != "" {
			notes = append(slices.DeleteFunc(notes, func(old string) bool { return restates(t.note, old) }), t.note)
		}
	}
	return latestOf(notes, maxNotes)
}

func latestOf(texts []string, limit int) []string {
	for len(strings.Join(texts, separator)) > limit {
		texts = texts[1:]
	}
	return texts
}

// restates reports whether a note has all the words of an older one, in their order.
func restates(note, old string) bool {
	wordsOf := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	words := wordsOf(note)
	for _, word := range wordsOf(old) {
		at := slices.Index(words, word)
		if at < 0 {
			return false
		}
		words = words[at+1:]
	}
	return true
}

// describe bounds each part by itself, so that a long list of actions cannot push out a failure.
func describe(step Step, note string) string {
	acts := map[Outcome][]string{}
	notices := slices.Clone(step.Notices)
	for _, act := range step.Acts {
		text := clip(act.Text, maxActText)
		if act.Error != "" {
			text += " (" + clip(act.Error, maxError) + ")"
			notices = slices.DeleteFunc(notices, func(n string) bool { return strings.Contains(n, act.Error) })
		}
		acts[act.Outcome] = append(acts[act.Outcome], text)
	}
	for i, notice := range notices {
		notices[i] = clip(notice, maxNotice)
	}
	return fmt.Sprintf("Turn %d: %s", step.Number, clip(step.Rationale, maxRationale)) +
		section("Did", acts[Performed], maxPerformed) +
		section("Failed", acts[Refused], maxList) +
		section("Skipped", acts[Skipped], maxList) +
		section("Notices", notices, maxList) +
		section("Note", []string{note}, maxNote)
}

const separator = "; "

func section(label string, items []string, limit int) string {
	text := clip(strings.Join(items, separator), limit)
	if text == "" {
		return ""
	}
	return " | " + label + ": " + text
}

// clip returns s as one line of visible text, of at most limit bytes. Spaces in a row stay, since
// they may be part of a typed text.
func clip(s string, limit int) string {
	s = strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsGraphic(r):
			return r
		}
		return -1
	}, s))
	if len(s) <= limit {
		return s
	}
	const ellipsis = "…"
	end := limit - len(ellipsis)
	for !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end] + ellipsis
}
