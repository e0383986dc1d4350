package ui

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/remote"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
)

type fillRequest struct {
	sheetChoice
	URL, Task, Key string
	Retry          bool
	// Trial has the fill wait after its first row, for the word to go on.
	Trial bool
}

func (s *Server) startFill(ctx context.Context, r fillRequest) error {
	read, err := s.openSheet(r.sheetChoice)
	if err != nil {
		return err
	}
	config, err := s.config(ctx, true)
	if err != nil {
		return err
	}
	if err := checkTask(r.Task); err != nil {
		return err
	}
	if config.URL, err = startPage(r.URL); err != nil {
		return err
	}
	rows := fill.Options{Key: r.Key, Retry: r.Retry, StateDir: s.options.StateDir}
	config.Secrets, config.Out = secretsIn(r.Task, config.Secrets), ""
	return s.start(sheetJob, r.Name+": "+r.Task, func(ctx context.Context, j *job) {
		config = j.watched(config)
		config.Person = rowHelper{j}
		config.OnStep = func(step history.Step) { j.update(func(s *state) { s.addStep(step) }) }
		j.work(ctx, func(ctx context.Context) (entry, []link) {
			return j.fill(ctx, fill.Job{Sheet: read, Task: r.Task, Config: config, Ledger: rows, Confirm: j.confirm}, r.Trial)
		})
	})
}

// rowHelper is the person during a fill. They have the browser only when the model asks, since only
// then does the fill expect what they may send.
type rowHelper struct{ *job }

// Answer implements agent.Person.
func (h rowHelper) Answer(ctx context.Context, text string) (string, error) {
	h.update(func(s *state) { s.Open = true })
	answer, err := h.ask(ctx, prompt{Kind: question, Text: text}, remote.TakeoverIn(ctx))
	h.update(func(s *state) {
		if s.Open = false; s.Wish == takeOver {
			s.setWish(goOn)
		}
	})
	return answer.Text, err
}

func (j *job) fill(ctx context.Context, work fill.Job, isTrial bool) (entry, []link) {
	work.OnProgress = func(p fill.Progress) {
		j.noteRow(p)
		if isTrial && p.Done < p.Total {
			isTrial = false
			j.offerTheRest(ctx, p)
		}
	}
	result, err := fill.Run(ctx, work)
	if result.RunDir == "" {
		return failure(ctx, err), nil
	}
	j.update(func(s *state) { s.dir, s.Usage = result.RunDir, result.Usage })
	for _, warning := range result.Warnings {
		work.Config.OnWarning(warning)
	}
	links := reportLink(result.RunDir)
	for _, path := range []string{result.Results, result.Workbook} {
		if path != "" {
			links = append(links, link{Label: filepath.Base(path), File: filepath.Base(path)})
		}
	}
	return entry{Status: string(result.Status), Title: result.Words(), Text: result.Reason}, links
}

func (j *job) confirm(ctx context.Context, plan fill.Plan) (bool, error) {
	p, entered := promptFor(mapping, plan.Submit), list{Title: fmt.Sprintf("Row %d, as the form holds it", plan.Line)}
	for _, b := range plan.Mapping {
		entered.Fields = append(entered.Fields, field{Name: cmp.Or(b.Field, "A field"), Value: b.Holds, Source: b.Source})
	}
	p.Lists = []list{entered}
	if len(plan.Unused) > 0 {
		p.Notes = append(p.Notes, "Columns that are not entered so far: "+strings.Join(plan.Unused, ", ")+".")
	}
	total := fmt.Sprintf("Rows to send: %d.", plan.Rows)
	if plan.Dollars != nil {
		total += fmt.Sprintf(" The model should cost about $%.2f.", math.Ceil(100**plan.Dollars)/100)
	}
	p.Notes = append(p.Notes, total)
	answer, err := j.ask(ctx, p, nil)
	return answer.Yes, err
}

func (j *job) noteRow(p fill.Progress) {
	title := fmt.Sprintf("Row %d: %s", p.Row.Line, guard.Line(cmp.Or(p.Row.Cells...), 40))
	j.update(func(s *state) {
		s.add(entry{Kind: "result", Title: title, Text: p.Outcome.Reason, Status: string(p.Outcome.Status), Dollars: p.Outcome.Usage.Dollars})
		s.Done, s.Total, s.Usage, s.SecondsLeft, s.Plan = p.Done, p.Total, p.Usage, p.Left.Seconds(), nil
	})
}

// offerTheRest keeps the only worker from its next row until the person has decided.
func (j *job) offerTheRest(ctx context.Context, p fill.Progress) {
	text := fmt.Sprintf("Row %d is %s. Rows left: %d.", p.Row.Line, p.Outcome.Status, p.Total-p.Done)
	if answer, _ := j.ask(ctx, prompt{Kind: theRest, Text: text}, nil); !answer.Yes { // It fails only once stopped.
		j.update(func(s *state) { s.setWish(stop) })
	}
}
