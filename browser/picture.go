package browser

import (
	"bytes"
	"context"
	"image"
	"math"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/performance"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/chrome"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/overlay"
	"github.com/fovea-agent/fovea/overlay/match"
)

// mostRetakes bounds how often a picture is taken again because the page changed during it.
const mostRetakes = 4

// picture is a capture, and what is needed to tell later whether the page still looks like it.
type picture struct {
	frame *overlay.Frame
	tab   *tab
	// scale is the picture's pixels to one CSS pixel.
	scale float64
	stamp stamp
	// revision is that of the activity just before the capture.
	revision int
	pdf      pdfState
}

// remembered is what a document says of itself when its picture is taken.
type remembered struct {
	IsPDF       bool `json:"isPDF"`
	HasPDFPages bool `json:"hasPDFPages"`
}

// stamp differs whenever a tab may look different, apart from media and running animations.
type stamp struct {
	documents, scrolls int
	renders            float64
}

// stampOf reads the stamp. It follows a probe, which has brought styles and layout up to date.
func (b *Browser) stampOf(ctx context.Context, t *tab, now activity) (stamp, error) {
	s := stamp{documents: read(b, func() int { return t.documents }), scrolls: now.Scrolls}
	asked := map[devtools.Session]devtools.Pending[performance.GetMetricsResult]{}
	for _, f := range b.framesOf(t) {
		if _, ok := asked[f.session]; !ok {
			asked[f.session] = devtools.Send(f.session, performance.GetMetrics, empty{})
		}
	}
	embedded, cancel := context.WithTimeout(ctx, frameLimit)
	defer cancel()
	for session, pending := range asked {
		limit := embedded
		if session == t.session {
			limit = ctx
		}
		reply, err := pending.Wait(limit)
		if err != nil && session == t.session {
			return s, err
		} else if err != nil {
			s.renders = math.NaN() // A frame that does not answer may have changed.
		}
		for _, metric := range reply.Metrics {
			if metric.Name == "LayoutCount" || metric.Name == "RecalcStyleCount" {
				s.renders += metric.Value
			}
		}
	}
	return s, nil
}

// capture takes the tab's pixels. Chrome draws a frame for it, so unlike a screencast frame it
// can never be older than the request.
func (b *Browser) capture(ctx context.Context, t *tab) (*overlay.Frame, error) {
	frame, err := b.shoot(ctx, t, nil)
	if err != nil || frame.Size() == t.display.picture {
		return frame, err
	}
	return overlay.Resize(frame, t.display.picture)
}

// shoot is the only source of pixels, so that none can show a secret. A nil clip is the viewport.
func (b *Browser) shoot(ctx context.Context, t *tab, clip *page.Viewport) (*overlay.Frame, error) {
	var shot page.CaptureScreenshotResult
	err := b.withSecretsMasked(ctx, t, func() (err error) {
		shot, err = devtools.Call(ctx, t.session, page.CaptureScreenshot, chrome.Screenshot(clip))
		return err
	})
	if err != nil {
		return nil, err
	}
	if seen := b.seen.frame; seen != nil && bytes.Equal(shot.Data, seen.Bytes()) {
		return seen, nil // It may be decoded already.
	}
	return overlay.NewFrame(shot.Data)
}

// takePicture captures the tab, and has its documents remember their controls meanwhile.
func (b *Browser) takePicture(ctx context.Context, t *tab, now activity) (picture, error) {
	p := picture{tab: t, revision: now.Revision, scale: now.Scale * t.display.detail()}
	var err error
	if p.stamp, err = b.stampOf(ctx, t, now); err != nil {
		return p, err
	}
	asked := askAll(b, t, func(f *frame) answer[remembered] { return ask[remembered](f, "remember", empty{}) })
	if p.frame, err = b.capture(ctx, t); err != nil {
		return p, err
	}
	if b.decodesAhead {
		go p.frame.Pixels() //nolint:errcheck // Pixels returns the same error again when it is needed.
	}
	err = asked.each(ctx, p.pdf.add)
	return p, err
}

// settledPicture waits for what the last action started, and returns a picture that holds all of it.
func (b *Browser) settledPicture(ctx context.Context) (picture, error) {
	deadline := time.Now().Add(settleLimit)
	for retakes := 0; ; {
		before, err := b.awaitActivity(ctx, deadline, isIdle)
		if err != nil {
			return picture{}, err
		}
		var p picture
		var after activity
		attempts := 0
		err = b.whenAnswering(ctx, func(ctx context.Context, t *tab) (err error) {
			if attempts++; attempts > 1 && !before.Busy {
				after.Busy = true // Another document came, whose work has not been waited for.
				return nil
			}
			if p, err = b.takePicture(ctx, t, before); err == nil {
				after, err = b.probe(ctx, t)
			}
			return err
		})
		switch {
		case err != nil:
			return picture{}, err
		case before.Busy:
			b.notify(event.Event{Kind: event.StillBusy})
			return p, nil
		case after.Busy:
		case after.Revision != before.Revision && retakes < mostRetakes:
			retakes++
		case b.awaitsReaction(p, after):
			b.last.expectsReaction = false
			if _, err := b.awaitActivity(ctx, b.last.ended.Add(reactionLimit), hasReacted); err != nil {
				return picture{}, err
			}
		default:
			return p, nil
		}
	}
}

// awaitsReaction reports whether a press has come to nothing so far.
func (b *Browser) awaitsReaction(p picture, now activity) bool {
	if !b.last.expectsReaction || now.Reacted || p.tab != b.seen.tab || p.stamp.documents != b.seen.stamp.documents ||
		time.Since(b.last.ended) > reactionLimit {
		return false
	}
	if now.Restless {
		return true
	}
	own := match.Covering(p.frame.Size(), b.last.target).Grow(1)
	return changedRegions(b.seen.frame, p.frame).Without(own).Empty()
}

// changedRegions compares two frames, leaving out a blinking caret.
func changedRegions(before, after *overlay.Frame) match.Regions {
	a, errA := before.Pixels()
	b, errB := after.Pixels()
	switch {
	case errA != nil || errB != nil:
		return match.Covering(after.Size(), image.Rectangle{Max: after.Size()})
	case match.OnlyCaret(a, b):
		return match.Regions{}
	}
	return match.Diff(a, b)
}
