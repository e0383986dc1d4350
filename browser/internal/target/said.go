package target

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/fovea-agent/fovea/browser/action"
)

// A model spells what it sees in a picture. These functions say whether that can be the page's text.

var (
	cutOff = regexp.MustCompile(`(?:…|\.\.\.)\s*$`)
	// meansList is a plural, or a name for a whole part of the page.
	meansList  = regexp.MustCompile(`(?i)^\pL+s$|\b(?:table|list|section|panel|dialog|modal|drawer|form|sidebar|menu|page|toolbar|navigation)$`)
	confirming = regexp.MustCompile(`(?i)\bconfirm(?:ation)? (?:dialog|modal|popup)`)
	// badge is a count or someone's initials, which a model calls by what they stand for.
	badge = regexp.MustCompile(`^(?:[\d.,]+[k+]?|\p{Lu}\p{Lu})$`)
	// kindWords say what a thing is, and not which.
	kindWords = strings.Fields("the a an of for in button link field input box textbox icon tab checkbox radio dropdown list menu item option " +
		"toggle switch popup nav row card section dialog modal drawer panel form table cell column sidebar header footer toolbar navigation bar page " +
		"first second third last top bottom left right main")
)

func isLetter(r rune) bool { return unicode.IsLetter(r) }

// isSpelling reports whether what was said is the whole of a text, but for case, marks and a cut-off end.
func isSpelling(said, text string) bool {
	a, b := strings.Join(wordsIn(said), " "), strings.Join(wordsIn(text), " ")
	if a == "" {
		return said != "" && strings.TrimSpace(said) == text
	}
	return a == b || cutOff.MatchString(said) && strings.HasPrefix(b, a)
}

// keyWords returns what was said without the words for its kind, as in "Save button".
func keyWords(said string) []string {
	return slices.DeleteFunc(wordsIn(said), func(word string) bool { return slices.Contains(kindWords, word) })
}

// isSlip reports whether two words differ by no more than one letter. Numbers have no slips.
func isSlip(a, b string) bool {
	if a == b || hasDigit(a+b) || min(len(a), len(b)) < 4 {
		return a == b
	}
	x, y := []rune(a), []rune(b)
	for len(x) > 0 && len(y) > 0 && x[0] == y[0] {
		x, y = x[1:], y[1:]
	}
	for len(x) > 0 && len(y) > 0 && x[len(x)-1] == y[len(y)-1] {
		x, y = x[:len(x)-1], y[:len(y)-1]
	}
	return len(x) <= 1 && len(y) <= 1
}

// echoes reports whether all that was said stands in some texts, or the whole of one of them in what was said.
func echoes(said string, texts, wholes []string) bool {
	words, shown := keyWords(said), wordsIn(strings.Join(texts, " "))
	for i := range len(shown) - 1 {
		shown = append(shown, shown[i]+shown[i+1]) // "E-mail" may be said as "Email".
	}
	isShown := func(i int) bool {
		isCut := i == len(words)-1 && (cutOff.MatchString(said) || !hasDigit(words[i]) && len(words) > 1)
		return slices.ContainsFunc(shown, func(word string) bool { return isSlip(word, words[i]) || isCut && strings.HasPrefix(word, words[i]) })
	}
	for i := range words {
		if !isShown(i) {
			return slices.Contains(shown, strings.Join(words, "")) || slices.ContainsFunc(wholes, func(whole string) bool {
				return strings.ContainsFunc(whole, isLetter) && holdsWords(strings.Join(wordsIn(said), " "), strings.Join(wordsIn(whole), " "))
			})
		}
	}
	return true
}

func spells(said string, texts []string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return isSpelling(said, text) })
}

// fitOfOn says how well a model's `on` names a control.
func (c control) fitOfOn(on string) fit {
	bare := strings.Join(keyWords(on), " ")
	switch {
	case on == "":
		return partFit
	case spells(on, []string{c.name(), uncounted(c.name())}):
		return exactFit
	case spells(on, slices.Concat(runsOf(c.Parts), c.Labels, c.Hints, []string{c.Group})):
		return wholeFit
	case spells(bare, slices.Concat([]string{c.name(), strings.Join(keyWords(c.name()), " ")}, c.Labels)):
		return partFit
	}
	return noFit
}

// resembles reports whether a control without words is what `on` calls it: by the start of its tooltip, or by its markup.
func (c control) resembles(on string) bool {
	said := keyWords(on)
	begins := func(text string) bool { return isStartOf(said, keyWords(text)) }
	holds := func(look string) bool {
		words := slices.DeleteFunc(keyWords(look), func(word string) bool { return word == "btn" })
		return begins(strings.Join(words, " ")) || look == strings.ToLower(look) && slices.Equal(words[max(0, len(words)-len(said)):], said)
	}
	if c.Role == action.FieldRole { // A search box goes on to say what it searches.
		return slices.Equal(said, []string{"search"}) && slices.ContainsFunc(slices.Concat(c.Parts, c.Labels), begins)
	}
	return len(said) > 0 && !strings.ContainsFunc(strings.Join(c.Parts, ""), isLetter) && !c.isEntry() &&
		(slices.ContainsFunc(c.Labels, begins) || slices.ContainsFunc(c.Looks, holds))
}

