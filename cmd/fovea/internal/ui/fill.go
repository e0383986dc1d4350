package ui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/fill/advice"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/remote"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/slot"
	"github.com/fovea-agent/fovea/history"
)

// HandTask is the task of a fill by hand that was given none.
const HandTask = "enter each row as the first one is entered"

type fillRequest struct {
	sheetSetup
	Retry, Afresh, DryRun, Trial bool
	Secrets                      typedSecrets
}

// fillOrder is one run of a sheet.
type fillOrder struct {
	title, task, url string
	sheet            *sheet.Sheet
	rows             fill.Options
	// settlement, if set, has the run settle rows and send none.
	settlement fill.Settlement
	// isTrial has the fill wait after its first row, for the word to go on.
	isTrial bool
	// isByHand has the person do the rows that would go to the model.
	isByHand bool
	// given is the Job of a command, which has settings and listeners of its own.
	given fill.Job
	// replaces is the folder of an earlier fill that this one is not to resume.
	replaces string
	// secrets are what the person has typed for this run.
	secrets typedSecrets
}

// naming returns the place of the column by which the page names a row.
func (o fillOrder) naming() int { return max(0, o.sheet.Column(cmp.Or(o.rows.Key, o.rows.Group))) }

func (s *Server) startFill(ctx context.Context, r fillRequest) (asked taskStarted, err error) {
	if r.ByHand && strings.TrimSpace(r.Task) == "" {
		r.Task = HandTask
	}
	o := fillOrder{
		title: r.Name + ": " + r.Task, task: r.Task, isTrial: r.Trial, isByHand: r.ByHand, secrets: r.Secrets,
		rows: fill.Options{Key: r.Key, Group: r.Group, Retry: r.Retry, DryRun: r.DryRun},
	}
	if o.sheet, err = s.openSheet(r.sheetChoice); err != nil {
		return asked, err
	}
	if _, isReady := s.account.model(ctx); !isReady && !r.ByHand {
		return asked, refuse("no model is connected yet; connect one in Settings, or tick “I enter the first row myself”")
	}
	if err := checkTask(o.task); err != nil {
		return asked, err
	}
	if o.url, err = startPage(r.URL); err != nil {
		return asked, err
	}
	if r.Afresh {
		if o.replaces, err = s.earlierFolder(o); err != nil {
			return asked, err
		}
	}
	if err := s.remember(r.sheetSetup); err != nil {
		return asked, err
	}
	return s.runFill(ctx, o, nil)
}

// earlierFolder returns the folder that an order would resume, if there is one and it may be set aside.
func (s *Server) earlierFolder(o fillOrder) (string, error) {
	dir := fill.DefaultDir(o.sheet, fill.Options{URL: o.url, StateDir: s.options.StateDir})
	switch earlier, err := fill.Summarize(dir); {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	case err != nil:
		return "", refuse("%s", withoutFlags(err.Error()))
	case earlier.Tally.Unknown > 0: // The folder alone knows how far such a row got.
		return "", refuse("the earlier fill has unknown rows; press “See the results”, and settle them first")
	}
	return dir, nil
}

// runFill starts an order. If that cannot begin, the rows of the fill before it stay on the page.
func (s *Server) runFill(ctx context.Context, o fillOrder, before *filled) (asked taskStarted, err error) {
	config, err := s.config(ctx, before == nil && !o.isByHand)
	if err != nil {
		return asked, err
	}
	config.URL, config.Out, o.rows.StateDir = o.url, "", s.options.StateDir
	login := o.loginSecret(config)
	name, _, _ := strings.Cut(login, "@")
	config.Secrets = secretsIn(o.task+"\n"+o.settlement.Lookup+"\n"+slot.Of(name), config.Secrets)
	if login != "" && len(secretsIn(slot.Of(name), config.Secrets)) == 0 {
		secret, err := o.secrets.find(login)
		if isUsable := err == nil; !isUsable {
			return taskStarted{Missing: []string{login}}, nil
		}
		config.Secrets = append(config.Secrets, secret)
	}
	return asked, s.launchFill(o, config, before, func(fill.Result, error) {})
}

