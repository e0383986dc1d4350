package screen

import (
	"context"
	"image"
	"math"

	cdpinput "github.com/chromedp/cdproto/input"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

const (
	mostCrops       = 120
	mostEnlargement = 4
	// A zoom's longer side is usualZoomSide, unless it takes more to reach usefulEnlargement. With its
	// rulers, the largest still fits every provider's limits.
	usefulEnlargement = 2
	usualZoomSide     = 1024
	longestZoomSide   = 1536
	mostZoomPixels    = 1_000_000
)

func enlargementOf(size image.Point) float64 {
	long := float64(max(size.X, size.Y))
	largest := min(usefulEnlargement, longestZoomSide/long, math.Sqrt(mostZoomPixels/float64(size.X*size.Y)))
	return min(mostEnlargement, max(usualZoomSide/long, largest))
}

// BarelyEnlarges reports whether a zoom's box was too large to show much more than the screen does.
func (c Crop) BarelyEnlarges() bool {
	return !c.Vanished && !c.Whole && 2*c.Frame.Size().X < 3*c.Region.Dx()
}

// Zoom has Chrome draw a box of the screen again, larger.
func (s *Screen) Zoom(ctx context.Context, t *page.Tab, a action.Zoom) error {
	region := a.Rect().Intersect(image.Rectangle{Max: t.Display.Picture})
	switch {
	case len(s.crops) >= mostCrops:
		return page.Refuse("a turn can hold at most %d zooms", mostCrops)
	case min(region.Dx(), region.Dy()) < 4:
		return page.Refuse("the box to zoom must cover at least 4x4 pixels of the screen")
	}
	if a.Whole {
		if scrolls, err := s.zoomWhole(ctx, t, region); scrolls || err != nil {
			return err
		}
	}
	f, err := t.Frame(t.MainFrameID())
	if err != nil {
		return err
	}
	// A clip counts from the corner of the document, and Chrome adds the device's ratio to its scale.
	offset, err := page.Inspect[page.Point](ctx, f, "scrollOffset", page.Empty{})
	if err != nil {
		return err
	}
	if !s.options.Headless {
		defer ignoreInput(ctx, t, f)()
	}
	area := s.view.BoxToPage(region)
	enlargement := enlargementOf(region.Size())
	if a.Whole { // Nothing scrolls there, so the box is all of it.
		enlargement = 1
	}
	frame, err := shoot(ctx, s.window, t, &cdppage.Viewport{
		X: offset.X + area.X, Y: offset.Y + area.Y, Width: area.W, Height: area.H, Scale: enlargement * s.view.Scale / t.Display.Ratio,
	})
	if err == nil {
		s.crops = append(s.crops, Crop{Frame: frame, Region: region, Whole: a.Whole, IsOnScreen: a.Whole})
	}
	return err
}

// ignoreInput lasts until the returned function is called. A clip resizes the page's view for a
// moment, and a window then reports where the person's own pointer is, which would end a hover.
func ignoreInput(ctx context.Context, t *page.Tab, f *page.Frame) (resume func()) {
	devtools.Send(t.Session, cdpinput.SetIgnoreInputEvents, cdpinput.SetIgnoreInputEventsParams{Ignore: true})
	return func() {
		_ = f.AwaitPaint(ctx) // Input has to resume whatever became of the page.
		devtools.Send(t.Session, cdpinput.SetIgnoreInputEvents, cdpinput.SetIgnoreInputEventsParams{Ignore: false})
	}
}
