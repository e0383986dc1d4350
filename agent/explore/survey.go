package explore

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/slot"
)

// Bounds on what is kept of a survey.
const (
	mostMoves   = 12
	mostFaults  = 6
	longestName = 80
	longestLine = 400
)

// attempts is how often a question is asked while the replies cannot be used.
const attempts = 2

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
		Kind  Kind       `json:"kind"`
		Title string     `json:"title"`
		Box   action.Box `json:"box"`
	} `json:"faults"`
	Check     string       `json:"check"`
	Evidence  []action.Box `json:"evidence"`
	MoreBelow bool         `json:"more_below"`
	Moves     []struct {
		Name   string        `json:"name"`
		Do     string        `json:"do"`
		Kind   moveKind      `json:"kind"`
		Click  action.Box    `json:"click"`
		Effect action.Effect `json:"effect"`
	} `json:"moves"`
}

// survey has the model look a place over. It keeps the moves and the check, and returns what
// looked wrong.
func (e *explorer) survey(ctx context.Context, p *place) ([]candidate, error) {
	pictures, err := p.pictures()
	if err != nil {
		return nil, err
	}
	var seen []candidate
	err = e.ask(ctx, "Survey the screen", engine.Query{
		Instructions: surveyPrompt + "\n" + faultsPrompt, Text: e.surveyText(p), Pictures: pictures,
		Name: "survey", Schema: surveySchema, Attempts: min(attempts, e.budget.callsLeft()-1),
		Read: func(text []byte, locate engine.Locate) (string, bool) {
			var reply surveyReply
			if json.Unmarshal(text, &reply) != nil || reply.Observed == "" {
				return "", false
			}
			p.surveyed, seen = true, reply.candidates(locate)
			if statement := line(reply.Check); statement != "" && e.fitsTest(statement) {
				p.check = &check{statement, locate.All(reply.Evidence)}
			}
			e.propose(slices.DeleteFunc(reply.moves(p, locate), func(m *move) bool { return !e.fitsTest(m.do) }))
			return reply.Observed, true
		},
	})
	return seen, err
}

// ask leaves a question without a usable answer at that: its Read has taken nothing in.
func (e *explorer) ask(ctx context.Context, title string, q engine.Query) error {
	if err := e.visit.Ask(ctx, title, q); !errors.Is(err, engine.ErrNoAnswer) {
		return err
	}
	return nil
}

// surveyText holds only what a model has written itself, and so no text of a page.
func (e *explorer) surveyText(p *place) string {
	var text strings.Builder
	if names := e.secrets.Names(); len(names) > 0 {
		fmt.Fprintf(&text, "Secrets, for logging in. Write them in a move exactly so: %s\n", slot.List(names))
	}
	if len(e.proposed) > 0 {
		text.WriteString("Proposed already:\n")
	}
	for _, m := range e.proposed {
		if m.kind != scrollMove {
			fmt.Fprintf(&text, "- %s (on %q)\n", m.do, guard.Line(parse(m.from.url).Path, longestName))
		}
	}
	for _, known := range e.reported {
		if known.isVisible() {
			fmt.Fprintf(&text, "Known already (%s): %s\n", known.kind, known.title)
		}
	}
	text.WriteString(p.describePath())
	if p.move != nil && p.move.kind == badInputMove {
		text.WriteString("The last step's input was bad on purpose.\n")
	}
	return text.String()
}

// fitsTest reports whether a test file would take text as it is meant.
func (e *explorer) fitsTest(text string) bool {
	return !slices.ContainsFunc(slot.Names(text), func(name string) bool { return !slices.Contains(e.secrets.Names(), name) })
}

func line(text string) string { return guard.Line(strings.TrimSpace(text), longestLine) }

func (r surveyReply) candidates(locate engine.Locate) []candidate {
	var seen []candidate
	for _, fault := range r.Faults[:min(len(r.Faults), mostFaults)] {
		s := candidate{kind: fault.Kind, title: line(fault.Title), box: locate(fault.Box)}
		if slices.Contains(visibleKinds, s.kind) && s.title != "" && !s.box.Empty() {
			seen = append(seen, s)
		}
	}
	return seen
}

func (r surveyReply) moves(from *place, locate engine.Locate) []*move {
	var moves []*move
	for _, said := range r.Moves[:min(len(r.Moves), mostMoves)] {
		m := &move{from: from, name: guard.Line(line(said.Name), longestName), do: line(said.Do), kind: said.Kind, effect: said.Effect, target: locate(said.Click)}
		if m.name != "" && m.do != "" && slices.Contains([]moveKind{mainMove, badInputMove, probeMove}, m.kind) &&
			slices.Contains([]action.Effect{action.NoEffect, action.Submit, action.Irreversible}, m.effect) {
			moves = append(moves, m)
		}
	}
	if r.MoreBelow {
		moves = append(moves, &move{from: from, name: "Scroll down", do: "Scroll down one screen", kind: scrollMove})
	}
	return moves
}
