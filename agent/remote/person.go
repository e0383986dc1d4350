package remote

import (
	"context"

	"github.com/fovea-agent/fovea/agent/internal/engine"
)

// Seat is where a person works a browser from.
type Seat = engine.Seat

// Takeover gives a browser to a person until ctx ends, as Session.Lend does. The task goes on with a new look.
type Takeover func(context.Context, Seat) error

// TakeoverIn returns the Takeover of the browser that a call of Person.Answer is about, from that
// call's context. It is for a job, which opens its browsers itself.
func TakeoverIn(ctx context.Context) Takeover { return engine.AskingSession(ctx).Lend }

// NothingToSay is the answer of a person who has only done what they were asked for.
const NothingToSay = engine.NothingToSay

// LongestAnswer is how many characters of a person's answer reach the model.
const LongestAnswer = engine.LongestAnswer
