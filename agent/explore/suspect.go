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

// mostLooks is how often a suspect that keeps coming up is looked at again.
const mostLooks = 3

// sighting is what is said of a fault.
type sighting struct {
	Kind  Kind   `json:"kind"`
	Title string `json:"title"`
	// Question has a model check it without being told the answer. It is empty for what the browser or a probe reports,
	// whose Title holds the page's words.
	Question string          `json:"question,omitempty"`
	Box      image.Rectangle `json:"box,omitzero"`
	// Probe is the one that found it, if any.
	Probe probeKind `json:"probe,omitempty"`
}

func (s sighting) needsModel() bool { return s.Question != "" }

// standing is how far a suspect has come.
type standing int

const (
	waiting standing = iota
	underReview
	confirmed
	unconfirmed
	// repeated is a fault that another suspect stands for.
	repeated
	gone
)

// suspect is a fault that has shown on a screen. It is under the explorer's lock, unless it is underReview.
type suspect struct {
	sighting
	screen   *screen
	standing standing
	// isOld means that an earlier run found it.
	isOld   bool
	finding Finding
}

func (s *suspect) isOpen() bool { return s.standing == waiting || s.standing == underReview }

// repeats reports whether two suspects are of one fault.
func (s *suspect) repeats(other *suspect) bool {
	if s.Kind != other.Kind || s.needsModel() != other.needsModel() {
		return false
	}
	return strings.EqualFold(unnamed(s.Title), unnamed(other.Title)) || s.needsModel() && s.screen == other.screen && (other.Box.Empty() || s.Box.Overlaps(other.Box))
}

// explains reports whether what the browser reported is the cause of what a model saw.
func (s *suspect) explains(seen *suspect) bool {
	if s.needsModel() || !seen.needsModel() || s.screen != seen.screen {
		return false
	}
	switch seen.Kind {
	case BrokenPicture:
		return s.Kind == BrokenPicture
	case ErrorPage:
		return s.Kind == BrokenLink || s.Kind == FailedRequest
	case DeadControl:
		return s.Kind == Exception || s.Kind == FailedRequest
	default:
		return false
	}
}

// suspectLocked lines a fault up for a second look, unless it is known or has had its looks.
func (e *explorer) suspectLocked(at *screen, seen sighting) {
	s, looks := &suspect{sighting: seen, screen: at}, 0
	if at.isBlocked && (s.Kind == DeadControl || s.Kind == BrokenPicture && s.needsModel()) {
		return
	}
	at.isSuspect = at.isSuspect || s.needsModel() || s.Kind == Exception || s.Kind == BrokenLink
	for _, other := range e.suspects {
		switch {
		case other.explains(s):
			return
		case !s.repeats(other), other.standing == gone:
		case other.standing != unconfirmed, other.screen == at && s.needsModel():
			return
		default:
			looks++
		}
	}
	if looks < mostLooks {
		e.suspects = append(e.suspects, s)
	}
}

// noteProblems makes suspects of what the browser reported on the way to a screen.
func (e *explorer) noteProblems(at *screen, steps []history.Step) {
	found, blocked := e.problems(at, steps)
	for _, reason := range blocked {
		e.config.OnWarning(reason.Error())
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	at.isBlocked = at.isBlocked || len(blocked) > 0
	for _, seen := range found {
		// A script may have failed for want of what fovea kept from it.
		if len(blocked) == 0 || seen.Kind != Exception && seen.Kind != ConsoleError {
			e.suspectLocked(at, seen)
		} else if s := (&suspect{sighting: seen, screen: at, standing: unconfirmed}); !slices.ContainsFunc(e.suspects, s.repeats) {
			s.finding = e.findingOf(s, "It may be due to a blocked host: "+blocked[0].Error())
			e.suspects = append(e.suspects, s)
		}
	}
}

// problems returns the faults of the site's own host in some steps, and why requests to other hosts were blocked.
func (e *explorer) problems(at *screen, steps []history.Step) (found []sighting, blocked []error) {
	for _, step := range steps {
		for _, problem := range step.Problems {
			host := hostOf(problem.URL)
			if err := e.hosts.CheckHost(host); problem.Kind == "request" && host != "" && err != nil {
				blocked = append(blocked, err)
			}
			if kind, title := classify(problem, at.URL, at.IsBadInput); kind != "" && (problem.URL == "" || host == hostOf(e.config.URL)) {
				found = append(found, sighting{Kind: kind, Title: line(title)})
			}
		}
	}
	// Sites log the exceptions and failures that are reported by themselves.
	if slices.ContainsFunc(found, func(s sighting) bool { return s.Kind == Exception || s.Kind == FailedRequest }) {
		found = slices.DeleteFunc(found, func(s sighting) bool { return s.Kind == ConsoleError })
	}
	return found, blocked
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
