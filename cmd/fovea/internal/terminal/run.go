package terminal

import (
	"bytes"
	"cmp"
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

// Step prints a turn: why, what was done and what came of it, and what it took.
func (d *Display) Step(step history.Step) {
	if d.Terse {
		return
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s  %s\n", d.paint(bold, fmt.Sprintf("%3d", step.Number)), cmp.Or(line(step.Rationale), "(no rationale)"))
	for _, act := range step.Acts {
		switch act.Outcome {
		case history.Performed:
			fmt.Fprintf(&text, "     %s %s\n", d.paint(green, "✓"), line(act.Sentence()))
		case history.Refused:
			fmt.Fprintf(&text, "     %s %s: %s\n", d.paint(red, "✗"), line(act.Sentence()), d.paint(red, line(act.Error)))
		case history.Skipped:
			fmt.Fprintf(&text, "     %s\n", d.paint(faint, "- "+line(act.Sentence())+": skipped"))
		}
	}
	for _, notice := range step.Notices {
		if !repeatsFailure(notice, step.Acts) {
			fmt.Fprintf(&text, "     %s %s\n", d.paint(yellow, "!"), line(notice))
		}
	}
	took := seconds((step.ModelMillis + step.ActionMillis) / 1000)
	fmt.Fprintf(&text, "     %s\n", d.paint(faint, took+" · "+step.Usage.String()))
	d.print(text.String())
}

func repeatsFailure(notice string, acts []history.Act) bool {
	for _, act := range acts {
		if act.Error != "" && strings.Contains(notice, act.Error) {
			return true
		}
	}
	return false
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
	if result.Reason != "" {
		text.WriteString(": " + guard.Inert(result.Reason))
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
