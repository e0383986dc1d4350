package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/internal/screen"
	"github.com/fovea-agent/fovea/browser/poll"
	"github.com/fovea-agent/fovea/browser/slot"
)

const (
	// nearMiss is how far from a control, in CSS pixels, a point may lie that its words move onto it.
	nearMiss = 24
	// lookInterval is the longest rest between two looks for words that have yet to come up.
	lookInterval = 150 * time.Millisecond
)

// Place holds an action to the model's words for its target, as Browser.Place says. A refusal holds no word of the page.
func (aim *Aim) Place(ctx context.Context, a action.Action, vars action.Variables) (placed action.Action, err error) {
	said := aim.namerFor(a, vars, "").said
	said.On, said.Within = strings.TrimSpace(said.On), strings.TrimSpace(said.Within)
	if action.NamingOf(a).Unplaced {
		return aim.placeByWords(ctx, a, said)
	}
	for _, words := range []*string{&said.On, &said.Within} {
		if len(slot.Names(*words)) > 0 {
			*words = "" // A value that is not known here cannot disagree.
		}
	}
	if len(action.Points(a)) == 0 || said == (action.Naming{}) && !aim.turn.mayHaveShifted(a) && aim.turn.unconfirmed == nil {
		return a, nil
	}
	placed = a
	err = aim.consult(ctx, func(ctx context.Context, f finder) (err error) {
		placed, err = f.placeByPoint(ctx, a, said)
		return err
	})
	if errors.Is(err, screen.ErrUnanswered) {
		return a, nil // Do says what is the matter.
	}
	return placed, err
}

// placeByWords gives an earlier action's work a moment to bring the words up, as when a socket answers it.
func (aim *Aim) placeByWords(ctx context.Context, a action.Action, said action.Naming) (placed action.Action, err error) {
	_, ended := poll.Until(ctx, aim.window.Limits.Opening, lookInterval, func() (bool, error) {
		err = aim.consult(ctx, func(ctx context.Context, f finder) (err error) {
			placed, err = f.place(ctx, a, said)
			return err
		})
		_, isObstacle := errors.AsType[*Error](err)
		return !isObstacle && !errors.Is(err, screen.ErrUnanswered) || errors.Is(err, ErrAmbiguous) || !aim.turn.isDisturbed || aim.window.Dialog() != nil, nil
	})
	switch {
	case ended != nil:
		return a, ended
	case errors.Is(err, screen.ErrUnanswered):
		return a, page.Refuse("not done: its target cannot be looked for, since %v", err)
	case errors.Is(err, ErrMissing):
		return a, page.Refuse("not done: nothing that shows has just those words; give x and y")
	case errors.Is(err, ErrAmbiguous):
		return a, page.Refuse(`not done: several things have those words; give a "within" that only one has, or x and y`)
	case errors.Is(err, ErrCovered), errors.Is(err, ErrDisabled):
		return a, page.Refuse("not done: %v", err)
	case err != nil:
		return a, err
	}
	return placed, nil
}

// seek finds the one control that a model's words name, and brings it within reach.
func (f finder) seek(ctx context.Context, a action.Action, said action.Naming) (c control, p action.Point, err error) {
	var behind error
	for _, m := range f.turn.meanings(a, said) {
		s := m.search()
		switch c, p, err = f.reach(ctx, s); {
		case c.Behind:
			behind = errBehind
		case errors.Is(err, ErrMissing):
		case err == nil && s.title != nil && c.Record.Hovered && c.Record.Sure && !c.InMenu:
			// Only the row under the pointer may be showing a control that its twin has too.
			rows, err := f.candidates(ctx, s.title.query)
			if rows = s.title.among(rows); len(rows) > 1 {
				err = f.fail(ErrAmbiguous, rows, "its row is there %s", timesOver(len(rows)))
			}
			return c, p, err
		default:
			return c, p, err
		}
	}
	return c, p, cmp.Or(behind, err)
}

var errBehind = &Error{Kind: fmt.Errorf("%w: a dialog is open in front of it", ErrCovered)}

func (f finder) place(ctx context.Context, a action.Action, said action.Naming) (action.Action, error) {
	c, p, err := f.seek(ctx, a, said)
	if err != nil {
		return a, err
	}
	f.turn.last = c
	if _, types := a.(action.Type); types {
		// A press would move the caret of a field that has it already.
		if focus, err := f.focus(ctx, a); err != nil || focus.is(c) {
			f.Disturb()
			return action.WithNaming(a, action.Naming{}), err
		}
	}
	f.trust(p, c)
	return action.WithPoints(a, []action.Point{p}), nil
}

// trust lets a press go to a control that the picture did not show at that point.
func (f finder) trust(p action.Point, c control) {
	if f.turn.found == nil {
		f.turn.found = map[action.Point]found{}
	}
	f.turn.found[p] = found{control: c}
}

