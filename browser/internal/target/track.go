package target

import (
	"context"
	"slices"
	"time"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/input"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// A change is how js/inspect finds a point to differ from what was seen there.
type change string

const (
	unchanged change = ""
	otherPage change = "page"
	hidden    change = "hidden"
	// revealed is a control that has come up in the row that was seen there.
	revealed change = "revealed"
)

var causes = map[change]string{
	otherPage: "another page has taken the place of the one in the picture",
	hidden:    "what was there no longer shows",
	revealed:  `a control that the picture did not show has come up there; name it with "on"`,
	"words":   "the control there has other words now",
	"row":     "the control there belongs to a row that reads otherwise now",
	"covered": "a dialog, a menu or something else now covers what was there",
	"gone":    "what was there has been removed or drawn anew",
	"moved":   "what was there has moved",
}

// cause ends the sentence of a refusal.
func (c change) cause() string {
	if c == unchanged {
		return ""
	}
	return ": " + causes[c]
}

func (aim *Aim) changeAt(ctx context.Context, t *page.Tab, p action.Point) (change, error) {
	_, how, err := page.InspectAt[change](ctx, t, aim.turn.view.ToPage(p), "confirm")
	return how, err
}

// mayHaveShifted reports whether earlier actions of the turn may have changed what an action's one point means.
func (t turn) mayHaveShifted(a action.Action) bool {
	points := action.Pressed(a)
	if len(points) != 1 || !t.isDisturbed {
		return false
	}
	_, isFound := t.found[points[0]]
	return !isFound && t.confirmed[points[0]] && !t.hasResized()
}

func (t turn) hasResized() bool {
	return slices.ContainsFunc(t.done, func(a action.Action) bool { return a.Type() == action.Viewport{}.Type() })
}

// track keeps a point on the control that the picture showed there. It returns where that is now, and how the point has changed
// if it could not be followed.
func (f finder) track(ctx context.Context, p action.Point, said action.Naming) (action.Point, change, error) {
	if f.turn.view.Tab != f.tab {
		return p, otherPage, nil
	}
	how, err := f.changeAt(ctx, f.tab, p)
	if err == nil && how == hidden {
		how, err = f.hoverAgain(ctx, p)
	}
	if err != nil || how == unchanged {
		f.turn.rechecked = rechecked{p, time.Now()}
		return p, how, err
	}
	for _, mayScroll := range []bool{true, false} {
		e, moved, err := page.InspectAt[*control](ctx, f.tab, f.turn.view.ToPage(p), "follow")
		if err != nil || moved == nil {
			return p, how, err
		}
		c := f.adopt(*moved, e)
		if c.Behind || !f.turn.means(c, p, said) {
			break
		}
		to, reaches, err := f.pointOn(ctx, c)
		if reaches {
			f.trust(to, c)
			return to, unchanged, nil
		}
		if err == nil && mayScroll {
			err = f.scrollTo(ctx, c, page.Point{})
		}
		if err != nil {
			return p, how, err
		}
	}
	return p, how, nil
}

// hoverAgain brings back a control that showed only while the pointer was over its row.
func (f finder) hoverAgain(ctx context.Context, p action.Point) (change, error) {
	if err := f.pointer.Mouse(f.tab, input.Move, f.turn.view.ToPage(p), input.Buttons{}).Err(ctx); err != nil {
		return hidden, err
	}
	return f.changeAt(ctx, f.tab, p)
}

// means reports whether a point is still meant for a control that has moved away from it. After a click or a scroll, a
// model may be aiming at what it expects to take that place, so then its words must say so.
func (t turn) means(moved control, p action.Point, said action.Naming) bool {
	if slices.ContainsFunc(t.done, func(a action.Action) bool { return slices.Contains(action.Pressed(a), p) }) {
		return said.Within != "" && moved.fitOfSaid(said) != noFit
	}
	if said.On != "" && moved.fitOfSaid(said) != noFit {
		return true
	}
	onlyEntered := !slices.ContainsFunc(t.done, func(a action.Action) bool {
		typing, _ := a.(action.Type)
		return !action.Has(a, action.Enters) || typing.Enter
	})
	return onlyEntered && moved.Alone && disagreement(moved, said, nil) == ""
}
