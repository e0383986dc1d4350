package screen

import (
	"context"
	"errors"
	"image"
	"math"
	"slices"
	"time"

	"github.com/chromedp/cdproto/performance"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/overlay"
	"github.com/fovea-agent/fovea/overlay/match"
)

// mostRetakes bounds how often a picture is taken again because the page changed during it.
const mostRetakes = 4

// Picture is a capture, and what is needed to tell later whether the page still looks like it.
type Picture struct {
	page.View
	Frame *overlay.Frame
	taken time.Time
	stamp stamp
	// activity is that just before the capture.
	activity page.Activity
	pdf      pdfState
	extent   []event.Event
}

// ShowsPDF reports whether Chrome's viewer is in it.
func (p Picture) ShowsPDF() bool { return p.pdf.isShown }

func (p Picture) isOfSameDocument(other Picture) bool {
	return p.Tab == other.Tab && p.Documents == other.Documents
}

// remembered is what a document says of itself when its picture is taken.
type remembered struct {
	IsPDF       bool `json:"isPDF"`
	HasPDFPages bool `json:"hasPDFPages"`
}

// stamp differs whenever a document may look different, apart from media and running animations.
type stamp struct {
	scrolls int
	renders float64
}

// stampOf reads the stamp. It follows a probe, which has brought styles and layout up to date.
func (s *Screen) stampOf(ctx context.Context, t *page.Tab, now page.Activity) (stamp, error) {
	sum := stamp{scrolls: now.Scrolls}
	asked := map[devtools.Session]devtools.Pending[performance.GetMetricsResult]{}
	for _, f := range t.Frames() {
		if _, ok := asked[f.Session]; !ok {
			asked[f.Session] = devtools.Send(f.Session, performance.GetMetrics, page.Empty{})
		}
	}
	embedded, cancel := context.WithTimeout(ctx, s.window.Limits.Frame)
	defer cancel()
	for session, pending := range asked {
		limit := embedded
		if session == t.Session {
			limit = ctx
		}
		reply, err := pending.Wait(limit)
		if err != nil && session == t.Session {
			return sum, err
		} else if err != nil {
			sum.renders = math.NaN() // A frame that does not answer may have changed.
		}
		for _, metric := range reply.Metrics {
			if metric.Name == "LayoutCount" || metric.Name == "RecalcStyleCount" {
				sum.renders += metric.Value
			}
		}
	}
	return sum, nil
}

// IsAsPictured reports whether nothing has been laid out, restyled or scrolled since the last picture.
func (s *Screen) IsAsPictured(ctx context.Context, t *page.Tab) (bool, error) {
	now, err := t.Probe(ctx)
	if err != nil {
		return false, err
	}
	stamp, err := s.stampOf(ctx, t, now)
	return stamp == s.seen.stamp && s.seen.IsShownBy(t), err
}

// ExpectPaint has the next picture wait until a document has drawn itself.
func (s *Screen) ExpectPaint(f *page.Frame) {
	if !slices.Contains(s.unpainted, f) {
		s.unpainted = append(s.unpainted, f)
	}
}

// awaitPaints is for frames in other processes: a capture takes whatever those drew last. A frame's
// callbacks run before it is drawn, and it may reach the screen a frame after that.
func (s *Screen) awaitPaints(ctx context.Context, t *page.Tab) {
	ctx, cancel := context.WithTimeout(ctx, s.window.Limits.Frame)
	defer cancel()
	for _, f := range s.unpainted {
		if f.Session != t.Session {
			_ = errors.Join(f.AwaitPaint(ctx), f.AwaitPaint(ctx), f.AwaitPaint(ctx)) // One that has gone shows no more.
		}
	}
	s.unpainted = nil
}

// takePicture captures the tab, and has its documents remember their controls meanwhile.
func (s *Screen) takePicture(ctx context.Context, t *page.Tab, now page.Activity) (Picture, error) {
	p := Picture{View: page.View{Tab: t, Documents: t.State().Documents, Scale: now.Scale}, activity: now, taken: time.Now()}
	s.awaitPaints(ctx, t)
	var err error
	if p.stamp, err = s.stampOf(ctx, t, now); err != nil {
		return p, err
	}
	asked := page.AskAll[remembered](t, "remember", page.Empty{})
	areas := page.AskAll[areasInView](t, "areasInView", page.Empty{})
	if p.Frame, err = s.Capture(ctx, t); err != nil {
		return p, err
	}
	if s.DecodesAhead {
		go p.Frame.Pixels() //nolint:errcheck // Pixels returns the same error again when it is needed.
	}
	if err = asked.Each(ctx, p.pdf.add); err == nil {
		p.extent, err = extentOf(ctx, t, areas)
	}
	return p, err
}

