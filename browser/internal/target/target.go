// Package target names what an action is aimed at, finds it again, and checks before each press
// that it is still what was seen or found.
package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/internal/screen"
)

// found is a control that words have led to.
type found struct {
	control
	// target is what was asked for, and filled the same with its values. They have no role if a model's words were.
	target, filled action.Target
}

// isStill reports whether a press on a control goes to the one that was found. A page that redraws itself
// may have replaced that by an equal one.
func (was found) isStill(now control) bool {
	isSame := (now.ID == was.ID || now.Box == was.Box) && now.Role == was.Role && now.name() == was.name()
	return now.sharesDocument(was.control) && (isSame || slices.Contains(now.Holders, was.ID)) && now.Record.holds(was.filled.Record.Phrases())
}

// filler returns what puts the values into a Target's words. Secrets keep their names, as in the page's words.
func (aim *Aim) filler(vars action.Variables) func(string) string {
	return func(text string) string { return aim.window.Secrets.Redact(vars.Fill(text)) }
}

func (aim *Aim) namerFor(a action.Action, vars action.Variables, task string) namer {
	fill, said := aim.filler(vars), action.NamingOf(a)
	return namer{said: action.Naming{On: fill(said.On), Within: fill(said.Within)}, vars: vars, task: task, fill: fill}
}

// consult waits for the last action's work, and then puts questions to the page.
func (aim *Aim) consult(ctx context.Context, ask func(context.Context, finder) error) error {
	if err := aim.screen.Settle(ctx); err != nil {
		return err
	}
	return aim.screen.Consult(ctx, func(ctx context.Context, t *page.Tab) error { return ask(ctx, finder{aim, t}) })
}

func (f finder) sighting(t action.Target, c control) action.Sighting {
	wording := action.Wording{Label: c.name(), Row: strings.Join(c.Record.texts(), " "), Listed: c.Listed, Repeated: c.Repeated, RepeatedElsewhere: c.RepeatedElsewhere}
	if c.Role == action.CellRole {
		wording.Label = strings.Join(c.Hints, " ")
	}
	return action.Sighting{Target: t, Box: f.boxOf(c), Wording: wording}
}

// Targets names the targets of an action, as Browser.Targets says.
func (aim *Aim) Targets(ctx context.Context, a action.Action, vars action.Variables, task string) (seen []action.Sighting, err error) {
	if action.TargetCount(a) == 0 {
		return nil, nil
	}
	n, points := aim.namerFor(a, vars, task), action.Points(a)
	if action.Has(a, action.AnswersDialog) {
		return aim.dialogTarget(ctx, n)
	}
	err = aim.consult(ctx, func(ctx context.Context, f finder) error {
		if len(points) == 0 {
			seen, err = f.focusTarget(ctx, a, n)
			return err
		}
		for _, p := range points {
			one, err := f.targetAt(ctx, a, p, n)
			if err != nil {
				return err
			}
			seen, n.said = append(seen, one), action.Naming{}
		}
		return nil
	})
	if errors.Is(err, screen.ErrUnanswered) {
		return nil, nil
	}
	return seen, err
}

func (aim *Aim) dialogTarget(ctx context.Context, n namer) ([]action.Sighting, error) {
	err := aim.screen.Settle(ctx)
	if aim.known.dialog = aim.window.Dialog(); err != nil || aim.known.dialog == nil {
		return nil, err
	}
	message := unmarked(aim.window.Secrets.Redact(aim.known.dialog.Message))
	t := action.Target{Role: action.Role(strings.Join(wordsIn(string(aim.known.dialog.Kind)), "")), Words: n.lasting(message)}
	return []action.Sighting{{Target: t, Wording: action.Wording{Label: message}}}, nil
}

// focusTarget needs no words that tell the control from its twins, since the focus is never searched for.
func (f finder) focusTarget(ctx context.Context, a action.Action, n namer) ([]action.Sighting, error) {
	if f.known.inFocus != nil && action.EffectOf(a) != action.Irreversible {
		return f.known.inFocus, nil
	}
	c, err := f.focus(ctx, a)
	if err != nil {
		return nil, err
	}
	f.known.focus = true
	t := action.Target{Role: c.Role, Words: n.ownWords(c)[0], Record: n.scope(c), Region: c.Region, Framed: c.in.Owner != nil}
	if c.Role == action.BlankRole || c.Role == action.BackdropRole {
		t.Role = action.AreaRole
	}
	if f.known.inFocus != nil && want(f.known.inFocus[0].Target, n.fill).fitOf(c) != noFit {
		t = f.known.inFocus[0].Target
	}
	return []action.Sighting{f.sighting(t, c)}, nil
}

