package browser

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/chromedp/cdproto/input"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

const (
	// A drag begins with nudges of a few pixels, until the page follows them. Chrome merges the
	// moves of one frame, so each costs a frame.
	nudge        = 3
	fewestNudges = 3
	mostNudges   = 10
	// A stroke moves this far at a time, unless one of its legs would take too many frames.
	strokeStep      = 6
	mostStrokeMoves = 5
	// A map flings on if it is let go within 50 ms of moving, and a touched page within 80 ms.
	mouseRest  = 55 * time.Millisecond
	fingerRest = 120 * time.Millisecond
)

// grasped is what js/inspect says of the element at which a drag begins.
type grasped struct {
	IsDraggable bool `json:"isDraggable"`
	IsSlider    bool `json:"isSlider"`
}

// dragState is what the document in which a drag began has made of it.
type dragState struct {
	// Carries means that an HTML5 drag has started.
	Carries bool `json:"carries"`
	Selects bool `json:"selects"`
}

// sweep is one drag, by the mouse or by a finger.
type sweep struct {
	browser  *Browser
	tab      *tab
	source   *element
	from, to point
	via      []point
	byFinger bool
	mayFling bool
	// carried receives the data of an HTML5 drag, which Chrome hands to us in place of the system.
	carried chan *input.DragData
}

func (b *Browser) drag(ctx context.Context, t *tab, a action.Drag) (err error) {
	s := sweep{browser: b, tab: t, from: b.toPage(a.Point), to: b.toPage(action.Point{X: a.ToX, Y: a.ToY}), carried: make(chan *input.DragData, 1)}
	for _, p := range a.Via {
		s.via = append(s.via, b.toPage(p))
	}
	if s.from == s.to && len(s.via) == 0 {
		return refuse("a drag must end somewhere other than it starts")
	}
	if s.source, err = b.elementAt(ctx, t, s.from); err != nil {
		return err
	}
	held, err := inspect[grasped](ctx, s.source.frame, "grasp", s.source.id)
	if err != nil {
		return err
	}
	defer s.unshield()
	// An emulated finger cannot start an HTML5 drag.
	s.byFinger, s.mayFling = t.display.device.Touch && !held.IsDraggable, !held.IsSlider
	b.watchCanvas(s.source)
	devtools.On(t.session, input.DragIntercepted, func(e input.EventDragIntercepted) {
		select {
		case s.carried <- e.Data:
		default:
		}
	})
	interceptDrags(t, true)
	defer interceptDrags(t, false)

	err = s.press().Err(ctx)
	switch {
	case err != nil:
	case len(s.via) > 0 && !held.IsDraggable:
		err = s.stroke(ctx)
	default:
		err = s.travel(ctx)
	}
	released := s.release()
	if err != nil {
		return err
	}
	return delivered(released.Err(ctx))
}

func interceptDrags(t *tab, enabled bool) {
	devtools.Send(t.session, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: enabled})
}

// unshield lets the frames in the source's document take the pointer again.
func (s sweep) unshield() { ask[empty](s.source.frame, "unshield", empty{}) }

// along returns the point at a distance from the start, but not past the end.
func (s sweep) along(distance float64) point {
	share := min(1, distance/max(s.length(), math.SmallestNonzeroFloat64))
	return point{s.from.X + (s.to.X-s.from.X)*share, s.from.Y + (s.to.Y-s.from.Y)*share}
}

func (s sweep) length() float64 { return math.Hypot(s.to.X-s.from.X, s.to.Y-s.from.Y) }

func (s sweep) travel(ctx context.Context) error {
	pressed, err := s.browser.probe(ctx, s.tab)
	if err != nil {
		return err
	}
	var state dragState
	var covered float64
	for n, follows := 1, false; n <= mostNudges && !state.Carries && (n <= fewestNudges || !follows); n++ {
		covered += nudge
		if state, err = s.step(ctx, s.along(covered)); err != nil {
			return err
		}
		now, err := s.browser.probe(ctx, s.tab)
		if err != nil {
			return err
		}
		follows = state.Selects || now.Revision != pressed.Revision
	}
	// Many widgets take note of a new place in one move, and act on it in the next.
	if !state.Carries {
		state, err = s.step(ctx, s.along(max(covered, s.length()-1)))
	}
	arrived := time.Now()
	if err == nil && !state.Carries {
		state, err = s.step(ctx, s.to)
	}
	switch {
	case err != nil:
		return err
	case state.Carries:
		return delivered(s.drop(ctx))
	case !s.mayFling:
		return nil
	case s.byFinger:
		return s.browser.pause(ctx, fingerRest)
	}
	return s.browser.pause(ctx, mouseRest-time.Since(arrived))
}

