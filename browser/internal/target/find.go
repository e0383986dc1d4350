package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/input"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

const (
	// mostDescribed is how many controls a document describes in answer to one query.
	mostDescribed = 60
	// mostMoves is how often one look may scroll or hover to bring a target out.
	mostMoves   = 3
	mostListed  = 8
	longestText = 60
)

// The reasons why a target cannot be acted on just now, besides screen.ErrUnanswered.
var (
	ErrMissing   = errors.New("its target is missing or has changed")
	ErrAmbiguous = errors.New("its target is ambiguous")
	ErrCovered   = errors.New("its target is covered or out of view")
	ErrDisabled  = errors.New("its target is disabled")
	ErrUnfocused = errors.New("the keyboard focus is somewhere else")
)

// Error says why a target cannot be acted on. Its Error is only the Kind, which a model may be told.
type Error struct {
	// Kind is ErrMissing, ErrAmbiguous, ErrCovered, ErrDisabled or ErrUnfocused.
	Kind error
	// Words are for people alone, since they quote the page: no field "Phone"; the form has Name, Email.
	Words string
	// Boxes are the twins, the control that is covered or disabled, or what stands in place of a missing one, in screen pixels.
	Boxes []action.Box
}

func (e *Error) Error() string { return e.Kind.Error() }
func (e *Error) Unwrap() error { return e.Kind }

// A finder puts questions about controls to the documents of a tab.
type finder struct {
	*Aim
	tab *page.Tab
}

func (f finder) adopt(c control, in *page.Element) control {
	c.in = in
	return c.cleaned(f.window.Secrets.Redact)
}

func (f finder) controlAt(ctx context.Context, p action.Point) (control, error) {
	e, c, err := page.InspectAt[control](ctx, f.tab, f.screen.View().ToPage(p), "describeAt")
	return f.adopt(c, e), err
}

// focus describes where a key goes. One that chooses goes to the option that a list has made active.
func (f finder) focus(ctx context.Context, a action.Action) (control, error) {
	e, err := f.tab.FocusedElement(ctx)
	if err != nil {
		return control{}, err
	}
	key, _ := a.(action.Key)
	c, err := page.Inspect[control](ctx, e.Frame, "describeFocus", slices.Contains([]string{"Enter", "Tab", "Space"}, key.Keys))
	return f.adopt(c, e), err
}

// candidates returns the controls that may fit. That takes one round trip, unless an embedded frame has
// some or a closed shadow root might.
func (f finder) candidates(ctx context.Context, q query) (found []control, err error) {
	isFramed := false
	err = page.AskAll[[]page.Part[control]](f.tab, "controlsLike", q).Each(ctx, func(frame *page.Frame, parts []page.Part[control]) {
		if frame.ID != f.tab.MainFrameID() {
			isFramed = isFramed || len(parts) > 0 && q.Role != action.BlankRole
			return
		}
		for _, p := range parts {
			found = append(found, f.adopt(p.Own, &page.Element{Frame: frame, Place: page.Transform{Point: page.Point{X: -p.Own.Pan.X, Y: -p.Own.Pan.Y}, Scale: 1}}))
		}
	})
	if err != nil || len(found) > 0 && !isFramed {
		return found, err
	}
	q.Frames, found = true, nil
	all, err := page.ReadAll[control](ctx, f.tab, "controlsLike", q)
	for _, one := range all {
		found = append(found, f.adopt(one.Value, one.In))
	}
	return found, err
}

func (f finder) boxOf(c control) action.Box {
	r := f.screen.View().ToScreen(c.in, c.Box)
	return action.Box{X: float64(r.Min.X), Y: float64(r.Min.Y), W: float64(r.Dx()), H: float64(r.Dy())}
}

// pointOn returns where a press reaches a control. In a frame, the documents around it may be in the way.
func (f finder) pointOn(ctx context.Context, c control) (p action.Point, reaches bool, err error) {
	if c.At == nil {
		return p, false, nil
	}
	at, scale := c.in.Place.Outward(*c.At), f.screen.View().Scale
	p = action.Point{X: math.Round(at.X * scale), Y: math.Round(at.Y * scale)}
	size := f.tab.Display.Picture
	if reaches = p.X >= 0 && p.Y >= 0 && p.X < float64(size.X) && p.Y < float64(size.Y); reaches && c.in.Owner != nil {
		var hit *page.Element
		hit, err = f.tab.ElementAt(ctx, at)
		reaches = err == nil && hit.Frame.Document() == c.in.Frame.Document()
	}
	return p, reaches, err
}

// A search is for one control: by a Target, or by a model's words.
type search struct {
	query query
	among func([]control) []control
	// nth and of are as in a Target.
	nth, of int
	// row is the row whose hovering may bring the control out. It has no role if there is none.
	row wanted
	// title, if set, is the search for words of that row, which are hovered over in its place.
	title *search
	// name is the control in a sentence.
	name string
}

func (w wanted) search() search {
	s := search{query: w.query(), among: w.among, nth: w.Nth, of: w.Of, name: w.String()}
	if w.Record.Words != "" && w.Role != action.RowRole {
		s.row = wanted{Target: action.Target{Role: action.RowRole, Record: w.Record, Region: w.Region}}
	}
	return s
}

