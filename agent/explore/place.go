package explore

import (
	"fmt"
	"image"
	"net/url"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
	"github.com/fovea-agent/fovea/overlay/match"
)

// earlierScreens is how many screens of a flow are shown beside its last.
const earlierScreens = 3

// place is a screen, and the way to it.
type place struct {
	// move led here, and recording repeats it. The start page has neither.
	move      *move
	recording *replay.Recording
	// gestures are those of the move that were made on the screen before it.
	gestures []overlay.Gesture

	url      string
	picture  []byte
	surveyed bool
	// twin is a surveyed place that looks just the same, or nil.
	twin *place
	// check is nil unless the move worked.
	check *check
	// faulty means that a finding was made here.
	faulty bool
	// refused means that the move's submit failed, which fails a step of a test.
	refused bool
}

func (p *place) worked() bool {
	return p.move != nil && p.move.kind != scrollMove && p.check != nil && !p.faulty
}

// check is a statement that shows that a move worked.
type check struct {
	statement string
	evidence  []image.Rectangle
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

// path returns the places from the one after the start page to p.
func (p *place) path() []*place {
	if p.move == nil {
		return nil
	}
	return append(p.move.from.path(), p)
}

func (p *place) steps() []string {
	var steps []string
	for _, on := range p.path() {
		steps = append(steps, on.move.do)
	}
	return steps
}

// describePath tells a model how the place was reached.
func (p *place) describePath() string {
	if p.move == nil {
		return "This is the start page. No step has been taken.\n"
	}
	var text strings.Builder
	for i, step := range p.steps() {
		fmt.Fprintf(&text, "%d. %s\n", i+1, step)
	}
	return "Steps from the start page:\n" + text.String()
}

// pictures are the last screens on the way to the place.
func (p *place) pictures() ([]engine.Picture, error) {
	var pictures []engine.Picture
	path := p.path()
	for i := max(0, len(path)-earlierScreens); i < len(path); i++ {
		frame, err := overlay.NewFrame(path[i].move.from.picture)
		if err != nil {
			return nil, err
		}
		caption := fmt.Sprintf("The screen before step %d, with rings drawn where it acted:", i+1)
		pictures = append(pictures, engine.Picture{Caption: caption, Frame: frame, Gestures: path[i].gestures})
	}
	return pictures, nil
}

// twinOf returns a surveyed place that looks just like p, or nil. What came of entering something
// is always news, and so is whatever a notice or a passing message tells.
func (e *explorer) twinOf(p *place, arrival taskRun) *place {
	if p.move == nil || p.move.needsModel() || (p.move.kind != scrollMove && !arrival.silent()) {
		return nil
	}
	for _, other := range slices.Concat([]*place{p.move.from}, e.places) {
		if other.surveyed && other.url == p.url && other.looksLike(arrival.screen.Frame) {
			return other
		}
	}
	return nil
}

func (p *place) looksLike(frame *overlay.Frame) bool {
	then, now, err := pixelsOf(p.picture, frame)
	return err == nil && match.OnlyCaret(then, now)
}

// pixelsOf decodes a stored picture and a frame, to compare them.
func pixelsOf(stored []byte, frame *overlay.Frame) (then, now *image.YCbCr, err error) {
	old, err := overlay.NewFrame(stored)
	if err != nil {
		return nil, nil, err
	}
	if then, err = old.Pixels(); err != nil {
		return nil, nil, err
	}
	now, err = frame.Pixels()
	return then, now, err
}

// parse returns the empty URL for an address that is none.
func parse(address string) *url.URL {
	parsed, err := url.Parse(address)
	if err != nil {
		return &url.URL{}
	}
	return parsed
}

func hostOf(address string) string { return strings.ToLower(parse(address).Hostname()) }
