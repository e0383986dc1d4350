package fact

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/browser/slot"
)

// values are a claim's variables, by the part that they play in it.
type values struct {
	// named are those that the statement speaks of, and unseen those of them that the model knew only by name.
	named, unseen []string
	// own has the named by their names, and read the unseen.
	own, read, all action.Variables
	// literal are the claim's words for a figure that the statement spells out, and that an unseen value only happens to be.
	literal []string
}

func valuesOf(c Claim) values {
	v := values{own: action.Variables{}, read: action.Variables{}, all: c.Variables}
	for _, name := range slices.Concat(c.Names, slot.Names(c.Statement)) {
		value := c.Variables.Fill(c.Variables[name])
		if _, isKnown := v.own[name]; isKnown || value == "" {
			continue
		}
		v.own[name], v.named = c.Variables[name], append(v.named, value)
		if !strings.Contains(c.Statement, slot.Of(name)) {
			continue
		}
		v.read[name], v.unseen = value, append(v.unseen, value)
		for _, words := range c.Words {
			if words != value && place.Contains(words, value) && place.Contains(c.Statement, value) {
				v.literal = append(v.literal, words)
			}
		}
	}
	return v
}

func (c Claim) filled() Claim {
	each := func(texts []string) (filled []string) {
		for _, text := range texts {
			filled = append(filled, c.Variables.Fill(text))
		}
		return filled
	}
	c.Statement, c.Words, c.Absent = c.Variables.Fill(c.Statement), each(c.Words), each(c.Absent)
	return c
}

// name puts slots in a text. The statement's own come first, since another variable may have the same value
// only in this test. One that was read is followed however short it is, and an id also within a word.
func (v values) name(text string) string {
	text = v.all.Name(v.own.Name(text))
	for _, name := range slices.Sorted(maps.Keys(v.read)) {
		if !slices.ContainsFunc(v.literal, func(words string) bool { return place.Contains(text, words) }) {
			text = place.Replace(text, v.read[name], slot.Of(name))
		}
		if figures.FindString(v.read[name]) == v.read[name] { // One item, two items.
			text = regexp.MustCompile(regexp.QuoteMeta(slot.Of(name))+` [a-z]+`).ReplaceAllStringFunc(text, place.AnyCountOf)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(v.all)) {
		if id := v.all[name]; place.Matches(place.AnyID, id) && place.SharesID(id, id) {
			text = strings.ReplaceAll(text, id, slot.Of(name))
		}
	}
	return text
}
