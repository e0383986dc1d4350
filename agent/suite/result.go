package suite

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/report"
)

// Status is how a test or a step ended.
type Status string

const (
	// Passed changed no recording.
	Passed Status = "passed"
	// Recorded passed, with a new step or a new screen that the model had to see.
	Recorded Status = "recorded"
	// Healed passed, but a replayed do needed the model.
	Healed Status = "healed"
	// Flaky passed, after it had failed in the same run.
	Flaky Status = "flaky"
	// Failed is the fault of the site or the test.
	Failed Status = "failed"
	// Errored means that the browser, the model's endpoint or the disk failed.
	Errored Status = "error"
	// Skipped did not run, or was interrupted.
	Skipped Status = "skipped"
)

var tones = map[Status]report.Tone{
	Passed: report.Good, Recorded: report.Good, Healed: report.Warn, Flaky: report.Warn,
	Failed: report.Bad, Errored: report.Broken, Skipped: report.Plain,
}

// Label is the status as a report shows it.
func (s Status) Label() report.Label { return report.Label{Text: string(s), Tone: tones[s]} }

// ending is the status of the run of a test that ended so.
func (s Status) ending() history.Status {
	switch s {
	case Failed:
		return history.Failed
	case Errored:
		return history.Errored
	case Skipped:
		return history.Stopped
	}
	return history.Success
}

// Result is how a run of tests ended, and what the --json flag prints.
type Result struct {
	Status     history.Status `json:"status"`
	Reason     string         `json:"reason"`
	Counts     map[Status]int `json:"counts"`
	Tests      []TestResult   `json:"tests"`
	ModelCalls int            `json:"model_calls"`
	Usage      history.Usage  `json:"usage"`
	Seconds    float64        `json:"seconds"`
	RunDir     string         `json:"run_dir"`

	title   string
	started time.Time
}

// TestResult is how one test ended.
type TestResult struct {
	File   string   `json:"file"`
	Line   int      `json:"line"`
	Name   string   `json:"name"`
	Status Status   `json:"status"`
	Reason string   `json:"reason"`
	Tags   []string `json:"tags,omitempty"`
	// Steps include those of the setup and the teardown, and those of the login in the test that waited for it first.
	Steps []StepResult `json:"steps"`
	// Pictures show a failure.
	Pictures   []Picture         `json:"pictures,omitempty"`
	Problems   []history.Problem `json:"problems,omitempty"`
	ModelCalls int               `json:"model_calls"`
	Usage      history.Usage     `json:"usage"`
	Seconds    float64           `json:"seconds"`
	RunDir     string            `json:"run_dir"`
	// Attempts are the earlier runs of a test that was retried. The totals above include theirs.
	Attempts []TestResult `json:"attempts,omitempty"`
}

// StepResult is how one step ended.
type StepResult struct {
	Kind Kind `json:"kind"`
	// Text has the values of its variables, but not of its secrets.
	Text   string `json:"text"`
	Line   int    `json:"line"`
	Setup  bool   `json:"setup,omitempty"`
	Part   Part   `json:"part,omitempty"`
	Flow   string `json:"flow,omitempty"`
	Status Status `json:"status"`
	// Reason is why the step failed, and Why why it needed the model.
	Reason     string `json:"reason,omitempty"`
	Why        string `json:"why_model,omitempty"`
	ModelCalls int    `json:"model_calls"`
}

func (s *StepResult) fail(reason string) { s.Status, s.Reason = Failed, reason }

// ModelUse says how many calls the step made and why, or is "" if it made none.
func (s StepResult) ModelUse() string {
	switch s.ModelCalls {
	case 0:
		return ""
	case 1:
		return "1 model call: " + s.Why
	}
	return fmt.Sprintf("%d model calls: %s", s.ModelCalls, s.Why)
}

// Picture is a JPEG file. Its name is "expected", "actual" or "difference", or one of the first
// two and "-message" for a message that came and went.
type Picture struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

// unplayed is the result of a test before it has run.
func (j *job) unplayed() TestResult {
	result := TestResult{
		File: j.file.Path, Line: j.test.Line, Name: cmp.Or(j.test.Name, string(LoginPart)), Tags: j.file.tagsOf(j.test),
		Status: Skipped, Reason: cmp.Or(j.file.whySkipped(j.test), "it was not started"),
	}
	for _, step := range j.all() {
		text := step.Text
		if j.secrets != nil { // A test that its file skips has no values.
			text = j.secrets.RedactOwn(step.variables(j.given).Fill(text))
		}
		result.Steps = append(result.Steps, StepResult{
			Kind: step.Kind, Text: text, Line: step.Line, Setup: step.part == SetupPart, Part: step.part, Flow: step.flow, Status: Skipped,
		})
	}
	return result
}