func (f finder) targetAt(ctx context.Context, a action.Action, p action.Point, n namer) (action.Sighting, error) {
	// What Resolve has just found, Check confirms. But consent may be asked for before that.
	was := f.known.found[p]
	if len(n.vars) == 0 {
		was.target = was.filled
	}
	if was.target.Role != "" && action.EffectOf(a) != action.Irreversible {
		return f.sighting(was.target, was.control), nil
	}
	c, err := f.controlAt(ctx, p)
	if err != nil {
		return action.Sighting{}, err
	}
	if was.target.Role != "" && was.isStill(c) {
		return f.sighting(was.target, was.control), nil
	}
	click, isClick := a.(action.Click)
	switch _, selects := a.(action.Select); {
	case selects && c.Group != "":
		c = c.asGroup()
	case c.Role == action.BlankRole && (!isClick || click.Count > 1 || click.Button == "right" || action.HasEffect(a)):
		c.Role = action.AreaRole // Only a plain click means no more than "somewhere else".
	}
	if (c.Role == action.RowRole || c.Role == action.CellRole) && n.said.Within == "" {
		n.said.Within = n.said.On
	}
	t, err := n.name(c, func(w wanted) ([]control, error) {
		candidates, err := f.candidates(ctx, w.query())
		c.RepeatedElsewhere = slices.ContainsFunc(candidates, func(other control) bool { return other.is(c) && other.RepeatedElsewhere })
		c.Repeated = c.Repeated || slices.ContainsFunc(candidates, func(other control) bool { return other.name() == c.name() && (other.Repeated || !other.is(c)) })
		return candidates, err
	})
	seen := f.sighting(t, c)
	_, drags := a.(action.Drag)
	switch size := f.tab.Display.Picture; {
	case t.Role == action.BlankRole:
		seen.Target.Spot.X, seen.Target.Spot.Y = percent(p.X, 0, float64(size.X)), percent(p.Y, 0, float64(size.Y))
	case !t.NeedsPixels() && (drags || isClick && (c.Slides || click.Count > 1 && c.Role == action.FieldRole)):
		seen.Target.Spot.X, seen.Target.Spot.Y = percent(p.X, seen.Box.X, seen.Box.W), percent(p.Y, seen.Box.Y, seen.Box.H)
	}
	return seen, err
}

func percent(at, from, length float64) int {
	return int(min(max(math.Round(100*(at-from)/max(length, 1)), 1), 99))
}

// Resolve moves an action to where its targets are, as Browser.Resolve says.
func (aim *Aim) Resolve(ctx context.Context, a action.Action, targets []action.Target, vars action.Variables) (action.Action, error) {
	a = action.WithNaming(a, action.Naming{})
	if len(targets) != action.TargetCount(a) {
		return nil, fmt.Errorf("%s takes %d targets, not %d", a.Type(), action.TargetCount(a), len(targets))
	}
	fill, points := aim.filler(vars), action.Points(a)
	aim.known.inFocus = nil
	clear(aim.known.found)
	switch {
	case len(targets) == 0:
		return a, nil
	case action.Has(a, action.AnswersDialog):
		return a, aim.resolveDialog(ctx, want(targets[0], fill))
	}
	err := aim.consult(ctx, func(ctx context.Context, f finder) error {
		if len(points) == 0 {
			return f.resolveFocus(ctx, a, targets[0], fill)
		}
		for i, t := range targets {
			w := want(t, fill)
			c, p, err := f.resolve(ctx, w, points[i])
			if err != nil {
				return err
			}
			points[i], aim.known.found[p] = p, found{c, t, w.Target}
		}
		if len(points) == 1 {
			return nil
		}
		// Bringing a drag's end into view may have moved its start.
		w := want(targets[0], fill)
		c, p, err := f.resolve(ctx, w, points[0])
		points[0], aim.known.found[p] = p, found{c, targets[0], w.Target}
		return err
	})
	if err != nil {
		clear(aim.known.found)
		return nil, err
	}
	return action.WithPoints(a, points), nil
}

func (f finder) resolve(ctx context.Context, w wanted, p action.Point) (control, action.Point, error) {
	if !w.NeedsPixels() {
		return f.reach(ctx, w.search())
	}
	c, err := f.controlAt(ctx, p)
	switch {
	case err != nil:
	case w.fitOf(c) == noFit:
		err = cmp.Or(f.showLone(ctx, w), f.fail(ErrMissing, nil, "%s is not where its picture is", w.Target))
	case c.Disabled:
		err = f.fail(ErrDisabled, []control{c}, "%s is disabled", w.Target)
	}
	return c, p, err
}

// showLone scrolls to the only control that fits, where the next picture may show it.
func (f finder) showLone(ctx context.Context, w wanted) error {
	candidates, err := f.candidates(ctx, w.query())
	if found := w.among(candidates); len(found) == 1 && (found[0].At == nil || f.isCutOff(found[0])) {
		return f.scrollTo(ctx, found[0], page.Point{})
	}
	return err
}

// isCutOff reports whether the screen has room for all of a control, and shows only a part.
func (f finder) isCutOff(c control) bool {
	box, size := f.boxOf(c).Rect(), f.tab.Display.Picture
	return box.Dx() <= size.X && box.Dy() <= size.Y && !box.In(image.Rectangle{Max: size})
}

func (f finder) resolveFocus(ctx context.Context, a action.Action, t action.Target, fill func(string) string) error {
	c, err := f.focus(ctx, a)
	if err != nil {
		return err
	}
	if w := want(t, fill); w.fitOf(c) == noFit {
		there := action.Target{Role: c.Role, Words: f.window.Quote(c.name(), longestText), Region: c.Region}
		return f.fail(ErrUnfocused, nil, "the keyboard focus is on %s, not on %s", there, w.Target)
	}
	f.known.focus, f.known.inFocus = true, []action.Sighting{f.sighting(t, c)}
	return nil
}

func (aim *Aim) resolveDialog(ctx context.Context, w wanted) error {
	open, err := aim.dialogTarget(ctx, namer{})
	switch {
	case err != nil:
		return err
	case len(open) == 0:
		return &Error{Kind: ErrMissing, Words: fmt.Sprint(w.Target, " did not open")}
	case open[0].Target.Role != w.Role || !sameWords(open[0].Wording.Label, w.Words):
		return &Error{Kind: ErrMissing, Words: fmt.Sprintf("expected %s, found %s", w.Target, open[0].Target)}
	}
	return nil
}
