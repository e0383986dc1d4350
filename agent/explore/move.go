package explore

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/overlay"
	"github.com/fovea-agent/fovea/overlay/match"
)

const (
	longestFlow = 12
	// scrollShare is how much of the screen's height a scroll moves, so that the screens overlap.
	scrollShare = 0.85
)

// moveKind is why a move is made.
type moveKind string

const (
	mainMove     moveKind = "main"
	badInputMove moveKind = "bad_input"
	probeMove    moveKind = "probe"
	scrollMove   moveKind = "scroll"
)

// move is one step to try from a place.
type move struct {
	from     *place
	name, do string
	kind     moveKind
	effect   action.Effect
	// target is set if the move is one click, which needs no model.
	target image.Rectangle
	// rank orders the moves, lowest first, so that each screen's best come before any screen's lesser.
	rank int
}

func (m *move) isIrreversible() bool { return m.effect == action.Irreversible }

func (m *move) needsModel() bool { return m.target.Empty() && m.kind != scrollMove }

func (m *move) flow(status Ending, reason string) Flow {
	return Flow{Name: m.name, Steps: append(m.from.steps(), m.do), Status: status, Reason: reason}
}

// propose adds the moves from one place, apart from those that its page has had already.
func (e *explorer) propose(moves []*move) {
	earlier := map[moveKind]int{}
	for _, m := range moves {
		isRepeat := slices.ContainsFunc(e.proposed, func(other *move) bool {
			return m.kind != scrollMove && strings.EqualFold(other.do, m.do) && other.from.url == m.from.url
		})
		if isRepeat || len(m.from.path()) >= longestFlow {
			continue
		}
		if m.rank = earlier[m.kind]; m.kind != mainMove {
			m.rank++
		}
		earlier[m.kind]++
		e.proposed, e.waiting = append(e.proposed, m), append(e.waiting, m)
	}
}

// nextMove returns the best waiting move that the budget allows, or why it allows none. Among
// equals, one that goes on in the open browser comes first.
func (e *explorer) nextMove() (*move, error) {
	detour := func(m *move) int {
		if e.visit != nil && e.visit.at == m.from {
			return 0
		}
		return 1
	}
	var refusal error
	for _, m := range slices.SortedStableFunc(slices.Values(e.waiting), func(a, b *move) int {
		return cmp.Or(a.rank-b.rank, detour(a)-detour(b))
	}) {
		calls := callsToExamine
		if m.needsModel() {
			calls += callsToAct
		}
		if refusal = e.budget.allow(calls); refusal == nil {
			return m, nil
		}
	}
	return nil, refusal
}

// script makes a move that is one click or one scroll, on the screen that shows.
func (m *move) script(frame *overlay.Frame) (engine.Decider, error) {
	if m.kind == scrollMove {
		return engine.Script(action.Scroll{Point: pointAt(frame.Size().Div(2)), DY: float64(frame.Size().Y) * scrollShare}), nil
	}
	// The target was chosen on another browser's screen, which may have shown something else.
	then, now, err := pixelsOf(m.from.picture, frame)
	if err != nil {
		return nil, err
	}
	middle := m.target.Min.Add(m.target.Max).Div(2)
	if !match.SameAround(then, now, middle, match.Regions{}) {
		return &engine.Handover{Reason: "the target looks different now"}, nil
	}
	return engine.Script(action.Click{Point: pointAt(middle), Button: "left", Count: 1, Effect: m.effect}), nil
}

func pointAt(p image.Point) action.Point { return action.Point{X: float64(p.X), Y: float64(p.Y)} }
