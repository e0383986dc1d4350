package suite

import (
	"context"
	"fmt"
	"image"
	"slices"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/fact"
	"github.com/fovea-agent/fovea/browser/slot"
	"github.com/fovea-agent/fovea/overlay"
)

const (
	// mostScrolls bounds how often the model may ask to see more for one check.
	mostScrolls = 4
	// scrollShare is the part of the screen by which it is then moved.
	scrollShare = 0.6
)

// judgement is a verdict on the latest look. One that isKnown was not given to the question of a check.
type judgement struct {
	engine.Verdict
	isKnown, hasScrolled bool
}

// judge asks the model, unless its verdict on this screen is known. It scrolls to what the model cannot
// see, and keeps the scene up to date.
func (t *testRun) judge(ctx context.Context, c checking, scene *fact.Scene) (j judgement, err error) {
	if t.options.KnownVerdict != nil {
		if j.Verdict, j.isKnown = t.options.KnownVerdict(c.statement, t.session.Screen()); j.isKnown {
			return j, t.session.RecordCheck(c.statement, j.Verdict)
		}
	}
	var earlier []engine.Picture
	for {
		j.Verdict, err = t.session.CheckPage(ctx, c.statement, slices.Concat(earlier, t.markReads(c, *scene))...)
		if err != nil || j.Holds || j.Beyond == (image.Point{}) || len(earlier) == mostScrolls {
			return j, err
		}
		earlier = append(earlier, engine.Picture{Caption: "Before the page was scrolled:", Frame: t.session.Screen().Frame})
		if _, _, err = t.session.Turn(ctx, engine.Script(scrollFor(j.Verdict, t.session.Screen().Size))); err != nil {
			return j, err
		}
		j.hasScrolled = true
		if *scene, err = t.observe(ctx); err != nil {
			return j, err
		}
	}
}

func scrollFor(verdict engine.Verdict, screen image.Point) action.Scroll {
	area := image.Rectangle{Max: screen}
	if len(verdict.Evidence) > 0 {
		area = verdict.Evidence[0]
	}
	middle := area.Min.Add(area.Max).Div(2)
	return action.Scroll{
		Point: action.Point{X: float64(middle.X), Y: float64(middle.Y)},
		DX:    scrollShare * float64(verdict.Beyond.X*screen.X), DY: scrollShare * float64(verdict.Beyond.Y*screen.Y),
	}
}

// markReads shows where each value of a statement stands that was read, since the model is not told it.
func (t *testRun) markReads(c checking, scene fact.Scene) (pictures []engine.Picture) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slot.Names(c.statement)))) {
		if value, isRead := c.read[name]; isRead {
			var boxes []image.Rectangle
			for _, text := range scene.Page.Find(value, "") {
				boxes = append(boxes, text.Box)
			}
			caption := fmt.Sprintf("The boxes mark where %s shows, which is in %d places:", slot.Of(name), len(boxes))
			pictures = append(pictures, engine.Picture{Caption: caption, Frame: t.session.Screen().Frame, Gestures: []overlay.Gesture{{Boxes: boxes}}})
		}
	}
	return pictures
}
