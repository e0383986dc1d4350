package model

// The bodies here are those that each server is reported to send.

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
)

var gemini = Config{BaseURL: "https://generativelanguage.googleapis.com", Model: "gemini-3.8-flash"}

func geminiLimit(quota string) modeltest.Reply {
	return raw(http.StatusTooManyRequests, `[{"error":{"code":429,"message":"You exceeded your current quota, please check your plan and billing details.",`+
		`"status":"RESOURCE_EXHAUSTED","details":[{"@type":"type.googleapis.com/google.rpc.QuotaFailure","violations":[{"quotaId":"`+quota+`"}]},`+
		`{"@type":"type.googleapis.com/google.rpc.RetryInfo","retryDelay":"45.8s"}]}}]`)
}

func TestGeminisWaitIsReadFromItsError(t *testing.T) {
	r := newTestClient(t, gemini, inTurn(geminiLimit("GenerateRequestsPerMinutePerProjectPerModel-FreeTier"), answer))
	if r.mustAsk(t); !slices.Equal(r.waits, []time.Duration{45800 * time.Millisecond}) {
		t.Errorf("waited %v", r.waits)
	}
}

func TestGeminisQuotaOfTheDayIsNotWaitedFor(t *testing.T) {
	r := newTestClient(t, gemini, inTurn(geminiLimit("GenerateRequestsPerDayPerProjectPerModel-FreeTier")))
	if _, _ = r.mustFail(t, NoQuota); len(r.waits) > 0 {
		t.Errorf("waited %v", r.waits)
	}
}

func TestARateLimitWithNoTimeIsWaitedOutForOverAMinute(t *testing.T) {
	r := newTestClient(t, gemini, inTurn(raw(http.StatusTooManyRequests, `[{"error":{"code":429,"message":"Resource exhausted. Please try again later."}}]`)))
	_, _ = r.mustFail(t, Unreachable)
	var total time.Duration
	for _, wait := range r.waits {
		total += wait
	}
	if total < 65*time.Second || total > 2*time.Minute {
		t.Errorf("waited %v", r.waits)
	}
}

func TestASchemaThatIsRefusedWithNoReasonIsGivenUpAlone(t *testing.T) {
	for complaint, config := range map[string]Config{
		`[{"error":{"code":400,"message":"Request contains an invalid argument.","status":"INVALID_ARGUMENT"}}]`: gemini,
		`{"error":"Error in iterating prediction stream: ValueError: 'type' must be a string"}`:                  {BaseURL: "http://localhost:1234", Model: "qwen3-vl"},
	} {
		r := newTestClient(t, config, refusing(`"schema":`+testSchema, raw(http.StatusBadRequest, complaint)))
		small := Question{Stable: []string{"Point."}, Schema: json.RawMessage(`{"type":"object"}`)}
		var formats []string
		for _, q := range []Question{small, question, question, small} {
			if _, err := r.Ask(t.Context(), q); err != nil {
				t.Fatal(err)
			}
		}
		for _, request := range r.requests() {
			formats = append(formats, request.SchemaName())
		}
		if want := []string{"answer", "decision", "", "", "answer"}; !slices.Equal(formats, want) || len(r.warnings) != 1 {
			t.Errorf("sent the schemas %q, and told %q", formats, r.warnings)
		}
	}
}

func TestADeploymentThatRefusesMarksWithNoReasonKeepsItsSchema(t *testing.T) {
	r := newTestClient(t, Config{BaseURL: "https://acme.openai.azure.com", Model: "prod"}, refusing("prompt_cache", modeltest.Reply{Status: http.StatusBadRequest}))
	r.mustAsk(t)
	if sent := r.requests(); sent[len(sent)-1].SchemaName() != "decision" || len(r.warnings) != 1 {
		t.Errorf("sent %s, and told %q", sent[len(sent)-1].Body, r.warnings)
	}
}

func TestASchemaThatHasWorkedIsNotBlamed(t *testing.T) {
	r := newTestClient(t, gemini, inTurn(answer, raw(http.StatusBadRequest, "Request contains an invalid argument.")))
	r.mustAsk(t)
	if reply, _ := r.mustFail(t, Rejected); reply.Calls != 1 {
		t.Errorf("%d calls", reply.Calls)
	}
}

func TestATooLargeSchemaGivesWayToTheSimplerOne(t *testing.T) {
	q := question
	q.Simpler = json.RawMessage(`{"type":"object"}`)
	for complaint, config := range map[string]Config{
		`{"type":"error","error":{"type":"invalid_request_error","message":"The compiled grammar is too large, which would cause performance issues."}}`: {
			BaseURL: "https://api.anthropic.com", Model: "claude-sonnet-5",
		},
		`{"error":{"message":"Invalid schema for response_format 'decision': 104 parameters exceeds limit of 100.","param":"text.format.schema"}}`: {
			BaseURL: "https://acme.openai.azure.com", Model: "prod",
		},
	} {
		r := newTestClient(t, config, refusing(testSchema, raw(http.StatusBadRequest, complaint)))
		if reply, err := r.Ask(t.Context(), q); err != nil || reply.Calls != 2 || !bytes.Equal(r.requests()[1].Schema(), q.Simpler) || len(r.warnings) != 1 {
			t.Errorf("%+v, %v, %q", reply, err, r.warnings)
		}
		if reply := newTestClient(t, config, refusing(testSchema, raw(http.StatusBadRequest, complaint))).mustAsk(t); reply.Calls != 2 {
			t.Errorf("%d calls with no simpler schema", reply.Calls)
		}
	}
}

