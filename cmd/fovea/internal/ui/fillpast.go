package ui

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/history"
)

// summaries are those of the fills in the state folder, the latest first. One that cannot be read has no rows to show.
func (s *Server) summaries() (all []fill.Summary) {
	for _, dir := range fill.Folders(s.options.StateDir) {
		if summary, err := fill.Summarize(dir); err == nil {
			all = append(all, summary)
		}
	}
	slices.SortFunc(all, func(a, b fill.Summary) int { return b.Updated.Compare(a.Updated) })
	return all
}

// pastFills are the window's and the command's alike, the latest first.
func (s *Server) pastFills() (fills []pastRun) {
	for _, summary := range s.summaries() {
		fills = append(fills, s.describeFill(summary))
	}
	return fills
}

// fillName is how the page names a fill's folder.
func fillName(dir string) string { return fmt.Sprintf("fill-%.10x", sha256.Sum256([]byte(dir))) }

func (s *Server) describeFill(f fill.Summary) pastRun {
	past := pastRun{
		Name: fillName(f.Dir), Kind: sheetJob, Folder: f.Dir, Task: f.File + ": " + f.Task, URL: f.URL, Status: history.Failed,
		Answer: tallyWords(f.Tally), Started: f.Updated, Dollars: f.Usage.Dollars, InHand: s.isInHand(f.Dir),
	}
	if f.IsUndo {
		past.Task = "Undo: " + f.Task
	}
	switch {
	case f.IsUnfinished:
		past.Status = history.Running
	case f.Tally.Unsaved == 0:
		past.Status = history.Success
	case f.Tally.Unsaved == f.Tally.Pending:
		past.Status = history.Stopped
	}
	return past
}

// openFill shows a past fill as if it had just ended. It sends nothing.
func (s *Server) openFill(_ context.Context, r runName) error {
	folders := fill.Folders(s.options.StateDir)
	at := slices.IndexFunc(folders, func(dir string) bool { return fillName(dir) == r.Name })
	if at < 0 {
		return refuse("there is no such fill; it may have been deleted")
	}
	dir := folders[at]
	if s.isInHand(dir) {
		return nil // It is what the page shows.
	}
	summary, err := fill.Summarize(dir)
	// Results that are up to date are left alone: someone may be correcting them.
	if err == nil && summary.IsUnfinished {
		if _, err = fill.Rebuild(dir); err == nil {
			summary, err = fill.Summarize(dir)
		}
	}
	var kept fill.Copy
	if err == nil {
		kept, err = fill.ReadCopy(dir, s.options.StateDir)
	}
	if err != nil {
		return refuse("%s", withoutFlags(err.Error()))
	}
	past := s.describeFill(summary)
	shown := &filled{
		order:  fillOrder{title: past.Task, task: kept.Options.Task, url: kept.Options.URL, sheet: kept.Sheet, rows: kept.Options},
		result: fill.Result{Result: history.Result{RunDir: dir}, Tally: summary.Tally}, isClosed: !kept.CanResume,
	}
	ending := entry{Kind: "ending", Status: string(past.Status), Title: past.Answer, Text: "Last run on " + past.Started.Format("2 January 2006 at 15:04") + "."}
	if shown.isClosed {
		ending.Text += " To go on with these rows, drop " + summary.File + " on the window again."
	}
	return s.start(sheetJob, past.Task, func(_ context.Context, j *job) {
		j.update(func(s *state) {
			s.add(ending)
			s.Working, s.Status, s.Links, s.Usage = false, past.Status, shown.links(), summary.Usage
			s.dir, s.filled, s.HasRows = dir, shown, true
			s.Done, s.Total = summary.Tally.Rows-summary.Tally.Pending, summary.Tally.Rows
		})
	})
}
