package explore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/slot"
)

const (
	mostPictures = 18
	mostRoutes   = 30
	// mostGlances is how many sections like others one survey is shown.
	mostGlances = 3
	// mostRecalled is how many of a section's earlier flows are told step by step.
	mostRecalled = 8
)

// brief is what a survey is given. It holds only what a model or the user has written, addresses and notices, and so no text of a page.
type brief struct {
	strings.Builder
	pictures []engine.Picture
	// sections are those whose first screen it shows.
	sections []*section
}

func (b *brief) say(format string, args ...any) { fmt.Fprintf(b, format+"\n", args...) }

func (b *brief) show(s *screen) {
	for _, picture := range pictureOf(fmt.Sprintf("Screen %d:", s.number), s.picture) {
		picture.IsPointable = true
		b.pictures = append(b.pictures, picture)
	}
	b.pictures = append(b.pictures, pictureOf(fmt.Sprintf("What came and went just before screen %d:", s.number), s.passing)...)
}

// brief needs the explorer's lock.
func (w *worker) brief(plan *section, request string) *brief {
	b := &brief{}
	w.briefOnRules(b)
	shown := toShow(w.unjudged)
	if len(w.unjudged) > 0 {
		b.say("\nFlows to judge:")
	}
	for _, f := range w.unjudged {
		b.tell(f)
	}
	for _, s := range shown {
		b.show(s)
	}
	w.briefOnGlances(b, plan)
	if plan == nil {
		b.say("\nThere is no section to plan, and the last picture belongs to no flow.")
		if at := w.visit.at; at != nil && at.section != nil && at == at.section.entry {
			b.say("It is screen %d.", at.number)
			b.sections = append(b.sections, at.section)
		}
		return b
	}
	b.sections = append(b.sections, plan)
	b.say("\nThe section to plan begins at screen %d, which is the last picture. %s", plan.entry.number, request)
	if others := w.routesBeside(plan); len(others) > 0 {
		b.say("These pages get requests of their own, so plan nothing for them: %s", strings.Join(others, " "))
	}
	if plan.Notes != "" {
		b.say("Your notes on it: %s", plan.Notes)
	}
	if len(plan.Untried) > 0 {
		b.say("Not tried yet: %s", strings.Join(plan.Untried, "; "))
	}
	earlier := slices.DeleteFunc(slices.Clone(plan.flows), func(f *flow) bool { return !f.isJudged })
	old, recent := earlier[:max(0, len(earlier)-mostRecalled)], earlier[max(0, len(earlier)-mostRecalled):]
	tried := slices.Clone(plan.Tried)
	for _, f := range old {
		tried = append(tried, f.name)
	}
	if len(tried) > 0 {
		b.say("Tried already: %s", strings.Join(tried, "; "))
	}
	if len(recent) > 0 {
		b.say("Its flows that have been judged:")
	}
	// A section that comes up again needs the pictures of the forms and menus that were left open.
	isResumed := !slices.ContainsFunc(w.unjudged, func(f *flow) bool { return f.from.section == plan })
	for i, f := range recent {
		if b.tell(f); isResumed && i >= len(recent)-mostFlows && len(f.screens) > 0 && (f.kind != changeFlow || f.stopped != "") && len(b.pictures) < mostPictures+mostGlances {
			b.show(f.end())
		}
	}
	return b
}

// routesBeside returns the addresses of the other sections that are like no earlier one.
func (e *explorer) routesBeside(plan *section) (routes []string) {
	for _, s := range e.sections {
		route := guard.Line(routeOf(s.entry.URL), longestName)
		if s.like == nil && s.entry.URL != plan.entry.URL && !slices.Contains(routes, route) && len(routes) < mostRoutes {
			routes = append(routes, route)
		}
	}
	return routes
}

func (e *explorer) briefOnRules(b *brief) {
	if e.config.Task != "" {
		b.say("The user's focus, where to look hardest: %s", e.config.Task)
	}
	if e.config.Hint != "" {
		b.say("The user's notes on the site: %s", e.config.Hint)
	}
	if names := e.secrets.Names(); len(names) > 0 && e.login == nil {
		b.say("Secrets, for logging in. Type them exactly so: %s", slot.List(names))
	}
	if e.config.Yes {
		b.say("Irreversible steps are allowed.")
	} else {
		b.say("Irreversible steps are not allowed, nor is any click on Delete: a flow stops before them.")
	}
	for _, s := range e.suspects {
		if s.needsModel() && (s.isOpen() || s.standing == confirmed) {
			b.say("Known (%s): %s", s.Kind, s.Title)
		}
	}
}

// briefOnGlances adds sections that may never get a request of their own, since they are like another.
func (e *explorer) briefOnGlances(b *brief, plan *section) {
	for _, s := range e.sections {
		if s.like != nil && s != plan && !s.isSeen && (s.like == plan || s.like.isSeen) && len(b.sections) < mostGlances && len(b.pictures) < mostPictures {
			b.say("Screen %d is another page of the menu, at %s. Look it over for faults.", s.entry.number, guard.Line(routeOf(s.entry.URL), longestName))
			b.show(s.entry)
			b.sections = append(b.sections, s)
		}
	}
}

func (b *brief) tell(f *flow) {
	b.say("Flow %d, %q (%s), from screen %d:", f.number, f.name, string(f.kind), f.from.number)
	for _, s := range f.screens {
		b.say("  %s => screen %d at %s. %s", strings.Join(s.Told, "; "), s.number, guard.Line(routeOf(s.URL), longestName), strings.Join(s.notes, " "))
	}
	if f.stopped != "" {
		b.say("  It stopped there: %s.", f.toldStop)
	}
}

// toShow returns the screens of some flows. Of too many, the early ones of the longest flow are left out.
func toShow(flows []*flow) []*screen {
	var each [][]*screen
	total := 0
	for _, f := range flows {
		screens := slices.DeleteFunc(slices.Clone(f.screens), func(s *screen) bool { return s.isMinor })
		each, total = append(each, screens), total+len(screens)
	}
	for ; total > mostPictures; total-- {
		longest := 0
		for i := range each {
			if len(each[i]) > len(each[longest]) {
				longest = i
			}
		}
		each[longest] = each[longest][1:]
	}
	return slices.Concat(each...)
}
