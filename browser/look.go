package browser

import (
	"context"
	"image"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/internal/screen"
	"github.com/fovea-agent/fovea/overlay"
)

// Screen is what a person would see of the browser. Its text is as the page gave it, so it is
// neither bounded nor redacted, except for what Events quote.
type Screen struct {
	Frame *overlay.Frame
	// Size is that of the frame, also where none was taken.
	Size image.Point
	// Tabs[Current] is the tab in the frame.
	Tabs    []Tab
	Current int
	// Pointer is nil until the mouse has moved.
	Pointer *image.Point
	// Marks are the boxes of what can be clicked, if Options.Marks asks for them.
	Marks  []image.Rectangle
	Events []event.Event
	// Extent says how much lies beyond the screen. It is no news, so it stands apart from the Events.
	Extent []event.Event
	Crops  []Crop
	// Problems are those that came up since the last Screen.
	Problems []Problem
	// Consequences are those of the last action.
	Consequences action.Consequences

	previous *overlay.Frame
}

// Changed reports whether the frame differs from that of the last Screen by more than a caret.
// It decodes both, which a replay has no need to.
func (s Screen) Changed() bool {
	return s.previous == nil || !screen.ChangedRegions(s.previous, s.Frame).Empty()
}

type (
	// Tab is an open tab or popup.
	Tab = page.TabInfo
	// Crop is a picture of one region of the screen.
	Crop = screen.Crop
	// Problem is a fault of a page that no picture need show. It is for reports and callers, not for a model.
	Problem = page.Problem
)

// DecodeAhead says whether the caller will need the pixels of the next Screens. If so, Look starts
// on them while it makes its last checks.
func (b *Browser) DecodeAhead(wanted bool) { b.screen.DecodesAhead = wanted }

// Look waits for what the last action started, and returns the screen. Coordinates of later
// actions refer to it.
func (b *Browser) Look(ctx context.Context) (Screen, error) {
	sight, err := b.screen.Look(ctx)
	if err != nil {
		return Screen{}, page.AsGone(err)
	}
	b.aim.NotePicture()
	s := Screen{Frame: sight.Frame, Size: sight.Frame.Size(), previous: sight.Previous, Crops: sight.Crops, Marks: sight.Marks, Pointer: b.pointer.Position()}
	s.Consequences, s.Extent = sight.Consequences, sight.Extent
	if s.Tabs, s.Current, err = b.window.ListTabs(ctx); err != nil {
		return Screen{}, page.AsGone(err)
	}
	s.Events, s.Problems = b.window.TakeNews()
	if open := b.window.ShowDialog(); open != nil {
		s.Events = append(s.Events, b.window.DialogEvent(open))
	}
	return s, nil
}

// TakeProblems returns those that have come up since the last Screen, which the next then lacks.
func (b *Browser) TakeProblems() []Problem { return b.window.TakeProblems(false) }

// Address returns the address of the current tab, unredacted, or "" if Chrome does not answer.
func (b *Browser) Address() string {
	tabs, current, err := b.window.ListTabs(context.Background())
	if err != nil {
		return ""
	}
	return tabs[current].URL
}
