package explore

import (
	"image"
	"mime"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/history"
)

// candidate is a fault that has shown once.
type candidate struct {
	kind  Kind
	title string
	// box is where it shows on the screen. One that the browser reported may have none.
	box image.Rectangle
	// section is the first part of the page's path, for one that a model saw.
	section string
	// step is the one in which the browser reported it, or nil if a model saw it.
	step *history.Step
}

func (s candidate) isVisible() bool { return s.step == nil }

// repeats reports whether two candidates are of one fault. Pages of one section tend to share a
// layout, and so its faults.
func (s candidate) repeats(other candidate) bool {
	if s.kind != other.kind || s.isVisible() != other.isVisible() {
		return false
	}
	shared := area(s.box.Intersect(other.box))
	return s.title == other.title || (s.isVisible() && s.section == other.section && 2*shared > min(area(s.box), area(other.box)))
}

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }

// candidates joins what the browser reported on the way to a place with what a model saw there.
// Each fault comes once, and none that is settled.
func (e *explorer) candidates(p *place, arrival taskRun, seen []candidate) []candidate {
	reported := e.problems(p, arrival)
	all := slices.Clone(reported)
	for _, s := range seen {
		s.section, _, _ = strings.Cut(strings.TrimPrefix(parse(p.url).Path, "/"), "/")
		explains := func(r candidate) bool { return r.explains(s) }
		switch cause := slices.IndexFunc(reported, explains); {
		case cause < 0 && !e.rulesOut(s.kind, p, arrival):
			all = append(all, s)
		case cause >= 0 && !slices.ContainsFunc(reported[cause+1:], explains):
			all[cause].box = s.box // Of several causes, none is known to be the one at this place.
		}
	}
	var fresh []candidate
	for _, s := range all {
		if !slices.ContainsFunc(e.settled, s.repeats) && !slices.ContainsFunc(fresh, s.repeats) {
			fresh = append(fresh, s)
		}
	}
	return fresh
}

// rulesOut reports whether the browser knows better than a model that saw such a fault.
func (e *explorer) rulesOut(kind Kind, p *place, arrival taskRun) bool {
	blocked := len(e.blockedOn(arrival)) > 0
	switch kind {
	case DeadControl:
		return blocked || p.move == nil || p.url != p.move.from.url || len(arrival.screen.Crops) > 0
	case BrokenPicture:
		return blocked
	default:
		return false
	}
}

// explains reports whether what the browser reported is the cause of what a model saw.
func (s candidate) explains(seen candidate) bool {
	switch seen.kind {
	case BrokenPicture:
		return s.kind == BrokenPicture
	case ErrorPage:
		return s.kind == BrokenLink || s.kind == FailedRequest
	case DeadControl:
		return s.kind == Exception || s.kind == FailedRequest
	default:
		return false
	}
}

// problems returns the faults of the site's own host that the browser reported on a taskRun.
func (e *explorer) problems(p *place, arrival taskRun) []candidate {
	badInput := p.move != nil && p.move.kind == badInputMove
	var found []candidate
	for _, step := range arrival.steps {
		for _, problem := range step.Problems {
			if problem.URL != "" && hostOf(problem.URL) != hostOf(e.config.URL) {
				continue
			}
			if kind, title := classify(problem, p.url, badInput); kind != "" {
				found = append(found, candidate{kind: kind, title: line(title), step: &step})
			}
		}
	}
	// A script may have failed for want of what fovea kept from it.
	if len(e.blockedOn(arrival)) > 0 {
		found = slices.DeleteFunc(found, func(s candidate) bool { return s.kind == Exception || s.kind == ConsoleError })
	}
	// Sites log the exceptions and failures that are reported by themselves.
	if slices.ContainsFunc(found, func(s candidate) bool { return s.kind == Exception || s.kind == FailedRequest }) {
		found = slices.DeleteFunc(found, func(s candidate) bool { return s.kind == ConsoleError })
	}
	return found
}

// classify returns the kind of fault that a problem on a page is, or "" if it is none.
func classify(problem history.Problem, page string, badInput bool) (kind Kind, title string) {
	message, status := problem.Text, problem.Status
	switch {
	case problem.Kind == "exception":
		return Exception, message
	case problem.Kind == "console" && !badInput:
		return ConsoleError, message
	case problem.Kind != "request", status == 0 && problem.NetError == "", problem.NetError == "ERR_ABORTED":
		return "", ""
	}
	asked := parse(problem.URL).Path
	title = asked + ": " + message
	isRefusal := status >= http.StatusBadRequest && status < http.StatusInternalServerError
	isMissing := status == http.StatusNotFound || status == http.StatusGone
	switch {
	case strings.HasPrefix(path.Base(asked), "favicon."), isRefusal && !isMissing && status != http.StatusMethodNotAllowed:
		return "", ""
	case strings.HasPrefix(mime.TypeByExtension(path.Ext(asked)), "image/"):
		return BrokenPicture, title
	case isRefusal && badInput:
		return "", ""
	case isMissing && asked == parse(page).Path:
		return BrokenLink, title
	}
	return FailedRequest, title
}

// blockedOn returns why requests of a taskRun were kept from other hosts.
func (e *explorer) blockedOn(arrival taskRun) []error {
	var reasons []error
	for _, step := range arrival.steps {
		for _, problem := range step.Problems {
			if host := hostOf(problem.URL); problem.Kind == "request" && host != "" && e.hosts.CheckHost(host) != nil {
				reasons = append(reasons, e.hosts.CheckHost(host))
			}
		}
	}
	return reasons
}

// warnOfBlocked tells the person that the site is explored without some of its parts.
func (e *explorer) warnOfBlocked(arrival taskRun) {
	for _, reason := range e.blockedOn(arrival) {
		e.config.OnWarning(reason.Error())
	}
}
