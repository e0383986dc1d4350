package model

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"

	"github.com/fovea-agent/fovea/history"
)

// leastOutputLimit stands in for no limit, since this API requires one.
const leastOutputLimit = 2048

// messagesProtocol speaks Anthropic's Messages API.
type messagesProtocol struct {
	service anthropic.MessageService
	// bearer is true where the key goes in Authorization, and not in X-Api-Key.
	bearer bool
}

func newMessagesProtocol(base string, t *transport, timeout time.Duration, bearer bool) messagesProtocol {
	return messagesProtocol{bearer: bearer, service: anthropic.NewMessageService(
		option.WithBaseURL(strings.TrimSuffix(base, "/v1")), option.WithHTTPClient(t), option.WithMaxRetries(0), option.WithoutOpenTelemetry(),
		// Without a timeout, the SDK refuses a high limit on output unless the reply is streamed.
		option.WithRequestTimeout(timeout),
	)}
}

func (p messagesProtocol) ask(ctx context.Context, r request) (outcome, *failure) {
	params, options := messagesParams(r)
	switch {
	case r.key == "":
	case p.bearer:
		options = append(options, option.WithAuthToken(r.key))
	default:
		options = append(options, option.WithAPIKey(r.key))
	}
	reply, err := p.service.New(ctx, params, options...)
	if err != nil || reply == nil {
		return outcome{}, callFailure(ctx, err)
	}
	result, failed := readMessage(reply)
	if u := reply.Usage; reply.JSON.Usage.Valid() {
		result.usage = &history.Usage{
			// Here input_tokens is only what follows the last cache mark.
			InputTokens:  int(u.InputTokens + u.CacheReadInputTokens + u.CacheCreationInputTokens),
			CachedTokens: int(u.CacheReadInputTokens), CacheWriteTokens: int(u.CacheCreationInputTokens),
			OutputTokens: int(u.OutputTokens), ReasoningTokens: int(u.OutputTokensDetails.ThinkingTokens), Dollars: reportedCost(u.RawJSON()),
		}
	}
	return result, failed
}

func messagesParams(r request) (params anthropic.MessageNewParams, pictures []option.RequestOption) {
	params = anthropic.MessageNewParams{Model: r.model, MaxTokens: r.outputLimit()}
	if r.outputCap == "" {
		params.MaxTokens = leastOutputLimit
	}
	if system := r.system(); system.text != "" {
		params.System = []anthropic.TextBlockParam{textBlock(system)}
	}
	var content []anthropic.ContentBlockParamUnion
	for i, b := range r.user() {
		if b.jpeg == nil {
			content = append(content, anthropic.ContentBlockParamUnion{OfText: new(textBlock(b))})
			continue
		}
		content = append(content, anthropic.NewImageBlockBase64("image/jpeg", ""))
		pictures = append(pictures, option.WithJSONSet(fmt.Sprintf("messages.0.content.%d.source.data", i), b.encoded("")))
	}
	params.Messages = []anthropic.MessageParam{anthropic.NewUserMessage(content...)}

	params.OutputConfig.Effort = anthropic.OutputConfigEffort(r.effort)
	if r.format < jsonFormat {
		// The field Schema is a map, which would lose the order of the keys, and replies follow that.
		params.OutputConfig.Format.SetExtraFields(map[string]any{"schema": r.schema()})
	}
	if r.cool {
		params.Temperature = anthropic.Float(lowTemperature) // Only Claude has done away with it.
	}
	return params, pictures
}

func textBlock(b block) anthropic.TextBlockParam {
	text := anthropic.TextBlockParam{Text: b.text}
	if b.marked {
		text.CacheControl = anthropic.NewCacheControlEphemeralParam()
	}
	return text
}

func readMessage(reply *anthropic.Message) (outcome, *failure) {
	result := outcome{answered: true}
	switch failed := failureInside(reply.RawJSON()); {
	case failed != nil:
		return outcome{}, failed
	case !reply.JSON.Content.Valid():
		return outcome{}, notAReply()
	case reply.StopReason == anthropic.StopReasonRefusal:
		return result, &failure{kind: Refused, message: reply.StopDetails.Explanation}
	case reply.StopReason == anthropic.StopReasonMaxTokens, reply.StopReason == anthropic.StopReasonPauseTurn:
		return result, &failure{kind: CutOff}
	case reply.StopReason == anthropic.StopReasonModelContextWindowExceeded:
		return result, &failure{kind: Overflow}
	}
	var text, thinking strings.Builder
	for i := range reply.Content {
		text.WriteString(reply.Content[i].Text)
		thinking.WriteString(reply.Content[i].Thinking)
	}
	result.texts, result.reasoning = []string{text.String()}, thinking.String()
	return result, nil
}
