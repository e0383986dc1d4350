package browser

import (
	"context"
	"fmt"
	"image"
	"math"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// deepestNesting bounds a descent through frames and closed shadow roots.
const deepestNesting = 32

// point is a place in CSS pixels, from the corner of a document's viewport.
type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// box is a rectangle in CSS pixels.
type box struct {
	point
	W float64 `json:"w"`
	H float64 `json:"h"`
}

func (r box) centre() point { return point{r.X + r.W/2, r.Y + r.H/2} }

// portal places a frame's own coordinates in the document around it.
type portal struct {
	point
	Scale float64 `json:"scale"`
}

var topLevel = portal{Scale: 1}

func (p portal) inward(at point) point  { return point{(at.X - p.X) / p.Scale, (at.Y - p.Y) / p.Scale} }
func (p portal) outward(at point) point { return point{p.X + at.X*p.Scale, p.Y + at.Y*p.Scale} }
func (p portal) outwardBox(r box) box   { return box{p.outward(r.point), r.W * p.Scale, r.H * p.Scale} }
func (p portal) inwardBox(r box) box    { return box{p.inward(r.point), r.W / p.Scale, r.H / p.Scale} }
func (p portal) then(inner portal) portal {
	return portal{p.outward(inner.point), p.Scale * inner.Scale}
}

// toPage converts a point of the last picture to the main document's coordinates.
func (b *Browser) toPage(p action.Point) point { return point{p.X / b.view.scale, p.Y / b.view.scale} }

// boxToPage is toPage for a rectangle.
func (b *Browser) boxToPage(r image.Rectangle) box {
	s := b.view.scale
	return box{point{float64(r.Min.X) / s, float64(r.Min.Y) / s}, float64(r.Dx()) / s, float64(r.Dy()) / s}
}

// toScreen converts a box of the main document to pixels of the last picture.
func (b *Browser) toScreen(r box) image.Rectangle {
	s := b.view.scale
	return image.Rect(int(math.Floor(r.X*s)), int(math.Floor(r.Y*s)), int(math.Ceil((r.X+r.W)*s)), int(math.Ceil((r.Y+r.H)*s)))
}

// located is how js/inspect describes an element.
type located struct {
	ID       int     `json:"id"`
	Box      box     `json:"box"`
	Portal   *portal `json:"portal"`
	Opaque   bool    `json:"opaque"`
	IsCanvas bool    `json:"isCanvas"`
	// Pan is where the screen's corner lies in the viewport of the element's document.
	Pan point `json:"pan"`
}

// element is an element of some document of a tab.
type element struct {
	frame *frame
	id    int
	// box is in the main document's coordinates, to which place converts those of its own.
	box   box
	place portal
	// owner is the iframe that shows its document, or nil in the main one.
	owner    *element
	isCanvas bool
}

// become makes the element the one that was found, in a document whose screen is at a place.
func (e *element) become(found *located, screen portal) {
	e.place = screen.then(portal{point{-found.Pan.X, -found.Pan.Y}, 1})
	e.id, e.box, e.isCanvas = found.ID, e.place.outwardBox(found.Box), found.IsCanvas
}

// elementAt finds what lies under a point of the main document, in whatever frame or shadow root.
func (b *Browser) elementAt(ctx context.Context, t *tab, at point) (*element, error) {
	return b.descend(ctx, t, func(f *frame, place portal) (*located, error) {
		return inspect[*located](ctx, f, "at", place.inward(at))
	})
}

// inspectAt is elementAt, and the answer of a function of js/inspect to the same point in the
// element's document. The two questions travel together, which saves a round trip.
func inspectAt[R any](ctx context.Context, b *Browser, t *tab, at point, function string) (*element, R, error) {
	type question struct {
		point
		Function string `json:"name"`
	}
	type both struct {
		Found  *located `json:"found"`
		Result R        `json:"result"`
	}
	var last both
	e, err := b.descend(ctx, t, func(f *frame, place portal) (_ *located, err error) {
		last, err = inspect[both](ctx, f, "askAt", question{place.inward(at), function})
		return last.Found, err
	})
	return e, last.Result, err
}

// focusedElement finds where keys go.
func (b *Browser) focusedElement(ctx context.Context, t *tab) (*element, error) {
	return b.descend(ctx, t, func(f *frame, _ portal) (*located, error) { return inspect[*located](ctx, f, "focused", empty{}) })
}

func (b *Browser) descend(ctx context.Context, t *tab, find func(*frame, portal) (*located, error)) (*element, error) {
	f, err := b.frameOf(t, t.mainFrameID())
	if err != nil {
		return nil, err
	}
	e, screen := &element{frame: f}, topLevel
	for range deepestNesting {
		found, err := find(e.frame, screen)
		if err != nil {
			return nil, err
		}
		if found == nil {
			return nil, errInterrupted
		}
		e.become(found, screen)
		switch {
		case found.Portal != nil:
			inner, err := b.frameInside(ctx, t, e)
			if inner == nil {
				return e, err
			}
			e, screen = &element{frame: inner, owner: e}, e.place.then(*found.Portal)
		case found.Opaque:
			if opened, err := e.openClosedRoots(ctx); !opened {
				return e, err
			}
		default:
			return e, nil
		}
	}
	return e, nil
}

// frameInside returns the document that an iframe shows, or nil if it has none that we can enter.
func (b *Browser) frameInside(ctx context.Context, t *tab, owner *element) (*frame, error) {
	defer owner.frame.releaseHandles()
	_, node, err := owner.describe(ctx)
	if err != nil {
		return nil, err
	}
	inner, _ := b.frameOf(t, node.FrameID)
	return inner, nil
}

// handle returns the element as DevTools commands take it. It lasts until releaseHandles.
func (e *element) handle(ctx context.Context) (runtime.RemoteObjectID, error) {
	reply, err := devtools.Call(ctx, e.frame.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: fmt.Sprintf("fovea.element(%d)", e.id), UniqueContextID: e.frame.ownWorld.UniqueID, ObjectGroup: ownWorldName,
	})
	if err != nil {
		return "", err
	}
	return reply.Result.ObjectID, nil
}

func (f *frame) releaseHandles() {
	devtools.Send(f.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: ownWorldName})
}

func (e *element) describe(ctx context.Context) (runtime.RemoteObjectID, *cdp.Node, error) {
	object, err := e.handle(ctx)
	if err != nil {
		return "", nil, err
	}
	described, err := devtools.Call(ctx, e.frame.session, dom.DescribeNode, dom.DescribeNodeParams{
		ObjectID: object, Depth: new(int64(0)), Pierce: new(true),
	})
	return object, described.Node, err
}
