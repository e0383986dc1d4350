package target

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
)

// Error says why a target cannot be acted on. Its Error is only the Kind, which a model may be told.
type Error struct {
	// Kind is ErrMissing, ErrAmbiguous, ErrCovered, ErrDisabled or ErrUnfocused.
	Kind error
	// Words are for people alone, since they quote the page: no field "Phone"; the form has Name, Email.
	Words string
	// Boxes are the twins, or the control that is covered or disabled, in screen pixels.
	Boxes []action.Box
}

func (e *Error) Error() string { return e.Kind.Error() }
func (e *Error) Unwrap() error { return e.Kind }

// Targets names the targets of an action.
func (aim *Aim) Targets(ctx context.Context, a action.Action, vars action.Variables, _ string) (seen []action.Sighting, err error) {
	prints, err := aim.Fingerprints(ctx, a, vars)
	for _, f := range prints {
		t := action.Target{Role: action.Role(strings.ToLower(strings.Trim(f.Role, "0123456789"))), Words: vars.Name(f.Wording.Label)}
		if strings.Contains(f.Role, "-") {
			t.Role = action.AreaRole
		}
		if f.Wording.Row != "" {
			t.Record = action.Scope{Kind: "row", Words: vars.Name(f.Wording.Row)}
		}
		seen = append(seen, action.Sighting{Target: t, Box: f.Box, Wording: f.Wording})
	}
	return seen, err
}

// Resolve moves an action to where its targets are.
func (aim *Aim) Resolve(ctx context.Context, a action.Action, want []action.Target, vars action.Variables) (action.Action, error) {
	points := action.Points(a)
	for i := range points {
		t := want[i]
		f := action.Fingerprint{Role: string(t.Role), Label: hashOf(t.Words, nil), Row: hashOf(t.Record.Words, nil)}
		at, err := aim.Recognize(ctx, f, points[i], vars)
		if errors.Is(err, ErrMissing) {
			return nil, &Error{Kind: err, Words: fmt.Sprint("no ", strings.TrimPrefix(t.String(), "the "))}
		} else if err != nil {
			return nil, err
		}
		points[i] = at
	}
	return action.WithPoints(a, points), nil
}
