package model

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// ollamaRoom is the part of Ollama's context that a request must leave free. Ollama drops whole
// parts until the rest fits, so a request that lost one ends within a picture of the limit.
const ollamaRoom = 2048

// droppedByOllama returns an overflow if Ollama may have answered only the end of a request. It
// gives no sign of that, and the task is the first part to go.
func (c *Client) droppedByOllama(ctx context.Context, r request, counted int) *failure {
	length := c.ollamaContext(ctx, r.key)
	if length > 0 && counted+ollamaRoom > length {
		return &failure{kind: Overflow, fromOllama: true, message: fmt.Sprintf("Ollama's context is %d tokens, and it drops what does not fit", length)}
	}
	textBytes := len(r.system().text)
	for _, b := range r.user() {
		textBytes += len(b.text)
	}
	// No tokenizer gets near this many bytes into a token.
	if length == 0 && counted > 0 && counted < textBytes/(2*bytesPerToken) {
		return &failure{kind: Overflow, fromOllama: true, message: fmt.Sprintf("Ollama read only %d tokens of it", counted)}
	}
	return nil
}

// ollamaContext returns the context length with which the model is loaded, or 0 if the server does
// not tell. It is asked each time, since another program's request may load the model anew.
func (c *Client) ollamaContext(ctx context.Context, key string) int {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(c.config.BaseURL, "/v1")+"/api/ps", nil)
	if err != nil {
		return 0
	}
	if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	response, err := c.transport.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body) // The transport has it in memory.
	for _, loaded := range gjson.GetBytes(body, "models").Array() {
		if name := loaded.Get("name").Str; strings.EqualFold(name, c.config.Model) || strings.EqualFold(name, c.config.Model+":latest") {
			return int(loaded.Get("context_length").Int())
		}
	}
	return 0
}
