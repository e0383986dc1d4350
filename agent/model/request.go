package model

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
)

// maxOutputTokens bounds the cost of a model that runs on. Reasoning counts towards it.
func maxOutputTokens(effort string) int {
	if effort == "high" || effort == "xhigh" || effort == "max" {
		return 32768
	}
	return 8192
}

//go:embed schema_prompt.md
var schemaPrompt string

// The SDK's own request types are not used: they sort a schema's keys, and copy every picture
// at each level of nesting, which makes over 4 MB of garbage a request.

type responsesRequest struct {
	Model           string     `json:"model"`
	Input           []message  `json:"input"`
	Text            textConfig `json:"text,omitzero"`
	Reasoning       reasoning  `json:"reasoning,omitzero"`
	MaxOutputTokens int        `json:"max_output_tokens,omitzero"`
	Store           bool       `json:"store"`
	Cache           cacheMode  `json:"prompt_cache_options,omitzero"`
}

type chatRequest struct {
	Model               string     `json:"model"`
	Messages            []message  `json:"messages"`
	Format              chatFormat `json:"response_format,omitzero"`
	Effort              string     `json:"reasoning_effort,omitzero"`
	MaxTokens           int        `json:"max_tokens,omitzero"`
	MaxCompletionTokens int        `json:"max_completion_tokens,omitzero"`
	Cache               cacheMode  `json:"prompt_cache_options,omitzero"`
	Routing             routing    `json:"provider,omitzero"`
}

type textConfig struct {
	Format struct {
		Type string `json:"type"`
		namedSchema
	} `json:"format"`
}

type chatFormat struct {
	Type   string      `json:"type"`
	Schema namedSchema `json:"json_schema,omitzero"`
}

type namedSchema struct {
	Name   string          `json:"name,omitzero"`
	Strict bool            `json:"strict,omitzero"`
	Schema json.RawMessage `json:"schema,omitzero"`
}

type reasoning struct {
	Effort  string `json:"effort,omitzero"`
	Summary string `json:"summary,omitzero"`
}

type cacheMode struct {
	Mode string `json:"mode"`
}

type routing struct {
	RequireParameters bool `json:"require_parameters"`
}

type message struct {
	Role string `json:"role"`
	// Content is a string or a []contentPart.
	Content any `json:"content"`
}

type contentPart struct {
	Type string `json:"type"`
	Text string `json:"text,omitzero"`
	// Picture is a URL for Responses, and a chatPicture for Chat.
	Picture    any       `json:"image_url,omitzero"`
	Detail     string    `json:"detail,omitzero"`
	Breakpoint cacheMode `json:"prompt_cache_breakpoint,omitzero"`
}

type chatPicture struct {
	URL    dataURL `json:"url"`
	Detail string  `json:"detail,omitzero"`
}

// dataURL is a JPEG, written as an address.
type dataURL []byte

func (jpeg dataURL) MarshalText() ([]byte, error) {
	return base64.StdEncoding.AppendEncode([]byte("data:image/jpeg;base64,"), jpeg), nil
}

// encode writes q as the endpoint wants it.
func encode(model string, d dialect, q Question) ([]byte, error) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	var err error
	if d.api == chatAPI {
		err = encoder.Encode(d.chatRequest(model, q))
	} else {
		err = encoder.Encode(d.responsesRequest(model, q))
	}
	if err != nil {
		return nil, fmt.Errorf("encode the question: %w", err)
	}
	return body.Bytes(), nil
}

func (d dialect) responsesRequest(model string, q Question) responsesRequest {
	request := responsesRequest{Model: model, Input: d.messages(q), Cache: d.cacheMode()}
	request.Text.Format.Type, request.Text.Format.namedSchema = d.answerFormat(q)
	request.Reasoning.Effort = d.effort
	if d.summary {
		request.Reasoning.Summary = "auto"
	}
	if d.outputCap != "" {
		request.MaxOutputTokens = maxOutputTokens(d.effort)
	}
	return request
}

func (d dialect) chatRequest(model string, q Question) chatRequest {
	request := chatRequest{
		Model: model, Messages: d.messages(q), Effort: d.effort,
		Cache: d.cacheMode(), Routing: routing{RequireParameters: d.routes},
	}
	request.Format.Type, request.Format.Schema = d.answerFormat(q)
	switch d.outputCap {
	case "max_tokens":
		request.MaxTokens = maxOutputTokens(d.effort)
	case "max_completion_tokens":
		request.MaxCompletionTokens = maxOutputTokens(d.effort)
	}
	return request
}

func (d dialect) answerFormat(q Question) (kind string, schema namedSchema) {
	switch {
	case len(q.Schema) == 0 || d.format == noFormat:
		return "", namedSchema{}
	case d.format == jsonFormat:
		return "json_object", namedSchema{}
	default:
		return "json_schema", namedSchema{Name: cmp.Or(q.SchemaName, "answer"), Strict: true, Schema: q.Schema}
	}
}

// cacheMode is both the request's cache option and the mark on each stable part.
func (d dialect) cacheMode() cacheMode {
	if d.cacheMarks {
		return cacheMode{Mode: "explicit"}
	}
	return cacheMode{}
}

func (d dialect) messages(q Question) []message {
	content := make([]contentPart, 0, len(q.Stable)+len(q.Tail))
	for _, text := range q.Stable {
		content = d.appendText(content, text, d.cacheMode())
	}
	for _, part := range q.Tail {
		content = d.appendText(content, part.Text, cacheMode{})
		if part.Picture != nil {
			content = append(content, d.picturePart(part.Picture.JPEG))
		}
	}
	user := message{Role: "user", Content: content}

	instructions := q.Instructions
	if d.promptedSchema && len(q.Schema) > 0 {
		instructions += "\n\n" + schemaPrompt + string(q.Schema)
	}
	marked := d.appendText(nil, instructions, d.cacheMode())
	switch {
	case instructions == "":
		return []message{user}
	case d.api == responsesAPI:
		return []message{{Role: "developer", Content: marked}, user}
	case d.cacheMarks:
		return []message{{Role: "system", Content: marked}, user}
	default:
		// A plain string is the one form that every chat template takes.
		return []message{{Role: "system", Content: instructions}, user}
	}
}

// appendText leaves out an empty text, which some endpoints reject.
func (d dialect) appendText(parts []contentPart, text string, mark cacheMode) []contentPart {
	if text == "" {
		return parts
	}
	kind := "input_text"
	if d.api == chatAPI {
		kind = "text"
	}
	return append(parts, contentPart{Type: kind, Text: text, Breakpoint: mark})
}

func (d dialect) picturePart(jpeg dataURL) contentPart {
	var detail string
	if d.original {
		detail = "original"
	}
	if d.api == chatAPI {
		return contentPart{Type: "image_url", Picture: chatPicture{URL: jpeg, Detail: detail}}
	}
	return contentPart{Type: "input_image", Picture: jpeg, Detail: cmp.Or(detail, "high")}
}
