package target

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/slot"
)

// control is all that js/inspect says of an element that could be a target.
type control struct {
	ID   int         `json:"id"`
	Role action.Role `json:"role"`
	// Parts are the texts that show as its name. Labels are what else the page calls it, as in a
	// tooltip, and Hints what only a model would, such as its value.
	Parts  []string `json:"parts"`
	Labels []string `json:"labels"`
	Hints  []string `json:"hints"`
	// Typed is the text in a field that takes keys, which is among its Hints too.
	Typed string `json:"typed"`
	// Group is the question that a radio button answers, and GroupID the first of its answers.
	Group    string   `json:"group"`
	GroupID  int      `json:"groupID"`
	Record   record   `json:"record"`
	Sections []string `json:"sections"`
	Region   string   `json:"region"`
	// Holders are the cell and the row that a press on it goes to as well.
	Holders []int `json:"holders"`

	Box page.Box `json:"box"`
	Pan page.Box `json:"pan"`
	// At is where a press reaches it, or nil if it is covered or out of view.
	At *page.Point `json:"at"`

	Listed   bool `json:"listed"`
	Repeated bool `json:"repeated"`
	Disabled bool `json:"disabled"`
	Slides   bool `json:"slides"`
	// RepeatedElsewhere is as in action.Wording.
	RepeatedElsewhere bool `json:"repeatedElsewhere"`
	// Behind means that a modal dialog is open in front of it.
	Behind bool `json:"behind"`

	// InMenu means that it lies in an open menu, list or popover.
	InMenu bool `json:"inMenu"`
	// Presser is the element that a press on it works, or 0 if none is known to. It is Alone if that says nothing else.
	Presser int  `json:"presser"`
	Alone   bool `json:"alone"`
	// Wrapper is a control around it that shows just the same words, or 0.
	Wrapper int `json:"wrapper"`
	// Looks are what the markup calls a control that has no words, such as its classes.
	Looks []string `json:"looks"`

	// in is any element of the same document.
	in *page.Element
}

// record is the row or card around a control. Its Kind is empty if there is none.
type record struct {
	ID   int    `json:"id"`
	Kind string `json:"kind"`
	// Sure is false for what may be no more than a short block of the layout.
	Sure    bool     `json:"sure"`
	Hovered bool     `json:"hovered"`
	Phrases []phrase `json:"phrases"`
}

// phrase is the whole text of one element of a record.
type phrase struct {
	Text   string `json:"text"`
	Column string `json:"column"`
	// Own means that it is the control's, and Common that a neighbouring record has it too.
	Own       bool `json:"own"`
	Common    bool `json:"common"`
	Title     bool `json:"title"`
	Pressable bool `json:"pressable"`
	// Entered means that it is the value of a field.
	Entered bool `json:"entered"`
}

func (r record) isRow() bool { return r.Sure && r.Kind == "row" }

func (r record) texts() []string {
	texts := make([]string, len(r.Phrases))
	for i, p := range r.Phrases {
		texts[i] = p.Text
	}
	return texts
}

// cleaned takes the secrets and the marks out of a control's words.
func (c control) cleaned(redact func(string) string) control {
	clean := func(texts []string) (kept []string) {
		for _, text := range texts {
			if text = unmarked(redact(text)); text != "" && (text != "*" || len(texts) == 1) {
				kept = append(kept, text)
			}
		}
		return kept
	}
	c.Parts, c.Labels, c.Hints, c.Sections = clean(c.Parts), clean(c.Labels), clean(c.Hints), clean(c.Sections)
	c.Group, c.Typed = unmarked(redact(c.Group)), unmarked(redact(c.Typed))
	for i, p := range c.Record.Phrases {
		c.Record.Phrases[i].Text = unmarked(redact(p.Text))
	}
	return c
}

// asGroup lets a radio button stand for its whole group.
func (c control) asGroup() control {
	c.Role, c.Parts, c.Labels = action.GroupRole, []string{c.Group}, nil
	return c
}

// name is what the control is called first.
func (c control) name() string {
	if len(c.Parts) == 0 && len(c.Labels) > 0 {
		return c.Labels[0]
	}
	return strings.Join(c.Parts, " ")
}

func (c control) sharesDocument(other control) bool {
	return c.in == other.in || c.in != nil && other.in != nil && c.in.Frame.Document() == other.in.Frame.Document()
}

func (c control) is(other control) bool { return c.ID == other.ID && c.sharesDocument(other) }

// A fit says how well words name a control. A better one wins over any number of worse ones.
type fit int

const (
	noFit fit = iota
	// partFit is by one of its texts, another of its names, or its name without a count.
	partFit
	wholeFit
	// exactFit has the same case too.
	exactFit
)

