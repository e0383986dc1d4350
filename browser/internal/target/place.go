package target

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/internal/screen"
	"github.com/fovea-agent/fovea/browser/slot"
)

// Place holds an action to the model's words for its target, as Browser.Place says. A refusal holds no word of the page.
func (aim *Aim) Place(ctx context.Context, a action.Action, vars action.Variables) (placed action.Action, err error) {
	said := aim.namerFor(a, vars, "").said
	said.On, said.Within = strings.TrimSpace(said.On), strings.TrimSpace(said.Within)
	isUnplaced := action.NamingOf(a).Unplaced
	for _, words := range []*string{&said.On, &said.Within} {
		if !isUnplaced && len(slot.Names(*words)) > 0 {
			*words = "" // A value that is not known here cannot disagree.
		}
	}
	if !isUnplaced && (said == action.Naming{} || len(action.Points(a)) == 0) {
		return a, nil
	}
	placed = a
	err = aim.consult(ctx, func(ctx context.Context, f finder) (err error) {
		if isUnplaced {
			placed, err = f.place(ctx, a, said)
			return err
		}
		return f.agree(ctx, a, said)
	})
	if errors.Is(err, screen.ErrUnanswered) && !isUnplaced {
		return a, nil // Do says what is the matter.
	}
	if errors.Is(err, screen.ErrUnanswered) {
		return a, page.Refuse("not done: its target cannot be looked for just now")
	}
	return placed, err
}

// suits reports whether an action is made for a kind of control. Such a one wins over a caption with the same words.
func suits(a action.Action, c control) bool {
	switch a.(type) {
	case action.Type:
		return c.Role == action.FieldRole || c.Role == action.ListRole
	case action.Select:
		return c.Role == action.FieldRole || c.Role == action.ListRole || c.Role == action.RadioRole
	case action.Set:
		return c.Role == action.CheckboxRole || c.Role == action.RadioRole
	}
	return !slices.Contains([]action.Role{action.TextRole, action.CellRole, action.RowRole}, c.Role)
}

// searchFor is the search by a model's words.
func searchFor(a action.Action, said action.Naming) search {
	sought := func(text string) []string {
		words := keyWords(text)
		if cutOff.MatchString(text) && len(words) > 0 {
			words = words[:len(words)-1]
		}
		if len(words) == 0 && !cutOff.MatchString(text) && text == said.On {
			return searchWords(text)
		}
		return slices.DeleteFunc(searchWords(text), func(word string) bool { return !slices.Contains(words, word) })
	}
	_, selects := a.(action.Select)
	s := search{query: query{Words: sought(said.On), RowWords: sought(said.Within), Groups: selects, Symbol: said.On != ""}}
	s.among = func(all []control) []control {
		fitting := slices.DeleteFunc(slices.Clone(all), func(c control) bool { return c.Behind || c.fitOfSaid(said) == noFit })
		suited := slices.DeleteFunc(slices.Clone(fitting), func(c control) bool { return !suits(a, c) })
		if _, isClick := a.(action.Click); said.On == "" && (isClick || !action.Has(a, action.Presses)) {
			suited = slices.DeleteFunc(slices.Clone(fitting), func(c control) bool { return c.Role != action.RowRole })
		}
		if len(suited) > 0 {
			fitting = suited
		}
		return slices.CompactFunc(best(fitting, func(c control) fit { return c.fitOfSaid(said) }), func(x, y control) bool {
			return selects && x.GroupID != 0 && x.asGroup().isSameAs(y)
		})
	}
	if said.Within != "" && said.On != "" {
		s.row = wanted{Target: action.Target{Role: action.RowRole, Record: action.Scope{Kind: "card", Words: unmarked(said.Within)}}}
	}
	return s
}

func (f finder) place(ctx context.Context, a action.Action, said action.Naming) (action.Action, error) {
	c, p, err := f.reach(ctx, searchFor(a, said))
	switch {
	case errors.Is(err, ErrMissing):
		return a, page.Refuse("not done: nothing that shows has just those words; give x and y")
	case errors.Is(err, ErrAmbiguous):
		return a, page.Refuse(`not done: several things have those words; give "within", or x and y`)
	case errors.Is(err, ErrCovered), errors.Is(err, ErrDisabled):
		return a, page.Refuse("not done: %v", err)
	case err != nil:
		return a, err
	}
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

// agree refuses an action whose words plainly name something else than its point does.
func (f finder) agree(ctx context.Context, a action.Action, said action.Naming) error {
	p := action.Points(a)[0]
	c, err := f.controlAt(ctx, p)
	fits := c.fitOfSaid(said) != noFit
	if err != nil || fits && !f.turn.isDisturbed {
		return err
	}
	s := searchFor(a, said)
	candidates, err := f.candidates(ctx, s.query)
	if err != nil {
		return err
	}
	elsewhere := s.among(candidates)
	// An earlier action of the turn may have uncovered it. Words alone would find it, so they vouch for the point.
	if fits && len(elsewhere) == 1 && c.is(elsewhere[0]) && said.On != "" && (!c.Record.Sure || said.Within != "") && action.EffectOf(a) != action.Irreversible {
		f.trust(p, c)
	}
	switch disagreement(c, said, slices.DeleteFunc(elsewhere, func(other control) bool { return other.At == nil })) {
	case "on":
		return stale(`what lies at that point is not what "on" names; look again, and aim at its middle`)
	case "within":
		return stale(`that point is in another row or section than "within" names; look again`)
	}
	return nil
}
