package calibrate

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

var (
	//go:embed prompts/read.md
	readPrompt string
	//go:embed prompts/read.schema.json
	readSchema []byte
)

var cardSize = image.Pt(448, 224)

// Verdict is how one check ended.
type Verdict string

// A check is Skipped when another's failure keeps it from being made.
const (
	Passed  Verdict = "ok"
	Failed  Verdict = "failed"
	Skipped Verdict = "skipped"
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
	} else {
		f.fail(err.Error(), "run the check again")
	}
}

type healthCheck struct {
	meteredClient
	endpoint, key, structure, vision Finding
}

// Check returns findings on the endpoint, the key, structured output and vision, in that
// order. It asks two small questions: to repeat a code from text, then one from a picture.
func Check(ctx context.Context, client *model.Client) ([]Finding, history.Usage) {
	// A model that cannot see will not guess four random digits.
	return check(ctx, client, strconv.Itoa(1000+rand.IntN(9000)))
}

func check(ctx context.Context, client *model.Client, code string) ([]Finding, history.Usage) {
	c := healthCheck{
		meteredClient: meteredClient{client: client},
		endpoint:      Finding{Name: "endpoint", Verdict: Skipped},
		key:           Finding{Name: "key", Verdict: Skipped},
		structure:     Finding{Name: "structured output", Verdict: Skipped},
		vision:        Finding{Name: "vision", Verdict: Skipped},
	}
	c.checkText(ctx)
	if c.key.Verdict == Passed {
		c.checkVision(ctx, code)
	}
	return []Finding{c.endpoint, c.key, c.structure, c.vision}, c.usage
}

func (c *healthCheck) checkText(ctx context.Context) {
	text, err := c.read(ctx, model.Part{Text: "The code is: fovea"})
	if failed, ok := errors.AsType[*model.Error](err); ok && (failed.Kind == model.BadKey || failed.Kind == model.NoQuota) {
		c.endpoint.pass(c.client.BaseURL() + " answers")
		c.key.failWith(err)
		return
	}
	if err != nil && !model.IsBadReply(err) {
		c.endpoint.failWith(err)
		return
	}
	c.endpoint.pass(c.client.BaseURL() + " serves " + c.client.Name())
	c.key.pass("accepted, or not needed")

	var answer map[string]*string
	switch {
	case err != nil:
		c.structure.failWith(err)
	case json.Unmarshal([]byte(text), &answer) != nil || len(answer) != 1 || answer["code"] == nil:
		c.structure.fail(fmt.Sprintf("the reply does not match the schema: %.80q", text),
			"use a server that enforces JSON schemas, or a stronger --model")
	default:
		c.structure.pass("the reply matches the schema")
	}
}

func (c *healthCheck) checkVision(ctx context.Context, code string) {
	const cure = "choose a --model that takes pictures; a local server must also load its vision part"
	card, err := overlay.Card(cardSize, code)
	if err != nil {
		c.vision.failWith(err)
		return
	}
	text, err := c.read(ctx, model.Part{Picture: &overlay.Picture{JPEG: card.Bytes(), Size: card.Size()}})
	failed, _ := errors.AsType[*model.Error](err)
	switch {
	case failed != nil && failed.Kind == model.Rejected:
		c.vision.fail(failed.Cause, cure)
	case err != nil:
		c.vision.failWith(err)
	case !strings.Contains(text, code):
		c.vision.fail(fmt.Sprintf("the picture showed %s, and the model said %.80q", code, text), cure)
	default:
		c.vision.pass("the model read a code from a picture")
	}
}

func (c *healthCheck) read(ctx context.Context, code model.Part) (string, error) {
	return c.ask(ctx, model.Question{Instructions: readPrompt, Tail: []model.Part{code}, SchemaName: "code", Schema: readSchema})
}
