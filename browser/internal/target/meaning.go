package target

import (
	"regexp"
	"slices"

	"github.com/fovea-agent/fovea/browser/action"
)

// A meaning is one way to read a model's words for the target of an action.
type meaning struct {
	action action.Action
	said   action.Naming
	// isLoose takes an icon by what it resembles, and a row by its first words. onlySuited takes nothing that the action is not made for.
	isLoose, onlySuited bool
	// opener is the control that words named last, which may have opened a menu. afterHover is set if that was hovered over.
	opener     control
	afterHover bool
}

var (
	// bareKinds are what a model calls a control that has no name, and an action that is made for it.
	bareKinds = map[string]action.Action{
		"checkbox": action.Set{}, "toggle": action.Set{}, "switch": action.Set{}, "radio": action.Set{},
		"dropdown": action.Select{}, "field": action.Type{}, "input": action.Type{}, "textbox": action.Type{},
	}
	partNames = map[string]*regexp.Regexp{
		"dialog":     regexp.MustCompile(`(?i)\b(?:dialog|modal|drawer|popup)$`),
		"navigation": regexp.MustCompile(`(?i)\b(?:navigation|nav|sidebar)(?: bar| menu)?$`),
		"sidebar":    regexp.MustCompile(`(?i)\bsidebar$`),
		"header":     regexp.MustCompile(`(?i)\b(?:header|top bar)$`),
		"footer":     regexp.MustCompile(`(?i)\bfooter$`),
	}
)

// meanings lists the readings of some words, the plainest first. The first that finds anything counts.
func (t turn) meanings(a action.Action, said action.Naming) (all []meaning) {
	plain := meaning{action: a, said: said, opener: t.last}
	if len(t.done) > 0 {
		_, plain.afterHover = t.done[len(t.done)-1].(action.Hover)
	}
	suited, loose := plain, plain
	suited.onlySuited, loose.isLoose = true, true
	if isEntry(a) {
		all = append(all, suited)
	}
	if isEntry(a) && said.On != "" && namesOnlyAPart(said.Within) { // A row's words stand for its one control.
		suited.said = action.Naming{Within: said.On}
		asked := suited
		asked.isLoose = true
		all = append(all, suited, asked)
	}
	if words := wordsIn(said.On); len(words) > 0 && len(keyWords(said.On)) == 0 && bareKinds[words[0]] != nil {
		suited.action, suited.said = bareKinds[words[0]], action.Naming{Within: said.Within}
		return append(all, plain, suited)
	}
	return append(all, plain, loose)
}

func isEntry(a action.Action) bool {
	switch a.(type) {
	case action.Type, action.Select, action.Set:
		return true
	}
	return false
}

// suits reports whether an action is made for a kind of control. Such a one wins over a caption with the same words.
func suits(a action.Action, c control) bool {
	switch a.(type) {
	case action.Type:
		return c.Role == action.FieldRole || c.Role == action.ListRole
	case action.Select:
		return c.Role == action.FieldRole || c.Role == action.ListRole || c.Role == action.RadioRole
	case action.Set:
		return c.Role == action.CheckboxRole || c.Role == action.RadioRole
	}
	return c.Alone
}

func (m meaning) fitOf(c control) fit {
	// Words alone that were typed into a field mean the suggestion or the result, which may have yet to come.
	if _, isClick := m.action.(action.Click); isClick && action.NamingOf(m.action).Unplaced {
		if i := slices.Index(c.Hints, c.Typed); i >= 0 {
			c.Hints = slices.Concat(c.Hints[:i], c.Hints[i+1:])
		}
	}
	isWithin := c.liesWithin(m.said.Within) || m.isLoose && (c.opensSentence(m.said.Within) || m.onlySuited && c.isAskedFor(m.said.Within)) ||
		c.InMenu && m.opener.Role != "" && (m.opener.liesWithin(m.said.Within) || m.opener.fitOfOn(m.said.Within) != noFit)
	switch on := c.fitOfOn(m.said.On); {
	case !isWithin, m.onlySuited && !suits(m.action, c):
		return noFit
	case on == noFit && m.isLoose && c.resembles(m.said.On):
		return partFit
	default:
		return on
	}
}

// preferring returns the controls that pass a test, or all if none does.
func preferring(controls []control, is func(control) bool) []control {
	if some := slices.DeleteFunc(slices.Clone(controls), func(c control) bool { return !is(c) }); len(some) > 0 {
		return some
	}
	return controls
}

