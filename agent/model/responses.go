package model

import (
	"context"
	"fmt"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"
	"github.com/openai/openai-go/v3/shared"

	"github.com/fovea-agent/fovea/history"
)

// responsesProtocol speaks OpenAI's Responses API.
type responsesProtocol struct {
	service responses.ResponseService
}

func openAIOptions(base string, t *transport) []option.RequestOption {
	return []option.RequestOption{option.WithBaseURL(base), option.WithHTTPClient(t), option.WithMaxRetries(0)}
}

func (p responsesProtocol) ask(ctx context.Context, r request) (outcome, *failure) {
	params, pictures := responsesParams(r)
	reply, err := p.service.New(ctx, params, append(pictures, option.WithAPIKey(r.key))...)
	if err != nil || reply == nil {
		return outcome{}, callFailure(ctx, err)
	}
	result, failed := readResponse(reply)
	if u := reply.Usage; reply.JSON.Usage.Valid() {
		result.usage = &history.Usage{
			InputTokens: int(u.InputTokens), CachedTokens: int(u.InputTokensDetails.CachedTokens),
			CacheWriteTokens: int(u.InputTokensDetails.CacheWriteTokens), OutputTokens: int(u.OutputTokens),
			ReasoningTokens: int(u.OutputTokensDetails.ReasoningTokens), Dollars: reportedCost(u.RawJSON()),
		}
	}
	return result, failed
}

func responsesParams(r request) (params responses.ResponseNewParams, pictures []option.RequestOption) {
	params = responses.ResponseNewParams{Model: r.model, Store: openai.Bool(false)}
	add := func(role responses.EasyInputMessageRole, blocks ...block) {
		input := &params.Input.OfInputItemList
		var content responses.ResponseInputMessageContentListParam
		for i, b := range blocks {
			if content = append(content, responsesPart(r, b)); b.jpeg != nil {
				path := fmt.Sprintf("input.%d.content.%d.image_url", len(*input), i)
				pictures = append(pictures, option.WithJSONSet(path, b.encoded(dataURLPrefix)))
			}
		}
		*input = append(*input, responses.ResponseInputItemParamOfMessage(content, role))
	}
	if system := r.system(); system.text != "" {
		add(responses.EasyInputMessageRoleDeveloper, system)
	}
	add(responses.EasyInputMessageRoleUser, r.user()...)

	switch r.format {
	case strictFormat, simplerFormat:
		strict := responses.ResponseFormatTextJSONSchemaConfigParam{Name: r.schemaName(), Strict: openai.Bool(true)}
		// The field Schema is a map, which would lose the order of the keys, and replies follow that.
		strict.SetExtraFields(map[string]any{"schema": r.schema()})
		params.Text.Format.OfJSONSchema = &strict
	case jsonFormat:
		params.Text.Format.OfJSONObject = &shared.ResponseFormatJSONObjectParam{}
	case noFormat:
	}
	params.Reasoning.Effort = shared.ReasoningEffort(r.effort)
	if r.summary {
		params.Reasoning.Summary = shared.ReasoningSummaryAuto
	}
	if r.outputCap != "" {
		params.MaxOutputTokens = openai.Int(r.outputLimit())
	}
	if r.cache == openAIMarks {
		params.PromptCacheOptions.Mode = "explicit"
	}
	if r.cool {
		params.Temperature = openai.Float(lowTemperature)
	}
	return params, pictures
}

func responsesPart(r request, b block) responses.ResponseInputContentUnionParam {
	if b.jpeg != nil {
		picture := responses.ResponseInputImageParam{ImageURL: openai.String(dataURLPrefix), Detail: responses.ResponseInputImageDetailHigh}
		if r.original {
			picture.Detail = responses.ResponseInputImageDetailOriginal
		}
		return responses.ResponseInputContentUnionParam{OfInputImage: &picture}
	}
	text := responses.ResponseInputTextParam{Text: b.text}
	if b.marked && r.cache == openAIMarks {
		text.PromptCacheBreakpoint.Mode = "explicit"
	}
	return responses.ResponseInputContentUnionParam{OfInputText: &text}
}

func readResponse(reply *responses.Response) (outcome, *failure) {
	result := outcome{answered: true}
	switch failed := failureInside(reply.RawJSON()); {
	case failed != nil:
		return outcome{}, failed
	case reply.IncompleteDetails.Reason == "content_filter":
		return result, filtered()
	case reply.Status == responses.ResponseStatusIncomplete:
		return result, &failure{kind: CutOff}
	case !reply.JSON.Output.Valid():
		return outcome{}, notAReply()
	case reply.Status != "" && reply.Status != responses.ResponseStatusCompleted:
		return outcome{}, &failure{kind: Unreachable, transient: true, message: "the reply has status " + string(reply.Status)}
	}
	var summaries []string
	for i := range reply.Output {
		item := &reply.Output[i]
		for _, summary := range item.Summary {
			summaries = append(summaries, summary.Text)
		}
		if item.Type != "message" || item.Phase == responses.ResponseOutputMessagePhaseCommentary {
			continue
		}
		if item.Status == "incomplete" {
			return result, &failure{kind: CutOff}
		}
		var text strings.Builder
		for _, part := range item.Content {
			switch part.Type {
			case "refusal":
				return result, &failure{kind: Refused, message: part.Refusal}
			case "output_text":
				text.WriteString(part.Text)
			}
		}
		result.texts = append(result.texts, text.String())
	}
	result.reasoning = strings.Join(summaries, "\n\n")
	return result, nil
}
