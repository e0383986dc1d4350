package terminal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
)

// Step prints a turn: why, what was done and what came of it, and what it took. One that a recording
// decided has no reason and no cost, and so takes a line.
func (d *Display) Step(step history.Step) {
	if d.Terse {
		return
	}
	d.mu.Lock()
	d.lastStep = step
	d.mu.Unlock()
	var text strings.Builder
	if step.Handover != "" {
		fmt.Fprintf(&text, "     %s The recording no longer fits: %s\n", d.paint(yellow, "!"), line(step.Handover))
	}
	isRecorded := step.Model == history.Replayed && !step.IsCheck()
	var lines []string
	if step.Rationale != "" && !isRecorded {
		lines = append(lines, line(step.Rationale))
	}
	for _, act := range step.Acts {
		lines = append(lines, d.act(step, act))
	}
	for _, remark := range step.Happenings() {
		lines = append(lines, d.paint(yellow, "!")+" "+line(remark.Text))
	}
	if !isRecorded {
		lines = append(lines, d.paint(faint, seconds((step.ModelMillis+step.ActionMillis)/1000)+spent(step.Usage)))
	}
	fmt.Fprintf(&text, "%s  %s\n", d.paint(bold, fmt.Sprintf("%3d", step.Number)), strings.Join(lines, "\n     "))
	if d.print(text.String()); isRecorded {
		d.Doing("waiting for the page")
	}
}

func (d *Display) act(step history.Step, act history.Act) string {
	words := line(act.Sentence())
	if act.IsCheck() && step.Task != "" {
		words += " that " + line(step.Task)
	}
	switch act.Outcome {
	case history.Performed:
		return d.paint(green, "✓") + " " + words
	case history.Refused:
		return d.paint(red, "✗") + " " + words + ": " + d.paint(red, line(act.Cause()))
	default:
		return d.paint(faint, "- "+words+": skipped")
	}
}

// spent follows a time with the tokens and their cost, if there are any.
func spent(usage history.Usage) string {
	if !usage.HasTokens() {
		return ""
	}
	return " · " + usage.String()
}

// Ending prints how a run ended, what it took, and where its report is.
func (d *Display) Ending(result history.Result) {
	d.Idle()
	colour := yellow
	switch result.Status {
	case history.Success:
		colour = green
	case history.Failed, history.Errored:
		colour = red
	}
	var text strings.Builder
	text.WriteString("\n" + d.paint(colour, string(result.Status)))
	d.mu.Lock()
	reason := d.lastStep.Reword(result.Reason)
	d.mu.Unlock()
	if reason != "" {
		text.WriteString(": " + guard.Inert(reason))
	}
	fmt.Fprintf(&text, "\n%s in %s · %s\n", english.Plural(result.Steps, "step", ""), seconds(result.Seconds), result.Usage)
	for _, path := range result.Downloads {
		fmt.Fprintf(&text, "download: %s\n", guard.Inert(path))
	}
	d.print(text.String() + reportLine(result.RunDir))
}

// reportLine is empty if dir has no report, as after a full disk.
func reportLine(dir string) string {
	path := filepath.Join(dir, history.ReportFile)
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	return "report: " + guard.Inert(path) + "\n"
}

// Answer returns what a run found, for stdout: the answer, the data, then the collected items.
func Answer(result history.Result) string {
	var parts []string
	if result.Answer != "" {
		parts = append(parts, result.Answer)
	}
	var data bytes.Buffer
	if json.Indent(&data, result.Data, "", "  ") == nil && data.String() != "null" {
		parts = append(parts, data.String())
	}
	if len(result.Collected) > 0 {
		parts = append(parts, strings.Join(result.Collected, "\n"))
	}
	if len(parts) == 0 {
		return ""
	}
	return guard.Inert(strings.Join(parts, "\n\n")) + "\n"
}

func seconds(s float64) string {
	if s < 60 {
		return fmt.Sprintf("%.1fs", s)
	}
	return time.Duration(s * float64(time.Second)).Round(time.Second).String()
}
