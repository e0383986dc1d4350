package model

import (
	"strings"
	"testing"
)

func TestABadSettingIsNamedWithoutShowingASecret(t *testing.T) {
	for _, c := range []struct {
		config Config
		says   string
	}{
		{Config{}, "set OPENAI_API_KEY"},
		{Config{BaseURL: "https://acme.openai.azure.com", KeySetting: "AZURE_OPENAI_API_KEY"}, "set AZURE_OPENAI_API_KEY"},
		{Config{Key: "hunter2\nmore"}, "copy the key again"},
		{Config{API: "grpc"}, "--api"},
		{Config{Effort: "huge"}, "--effort"},
		{Config{Timeout: -1}, "--model-timeout"},
		{Config{BaseURL: "localhost:11434"}, "--base-url is not an http"},
		{Config{BaseURL: "https://me:hunter2@example.com/v1"}, "holds a login"},
		{Config{BaseURL: "https://example.com/v1?key=hunter2"}, "a query"},
		{Config{BaseURL: "https://example.com/v1/chat/completions"}, "leave that part out"},
		{Config{BaseURL: "http://api.openai.com/v1", Key: "hunter2"}, "use https"},
	} {
		if _, err := New(c.config); err == nil || !strings.Contains(err.Error(), c.says) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%+v: got %v, want %q", c.config, err, c.says)
		}
	}
}

func TestOnlyHostedProvidersNeedAKey(t *testing.T) {
	for _, base := range []string{
		"http://localhost:11434/v1", "http://127.0.0.1:5555/v1", "https://notopenrouter.ai/v1",
		"https://bedrock-runtime.s3-us-west-2.amazonaws.com", "https://bedrock-runtime.us-x.s3.us-east-1.amazonaws.com",
	} {
		if _, err := New(Config{BaseURL: base}); err != nil {
			t.Errorf("%s: %v", base, err)
		}
	}
}
