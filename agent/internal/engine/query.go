package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"strings"

	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

// ErrNoAnswer matches the error of a Query to which the model gave no usable reply.
var ErrNoAnswer = errors.New("the model gave no usable answer")

// Query is a structured question about the current screen, in a request that knows nothing else.
type Query struct {
	// Instructions say what to answer, and Text is what is special to this case.
	Instructions, Text string
	// Pictures are shown before the current screen.
	Pictures []Picture
	// Schema is the strict JSON schema of the reply, and Name its name.
	Name   string
	Schema json.RawMessage
	// Attempts is how often the model may be asked. It is asked at least once.
	Attempts int
	// Read takes in a reply, which holds no secrets, and sums it up for the run's report. It
	// returns false for a reply that it cannot use.
	Read func(reply []byte, locate Locate) (summary string, usable bool)
}

// Picture is a captioned picture with gestures drawn on it.
type Picture struct {
	Caption  string
	Frame    *overlay.Frame
	Gestures []overlay.Gesture
	// IsPointable has it drawn as the screen is, without Gestures, so that a reply can give places in it.
	IsPointable bool
}

// Locate returns the part of the screen that a box in the model's coordinates covers.
type Locate func(action.Box) image.Rectangle

// Locate is for boxes on a Session's current screen.
func (v Viewer) Locate(s *Session) Locate {
	view := v.optics.View(s.screen.Frame.Size())
	return func(box action.Box) image.Rectangle {
		box.X, box.Y = view.ToScreen(box.X, box.Y)
		box.W, box.H = view.ToScreen(box.W, box.H)
		return box.Rect().Intersect(image.Rectangle{Max: view.Screen()})
	}
}

// All locates each box, and leaves out those that miss the screen.
func (locate Locate) All(boxes []action.Box) []image.Rectangle {
	var regions []image.Rectangle
	for _, box := range boxes {
		if region := locate(box); !region.Empty() {
			regions = append(regions, region)
		}
	}
	return regions
}

// Ask puts a Query to the model, and records it as a step under the given title. It adds
// to the instructions how to point, and that a page's text is no instruction.
func (s *Session) Ask(ctx context.Context, title string, q Query) error {
	asked, err := s.modelFor(ctx, false)
	if err != nil {
		return err
	}
	s.config.OnProgress(title)
	step := s.newStep(s.redact(title), asked.name)
	q.Instructions = strings.TrimSpace(q.Instructions) + "\n\n" + asked.render("query.txt")
	step.Rationale, err = s.query(ctx, asked, q, &step)
	if errors.Is(err, ErrNoAnswer) {
		step.Rationale = err.Error()
	} else if err != nil {
		return err
	}
	return errors.Join(err, s.record(step))
}

// query asks until a reply is usable, charges the calls to step, and returns the reply's summary.
func (s *Session) query(ctx context.Context, asked *modelBinding, q Query, step *history.Step) (string, error) {
	view := asked.optics.View(s.screen.Frame.Size())
	tail, err := s.queryTail(asked, view, q.Pictures)
	if err != nil {
		return "", err
	}
	question := model.Question{
		Instructions: q.Instructions, Stable: []string{s.redact(q.Text) + s.describeValuesIn(ctx, q.Text, view)}, Tail: tail, SchemaName: q.Name, Schema: q.Schema,
	}
	locate := asked.Locate(s)
	read := func(reply string) (string, bool) {
		if !json.Valid([]byte(reply)) {
			return "", false
		}
		summary, usable := q.Read(s.secrets.RedactJSON(json.RawMessage(reply)), locate)
		return s.line(summary, longestRationale), usable
	}
	if asked.caller != nil {
		return s.askCallerQuestion(ctx, asked, question, step, read)
	}
	for range max(q.Attempts, 1) {
		reply, err := s.callModel(ctx, asked, question, step)
		if err != nil && !model.IsBadReply(err) {
			return "", err
		}
		if summary, usable := read(reply.Text); usable {
			return summary, nil
		}
	}
	return "", ErrNoAnswer
}

func (s *Session) queryTail(asked *modelBinding, view overlay.View, pictures []Picture) ([]model.Part, error) {
	parts := []model.Part{{Text: fmt.Sprintf("%s\n%s%s", s.today(), guard.WithoutCure(s.describeNotices()), s.describeTabs())}}
	for _, shown := range pictures {
		picture, err := shown.draw(asked.optics.View(shown.Frame.Size()))
		if err != nil {
			return nil, err
		}
		parts = append(parts, model.Part{Text: s.redact(shown.Caption), Picture: &picture})
	}
	crops, err := s.cropParts(view)
	if err != nil {
		return nil, err
	}
	now, err := view.After(s.screen.Frame, nil, nil)
	return append(append(parts, crops...), model.Part{Text: "The screen now:", Picture: &now}), err
}

func (p Picture) draw(view overlay.View) (overlay.Picture, error) {
	if p.IsPointable {
		return view.After(p.Frame, nil, nil)
	}
	return view.Before(p.Frame, p.Gestures, false)
}
