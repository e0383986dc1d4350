package form

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// FieldName returns what the page calls the target of an action, or "" if it does not say.
func (f *Tracker) FieldName(ctx context.Context, a action.Action) string {
	name, _ := askField[string](ctx, f, a, "fieldName") // A page that cannot answer gives no text.
	return f.window.Quote(name, 80)
}

// Held is what a field holds.
type Held struct {
	// Parts are its text, its choices, or yes or no.
	Parts []string `json:"parts"`
	// IsDrawn is set for a list that the page draws itself. Its Parts are the texts that it shows while it is
	// closed, which may be several choices, one with its description, or only the list's own name.
	IsDrawn bool `json:"isDrawn"`
	// TakesSeveral is set for a list that says so while it is closed.
	TakesSeveral bool `json:"takesSeveral"`
	// IsLossy is set if entering them would not bring it back, as for formatted text or a radio group with no choice.
	IsLossy bool `json:"isLossy"`
}

func (h Held) String() string { return strings.Join(h.Parts, ",") }

// FieldValue returns what the target of an action holds.
func (f *Tracker) FieldValue(ctx context.Context, a action.Action) (Held, error) {
	return askField[Held](ctx, f, a, "fieldValue")
}

func askField[T any](ctx context.Context, f *Tracker, a action.Action, function string) (answer T, err error) {
	err = f.screen.Consult(ctx, func(ctx context.Context, t *page.Tab) error {
		e, err := f.fieldOf(ctx, t, a)
		if err == nil {
			answer, err = page.Inspect[T](ctx, e.Frame, function, e.ID)
		}
		return err
	})
	return answer, err
}

// ReadBack waits for the last action's work, and returns Faults as the fields are now. They are read
// while none has the focus. A form that has been sent and left is not read.
func (f *Tracker) ReadBack(ctx context.Context) (faults []string, err error) {
	if err := f.screen.Settle(ctx); err != nil {
		return nil, err
	}
	err = f.window.WhenAnswering(ctx, func(ctx context.Context, t *page.Tab) error {
		var left *page.Frame
		err := page.AskAll[bool](t, "leaveField", page.Empty{}).Each(ctx, func(frame *page.Frame, hasLeft bool) {
			if hasLeft {
				left = frame
			}
		})
		if err == nil && left != nil {
			f.aim.Disturb() // A message that shows on blur can move what was aimed at.
			defer page.Ask[page.Empty](left, "returnToField", page.Empty{})
			err = t.AwaitIdle(ctx, f.window.Limits.List)
		}
		if err == nil {
			_, err = f.review(ctx, isData)
		}
		return err
	})
	if err != nil && !errors.Is(err, page.ErrDialog) {
		return nil, page.AsGone(err)
	}
	return f.Faults(), nil
}

// Faults describes each value of the user's data that has not been sent, and that its form did not
// hold as it was given when it was last seen. It may be called from any goroutine.
func (f *Tracker) Faults() []string {
	return page.Read(f.window, func() (faults []string) {
		for _, e := range f.entries {
			if !e.IsData || e.isSent || e.pressed == nil {
				continue
			}
			if fault := f.faultLocked(e, *e.pressed); fault != "" && !slices.Contains(faults, fault) {
				faults = append(faults, fault)
			}
		}
		return faults
	})
}

// RefuseFault refuses data that its field has changed while it was typed.
func (f *Tracker) RefuseFault(e *Entry, now Contents) error {
	if fault := page.Read(f.window, func() string { return f.faultLocked(e, holding{Contents: now}) }); fault != "" {
		return &page.Refusal{Reason: fault, Altered: true}
	}
	return nil
}

var plainNumber = regexp.MustCompile(`^-?\d*\.?\d+$`)

// faultLocked says, for the person who gave the data, what is wrong with a field, or returns "".
func (f *Tracker) faultLocked(e *Entry, h holding) string {
	quote := func(text string) string { return `"` + f.window.Quote(text, 200) + `"` }
	name, want, got := f.window.NameOr(e.mark.Name, "A field"), e.mark.Want, h.Value+strings.Join(h.Items, ", ")
	isStray := func(item string) bool {
		return !slices.ContainsFunc(f.entries, func(other *Entry) bool {
			return (other.IsData && other.sharesField(e) && other.mark.Want == item) || (!other.IsData && other.Text == item)
		})
	}
	switch grade := e.grade(h); {
	case h.Withdrawn && want != "" && want != Tick(false):
		return fmt.Sprintf("%s was disabled or removed by the form, so it would not be sent", name)
	case grade <= Formatted && e.mark.Several && e.Kind == Choice && slices.ContainsFunc(h.Items, isStray):
		return fmt.Sprintf("%s holds %s, which is more than was entered", name, quote(got))
	case grade <= Formatted:
		return ""
	case h.Private:
		return fmt.Sprintf("%s no longer holds the password that was entered", name)
	case h.Numeric && !plainNumber.MatchString(want):
		return fmt.Sprintf("%s takes only a plain number such as 1234.5, and %s is none", name, quote(want))
	case grade == Emptied:
		return fmt.Sprintf("%s is empty, but %s was entered", name, quote(want))
	case grade == Cut:
		return fmt.Sprintf("%s cut %s short, to %s (%d of %d characters)", name, quote(want), quote(got), len([]rune(got)), len([]rune(want)))
	}
	return fmt.Sprintf("%s holds %s, but %s was entered", name, quote(got), quote(want))
}
