package explore

import (
	"strconv"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/history/report"
)

var tones = map[Ending]report.Tone{Worked: report.Good, NotCompleted: report.Warn, NotTried: report.Plain}

func (e *explorer) writeReport(started time.Time) error {
	r := e.result
	summary := report.Summary{
		Title: "Exploration of " + e.secrets.Redact(e.config.URL), Status: r.Status, Reason: r.Reason,
		Started: started, Seconds: r.Seconds, ModelCalls: r.ModelCalls, Usage: r.Usage,
	}
	for _, finding := range r.Findings {
		summary.Entries = append(summary.Entries, finding.entry())
	}
	for _, flow := range r.Flows {
		if flow.Status != Faulty { // Its findings stand for it.
			summary.Entries = append(summary.Entries, report.Entry{
				Title: flow.Name, Label: report.Label{Text: flow.Status.String(), Tone: tones[flow.Status]},
				Reason: flow.Reason, Lines: numbered(flow.Steps),
			})
		}
	}
	hide := e.passwords.Secrets(nil).Redact
	for i := range summary.Entries {
		entry := &summary.Entries[i]
		entry.Title, entry.Group, entry.Reason = hide(entry.Title), hide(entry.Group), hide(entry.Reason)
		for j := range entry.Lines {
			entry.Lines[j].Text = hide(entry.Lines[j].Text)
		}
	}
	_, err := report.WriteSummary(r.RunDir, summary)
	return err
}

func (f Finding) entry() report.Entry {
	entry := report.Entry{
		Title: f.Title, Group: f.URL, Label: report.Label{Text: f.Kind.String(), Tone: report.Bad},
		Reason: f.Detail, Lines: numbered(f.Steps), RunDir: f.RunDir,
	}
	for i, path := range f.Pictures {
		caption := "The last action"
		if i == len(f.Pictures)-1 {
			caption = "The screen on which it was found"
		}
		entry.Figures = append(entry.Figures, report.Figure{Caption: caption, Path: path})
	}
	return entry
}

func numbered(steps []string) []report.Line {
	lines := make([]report.Line, len(steps))
	for i, step := range steps {
		lines[i] = report.Line{Kind: strconv.Itoa(i + 1), Text: step}
	}
	return lines
}

// String names the kind for people.
func (k Kind) String() string { return strings.ReplaceAll(string(k), "_", " ") }

// String names the ending for people.
func (e Ending) String() string { return strings.ReplaceAll(string(e), "_", " ") }