// settledPicture waits for what the last action started, and returns a picture that holds all of it.
func (s *Screen) settledPicture(ctx context.Context) (Picture, error) {
	deadline := time.Now().Add(s.window.Limits.Settle)
	for retakes := 0; ; {
		before, err := s.awaitActivity(ctx, deadline, isIdle)
		if err != nil {
			return Picture{}, err
		}
		var p Picture
		var after page.Activity
		attempts := 0
		err = s.window.WhenAnswering(ctx, func(ctx context.Context, t *page.Tab) (err error) {
			attempts++
			if attempts > 1 && !before.Busy {
				after.Busy = true // Another document came, whose work has not been waited for.
				return nil
			}
			if p, err = s.takePicture(ctx, t, before); err == nil {
				after, err = t.Probe(ctx)
			}
			return err
		})
		switch {
		case err != nil:
			return Picture{}, err
		case before.Busy:
			s.window.Notify(event.Event{Kind: event.StillBusy})
			return p, nil
		case after.Busy:
		case after.Revision != before.Revision && retakes < mostRetakes:
			retakes++
		case s.awaitsReaction(p, after):
			s.last.expectsReaction = false
			if _, err := s.awaitActivity(ctx, s.last.ended.Add(s.window.Limits.Reaction), hasReacted); err != nil {
				return Picture{}, err
			}
		default:
			return p, nil
		}
	}
}

// awaitsReaction reports whether a press has come to nothing so far.
func (s *Screen) awaitsReaction(p Picture, now page.Activity) bool {
	if !s.last.expectsReaction || now.Reacted || !p.isOfSameDocument(s.seen) || time.Since(s.last.ended) > s.window.Limits.Reaction {
		return false
	}
	if now.Restless {
		return true
	}
	own := match.Covering(p.Frame.Size(), s.last.target).Grow(1)
	return ChangedRegions(s.seen.Frame, p.Frame).Without(own).Empty()
}

// ChangedRegions compares two frames, leaving out a blinking caret.
func ChangedRegions(before, after *overlay.Frame) match.Regions {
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

// stillPicture is settledPicture, taken again while something paints that announces nothing:
// the PDF viewer, or a canvas that the action touched.
func (s *Screen) stillPicture(ctx context.Context) (Picture, error) {
	canvas := s.canvas
	s.canvas = image.Rectangle{}
	p, err := s.settledPicture(ctx)
	isNewPDF := p.pdf.isNew(s.seen.pdf)
	for start := time.Now(); err == nil && isNewPDF && p.pdf.isShown && !p.pdf.hasPages && time.Since(start) < s.window.Limits.PDF; {
		p, err = s.settledPicture(ctx)
	}
	if err != nil {
		return p, err
	}
	var gap time.Duration
	switch {
	case isNewPDF, p.pdf.isShown && s.last.unsettled:
		canvas, gap = image.Rectangle{Max: p.Frame.Size()}, pdfPaintGap
	case canvas.Empty(), s.seen.Frame == nil, !ChangedRegions(s.seen.Frame, p.Frame).Overlaps(canvas):
		return p, nil
	}
	watched := match.Covering(p.Frame.Size(), canvas)
	for start := time.Now(); time.Since(start) < s.window.Limits.Paint; {
		earlier := p
		if err := s.window.Pause(ctx, gap); err != nil {
			return p, err
		}
		if p, err = s.settledPicture(ctx); err != nil || ChangedRegions(earlier.Frame, p.Frame).Intersect(watched).Empty() {
			break
		}
	}
	return p, err
}

// pdfPaintGap is how long the PDF viewer may take between two stages of painting.
const pdfPaintGap = 100 * time.Millisecond

// WatchCanvas has the next picture wait for a canvas that an action is about to touch, unless
// that was in motion already.
func (s *Screen) WatchCanvas(e *page.Element) {
	if area := s.view.ToScreen(e, e.Box); e.IsCanvas && !s.moving.Overlaps(area) {
		s.canvas = area
	}
}

// NoteMoving names what has changed by itself since the last picture.
func (s *Screen) NoteMoving(moving match.Regions) { s.moving = moving }
