package target

import (
	"cmp"
	"context"
	"errors"
	"image"
	"maps"
	"time"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/input"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/internal/screen"
	"github.com/fovea-agent/fovea/overlay"
	"github.com/fovea-agent/fovea/overlay/match"
)

// freshAim is how long Take's word holds. A longer gap means that someone was asked for consent.
const freshAim = 500 * time.Millisecond

// freshRecheck is how long Place's word holds, on a page that the turn has set to work.
const freshRecheck = 50 * time.Millisecond

// Aim keeps the promise that nothing is clicked that was not seen or named. Its methods are called one at a time.
type Aim struct {
	window *page.Window
	screen *screen.Screen
	// pointer hovers over a row to bring out its controls.
	pointer *input.Pointer

	known known
	// isPictureOld is set once an action has followed the last picture.
	isPictureOld bool
	// restless is the last target whose looks alone had changed. If it is aimed at again, it
	// is a thing that always changes, such as a countdown.
	restless printed
	turn     turn
}

// known is what has been found out about targets since the last action or picture.
type known struct {
	// found are the targets that Resolve found, and targets those that Recognize and Verify did, by their points.
	found   map[action.Point]found
	targets map[action.Point]printed
	// inFocus is the target that Resolve found in focus, or as the open dialog.
	inFocus []action.Sighting
	// focus is set once the focused element has been described, and dialog once that has.
	focus  bool
	dialog *page.Dialog
}

// turn is what Take made of some actions.
type turn struct {
	view  page.View
	taken time.Time
	// confirmed holds the points that still showed what was seen or found there.
	confirmed map[action.Point]bool
	// changes says of those that did not, how they had changed.
	changes map[action.Point]change
	// unconfirmed are the actions whose points a dialog kept from being looked at.
	unconfirmed []action.Action
	// found holds the points that words have led to, which are held to those words and not to the picture.
	found map[action.Point]found
	// knowsFocus is set if the focus was described, and need not be as in the picture.
	knowsFocus bool
	// isDisturbed is set once something of the turn has touched the page.
	isDisturbed bool
	// done are its actions so far, and last is the control that words last named.
	done []action.Action
	last control
	// rechecked is the point that Place has found unchanged since the last action.
	rechecked rechecked
}

type rechecked struct {
	at   action.Point
	when time.Time
}

// New returns an Aim that has confirmed nothing.
func New(w *page.Window, s *screen.Screen, pointer *input.Pointer) *Aim {
	aim := &Aim{window: w, screen: s, pointer: pointer}
	aim.forget()
	return aim
}

func (aim *Aim) forget() {
	aim.known = known{found: map[action.Point]found{}, targets: map[action.Point]printed{}}
}

// NotePicture ends the turn.
func (aim *Aim) NotePicture() {
	aim.forget()
	aim.isPictureOld, aim.turn = false, turn{view: aim.screen.View(), isDisturbed: aim.turn.isDisturbed}
}

// NoteAction comes after each action.
func (aim *Aim) NoteAction(a action.Action) {
	aim.forget()
	if !action.Observes(a) {
		aim.Disturb()
		aim.turn.done = append(aim.turn.done, a)
	}
	// Looking at the whole of a list scrolls it and back, which may draw its rows anew.
	zoom, _ := a.(action.Zoom)
	if copying, _ := a.(action.Copy); zoom.Whole || copying.Whole {
		aim.turn.isDisturbed = true
	}
}

// IsPictureOld reports whether an action has followed the last picture.
func (aim *Aim) IsPictureOld() bool { return aim.isPictureOld }

// Disturb says that the page has been touched, so that the turn's points are checked once more.
func (aim *Aim) Disturb() {
	aim.isPictureOld, aim.turn.isDisturbed, aim.turn.rechecked = true, true, rechecked{}
}

