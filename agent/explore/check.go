package explore

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/fact"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/history"
)

// shortestValue is the length from which a text does not show by chance.
const shortestValue = 4

// check looks at the page's text after a move, with no model. A model is told only whether its own words show.
// It reports whether there is something to see.
func (r *runner) check(ctx context.Context, m move, step history.Step) bool {
	v := r.visit
	text := v.vars.Fill(m.Text)
	switch m.Do {
	case typeVerb:
		if len(text) >= shortestValue && !r.secrets.Uses(text) && step.Acts[0].Password == "" {
			r.typed = append(r.typed, m)
		}
	case searchVerb:
		if place.Contains(r.before.Text, text) && !place.Contains(v.Browser().PageText(ctx).Text, text) {
			r.sight(sighting{
				Kind: WrongBehaviour, Title: fmt.Sprintf("A search for %q finds nothing, though the page showed it", m.Text),
				Question: fmt.Sprintf("Does the search for %q find the records that it should?", m.Text),
			})
		}
	case reloadVerb:
		r.checkStored(v.Browser().PageText(ctx))
	case clickVerb:
		return r.checkReaction(ctx, m, step)
	}
	return false
}

func (r *runner) sight(seen sighting) {
	r.sightings = append(r.sightings, seen)
	r.reached.notes = append(r.reached.notes, "Known, from the page's text: "+seen.Title+".")
}

// checkStored compares what was typed with the page before and after a reload.
func (r *runner) checkStored(after browser.PageText) {
	shows := func(page browser.PageText, text string) bool {
		return place.Contains(page.Text+"\n"+strings.Join(page.Values, "\n"), text)
	}
	var lost, missing []string
	for _, m := range r.typed {
		switch text := r.visit.vars.Fill(m.Text); {
		case shows(after, text):
		case shows(r.before, text):
			lost = append(lost, fmt.Sprintf("%q in %q", line(m.Text), m.On))
		default:
			missing = append(missing, fmt.Sprintf("%q", line(m.Text)))
		}
	}
	r.typed = nil
	// A reload that leads to another view, or closes a form, hides values without losing them.
	isSameView := after.Address == r.before.Address && slices.Equal(after.Headings, r.before.Headings)
	if list := strings.Join(lost, ", "); len(lost) > 0 && isSameView && r.flow.kind == changeFlow {
		r.sight(sighting{Kind: WrongBehaviour, Title: line("Gone after a reload: " + list), Question: line("Has the site stored " + list + "?")})
	} else if len(lost) > 0 {
		r.reached.notes = append(r.reached.notes, "Showed before the reload, and not after it: "+list+".")
	}
	if len(missing) > 0 {
		r.reached.notes = append(r.reached.notes, "Typed, and nowhere on this page: "+strings.Join(missing, ", ")+".")
	}
}

// checkReaction reports whether a click has changed no text and caused nothing.
func (r *runner) checkReaction(ctx context.Context, m move, step history.Step) bool {
	act, now := step.Acts[0], r.visit.Screen()
	came := act.Caused
	if len(act.Targets) == 0 || came != (action.Consequences{Changed: came.Changed}) || len(now.Events)+len(now.Crops) > 0 {
		return false
	}
	role := act.Targets[0].Target.Role
	if !slices.Contains([]action.Role{action.ButtonRole, action.LinkRole, action.TabRole, action.MenuItemRole, action.TextRole, action.IconRole}, role) {
		return false
	}
	if after := r.visit.Browser().PageText(ctx); after.Text != r.before.Text || !slices.Equal(after.Values, r.before.Values) {
		return false
	}
	if came.Changed || role != action.ButtonRole || r.reached.IsBadInput {
		r.reached.notes = append(r.reached.notes, "The last click changed no text and stored nothing.")
		return true
	}
	r.sight(sighting{Kind: DeadControl, Title: "Nothing happens on: " + m.String(), Question: "Does the site react as it should to: " + m.String() + "?", Box: act.Targets[0].Box.Rect()})
	return true
}

// checkWords makes a see or an absent.
func (r *runner) checkWords(m move, scene fact.Scene) {
	s, text := r.reached, r.visit.vars.Fill(m.Text)
	answer := "does NOT show"
	if scene.Says(text) {
		answer = "shows"
		if m.Do == seeVerb {
			s.sees = append(s.sees, m.Text)
		}
	} else if slices.ContainsFunc(scene.Page.Lines, func(l place.Line) bool { return place.Contains(l.Text, text) }) {
		answer = "shows only as a field's value"
	}
	s.notes = append(s.notes, fmt.Sprintf("%s: it %s.", m, answer))
}

// textOf is what a page says, without the values of its fields.
func textOf(scene fact.Scene) string {
	var lines []string
	for _, l := range scene.Page.Lines {
		if !l.IsInput() {
			lines = append(lines, l.Text)
		}
	}
	return strings.Join(lines, " ")
}

var (
	tellsSuccess = regexp.MustCompile(`(?i)\b(?:saved|created|updated|added|sent|submitted|placed|success\w*|thanks?)\b`)
	tellsDoubt   = regexp.MustCompile(`(?i)\b(?:not|cannot|unable|fail\w*|error|wrong|offline|retry\w*|again)\b|n['’]t\b|(?:…|\.\.\.)$`)
)

// successesOf returns the messages that have come up and say that something is done. There are none beside an error.
func successesOf(scene fact.Scene) (messages []string) {
	for _, m := range scene.Messages {
		isDoubt := tellsDoubt.MatchString(m.Text)
		if m.IsError || isDoubt && !strings.HasSuffix(m.Text, "…") && !strings.HasSuffix(m.Text, "...") {
			return nil
		}
		if !isDoubt && (m.Floats || tellsSuccess.MatchString(m.Text)) {
			messages = append(messages, digits.ReplaceAllString(unnamed(m.Text), "#"))
		}
	}
	return messages
}
