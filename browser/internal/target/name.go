package target

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/slot"
)

const (
	// longestName is the length from which a part of a control's text names it better than the whole.
	longestName = 60
	// mostTwins is how many controls may be told apart by their order alone.
	mostTwins = 30
)

var (
	// verb is what a row's controls say, and never which row it is.
	verb = regexp.MustCompile(`(?i)^(?:quick )?(?:edit|delete|remove|trash|view|open|show|details|copy|clone|duplicate|modify|select|download|more|add|save|cancel|preview)$`)
	// changingColumn heads what the site makes up, or changes by itself.
	changingColumn = regexp.MustCompile(`(?i)^(?:#|id|uuid|guid|status|state|date|time|(?:last )?(?:created|updated|modified)\b.*)$`)
	// prefixed is a number that people use, such as "Order 1042" or "C-100".
	prefixed    = regexp.MustCompile(`^\pL+[ #-]`)
	wholeNumber = regexp.MustCompile(`^#?\d{3,}$`)
)

// A namer picks the words of a Target. It prefers those that somebody gave, since they say what was meant.
type namer struct {
	// said is the model's, with its slots filled.
	said action.Naming
	vars action.Variables
	task string
	// fill undoes slotted.
	fill func(string) string
}

// slotted puts {{name}} in place of each variable's value. One that is the whole text may be of any length and case.
func (n namer) slotted(text string) string {
	for _, name := range slices.Sorted(maps.Keys(n.vars)) {
		if text != "" && strings.EqualFold(unmarked(n.vars[name]), text) {
			return slot.Of(name)
		}
	}
	return n.vars.Name(text)
}

func (n namer) holdsValue(text string) bool { return n.slotted(text) != text }

func holdsWords(text, words string) bool {
	return action.HoldsWord(strings.ToLower(text), strings.ToLower(words))
}

// isGiven reports whether the task or the variables account for each number in a text.
func (n namer) isGiven(text string) bool {
	return !slices.ContainsFunc(wordsIn(slot.Blank(n.slotted(text), " ")), func(word string) bool { return hasDigit(word) && !holdsWords(n.task, word) })
}

// isPassing reports whether a text is likely to be another in the next run, as an id, a figure or a time is.
func (n namer) isPassing(text string) bool {
	return !n.isGiven(text) && generated.MatchString(strings.TrimSpace(slot.Blank(undated(n.slotted(text)), "x")))
}

// lasting returns a text as a Target holds it.
func (n namer) lasting(text string) string {
	if n.isGiven(text) {
		return n.slotted(text)
	}
	return undated(n.slotted(text))
}

// worth rates a phrase as the name of its record. isFirst is set until one has come that could be its title.
func (n namer) worth(p phrase, said string, isFirst bool) (worth int, isTitle bool) {
	add := func(points int, when bool) {
		if when {
			worth += points
		}
	}
	isVerb, isFigure := p.Pressable && (!p.Own || p.Common || len(p.Text) < 3) || verb.MatchString(p.Text), !strings.ContainsFunc(p.Text, isLetter)
	inTask := holdsWords(n.task, p.Text) && !isVerb && (!isFigure || wholeNumber.MatchString(p.Text) || isSpelling(said, p.Text))
	isGiven := n.holdsValue(p.Text) && !n.isPassing(p.Text) || inTask
	isPassing := !isGiven && (n.isPassing(p.Text) || isFigure || changingColumn.MatchString(p.Column) || len(wordsIn(undated(p.Text))) == 0)
	isTitle = (p.Title || isFirst) && !isPassing && !isVerb && !p.Common && !p.Entered
	add(20, !isPassing && !isVerb && isSpelling(said, p.Text))
	add(8, !isPassing && !isVerb && holdsWords(said, p.Text))
	add(12, isGiven && n.holdsValue(p.Text))
	add(6, inTask)
	add(3, isTitle)
	add(1, p.Title)
	add(-1, hasDigit(p.Text) && !isGiven)
	add(-2, len(p.Text) > 2*longestName || p.Entered)
	add(-7, p.Common)
	add(-10, isPassing)
	add(2, isPassing && !changingColumn.MatchString(p.Column) && prefixed.MatchString(p.Text))
	add(-3, isPassing && undated(p.Text) != p.Text)
	add(-20, isVerb)
	return worth, isTitle
}

// ranked returns a record's phrases, the one that names it best first. Some that follow one another count
// as one if they are given as one.
func (n namer) ranked(phrases []phrase, said string) []phrase {
	worths, all, isFirst := map[phrase]int{}, slices.Clone(phrases), true
	for from, p := range phrases {
		worth, isTitle := n.worth(p, said, isFirst)
		worths[p], isFirst = max(worth, cmp.Or(worths[p], worth)), isFirst && !isTitle
		for _, next := range phrases[from+1 : min(len(phrases), from+longestRun)] {
			if verb.MatchString(p.Text) || verb.MatchString(next.Text) {
				break
			}
			p = phrase{Text: p.Text + " " + next.Text, Common: p.Common && next.Common}
			if named := n.slotted(p.Text); holdsWords(n.task, p.Text) || isSpelling(said, p.Text) && !n.isPassing(p.Text) || named != p.Text && slot.Blank(named, "") == "" {
				worth, _ := n.worth(p, said, true)
				all, worths[p] = append(all, p), worth+2
			}
		}
	}
	slices.SortStableFunc(all, func(a, b phrase) int { return worths[b] - worths[a] })
	return all
}

