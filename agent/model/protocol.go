package model

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/history"
)

const (
	responsesAPI = "responses"
	chatAPI      = "chat"
	messagesAPI  = "messages"
)

// A protocol speaks one API. Each makes a bare service of its SDK: an SDK's whole client would
// send the keys, organisation and headers of the environment to any base URL.
type protocol interface {
	// ask makes one attempt. An outcome that comes with a failure may still have been charged for.
	ask(ctx context.Context, r request) (outcome, *failure)
}

// request is one attempt at a question.
type request struct {
	Question
	dialect
	model, key string
}

// outcome is what one attempt brought.
type outcome struct {
	// answered is true if the model ran, whether or not its answer can be used.
	answered bool
	// texts are the final messages.
	texts     []string
	reasoning string
	// usage is nil if the reply has none. It holds Dollars if the provider reports them.
	usage      *history.Usage
	fromOllama bool
}

// block is a text or a picture.
type block struct {
	text string
	jpeg []byte
	// marked is true where the provider's cache is to end a prefix.
	marked bool
}

//go:embed schema_prompt.md
var schemaPrompt string

// system is the instructions. Their text may be empty.
func (r request) system() block {
	text := r.Instructions
	if len(r.Schema) > 0 && (r.promptedSchema || r.format >= jsonFormat) {
		text += "\n\n" + schemaPrompt + string(r.schema())
	}
	return block{text: text, marked: r.cache != noMarks}
}

// user is the user's message, without the empty texts that some endpoints reject.
func (r request) user() []block {
	var blocks []block
	for i, text := range r.Stable {
		// Claude takes four marks, and looks for a cached prefix in the 20 blocks before each.
		marked := r.cache == openAIMarks || r.cache == claudeMarks && (i == 0 || i == len(r.Stable)-1)
		blocks = append(blocks, block{text: text, marked: marked})
	}
	for _, part := range r.Tail {
		blocks = append(blocks, block{text: part.Text})
		if part.Picture != nil {
			blocks = append(blocks, block{jpeg: part.Picture.JPEG})
		}
	}
	return slices.DeleteFunc(blocks, func(b block) bool { return b.text == "" && b.jpeg == nil })
}

func (r request) schema() json.RawMessage {
	if r.format == simplerFormat {
		return r.Simpler
	}
	return r.Schema
}

func (r request) schemaName() string { return cmp.Or(r.SchemaName, "answer") }

// outputLimit bounds the cost of a model that runs on. Reasoning counts towards it.
func (r request) outputLimit() int64 {
	if r.effort == "high" || r.effort == "xhigh" || r.effort == "max" {
		return 32768
	}
	return 8192
}

const dataURLPrefix = "data:image/jpeg;base64,"

// encoded returns the picture in base64, after a prefix.
//
// A protocol sets it with its SDK's WithJSONSet. In a field of the request it would be scanned and
// copied at each level of nesting.
func (b block) encoded(prefix string) string {
	var text strings.Builder
	text.Grow(len(prefix) + base64.StdEncoding.EncodedLen(len(b.jpeg)))
	text.WriteString(prefix)
	encoder := base64.NewEncoder(base64.StdEncoding, &text)
	_, _ = encoder.Write(b.jpeg) // A Builder does not fail.
	_ = encoder.Close()
	return text.String()
}
