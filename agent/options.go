package agent

import (
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/overlay"
)

type (
	// Config is everything about a run but its task. It has a field for each flag, and the callbacks.
	Config = engine.Config
	// ModelConfig is the type of Config.Model: which model to ask, where, and with which key.
	ModelConfig = model.Config
	// BrowserOptions is the type of Config.Browser: which Chrome to work in, and its screen.
	BrowserOptions = browser.Options
	// Position is the type of BrowserOptions.Geolocation.
	Position = browser.Position
	// Person answers the model's questions, and gives consent.
	Person = engine.Person
	// Action is something that a program lets the model do. NewAction makes one.
	Action = engine.Action
	// Prices are dollars per million tokens.
	Prices = model.Prices
	// Overlay says what is drawn on the screen for the model: Grid, Labels, Pointer and Marks.
	Overlay = overlay.Style
	// Coords is how a model points.
	Coords = overlay.Units
	// BeforeSize is how large the picture of the last action is sent.
	BeforeSize = engine.BeforeSize
	// Secret is a value that the model types as {{NAME}}, and never sees.
	Secret = guard.Secret
	// Keys are the chords that the model may press.
	Keys = action.KeySet
	// Schema describes the data that a successful run must give.
	Schema = action.DataSchema
)

// The values of Coords and of BeforeSize.
const (
	Pixels      = overlay.Pixels
	Thousandths = overlay.Thousandths
	Fractions   = overlay.Fractions

	BeforeFull = engine.BeforeFull
	BeforeHalf = engine.BeforeHalf
	BeforeOff  = engine.BeforeOff
)

// Defaults for the limits of a Config that are left at zero.
const (
	DefaultMaxSteps    = engine.DefaultMaxSteps
	DefaultMaxFailures = engine.DefaultMaxFailures
	DefaultMaxActions  = engine.DefaultMaxActions
	DefaultHistory     = engine.DefaultHistory
	DefaultTimeout     = engine.DefaultTimeout
)

// NewSecret takes a NAME or NAME@HOST, as --secret does, and its value.
func NewSecret(name, value string) (Secret, error) {
	return asInput(guard.ParseSecret(name, func(string) (string, bool) { return value, true }))
}

// ParseKeys reads a list such as "default,ctrl+p", as --keys does.
func ParseKeys(list string) (Keys, error) { return asInput(action.ParseKeys(list)) }

// ParseSchema reads a JSON Schema.
func ParseSchema(text []byte) (*Schema, error) { return asInput(action.LoadDataSchema(text)) }

func asInput[T any](value T, err error) (T, error) {
	if err != nil {
		err = BadInput(err)
	}
	return value, err
}
