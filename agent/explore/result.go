package explore

import "github.com/fovea-agent/fovea/history"

// Result is what an exploration found, and what the --json flag prints.
type Result struct {
	// Status is Failed if there are findings. A budget that ran out is no failure.
	Status   history.Status `json:"status"`
	Reason   string         `json:"reason"`
	Findings []Finding      `json:"findings"`
	// Gone are the findings of an earlier run in the same folder that no longer show.
	Gone []Finding `json:"gone"`
	// Suspects are the faults that showed once and were not confirmed, and Unconfirmed counts them.
	Unconfirmed int             `json:"unconfirmed"`
	Suspects    []Finding       `json:"suspects"`
	Sections    []Section       `json:"sections"`
	Flows       []Flow          `json:"flows"`
	Warnings    history.Strings `json:"warnings"`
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

// The browser reports the first four kinds, and BrokenPicture too. A model or a probe sees the rest.
const (
	Exception        Kind = "exception"
	ConsoleError     Kind = "console_error"
	FailedRequest    Kind = "failed_request"
	BrokenLink       Kind = "broken_link"
	BrokenPicture    Kind = "broken_picture"
	ErrorPage        Kind = "error_page"
	DeadControl      Kind = "dead_control"
	WrongFigure      Kind = "wrong_figure"
	WrongBehaviour   Kind = "wrong_behaviour"
	Covered          Kind = "covered"
	Clipped          Kind = "clipped"
	BadInputAccepted Kind = "bad_input_accepted"
)

var visibleKinds = []Kind{BrokenPicture, ErrorPage, DeadControl, WrongFigure, WrongBehaviour, Covered, Clipped, BadInputAccepted}

// Finding is a fault that a second look has confirmed.
type Finding struct {
	Kind  Kind   `json:"kind"`
	Title string `json:"title"`
	// Detail is what the second look saw.
	Detail string `json:"detail,omitempty"`
	// IsNew is unset for one that an earlier run in the same folder has found.
	IsNew bool `json:"new"`
	// URL is the page that the Steps lead to.
	URL   string          `json:"url"`
	Steps history.Strings `json:"steps"`
	// Pictures are absolute paths: the action that brought the fault about, if any did, then the fault.
	Pictures history.Strings `json:"pictures"`
	// RunDir is the run that reproduced it.
	RunDir string `json:"run_dir"`
	// step is the one of that run after which it showed.
	step int
}

// Coverage is how far a Section was explored.
type Coverage string

// Any section has been Opened, with no model. The model has looked at one that is Seen, and tried flows in one that is Explored.
const (
	Opened   Coverage = "opened"
	Seen     Coverage = "seen"
	Explored Coverage = "explored"
)

// Section is a part of the site that its navigation leads to.
type Section struct {
	Name   string   `json:"name"`
	URL    string   `json:"url"`
	Status Coverage `json:"status"`
	// Like names an earlier section that has the same controls.
	Like string `json:"like,omitempty"`
	// Flows counts those that were tried in it.
	Flows int `json:"flows"`
}

// Ending is what came of a Flow.
type Ending string

// A flow is Faulty if it led to a finding.
const (
	Worked       Ending = "worked"
	Faulty       Ending = "faulty"
	NotCompleted Ending = "not_completed"
	NotTried     Ending = "not_tried"
)

// Flow is a row of steps that the model proposed.
type Flow struct {
	Name    string          `json:"name"`
	Section string          `json:"section"`
	Steps   history.Strings `json:"steps"`
	Status  Ending          `json:"status"`
	Reason  string          `json:"reason,omitempty"`
}
