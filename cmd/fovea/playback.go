package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/overlay"
)

// playback is a model's endpoint that answers each request with the next line of decisions, and
// refuses after the last.
func playback(decisions string) http.HandlerFunc {
	lines := slices.Collect(strings.Lines(decisions))
	var asked atomic.Int64
	return func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // A reply before the request's end may cut the connection.
		field, text := "refusal", "the recording has no more decisions"
		if next := int(asked.Add(1)) - 1; next < len(lines) {
			field, text = "content", lines[next]
		}
		quoted, _ := json.Marshal(text) // A string always marshals.
		// An empty usage says that nothing was spent. A missing one would be estimated.
		_, _ = fmt.Fprintf(w, `{"choices":[{"finish_reason":"stop","message":{%q:%s}}],"usage":{}}`, field, quoted)
	}
}

// playbackConfig keeps only those settings that cannot move a recorded click off its target.
func playbackConfig(user agent.Config, baseURL string) agent.Config {
	return agent.Config{
		Model:    model.Config{Model: "recorded", BaseURL: baseURL, API: "chat"},
		Coords:   overlay.Pixels,
		Browser:  browser.Options{Chrome: user.Browser.Chrome, Headless: user.Browser.Headless},
		Out:      user.Out,
		MaxSteps: user.MaxSteps,
		Timeout:  user.Timeout,
	}
}
