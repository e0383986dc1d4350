package controls

import (
	"cmp"
	"context"
	"math"
	"time"

	cdpinput "github.com/chromedp/cdproto/input"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/input"
	"github.com/fovea-agent/fovea/browser/internal/page"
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

// dragSource is what js/inspect says of the element at which a drag begins.
type dragSource struct {
	IsDraggable bool `json:"isDraggable"`
	IsSlider    bool `json:"isSlider"`
}

// dragState is what the document in which a drag began has made of it.
type dragState struct {
	// Carries means that an HTML5 drag has started.
	Carries bool `json:"carries"`
	Selects bool `json:"selects"`
}

// dragging is one drag, by the mouse or by a finger.
type dragging struct {
	performer
	source   *page.Element
	from, to page.Point
	via      []page.Point
	byFinger bool
	mayFling bool
	// carried receives the data of an HTML5 drag, which Chrome hands to us in place of the system.
	carried chan *cdpinput.DragData
}

func (p performer) drag(ctx context.Context, a action.Drag) (err error) {
	s := dragging{performer: p, from: p.screen.View().ToPage(a.Point), to: p.screen.View().ToPage(action.Point{X: a.ToX, Y: a.ToY}), carried: make(chan *cdpinput.DragData, 1)}
	for _, via := range a.Via {
		s.via = append(s.via, p.screen.View().ToPage(via))
	}
	if s.from == s.to && len(s.via) == 0 {
		return page.Refuse("a drag must end somewhere other than it starts")
	}
	if s.source, err = p.tab.ElementAt(ctx, s.from); err != nil {
		return err
	}
	held, err := page.Inspect[dragSource](ctx, s.source.Frame, "beginDrag", s.source.ID)
	if err != nil {
		return err
	}
	defer s.unshield()
	// An emulated finger cannot start an HTML5 drag.
	s.byFinger, s.mayFling = p.tab.Display.Device.Touch && !held.IsDraggable, !held.IsSlider
	p.screen.WatchCanvas(s.source)
	devtools.On(p.tab.Session, cdpinput.DragIntercepted, func(e cdpinput.EventDragIntercepted) {
		select {
		case s.carried <- e.Data:
		default:
		}
	})
	interceptDrags(p.tab, true)
	defer interceptDrags(p.tab, false)

	if err = s.press().Err(ctx); err == nil {
		err = p.hold(ctx, duration(a.Seconds), nil)
	}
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
	return page.Delivered(released.Err(ctx))
}

func interceptDrags(t *page.Tab, enabled bool) {
	devtools.Send(t.Session, cdpinput.SetInterceptDrags, cdpinput.SetInterceptDragsParams{Enabled: enabled})
}

// unshield lets the frames in the source's document take the pointer again.
func (s dragging) unshield() { page.Ask[page.Empty](s.source.Frame, "unshield", page.Empty{}) }

// along returns the point at a distance from the start, but not past the end.
func (s dragging) along(distance float64) page.Point {
	share := min(1, distance/max(s.length(), math.SmallestNonzeroFloat64))
	return page.Point{X: s.from.X + (s.to.X-s.from.X)*share, Y: s.from.Y + (s.to.Y-s.from.Y)*share}
}

func (s dragging) length() float64 { return math.Hypot(s.to.X-s.from.X, s.to.Y-s.from.Y) }

func (s dragging) travel(ctx context.Context) error {
	pressed, err := s.tab.Probe(ctx)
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
		now, err := s.tab.Probe(ctx)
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
		return page.Delivered(s.drop(ctx))
	case !s.mayFling:
		return nil
	case s.byFinger:
		return s.window.Pause(ctx, fingerRest)
	}
	return s.window.Pause(ctx, mouseRest-time.Since(arrived))
}

// stroke passes every point, in moves short enough for a page that draws only where it is told.
func (s dragging) stroke(ctx context.Context) error {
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

func (s dragging) step(ctx context.Context, at page.Point) (dragState, error) {
	if s.byFinger {
		// Chrome takes two frames to acknowledge a touch, and the page needs only one.
		s.pointer.Touch(s.tab, input.MoveFinger, at)
		err := s.source.Frame.AwaitPaint(ctx)
		return dragState{}, err
	}
	if err := s.pointer.Drag(s.source, input.Move, at).Err(ctx); err != nil {
		return dragState{}, err
	}
	return page.Inspect[dragState](ctx, s.source.Frame, "dragState", page.Empty{})
}

// drop takes an HTML5 drag to its end. A page gets a frame after each event, to make room for it.
func (s dragging) drop(ctx context.Context) error {
	s.unshield()
	var data *cdpinput.DragData
	select {
	case data = <-s.carried:
	case <-time.After(s.window.Limits.Frame):
		return page.Refuse("the page began a drag and then gave it up")
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if data.Items == nil {
		data.Items = []*cdpinput.DragDataItem{}
	}
	send := func(kind cdpinput.DispatchDragEventType, at page.Point) error {
		return devtools.Send(s.tab.Session, cdpinput.DispatchDragEvent, cdpinput.DispatchDragEventParams{Type: kind, X: at.X, Y: at.Y, Data: data}).Err(ctx)
	}
	sendNextFrame := func(kind cdpinput.DispatchDragEventType, at page.Point) error {
		err := s.source.Frame.AwaitPaint(ctx)
		return cmp.Or(err, send(kind, at))
	}
	target, err := s.tab.ElementAt(ctx, s.to)
	if err == nil && target.Frame.Session != s.source.Frame.Session {
		// A drop that nothing entered before drops nothing, and gives the source its dragend.
		return cmp.Or(send(cdpinput.DispatchDragEventTypeDrop, s.from), page.Refuse("nothing was dropped: Chrome allows no drag between the frames of two sites"))
	}
	// A sortable list may take an item's exact middle, where models point, for neither before nor after it.
	if err == nil {
		err = sendNextFrame(cdpinput.DispatchDragEventTypeDragEnter, page.Point{X: max(0, s.to.X-1), Y: max(0, s.to.Y-1)})
	}
	if err == nil {
		err = sendNextFrame(cdpinput.DispatchDragEventTypeDragOver, s.to)
	}
	if err != nil {
		return cmp.Or(err, send(cdpinput.DispatchDragEventTypeDragCancel, s.to))
	}
	return send(cdpinput.DispatchDragEventTypeDrop, s.to)
}

func (s dragging) press() devtools.Batch {
	if s.byFinger {
		return devtools.Batch{s.pointer.Touch(s.tab, input.PutFinger, s.from)}
	}
	return devtools.Batch{s.pointer.Mouse(s.tab, input.Move, s.from, input.Buttons{}), s.pointer.Drag(s.source, input.Press, s.from)}
}

func (s dragging) release() devtools.Pending[page.Empty] {
	if s.byFinger {
		return input.LiftFinger(s.tab)
	}
	return s.pointer.Drag(s.source, input.Release, s.to)
}
