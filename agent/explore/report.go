package explore

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/history/report"
)

var tones = map[Ending]report.Tone{Worked: report.Good, NotCompleted: report.Plain, NotTried: report.Plain}

func (e *explorer) writeReport(started time.Time) error {
	r := e.result
	summary := report.Summary{
		Title: "Exploration of " + e.secrets.Redact(e.config.URL), Status: r.Status, Reason: r.Reason,
		Started: started, Seconds: r.Seconds, ModelCalls: r.ModelCalls, Usage: r.Usage,
	}
	add := func(entry report.Entry) { summary.Entries = append(summary.Entries, entry) }
	for _, finding := range r.Findings {
		entry := finding.entry(report.Label{Text: finding.Kind.String(), Tone: report.Bad})
		if e.goesOn && finding.IsNew {
			entry.Title = "New: " + entry.Title
		}
		add(entry)
	}
	for _, warning := range r.Warnings {
		add(report.Entry{Title: warning, Label: report.Label{Text: "warning", Tone: report.Warn}})
	}
	for _, suspect := range r.Suspects {
		add(suspect.entry(report.Label{Text: "unconfirmed", Tone: report.Warn}))
	}
	add(e.mapEntry())
	for _, finding := range r.Gone {
		add(finding.entry(report.Label{Text: "gone", Tone: report.Good}))
	}
	for _, flow := range r.Flows {
		if flow.Status != Faulty && flow.Status != NotTried { // Its findings stand for the one, and the map has the other.
			add(report.Entry{
				Title: flow.Name, Group: flow.Section, Label: report.Label{Text: flow.Status.String(), Tone: tones[flow.Status]},
				Reason: flow.Reason, Lines: numbered(flow.Steps),
			})
		}
	}
	add(e.settingsEntry())
	hide := e.passwords.Secrets(nil).Redact
	for i := range summary.Entries {
		entry := &summary.Entries[i]
		entry.Title, entry.Group, entry.Reason = hide(entry.Title), hide(entry.Group), hide(entry.Reason)
		for j := range entry.Lines {
			entry.Lines[j].Text, entry.Lines[j].Note = hide(entry.Lines[j].Text), hide(entry.Lines[j].Note)
		}
	}
	_, err := report.WriteSummary(r.RunDir, summary)
	return err
}

func (e *explorer) mapEntry() report.Entry {
	entry := report.Entry{Title: "The site's " + english.Plural(len(e.sections), "section", ""), Label: report.Label{Text: "map", Tone: report.Good}, IsAside: true}
	for i, listed := range e.result.Sections {
		label, notes := report.Label{Text: english.Plural(listed.Flows, "flow", ""), Tone: report.Good}, []string{routeOf(listed.URL)}
		if listed.Status != Explored {
			label = report.Label{Text: "only " + string(listed.Status)}
		}
		if listed.Like != "" {
			notes = append(notes, "like "+listed.Like)
		}
		if untried := e.sections[i].Untried; len(untried) > 0 {
			notes = append(notes, "not tried: "+strings.Join(untried, "; "))
		}
		if listed.Status == Opened || len(e.sections[i].Untried) > 0 {
			entry.Label.Tone = report.Warn
		}
		entry.Lines = append(entry.Lines, report.Line{Kind: strconv.Itoa(i + 1), Text: listed.Name, Note: strings.Join(notes, " · "), Label: label})
	}
	return entry
}

func (e *explorer) settingsEntry() report.Entry {
	c, entry := e.config, report.Entry{Title: "How it was run", Label: report.Label{Text: "settings"}, IsAside: true}
	add := func(name, value string) {
		if value != "" {
			entry.Lines = append(entry.Lines, report.Line{Kind: name, Text: e.secrets.Redact(value)})
		}
	}
	limits := fmt.Sprintf("%s, %s", english.Plural(c.MaxSteps, "model call", ""), c.Timeout)
	if c.MaxCost > 0 {
		limits += fmt.Sprintf(", $%g", c.MaxCost)
	}
	add("task", c.Task)
	add("model", cmp.Or(c.Model.Model, model.DefaultModel))
	add("limits", limits)
	add("hosts", strings.Join(c.Allow, ", "))
	add("irreversible steps", map[bool]string{true: "allowed", false: "not allowed"}[c.Yes])
	add("secrets", strings.Join(e.secrets.Names(), ", "))
	add("screen", cmp.Or(c.Browser.Device, fmt.Sprintf("%dx%d", c.Browser.Viewport.X, c.Browser.Viewport.Y)))
	add("locale", c.Browser.Locale)
	add("workers", strconv.Itoa(c.Workers))
	return entry
}

func (f Finding) entry(label report.Label) report.Entry {
	entry := report.Entry{Title: f.Title, Group: f.URL, Label: label, Reason: f.Detail, Lines: numbered(f.Steps), RunDir: f.RunDir}
	entry.Lines = append(entry.Lines, report.Line{Kind: "then", Text: f.Title, Label: report.Label{Text: f.Kind.String(), Tone: label.Tone}})
	for i, path := range f.Pictures {
		caption := "The last action"
		if i == len(f.Pictures)-1 {
			caption = "The screen at the second look"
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
