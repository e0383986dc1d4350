package calibrate

import (
	"context"
	_ "embed"
	"encoding/json"
	"strings"
	"text/template"

	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

var (
	//go:embed prompts/point.md
	pointPrompt string
	//go:embed prompts/point.schema.json
	pointSchema []byte
)

// meteredClient puts questions to a model and counts what they cost.
type meteredClient struct {
	client *model.Client
	usage  history.Usage
	calls  int
}

func (m *meteredClient) ask(ctx context.Context, q model.Question) (string, error) {
	reply, err := m.client.Ask(ctx, q)
	m.usage, m.calls = m.usage.Plus(reply.Usage), m.calls+reply.Calls
	return reply.Text, err
}

// pointRequest is one request to point at targets on a screen.
type pointRequest struct {
	screen  *screen
	targets []control
	optics  overlay.Optics
	// native leaves the choice of coordinates to the model.
	native bool
}

func (q pointRequest) view() overlay.View { return q.optics.View(q.screen.size) }

func (q pointRequest) question() (model.Question, error) {
	frame, err := q.screen.paint()
	if err != nil {
		return model.Question{}, err
	}
	picture, err := q.view().After(frame, nil, q.screen.boxes())
	if err != nil {
		return model.Question{}, err
	}
	prompt, err := template.New("point").Parse(pointPrompt)
	if err != nil {
		return model.Question{}, err
	}
	right, bottom := q.view().FromScreen(float64(q.screen.size.X), float64(q.screen.size.Y))
	var instructions, list strings.Builder
	err = prompt.Execute(&instructions, struct {
		overlay.Optics
		Native        bool
		Right, Bottom float64
	}{q.optics, q.native, right, bottom})
	for _, target := range q.targets {
		list.WriteString("- " + target.String() + "\n")
	}
	return model.Question{
		Instructions: instructions.String(),
		Tail:         []model.Part{{Text: list.String(), Picture: &picture}},
		SchemaName:   "points",
		Schema:       pointSchema,
	}, err
}

// guess is where a model pointed for a target, in its own coordinates.
type guess struct {
	target control
	at     point
}

// askPoints returns at most one guess for each target. A reply that cannot be used gives none,
// and is no error: it is part of how well the model points.
func (m *meteredClient) askPoints(ctx context.Context, q pointRequest) ([]guess, error) {
	question, err := q.question()
	if err != nil {
		return nil, err
	}
	text, err := m.ask(ctx, question)
	if err != nil && !model.IsBadReply(err) {
		return nil, err
	}
	return guessesIn(text, q.targets), nil
}

func guessesIn(text string, targets []control) []guess {
	var answer struct {
		Points []struct {
			Label string
			X, Y  float64
		}
	}
	if json.Unmarshal([]byte(text), &answer) != nil {
		return nil
	}
	var guesses []guess
	for _, target := range targets {
		for _, p := range answer.Points {
			// Some models repeat the whole line of the list as the label.
			if strings.Contains(strings.ToLower(p.Label), strings.ToLower(target.label)) {
				guesses = append(guesses, guess{target, point{p.X, p.Y}})
				break
			}
		}
	}
	return guesses
}
