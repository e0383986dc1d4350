package browser

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/form"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/slot"
	"github.com/fovea-agent/fovea/overlay"
)

// The most characters that a person is shown of a name, a value and a dialog.
const (
	longestName    = 80
	longestValue   = 500
	longestMessage = 1000
)

// Preview is the page just before an action, for a person who is asked for consent. Its texts are
// single lines without secrets. It is not for a model.
type Preview struct {
	// Frame is a new picture. It is nil behind a Dialog, where none can be taken.
	Frame  *overlay.Frame
	Dialog *Dialog
	// Targets are the action's. IsPrivate is set if a text that it types there is a password.
	Targets   []action.Sighting
	IsPrivate bool
	// Entered are the fields that have been filled in, as they are now or were when the Dialog opened.
	// Earlier are those that have gone since, with their page or their part of it.
	Entered, Earlier []Field
	// Restless are the lines of the page that keep changing, which Recheck lets pass.
	Restless []string

	action action.Action
	state  pageState
}

// Field is a field of a form, and what it holds.
type Field struct {
	Name string
	// Value is a secret's {{NAME}}, or Hidden, where it is not to be shown.
	Value string
}

// Hidden stands for a password.
const Hidden = "(hidden)"

// pageState is what must stay as it is from a Preview to its action.
type pageState struct {
	taken  time.Time
	tab    *page.Tab
	dialog *Dialog
	form   form.Snapshot
	lines  []string
}

// Preview shows the next action of the turn that Aim began. The turn is still held to the last Screen.
// An error is a *Refusal if the action could not be done anyway.
func (b *Browser) Preview(ctx context.Context, a action.Action) (p Preview, err error) {
	p.action = a
	if p.state, err = b.readState(ctx); err != nil {
		return p, err
	}
	present, earlier := b.forms.Entered(a, p.state.form)
	if open := p.state.dialog; open != nil {
		quote := b.window.Quote
		p.Dialog = &Dialog{Kind: open.Kind, Origin: quote(open.Origin, longestName), Message: quote(open.Message, longestMessage)}
		p.Entered, p.IsPrivate = b.showFields(earlier), open.Kind == event.Login
		return p, nil
	}
	p.Entered, p.Earlier = b.showFields(present), b.showFields(earlier)
	for _, line := range b.drift.Restless(p.state.lines) {
		if !slices.Contains(p.state.form.Hidden, line) {
			p.Restless = append(p.Restless, b.window.Quote(line, longestName))
		}
	}
	if p.Targets, err = b.Targets(ctx, a, nil, ""); err != nil {
		return p, err
	}
	return p, b.consult(ctx, func(ctx context.Context, t *page.Tab) (err error) {
		if err := b.aim.Check(ctx, t, a); err != nil {
			return err
		}
		if action.Has(a, action.Enters) {
			if p.IsPrivate, err = b.forms.IsPrivate(ctx, t, a); err != nil {
				return err
			}
		}
		p.Frame, err = b.screen.Capture(ctx, t)
		return err
	})
}

// Recheck refuses a Preview's action unless the page, its fields and the targets are still as shown.
func (b *Browser) Recheck(ctx context.Context, p Preview) error {
	now, err := b.readState(ctx)
	if err != nil {
		return err
	}
	was := p.state
	same := was.tab == now.tab && was.dialog == now.dialog && slices.Equal(was.form.Fields, now.form.Fields)
	if same && now.dialog == nil {
		targets, err := b.Targets(ctx, p.action, nil, "")
		if err != nil {
			return err
		}
		same = slices.EqualFunc(p.Targets, targets, func(was, is action.Sighting) bool {
			return was.Target.Role == is.Target.Role && was.Wording.Label == is.Wording.Label
		}) &&
			b.drift.Holds(was.lines, now.lines, time.Since(was.taken))
	}
	if !same {
		return &Refusal{Reason: "not done: the page changed while the person was deciding, so they must be asked again", Stale: true}
	}
	return nil
}

func (b *Browser) readState(ctx context.Context) (s pageState, err error) {
	if err := b.Settle(ctx); err != nil {
		return s, err
	}
	s.taken, s.tab, s.dialog = time.Now(), b.window.Current(), b.window.Dialog()
	if s.dialog != nil {
		return s, nil
	}
	text := b.PageText(ctx)
	err = b.consult(ctx, func(ctx context.Context, t *page.Tab) (err error) {
		s.form, err = form.ReadFields(ctx, t)
		return err
	})
	lines := strings.FieldsFunc(text.Text, func(r rune) bool { return r == '\n' }) // A secret's mask adds an empty one.
	s.lines = slices.Concat([]string{text.Address}, lines, s.form.Hidden)
	return s, err
}

// consult refuses where the page cannot answer, since nobody can approve what cannot be shown.
func (b *Browser) consult(ctx context.Context, work func(context.Context, *page.Tab) error) error {
	err := b.screen.Consult(ctx, work)
	if errors.Is(err, ErrUnanswered) {
		return &Refusal{Reason: "not done: " + err.Error(), Stale: true}
	}
	return err
}

func (b *Browser) showFields(fields []form.Field) (shown []Field) {
	for _, f := range fields {
		value := b.window.Quote(f.Value, longestValue)
		isSecretsName := slices.ContainsFunc(b.window.Secrets.Names(), func(name string) bool { return value == slot.Of(name) })
		if f.Private && value != "" && !isSecretsName {
			value = Hidden
		}
		shown = append(shown, Field{Name: b.window.Quote(f.Name, longestName), Value: value})
	}
	return shown
}
