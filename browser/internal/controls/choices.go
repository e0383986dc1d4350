package controls

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// choicesLimit bounds, in bytes, a list of choices in an event or a refusal.
const choicesLimit = 2000

// choice is one option of a list, or one button of a radio group.
type choice struct {
	ID    int    `json:"id"`
	Label string `json:"label"`
	// Aliases are what else it may be called, such as the first of its lines.
	Aliases  []string `json:"aliases"`
	Disabled bool     `json:"disabled"`
	Chosen   bool     `json:"chosen"`
}

// labelled returns the choices with exactly that label or, failing that, with it in another case, as an
// alias or, for a user's data, spaced otherwise.
func (p performer) labelled(choices []choice, label string) []choice {
	label = strings.Join(strings.Fields(label), " ")
	isLike := func(text string) bool { return strings.EqualFold(text, label) }
	for _, fits := range []func(choice) bool{
		func(c choice) bool { return c.Label == label },
		func(c choice) bool { return isLike(c.Label) },
		func(c choice) bool { return slices.ContainsFunc(c.Aliases, isLike) },
		func(c choice) bool { return p.isData && strings.EqualFold(unspaced(c.Label), unspaced(label)) },
	} {
		if found := slices.DeleteFunc(slices.Clone(choices), func(c choice) bool { return !fits(c) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

// nearMatch returns the one choice that a model's label plainly means: it differs only in marks and spaces, or the
// label is a whole part of it, as "USD" is of "USD - US Dollar". A user's data has no near match.
func (p performer) nearMatch(choices []choice, label string) (choice, bool) {
	if p.isData || len(p.labelled(choices, label)) > 0 {
		return choice{}, false
	}
	return plainMatch(choices, label)
}

var (
	// labelBreak parts a label, as in "Level 2: Objective data" or "Pacific Time (UTC-8)".
	labelBreak = regexp.MustCompile(`\s[-–—|·]\s|:\s|\s\(|\)$`)
	// labelWord keeps the signs that tell "C" from "C++", "1.5" from "15", and "-5" from "5".
	labelWord = regexp.MustCompile(`-?\pN+(?:[.,/:-]\pN+)*|[\pL\pM]+|[+#%<>=≤≥\p{Sc}]`)
)

func plainMatch(choices []choice, label string) (choice, bool) {
	bare := func(text string) string {
		return unspaced(strings.Join(labelWord.FindAllString(strings.ToLower(text), -1), " "))
	}
	want := bare(label)
	is := func(text string) bool { return want != "" && bare(text) == want }
	for _, fits := range []func(choice) bool{
		func(c choice) bool { return is(c.Label) },
		func(c choice) bool { return slices.ContainsFunc(labelBreak.Split(c.Label, -1), is) },
	} {
		if found := slices.DeleteFunc(slices.Clone(choices), func(c choice) bool { return !fits(c) }); len(found) > 0 {
			return found[0], len(found) == 1 && !found[0].Disabled
		}
	}
	return choice{}, false
}

func (p performer) tellNearMatch(label string, chosen choice) {
	p.window.Notify(event.Event{Kind: event.NearMatch, Subject: p.window.Quote(label, 100), Value: p.window.Quote(chosen.Label, 200)})
}

// gap is a space that parts no two digits, or a hyphen within a word.
var gap = regexp.MustCompile(`(\D) | (\D)|(\pL\pL)-(\pL\pL)`)

// unspaced makes one label of "Full time", "Full-time" and "Fulltime", but not of "1 1/2" and "11/2".
func unspaced(label string) string { return gap.ReplaceAllString(label, "$1$2$3$4") }

// pick returns the one choice that a label names.
func (p performer) pick(choices []choice, label string) (choice, error) {
	switch found := p.labelled(choices, label); {
	case len(found) == 0:
		return choice{}, page.Refuse("nothing was chosen: no option is labelled %q. The choices, nearest first: %s",
			p.window.Quote(label, 100), p.listChoices(nearestFirst(choices, label)))
	case len(found) > 1:
		return choice{}, page.Refuse("nothing was chosen: %d options have that label: %s. Reach the right one by clicks or arrow keys",
			len(found), p.listChoices(found))
	case found[0].Disabled:
		return choice{}, page.Refuse("nothing was chosen: the option %q is disabled", p.window.Quote(label, 100))
	default:
		return found[0], nil
	}
}

// nearestFirst puts first the labels that hold the wanted one, then those that are spelled most like it.
func nearestFirst(choices []choice, wanted string) []choice {
	const compared = 100
	fold := func(label string) string { return strings.ToLower(label[:min(len(label), compared)]) }
	wanted = fold(strings.TrimSpace(wanted))
	distance := map[string]int{}
	for _, c := range choices {
		distance[c.Label] = levenshtein.ComputeDistance(fold(c.Label), wanted)
		if !strings.Contains(fold(c.Label), wanted) {
			distance[c.Label] += compared
		}
	}
	return slices.SortedStableFunc(slices.Values(choices), func(c, d choice) int { return cmp.Compare(distance[c.Label], distance[d.Label]) })
}

func (c *Controls) listChoices(choices []choice) string {
	var list []string
	size := 0
	for i, option := range choices {
		item := `"` + c.window.Quote(option.Label, 200) + `"`
		if option.Disabled {
			item += " (disabled)"
		}
		size += len(item) + len(", ")
		if size > choicesLimit {
			list = append(list, fmt.Sprintf("and %d more (a label that misses shows those nearest to it)", len(choices)-i))
			break
		}
		list = append(list, item)
	}
	return cmp.Or(strings.Join(list, ", "), "none")
}
