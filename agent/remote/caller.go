package remote

import "github.com/fovea-agent/fovea/agent/internal/engine"

// CallerName is the model's name that stands for a Caller.
const CallerName = engine.CallerName

type (
	// Caller is a program that answers in place of a model.
	Caller = engine.Caller
	// Request is one question to a Caller.
	Request = engine.Request
	// RequestKind is what a Caller is asked for.
	RequestKind = engine.RequestKind
)

// ErrUnanswered is the reason that runs give for stopping, if it is the cause of their context's end.
var ErrUnanswered = engine.ErrUnanswered

// WithCaller returns a Config under which a Caller is asked in place of a model.
func WithCaller(c engine.Config, caller Caller) engine.Config { return engine.WithCaller(c, caller) }
