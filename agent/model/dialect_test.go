package model

import (
	"bytes"
	"net/http"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/model/apispec"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
)

func TestARefusedFeatureIsDroppedOnceAndForAll(t *testing.T) {
	local := Config{Model: "llava", Effort: "low"}
	for name, c := range map[string]struct {
		config Config
		// The endpoint complains while it is sent refused, and must still be sent kept.
		refused, complaint, kept string
		calls                    int
	}{
		"summary": {
			Config{}, `"summary"`, `{"message":"Your organization must be verified.","param":"reasoning.summary"}`, `"effort":"low"`, 2,
		},
		"effort":   {Config{}, `"effort"`, `{"message":"Unsupported parameter.","param":"reasoning.effort"}`, `"strict":true`, 2},
		"thinking": {local, `"reasoning_effort"`, `"\"llava\" does not support thinking"`, `"strict":true`, 2},
		"detail":   {Config{}, `"original"`, `{"message":"Invalid value.","param":"input[1].content[3].detail"}`, `"detail":"high"`, 2},
		"cache":    {Config{}, `prompt_cache`, `{"message":"Unknown parameter: 'prompt_cache_options'."}`, `"store":false`, 2},
		"strict":   {local, `"json_schema"`, `{"message":"response_format json_schema is not supported"}`, `"json_object"`, 2},
		"any format": {
			Config{}, `"format"`, `{"message":"Not supported.","param":"text.format"}`, `must match this JSON schema`, 3,
		},
		"old name of the cap": {local, `"max_tokens"`, `{"message":"'max_tokens' is not supported."}`, `"max_completion_tokens"`, 2},
		"new name of the cap": {
			Config{API: chatAPI}, `"max_completion_tokens"`, `{"message":"Unknown name max_completion_tokens"}`, `"max_tokens"`, 2,
		},
		"size of the cap": {
			local, `_tokens"`,
			`{"message":"'max_tokens' or 'max_completion_tokens' is too large: 8192. This model's maximum context length is 8192"}`,
			`"strict":true`, 2,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newTestClient(t, c.config, func(request modeltest.Request) modeltest.Reply {
				if bytes.Contains(request.Body, []byte(c.refused)) {
					return raw(http.StatusBadRequest, `{"error":`+c.complaint+`}`)
				}
				return answer
			})
			if first, second := r.mustAsk(t), r.mustAsk(t); first.Calls != c.calls || second.Calls != 1 || len(r.waits) > 0 {
				t.Errorf("%d calls, then %d, with waits %v", first.Calls, second.Calls, r.waits)
			}
			if last := r.requests()[c.calls].Body; !bytes.Contains(last, []byte(c.kept)) {
				t.Errorf("no %s in %s", c.kept, last)
			}
			if renamed := strings.Contains(name, "name of"); renamed == (len(r.warnings) == 1) || len(r.warnings) > 1 {
				t.Errorf("told %q", r.warnings)
			}
			for _, request := range r.requests() {
				apispec.Check(t, request)
			}
		})
	}
}

func TestConcessionsThatDoNotHelpAreForgotten(t *testing.T) {
	isRefusing := true
	r := newTestClient(t, Config{}, func(request modeltest.Request) modeltest.Reply {
		if isRefusing {
			return raw(http.StatusBadRequest, "cannot take "+string(request.Body))
		}
		return answer
	})
	if reply, _ := r.mustFail(t, Rejected); reply.Calls < 2 {
		t.Fatal("nothing was conceded")
	}
	r.seenMu.Lock()
	isRefusing = false
	r.seenMu.Unlock()
	r.mustAsk(t)
	if sent := r.requests(); len(r.warnings) > 0 || !bytes.Equal(sent[0].Body, sent[len(sent)-1].Body) {
		t.Errorf("after %d requests, sent %s", len(sent), sent[len(sent)-1].Body)
	}
}

func TestARefusedEffortBecomesTheNearestAndIsToldOnce(t *testing.T) {
	for _, c := range []struct{ api, effort, nearest, complaint string }{
		{responsesAPI, "none", "low", `{"error":{"message":"Unsupported value: 'none' is not supported with this model.","param":"reasoning.effort"}}`},
		{messagesAPI, "xhigh", "high", `{"type":"error","error":{"type":"invalid_request_error","message":"This model does not support effort level 'xhigh'."}}`},
	} {
		r := newTestClient(t, Config{API: c.api, Effort: c.effort}, refusing(`"`+c.effort+`"`, raw(http.StatusBadRequest, c.complaint)))
		r.mustAsk(t)
		r.mustAsk(t)
		if sent := r.requests(); len(sent) != 3 || !bytes.Contains(sent[2].Body, []byte(`"effort":"`+c.nearest+`"`)) {
			t.Errorf("after %d requests, sent %s", len(sent), sent[len(sent)-1].Body)
		}
		if len(r.warnings) != 1 || !strings.HasSuffix(r.warnings[0], "no --effort "+c.effort+", so it is asked for "+c.nearest) {
			t.Errorf("told %q", r.warnings)
		}
	}
}

func TestAnUnknownEndpointSwitchesAPIOnce(t *testing.T) {
	for model, servesChat := range map[string]bool{DefaultModel: true, "mystery": false} {
		r := newTestClient(t, Config{Model: model}, func(request modeltest.Request) modeltest.Reply {
			if request.Chat != servesChat {
				return raw(http.StatusNotFound, "404 page not found")
			}
			return answer
		})
		if first, second := r.mustAsk(t), r.mustAsk(t); first.Calls != 2 || second.Calls != 1 {
			t.Errorf("%s: %d calls, then %d", model, first.Calls, second.Calls)
		}
	}
}

func TestAMissingRouteNamesTheSettings(t *testing.T) {
	for api, calls := range map[string]int{"": 2, chatAPI: 1} {
		r := newTestClient(t, Config{API: api}, inTurn(modeltest.Reply{Status: http.StatusMethodNotAllowed}))
		if reply, failed := r.mustFail(t, Rejected); reply.Calls != calls || !strings.Contains(failed.Cure, "--base-url") {
			t.Errorf("api %q: %v after %d calls", api, failed, reply.Calls)
		}
	}
}
