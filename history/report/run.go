package report

import (
	"fmt"
	"iter"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/history"
)

// mostTroubles is how many a run's header lists.
const mostTroubles = 5

// Write builds report.html in the run folder dir, from nothing but that folder, and returns
// its absolute path. It holds a few steps in memory at a time.
func Write(dir string) (string, error) {
	p, err := openPage(dir)
	if err != nil {
		return "", err
	}
	defer p.folder.Close()
	return writePage(p.RunDir, "report.html.tmpl", p, &p.readErr)
}

// Finding is a fault that a run came upon. Its text is already redacted.
type Finding struct {
	Title, Detail string
	Label         Label
	// Step is the last one before it showed.
	Step int
}

// WriteFinding builds a report of the run in dir that is named for a finding and ends at it. The
// report goes into a folder of that name inside dir, whose absolute path it returns.
func WriteFinding(dir, name string, finding Finding) (string, error) {
	p, err := openPage(dir)
	if err != nil {
		return "", err
	}
	defer p.folder.Close()
	if err := p.folder.MkdirAll(name, 0o700); err != nil {
		return "", fmt.Errorf("make the folder of a finding: %w", err)
	}
	p.Finding, p.up = &finding, "../"
	p.Task, p.Reason, p.End, p.Last = finding.Title, finding.Detail, history.End{}, history.Step{}
	for step := range p.steps() {
		p.Last = step
	}
	path, err := writePage(filepath.Join(p.RunDir, name), "report.html.tmpl", p, &p.readErr)
	return filepath.Dir(path), err
}

// page is what the template sees.
type page struct {
	*history.Record
	// Finding is nil on the page of a whole run.
	Finding *Finding
	folder  *os.Root
	// up leads from the page to the run folder.
	up       string
	pictures int // shown so far
	readErr  error
	// task is that of the last card shown.
	task string
}

// openPage leaves the page's folder for the caller to close.
func openPage(dir string) (*page, error) {
	record, err := history.Open(dir)
	if err == nil {
		record, err = record.WithoutPasswords()
	}
	if err != nil {
		return nil, err
	}
	folder, err := os.OpenRoot(record.RunDir)
	if err != nil {
		return nil, fmt.Errorf("open the run folder: %w", err)
	}
	return &page{Record: record, folder: folder}, nil
}

// steps streams those that the page shows. A template cannot take an error from a range, so it is kept.
func (p *page) steps() iter.Seq[history.Step] {
	return func(yield func(history.Step) bool) {
		for step, err := range p.AllSteps() {
			if err != nil {
				p.readErr = err
				return
			}
			if p.Finding != nil && step.Number > p.Finding.Step || !yield(step) {
				return
			}
		}
	}
}

// Verdict heads the page.
func (p *page) Verdict() Label {
	if p.Finding != nil {
		return p.Finding.Label
	}
	return labelOf(p.Status)
}

// overview is what a run's header says of its steps.
type overview struct {
	Reason string
	// Fault is the step at which a run that is no success went wrong, or else its last. Its Number is 0 if there is none.
	Fault       history.Step
	IsFaultLast bool
	// Handover is the first step before which a recording gave way, or 0. Why is the cause, unless the Reason has it.
	Handover int
	Why      string
	// Troubles are the first things that failed, and MoreTroubles counts the rest.
	Troubles     []trouble
	MoreTroubles int
	Replayed     int
}

type trouble struct {
	Step int
	Text string
}

// Overview reads all the steps.
func (p *page) Overview() overview {
	o := overview{Reason: p.Last.Reword(p.Reason)}
	for step := range p.steps() {
		if o.Handover == 0 && step.Handover != "" {
			o.Handover, o.Why = step.Number, step.Handover
		}
		if step.IsReplayed() {
			o.Replayed++
		}
		o.noteFault(step)
		o.noteTroubles(step)
	}
	if strings.Contains(p.Reason, o.Why) {
		o.Why = ""
	}
	switch {
	case p.Status == history.Success, p.Finding != nil, p.End.Handover != "":
		o.Fault = history.Step{}
	case o.Fault.Number == 0, p.Status != history.Failed && p.Status != history.Unverified:
		o.Fault, o.IsFaultLast = p.Last, true
	}
	return o
}

// noteFault keeps the first check that did not hold, or else the last step whose submit, page or
// download failed. What a later step has put right is no fault.
func (o *overview) noteFault(step history.Step) {
	isAccepted := func(r history.Remark) bool { return r.Kind == event.SubmitAccepted }
	switch {
	case o.Fault.IsCheck():
		if step.IsCheck() && step.Task == o.Fault.Task && failures(step) == 0 {
			o.Fault = history.Step{}
		}
	case step.IsCheck() && failures(step) > 0, slices.ContainsFunc(step.Remarks, history.Remark.IsFailure):
		o.Fault = step
	case slices.ContainsFunc(step.Remarks, isAccepted):
		o.Fault = history.Step{}
	}
}

func (o *overview) noteTroubles(step history.Step) {
	add := func(text string) {
		switch {
		case slices.ContainsFunc(o.Troubles, func(t trouble) bool { return t.Text == text }):
		case len(o.Troubles) < mostTroubles:
			o.Troubles = append(o.Troubles, trouble{step.Number, text})
		default:
			o.MoreTroubles++
		}
	}
	for _, act := range step.Acts {
		if act.Outcome == history.Refused && !act.IsCheck() {
			add(act.Sentence() + ": " + act.Cause())
		}
	}
	for _, problem := range step.Problems {
		if asked, err := url.Parse(problem.URL); err == nil && asked.Path != "" && problem.Kind == "request" {
			problem.Text = asked.Path + ": " + problem.Text
		}
		add(problem.Text)
	}
}

// DownloadLink is the address of a download from the page, or "" if the folder no longer holds it.
func (p *page) DownloadLink(path string) string {
	name := filepath.Base(path)
	if _, err := p.folder.Stat(filepath.Join(history.DownloadsDir, name)); err != nil {
		return ""
	}
	return p.up + history.DownloadsDir + "/" + url.PathEscape(name)
}

func failures(step history.Step) int {
	count := 0
	for _, act := range step.Acts {
		if act.Outcome == history.Refused {
			count++
		}
	}
	return count
}
