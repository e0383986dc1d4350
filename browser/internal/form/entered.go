package form

import (
	"context"
	"slices"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// mostRemembered bounds the fields that are kept for the time when they can no longer be read.
const mostRemembered = 100

// Field is what a field holds, in the page's own words, whoever put it there.
type Field struct {
	// Key is the same for a field that is drawn anew, and for those that share a name.
	Key     string `json:"key"`
	Name    string `json:"name"`
	Value   string `json:"value"`
	Private bool   `json:"private"`
	// Entered is unset for a field that holds what the page came with.
	Entered bool `json:"entered"`
}

// Snapshot is all that the documents of a tab could send.
type Snapshot struct {
	Fields []Field  `json:"fields"`
	Hidden []string `json:"hidden"`
}

// entered is what was put into fields since the last irreversible action, as they last held it.
type entered struct {
	fields []Field
	// isSpent is set from that action until the next one, apart from answers to its dialogs.
	isSpent bool
}

func hasKey(fields []Field, key string) bool {
	return slices.ContainsFunc(fields, func(f Field) bool { return f.Key == key })
}

func (e *entered) note(latest []Field) {
	e.fields = append(slices.DeleteFunc(e.fields, func(f Field) bool { return hasKey(latest, f.Key) }), latest...)
	e.fields = e.fields[max(0, len(e.fields)-mostRemembered):]
}

func (e *entered) before(a action.Action) {
	if e.isSpent && !action.Has(a, action.AnswersDialog|action.Looks|action.Waits) {
		*e = entered{}
	}
}

// NoteAction comes before each action.
func (f *Tracker) NoteAction(a action.Action) {
	f.window.Update(func() {
		f.entered.before(a)
		f.entered.isSpent = f.entered.isSpent || action.EffectOf(a) == action.Irreversible
	})
}

// ReadFields takes a tab's Snapshot.
func ReadFields(ctx context.Context, t *page.Tab) (all Snapshot, err error) {
	found, err := page.ReadAll[Snapshot](ctx, t, "preview", page.Empty{})
	for _, own := range found {
		all.Fields, all.Hidden = append(all.Fields, own.Value.Fields...), append(all.Hidden, own.Value.Hidden...)
	}
	return all, err
}

// Entered returns the fields that were filled in for the next action: those of a Snapshot, and those
// that it does not have, as they last were.
func (f *Tracker) Entered(next action.Action, now Snapshot) (present, earlier []Field) {
	f.window.Update(func() {
		f.entered.before(next)
		earlier = slices.Clone(f.entered.fields)
	})
	known := slices.DeleteFunc(slices.Clone(now.Fields), func(field Field) bool { return !field.Entered })
	// A form that has come back as a new document knows nothing of its entries.
	present = slices.DeleteFunc(slices.Clone(now.Fields), func(field Field) bool {
		return !field.Entered && (!hasKey(earlier, field.Key) || hasKey(known, field.Key))
	})
	return present, slices.DeleteFunc(earlier, func(field Field) bool { return hasKey(present, field.Key) })
}

// IsPrivate reports whether the target of an action is for a password, or has had a secret.
func (f *Tracker) IsPrivate(ctx context.Context, t *page.Tab, a action.Action) (bool, error) {
	e, err := f.fieldOf(ctx, t, a)
	if err != nil {
		return false, err
	}
	return page.Inspect[bool](ctx, e.Frame, "isPrivate", e.ID)
}