// stroke passes every point, in moves short enough for a page that draws only where it is told.
func (s sweep) stroke(ctx context.Context) error {
	// A page may begin its line at the first move, and not at the press.
	if _, err := s.step(ctx, s.from); err != nil {
		return err
	}
	leg := s
	for _, leg.to = range append(s.via, s.to) {
		moves := min(math.Ceil(leg.length()/strokeStep), mostStrokeMoves)
		for n := 1.0; n <= moves; n++ {
			if _, err := s.step(ctx, leg.along(leg.length()*n/moves)); err != nil {
				return err
			}
		}
		leg.from = leg.to
	}
	return nil
}

func (s sweep) step(ctx context.Context, at point) (dragState, error) {
	if s.byFinger {
		// Chrome takes two frames to acknowledge a touch, and the page needs only one.
		s.browser.touch(s.tab, input.DispatchTouchEventTypeTouchMove, at)
		_, err := inspect[empty](ctx, s.source.frame, "nextFrame", empty{})
		return dragState{}, err
	}
	if err := s.mouse(input.DispatchMouseEventTypeMouseMoved, at, 1).Err(ctx); err != nil {
		return dragState{}, err
	}
	return inspect[dragState](ctx, s.source.frame, "dragState", empty{})
}

// drop takes an HTML5 drag to its end. A page gets a frame after each event, to make room for it.
func (s sweep) drop(ctx context.Context) error {
	s.unshield()
	var data *input.DragData
	select {
	case data = <-s.carried:
	case <-time.After(frameLimit):
		return refuse("the page began a drag and then gave it up")
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if data.Items == nil {
		data.Items = []*input.DragDataItem{}
	}
	send := func(kind input.DispatchDragEventType, at point) error {
		return devtools.Send(s.tab.session, input.DispatchDragEvent, input.DispatchDragEventParams{Type: kind, X: at.X, Y: at.Y, Data: data}).Err(ctx)
	}
	sendNextFrame := func(kind input.DispatchDragEventType, at point) error {
		_, err := inspect[empty](ctx, s.source.frame, "nextFrame", empty{})
		return cmp.Or(err, send(kind, at))
	}
	target, err := s.browser.elementAt(ctx, s.tab, s.to)
	if err == nil && target.frame.session != s.source.frame.session {
		// A drop that nothing entered before drops nothing, and gives the source its dragend.
		return cmp.Or(send(input.DispatchDragEventTypeDrop, s.from), refuse("nothing was dropped: Chrome allows no drag between the frames of two sites"))
	}
	// A sortable list may take an item's exact middle, where models point, for neither before nor after it.
	if err == nil {
		err = sendNextFrame(input.DispatchDragEventTypeDragEnter, point{max(0, s.to.X-1), max(0, s.to.Y-1)})
	}
	if err == nil {
		err = sendNextFrame(input.DispatchDragEventTypeDragOver, s.to)
	}
	if err != nil {
		return cmp.Or(err, send(input.DispatchDragEventTypeDragCancel, s.to))
	}
	return send(input.DispatchDragEventTypeDrop, s.to)
}

func (s sweep) press() devtools.Batch {
	if s.byFinger {
		return devtools.Batch{s.browser.touch(s.tab, input.DispatchTouchEventTypeTouchStart, s.from)}
	}
	return devtools.Batch{s.browser.moveTo(s.tab, s.from, 0), s.mouse(input.DispatchMouseEventTypeMousePressed, s.from, 1)}
}

func (s sweep) release() devtools.Pending[empty] {
	if s.byFinger {
		return liftFinger(s.tab)
	}
	return s.mouse(input.DispatchMouseEventTypeMouseReleased, s.to, 0)
}

// mouse sends an event to the process in which the drag began. DevTools would route it by its
// point, and a slider in a frame would lose the pointer at the frame's edge.
func (s sweep) mouse(kind input.DispatchMouseEventType, at point, buttons int64) devtools.Pending[empty] {
	s.browser.notePointer(at)
	root := s.source
	for root.owner != nil && root.owner.frame.session == root.frame.session {
		root = root.owner
	}
	if root.owner != nil {
		at = root.place.inward(at)
	}
	event := input.DispatchMouseEventParams{Type: kind, X: at.X, Y: at.Y, Button: input.MouseButtonLeft, Buttons: buttons, Force: float64(buttons) / 2}
	if kind != input.DispatchMouseEventTypeMouseMoved {
		event.ClickCount = 1
	}
	return devtools.Send(root.frame.session, input.DispatchMouseEvent, event)
}
