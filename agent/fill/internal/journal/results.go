package journal

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/agent/fill/advice"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/history/disk"
	"github.com/fovea-agent/fovea/history/report"
)

// Tally counts the rows of a folder, over all its runs, and names its files.
type Tally struct {
	Rows      int `json:"rows"`
	Saved     int `json:"saved"`
	Unchanged int `json:"unchanged,omitempty"`
	Done      int `json:"done,omitempty"`
	NotFound  int `json:"not_found,omitempty"`
	Rejected  int `json:"rejected"`
	Failed    int `json:"failed"`
	Unknown   int `json:"unknown"`
	Pending   int `json:"pending"`
	// Unsaved counts the rows that the run selected and that are not saved, unchanged or done, be it that they were
	// held back. A full success has none.
	Unsaved int `json:"unsaved"`
	// Results, Workbook and Report are absolute paths, or "" for a file that was not written.
	Results  string `json:"results"`
	Workbook string `json:"workbook,omitempty"`
	Report   string `json:"report"`
	// Plan lists what a dry run would change in existing records, and Undo is the sheet that takes a real run's changes back.
	Plan string `json:"plan,omitempty"`
	Undo string `json:"undo,omitempty"`
	// Warnings tell of files that had to go by another name.
	Warnings []string `json:"warnings,omitempty"`
}

func (t *Tally) add(status Status) {
	t.Rows++
	*t.counter(status)++
	if !status.IsComplete() {
		t.Unsaved++
	}
}

func (t *Tally) counter(status Status) *int {
	switch status {
	case Saved:
		return &t.Saved
	case Unchanged:
		return &t.Unchanged
	case Done:
		return &t.Done
	case NotFound:
		return &t.NotFound
	case Rejected:
		return &t.Rejected
	case Failed:
		return &t.Failed
	case Unknown:
		return &t.Unknown
	}
	return &t.Pending
}

// Words is the counts in words, such as "2 rejected, 98 saved".
func (t Tally) Words() string {
	var parts []string
	for _, status := range worstFirst {
		if n := *t.counter(status); n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, status))
		}
	}
	if len(parts) == 0 {
		return "no row is in this shard"
	}
	return strings.Join(parts, ", ")
}

var tones = map[Status]report.Tone{
	Unknown: report.Broken, Failed: report.Bad, Rejected: report.Bad, NotFound: report.Bad, Pending: report.Warn,
	Unchanged: report.Good, Done: report.Good, Saved: report.Good,
}

var meanings = map[Status]string{
	Unknown:   "Sent, but the site did not say what came of it. Look there before sending again.",
	Failed:    "Could not be entered. Nothing was saved.",
	Rejected:  "Sent, and refused by the site.",
	NotFound:  "The site has no such record, so nothing was sent.",
	Pending:   "Not sent yet.",
	Unchanged: "The site had these values already, so nothing was sent.",
	Done:      "Looked up or fetched, with nothing to send.",
}

// Label is the status as a report shows it.
func (s Status) Label() report.Label {
	return report.Label{Text: strings.ReplaceAll(string(s), "_", " "), Tone: tones[s]}
}

// Rebuild writes the results and the report of the fill in dir again, from its journal alone.
func Rebuild(dir string) (Tally, error) {
	f, err := openFinished(dir)
	if err != nil {
		return Tally{}, err
	}
	defer f.close()
	return publish(f.logFile)
}

// finished is the locked folder of a fill that no longer runs.
type finished struct {
	*logFile
	lock io.Closer
}

func openFinished(dir string) (*finished, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, engine.BadInput(err)
	}
	if !exists(filepath.Join(dir, journalFile)) {
		return nil, engine.BadInput(fmt.Errorf("%s has no %s; give the folder of a fill that was no dry run", dir, journalFile))
	}
	held, err := lock(dir)
	if err != nil {
		return nil, err
	}
	j, err := readLog(dir, journalFile)
	if err != nil {
		return nil, errors.Join(err, held.Close())
	}
	return &finished{j, held}, nil
}

// close has no error to tell, since nothing was written.
func (f *finished) close() {
	f.file.Close()
	f.lock.Close()
}

// result is a row of the results.
type result struct {
	// cells are those of the sheet's own columns, as they were written.
	cells []string
	line  int
	needs Resend
	attemptRecord
}

// results streams this shard's rows. An error ends them, and is left in failure.
func (j *logFile) results(failure *error) iter.Seq[result] {
	return func(yield func(result) bool) {
		for row, err := range j.rows() {
			if *failure = err; err != nil {
				return
			}
			if row.Shard != j.sheet.Shard {
				continue
			}
			r := result{cells: row.Cells, line: row.Line}
			if row.Written != nil {
				r.cells = row.Written
			}
			if r.attemptRecord, *failure = j.attempt(row.ID); *failure != nil {
				return
			}
			r.needs = row.needs(r.attemptRecord)
			if row.SentAs.mayBeOnSite() && r.Status != Saved && (!r.IsSettled || row.SentAs == Saved) {
				r.attemptRecord = attemptRecord{Status: row.SentAs, Reason: "it was sent earlier, from " + row.SentFrom, Collected: row.Collected}
			}
			switch r.Status {
			case Pending:
				r.Reason = joinReasons(r.Reason, row.held(j.sheet.Key != ""))
			case Unknown:
				r.Reason = joinReasons(r.Reason, string(r.Progress.advice()))
			}
			if !yield(r) {
				return
			}
		}
	}
}