func (f finder) placeByPoint(ctx context.Context, a action.Action, said action.Naming) (_ action.Action, err error) {
	if f.turn.unconfirmed != nil {
		if err := f.confirmAll(ctx, f.tab, f.turn.unconfirmed); err != nil {
			return a, err
		}
	}
	given := action.Points(a)[0]
	p, how := given, unchanged
	if f.turn.mayHaveShifted(a) {
		p, how, err = f.track(ctx, p, said)
	}
	if err == nil && said != (action.Naming{}) {
		p, err = f.agree(ctx, a, p, said, how)
	}
	if err != nil || p == given {
		return a, err
	}
	return action.WithPoints(a, []action.Point{p}), nil
}

// agree refuses an action whose words plainly name something else than its point does. It moves a near miss.
func (f finder) agree(ctx context.Context, a action.Action, p action.Point, said action.Naming, how change) (action.Point, error) {
	c, err := f.controlAt(ctx, p)
	meanings := f.turn.meanings(a, said)
	plain := meaning{action: a, said: said, opener: f.turn.last}
	f.turn.last = c
	fits, isCaption := plain.fitOf(c) != noFit, isEntry(a) && !isPressable(c) && c.Role == action.TextRole
	if err != nil || fits && !isCaption && (!f.turn.isDisturbed || f.turn.rechecked.at == p) {
		return p, err
	}
	candidates, err := f.candidates(ctx, plain.search().query)
	if err != nil {
		return p, err
	}
	var named []control
	for _, m := range meanings {
		if len(named) == 0 && m.said == said {
			named = m.among(candidates)
		}
	}
	// Words alone would find this one, so they can vouch for a point.
	isOnly := len(named) == 1 && !named[0].Behind && said.On != "" && len(candidates) < mostDescribed && action.EffectOf(a) != action.Irreversible
	if isOnly && c.is(named[0]) {
		// An earlier action of the turn may have uncovered it. But it may also have taken away the twin that was meant.
		if f.turn.isDisturbed && (!c.Record.Sure || said.Within != "" || c.InMenu || c.Region == "navigation" || how == revealed) {
			f.trust(p, c)
		}
		return p, nil
	}
	fault := ""
	if !fits {
		fault = disagreement(c, said, slices.DeleteFunc(plain.among(candidates), func(other control) bool { return other.At == nil }))
	}
	if fault == "within" && len(named) == 0 && c.isItsRowsTitle(said.On) {
		if isView, err := f.namesAView(ctx, said.Within); isView || err != nil {
			return p, err
		}
	}
	if isOnly && len(action.Points(a)) == 1 && how == unchanged && !named[0].Disabled &&
		(fits && isCaption && suits(a, named[0]) || f.isNearMiss(p, c, named[0], said, fault)) {
		if to, reaches, err := f.pointOn(ctx, named[0]); reaches || err != nil {
			f.trust(to, named[0])
			f.turn.last = named[0]
			return to, err
		}
	}
	switch {
	case fault == "":
		return p, nil
	case how != unchanged:
		return p, stale("the screen changed at that point, perhaps by an earlier action of this turn" + how.cause())
	case fault == "on":
		return p, stale(`what lies at that point is not what "on" names; look again, and aim at its middle`)
	}
	return p, stale(`that point is in another row or section than "within" names; look again`)
}

// namesAView reports whether some words are those of a tab or of an item of the navigation, which a model gives as `within` for the list that it shows.
func (f finder) namesAView(ctx context.Context, words string) (bool, error) {
	all, err := f.candidates(ctx, query{Words: sought(words), RowWords: []string{}})
	return slices.ContainsFunc(all, func(c control) bool {
		return c.Alone && (c.Region == "navigation" || !c.Record.Sure) && c.fitOfOn(words) != noFit
	}), err
}

// isNearMiss reports whether a point on one thing lies just off the control that was meant. It is none if the screen
// has changed there, or if the words could be a name for the thing that it hit.
func (f finder) isNearMiss(p action.Point, hit, meant control, said action.Naming, fault string) bool {
	isBeside := slices.Contains([]action.Role{action.BlankRole, action.BackdropRole, action.RowRole, action.CellRole, action.TextRole}, hit.Role) && !hit.Alone
	if confirmed, isPressed := f.turn.confirmed[p]; isPressed && !confirmed || !isPressable(meant) || hit.fitOfOn(said.On) != noFit || fault != "on" && !isBeside {
		return false
	}
	box := f.boxOf(meant)
	return math.Hypot(max(box.X-p.X, 0, p.X-box.X-box.W), max(box.Y-p.Y, 0, p.Y-box.Y-box.H)) <= nearMiss*f.screen.View().Scale
}
