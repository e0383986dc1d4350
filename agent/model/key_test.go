package model

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
)

func TestAnExpiredKeyIsFetchedAnewOnceForAllWorkers(t *testing.T) {
	var fetched, valid atomic.Int32
	valid.Store(1)
	config := Config{FetchKey: func(context.Context) (string, error) { return fmt.Sprintf("token-%d\n", fetched.Add(1)), nil }}
	r := newTestClient(t, config, func(request modeltest.Request) modeltest.Reply {
		if given := request.Header.Get("Authorization"); given != fmt.Sprint("Bearer token-", valid.Load()) {
			return raw(http.StatusUnauthorized, `[{"error":{"code":401,"message":"Invalid credentials: `+given+`","status":"UNAUTHENTICATED"}}]`)
		}
		return answer
	})
	r.mustAsk(t)
	valid.Store(2)
	var workers sync.WaitGroup
	for range 4 {
		workers.Go(func() {
			if _, err := r.Ask(t.Context(), question); err != nil {
				t.Error(err)
			}
		})
	}
	if workers.Wait(); fetched.Load() != 2 {
		t.Errorf("fetched %d keys", fetched.Load())
	}
	valid.Store(0)
	if reply, failed := r.mustFail(t, BadKey); reply.Calls != 2 || strings.Contains(failed.Error(), "token-") {
		t.Errorf("%v after %d calls", failed, reply.Calls)
	}
}

func TestAKeyThatCannotBeFetchedIsNamedAndNothingIsSent(t *testing.T) {
	for says, fetch := range map[string]func(context.Context) (string, error){
		"not signed in": func(context.Context) (string, error) { return "", errors.New("not signed in") },
		"nothing":       func(context.Context) (string, error) { return "\n", nil },
		"one line":      func(context.Context) (string, error) { return "Hello\nhunter2", nil },
		"did not end":   func(ctx context.Context) (string, error) { <-ctx.Done(); return "", ctx.Err() },
	} {
		r := newTestClient(t, Config{FetchKey: fetch, Timeout: 100 * time.Millisecond}, inTurn(answer))
		if reply, failed := r.mustFail(t, BadKey); reply.Calls != 0 || !strings.Contains(failed.Cause, says) || strings.Contains(failed.Cause, "hunter2") {
			t.Errorf("%v after %d calls", failed, reply.Calls)
		}
	}
}

func TestOpenAIsKeyIsKeptFromOtherProviders(t *testing.T) {
	const own = "sk-proj-abc"
	for _, c := range []struct {
		base, model, key string
		foreign          bool
	}{
		{"", "", own, false},
		{"https://api.openai.com/v1", "", own, false},
		{"https://proxy.example/v1", "alias", own, false},
		{"https://proxy.example/v1", "claude-sonnet-5", own, true},
		{"http://localhost:11434/v1", "qwen3-vl", own, true},
		{"https://proxy.example/v1", "claude-sonnet-5", "sk-1234", false},
		{"https://API.anthropic.com/v1", "claude-sonnet-5", "sk-legacy", true},
		{"https://api.anthropic.com/v1", "claude-sonnet-5", "sk-ant-abc", false},
		{"https://openrouter.ai/api/v1", "openai/gpt-6-luna", own, true},
		{"https://openrouter.ai/api/v1", "openai/gpt-6-luna", "sk-or-v1-abc", false},
		{"https://acme.openai.azure.com", "prod", own, true},
		{"https://generativelanguage.googleapis.com", "gemini-3.8-flash", "AIzaabc", false},
	} {
		if got := (Config{BaseURL: c.base, Model: c.model}).IsForeignKey(c.key); got != c.foreign {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
