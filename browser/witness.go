package browser

import (
	"context"
	"errors"
	"image"
	"time"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/overlay"
	"github.com/fovea-agent/fovea/overlay/match"
)

// freshAim is how long Aim's word holds. A longer gap means that someone was asked for consent.
const freshAim = 500 * time.Millisecond

// aim is the state of the promise that nothing is clicked that was not seen.
type aim struct {
	// targets says, for each point of the turn, whether it still showed what the picture did.
	targets map[action.Point]bool
	// begun is set once an action of the turn has touched the page.
	begun bool
	taken time.Time
	// view is the document that was aimed at, and unseen is set if no picture of it was.
	view   view
	unseen bool
	// restless is the last subject whose looks alone had changed. If it is aimed at again, it
	// is a thing that always changes, such as a countdown.
	restless subject
	// moving is what changed by itself after the picture, as far as Aim had to look.
	moving match.Regions
	// canvas is the box of a still canvas that the turn has touched.
	canvas image.Rectangle
	// highlighted is the document that shows the match of the last find.
	highlighted *frame
}

// subject is the control at a point or, failing that, the element there.
type subject struct {
	ID int `json:"id"`
	// Gist is its label without digits.
	Gist string `json:"gist"`
	// world tells documents apart, as each numbers its elements from 1.
	world string
}

// testimony is what js/inspect says of a subject, compared with the last picture.
type testimony struct {
	subject
	// Verdict is "same", "changed" or "unknown".
	Verdict string `json:"verdict"`
	// Live means that its pixels can change with no trace in the DOM.
	Live bool `json:"live"`
	// Arriving means that it is in the middle of a finite animation.
	Arriving bool `json:"arriving"`
}

// pointsOf lists the points at which an action presses.
func pointsOf(a action.Action) []action.Point {
	switch a := a.(type) {
	case action.Hover, action.Scroll, action.Zoom, action.Copy:
		return nil
	case action.Drag:
		return []action.Point{a.Point, {X: a.ToX, Y: a.ToY}}
	}
	if p, ok := action.Target(a); ok {
		return []action.Point{p}
	}
	return nil
}

// Aim begins a turn. It checks each target against the last Screen and notes what lies there,
// so that Do can refuse an action whose target has changed since.
func (b *Browser) Aim(ctx context.Context, actions []action.Action) error {
	b.stopGlimpsing()
	b.aim.targets, b.aim.begun, b.aim.taken = map[action.Point]bool{}, false, time.Now()
	b.aim.moving, b.aim.view, b.aim.unseen = match.Regions{}, b.seen.view(), false
	b.view, b.sought = b.aim.view, nil
	var points []action.Point
	for _, a := range actions {
		points = append(points, pointsOf(a)...)
	}
	if len(points) == 0 {
		return nil
	}
	ctx, t, done := b.operation(ctx, answerLimit)
	defer done()
	if !b.showsSeenDocument(t) {
		return b.gone()
	}
	err := b.witness(ctx, t, points)
	if pageMovedOn(err) || errors.Is(err, errNoAnswer) || errors.Is(err, errScript) {
		return b.gone() // The targets stay unconfirmed, so Do refuses them.
	}
	return named(err)
}

func (b *Browser) showsSeenDocument(t *tab) bool {
	return b.showsDocumentOf(b.seen, t) && read(b, func() bool { return t.obstacle() == nil && t.navigation == nil })
}

func (b *Browser) witness(ctx context.Context, t *tab, points []action.Point) error {
	pixels := recheck{browser: b, tab: t}
	for _, p := range points {
		said, err := b.testify(ctx, t, b.toPage(p))
		same := said.Verdict == "same"
		if err == nil && !same && !said.Live {
			same, err = b.isAsPictured(ctx, t)
		}
		if err == nil && !same && said.Verdict == "unknown" {
			same, err = pixels.same(ctx, p.Pixel(), said)
		}
		if err != nil {
			return err
		}
		if !same {
			same, b.aim.restless = said.subject == b.aim.restless, said.subject
		}
		b.aim.targets[p] = same
	}
	return nil
}

// isAsPictured reports whether nothing has been laid out, restyled or scrolled since the picture.
func (b *Browser) isAsPictured(ctx context.Context, t *tab) (bool, error) {
	now, err := b.probe(ctx, t)
	if err != nil {
		return false, err
	}
	stamp, err := b.stampOf(ctx, t, now)
	return stamp == b.seen.stamp, err
}

// testify notes the subject at a point in its own document and in each one around it.
func (b *Browser) testify(ctx context.Context, t *tab, at point) (testimony, error) {
	e, said, err := inspectAt[testimony](ctx, b, t, at, "note")
	if err != nil {
		return testimony{}, err
	}
	said.world = e.frame.ownWorld.UniqueID
	for owner := e.owner; owner != nil && err == nil; owner = owner.owner {
		var outer testimony
		outer, err = inspect[testimony](ctx, owner.frame, "note", owner.place.inward(at))
		if outer.Verdict != "same" && said.Verdict != "changed" {
			said.Verdict = outer.Verdict
		}
	}
	return said, err
}

// recheck compares fresh captures with the last picture. One turn needs at most two.
type recheck struct {
	browser *Browser
	tab     *tab
	frames  [2]*overlay.Frame
}

func (r *recheck) same(ctx context.Context, p image.Point, said testimony) (bool, error) {
	seen, err := r.browser.seen.frame.Pixels()
	if err != nil {
		return false, err
	}
	first, err := r.pixels(ctx, 0)
	if err != nil {
		return false, err
	}
	if said.Live {
		r.browser.aim.moving = match.Diff(seen, first)
	}
	if same := match.SameAround(seen, first, p, match.Regions{}); same || !said.Live || said.Arriving {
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
		if r.frames[i], err = r.browser.capture(ctx, r.tab); err != nil {
			return nil, err
		}
	}
	return r.frames[i].Pixels()
}

// checkTarget refuses an action that would land on something other than what was seen.
func (b *Browser) checkTarget(ctx context.Context, t *tab, a action.Action) error {
	points := pointsOf(a)
	if len(points) == 0 && usesKeyboard(a) && !b.aim.begun {
		return b.checkFocus(ctx, t)
	}
	for _, p := range points {
		if !b.aim.targets[p] {
			return refuseStale("the screen changed at that point after the picture was taken")
		}
		if !b.shows(b.aim.view, t) {
			return refuseStale("another page or tab has taken the place of the one in the picture")
		}
		if !b.aim.begun && time.Since(b.aim.taken) < freshAim {
			continue
		}
		_, same, err := inspectAt[bool](ctx, b, t, b.toPage(p), "confirm")
		if err != nil {
			return err
		}
		if !same {
			return refuseStale("what was at that point moved or changed, perhaps by an earlier action of this turn")
		}
	}
	return nil
}

func usesKeyboard(a action.Action) bool {
	switch a.(type) {
	case action.Key, action.Type:
		return true
	}
	return false
}

func (b *Browser) checkFocus(ctx context.Context, t *tab) error {
	same := b.shows(b.aim.view, t) && read(b, func() bool { return t.navigation == nil })
	if same && !b.aim.unseen {
		e, err := b.focusedElement(ctx, t)
		for ; e != nil && err == nil && same; e = e.owner {
			same, err = inspect[bool](ctx, e.frame, "focusAsPictured", empty{})
		}
		if err != nil {
			return err
		}
	}
	if !same {
		return refuseStale("the page or its keyboard focus changed after the picture was taken")
	}
	return nil
}
