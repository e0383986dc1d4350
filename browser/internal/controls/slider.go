package controls

import (
	"context"
	"math"
	"strconv"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/form"
	"github.com/fovea-agent/fovea/browser/internal/input"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// mostSliderKeys bounds the keys that move a slider.
const mostSliderKeys = 1000

// slider is what an element with that role says of itself.
type slider struct {
	Now float64 `json:"now"`
	Min float64 `json:"min"`
	Max float64 `json:"max"`
}

// slide moves a slider that the page draws itself to a number, by the keys that ARIA gives every slider.
func (w typist) slide(ctx context.Context) (*form.Entry, error) {
	read := func() (slider, error) { return page.Inspect[slider](ctx, w.field.Frame, "readSlider", w.field.ID) }
	s, err := read()
	if err != nil {
		return nil, err
	}
	want, err := strconv.ParseFloat(strings.TrimSpace(w.text), 64)
	if err != nil || !(want >= s.Min && want <= s.Max) {
		return nil, page.Refuse("nothing was typed: that slider takes a number from %v up to %v", s.Min, s.Max)
	}
	entry, err := w.expect(ctx, form.Value{Field: w.field.Element, Kind: form.Picked, Text: strings.TrimSpace(w.text), Shown: w.shown})
	presses := 0
	for _, keys := range [][2]string{{"PageUp", "PageDown"}, {"ArrowUp", "ArrowDown"}} {
		for stride := 0.0; err == nil && s.Now != want && math.Abs(want-s.Now) > stride/2 && presses < mostSliderKeys; presses++ {
			was, key := s.Now, keys[0]
			if want < was {
				key = keys[1]
			}
			if err = input.PressChord(ctx, w.tab, action.Chord{Key: key}); err == nil {
				s, err = read()
			}
			if err == nil && s.Now == was { // It may not have been drawn yet.
				if err = w.awaitPopup(ctx, w.field.Element); err == nil {
					s, err = read()
				}
			}
			if stride = math.Abs(s.Now - was); stride == 0 {
				break
			}
		}
	}
	if err == nil && s.Now != want {
		return nil, page.Refuse("that slider does not stop at %v, and is now at %v", want, s.Now)
	}
	return entry, err
}
