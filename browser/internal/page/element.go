package page

import (
	"cmp"
	"context"
	"fmt"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// deepestNesting bounds a descent through frames and closed shadow roots.
const deepestNesting = 32

// Located is how js/inspect describes an element.
type Located struct {
	ID  int `json:"id"`
	Box Box `json:"box"`
	// Inner is set for a frame, and places its document.
	Inner    *Transform `json:"inner"`
	Opaque   bool       `json:"opaque"`
	IsCanvas bool       `json:"isCanvas"`
	// Pan is where the screen's corner lies in the viewport of the element's document.
	Pan Point `json:"pan"`
}

// Element is an element of some document of a tab.
type Element struct {
	Frame *Frame
	ID    int
	// Box is in its own document's coordinates, which Place converts to the main one's.
	Box   Box
	Place Transform
	// Owner is the iframe that shows its document, or nil in the main one.
	Owner    *Element
	IsCanvas bool
}

// Sibling returns another element of the same document.
func (e *Element) Sibling(id int) *Element {
	other := *e
	other.ID = id
	return &other
}

// become makes the element the one that was found, in a document whose screen is at a place.
func (e *Element) become(found *Located, screen Transform) {
	e.Place = screen.then(Transform{Point{-found.Pan.X, -found.Pan.Y}, 1})
	e.ID, e.Box, e.IsCanvas = found.ID, found.Box, found.IsCanvas
}

// ElementAt finds what lies under a point of the main document, in whatever frame or shadow root.
func (t *Tab) ElementAt(ctx context.Context, at Point) (*Element, error) {
	return t.descend(ctx, func(f *Frame, place Transform) (*Located, error) {
		return Inspect[*Located](ctx, f, "at", place.Inward(at))
	})
}

// InspectAt is ElementAt, and the answer of a function of js/inspect to the same point in the
// element's document. The two questions travel together, which saves a round trip.
func InspectAt[R any](ctx context.Context, t *Tab, at Point, function string) (*Element, R, error) {
	type question struct {
		Point
		Function string `json:"name"`
	}
	return descendAsking(ctx, t, func(f *Frame, place Transform) Answer[answered[R]] {
		return Ask[answered[R]](f, "askAt", question{place.Inward(at), function})
	})
}

// InspectFocus is FocusedElement, and in the same round trip the answer of a function to that element.
func InspectFocus[R any](ctx context.Context, t *Tab, function string) (*Element, R, error) {
	return descendAsking(ctx, t, func(f *Frame, _ Transform) Answer[answered[R]] { return Ask[answered[R]](f, "askFocused", function) })
}

// answered is an element, with what was asked about it.
type answered[R any] struct {
	Found  *Located `json:"found"`
	Result R        `json:"result"`
}

func descendAsking[R any](ctx context.Context, t *Tab, ask func(*Frame, Transform) Answer[answered[R]]) (*Element, R, error) {
	var last answered[R]
	e, err := t.descend(ctx, func(f *Frame, place Transform) (_ *Located, err error) {
		last, err = ask(f, place).Wait(ctx)
		return last.Found, err
	})
	return e, last.Result, err
}

// FocusedElement finds where keys go.
func (t *Tab) FocusedElement(ctx context.Context) (*Element, error) {
	return t.descend(ctx, func(f *Frame, _ Transform) (*Located, error) { return Inspect[*Located](ctx, f, "focused", Empty{}) })
}

func (t *Tab) descend(ctx context.Context, find func(*Frame, Transform) (*Located, error)) (*Element, error) {
	f, err := t.Frame(t.MainFrameID())
	if err != nil {
		return nil, err
	}
	e, screen := &Element{Frame: f}, identity
	for range deepestNesting {
		found, err := find(e.Frame, screen)
		if found == nil {
			return nil, cmp.Or(err, ErrInterrupted)
		}
		e.become(found, screen)
		switch {
		case found.Inner != nil:
			inner, err := t.frameInside(ctx, e)
			if inner == nil {
				return e, err
			}
			e, screen = &Element{Frame: inner, Owner: e}, e.Place.then(*found.Inner)
		case found.Opaque:
			opened, err := e.openClosedRoots(ctx)
			if !opened {
				return e, err
			}
		default:
			return e, nil
		}
	}
	return e, nil
}

// frameInside returns the document that an iframe shows, or nil if it has none that we can enter.
func (t *Tab) frameInside(ctx context.Context, owner *Element) (*Frame, error) {
	defer owner.Frame.ReleaseHandles()
	object, err := owner.Handle(ctx)
	if err != nil {
		return nil, err
	}
	described, err := devtools.Call(ctx, owner.Frame.Session, dom.DescribeNode, dom.DescribeNodeParams{
		ObjectID: object, Depth: new(int64(0)), Pierce: new(true),
	})
	if err != nil {
		return nil, err
	}
	inner, _ := t.Frame(described.Node.FrameID)
	return inner, nil
}

// Handle returns the element as DevTools commands take it. It lasts until ReleaseHandles.
func (e *Element) Handle(ctx context.Context) (runtime.RemoteObjectID, error) {
	reply, err := devtools.Call(ctx, e.Frame.Session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: fmt.Sprintf("fovea.element(%d)", e.ID), UniqueContextID: e.Frame.ownWorld.UniqueID, ObjectGroup: ownWorldName,
	})
	if err != nil {
		return "", err
	}
	return reply.Result.ObjectID, nil
}

// ReleaseHandles frees what Handle and InspectNode hold.
func (f *Frame) ReleaseHandles() {
	devtools.Send(f.Session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: ownWorldName})
}