// loginSecret names the password of the login that an order would repeat, if a person has typed that by hand.
func (o fillOrder) loginSecret(config agent.Config) string {
	if o.replaces != "" || o.settlement != (fill.Settlement{}) {
		return ""
	}
	rows := o.rows
	rows.URL = o.url
	return fill.LoginSecret(fill.DefaultDir(o.sheet, rows), fill.Job{Sheet: o.sheet, Task: o.task, Config: config})
}

func (s *Server) launchFill(o fillOrder, config agent.Config, before *filled, ended func(fill.Result, error)) error {
	return s.start(sheetJob, o.title, func(ctx context.Context, j *job) {
		config = j.watched(config)
		warn := config.OnWarning
		config.Person, config.OnWarning = rowHelper{j}, func(text string) { warn(asNotice(text)) }
		if tell := o.given.Config.OnWarning; tell != nil {
			config.OnWarning = func(text string) { warn(text); tell(text) }
		}
		config.OnStep = j.noteStep
		j.work(ctx, func(ctx context.Context) (entry, []link) {
			result, err := j.fill(ctx, o, config)
			ended(result, err)
			ending, shown := entry{Status: string(result.Status), Title: tallyWords(result.Tally), Text: result.Reason}, &filled{order: o, result: result}
			if o.rows.DryRun {
				ending.Title, ending.Text = "Nothing was sent", strings.Replace(ending.Text, "was saved", "can be saved", 1)
				if now, _ := j.peek(); now.Done == 0 && result.Status == history.Success {
					shown.wasIdle, ending.Text = true, "no row is left to try; the table has what earlier runs did"
				}
			}
			if result.Report == "" {
				ending, shown = failure(ctx, err), before
			}
			ending.Title, ending.Text = withoutFlags(ending.Title), asNotice(ending.Text)
			if shown == nil {
				return ending, nil
			}
			j.update(func(s *state) { s.dir, s.filled, s.HasRows, s.Usage = shown.result.RunDir, shown, true, result.Usage })
			return ending, shown.links()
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
	return answer.words(), err
}

func (j *job) fill(ctx context.Context, o fillOrder, config agent.Config) (result fill.Result, err error) {
	work := fill.Job{Sheet: o.sheet, Task: o.task, Config: config, Ledger: o.rows, Workers: o.given.Workers, Rate: o.given.Rate}
	if o.isByHand {
		work.Clerk = clerk{j}
	}
	work.Confirm = func(ctx context.Context, plan fill.Plan) (bool, error) {
		if o.isByHand {
			plan.Dollars = nil
		}
		return j.confirm(ctx, plan, o.sheet.Undoes != "")
	}
	work.OnBegin = func(dir string) { j.update(func(s *state) { s.dir = dir }) }
	work.OnLearn = func(row sheet.Row, why string) {
		if o.given.OnLearn != nil {
			o.given.OnLearn(row, why)
		}
		if o.isByHand {
			j.update(func(s *state) { s.Hand.Why = whyUnserved(why) })
		} else {
			j.note(fmt.Sprintf("Row %d needs the model: %s", row.Line, whyUnserved(why)))
		}
	}
	work.OnProgress = func(p fill.Progress) {
		if j.noteRow(p, o); o.given.OnProgress != nil {
			o.given.OnProgress(p)
		}
		if o.isTrial && p.Done < p.Total {
			o.isTrial = false
			j.offerTheRest(ctx, p)
		}
	}
	if o.replaces != "" {
		if _, err := fill.SetAside(o.replaces, o.rows.StateDir); err != nil {
			return result, err
		}
		j.note("The earlier results are kept under Past runs.")
	}
	if o.settlement == (fill.Settlement{}) {
		result, err = fill.Run(ctx, work)
	} else {
		result, err = fill.Settle(ctx, work, o.settlement)
	}
	if o.given.Sheet == nil { // A command tells of them itself.
		for _, warning := range result.Warnings {
			config.OnWarning(warning)
		}
	}
	return result, err
}

// noteStep shows a step without what its refusals tell the model to do. A check is the fill's own
// question to the model, to which "no" is no fault, so only what was seen shows.
func (j *job) noteStep(step history.Step) {
	if step.IsCheck() {
		step.Acts, step.Notices = nil, nil
	}
	step.Acts = slices.Clone(step.Acts)
	step.Handover = "" // OnLearn has told why the row needs the model.
	for i, act := range step.Acts {
		if step.Acts[i].Error = withoutFlags(act.Error); strings.Contains(act.Error, string(advice.Withheld)) {
			step.Acts[i].Outcome, step.Acts[i].Error = history.Skipped, "left undone, since a preview sends nothing"
		}
	}
	j.update(func(s *state) { s.addStep(step) })
}

func (j *job) note(text string) { j.update(func(s *state) { s.add(entry{Kind: "note", Title: text}) }) }

func (j *job) confirm(ctx context.Context, plan fill.Plan, isUndo bool) (bool, error) {
	p, entered := promptFor(mapping, plan.Submit), list{Title: fmt.Sprintf("Row %d, as the form holds it", plan.Line)}
	for _, b := range plan.Mapping {
		f := field{Name: cmp.Or(b.Field, "A field"), Value: b.Holds, Source: b.Source}
		if b.Change != nil {
			f.Old = &b.Change.Old
		}
		entered.Fields = append(entered.Fields, f)
	}
	p.Lists = []list{entered}
	if isUndo {
		p.Notes = append(p.Notes, "This puts the old values back, also where someone has changed those fields since.")
	}
	if len(plan.Unused) > 0 {
		p.Notes = append(p.Notes, "Columns that are not entered so far: "+strings.Join(plan.Unused, ", ")+".")
	}
	total := fmt.Sprintf("Rows to send: %d.", plan.Rows)
	if plan.Dollars != nil && *plan.Dollars > 0 {
		total += fmt.Sprintf(" The model should cost about $%.2f.", math.Ceil(100**plan.Dollars)/100)
	}
	p.Notes = append([]string{total}, p.Notes...)
	answer, err := j.ask(ctx, p, nil)
	return answer.Yes, err
}

func (j *job) noteRow(p fill.Progress, o fillOrder) {
	title := fmt.Sprintf("Row %d: %s", p.Row.Line, guard.Line(cmp.Or(p.Row.Cells[o.naming()], cmp.Or(p.Row.Cells...)), 40))
	status, reason := asShown(p.Outcome.Status, p.Outcome.Reason, o.rows.DryRun && len(p.Outcome.Changes) > 0)
	j.update(func(s *state) {
		s.add(entry{Kind: "result", Title: title, Text: guard.Line(reason, longestCaption), Status: string(status), Dollars: p.Outcome.Usage.Dollars})
		s.Done, s.Total, s.Usage, s.SecondsLeft, s.Plan = p.Done, p.Total, p.Usage, p.Left.Seconds(), nil
	})
}

var fates = map[fill.Status]string{
	fill.Saved: "is saved", fill.Unchanged: "needed no change", fill.Done: "is done", fill.NotFound: "was not found on the site",
	fill.Rejected: "was rejected by the site", fill.Failed: "could not be entered", fill.Unknown: "may or may not have arrived", fill.Pending: "was not sent",
}

// offerTheRest keeps the only worker from its next row until the person has decided.
func (j *job) offerTheRest(ctx context.Context, p fill.Progress) {
	offer := prompt{Kind: theRest, Text: fmt.Sprintf("Row %d %s. Rows left: %d.", p.Row.Line, fates[p.Outcome.Status], p.Total-p.Done)}
	if !p.Outcome.Status.IsComplete() || p.Outcome.LacksFile {
		offer.Kind, offer.Notes = snag, []string{withoutFlags(p.Outcome.Reason)}
	}
	if answer, _ := j.ask(ctx, offer, nil); !answer.Yes { // It fails only once stopped.
		j.update(func(s *state) { s.setWish(stop) })
	}
}
