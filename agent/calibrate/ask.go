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

// examiner puts questions to a model and keeps the bill.
type examiner struct {
	client *model.Client
	usage  history.Usage
	calls  int
}

func (e *examiner) ask(ctx context.Context, q model.Question) (string, error) {
	reply, err := e.client.Ask(ctx, q)
	e.usage, e.calls = e.usage.Plus(reply.Usage), e.calls+reply.Calls
	return reply.Text, err
}

// quiz is one request to point at targets on a screen.
type quiz struct {
	screen  *screen
	targets []control
	optics  overlay.Optics
	// native leaves the choice of coordinates to the model.
	native bool
}

func (q quiz) view() overlay.View { return q.optics.View(q.screen.size) }

func (q quiz) question() (model.Question, error) {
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

// shot is where a model pointed for a target, in its own coordinates.
type shot struct {
	target control
	at     point
}

// shoot returns at most one shot for each target. A reply that cannot be used gives none,
// and is no error: it is part of how well the model points.
func (e *examiner) shoot(ctx context.Context, q quiz) ([]shot, error) {
	question, err := q.question()
	if err != nil {
		return nil, err
	}
	text, err := e.ask(ctx, question)
	if err != nil && !model.IsBadReply(err) {
		return nil, err
	}
	return shotsIn(text, q.targets), nil
}

func shotsIn(text string, targets []control) []shot {
	var answer struct {
		Points []struct {
			Label string
			X, Y  float64
		}
	}
	if json.Unmarshal([]byte(text), &answer) != nil {
		return nil
	}
	var shots []shot
	for _, target := range targets {
		for _, p := range answer.Points {
			// Some models repeat the whole line of the list as the label.
			if strings.Contains(strings.ToLower(p.Label), strings.ToLower(target.label)) {
				shots = append(shots, shot{target, point{p.X, p.Y}})
				break
			}
		}
	}
	return shots
}
