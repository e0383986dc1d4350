package explore

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"image"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/place"
)

// Bounds on what is kept of a survey.
const (
	mostFlows    = 6
	mostMoves    = 40
	mostFaults   = 8
	mostUntried  = 12
	longestNotes = 2000
)

var (
	//go:embed prompts/survey.txt
	surveyPrompt string
	//go:embed prompts/faults.txt
	faultsPrompt string
	//go:embed prompts/survey.json
	surveySchema json.RawMessage
)

// surveyReply follows prompts/survey.json.
type surveyReply struct {
	Observed string `json:"observed"`
	Faults   []struct {
		Screen   int       `json:"screen"`
		Kind     Kind      `json:"kind"`
		Title    string    `json:"title"`
		Question string    `json:"question"`
		Box      []float64 `json:"box"`
	} `json:"faults"`
	Results []struct {
		Flow   int    `json:"flow"`
		Worked bool   `json:"worked"`
		Proof  string `json:"proof"`
	} `json:"results"`
	Notes    string `json:"notes"`
	Relevant bool   `json:"relevant"`
	Flows    []struct {
		Name  string   `json:"name"`
		From  int      `json:"from"`
		Kind  flowKind `json:"kind"`
		Steps []move   `json:"steps"`
	} `json:"flows"`
	Untried []string `json:"untried"`
}

// survey is one model call, which judges the flows that were just run and plans the next for a section.
// The open browser must show that section. Without one, it only judges.
func (w *worker) survey(ctx context.Context, plan *section, request string) (flows []*flow, err error) {
	w.mu.Lock()
	b := w.brief(plan, request)
	kept := w.reviewsDue()
	w.mu.Unlock()
	answered, err := w.ask(ctx, "Survey the screens", kept, engine.Query{
		Instructions: surveyPrompt + "\n" + faultsPrompt, Text: b.String(), Pictures: b.pictures, Name: "survey", Schema: surveySchema,
		Read: func(text []byte, locate engine.Locate) (string, bool) {
			var reply surveyReply
			if json.Unmarshal(text, &reply) != nil || reply.Observed == "" {
				return "", false
			}
			w.mu.Lock()
			defer w.mu.Unlock()
			w.takeFaults(reply, w.visit.at, locate)
			w.takeResults(reply)
			for _, s := range b.sections {
				s.isSeen = true
			}
			if w.hasSurveyed = true; plan != nil {
				flows = w.takePlan(reply, plan, locate)
			}
			return reply.Observed, true
		},
	})
	w.mu.Lock()
	defer w.mu.Unlock()
	if !answered && err == nil && plan != nil {
		plan.isSpent = true
		w.config.OnWarning("the model gave no usable answer about " + plan.name)
	}
	for _, f := range w.unjudged {
		f.isJudged = true
	}
	w.unjudged = nil
	return flows, err
}

func (e *explorer) screenNumbered(number int) *screen {
	if number < 1 || number > len(e.screens) {
		return nil
	}
	return e.screens[number-1]
}

func (w *worker) takeFaults(reply surveyReply, current *screen, locate engine.Locate) {
	for _, fault := range reply.Faults[:min(len(reply.Faults), mostFaults)] {
		seen := sighting{Kind: fault.Kind, Title: line(fault.Title), Question: cmp.Or(line(fault.Question), "Is the outlined place in order?")}
		if box := fault.Box; len(box) == 4 {
			seen.Box = locate(action.Box{X: box[0], Y: box[1], W: box[2], H: box[3]})
		}
		if at := cmp.Or(w.screenNumbered(fault.Screen), current); at != nil && slices.Contains(visibleKinds, seen.Kind) && seen.Title != "" {
			w.suspectLocked(at, seen)
		}
	}
}

func (w *worker) takeResults(reply surveyReply) {
	for _, result := range reply.Results {
		if i := slices.IndexFunc(w.unjudged, func(f *flow) bool { return f.number == result.Flow }); i >= 0 {
			f := w.unjudged[i]
			f.worked = result.Worked
			if proof := unnamed(line(result.Proof)); proof != "" && place.Contains(unnamed(f.end().text), proof) {
				f.proof = proof
			}
		}
	}
}

func (w *worker) takePlan(reply surveyReply, plan *section, locate engine.Locate) (flows []*flow) {
	plan.Notes, plan.isRelevant, plan.Untried = cmp.Or(guard.Line(reply.Notes, longestNotes), plan.Notes), reply.Relevant && w.config.Task != "", nil
	for _, name := range reply.Untried[:min(len(reply.Untried), mostUntried)] {
		plan.Untried = append(plan.Untried, guard.Line(name, longestName))
	}
	for _, said := range reply.Flows[:min(len(reply.Flows), mostFlows)] {
		f := &flow{name: guard.Line(strings.TrimSpace(said.Name), longestName), kind: said.Kind, from: cmp.Or(w.screenNumbered(said.From), plan.entry)}
		for _, m := range said.Steps[:min(len(said.Steps), mostMoves)] {
			if m.Effect != "" && m.Effect != action.NoEffect && m.Effect != action.Submit {
				m.Effect = action.Irreversible
			}
			m.Effect, m.point = cmp.Or(m.Effect, action.NoEffect), pointAt(m.At, locate)
			f.moves = append(f.moves, m.withSlot(f.from.unique))
		}
		if f.name != "" && len(f.moves) > 0 {
			w.flowsPlanned++
			f.number, flows = w.flowsPlanned, append(flows, f)
		}
	}
	plan.Rounds++
	plan.isSpent = len(flows) == 0
	return flows
}

// pointAt returns nil for a point that is not given or misses the screen.
func pointAt(at []float64, locate engine.Locate) *action.Point {
	if len(at) != 2 {
		return nil
	}
	const pastAnyEdge = 10_000
	box := locate(action.Box{X: at[0], Y: at[1], W: pastAnyEdge, H: pastAnyEdge})
	if box.Min == (image.Point{}) {
		return nil
	}
	return &action.Point{X: float64(box.Min.X), Y: float64(box.Min.Y)}
}
