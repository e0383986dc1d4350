package explore

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/report"
)

var tones = map[Ending]report.Tone{Worked: report.Good, NotCompleted: report.Plain, NotTried: report.Plain}

func (e *explorer) writeReport(started time.Time) (err error) {
	r, hide := e.result, e.passwords.Secrets(nil).Redact
	summary := report.Summary{
		Title: "Exploration", URL: e.secrets.Redact(e.config.URL), Status: r.Status, Label: r.label(), Reason: r.Reason,
		Started: started, Seconds: r.Seconds, ModelCalls: r.ModelCalls, Usage: r.Usage,
	}
	if host := parse(summary.URL).Host; host != "" {
		summary.Title += " of " + host
	}
	for _, warning := range r.Warnings {
		summary.Warnings = append(summary.Warnings, hide(warning))
	}
	if r.TestFile != "" {
		summary.Files = []string{testFile}
	}
	add := func(entry report.Entry) { summary.Entries = append(summary.Entries, entry) }
	addFinding := func(f Finding, label report.Label) {
		entry := f.entry(label)
		if e.goesOn && f.IsNew && label.Tone == report.Bad {
			entry.Title = "New: " + entry.Title
		}
		if f.RunDir != "" {
			var failed error
			entry.RunDir, failed = report.WriteFinding(f.RunDir, fmt.Sprint("finding-", len(summary.Entries)+1),
				report.Finding{Title: hide(f.Title), Detail: hide(f.Detail), Label: label, Step: f.step})
			err = errors.Join(err, failed)
		}
		add(entry)
	}
	for _, finding := range r.Findings {
		addFinding(finding, report.Label{Text: finding.Kind.String(), Tone: report.Bad})
	}
	for _, suspect := range r.Suspects {
		addFinding(suspect, report.Label{Text: "unconfirmed", Tone: report.Warn})
	}
	add(e.mapEntry())
	for _, finding := range r.Gone {
		addFinding(finding, report.Label{Text: "gone", Tone: report.Good})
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
	for i := range summary.Entries {
		entry := &summary.Entries[i]
		entry.Title, entry.Group, entry.Reason = hide(entry.Title), hide(entry.Group), hide(entry.Reason)
		for j := range entry.Lines {
			entry.Lines[j].Text, entry.Lines[j].Note = hide(entry.Lines[j].Text), hide(entry.Lines[j].Note)
		}
	}
	_, failed := report.WriteSummary(r.RunDir, summary)
	return errors.Join(err, failed)
}

// label heads the report of an exploration that ran its course. A doubt keeps it from looking like a clean site's.
func (r Result) label() report.Label {
	switch {
	case r.Status == history.Failed:
		return report.Label{Text: english.Plural(len(r.Findings), "finding", ""), Tone: report.Bad}
	case r.Status != history.Success:
		return report.Label{}
	case r.Unconfirmed > 0:
		return report.Label{Text: english.Plural(r.Unconfirmed, "unconfirmed fault", ""), Tone: report.Warn}
	case len(r.Warnings) > 0:
		return report.Label{Text: "nothing found, with " + english.Plural(len(r.Warnings), "warning", ""), Tone: report.Warn}
	}
	return report.Label{Text: "nothing found", Tone: report.Good}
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
	limits := fmt.Sprintf("%s, %.4g minutes", english.Plural(c.MaxSteps, "model call", ""), c.Timeout.Minutes())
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
	entry := report.Entry{Title: f.Title, Group: f.URL, Label: label, Reason: f.Detail, Lines: numbered(f.Steps)}
	entry.Lines = append(entry.Lines, report.Line{Kind: "then", Text: f.Title, Note: f.Kind.String()})
	for i, path := range f.Pictures {
		caption := "The last action"
		if i == len(f.Pictures)-1 {
			caption = "Then"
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
