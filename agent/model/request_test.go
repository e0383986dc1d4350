package model

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/model/apispec"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/overlay"
)

func TestTheDefaultRequestMarksEveryStablePartAndKeepsKeyOrder(t *testing.T) {
	r := newTestClient(t, Config{}, inTurn(answer))
	r.mustAsk(t)
	const mark = `"prompt_cache_breakpoint":{"mode":"explicit"}`
	want := `{"model":"gpt-6.1-terra","input":[` +
		`{"role":"developer","content":[{"type":"input_text","text":"Do the task.",` + mark + `}]},` +
		`{"role":"user","content":[{"type":"input_text","text":"Task: buy a mug",` + mark + `},` +
		`{"type":"input_text","text":"Turn 1: clicked",` + mark + `},{"type":"input_text","text":"Now:"},` +
		`{"type":"input_image","image_url":"data:image/jpeg;base64,anBlZw==","detail":"original"}]}],` +
		`"text":{"format":{"type":"json_schema","name":"decision","strict":true,"schema":` + testSchema + `}},` +
		`"reasoning":{"effort":"low","summary":"auto"},"max_output_tokens":8192,"store":false,` +
		`"prompt_cache_options":{"mode":"explicit"}}`
	got := r.requests()[0]
	if !sameBody(got.Body, want) || got.Path != "/v1/responses" {
		t.Errorf("sent to %s:\n%s\nwant:\n%s", got.Path, got.Body, want)
	}
	if got.Header.Get("Authorization") != "Bearer "+testKey || got.Header.Get("Content-Type") != "application/json" {
		t.Errorf("headers %v", got.Header)
	}
}

// sameBody ignores the order of keys, but for the schema's.
func sameBody(got []byte, want string) bool {
	var a, b any
	return json.Unmarshal(got, &a) == nil && json.Unmarshal([]byte(want), &b) == nil && reflect.DeepEqual(a, b) && bytes.Contains(got, []byte(testSchema))
}

func TestClaudeIsSentMarksAnEffortAndTheSchema(t *testing.T) {
	r := newTestClient(t, Config{BaseURL: "https://api.anthropic.com/v1", Model: "claude-sonnet-5-5"}, inTurn(answer))
	q := question
	q.Stable = []string{"Task", "Turn 1", "Turn 2", "Turn 3"}
	if _, err := r.Ask(t.Context(), q); err != nil {
		t.Fatal(err)
	}
	const mark = `"cache_control":{"type":"ephemeral"}`
	want := `{"model":"claude-sonnet-5-5","max_tokens":8192,"system":[{"type":"text","text":"Do the task.",` + mark + `}],` +
		`"messages":[{"role":"user","content":[{"type":"text","text":"Task",` + mark + `},{"type":"text","text":"Turn 1"},` +
		`{"type":"text","text":"Turn 2"},{"type":"text","text":"Turn 3",` + mark + `},{"type":"text","text":"Now:"},` +
		`{"type":"image","source":{"type":"base64","media_type":"image/jpeg","data":"anBlZw=="}}]}],` +
		`"output_config":{"effort":"low","format":{"type":"json_schema","schema":` + testSchema + `}}}`
	got := r.requests()[0]
	if !sameBody(got.Body, want) || got.Path != "/v1/messages" {
		t.Errorf("sent to %s:\n%s\nwant:\n%s", got.Path, got.Body, want)
	}
	if h := got.Header; h.Get("X-Api-Key") != testKey || h.Get("Authorization") != "" || h.Get("Anthropic-Version") != "2023-06-01" {
		t.Errorf("headers %v", h)
	}
}