// Take begins a turn. It holds each target to the picture or, once actions have outdated that, to what
// Resolve, Verify or Fingerprints have just found. It notes what lies there for Check.
func (aim *Aim) Take(ctx context.Context, actions []action.Action) error {
	if err := aim.screen.Settle(ctx); err != nil {
		return err
	}
	if aim.known.dialog != nil && aim.known.dialog == aim.window.Dialog() {
		aim.window.ShowDialog()
	}
	if !aim.isPictureOld && aim.screen.Seen().IsShownBy(aim.window.Current()) {
		clear(aim.known.targets)
		aim.known.focus = aim.known.inFocus != nil
	}
	aim.turn = turn{taken: time.Now(), confirmed: map[action.Point]bool{}, changes: map[action.Point]change{}, found: maps.Clone(aim.known.found), knowsFocus: aim.known.focus}
	if aim.window.Dialog() != nil {
		aim.turn.unconfirmed = actions
	}
	err := aim.screen.Consult(ctx, func(ctx context.Context, t *page.Tab) error { return aim.confirmAll(ctx, t, actions) })
	if errors.Is(err, screen.ErrUnanswered) {
		return aim.window.Gone() // The targets stay unconfirmed, so Check refuses them.
	}
	return err
}

func (aim *Aim) confirmAll(ctx context.Context, t *page.Tab, actions []action.Action) (err error) {
	aim.turn.view, aim.turn.unconfirmed = aim.screen.View(), nil
	pixels := recheck{screen: aim.screen, tab: t}
	for i, a := range actions {
		for _, p := range action.Pressed(a) {
			if _, isFound := aim.turn.found[p]; isFound {
				continue
			}
			if aim.turn.confirmed[p], err = aim.confirm(ctx, t, p, i > 0, &pixels); err != nil {
				return err
			}
		}
	}
	return nil
}

// sighting is what js/inspect says of the target at a point, compared with the last picture.
type sighting struct {
	Target printed `json:"target"`
	// Verdict is "same", "changed" or "unknown".
	Verdict string `json:"verdict"`
	Change  change `json:"change"`
	// Live means that its pixels can change with no trace in the DOM.
	Live bool `json:"live"`
	// Arriving means that it is in the middle of a finite animation.
	Arriving bool `json:"arriving"`
}

func (aim *Aim) confirm(ctx context.Context, t *page.Tab, p action.Point, isAhead bool, pixels *recheck) (same bool, err error) {
	at := aim.screen.View().ToPage(p)
	if was, isKnown := aim.known.targets[p]; isKnown {
		e, now, err := page.InspectAt[printed](ctx, t, at, "noteNamed")
		now.in = e
		return err == nil && now.isStill(was), err
	}
	if !aim.screen.ShowsSeen(t) {
		aim.turn.changes[p] = otherPage
		return false, nil
	}
	now, err := sight(ctx, t, at, isAhead)
	aim.turn.changes[p] = now.Change
	same = now.Verdict == "same"
	if err == nil && now.Verdict == "changed" {
		err = now.Target.in.Frame.AwaitPaint(ctx) // A scroll counts only once its frame has been drawn.
	}
	if err == nil && !same && !now.Live {
		same, err = aim.screen.IsAsPictured(ctx, t)
	}
	if err == nil && !same && now.Verdict == "unknown" {
		same, err = pixels.same(ctx, p.Pixel(), now)
	}
	if err == nil && !same {
		same, aim.restless = now.Target.differsOnlyInDigits(aim.restless), now.Target
	}
	return same && err == nil, err
}

// sight notes the target at a point in its own document and in each one around it. One that isAhead of
// other actions is noted so that it can be followed.
func sight(ctx context.Context, t *page.Tab, at page.Point, isAhead bool) (now sighting, err error) {
	var e *page.Element
	if isAhead {
		e, now, err = page.InspectAt[sighting](ctx, t, at, "noteAhead")
	} else {
		e, now, err = page.InspectAt[sighting](ctx, t, at, "note")
	}
	if err != nil {
		return sighting{}, err
	}
	now.Target.in = e
	for owner := e.Owner; owner != nil && err == nil; owner = owner.Owner {
		var outer sighting
		outer, err = page.Inspect[sighting](ctx, owner.Frame, "note", owner.Place.Inward(at))
		if outer.Verdict != "same" && now.Verdict != "changed" {
			now.Verdict = outer.Verdict
		}
	}
	return now, err
}

