package fill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
)

const (
	runsDir = "runs"
	// longestShownCell bounds what the model is shown of a cell, which it only has to bind.
	longestShownCell = 200
)

// worker enters one row at a time, in a browser context of its own.
type worker struct {
	*run
	session *engine.Session
	browser *browser.Browser
	gate    gate
	// home is the page on which a row begins: the start page, or where the login led.
	home string
	// tabs counts those that the last row left open.
	tabs int
	// steps counts those in the session's run folder.
	steps   int
	attempt *attempt
	// fields are those that earlier rows have gone into.
	fields []*usedField
	// journaled is set once the journal says that the row in hand is on its way.
	journaled atomic.Bool
}

func (r *run) newWorker(ctx context.Context) (*worker, error) {
	w, config := &worker{run: r, home: r.job.Config.URL, attempt: &attempt{}}, r.job.Config
	config.Clerk, config.Out = w, history.NewDir(filepath.Join(r.journal.Dir(), runsDir))
	config.MaxCost /= float64(r.workers)
	config.OnStep = func(step history.Step) {
		w.attempt.unrepeatable = w.attempt.unrepeatable || slices.ContainsFunc(step.Acts, typesWhatItRead)
		if w.steps = step.Number; r.job.Config.OnStep != nil {
			r.job.Config.OnStep(step)
		}
	}
	config.OnProgress = func(doing string) {
		if tell := r.job.Config.OnProgress; tell != nil && w.attempt.piloted == nil {
			tell(doing)
		}
	}
	if config.Hold != nil {
		config.Hold = w.hold
	}
	var err error
	if w.session, err = engine.Open(ctx, r.job.Task, config); err != nil {
		return nil, err
	}
	w.browser = w.session.Browser()
	w.browser.GuardWrites(w.gate.permit)
	return w, nil
}

// typesWhatItRead reports whether the model typed a figure from the screen, which may be another for the next row.
func typesWhatItRead(act history.Act) bool {
	a, _ := action.Unmarshal(act.Action) // The loop has just written it.
	typed, types := a.(action.Type)
	return types && len(act.ReadFrom) > 0 && len(typed.Text) >= shortestEcho && hasDigit(typed.Text)
}

// hold keeps what a person has done by hand from being missed in later rows.
func (w *worker) hold(ctx context.Context) (touched bool, err error) {
	touched, err = w.job.Config.Hold(ctx)
	w.attempt.unrepeatable = w.attempt.unrepeatable || touched
	return touched, err
}

// close ends the browser. A run folder in which the model did nothing is not kept.
func (w *worker) close() (history.Result, error) {
	end := engine.Outcome{Status: history.Success, Reason: "these are the steps that the model decided; results.csv has each row's ending"}
	result, err := w.session.Close(end, nil)
	if w.steps == 0 {
		err = errors.Join(err, os.RemoveAll(w.session.Dir()))
	}
	return result, err
}

func (w *worker) journal(row sheet.Row) error {
	err := w.run.journal.Sending(row)
	w.journaled.Store(err == nil || w.journaled.Load())
	return err
}

// fill enters a row. With an error, the outcome says what is known of it.
func (w *worker) fill(ctx context.Context, row sheet.Row) (journal.Outcome, error) {
	w.journaled.Store(false)
	calls, usage := w.session.Spent()
	firstStep := w.steps + 1
	outcome, err := w.enterRow(ctx, row)
	if w.gate.open(nil); w.browser.MayResend() {
		w.warn("This Chrome does not open chrome://net-internals, so it may send a row twice if the site drops a connection. " +
			"Check the site for doubles, or name a full Chrome without that policy with --chrome.")
	}
	if err == nil {
		var screen browser.Screen
		if screen, err = w.browser.Look(ctx); err == nil {
			outcome.Picture, w.tabs = screen.Frame.Bytes(), len(screen.Tabs)
			if w.job.Config.OnScreen != nil {
				w.job.Config.OnScreen(screen)
			}
		}
	}
	switch {
	case outcome.Status != "":
	case w.journaled.Load():
		outcome = ending(journal.Unknown, "cut off between its submit and the confirmation")
	default:
		outcome.Status = journal.Pending
	}
	callsNow, usageNow := w.session.Spent()
	outcome.ModelCalls, outcome.Usage = callsNow-calls, usageNow.Since(usage)
	if w.steps >= firstStep {
		outcome.Run, outcome.Step = filepath.Join(runsDir, filepath.Base(w.session.Dir())), firstStep
	}
	return outcome, err
}

// enterRow tries each recipe that serves the row, and then the model.
func (w *worker) enterRow(ctx context.Context, row sheet.Row) (journal.Outcome, error) {
	var tried []*recipe
	var misfit error
	var release func()
	for mayLogIn := true; ; {
		r := w.book.recipeFor(row, tried)
		if r == nil && release == nil {
			// Another worker may be learning just what this row needs.
			var err error
			if release, err = w.turnToLearn(ctx); err != nil {
				return journal.Outcome{}, err
			}
			defer release()
			continue
		}
		if err := w.openForm(ctx, row); err != nil {
			return journal.Outcome{}, err
		}
		p := &pilot{worker: w}
		var first engine.Pilot
		if r != nil {
			if p.steps, first = r.Steps, p; r.Choice == nil {
				p.unexamined = r
			}
		} else if misfit != nil {
			first = briefing{misfit}
		}
		end, err := w.play(ctx, row, first)
		if err != nil {
			return journal.Outcome{}, err
		}
		sent := w.attempt.lastSend()
		switch expired := sent != nil && len(w.attempt.sends) == 1 && w.bounced(sent.reply); {
		case mayLogIn && (expired || p.misfit != nil && !w.attempt.hasCells && w.book.read().Login != nil):
			mayLogIn, w.home = false, w.job.Config.URL
		case p.misfit != nil:
			tried, misfit = append(tried, r), p.misfit
		default:
			return w.conclude(ctx, end, r, len(tried) > 0)
		}
		if err := w.retract(row); err != nil {
			return journal.Outcome{}, err
		}
	}
}

