// Package agent does a task in a browser: it looks at the screen, asks a vision model what to
// do, does that, and records the step, until the model is done or a limit is reached.
//
// [Run] does one task, and [Extract] returns its answer as a Go value. [Open] keeps one browser for
// several tasks. [NewAction] adds an action, and [Config] has the options and the callbacks.
package agent

import (
	"context"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/history"
)

// The types of a run.
type (
	Config     = engine.Config
	BeforeSize = engine.BeforeSize
	Person     = engine.Person
	Action     = engine.Action
	Session    = engine.Session
	Task       = engine.Task
	Outcome    = engine.Outcome
	Direct     = engine.Direct
	Sight      = engine.Sight
)

// The defaults of a Config.
const (
	DefaultMaxSteps    = engine.DefaultMaxSteps
	DefaultMaxFailures = engine.DefaultMaxFailures
	DefaultMaxActions  = engine.DefaultMaxActions
	DefaultHistory     = engine.DefaultHistory
	DefaultTimeout     = engine.DefaultTimeout
	BeforeHalf         = engine.BeforeHalf
)

// The errors, and what starts a run.
var (
	ErrInput   = engine.ErrInput
	ErrNotDone = engine.ErrNotDone
	BadInput   = engine.BadInput
	StateDir   = engine.StateDir
	OutDir     = engine.OutDir
	Run        = engine.Run
	Open       = engine.Open
	OpenDirect = engine.OpenDirect
	DirectMenu = engine.DirectMenu
)

// Extract is Run with its answer as a T.
func Extract[T any](ctx context.Context, task string, config Config) (T, history.Result, error) {
	return engine.Extract[T](ctx, task, config)
}

// NewAction makes an Action that takes a T.
func NewAction[T any](name, help string, do func(ctx context.Context, input T) (string, error)) Action {
	return engine.NewAction(name, help, do)
}
