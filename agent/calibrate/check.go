package calibrate

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

const checkTask = "Task: The screen shows a code of four digits. Take no action but done, with that code as its answer."

// Verdict is how one check ended.
type Verdict string

// A check is Skipped when another's failure keeps it from being made. Noted is for a concession.
const (
	Passed  Verdict = "ok"
	Failed  Verdict = "failed"
	Skipped Verdict = "skipped"
	Noted   Verdict = "note"
)

// Finding is the outcome of one check. Only a failure has a Cure.
type Finding struct {
	Name    string  `json:"name"`
	Verdict Verdict `json:"status"`
	Detail  string  `json:"detail,omitzero"`
	Cure    string  `json:"cure,omitzero"`
}

func (f *Finding) pass(detail string) { f.Verdict, f.Detail = Passed, detail }

func (f *Finding) fail(detail, cure string) { f.Verdict, f.Detail, f.Cure = Failed, detail, cure }

func (f *Finding) failWith(err error) {
	if failed, ok := errors.AsType[*model.Error](err); ok {
		f.fail(failed.Cause, failed.Cure)
	} else if errors.Is(err, context.DeadlineExceeded) {
		f.fail("no reply came in time", "check the address, and that the server is running")
	} else {
		f.fail(err.Error(), "run the check again")
	}
}

// Turn is what a run would send and accept.
type Turn struct {
	Instructions string
	Menu         action.Menu
	View         overlay.View
}

type healthCheck struct {
	meteredClient
	endpoint, key, structure, vision Finding
}

// Check returns findings on the endpoint, the key, structured output and vision, in that order.
// It asks for one decision as a run does, on two pictures of which the second shows a code.
func Check(ctx context.Context, client *model.Client, turn Turn) ([]Finding, history.Usage) {
	// A model that cannot see will not guess four random digits.
	return check(ctx, client, turn, strconv.Itoa(1000+rand.IntN(9000)))
}

func check(ctx context.Context, client *model.Client, turn Turn, code string) ([]Finding, history.Usage) {
	c := healthCheck{
		meteredClient: meteredClient{client: client},
		endpoint:      Finding{Name: "endpoint", Verdict: Skipped},
		key:           Finding{Name: "key", Verdict: Skipped},
		structure:     Finding{Name: "structured output", Verdict: Skipped},
		vision:        Finding{Name: "vision", Verdict: Skipped},
	}
	c.run(ctx, turn, code)
	return []Finding{c.endpoint, c.key, c.structure, c.vision}, c.usage
}

func (c *healthCheck) run(ctx context.Context, turn Turn, code string) {
	const cure = "choose a --model that takes pictures; a local server must also load its vision part"
	question, err := turn.question(code)
	if err != nil {
		c.vision.failWith(err)
		return
	}
	text, err := c.ask(ctx, question)
	if refusal := failureOf(err, model.Rejected); refusal != nil {
		// The pictures are to blame if the same question passes without them.
		question.Tail = []model.Part{{Text: "There is no picture of the screen. Its code is 0000."}}
		if text, err = c.ask(ctx, question); err == nil || model.IsBadReply(err) {
			c.vision.fail(refusal.Cause, cure)
		}
	}
	if !c.judgeEndpoint(err) {
		return
	}
	if err != nil {
		c.structure.failWith(err)
		return
	}
	screen := action.Screen{Size: turn.View.Screen(), ToScreen: turn.View.ToScreen, FromScreen: turn.View.FromScreen}
	if _, err := turn.Menu.Parse(text, screen); err != nil {
		c.structure.fail(fmt.Sprintf("the reply is no decision (%.120v): %.80q", err, text), "use a server that enforces JSON schemas, or a stronger --model")
	} else {
		c.structure.pass("the reply is a decision")
	}
	switch {
	case c.vision.Verdict == Failed:
	case strings.Contains(text, code):
		c.vision.pass("the model read a code from the second of two pictures")
	default:
		c.vision.fail(fmt.Sprintf("the picture showed %s, and the model said %.200q", code, text), cure)
	}
}

// judgeEndpoint fills in the endpoint and the key, and reports whether both passed.
func (c *healthCheck) judgeEndpoint(err error) bool {
	switch {
	case failureOf(err, model.BadKey, model.NoQuota) != nil:
		if c.calls > 0 {
			c.endpoint.pass(c.client.BaseURL() + " answers")
		}
		c.key.failWith(err)
	case err != nil && !model.IsBadReply(err):
		c.endpoint.failWith(err)
	default:
		c.endpoint.pass(c.client.BaseURL() + " serves " + c.client.Name())
		c.key.pass("accepted, or not needed")
	}
	return c.key.Verdict == Passed
}

// failureOf returns err if it is a model's failure of one of the kinds.
func failureOf(err error, kinds ...model.Kind) *model.Error {
	if failed, ok := errors.AsType[*model.Error](err); ok && slices.Contains(kinds, failed.Kind) {
		return failed
	}
	return nil
}

func (t Turn) question(code string) (model.Question, error) {
	size := t.View.Screen()
	earlier, earlierErr := overlay.Card(size, "Show the code")
	current, err := overlay.Card(size, code)
	if err = errors.Join(earlierErr, err); err != nil {
		return model.Question{}, err
	}
	before, beforeErr := t.View.Before(earlier, []overlay.Gesture{{Path: []image.Point{size.Div(2)}}}, true)
	now, err := t.View.After(current, nil, nil)
	return model.Question{
		Instructions: t.Instructions, Stable: []string{checkTask},
		Tail:       []model.Part{{Text: "Before your last turn:", Picture: &before}, {Text: "The screen now:", Picture: &now}},
		SchemaName: "decision", Schema: t.Menu.Schema(), Simpler: t.Menu.SimplerSchema(),
	}, errors.Join(beforeErr, err)
}
