package agent

import (
	"context"

	"github.com/fovea-agent/fovea/browser"
)

// KnownVerdicts returns the verdict that a model has given already on a statement about this
// very screen, if there is one.
type KnownVerdicts func(statement string, screen browser.Screen) (Verdict, bool)

type knownVerdictsKey struct{}

// WithKnownVerdicts returns a context under which Check asks no model what is known already,
// whoever opened the Session.
func WithKnownVerdicts(ctx context.Context, known KnownVerdicts) context.Context {
	return context.WithValue(ctx, knownVerdictsKey{}, known)
}

func (s *Session) knownVerdict(ctx context.Context, statement string) (Verdict, bool) {
	known, given := ctx.Value(knownVerdictsKey{}).(KnownVerdicts)
	if !given {
		return Verdict{}, false
	}
	return known(statement, s.screen)
}
