package report

import (
	"cmp"

	"github.com/fovea-agent/fovea/history"
)

var innerLabels = map[history.Status]Label{
	history.Success: {"passed", Good}, history.Failed: {"failed", Bad}, history.Errored: {"error", Broken},
}

// WriteUnfinished builds the report of tests or an exploration that never ended, from the runs that
// it has left, and returns its path.
func WriteUnfinished(dir string, overview history.Overview) (string, error) {
	summary := Summary{
		Title: cmp.Or(overview.Title, overview.URL), Status: history.Stopped, Started: overview.Started,
		Reason: "it never finished: fovea was killed, or is still running",
	}
	kind, runs := history.InnerRuns(dir)
	for _, inner := range runs {
		run, err := history.Open(inner)
		if err != nil || run.Steps == 0 {
			continue // Its browser had only been made ready.
		}
		if _, err := Write(inner); err != nil {
			return "", err
		}
		hidden, err := run.WithoutPasswords()
		if err != nil {
			return "", err
		}
		entry := Entry{Title: hidden.Task, Label: cmp.Or(innerLabels[run.Status], Label{"unfinished", Warn}), Reason: hidden.Reason, Seconds: run.Seconds, RunDir: inner}
		if kind == history.ExplorationKind { // A visit's ending says nothing of the site.
			entry.Label, entry.Reason = Label{"visit", Plain}, ""
		}
		summary.Entries = append(summary.Entries, entry)
		summary.ModelCalls, summary.Usage = summary.ModelCalls+run.ModelCalls, summary.Usage.Plus(run.Usage)
		summary.Seconds = max(summary.Seconds, run.Started.Sub(overview.Started).Seconds()+run.Seconds)
	}
	return WriteSummary(dir, summary)
}