// ownWords returns the words that could name a control, the best first.
func (n namer) ownWords(c control) (options []string) {
	if c.Role == action.CheckboxRole && c.Record.Sure && len(c.Parts) == 0 {
		options = append(options, "") // A row's own box is often labelled with all that the row says.
	}
	name := c.name()
	if i := slices.IndexFunc(c.Labels, func(label string) bool { return !hasDigit(label) && !strings.HasSuffix(label, "icon") }); i >= 0 && hasDigit(name) && !strings.ContainsFunc(name, isLetter) && !n.isGiven(name) {
		options = append(options, n.slotted(c.Labels[i])) // All that shows may be a count.
	}
	if len(c.Parts) > 1 && (hasDigit(name) || len(name) > longestName || strings.Contains(name, someTime) || n.holdsValue(name)) {
		var parts []phrase
		for _, part := range c.Parts {
			parts = append(parts, phrase{Text: part})
		}
		options = append(options, n.slotted(n.ranked(parts, n.said.On)[0].Text))
	}
	if c.mayCount(n.scope(c)) && !n.holdsValue(name) && !n.isGiven(name) {
		options = append(options, uncounted(name))
	}
	if i := slices.IndexFunc(c.Labels, func(label string) bool { return !n.isPassing(label) }); i >= 0 && len(c.Parts) == 0 {
		options = append(options, n.lasting(c.Labels[i]))
	}
	if strings.ContainsFunc(undated(name), isLetter) {
		options = append(options, n.lasting(name))
	}
	return slices.Compact(append(options, n.slotted(name)))
}

// scope returns the row or card that a control names even while it has no twin.
func (n namer) scope(c control) action.Scope {
	phrases := n.ranked(c.Record.Phrases, n.said.Within)
	if len(phrases) == 0 {
		return action.Scope{}
	}
	key := phrases[0]
	isSaid := isSpelling(n.said.Within, key.Text) && !slices.Contains(c.Sections[min(1, len(c.Sections)):], key.Text)
	isMeant := (isSaid || n.holdsValue(key.Text) || key.Title && holdsWords(n.task, key.Text) && !c.isEntry()) && !key.Entered
	switch {
	case key.Own && c.Record.isRow():
		return action.Scope{Kind: c.Record.Kind}
	case key.Own, !c.Record.isRow() && !isMeant && (!c.Record.Sure || !n.isGiven(key.Text)):
		return action.Scope{}
	}
	return action.Scope{Kind: c.Record.Kind, Words: n.lasting(key.Text)}
}

func (c control) isEntry() bool {
	return slices.Contains([]action.Role{action.FieldRole, action.ListRole, action.CheckboxRole, action.RadioRole, action.GroupRole}, c.Role)
}

// narrower returns a Target with each further word that could tell a control from its twins, the best first.
func (n namer) narrower(t action.Target, c control) (all []action.Target) {
	var bySection, byRecord []action.Target
	for _, section := range c.Sections {
		with := t
		if with.Section = n.lasting(uncounted(section)); t.Section == "" && !n.isPassing(uncounted(section)) {
			bySection = append(bySection, with)
		}
	}
	for _, p := range n.ranked(c.Record.Phrases, n.said.Within) {
		// What was entered in a line of a form tells nothing of the next form.
		if p.Own || p.Entered && c.isEntry() || t.Record.Words != "" && (n.isPassing(p.Text) || changingColumn.MatchString(p.Column)) && !holdsWords(n.said.Within, p.Text) {
			continue
		}
		with := t
		with.Record = action.Scope{Kind: c.Record.Kind, Words: strings.Join(append(t.Record.Phrases(), n.lasting(p.Text)), "\t")}
		byRecord = append(byRecord, with)
	}
	if c.Record.Sure && t.Record.Words == "" || c.Record.Kind != "" && !c.isEntry() && c.Region == "" {
		return append(byRecord, bySection...)
	}
	return append(bySection, byRecord...)
}

// name returns a Target by which find, which Resolve uses too, finds a control and no other.
func (n namer) name(c control, find func(wanted) ([]control, error)) (action.Target, error) {
	t := action.Target{Role: c.Role, Record: n.scope(c), Region: c.Region, Framed: c.in != nil && c.in.Owner != nil}
	if c.Role == action.RadioRole && t.Record.Words == "" && !n.isPassing(c.Group) {
		t.Section = n.slotted(c.Group)
	}
	unnamed := action.Target{Role: t.Role, Region: t.Region, Framed: t.Framed}
	var counted []action.Target
	for _, words := range n.ownWords(c) {
		if t.Words = words; t.Role == action.BlankRole || t.Role == action.BackdropRole {
			return t, nil
		}
		if t.NeedsPixels() {
			if t.Record.Words != "" {
				unnamed = t
			}
			continue
		}
		candidates, err := find(want(t, n.fill))
		if err != nil {
			return t, err
		}
		for _, try := range append([]action.Target{t}, n.narrower(t, c)...) {
			found := want(try, n.fill).among(candidates)
			at := slices.IndexFunc(found, c.isSameAs)
			if at >= 0 && len(found) == 1 {
				return try, nil
			}
			if try.Nth, try.Of = at+1, len(found); at >= 0 && len(found) <= mostTwins && len(candidates) < mostDescribed {
				counted = append(counted, try)
			}
		}
	}
	if len(counted) > 0 {
		// Each further word is one more thing that must hold before their order counts.
		return slices.MinFunc(counted, func(a, b action.Target) int { return a.Of - b.Of }), nil
	}
	return unnamed, nil
}

func (c control) isSameAs(found control) bool {
	return c.is(found) || c.Role == action.GroupRole && c.GroupID == found.GroupID && c.sharesDocument(found)
}