func TestEachProviderIsSentOnlyWhatItAccepts(t *testing.T) {
	const (
		chat      = "/v1/chat/completions"
		plainChat = "max_tokens messages model response_format temperature"
		claude    = "max_tokens messages model output_config system"
		recent    = "input max_output_tokens model prompt_cache_options reasoning store text"
	)
	for name, c := range map[string]struct {
		config       Config
		path, fields string
		prompted     bool
	}{
		"OpenAI": {
			Config{BaseURL: DefaultBaseURL}, "/v1/responses",
			"input max_output_tokens model prompt_cache_options reasoning store text", false,
		},
		"OpenAI by Chat": {
			Config{BaseURL: DefaultBaseURL, API: chatAPI}, chat,
			"max_completion_tokens messages model prompt_cache_options reasoning_effort response_format", false,
		},
		"an older OpenAI model": {
			Config{BaseURL: DefaultBaseURL, Model: "gpt-4o"}, "/v1/responses", "input max_output_tokens model store text", false,
		},
		"an Azure deployment": {Config{BaseURL: "https://acme.openai.azure.com/", Model: "prod"}, "/openai/v1/responses", recent, false},
		"an Azure deployment of an older model": {
			Config{BaseURL: "https://acme.openai.azure.com/", Model: "prod", RealModel: "gpt-4.1"}, "/openai/v1/responses",
			"input max_output_tokens model store text", false,
		},
		"Claude on Azure": {
			Config{BaseURL: "https://acme.services.ai.azure.com", Model: "prod", RealModel: "claude-sonnet-5"}, "/anthropic/v1/messages", claude, false,
		},
		"Anthropic": {Config{BaseURL: "https://api.anthropic.com", Model: "claude-sonnet-5", Effort: "max"}, "/v1/messages", claude, false},
		"Anthropic by Chat": {
			Config{BaseURL: "https://api.anthropic.com/v1/", Model: "claude-sonnet-5", API: chatAPI}, chat, "max_tokens messages model", true,
		},
		"Claude on Bedrock": {
			Config{BaseURL: "https://bedrock-runtime.us-east-1.amazonaws.com", Model: "us.anthropic.claude-sonnet-5-5"},
			"/anthropic/v1/messages", claude, false,
		},
		"OpenAI on Bedrock": {
			Config{BaseURL: "https://bedrock-mantle.us-east-1.api.aws/openai/v1", Model: "openai.gpt-6.1-terra"}, "/openai/v1/responses", recent, false,
		},
		"Vertex": {
			Config{BaseURL: "https://us-east5-aiplatform.googleapis.com/v1/projects/p/locations/us-east5/endpoints/openapi", Model: "google/gemini-3.8-flash"},
			"/v1/projects/p/locations/us-east5/endpoints/openapi/chat/completions", "max_tokens messages model reasoning_effort response_format", true,
		},
		"Messages at an unknown endpoint": {Config{API: messagesAPI, Model: "claude-sonnet-5"}, "/v1/messages", claude, true},
		"Gemini": {
			Config{BaseURL: "https://generativelanguage.googleapis.com/v1beta/openai/", Model: "gemini-3-flash"},
			"/v1beta/openai/chat/completions", "max_tokens messages model reasoning_effort response_format", true,
		},
		"OpenRouter": {
			Config{BaseURL: "https://openrouter.ai/api/v1", Model: "openai/gpt-6-luna"}, "/api/v1/chat/completions",
			"max_tokens messages model prompt_cache_options provider reasoning_effort response_format", true,
		},
		"Ollama":              {Config{BaseURL: "http://localhost:11434", Model: "qwen3-vl:8b"}, chat, plainChat, true},
		"vLLM":                {Config{BaseURL: "http://localhost:8000/v1", Model: "Qwen/Qwen3-VL-8B"}, chat, plainChat, true},
		"an unknown endpoint": {Config{Model: "mystery"}, chat, plainChat, true},
		"a proxy on a local server's port": {
			Config{BaseURL: "http://localhost:8080/v1"}, "/v1/responses",
			"input max_output_tokens model prompt_cache_options reasoning store text", false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newTestClient(t, c.config, inTurn(answer))
			r.mustAsk(t)
			sent := r.requests()[0]
			var body map[string]json.RawMessage
			if err := json.Unmarshal(sent.Body, &body); err != nil {
				t.Fatal(err)
			}
			if fields := strings.Join(slices.Sorted(maps.Keys(body)), " "); sent.Path != c.path || fields != c.fields {
				t.Errorf("sent %s to %s", fields, sent.Path)
			}
			if _, cached := body["prompt_cache_options"]; cached != bytes.Contains(sent.Body, []byte("prompt_cache_breakpoint")) {
				t.Errorf("cache option and marks disagree: %s", sent.Body)
			}
			if strings.Contains(sent.Instructions(), testSchema) != c.prompted {
				t.Errorf("instructions %q", sent.Instructions())
			}
			// OpenRouter's own field is the only one that OpenAI does not describe.
			sent.Body = bytes.Replace(sent.Body, []byte(`,"provider":{"require_parameters":true}`), nil, 1)
			if !sent.Messages {
				apispec.Check(t, sent)
			}
		})
	}
}

