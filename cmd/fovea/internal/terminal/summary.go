package terminal

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history/report"
)

// underTitle indents a line to where an entry's title begins.
const underTitle = "         "

const mostProblems = 5

var toneStyles = map[report.Tone]style{report.Plain: faint, report.Good: green, report.Warn: yellow, report.Bad: red, report.Broken: red}

// Entry prints a test or a finding: its label, the steps that have a note, and what went wrong.
func (d *Display) Entry(entry report.Entry) {
	colour := toneStyles[entry.Label.Tone]
	var text strings.Builder
	fmt.Fprintf(&text, "%s %s  %s\n", d.paint(colour, fmt.Sprintf("%-8s", line(entry.Label.Text))), line(entry.Title),
		d.paint(faint, line(entry.Group)+" · "+seconds(entry.Seconds)))
	for _, step := range entry.Lines {
		if step.Note != "" {
			fmt.Fprintf(&text, "%s%s: %s %s\n", underTitle, line(step.Kind), line(step.Text), d.paint(faint, "("+line(step.Note)+")"))
		}
	}
	for reason := range strings.Lines(guard.Inert(entry.Reason)) {
		text.WriteString(underTitle + d.paint(colour, strings.TrimSpace(reason)) + "\n")
	}
	for _, problem := range entry.Problems[:min(len(entry.Problems), mostProblems)] {
		text.WriteString(underTitle + d.paint(faint, "page error: "+line(problem.Text+" "+problem.URL)) + "\n")
	}
	if more := len(entry.Problems) - mostProblems; more > 0 {
		text.WriteString(underTitle + d.paint(faint, fmt.Sprintf("and %d more in the report", more)) + "\n")
	}
	for _, figure := range entry.Figures {
		fmt.Fprintf(&text, "%s%s: %s\n", underTitle, line(figure.Caption), guard.Inert(figure.Path))
	}
	d.print(text.String())
}

// Totals prints what many runs took, and where the report in dir is.
func (d *Display) Totals(summary report.Summary, dir string) {
	d.Idle()
	calls := english.Plural(summary.ModelCalls, "model call", "")
	d.print(fmt.Sprintf("\n%s · %s · %s\n%s", seconds(summary.Seconds), calls, summary.Usage, reportLine(dir)))
}
