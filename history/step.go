// Package history keeps a run's steps, already redacted: the window that the model is
// shown, and the run folder.
package history

import (
	"encoding/json"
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

// Result is how a run ended, and what the --json flag prints.
type Result struct {
	Status     Status          `json:"status"`
	Reason     string          `json:"reason"`
	Answer     string          `json:"answer"`
	Data       json.RawMessage `json:"data"`
	Collected  Strings         `json:"collected"`
	Downloads  Strings         `json:"downloads"`
	Steps      int             `json:"steps"`
	ModelCalls int             `json:"model_calls"`
	Usage      Usage           `json:"usage"`
	Seconds    float64         `json:"seconds"`
	RunDir     string          `json:"run_dir"`
	// Values are the texts that were read from the screen, by name.
	Values map[string]string `json:"values,omitempty"`
}

// Strings is a list whose JSON is [] when it is empty, never null.
type Strings []string

// MarshalJSON implements json.Marshaler.
func (s Strings) MarshalJSON() ([]byte, error) {
	return json.Marshal(append([]string{}, s...))
}

// Run is the content of run.json.
type Run struct {
	Format  int       `json:"format"`
	Task    string    `json:"task"`
	URL     string    `json:"url"`
	Model   string    `json:"model"`
	Started time.Time `json:"started"`
	Setup   Setup     `json:"setup,omitzero"`
	Result
	End End `json:"end,omitzero"`
}

// End is what a run came to after its last step.
type End struct {
	// Screen is the last frame, a path inside the run folder, unless an action has outdated it.
	Screen string `json:"screen,omitempty"`
	// Handover is why a recording gave way, in words for people, if no step followed.
	Handover string `json:"handover,omitempty"`
}

// Setup is what a run must be given again to be repeated.
type Setup struct {
	Width  int      `json:"width"`
	Height int      `json:"height"`
	Zoom   float64  `json:"zoom,omitempty"`
	Device string   `json:"device,omitempty"`
	Locale string   `json:"locale,omitempty"`
	Allow  []string `json:"allow,omitempty"`
	// Secrets are names, never values.
	Secrets     []string  `json:"secrets,omitempty"`
	Geolocation *Position `json:"geolocation,omitempty"`
}

// Position is a place on earth, in degrees.
type Position struct {
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
}

// Replayed is the Model of a step that a recording decided.
const Replayed = "replay"

// ByHand is the Model of a step that a person did.
const ByHand = "person"

// Repeated is the Model of a step that does for another item what the model has just done.
const Repeated = "repeat"

// Caller and Client are the Models of steps that a shell's and an MCP client's agent decided. Unlike
// a model, such an agent remembers every screen.
const (
	Caller = "caller"
	Client = "client"
)

// Step is one turn, and one line of steps.jsonl.
type Step struct {
	Number  int       `json:"step"`
	Started time.Time `json:"started"`
	// Task is the task or the check that the step belongs to, unless that is the run's own.
	Task  string `json:"task,omitempty"`
	Model string `json:"model"`
	// URL and Title are those of the page that the model looked at.
	URL   string `json:"url"`
	Title string `json:"title"`
	// Tab is that page's number among the Tabs that were open.
	Tab  int `json:"tab,omitempty"`
	Tabs int `json:"tabs,omitempty"`
	// Before is the frame that the model looked at, and After the frame once its actions had
	// settled. Both are paths inside the run folder, as are the Crops shown with After.
	Before string   `json:"before"`
	After  string   `json:"after"`
	Crops  []string `json:"crops,omitempty"`
	// Zooms is how many of the Crops were asked for. Format 1 leaves it out, and has one for each zoom.
	Zooms int `json:"zooms,omitempty"`

	// Handover is why a recording gave way just before this step, in words for people.
	Handover string `json:"handover,omitempty"`
	// Touched means that a person did or said something before this step's actions that no step holds.
	Touched bool `json:"touched,omitempty"`

	Previous  string   `json:"previous"`
	Rationale string   `json:"rationale"`
	Reasoning string   `json:"reasoning,omitempty"`
	Plan      []string `json:"plan,omitempty"`
	Notes     string   `json:"notes,omitempty"`
	Acts      []Act    `json:"actions"`
	// Notices are what the model is told in the next request.
	Notices []string `json:"notices,omitempty"`
	// Remarks tell people of the same events.
	Remarks   []Remark `json:"remarks,omitempty"`
	Collected []Item   `json:"collected,omitempty"`

	// Problems are the faults that pages showed since the step before.
	Problems []Problem `json:"problems,omitempty"`

	ModelMillis  float64 `json:"model_ms"`
	ActionMillis float64 `json:"action_ms"`
	ModelCalls   int     `json:"model_calls"`
	Usage        Usage   `json:"usage"`
}

// IsCheck reports whether the step is a verdict on a statement, its Task. Its Rationale is what was observed.
func (s Step) IsCheck() bool { return len(s.Acts) == 1 && s.Acts[0].IsCheck() }

// IsReplayed reports whether the step was played from a recording, or from the model's first pass.
func (s Step) IsReplayed() bool { return s.Model == Replayed || s.Model == Repeated }

// Problem is a fault of a page that no picture need show.
type Problem struct {
	// Kind is "exception", "console" or "request".
	Kind string `json:"kind"`
	// Text is the message, or the status or error of a request.
	Text string `json:"text"`
	// URL is the address that was requested, or that of the script.
	URL string `json:"url,omitempty"`
	// Status is that of a request's answer. If none came, NetError is Chrome's name for the cause.
	Status   int    `json:"status,omitempty"`
	NetError string `json:"net_error,omitempty"`
}

// Item is one collected value and the address of the page that it came from.
type Item struct {
	Text string `json:"text"`
	URL  string `json:"url"`
}