func TestTheAPIDescriptionRejectsAWrongRequest(t *testing.T) {
	r := newTestClient(t, Config{}, inTurn(answer))
	r.mustAsk(t)
	apispec.Check(t, r.requests()[0])
	for right, wrong := range map[string]string{`"store"`: `"keep"`, `"input_image"`: `"image"`, `"low"`: `"some"`, `"explicit"`: `"on"`} {
		sent := r.requests()[0]
		sent.Body = bytes.Replace(sent.Body, []byte(right), []byte(wrong), 1)
		if apispec.Validate(sent) == nil {
			t.Errorf("%s passed for %s", wrong, right)
		}
	}
}

func TestTextsAndPicturesArriveIntact(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	q := Question{Stable: []string{`"url":"data:image/jpeg;base64,"`, "<é>\x00\n\\"}}
	var pictures [][]byte
	for _, size := range []int{1, 2, 3, 13, 100_000} {
		jpeg := make([]byte, size)
		_, _ = random.Read(jpeg)
		pictures, q.Tail = append(pictures, jpeg), append(q.Tail, Part{Picture: &overlay.Picture{JPEG: jpeg}})
	}
	for _, api := range allAPIs {
		r := newTestClient(t, Config{API: api}, inTurn(answer))
		if _, err := r.Ask(t.Context(), q); err != nil {
			t.Fatal(err)
		}
		sent := r.requests()[0]
		if !slices.Equal(sent.Texts(), q.Stable) || !slices.EqualFunc(sent.Pictures(), pictures, bytes.Equal) {
			t.Errorf("%s changed the question: %q", api, sent.Texts())
		}
	}
}

func TestNothingComesFromTheEnvironment(t *testing.T) {
	for _, name := range []string{
		"OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_BASE_URL",
		"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL", "ANTHROPIC_WORKSPACE_ID", "AWS_BEARER_TOKEN_BEDROCK",
	} {
		t.Setenv(name, "ambient")
	}
	t.Setenv("OPENAI_CUSTOM_HEADERS", "X-Own: ambient")
	t.Setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Own: ambient")
	for _, api := range allAPIs {
		r := newTestClient(t, Config{}, inTurn(answer))
		if _, err := mustNew(t, Config{BaseURL: r.server.URL, API: api}).Ask(t.Context(), question); err != nil {
			t.Fatal(err)
		}
		for name, values := range r.requests()[0].Header {
			if name == "Authorization" || name == "X-Api-Key" || strings.Contains(values[0], "ambient") {
				t.Errorf("%s sent %s: %s", api, name, values)
			}
		}
	}
}

func TestARedirectIsReportedAndNotFollowed(t *testing.T) {
	moved := modeltest.Reply{Status: http.StatusTemporaryRedirect, Header: http.Header{"Location": {"/v2/responses"}}}
	r := newTestClient(t, Config{}, inTurn(moved, answer))
	_, failed := r.mustFail(t, Unreachable)
	if len(r.requests()) != 1 || !strings.Contains(failed.Cause, "/v2/responses") {
		t.Errorf("%d requests, then %v", len(r.requests()), failed)
	}
}

func BenchmarkAsk400KB(b *testing.B) {
	q := question
	q.Instructions = strings.Repeat("A line of the instructions.\n", 300)
	q.Tail = []Part{{Picture: &overlay.Picture{JPEG: make([]byte, 100_000)}}, {Picture: &overlay.Picture{JPEG: make([]byte, 300_000)}}}
	server := modeltest.Serve(inTurn(answer))
	defer server.Close()
	for _, api := range allAPIs {
		client := mustNew(b, Config{BaseURL: server.URL, API: api})
		b.Run(api, func(b *testing.B) {
			for b.Loop() {
				if _, err := client.Ask(b.Context(), q); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
