package source

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/browser/slot"
	"github.com/fovea-agent/fovea/history"
)

var currency = regexp.MustCompile(`\p{Sc}`)

// OfPerson is OfText and OfTarget for a person. They have no task that tells their own words from the
// page's, so it takes more for a value to count as read, and only an id or a code counts where it cannot
// be read again.
func (s *Tracker) OfPerson(a action.Action, targets []action.Sighting) []history.Reading {
	s.isPerson = true
	defer func() { s.isPerson = false }()
	readings := s.OfText(a)
	text, _ := action.TextOf(a)
	if text = slot.Blank(text, " "); len(idsIn(text)) == 0 && !code.MatchString(text) {
		readings = slices.DeleteFunc(readings, func(r history.Reading) bool { return r.Name == "" })
	}
	for _, seen := range targets {
		readings = append(readings, s.OfTarget(seen)...)
	}
	return readings
}

// isGivenOut tells words that a page hands to its reader from those that it happens to show, as a search's hits do.
func isGivenOut(words string, at place.Source) bool {
	return code.MatchString(words) || at.Row == "" && (strings.HasSuffix(at.Before, ":") || strings.HasSuffix(at.Label, ":"))
}

// isPlainlyID tells an id from a price or a count, which the target of a whole card holds too.
func isPlainlyID(id string, at place.Source) bool {
	return isMarkedID(at) || len(id) > shortestRead && !currency.MatchString(at.Before+at.After)
}