func TestLMStudiosAnswerIsFoundInTheThinking(t *testing.T) {
	thinking := func(thought, finish string) *testClient {
		return newTestClient(t, Config{BaseURL: "http://localhost:1234/v1", Model: "qwen3.5-9b"}, inTurn(raw(http.StatusOK,
			fmt.Sprintf(`{"choices":[{"finish_reason":%q,"message":{"role":"assistant","content":"","reasoning_content":%q,"tool_calls":[]}}]}`, finish, thought))))
	}
	if reply := thinking(testAnswer, "stop").mustAsk(t); reply.Text != testAnswer || reply.Reasoning != "" {
		t.Errorf("got %+v", reply)
	}
	_, _ = thinking("I might say "+testAnswer, "stop").mustFail(t, Empty)
	_, _ = thinking(testAnswer, "length").mustFail(t, CutOff)
}

func TestVLLMIsAskedWithNoCapBeforeItIsTakenToOverflow(t *testing.T) {
	tooLong := func(output, input int) modeltest.Reply {
		return raw(http.StatusBadRequest, fmt.Sprintf(`{"error":{"message":"This model's maximum context length is 8192 tokens. However, you requested %d output tokens `+
			`and your prompt contains at least %d input tokens, for a total of at least 8193 tokens.","type":"BadRequestError","param":"input_tokens","code":400}}`, output, input))
	}
	config := Config{BaseURL: "http://localhost:8000/v1", Model: "Qwen/Qwen3-VL-8B"}
	r := newTestClient(t, config, refusing(`_tokens"`, tooLong(8192, 1)))
	if first, second := r.mustAsk(t), r.mustAsk(t); first.Calls != 2 || second.Calls != 1 {
		t.Errorf("%d calls, then %d", first.Calls, second.Calls)
	}
	if reply, _ := newTestClient(t, config, inTurn(tooLong(8192, 1), tooLong(0, 8193))).mustFail(t, Overflow); reply.Calls != 2 {
		t.Errorf("%d calls", reply.Calls)
	}
}

func TestOpenRouterIsAskedForNoLessThanARouteNeeds(t *testing.T) {
	config := Config{BaseURL: "https://openrouter.ai/api/v1", Model: "openai/gpt-6-luna"}
	noRoute := raw(http.StatusNotFound, `{"error":{"message":"No endpoints found that can handle the requested parameters.","code":404}}`)
	all := []string{`_tokens"`, "reasoning_effort", "prompt_cache", "json_schema"}
	for refused, lost := range map[string]int{`"max_tokens"`: 0, "reasoning_effort": 1, "prompt_cache": 1, `"json_schema"`: 1, `_tokens"`: 3} {
		r := newTestClient(t, config, refusing(refused, noRoute))
		r.mustAsk(t)
		sent := r.requests()
		missing := slices.DeleteFunc(slices.Clone(all), func(field string) bool { return bytes.Contains(sent[len(sent)-1].Body, []byte(field)) })
		if len(missing) != lost || len(r.warnings) != lost || r.mustAsk(t).Calls != 1 {
			t.Errorf("without %s: gave up %q, and told %q", refused, missing, r.warnings)
		}
	}
}

func TestClaudeIsMarkedInItsOwnWayAtOpenRouter(t *testing.T) {
	r := newTestClient(t, Config{BaseURL: "https://openrouter.ai", Model: "anthropic/claude-sonnet-5.5"}, inTurn(answer))
	r.mustAsk(t)
	if body := string(r.requests()[0].Body); strings.Count(body, `"cache_control":{"type":"ephemeral"}`) != 3 || strings.Contains(body, "prompt_cache") {
		t.Errorf("sent %s", body)
	}
}

func TestAnAnswerToWhatOllamaLeftOfARequestIsNotUsed(t *testing.T) {
	q := question
	q.Instructions = strings.Repeat("Do the task. ", 1200)
	for _, c := range []struct {
		context, counted int
		overflows        bool
	}{{4096, 3980, true}, {16384, 5400, false}, {0, 1200, true}, {0, 3980, false}} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/api/ps" {
				fmt.Fprintf(w, `{"models":[{"name":"other:latest","context_length":2048},{"name":"qwen3-vl:latest","context_length":%d}]}`, c.context)
				return
			}
			fmt.Fprintf(w, `{"system_fingerprint":"fp_ollama","choices":[{"message":{"content":%q},"finish_reason":"stop"}],"usage":{"prompt_tokens":%d}}`, testAnswer, c.counted)
		}))
		reply, err := mustNew(t, Config{BaseURL: server.URL + "/v1", Model: "qwen3-vl"}).Ask(t.Context(), q)
		server.Close()
		if told := err != nil && strings.Contains(err.Error(), "OLLAMA_CONTEXT_LENGTH"); told != c.overflows || (reply.Text == "") != c.overflows || reply.Calls != 1 {
			t.Errorf("%+v: got %+v, %v", c, reply, err)
		}
	}
}
