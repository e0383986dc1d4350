package browser

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"

	"github.com/fovea-agent/fovea/browser/action"
)

// outline is what js/inspect says of a target. Its texts are the page's own.
type outline struct {
	ID    int    `json:"id"`
	Role  string `json:"role"`
	Label string `json:"label"`
	Row   string `json:"row"`
	Box   box    `json:"box"`
	// Lines are its parts, of which a link that wraps has several.
	Lines    []box           `json:"lines"`
	Disabled bool            `json:"disabled"`
	Twins    bool            `json:"twins"`
	Listed   bool            `json:"listed"`
	Repeated bool            `json:"repeated"`
	Locator  *action.Locator `json:"locator"`

	// in is any element of the same document.
	in *element
}

// Landmarks waits for the last action's work, and describes the targets of the next: one for each
// of its points, or else the focused element or the open dialog. It returns none for an action
// without a target, and for a page that cannot say.
func (b *Browser) Landmarks(ctx context.Context, a action.Action, vars action.Variables) ([]action.Landmark, error) {
	points := action.Points(a)
	_, isDialog := a.(action.Dialog)
	if len(points) == 0 && !isDialog && !usesKeyboard(a) {
		return nil, nil
	}
	if err := b.Settle(ctx); err != nil {
		return nil, err
	}
	if isDialog {
		return b.dialogLandmark(vars), nil
	}
	var marks []action.Landmark
	err := b.consult(ctx, func(ctx context.Context, t *tab) error {
		outlines, err := b.outlinesAt(ctx, t, points)
		for _, o := range outlines {
			mark := b.landmarkOf(o, vars)
			mark.Locator = b.locatorOf(ctx, o)
			mark.Wording = action.Wording{Label: b.options.Secrets.Redact(o.Label), Row: b.options.Secrets.Redact(o.Row), Listed: o.Listed, Repeated: o.Repeated}
			marks = append(marks, mark)
		}
		return err
	})
	if errors.Is(err, ErrUnanswered) {
		return nil, nil
	}
	return marks, err
}

// ErrUnanswered means that the page cannot be asked about its elements just now.
var ErrUnanswered = errors.New("the page is loading, busy or behind a dialog")

// consult runs work on the current tab, unless that cannot answer.
func (b *Browser) consult(ctx context.Context, work func(context.Context, *tab) error) error {
	ctx, t, done := b.operation(ctx, answerLimit)
	defer done()
	if read(b, func() bool { return t.obstacle() != nil || t.navigation != nil }) {
		return ErrUnanswered
	}
	err := b.orient(ctx, t)
	if err == nil {
		err = work(ctx, t)
	}
	if pageMovedOn(err) || errors.Is(err, errNoAnswer) || errors.Is(err, errScript) || errors.Is(err, errCrashed) {
		return ErrUnanswered
	}
	return named(err)
}

func (b *Browser) dialogLandmark(vars action.Variables) []action.Landmark {
	open := read(b, func() *dialog { return b.current.dialog })
	if open == nil {
		return nil
	}
	return []action.Landmark{{Role: string(open.kind), Label: b.fingerprint(open.message, vars)}}
}

// outlinesAt describes what lies at each point or, without any, what has the focus.
func (b *Browser) outlinesAt(ctx context.Context, t *tab, points []action.Point) ([]outline, error) {
	if len(points) == 0 {
		o, err := b.focusedOutline(ctx, t)
		if err != nil {
			return nil, err
		}
		return []outline{o}, nil
	}
	outlines := make([]outline, len(points))
	for i, p := range points {
		// What Seek has just described in full, AimUnseen checks.
		if outlines[i] = b.sought[p]; outlines[i].Locator != nil {
			continue
		}
		var err error
		if outlines[i], err = b.outlineAt(ctx, t, p); err != nil {
			return nil, err
		}
	}
	return outlines, nil
}

func (b *Browser) outlineAt(ctx context.Context, t *tab, p action.Point) (outline, error) {
	e, o, err := inspectAt[outline](ctx, b, t, b.toPage(p), "landmarkAt")
	if err != nil {
		return o, err
	}
	return b.placeOutline(ctx, t, e, o)
}

func (b *Browser) focusedOutline(ctx context.Context, t *tab) (outline, error) {
	e, err := b.focusedElement(ctx, t)
	if err != nil {
		return outline{}, err
	}
	o, err := inspect[outline](ctx, e.frame, "focusedLandmark", empty{})
	if err != nil {
		return o, err
	}
	return b.placeOutline(ctx, t, e, o)
}

// placeOutline ties an outline to the element that it came from, and looks for twins in other frames.
func (b *Browser) placeOutline(ctx context.Context, t *tab, e *element, o outline) (outline, error) {
	if o.in = e; o.Twins || o.Label == "" || len(b.framesOf(t)) == 1 {
		return o, nil
	}
	err := askAll(b, t, func(f *frame) answer[bool] { return ask[bool](f, "hasTwinOf", o) }).
		each(ctx, func(f *frame, has bool) { o.Twins = o.Twins || (has && f.id != e.frame.id) })
	return o, err
}

func (b *Browser) landmarkOf(o outline, vars action.Variables) action.Landmark {
	return action.Landmark{
		Role: b.quote(o.Role, 60), Label: b.fingerprint(o.Label, vars), Row: b.fingerprint(o.Row, vars), Twins: o.Twins,
		Box: b.boxOnScreen(o, o.Box),
	}
}

func (b *Browser) boxOnScreen(o outline, own box) action.Box {
	r := b.toScreen(o.in.place.outwardBox(own))
	return action.Box{X: float64(r.Min.X), Y: float64(r.Min.Y), W: float64(r.Dx()), H: float64(r.Dy())}
}

// fingerprint hashes a text, with secrets and variables by their names. No text has no hash.
func (b *Browser) fingerprint(text string, vars action.Variables) string {
	if text == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(vars.Name(b.options.Secrets.Redact(text))))
	return hex.EncodeToString(sum[:8])
}

// locatorOf adds the frames around a target to its locator, and takes the secrets out.
func (b *Browser) locatorOf(ctx context.Context, o outline) *action.Locator {
	l := o.Locator
	for owner := o.in.owner; owner != nil; owner = owner.owner {
		path, err := inspect[string](ctx, owner.frame, "cssPathTo", owner.id)
		if err != nil || path == "" {
			return &action.Locator{Tag: l.Tag}
		}
		l.Frames = slices.Insert(l.Frames, 0, b.options.Secrets.Redact(path))
	}
	for _, text := range []*string{&l.Name, &l.RowText, &l.Label, &l.Placeholder, &l.Text, &l.CSS} {
		*text = b.options.Secrets.Redact(*text)
	}
	return l
}