// recheck compares fresh captures with the last picture. One turn needs at most two.
type recheck struct {
	screen *screen.Screen
	tab    *page.Tab
	frames [2]*overlay.Frame
}

func (r *recheck) same(ctx context.Context, p image.Point, now sighting) (bool, error) {
	seen, err := r.screen.Seen().Frame.Pixels()
	if err != nil {
		return false, err
	}
	first, err := r.pixels(ctx, 0)
	if err != nil {
		return false, err
	}
	if now.Live {
		r.screen.NoteMoving(match.Diff(seen, first))
	}
	if same := match.SameAround(seen, first, p, match.Regions{}); same || !now.Live || now.Arriving {
		return same, nil
	}
	// What moves all the time, as a video or a game does, could never be clicked otherwise.
	second, err := r.pixels(ctx, 1)
	if err != nil {
		return false, err
	}
	return match.SameAround(seen, first, p, match.Diff(first, second).Grow(1)), nil
}

func (r *recheck) pixels(ctx context.Context, i int) (_ *image.YCbCr, err error) {
	if r.frames[i] == nil {
		if r.frames[i], err = r.screen.Capture(ctx, r.tab); err != nil {
			return nil, err
		}
	}
	return r.frames[i].Pixels()
}

func stale(cause string) error { return &page.Refusal{Reason: "not done: " + cause, Stale: true} }

// Check refuses an action that would land on something other than what Take confirmed.
func (aim *Aim) Check(ctx context.Context, t *page.Tab, a action.Action) error {
	if action.NamingOf(a).Unplaced {
		return page.Refuse("not done: give x and y")
	}
	points := action.Pressed(a)
	if len(points) == 0 && action.Has(a, action.UsesKeyboard) && !aim.turn.isDisturbed {
		return aim.checkFocus(ctx, t)
	}
	for _, p := range points {
		if was, isFound := aim.turn.found[p]; isFound {
			if now, err := (finder{aim, t}).controlAt(ctx, p); err != nil || !was.isStill(now) {
				return cmp.Or(err, stale("what was at that point moved or changed after it was found"))
			}
			continue
		}
		switch {
		case !aim.turn.confirmed[p]:
			return stale("the screen changed at that point after the picture was taken" + aim.turn.changes[p].cause())
		case aim.turn.view.Tab != t:
			return stale("another tab has taken the place of the one in the picture")
		case aim.turn.hasResized():
			return stale("the screen changed its size after the picture was taken")
		case aim.turn.view.IsShownBy(t) && !aim.turn.isDisturbed && time.Since(aim.turn.taken) < freshAim,
			aim.turn.rechecked.at == p && time.Since(aim.turn.rechecked.when) < freshRecheck:
			continue
		}
		if how, err := aim.changeAt(ctx, t, p); how != unchanged || err != nil {
			return cmp.Or(err, stale("the screen changed at that point, perhaps by an earlier action of this turn"+how.cause()))
		}
	}
	return nil
}

func (aim *Aim) checkFocus(ctx context.Context, t *page.Tab) error {
	same := aim.turn.view.IsShownBy(t) && !t.State().IsLoading
	if same && !aim.turn.knowsFocus {
		same = aim.screen.Seen().IsShownBy(t)
		e, err := t.FocusedElement(ctx)
		for ; e != nil && err == nil && same; e = e.Owner {
			same, err = page.Inspect[bool](ctx, e.Frame, "focusAsPictured", page.Empty{})
		}
		if err != nil {
			return err
		}
	}
	if !same {
		return stale("the page or its keyboard focus changed after the picture was taken")
	}
	return nil
}
