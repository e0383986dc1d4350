package browser

import (
	"context"
	"image"
	"time"

	"github.com/fovea-agent/fovea/overlay/match"
)

const (
	// paintLimit caps the wait for pixels to come to rest.
	paintLimit = 1500 * time.Millisecond
	// pdfPaintGap is how long the PDF viewer may take between two stages of painting.
	pdfPaintGap = 100 * time.Millisecond
)

// watchCanvas has the next picture wait for a canvas that an action is about to touch, unless
// that was in motion already.
func (b *Browser) watchCanvas(e *element) {
	if area := b.toScreen(e.box); e.isCanvas && !b.aim.moving.Overlaps(area) {
		b.aim.canvas = area
	}
}

// stillPicture is settledPicture, taken again while something paints that announces nothing:
// the PDF viewer, or a canvas that the action touched.
func (b *Browser) stillPicture(ctx context.Context) (picture, error) {
	canvas := b.aim.canvas
	b.aim.canvas = image.Rectangle{}
	p, err := b.settledPicture(ctx)
	isNewPDF := p.pdf.isNew(b.seen.pdf)
	for start := time.Now(); err == nil && isNewPDF && p.pdf.isShown && !p.pdf.hasPages && time.Since(start) < pdfLimit; {
		p, err = b.settledPicture(ctx)
	}
	if err != nil {
		return p, err
	}
	var gap time.Duration
	switch {
	case isNewPDF, p.pdf.isShown && b.last.unsettled:
		canvas, gap = image.Rectangle{Max: p.frame.Size()}, pdfPaintGap
	case canvas.Empty(), b.seen.frame == nil, !changedRegions(b.seen.frame, p.frame).Overlaps(canvas):
		return p, nil
	}
	watched := match.Covering(p.frame.Size(), canvas)
	for start := time.Now(); time.Since(start) < paintLimit; {
		earlier := p
		if err := b.pause(ctx, gap); err != nil {
			return p, err
		}
		if p, err = b.settledPicture(ctx); err != nil || changedRegions(earlier.frame, p.frame).Intersect(watched).Empty() {
			break
		}
	}
	return p, err
}