// among returns the controls that a person could take the words for. Like controls in like places stay twins.
func (m meaning) among(all []control) []control {
	found := slices.DeleteFunc(slices.Clone(all), func(c control) bool { return m.fitOf(c) == noFit })
	found = preferring(found, func(c control) bool { return !c.Behind })
	found = preferring(found, func(c control) bool { return spells(m.said.Within, runsOf(c.Record.texts())) })
	found = preferring(found, func(c control) bool {
		return partNames[c.Region] != nil && partNames[c.Region].MatchString(m.said.Within)
	})
	if _, isClick := m.action.(action.Click); m.said.On == "" && (isClick || !action.Has(m.action, action.Presses)) {
		return preferring(found, func(c control) bool { return c.Role == action.RowRole })
	}
	if !isEntry(m.action) {
		// What has been typed into a search box is not the result that has those words.
		found = preferring(found, func(c control) bool { return c.Role != action.FieldRole || c.fitOfOn(m.said.On) == exactFit })
	}
	if m.said.On != "" {
		found = preferring(found, func(c control) bool { return c.InMenu && (c.Presser != 0 || !slices.ContainsFunc(found, isPressable)) })
	}
	found = preferring(preferring(found, isPressable), func(c control) bool { return suits(m.action, c) })
	found = best(found, m.fitOf)
	found = preferring(found, func(c control) bool {
		return !slices.ContainsFunc(found, func(inner control) bool { return inner.Wrapper == c.ID && inner.sharesDocument(c) })
	})
	switch m.action.(type) { // A number and its unit may share a label.
	case action.Type:
		found = preferring(found, func(c control) bool { return c.Role == action.FieldRole })
	case action.Select:
		found = preferring(found, func(c control) bool { return c.Role != action.FieldRole })
	}
	if namesOnlyAPart(m.said.Within) && !m.afterHover && len(found) == 2 && found[0].Record.isRow() != found[1].Record.isRow() {
		// The pointer happens to rest on a row, and has brought out that row's copy of a toolbar's button.
		found = preferring(found, func(c control) bool { return !c.Record.isRow() || !c.Record.Hovered || len(c.Parts) > 0 })
	}
	_, selects := m.action.(action.Select)
	return slices.CompactFunc(found, func(x, y control) bool {
		return selects && x.GroupID != 0 && x.asGroup().isSameAs(y) || !x.Alone && !y.Alone && x.Presser != 0 && x.Presser == y.Presser && x.Record.ID == y.Record.ID && x.Record.isRow() && x.sharesDocument(y)
	})
}

func isPressable(c control) bool { return c.Presser != 0 }

// sought lists the words of a text that its control must have.
func sought(text string) []string {
	words := keyWords(text)
	if cutOff.MatchString(text) && len(words) > 1 {
		words = words[:len(words)-1]
	}
	return slices.DeleteFunc(searchWords(text), func(word string) bool { return !slices.Contains(words, word) })
}

func (m meaning) search() search {
	_, selects := m.action.(action.Select)
	s := search{query: query{Words: sought(m.said.On), RowWords: []string{}, Groups: selects, Symbol: m.said.On != ""}, among: m.among}
	if len(s.query.Words) == 0 {
		s.query.Words = searchWords(m.said.On)
	}
	if namesOnlyAPart(m.said.Within) {
		return s
	}
	if s.query.RowWords = sought(m.said.Within); m.said.On != "" && !m.onlySuited {
		s.title = &search{query: query{Words: s.query.RowWords[:min(1, len(s.query.RowWords))], RowWords: s.query.RowWords}, among: m.titlesAmong}
	}
	return s
}

// titlesAmong returns one text of each row that `within` names.
func (m meaning) titlesAmong(all []control) (titles []control) {
	for _, c := range all {
		isTitle := spells(m.said.Within, append(runsOf(c.Record.texts()), c.name())) || m.isLoose && c.opensSentence(m.said.Within)
		if isTitle && !c.Behind && !slices.ContainsFunc(titles, func(other control) bool {
			return c.Record.ID != 0 && other.Record.ID == c.Record.ID && other.sharesDocument(c)
		}) {
			titles = append(titles, c)
		}
	}
	return preferring(titles, func(c control) bool { return c.Record.Sure && c.Region != "navigation" })
}