// conclude judges a row, and keeps what the model has shown. r is the recipe that began it, if any.
func (w *worker) conclude(ctx context.Context, end engine.Outcome, r *recipe, afterMisfit bool) (journal.Outcome, error) {
	t, byModel := w.attempt, r == nil || end.Handover != ""
	if ctx.Err() != nil {
		return journal.Outcome{}, context.Cause(ctx)
	}
	outcome, err := w.judge(ctx, end, byModel)
	switch {
	case err != nil, outcome.Status != journal.Saved && !t.withheld:
	case byModel:
		err = w.learn(&outcome)
	default:
		if w.replayed.Store(true); afterMisfit {
			err = w.book.prefer(r)
		}
	}
	if err = haltFor(end, err); err != nil && outcome.Status == journal.Failed && !t.sentCells() {
		outcome = journal.Outcome{Status: journal.Pending} // The row is not to blame.
	}
	return outcome, err
}

// learn keeps the model's way through the row, and notes in the outcome what that did not enter.
func (w *worker) learn(outcome *journal.Outcome) error {
	t := w.attempt
	r := &recipe{Steps: t.lesson(), Row: w.cellsOf(t.row), Unused: t.unused, Choice: new(t.choice), recorded: t.row}
	r.bindWrittenOut(w.job.Sheet.Columns, w.given())
	if usable := !t.unrepeatable && len(r.Steps) > 0 && w.prepare(r) == nil; !usable {
		return nil
	}
	outcome.Reason = cmp.Or(outcome.Reason, r.unaccounted(w.job.Sheet.Columns))
	return w.book.prefer(r)
}

// haltFor returns why no row can follow one that ended so, or nil. failure came after that ending.
func haltFor(end engine.Outcome, failure error) error {
	switch cause := cmp.Or(failure, end.Cause); {
	case errors.Is(cause, engine.ErrOverBudget):
		return &stop{history.Stopped, cause.Error()}
	case errors.Is(cause, engine.ErrNoModel):
		return engine.BadInput(fmt.Errorf("a row has to be learned, and %w", cause))
	case failure == nil && end.Status == history.NeedsInput:
		return &stop{end.Status, end.Reason}
	}
	return failure
}

// play does a row from the page that shows: by the pilot or, without one, by the model.
func (w *worker) play(ctx context.Context, row sheet.Row, p engine.Pilot) (engine.Outcome, error) {
	w.attempt = &attempt{row: row}
	w.browser.ForgetEntries()
	task := engine.Task{Text: w.describe(row), Pilot: p, Unseen: true, MayBeRejected: true}
	if p == nil {
		if err := w.session.Look(ctx); err != nil {
			return engine.Outcome{}, err
		}
	}
	return w.session.Do(ctx, task)
}

// describe is the task with this row, and no other.
func (w *worker) describe(row sheet.Row) string {
	var text strings.Builder
	text.WriteString(w.job.Task + "\nThe row:")
	for i, column := range w.job.Sheet.Columns {
		fmt.Fprintf(&text, "\n{{%s}} = %q", column, guard.Line(row.Cells[i], longestShownCell))
	}
	return text.String()
}

// openForm leaves whatever the last row left, and loads a page afresh, logged in if it can be.
func (w *worker) openForm(ctx context.Context, row sheet.Row) error {
	w.attempt = &attempt{row: row}
	w.gate.open(nil)
	if w.job.Ledger.DryRun {
		w.browser.BlockWrites(false)
	}
	err := w.closeDialog(ctx, false)
	for ; err == nil && w.tabs > 1; w.tabs-- {
		err = w.leaveBy(ctx, action.CloseTab{Index: w.tabs})
	}
	if err == nil {
		err = w.leaveBy(ctx, action.Goto{URL: w.home})
	}
	// An address with a fragment loads nothing new on its own page.
	if err == nil && strings.Contains(w.home, "#") {
		err = w.leaveBy(ctx, action.Reload{})
	}
	if err == nil {
		_, err = w.logIn(ctx, row)
	}
	return err
}

// leaveBy does an action, and says yes if the page asks whether to leave.
func (w *worker) leaveBy(ctx context.Context, a action.Action) error {
	if err := w.tidy(ctx, a); err != nil {
		return err
	}
	return w.closeDialog(ctx, true)
}

func (w *worker) closeDialog(ctx context.Context, accept bool) error {
	answer := action.Dialog{Accept: accept}
	if open, err := w.browser.Landmarks(ctx, answer, nil); err != nil || len(open) == 0 {
		return err
	}
	return w.tidy(ctx, answer)
}

// tidy passes over an action that is refused, since the steps that follow find out whether the form shows.
func (w *worker) tidy(ctx context.Context, a action.Action) error {
	err := w.browser.AimUnseen(ctx, a)
	if err == nil {
		_, err = w.browser.Do(ctx, a)
	}
	if _, refused := errors.AsType[*browser.Refusal](err); refused {
		return nil
	}
	return err
}
