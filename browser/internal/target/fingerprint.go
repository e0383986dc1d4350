package target

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"regexp"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/internal/screen"
)

// printed is a control as a Fingerprint takes it. Its texts are the page's own.
//
// The check against a picture takes a quick name and row, which cost little and mean something only
// within one document. All else takes the full ones, which do not depend on layout.
type printed struct {
	Role string   `json:"role"`
	Name string   `json:"name"`
	Row  string   `json:"row"`
	Box  page.Box `json:"box"`

	ID int `json:"id"`
	// Lines are its parts, of which a link that wraps has several.
	Lines    []page.Box `json:"lines"`
	Disabled bool       `json:"disabled"`
	// Twins means that another has its role, name and row.
	Twins bool `json:"twins"`

	// in is any element of the same document.
	in *page.Element
}

func (t printed) sharesDocument(other printed) bool {
	return t.in != nil && other.in != nil && t.in.Frame.Document() == other.in.Frame.Document()
}

// isStill allows for a page that redraws itself, and so replaces an element by an equal one.
func (t printed) isStill(was printed) bool {
	return t.sharesDocument(was) && t.Role == was.Role && t.Name == was.Name && t.Row == was.Row && (t.ID == was.ID || t.Box == was.Box)
}

var digits = regexp.MustCompile(`\d+`)

// differsOnlyInDigits recognises an element that counts.
func (t printed) differsOnlyInDigits(was printed) bool {
	return t.sharesDocument(was) && t.ID == was.ID && digits.ReplaceAllString(t.Name+" "+t.Row, "0") == digits.ReplaceAllString(was.Name+" "+was.Row, "0")
}

// Fingerprints waits for the last action's work, and describes the targets of the next: one for each
// of its points, or else the focused element or the open dialog. It returns none for an action
// without a target, and for a page that cannot say.
func (aim *Aim) Fingerprints(ctx context.Context, a action.Action, vars action.Variables) (prints []action.Fingerprint, err error) {
	if action.TargetCount(a) == 0 {
		return nil, nil
	}
	if err := aim.screen.Settle(ctx); err != nil {
		return nil, err
	}
	if action.Has(a, action.AnswersDialog) {
		aim.known.dialog = aim.window.Dialog()
		if open := aim.known.dialog; open != nil {
			prints = append(prints, action.Fingerprint{Role: string(open.Kind), Label: aim.hash(open.Message, vars)})
		}
		return prints, nil
	}
	err = aim.screen.Consult(ctx, func(ctx context.Context, t *page.Tab) error {
		targets, err := aim.targetsAt(ctx, t, a)
		for _, target := range targets {
			prints = append(prints, aim.fingerprint(target, vars))
		}
		return err
	})
	if errors.Is(err, screen.ErrUnanswered) {
		return nil, nil
	}
	return prints, err
}

// targetsAt describes what lies at each point or, without any, what has the focus.
func (aim *Aim) targetsAt(ctx context.Context, t *page.Tab, a action.Action) (targets []printed, err error) {
	points := action.Points(a)
	if len(points) == 0 {
		e, err := t.FocusedElement(ctx)
		if err != nil {
			return nil, err
		}
		focus, err := page.Inspect[printed](ctx, e.Frame, "focusedTarget", page.Empty{})
		if err == nil {
			focus, err = withTwins(ctx, t, e, focus)
		}
		if err != nil {
			return nil, err
		}
		aim.known.focus = true
		return []printed{focus}, nil
	}
	for _, p := range points {
		target, err := aim.targetAt(ctx, t, p)
		if err != nil {
			return nil, err
		}
		targets = append(targets, target)
	}
	return targets, nil
}

func (aim *Aim) targetAt(ctx context.Context, t *page.Tab, p action.Point) (printed, error) {
	e, target, err := page.InspectAt[printed](ctx, t, aim.screen.View().ToPage(p), "targetAt")
	if err != nil {
		return target, err
	}
	return withTwins(ctx, t, e, target)
}

// withTwins ties a target to the element that it came from, and looks for twins in other frames.
func withTwins(ctx context.Context, t *page.Tab, e *page.Element, target printed) (printed, error) {
	target.in = e
	if target.Twins || target.Name == "" || len(t.Frames()) == 1 {
		return target, nil
	}
	err := page.AskAll[bool](t, "hasTwinOf", target).Each(ctx, func(f *page.Frame, has bool) {
		target.Twins = target.Twins || (has && f.ID != e.Frame.ID)
	})
	return target, err
}

// fingerprint is a target as recordings of format 1 store it.
func (aim *Aim) fingerprint(t printed, vars action.Variables) action.Fingerprint {
	return action.Fingerprint{
		Role: aim.window.Quote(t.Role, 60), Label: aim.hash(t.Name, vars), Row: aim.hash(t.Row, vars), Twins: t.Twins, Box: aim.onScreen(t, t.Box),
		LabelAliases: aim.aliases(t.Name, vars), RowAliases: aim.aliases(t.Row, vars),
	}
}

func (aim *Aim) onScreen(t printed, own page.Box) action.Box {
	r := aim.screen.View().ToScreen(t.in, own)
	return action.Box{X: float64(r.Min.X), Y: float64(r.Min.Y), W: float64(r.Dx()), H: float64(r.Dy())}
}

// hash takes a text with secrets and variables by their names. No text has no hash.
func (aim *Aim) hash(text string, vars action.Variables) string {
	return hashOf(aim.window.Secrets.Redact(text), vars)
}

// aliases are for comparing only, since one is the hash of a text with its secrets in it.
func (aim *Aim) aliases(text string, vars action.Variables) (hashes [2]string) {
	if secrets := aim.window.Secrets; len(secrets.Names()) > 0 {
		hashes = [2]string{hashOf(text, vars), hashOf(secrets.RedactVerbatim(text), vars)}
	}
	return hashes
}

func hashOf(text string, vars action.Variables) string {
	if text == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(vars.Name(text)))
	return hex.EncodeToString(sum[:8])
}
