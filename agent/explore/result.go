package explore

import "github.com/fovea-agent/fovea/history"

// Result is what an exploration found, and what the --json flag prints.
type Result struct {
	// Status is Failed if there are findings. A budget that ran out is no failure.
	Status   history.Status `json:"status"`
	Reason   string         `json:"reason"`
	Findings []Finding      `json:"findings"`
	// Unconfirmed counts the suspected faults that did not show again, and are not reported.
	Unconfirmed int    `json:"unconfirmed"`
	Flows       []Flow `json:"flows"`
	// TestFile is "" if no flow was saved.
	TestFile   string        `json:"test_file"`
	Tests      int           `json:"tests"`
	ModelCalls int           `json:"model_calls"`
	Usage      history.Usage `json:"usage"`
	Seconds    float64       `json:"seconds"`
	RunDir     string        `json:"run_dir"`
}

// Kind is a kind of fault.
type Kind string

// The browser reports the first four kinds, and BrokenPicture too. A model sees the rest.
const (
	Exception        Kind = "exception"
	ConsoleError     Kind = "console_error"
	FailedRequest    Kind = "failed_request"
	BrokenLink       Kind = "broken_link"
	BrokenPicture    Kind = "broken_picture"
	ErrorPage        Kind = "error_page"
	DeadControl      Kind = "dead_control"
	WrongFigure      Kind = "wrong_figure"
	Covered          Kind = "covered"
	Clipped          Kind = "clipped"
	BadInputAccepted Kind = "bad_input_accepted"
)

var visibleKinds = []Kind{BrokenPicture, ErrorPage, DeadControl, WrongFigure, Covered, Clipped, BadInputAccepted}

// Finding is a fault that showed twice, in two browsers.
type Finding struct {
	Kind  Kind   `json:"kind"`
	Title string `json:"title"`
	// Detail is what a model saw when it judged the place afresh.
	Detail string `json:"detail,omitempty"`
	// URL is the page that the Steps lead to from the start page.
	URL   string          `json:"url"`
	Steps history.Strings `json:"steps"`
	// Pictures are absolute paths: the action that brought the fault about, if any did, then the fault.
	Pictures history.Strings `json:"pictures"`
	// RunDir is the run that reproduced it.
	RunDir string `json:"run_dir"`
}

// Ending is what came of a Flow.
type Ending string

// A flow is Faulty if its last step led to a finding.
const (
	Worked       Ending = "worked"
	Faulty       Ending = "faulty"
	NotCompleted Ending = "not_completed"
	NotTried     Ending = "not_tried"
)

// Flow is a row of steps from the start page that the model proposed.
type Flow struct {
	Name   string   `json:"name"`
	Steps  []string `json:"steps"`
	Status Ending   `json:"status"`
	Reason string   `json:"reason,omitempty"`
}
