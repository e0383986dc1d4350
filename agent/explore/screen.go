package explore

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/agent/suite"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

const (
	longestName = 80
	longestLine = 400
	uniqueSlot  = "{{" + suite.UniqueName + "}}"
)

// leg is the way from one screen to the next, or the address of a first screen.
type leg struct {
	Start string        `json:"start,omitempty"`
	Steps []replay.Step `json:"steps,omitempty"`
	// Said words the steps for people, with the page's words. Told does for a model, with its own.
	Said []string `json:"said,omitempty"`
	Told []string `json:"told,omitempty"`
	// URL is where it ends.
	URL        string `json:"url"`
	IsBadInput bool   `json:"bad_input,omitempty"`
	// IsPartial means that one of its steps was refused, so that a replay lacks it.
	IsPartial bool `json:"partial,omitempty"`
}

// view is what a leg looked like in one browser. Pictures are kept encoded, as there are many.
type view struct {
	picture []byte
	// before is the screen of the last action, and gestures are that action's.
	before   []byte
	gestures []overlay.Gesture
	// passing is a message that came and went.
	passing []byte
	// It showed after that step of the run in runDir.
	runDir string
	step   int
}

// screen is a place that was reached, and the way to it. Only isSuspect and isBlocked change once it has a number.
type screen struct {
	leg
	view
	number  int
	section *section
	// parent is nil for a screen that an address opens.
	parent    *screen
	recording *replay.Recording
	// unique is what {{unique}} stood for in its picture.
	unique string
	// notes tell a model what fovea checked here, and sees are the expected words that showed.
	notes, sees []string
	// text is all that the page said, and successes are its messages that were no errors.
	text      string
	successes []string
	// isMinor means that a model need not see it. wrote means that its leg sent something to the site.
	isMinor, wrote       bool
	isSuspect, isBlocked bool
}

// path returns the screens from the first to s.
func (s *screen) path() []*screen {
	if s == nil {
		return nil
	}
	return append(s.parent.path(), s)
}

func (s *screen) steps() (steps []string) {
	for _, on := range s.path() {
		steps = append(steps, on.Said...)
	}
	return steps
}

// register gives a screen its number.
func (e *explorer) register(s *screen) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.screens = append(e.screens, s)
	s.number = len(e.screens)
}

func pictureOf(caption string, data []byte, gestures ...overlay.Gesture) []engine.Picture {
	frame, err := overlay.NewFrame(data)
	if err != nil {
		return nil // There is no such picture.
	}
	return []engine.Picture{{Caption: caption, Frame: frame, Gestures: gestures}}
}

func gesturesOf(step history.Step) []overlay.Gesture {
	var gestures []overlay.Gesture
	for _, act := range step.Acts {
		if act.Outcome == history.Performed && len(act.Path) > 0 {
			gestures = append(gestures, overlay.Gesture{Path: act.Path})
		}
	}
	return gestures
}

// uniqueValue matches a word that suite.NewUnique has made. An underscore parts words, as it does for a recording.
var uniqueValue = regexp.MustCompile(`(\b|_)u\d{8}(\b|_)`)

// unnamed puts {{unique}} in place of any of its values.
func unnamed(text string) string { return uniqueValue.ReplaceAllString(text, "${1}"+uniqueSlot+"${2}") }

func line(text string) string { return guard.Line(strings.TrimSpace(text), longestLine) }

// parse returns the empty URL for an address that is none.
func parse(address string) *url.URL {
	parsed, err := url.Parse(address)
	if err != nil {
		return &url.URL{}
	}
	return parsed
}

func hostOf(address string) string { return strings.ToLower(parse(address).Hostname()) }

// routeOf is an address without its origin.
func routeOf(address string) string {
	route := parse(address)
	route.Scheme, route.Host, route.User = "", "", nil
	return "/" + strings.TrimPrefix(route.String(), "/")
}