// addCosts counts another run's model calls as the test's own.
func (t *TestResult) addCosts(other TestResult) {
	t.ModelCalls, t.Usage = t.ModelCalls+other.ModelCalls, t.Usage.Plus(other.Usage)
}

// overAll makes one result of a test's attempts, of which all but the last have failed.
func overAll(attempts []TestResult) TestResult {
	last := attempts[len(attempts)-1]
	for _, failed := range attempts[:len(attempts)-1] {
		last.addCosts(failed)
		last.Seconds, last.Attempts = last.Seconds+failed.Seconds, append(last.Attempts, failed)
	}
	switch first := attempts[0]; {
	case len(attempts) == 1, last.Status == Failed, last.Status == Errored:
	case last.Status == Skipped: // The retry was interrupted, and the failure stands.
		last.Status, last.Reason = first.Status, first.Reason
	default:
		last.Status, last.Reason = Flaky, fmt.Sprintf("it passed on attempt %d; the first failed: %s", len(attempts), first.Reason)
	}
	return last
}

// hidePasswords takes out of the results what any test typed into a password field.
func (r *Result) hidePasswords(passwords *guard.Secrets) {
	r.Reason = passwords.Redact(r.Reason)
	hidePasswords(r.Tests, passwords)
	// Names come last, as the words that one shares with a password are ordinary from then on.
	for i := range r.Tests {
		test := &r.Tests[i]
		test.Name = passwords.RedactOwn(test.Name)
		for j := range test.Attempts {
			test.Attempts[j].Name = test.Name
		}
	}
}

func hidePasswords(tests []TestResult, passwords *guard.Secrets) {
	for i := range tests {
		test := &tests[i]
		texts := []*string{&test.Reason}
		for j := range test.Steps {
			texts = append(texts, &test.Steps[j].Text, &test.Steps[j].Reason, &test.Steps[j].Why)
		}
		for j := range test.Problems {
			texts = append(texts, &test.Problems[j].Text, &test.Problems[j].URL)
		}
		for _, text := range texts {
			*text = passwords.Redact(*text)
		}
		hidePasswords(test.Attempts, passwords)
	}
}

// total adds the tests up.
func (r *Result) total() {
	r.Counts = map[Status]int{}
	for status := range tones {
		r.Counts[status] = 0
	}
	for _, test := range r.Tests {
		r.Counts[test.Status]++
		r.ModelCalls += test.ModelCalls
		r.Usage = r.Usage.Plus(test.Usage)
	}
	r.Seconds = time.Since(r.started).Seconds()
}

// Tally is the counts in words, such as "1 failed, 3 passed".
func (r Result) Tally() string {
	var parts []string
	for _, status := range []Status{Errored, Failed, Flaky, Healed, Recorded, Passed, Skipped} {
		if n := r.Counts[status]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, status))
		}
	}
	if len(parts) == 0 {
		return "no test is in this shard"
	}
	return strings.Join(parts, ", ")
}

// completed adds the ending to an overview.
func (r Result) completed(o history.Overview) history.Overview {
	o.Status, o.Reason, o.Seconds, o.Usage = r.Status, r.Reason, r.Seconds, r.Usage
	for _, test := range r.Tests {
		o.Names = append(o.Names, test.Name)
	}
	return o
}

// Summary is the result as a report or a JUnit file shows it.
func (r Result) Summary() report.Summary {
	summary := report.Summary{
		Title: r.title, Status: r.Status, Reason: r.Reason, Started: r.started, Seconds: r.Seconds, ModelCalls: r.ModelCalls, Usage: r.Usage,
	}
	for _, test := range r.Tests {
		summary.Entries = append(summary.Entries, test.Entry())
	}
	return summary
}

// Entry is the test as a report shows it.
func (t TestResult) Entry() report.Entry {
	entry := report.Entry{
		Title: t.Name, Group: t.File, Label: t.Status.Label(), Reason: t.Reason, Seconds: t.Seconds, Problems: t.Problems, RunDir: t.RunDir,
	}
	for _, step := range t.Steps {
		kind := strings.TrimSpace(string(step.Part) + " " + string(step.Kind))
		entry.Lines = append(entry.Lines, report.Line{Kind: kind, Text: step.Text, Label: step.Status.Label(), Note: step.ModelUse()})
	}
	for _, picture := range t.Pictures {
		entry.Figures = append(entry.Figures, report.Figure{Caption: strings.ReplaceAll(picture.Name, "-", " "), Path: picture.Path})
	}
	for _, attempt := range t.Attempts {
		entry.Attempts = append(entry.Attempts, attempt.Entry())
	}
	return entry
}