// reach finds the one control, and scrolls or hovers until a press would go to it.
func (f finder) reach(ctx context.Context, s search) (control, action.Point, error) {
	for moves := 0; ; moves++ {
		candidates, err := f.candidates(ctx, s.query)
		if err != nil {
			return control{}, action.Point{}, err
		}
		found := s.among(candidates)
		if len(found) == 0 {
			if err := f.reveal(ctx, s, moves < mostMoves); err != nil {
				return control{}, action.Point{}, err
			}
			continue
		}
		c := found[min(max(s.nth, 1), len(found))-1]
		p, reaches, err := f.pointOn(ctx, c)
		switch {
		case err != nil:
			return c, p, err
		case c.Behind:
			return c, p, f.fail(ErrCovered, found, "%s is behind a dialog", s.name)
		case len(found) != max(1, s.of) || s.mayLackTwin(c, candidates):
			return c, p, f.fail(ErrAmbiguous, found, "%s is there %s", s.name, timesOver(len(found)))
		case c.Disabled:
			return c, p, f.fail(ErrDisabled, found, "%s is disabled", s.name)
		case reaches:
			return c, p, nil
		case moves >= mostMoves:
			return c, p, f.fail(ErrCovered, found, "%s is covered by something else", s.name)
		}
		if err := f.scrollTo(ctx, c, s.query.Spot); err != nil {
			return c, p, err
		}
	}
}

// mayLackTwin reports whether a document has described too few of its controls to show that c is the only one.
// For a model's words it describes those of an open menu first.
func (s search) mayLackTwin(c control, candidates []control) bool {
	return len(candidates) >= mostDescribed && (s.query.Role != "" || !c.InMenu || candidates[len(candidates)-1].InMenu)
}

func (f finder) scrollTo(ctx context.Context, c control, spot page.Point) error {
	order := struct {
		ID   int        `json:"id"`
		Spot page.Point `json:"spot"`
	}{c.ID, spot}
	return f.afterMoving(ctx, c, page.Run(ctx, c.in.Frame, "scrollClear", order))
}

func timesOver(n int) string {
	if n <= 2 {
		return []string{"once", "twice"}[n-1]
	}
	return fmt.Sprint(n, " times")
}

// afterMoving lets the page answer a scroll or a hover, as a sticky header does in its next frame.
func (f finder) afterMoving(ctx context.Context, c control, err error) error {
	f.screen.Unsettle()
	f.Disturb()
	if err != nil {
		return err
	}
	return c.in.Frame.AwaitPaint(ctx)
}

// reveal hovers over the row of a control that does not show, or else says what is missing.
func (f finder) reveal(ctx context.Context, s search, mayMove bool) error {
	if s.row.Role == "" && s.title == nil {
		return f.missing(ctx, s)
	}
	row, p, err := f.reach(ctx, s.rowSearch())
	switch {
	case errors.Is(err, ErrMissing) && s.row.Record.Kind == "row", errors.Is(err, ErrCovered), errors.Is(err, ErrAmbiguous):
		return err
	case err != nil && !errors.Is(err, ErrMissing) && !errors.Is(err, ErrDisabled):
		return err
	case errors.Is(err, ErrMissing):
		return f.fail(ErrMissing, nil, "no %s", indefinite(s.name))
	case err != nil || row.Record.Hovered || !mayMove:
		return f.fail(ErrMissing, []control{row}, "no %s", indefinite(s.name))
	}
	return f.afterMoving(ctx, row, f.pointer.Mouse(f.tab, input.Move, f.screen.View().ToPage(p), input.Buttons{}).Err(ctx))
}

func (s search) rowSearch() search {
	if s.title != nil {
		return *s.title
	}
	rows := s.row.search()
	rows.query.Role = anyRecord
	rows.among = func(all []control) []control {
		return slices.DeleteFunc(all, func(c control) bool { return c.Region != s.row.Region || !c.Record.holds(s.row.Record.Phrases()) })
	}
	return rows
}

// anyRecord asks for the rows and cards themselves.
const anyRecord action.Role = "record"

func indefinite(name string) string {
	if rest, found := strings.CutPrefix(name, "the "); found {
		return rest
	}
	return "button " + name
}

// substitute is a control of the kind that is missing. It IsAlike if their names share a word.
type substitute struct {
	Name    string   `json:"name"`
	IsAlike bool     `json:"isAlike"`
	Box     page.Box `json:"box"`
}

// missing says what the page has instead, and marks the likest of that.
func (f finder) missing(ctx context.Context, s search) error {
	var names []string
	var marked []control
	err := page.AskAll[[]substitute](f.tab, "namesLike", s.query).Each(ctx, func(frame *page.Frame, some []substitute) {
		for _, one := range some {
			names = append(names, f.window.Quote(unmarked(one.Name), longestText))
			if frame.ID == f.tab.MainFrameID() && one.IsAlike == some[0].IsAlike && len(marked) < mostListed {
				marked = append(marked, control{Box: one.Box, in: &page.Element{Frame: frame, Place: page.Transform{Scale: 1}}})
			}
		}
	})
	if err != nil {
		return err
	}
	if len(names) == 0 {
		return f.fail(ErrMissing, nil, "no %s", indefinite(s.name))
	}
	if len(names) > mostListed {
		names = append(names[:mostListed], "and more")
	}
	place := s.query.Region
	if place == "" {
		place = cmp.Or(map[action.Role]string{action.FieldRole: "form", action.ListRole: "form", action.RowRole: "list", anyRecord: "list"}[s.query.Role], "page")
	}
	return f.fail(ErrMissing, marked, "no %s; the %s has %s", indefinite(s.name), place, strings.Join(names, ", "))
}

func (f finder) fail(kind error, marked []control, format string, args ...any) error {
	e := &Error{Kind: kind, Words: fmt.Sprintf(format, args...)}
	for _, c := range marked {
		e.Boxes = append(e.Boxes, f.boxOf(c))
	}
	return e
}
