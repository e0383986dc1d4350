package browser

import (
	"context"
	"image"
	"slices"
	"time"

	"github.com/fovea-agent/fovea/overlay"
	"github.com/fovea-agent/fovea/overlay/match"
)

const (
	// glimpseInterval is about the shortest time in which a person could read a message.
	glimpseInterval = 350 * time.Millisecond
	mostGlimpses    = 8
	mostVanished    = 2
	widestSpinner   = 112
	narrowestText   = 48
)

// glimpses are frames from between two pictures, which may hold a message that neither does.
type glimpses struct {
	frames   [][]byte
	taken    time.Time
	revision int
	// stop ends the watch that runs while the caller thinks.
	stop func()
}

// glimpse keeps the current frame if the page has changed since the last one that was kept.
func (b *Browser) glimpse(ctx context.Context, t *tab, now activity) error {
	g := &b.glimpses
	isDue := time.Since(g.taken) >= glimpseInterval && time.Since(b.last.ended) >= glimpseInterval
	isNew := now.Revision != g.revision || now.Animating
	if !isDue || !isNew || len(g.frames) == mostGlimpses || !b.showsDocumentOf(b.seen, t) {
		return nil
	}
	frame, err := b.capture(ctx, t)
	if err == nil {
		g.frames, g.taken, g.revision = append(g.frames, frame.Bytes()), time.Now(), now.Revision
	}
	return err
}

// startGlimpsing watches the tab until the next call of the browser.
func (b *Browser) startGlimpsing() {
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	b.glimpses = glimpses{revision: b.seen.revision, stop: func() {
		cancel()
		<-stopped
	}}
	go func() {
		defer close(stopped)
		for b.pause(ctx, glimpseInterval) == nil {
			// Whatever goes wrong here, the next call meets it too, and deals with it.
			if t := b.seen.tab; read(b, t.obstacle) == nil {
				if now, err := b.probe(ctx, t); err == nil {
					_ = b.glimpse(ctx, t, now)
				}
			}
		}
	}()
}

func (b *Browser) stopGlimpsing() {
	if b.glimpses.stop != nil {
		b.glimpses.stop()
		b.glimpses.stop = nil
	}
}

// sighting is one region that came and went, and the glimpses that show it.
type sighting struct {
	region image.Rectangle
	frames [][]byte
}

// vanished crops what showed in a glimpse, but neither in the last picture nor in this one.
func (b *Browser) vanished(now picture) []Crop {
	if len(b.glimpses.frames) == 0 {
		return nil
	}
	var lasting match.Regions
	if now.tab == b.seen.tab && now.stamp.documents == b.seen.stamp.documents {
		lasting = changedRegions(b.seen.frame, now.frame)
	}
	var sightings []sighting
	for _, data := range b.glimpses.frames {
		for _, region := range passingRegions(b.seen.frame, data, now.frame, lasting) {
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

func passingRegions(before *overlay.Frame, glimpse []byte, after *overlay.Frame, lasting match.Regions) []image.Rectangle {
	frame, err := overlay.NewFrame(glimpse)
	if err != nil {
		return nil
	}
	screen := image.Rectangle{Max: frame.Size()}
	passing := changedRegions(before, frame).Intersect(changedRegions(frame, after))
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
func mayHoldText(before, glimpse *overlay.Frame, changed match.Regions) bool {
	was, errWas := before.Pixels()
	is, errIs := glimpse.Pixels()
	if errWas != nil || errIs != nil || before.Size() != glimpse.Size() {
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
