package explore

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/disk"
	"github.com/fovea-agent/fovea/overlay"
)

const (
	picturesDir = "findings"
	// markMargin keeps an outline off what it marks.
	markMargin = 6
)

var (
	//go:embed prompts/confirm.txt
	confirmPrompt string
	//go:embed prompts/confirm.json
	confirmSchema json.RawMessage
)

// confirmation follows an area's entry in prompts/confirm.json.
type confirmation struct {
	Observed string `json:"observed"`
	Fault    Kind   `json:"fault"`
}

// reproduce goes to a place again in a fresh browser, and makes a finding of each candidate that
// shows again.
func (e *explorer) reproduce(ctx context.Context, p *place, candidates []candidate) error {
	if len(candidates) == 0 {
		return nil
	}
	before := len(e.reported)
	defer func() { e.result.Unconfirmed += len(candidates) - (len(e.reported) - before) }()
	arrival, err := e.arrive(ctx, p)
	if _, lost := errors.AsType[lostError](err); lost {
		return nil
	} else if err != nil {
		return err
	}
	again := e.problems(p, arrival)
	var visible []candidate
	for _, s := range candidates {
		if s.isVisible() {
			visible = append(visible, s)
		} else if i := slices.IndexFunc(again, s.repeats); i >= 0 {
			s.step = again[i].step
			e.settled = append(e.settled, s)
			if err := e.report(p, arrival, s, ""); err != nil {
				return err
			}
		}
	}
	confirmations, err := e.confirm(ctx, p, visible)
	for i, second := range confirmations {
		e.settled = append(e.settled, visible[i])
		if err == nil && second.agrees(visible[i].kind) {
			err = e.report(p, arrival, visible[i], line(second.Observed))
		}
	}
	return err
}

// agrees allows for the two kinds that an eye cannot always tell apart.
func (o confirmation) agrees(suspected Kind) bool {
	hidden := []Kind{Covered, Clipped}
	return o.Fault == suspected || (slices.Contains(hidden, o.Fault) && slices.Contains(hidden, suspected))
}

// confirm has a fresh request judge each suspected area. It is told where to look, but not what
// was seen there. There are no confirmations if it was not asked, or gave no usable answer.
func (e *explorer) confirm(ctx context.Context, p *place, candidates []candidate) ([]confirmation, error) {
	if len(candidates) == 0 || e.budget.callsLeft() < 1 {
		return nil, nil
	}
	pictures, err := p.pictures()
	if err != nil {
		return nil, err
	}
	areas := engine.Picture{Caption: "The screen now, with the areas outlined:", Frame: e.visit.Screen().Frame}
	for _, s := range candidates {
		areas.Gestures = append(areas.Gestures, s.outline())
	}
	var confirmations []confirmation
	err = e.ask(ctx, "Judge the areas afresh", engine.Query{
		Instructions: confirmPrompt + "\n" + faultsPrompt, Text: fmt.Sprintf("%sAreas to judge: %d.", p.describePath(), len(candidates)),
		Pictures: append(pictures, areas), Name: "review", Schema: confirmSchema, Attempts: min(attempts, e.budget.callsLeft()),
		Read: func(text []byte, _ engine.Locate) (string, bool) {
			var reply struct {
				Areas []confirmation `json:"areas"`
			}
			if json.Unmarshal(text, &reply) != nil || len(reply.Areas) != len(candidates) {
				return "", false
			}
			confirmations = reply.Areas
			var summary strings.Builder
			for _, o := range confirmations {
				fmt.Fprintf(&summary, "%s (%s) ", o.Observed, o.Fault)
			}
			return summary.String(), true
		},
	})
	return confirmations, err
}

func (s candidate) outline() overlay.Gesture {
	return overlay.Gesture{Boxes: []image.Rectangle{s.box.Inset(-markMargin)}, Numbered: true}
}

// report makes a finding of a candidate that has shown again on a taskRun of the open browser.
func (e *explorer) report(p *place, arrival taskRun, s candidate, detail string) error {
	finding := Finding{Kind: s.kind, Title: s.title, Detail: detail, URL: p.url, Steps: p.steps(), RunDir: e.visit.Dir()}
	add := func(name string, picture []byte, gestures ...overlay.Gesture) error {
		path := filepath.Join(e.result.RunDir, picturesDir, fmt.Sprintf("%d-%s.jpg", len(e.reported)+1, name))
		finding.Pictures = append(finding.Pictures, path)
		return saveMarked(path, picture, gestures)
	}
	if cause := s.cause(arrival); cause != nil {
		before, err := os.ReadFile(filepath.Join(e.visit.Dir(), filepath.FromSlash(cause.Before)))
		if err == nil {
			err = add("action", before, gesturesOf(*cause)...)
		}
		if err != nil {
			return err
		}
	}
	var marks []overlay.Gesture
	if !s.box.Empty() {
		marks = append(marks, s.outline())
	}
	if err := add("fault", arrival.screen.Frame.Bytes(), marks...); err != nil {
		return err
	}
	p.faulty = true
	e.reported, e.result.Findings = append(e.reported, s), append(e.result.Findings, finding)
	return nil
}

// cause returns the last step that pointed at something before the fault showed, or nil.
func (s candidate) cause(arrival taskRun) *history.Step {
	for _, step := range slices.Backward(arrival.steps) {
		if (s.isVisible() || step.Number <= s.step.Number) && len(gesturesOf(step)) > 0 {
			return &step
		}
	}
	return nil
}

func saveMarked(path string, picture []byte, gestures []overlay.Gesture) error {
	frame, err := overlay.NewFrame(picture)
	if err != nil {
		return err
	}
	marked, err := overlay.Optics{}.View(frame.Size()).Before(frame, gestures, false)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return disk.Save(path, marked.JPEG)
}
