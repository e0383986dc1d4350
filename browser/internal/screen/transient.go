package screen

import (
	"context"
	"image"
	"slices"
	"sync"
	"time"

	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/overlay"
	"github.com/fovea-agent/fovea/overlay/match"
)

const (
	// sampleInterval is about the shortest time in which a person could read a message.
	sampleInterval = 350 * time.Millisecond
	mostTransients = 8
	mostVanished   = 2
	widestSpinner  = 112
	narrowestText  = 48
)

// transients are frames from after a picture, which may hold a message that the next does not.
// They share nothing with the Screen, as they are also taken while its caller thinks.
type transients struct {
	base Picture

	mu       sync.Mutex
	frames   [][]byte
	taken    time.Time
	revision int
}

// sample keeps the current frame if the page has changed since the last one that was kept.
func (ts *transients) sample(ctx context.Context, w *page.Window, t *page.Tab, now page.Activity) error {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	isNew := now.Revision != ts.revision || now.Animating
	if time.Since(ts.taken) < sampleInterval || !isNew || len(ts.frames) == mostTransients || !ts.base.IsShownBy(t) {
		return nil
	}
	frame, err := capture(ctx, w, t)
	if err == nil {
		ts.frames, ts.taken, ts.revision = append(ts.frames, frame.Bytes()), time.Now(), now.Revision
	}
	return err
}

// watch samples the picture's tab until the browser has other work. Whatever goes wrong here, that
// work meets it too, and deals with it.
func (ts *transients) watch(w *page.Window) {
	w.WhileIdle(func(ctx context.Context) {
		for t := ts.base.Tab; w.Pause(ctx, sampleInterval) == nil; {
			if t.State().Obstacle() != nil {
				continue
			}
			if now, err := t.Probe(ctx); err == nil {
				_ = ts.sample(ctx, w, t, now)
			}
		}
	})
}

// vanished crops what showed in between, but neither in the last picture nor in this one.
func (ts *transients) vanished(now Picture) []Crop {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if len(ts.frames) == 0 {
		return nil
	}
	var lasting match.Regions
	if now.isOfSameDocument(ts.base) {
		lasting = ChangedRegions(ts.base.Frame, now.Frame)
	}
	var sightings []sighting
	for _, data := range ts.frames {
		for _, region := range passingRegions(ts.base.Frame, data, now.Frame, lasting) {
			sightings = addSighting(sightings, region, data)
		}
	}
	var crops []Crop
	for _, s := range sightings[:min(len(sightings), mostVanished)] {
		// The middle one is the least likely to be fading in or out.
		frame, err := overlay.NewFrame(s.frames[len(s.frames)/2])
		if err == nil {
			frame, err = overlay.Cut(frame, s.region)
		}
		if err == nil {
			crops = append(crops, Crop{Frame: frame, Region: s.region, Vanished: true})
		}
	}
	return crops
}

// sighting is one region that came and went, and the frames that show it.
type sighting struct {
	region image.Rectangle
	frames [][]byte
}

func passingRegions(before *overlay.Frame, between []byte, after *overlay.Frame, lasting match.Regions) []image.Rectangle {
	frame, err := overlay.NewFrame(between)
	if err != nil {
		return nil
	}
	screen := image.Rectangle{Max: frame.Size()}
	passing := ChangedRegions(before, frame).Intersect(ChangedRegions(frame, after))
	var regions []image.Rectangle
	for _, region := range passing.Boxes() {
		own := passing.Intersect(match.Covering(screen.Max, region))
		// What changed for good in the same place was a stage on the way, such as "Loading".
		if 2*own.Without(lasting).Area() >= own.Area() && mayHoldText(before, frame, own) {
			regions = append(regions, region.Inset(-8).Intersect(screen))
		}
	}
	return regions
}

// mayHoldText tells a message from a spinner, and from a form that is dimmed while it is sent.
func mayHoldText(before, between *overlay.Frame, changed match.Regions) bool {
	was, errWas := before.Pixels()
	is, errIs := between.Pixels()
	if errWas != nil || errIs != nil || before.Size() != between.Size() {
		return false
	}
	return slices.ContainsFunc(match.Drawn(was, is, changed).Boxes(), func(r image.Rectangle) bool {
		isSpinner := r.Dx() < widestSpinner && 2*r.Dx() < 3*r.Dy()
		return r.Dx() >= narrowestText && !isSpinner
	})
}

func addSighting(sightings []sighting, region image.Rectangle, frame []byte) []sighting {
	for i, s := range sightings {
		if s.region.Overlaps(region) {
			sightings[i] = sighting{region: s.region.Union(region), frames: append(s.frames, frame)}
			return sightings
		}
	}
	return append(sightings, sighting{region: region, frames: [][]byte{frame}})
}