func isStartOf(start, words []string) bool {
	return len(start) <= len(words) && slices.Equal(words[:len(start)], start)
}

// opensSentence reports whether `within` is the first words of a sentence in a control's record, as a name may be.
// A few more words would make it another name.
func (c control) opensSentence(within string) bool {
	const fewestSaid, fewestMore = 2, 4
	said := wordsIn(within)
	return len(said) >= fewestSaid && slices.ContainsFunc(c.Record.texts(), func(text string) bool {
		return isStartOf(said, wordsIn(text)) && len(wordsIn(text)) >= len(said)+fewestMore
	})
}

// isItsRowsTitle reports whether a control is a row or a plain part of one, and some words tell that row from its neighbours.
func (c control) isItsRowsTitle(words string) bool {
	return !c.Alone && len(keyWords(words)) > 0 && slices.ContainsFunc(c.Record.Phrases, func(p phrase) bool { return !p.Common && echoes(words, []string{p.Text}, nil) })
}

// isAskedFor reports whether a control has no label, and lies in a dialog whose title ends in some words, as "Edit full name" does.
func (c control) isAskedFor(words string) bool {
	return c.Region == "dialog" && len(c.Parts) == 0 && slices.ContainsFunc(c.Sections, func(title string) bool {
		return strings.HasSuffix(strings.Join(wordsIn(title), " "), " "+strings.Join(wordsIn(words), " "))
	})
}

// liesWithin reports whether a model's `within` is the whole name of a control's row, card or section.
func (c control) liesWithin(within string) bool {
	names := runsOf(c.Record.texts())
	return namesOnlyAPart(within) || spells(within, names) || spells(within, c.Sections) || spells(strings.Join(keyWords(within), " "), slices.Concat(names, c.Sections))
}

// namesOnlyAPart reports whether `within` says no more than what kind of place it is.
func namesOnlyAPart(within string) bool {
	return len(keyWords(confirming.ReplaceAllString(within, ""))) == 0
}

func (c control) fitOfSaid(said action.Naming) fit {
	if !c.liesWithin(said.Within) {
		return noFit
	}
	return c.fitOfOn(said.On)
}

// disagreement names the field of a Naming that plainly means something other than the control at its point,
// or returns "". elsewhere lists the controls on the screen that the Naming fits.
func disagreement(c control, said action.Naming, elsewhere []control) string {
	named := slices.Concat(c.Parts, c.Labels, c.Hints, []string{c.Group})
	if c.Presser != 0 { // A caption is no rival of what can be pressed.
		elsewhere = slices.DeleteFunc(slices.Clone(elsewhere), func(other control) bool { return other.Presser == 0 })
	}
	hasRival := func(is func(control) bool) bool {
		return slices.ContainsFunc(elsewhere, func(other control) bool { return !other.is(c) && is(other) })
	}
	showsWords := slices.ContainsFunc(c.Parts, func(part string) bool { return len(wordsIn(part)) > 0 }) && c.Role != action.CellRole
	switch {
	case c.fitOfOn(said.On) != noFit, spells(said.On, c.Record.texts()) && (!showsWords || c.Role == action.TextRole) && c.Role != action.ButtonRole && c.Role != action.LinkRole:
	case len(elsewhere) == 0 && (c.resembles(said.On) || badge.MatchString(c.name()) && c.name() != "OK" && !hasDigit(said.On)):
	case showsWords && (hasRival(func(other control) bool { return other.Role == c.Role }) || !echoes(said.On, slices.Concat(named, c.Sections[:min(1, len(c.Sections))]), named) && (c.Role != action.TextRole || len(elsewhere) > 0)):
		return "on"
	// A model names an icon or a bare field as it likes, but not as one beside it is called.
	case !showsWords && !echoes(said.On, named, named) && hasRival(func(other control) bool {
		return other.Role == c.Role && other.Record.ID == c.Record.ID && (c.Record.Sure || c.isEntry()) || c.Role == action.BlankRole || c.Role == action.BackdropRole
	}):
		return "on"
	}
	if c.liesWithin(said.Within) {
		return ""
	}
	var keys []string
	for _, p := range c.Record.Phrases {
		if !p.Common && !p.Pressable && !verb.MatchString(p.Text) {
			keys = append(keys, p.Text)
		}
	}
	namesOtherRow := c.Record.Sure && !c.InMenu && !echoes(said.Within, slices.Concat(c.Record.texts(), c.Sections, named), keys) &&
		!meansList.MatchString(said.Within)
	if namesOtherRow || hasRival(func(other control) bool { return other.Role == c.Role }) {
		return "within"
	}
	return ""
}
