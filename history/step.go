// Package history keeps a run's steps, already redacted: the window that the model is
// shown, and the run folder.
package history

import (
	"encoding/json"
	"image"
	"time"
)

// Status names how a run ended.
type Status string

// The endings of a run. Running stands in the folder of a run that is live or was killed.
const (
	Running    Status = "running"
	Success    Status = "success"
	Failed     Status = "failed"
	Unverified Status = "unverified"
	Stopped    Status = "stopped"
	NeedsInput Status = "needs_input"
	Errored    Status = "error"
)

// Usage counts tokens and dollars. Cached and written tokens are part of InputTokens, and
// reasoning tokens are part of OutputTokens.
type Usage struct {
	InputTokens      int `json:"input_tokens"`
	CachedTokens     int `json:"cached_tokens"`
	CacheWriteTokens int `json:"cache_write_tokens"`
	OutputTokens     int `json:"output_tokens"`
	ReasoningTokens  int `json:"reasoning_tokens"`
	// Dollars is nil when a price is unknown.
	Dollars *float64 `json:"cost_usd"`
}

// Result is how a run ended, and what the --json flag prints.
type Result struct {
	Status     Status          `json:"status"`
	Reason     string          `json:"reason"`
	Answer     string          `json:"answer"`
	Data       json.RawMessage `json:"data"`
	Collected  []string        `json:"collected"`
	Downloads  []string        `json:"downloads"`
	Steps      int             `json:"steps"`
	ModelCalls int             `json:"model_calls"`
	Usage      Usage           `json:"usage"`
	Seconds    float64         `json:"seconds"`
	RunDir     string          `json:"run_dir"`
}

// Run is the content of run.json.
type Run struct {
	Format  int       `json:"format"`
	Task    string    `json:"task"`
	URL     string    `json:"url"`
	Model   string    `json:"model"`
	Started time.Time `json:"started"`
	Result
}

// Step is one turn, and one line of steps.jsonl.
type Step struct {
	Number  int       `json:"step"`
	Started time.Time `json:"started"`
	Model   string    `json:"model"`
	// URL and Title are those of the page that the model looked at.
	URL   string `json:"url"`
	Title string `json:"title"`
	// Before is the frame that the model looked at, and After the frame once its actions had
	// settled. Both are paths inside the run folder, as are the Crops shown with After.
	Before string   `json:"before"`
	After  string   `json:"after"`
	Crops  []string `json:"crops,omitempty"`

	Previous  string   `json:"previous"`
	Rationale string   `json:"rationale"`
	Reasoning string   `json:"reasoning,omitempty"`
	Plan      []string `json:"plan,omitempty"`
	Notes     string   `json:"notes,omitempty"`
	Acts      []Act    `json:"actions"`
	// Notices are what the model is told in the next request.
	Notices   []string `json:"notices,omitempty"`
	Collected []Item   `json:"collected,omitempty"`

	ModelMillis  float64 `json:"model_ms"`
	ActionMillis float64 `json:"action_ms"`
	ModelCalls   int     `json:"model_calls"`
	Usage        Usage   `json:"usage"`
}

// Outcome is what became of one action.
type Outcome string

// An action is Skipped when an earlier one of its turn was Refused.
const (
	Performed Outcome = "done"
	Refused   Outcome = "failed"
	Skipped   Outcome = "skipped"
)

// Act is one action of a step.
type Act struct {
	// Action is the action's JSON, in screen pixels.
	Action json.RawMessage `json:"action"`
	// Text is the action in a few words, in the model's own coordinates.
	Text    string  `json:"text"`
	Outcome Outcome `json:"outcome"`
	Error   string  `json:"error,omitempty"`
	// Path is where the pointer went: one point for a click, two for a drag or a scroll.
	Path []image.Point `json:"path,omitempty"`
	// Boxes are the regions that the action names, such as the evidence of done.
	Boxes []image.Rectangle `json:"boxes,omitempty"`
}

// Item is one collected value and the address of the page that it came from.
type Item struct {
	Text string `json:"text"`
	URL  string `json:"url"`
}
