package model

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/shared"
	"github.com/tidwall/gjson"

	"github.com/fovea-agent/fovea/history"
)

// chatProtocol speaks OpenAI's Chat Completions API, with what other servers have added to it.
type chatProtocol struct {
	service openai.ChatCompletionService
}

func (p chatProtocol) ask(ctx context.Context, r request) (outcome, *failure) {
	params, options := chatParams(r)
	reply, err := p.service.New(ctx, params, append(options, option.WithAPIKey(r.key))...)
	if err != nil || reply == nil {
		return outcome{}, callFailure(ctx, err)
	}
	result, failed := readCompletion(reply, r.format)
	if u := reply.Usage; reply.JSON.Usage.Valid() {
		result.usage = &history.Usage{
			InputTokens: int(u.PromptTokens), CachedTokens: int(u.PromptTokensDetails.CachedTokens),
			CacheWriteTokens: int(u.PromptTokensDetails.CacheWriteTokens),
			// Gemini's thinking shows only in the total, and is charged as output.
			OutputTokens:    int(max(u.CompletionTokens, u.TotalTokens-u.PromptTokens)),
			ReasoningTokens: int(u.CompletionTokensDetails.ReasoningTokens), Dollars: reportedCost(u.RawJSON()),
		}
	}
	return result, failed
}

func chatParams(r request) (params openai.ChatCompletionNewParams, options []option.RequestOption) {
	params = openai.ChatCompletionNewParams{Model: r.model, ReasoningEffort: shared.ReasoningEffort(r.effort)}
	switch system := r.system(); {
	case system.text == "":
	case system.marked:
		params.Messages = append(params.Messages, openai.SystemMessage([]openai.ChatCompletionContentPartTextParam{*chatPart(r, system).OfText}))
	default:
		// A plain string is the one form that every chat template takes.
		params.Messages = append(params.Messages, openai.SystemMessage(system.text))
	}
	var content []openai.ChatCompletionContentPartUnionParam
	for i, b := range r.user() {
		if content = append(content, chatPart(r, b)); b.jpeg != nil {
			path := fmt.Sprintf("messages.%d.content.%d.image_url.url", len(params.Messages), i)
			options = append(options, option.WithJSONSet(path, b.encoded(dataURLPrefix)))
		}
	}
	params.Messages = append(params.Messages, openai.UserMessage(content))

	switch r.format {
	case strictFormat, simplerFormat:
		params.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{Name: r.schemaName(), Strict: openai.Bool(true), Schema: r.schema()},
		}
	case jsonFormat:
		params.ResponseFormat.OfJSONObject = &shared.ResponseFormatJSONObjectParam{}
	case noFormat:
	}
	switch r.outputCap {
	case oldCap:
		params.MaxTokens = openai.Int(r.outputLimit())
	case newCap:
		params.MaxCompletionTokens = openai.Int(r.outputLimit())
	}
	if r.cache == openAIMarks {
		params.PromptCacheOptions.Mode = "explicit"
	}
	if r.cool {
		params.Temperature = openai.Float(lowTemperature)
	}
	if r.routes {
		params.SetExtraFields(map[string]any{"provider": map[string]bool{"require_parameters": true}})
	}
	return params, options
}

func chatPart(r request, b block) openai.ChatCompletionContentPartUnionParam {
	if b.jpeg != nil {
		picture := openai.ChatCompletionContentPartImageImageURLParam{URL: dataURLPrefix}
		if r.original {
			picture.Detail = "original"
		}
		return openai.ImageContentPart(picture)
	}
	part := openai.TextContentPart(b.text)
	switch {
	case b.marked && r.cache == openAIMarks:
		part.OfText.PromptCacheBreakpoint.Mode = "explicit"
	case b.marked:
		part.OfText.SetExtraFields(map[string]any{"cache_control": anthropic.NewCacheControlEphemeralParam()})
	}
	return part
}

func readCompletion(reply *openai.ChatCompletion, asked format) (outcome, *failure) {
	if failed := failureInside(reply.RawJSON()); failed != nil {
		return outcome{}, failed
	}
	if !reply.JSON.Choices.Valid() {
		return outcome{}, notAReply()
	}
	result := outcome{answered: true, fromOllama: reply.JSON.SystemFingerprint.Raw() == `"fp_ollama"`}
	for i := range reply.Choices {
		choice := &reply.Choices[i]
		switch failed := failureInside(choice.RawJSON()); {
		case failed != nil:
			return outcome{}, failed
		case choice.FinishReason == "error":
			return outcome{}, &failure{kind: Unreachable, transient: true, message: "the reply broke off with an error"}
		case choice.Message.Refusal != "":
			return result, &failure{kind: Refused, message: choice.Message.Refusal}
		case strings.HasPrefix(choice.FinishReason, "content_filter"):
			return result, filtered()
		case choice.FinishReason == "length":
			return result, &failure{kind: CutOff}
		}
		text, reasoning := readChatMessage(choice.Message)
		// LM Studio applies a schema to the thinking of some models, which then end there.
		if strings.TrimSpace(text) == "" && choice.FinishReason == "stop" && asked != noFormat && isObject(reasoning) {
			text, reasoning = reasoning, ""
		}
		result.texts, result.reasoning = append(result.texts, text), reasoning
	}
	return result, nil
}

func readChatMessage(message openai.ChatCompletionMessage) (text, reasoning string) {
	extra := gjson.Parse(message.RawJSON())
	reasoning = cmp.Or(extra.Get("reasoning").Str, extra.Get("reasoning_content").Str)
	if !extra.Get("content").IsArray() {
		return message.Content, reasoning
	}
	var joined strings.Builder // Mistral's content is a list of parts.
	for _, part := range extra.Get(`content.#(type=="text")#.text`).Array() {
		joined.WriteString(part.Str)
	}
	return joined.String(), reasoning
}

func isObject(text string) bool { return gjson.Valid(text) && gjson.Parse(text).IsObject() }