// publish derives the results and the report from a journal. A file that fails does not cost the others.
func publish(j *logFile) (Tally, error) {
	var t Tally
	names := j.sheet.Columns
	page := report.Sheet{Source: j.source(), URL: j.url, Updated: j.updated, ModelCalls: j.modelCalls, Usage: j.usage}
	for _, status := range worstFirst {
		page.Groups = append(page.Groups, report.RowGroup{Label: status.Label(), Meaning: meanings[status]})
	}
	var err error
	columns, lastRun := newLayout(names), ""
	for r := range j.results(&err) {
		columns.fit(r)
		lastRun = cmp.Or(r.Run, lastRun)
		t.add(r.Status)
		page.Groups[slices.Index(worstFirst, r.Status)].Add(report.Row{
			Line: r.line, Columns: names, Cells: r.cells, Reason: advice.InRows(r.Reason), Collected: r.brought(), Picture: r.Picture, Run: r.Run, Step: r.Step, Files: r.Files,
		})
	}
	if err != nil {
		return t, err
	}
	page.Title = j.shownTask(lastRun)
	j.keepSummary(t, page.Title)

	header := columns.header()
	var csvErr, workbookErr error
	t.Results, csvErr = t.replace(j, resultsFile, columns.rows, func(w io.Writer, rows iter.Seq[[]string]) error {
		header := header
		if columns.hasDigits {
			header, rows = slices.Concat(header, []string{sheet.DigitsColumn}), withDigits(names, rows)
		}
		return sheet.WriteCSV(w, &sheet.Sheet{Separator: j.sheet.Separator}, header, rows)
	})
	if j.sheet.Workbook {
		t.Workbook, workbookErr = t.replace(j, workbookFile, columns.rows, func(w io.Writer, rows iter.Seq[[]string]) error {
			return sheet.WriteWorkbook(w, j.sheet.Tab, header, rows)
		})
	} else if stale := filepath.Join(j.home, workbookFile); exists(stale) {
		t.Warnings = append(t.Warnings, stale+" is from an earlier run, whose sheet was a workbook, and is out of date.")
	}
	changesErr := t.publishChanges(j)
	for _, path := range []string{t.Results, t.Workbook, t.Plan, t.Undo} {
		if path != "" {
			page.Files = append(page.Files, filepath.Base(path))
		}
	}
	t.Report, err = report.WriteSheet(j.home, page)
	return t, errors.Join(csvErr, workbookErr, changesErr, err)
}

// withDigits adds to each row what a spreadsheet would drop from its cells in the named columns.
func withDigits(names []string, rows iter.Seq[[]string]) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		rows(func(row []string) bool { return yield(append(row, sheet.Digits(names, row[:len(names)]))) })
	}
}

// source says in a few words where the rows are from.
func (j *logFile) source() string {
	parts := []string{j.sheet.File}
	if j.sheet.Workbook {
		parts = append(parts, j.sheet.Tab)
	}
	if j.sheet.Shards > 1 {
		parts = append(parts, fmt.Sprintf("shard %d/%d", j.sheet.Shard, j.sheet.Shards))
	}
	if filepath.Base(j.file.Name()) == dryJournalFile {
		parts = append(parts, "dry run")
	}
	return strings.Join(parts, " · ")
}

// replace writes a file of results and returns its path. Windows lets nobody replace a file that
// Excel has open, so the results then go beside it.
func (t *Tally) replace(j *logFile, name string, rowsOf func(result) [][]string, write func(io.Writer, iter.Seq[[]string]) error) (string, error) {
	content := func(w io.Writer) error {
		var readErr error
		err := write(w, func(yield func([]string) bool) {
			for r := range j.results(&readErr) {
				for _, row := range rowsOf(r) {
					if !yield(row) {
						return
					}
				}
			}
		})
		return errors.Join(err, readErr)
	}
	path := filepath.Join(j.home, name)
	err := disk.Replace(path, content)
	if _, isHeld := errors.AsType[*os.LinkError](err); isHeld {
		path = filepath.Join(j.home, strings.Replace(name, ".", time.Now().Format("-2006-01-02-150405."), 1))
		if err = disk.Replace(path, content); err == nil {
			t.Warnings = append(t.Warnings, fmt.Sprintf("%s could not be replaced, perhaps because it is open, so it is out of date. The results are in %s.", name, path))
		}
	}
	if err != nil {
		return "", fmt.Errorf("%w; nothing is lost, and %s %s", err, advice.WriteAgain, j.home)
	}
	return path, nil
}