func (c control) fitOfWords(words string) fit {
	same := func(text string) bool { return sameWords(text, words) }
	switch name := c.name(); {
	case name == words, strings.Contains(words, someTime) && undated(name) == words:
		return exactFit
	case same(name):
		return wholeFit
	case words == "", slices.ContainsFunc(runsOf(c.Parts), same), slices.ContainsFunc(c.Labels, same):
		return partFit
	}
	return noFit
}

// holds reports whether each phrase is a whole text of the record, or some that follow one another.
func (r record) holds(phrases []string) bool {
	runs := runsOf(r.texts())
	return !slices.ContainsFunc(phrases, func(wanted string) bool {
		return !slices.ContainsFunc(runs, func(text string) bool { return sameWords(text, wanted) })
	})
}

// wanted is a Target with its slots filled.
type wanted struct {
	action.Target
	// isData means that its own words held a slot, so that a number in them is no count.
	isData bool
}

func want(t action.Target, fill func(string) string) wanted {
	isData := len(slot.Names(t.Words)) > 0
	return wanted{t.Map(func(text string) string { return unmarked(fill(text)) }), isData}
}

func (w wanted) fitOf(c control) fit {
	if w.Role == action.GroupRole && c.Role == action.RadioRole {
		c = c.asGroup()
	}
	switch {
	case c.Role != w.Role && (w.Role != action.AreaRole || c.Role != action.BlankRole), c.Region != w.Region:
		return noFit
	// What stood in no row is never a row's, nor the other way round, though it be the only one of its name.
	case w.Record.Kind == "" && c.Record.isRow() && !w.NeedsPixels(), w.Record.Kind != "" && c.Record.Kind == "":
		return noFit
	case !c.Record.holds(w.Record.Phrases()):
		return noFit
	case w.Section != "" && c.Group != w.Section && !slices.ContainsFunc(c.Sections, func(s string) bool { return sameWords(s, w.Section) || uncounted(s) == w.Section }):
		return noFit
	}
	f := c.fitOfWords(w.Words)
	if f == noFit && !w.isData && c.mayCount(w.Record) && countsOf(c.name(), w.Words) {
		return partFit
	}
	return f
}

// mayCount reports whether a number beside the control's name could be a count, as on a tab. It is none
// if that name is what tells the control's record.
func (c control) mayCount(in action.Scope) bool {
	return (!c.Record.Sure || in.Words != "") && slices.Contains([]action.Role{action.LinkRole, action.TabRole, action.ButtonRole, action.MenuItemRole, action.TextRole}, c.Role)
}

// best returns the controls that fit best. Those behind a dialog count only if no other fits.
func best(controls []control, fitOf func(control) fit) (found []control) {
	top := 0
	for _, c := range controls {
		rank := int(fitOf(c))
		if rank > 0 && !c.Behind {
			rank += int(exactFit)
		}
		if rank > top {
			top, found = rank, nil
		}
		if rank == top && rank > 0 {
			found = append(found, c)
		}
	}
	return found
}

// among returns the controls that a Target's words name.
func (w wanted) among(controls []control) []control {
	found := best(controls, w.fitOf)
	if w.Role == action.GroupRole {
		found = slices.CompactFunc(found, func(a, b control) bool { return a.GroupID == b.GroupID && a.sharesDocument(b) })
	}
	return found
}

// query narrows the page's controls to those that hold some words. No secret is among them.
type query struct {
	Role     action.Role `json:"role"`
	Words    []string    `json:"words"`
	RowWords []string    `json:"rowWords"`
	Region   string      `json:"region"`
	// Unlisted leaves out the controls of rows.
	Unlisted bool       `json:"unlisted"`
	Spot     page.Point `json:"spot"`
	// Groups asks for every radio button too, and Symbol says that what has no Words is named by a sign such as ×.
	Groups bool `json:"groups"`
	Symbol bool `json:"symbol"`
	// Frames asks for the embedded frames too.
	Frames bool `json:"frames"`
}

func (w wanted) query() query {
	q := query{
		Role: w.Role, Words: searchWords(w.Words), RowWords: searchWords(w.Record.Words), Region: w.Region,
		Unlisted: w.Record.Kind == "", Spot: page.Point{X: float64(w.Spot.X), Y: float64(w.Spot.Y)},
	}
	if w.Role == action.GroupRole {
		q.Role, q.Words = action.RadioRole, []string{}
	}
	return q
}

// searchWords lists a text's words, the longest first, without any that touch a secret's slot.
func searchWords(text string) []string {
	words := slices.DeleteFunc(append([]string{}, wordsIn(slot.Blank(text, slotLetter))...), func(word string) bool { return strings.Contains(word, slotLetter) })
	slices.SortStableFunc(words, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return words
}

// slotLetter is a letter that no page is likely to use.
const slotLetter = "\U0001030F"
