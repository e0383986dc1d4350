package browser

import (
	"context"
	"image"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

const (
	mostZooms       = 4
	mostEnlargement = 4
	longestZoomSide = 1024
)

// zoom has Chrome draw a box of the screen again, larger.
func (b *Browser) zoom(ctx context.Context, t *tab, a action.Zoom) error {
	region := a.Rect().Intersect(image.Rectangle{Max: t.display.picture})
	switch {
	case len(b.crops) >= mostZooms:
		return refuse("a turn can hold at most %d zooms", mostZooms)
	case min(region.Dx(), region.Dy()) < 4:
		return refuse("the box to zoom must cover at least 4x4 pixels of the screen")
	}
	f, err := b.frameOf(t, t.mainFrameID())
	if err != nil {
		return err
	}
	// A clip counts from the corner of the document, and Chrome adds the device's ratio to its scale.
	offset, err := inspect[point](ctx, f, "scrollOffset", empty{})
	if err != nil {
		return err
	}
	if !b.options.Headless {
		defer ignoreInput(ctx, t, f)()
	}
	area := b.boxToPage(region)
	enlargement := min(mostEnlargement, longestZoomSide/float64(max(region.Dx(), region.Dy())))
	frame, err := b.shoot(ctx, t, &page.Viewport{
		X: offset.X + area.X, Y: offset.Y + area.Y, Width: area.W, Height: area.H, Scale: enlargement * b.view.scale / t.display.ratio,
	})
	if err == nil {
		b.crops = append(b.crops, Crop{Frame: frame, Region: region})
	}
	return err
}

// ignoreInput lasts until the returned function is called. A clip resizes the page's view for a
// moment, and a window then reports where the person's own pointer is, which would end a hover.
func ignoreInput(ctx context.Context, t *tab, f *frame) (resume func()) {
	devtools.Send(t.session, input.SetIgnoreInputEvents, input.SetIgnoreInputEventsParams{Ignore: true})
	return func() {
		_, _ = inspect[empty](ctx, f, "nextFrame", empty{}) // Input has to resume whatever became of the page.
		devtools.Send(t.session, input.SetIgnoreInputEvents, input.SetIgnoreInputEventsParams{Ignore: false})
	}
}
