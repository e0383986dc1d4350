package model

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"net/http"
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
		`"prompt_cache_options":{"mode":"explicit"}}` + "\n"
	got := r.requests()[0]
	if string(got.Body) != want || got.Path != "/v1/responses" {
		t.Errorf("sent to %s:\n%s\nwant:\n%s", got.Path, got.Body, want)
	}
	if got.Header.Get("Authorization") != "Bearer "+testKey || got.Header.Get("Content-Type") != "application/json" {
		t.Errorf("headers %v", got.Header)
	}
}

func TestEachProviderIsSentOnlyWhatItAccepts(t *testing.T) {
	const (
		chat      = "/v1/chat/completions"
		plainChat = "max_tokens messages model response_format"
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
		"Azure": {
			Config{BaseURL: "https://acme.openai.azure.com/", Model: "prod"}, "/openai/v1/responses",
			"input max_output_tokens model reasoning store text", false,
		},
		"Anthropic": {
			Config{BaseURL: "https://api.anthropic.com/v1/", Model: "claude-sonnet-5", Effort: "low"}, chat,
			"max_tokens messages model", true,
		},
		"Gemini": {
			Config{BaseURL: "https://generativelanguage.googleapis.com/v1beta/openai/", Model: "gemini-3-flash"},
			"/v1beta/openai/chat/completions", "max_tokens messages model reasoning_effort response_format", true,
		},
		"OpenRouter": {
			Config{BaseURL: "https://openrouter.ai/api/v1", Model: "openai/gpt-6-luna"}, "/api/v1/chat/completions",
			"max_tokens messages model provider reasoning_effort response_format", true,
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
			apispec.Check(t, sent)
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
	for _, api := range bothAPIs {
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
	for _, name := range []string{"OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_BASE_URL"} {
		t.Setenv(name, "ambient")
	}
	r := newTestClient(t, Config{}, inTurn(answer))
	if _, err := mustNew(t, Config{BaseURL: r.server.URL}).Ask(t.Context(), question); err != nil {
		t.Fatal(err)
	}
	for name, values := range r.requests()[0].Header {
		if name == "Authorization" || strings.Contains(values[0], "ambient") {
			t.Errorf("sent %s: %s", name, values)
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

func BenchmarkEncode400KB(b *testing.B) {
	q := question
	q.Instructions = strings.Repeat("A line of the instructions.\n", 300)
	q.Tail = []Part{{Picture: &overlay.Picture{JPEG: make([]byte, 100_000)}}, {Picture: &overlay.Picture{JPEG: make([]byte, 300_000)}}}
	d := mustNew(b, Config{Key: testKey}).dialect
	for b.Loop() {
		if _, err := encode(DefaultModel, d, q); err != nil {
			b.Fatal(err)
		}
	}
}
