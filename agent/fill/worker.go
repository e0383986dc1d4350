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
	"sync"
	"sync/atomic"

	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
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
	// form is the row in hand, as the browser follows it.
	form   *browser.Row
	permit writePermit
	// home is the page on which a row begins, unless it has its own: the start page, or where the login led.
	home string
	// tabs counts those that the last row left open.
	tabs    int
	attempt *attempt
	number  int
	// handwork is set while a person helps before a row.
	handwork *handwork
	// offered are the fields as rows had left them just before the form was loaded, and just after.
	offered []usedField
	// journaled is set once the journal says that the row in hand is on its way.
	journaled atomic.Bool
	// saved is set once it says that the row is saved, while its files are still to come.
	saved atomic.Pointer[journal.Outcome]
	// stopping is held while a stop and the row's first write decide which of them came first.
	stopping sync.Mutex
	// dropRow ends the row in hand at once.
	dropRow context.CancelFunc
}

func (r *run) newWorker(ctx context.Context, number int) (*worker, error) {
	w, config := &worker{run: r, number: number, home: r.job.Config.URL, attempt: &attempt{}}, r.job.Config
	config.Out = history.NewDir(filepath.Join(r.journal.Dir(), runsDir))
	config.URL = r.firstAddress()
	config.Browser.BlocksWrites = r.job.Ledger.DryRun
	config.OnStep = func(step history.Step) {
		w.attempt.unrepeatable = w.attempt.unrepeatable || typesWhatItRead(step)
		w.noteHandwork(step)
		if r.job.Config.OnStep != nil {
			r.job.Config.OnStep(step)
		}
	}
	if config.Hold != nil {
		config.Hold = w.hold
	}
	var err error
	if w.session, err = engine.Open(ctx, r.job.Task, config); err != nil {
		return nil, err
	}
	w.session.Budget, w.session.Standing, w.browser = r.budget, &r.standing, w.session.Browser()
	w.form = w.browser.NewRow(w.permit.allows)
	return w, nil
}

// typesWhatItRead reports whether a step wrote out a figure from the screen or a value that was read, which may be
// another for the next row. Of a person's words, only those that the page has given out have a reading.
func typesWhatItRead(step history.Step) bool {
	return slices.ContainsFunc(step.Acts, func(act history.Act) bool {
		a, _ := action.Unmarshal(act.Action) // The loop has just written it.
		typed, types := a.(action.Type)
		return types && len(typed.Text) >= shortestEcho && slices.ContainsFunc(act.ReadFrom, func(r history.Reading) bool {
			return hasDigit(typed.Text) || r.Name != "" && (r.From == nil || step.Model == history.ByHand)
		})
	})
}

// hold keeps what a person has done by hand from being missed in later rows. A stop ends any
// pause, so that the row in hand can be finished.
func (w *worker) hold(ctx context.Context) (touched bool, err error) {
	if w.life.Err() == nil {
		paused, cancel := w.untilStopped(ctx)
		defer cancel()
		touched, err = w.job.Config.Hold(paused)
	}
	w.attempt.unrepeatable = w.attempt.unrepeatable || touched
	if w.life.Err() != nil {
		err = context.Cause(ctx)
	}
	return touched, err
}

// close ends the browser. A run folder in which the model did nothing is not kept.
func (w *worker) close() (history.Result, error) {
	end := engine.Outcome{Status: history.Success, Reason: w.forClerk("these are the steps that the model decided; results.csv has each row's ending")}
	result, err := w.session.Close(end, nil)
	if result.Steps == 0 {
		err = errors.Join(err, os.RemoveAll(w.session.Dir()))
	}
	return result, err
}

// fill enters a row. With an error, the outcome says what is known of it.
func (w *worker) fill(ctx context.Context, row sheet.Row) (journal.Outcome, error) {
	before := w.session.Totals()
	outcome, err := w.enterRow(ctx, row)
	w.permit.open(nil)
	w.fields.endRow(w.number, outcome.Status == journal.Saved)
	if w.form.MayResend() {
		w.warn("This Chrome does not open chrome://net-internals, so it may send a row twice if the site drops a connection. " +
			"Check the site for doubles, or let fovea start its own Chrome, without --cdp.")
	}
	if err == nil && outcome.Picture == nil {
		outcome.Picture, err = w.lastPicture(ctx)
	}
	switch saved := w.saved.Swap(nil); {
	case saved != nil && outcome.Status != journal.Saved:
		outcome.Status, outcome.Reason, outcome.Collected, outcome.LacksFile = journal.Saved, cmp.Or(outcome.Reason, saved.Reason), saved.Collected, len(outcome.Files) == 0
	case outcome.Status != "":
	case w.journaled.Load() && !errors.Is(err, errNotConfirmed):
		outcome = ending(journal.Unknown, "cut off between its submit and the confirmation")
	default:
		outcome.Status = journal.Pending
	}
	if w.noteChanges(&outcome); outcome.Status == journal.Unchanged && w.job.Ledger.DryRun {
		outcome.Reason = cmp.Or(outcome.Reason, "its record holds these values already")
	}
	outcome.Reason = w.forClerk(outcome.Reason)
	now := w.session.Totals()
	outcome.ModelCalls, outcome.Usage = now.ModelCalls-before.ModelCalls, now.Usage.Since(before.Usage)
	if now.Steps > before.Steps {
		outcome.Run, outcome.Step = filepath.Join(runsDir, filepath.Base(w.session.Dir())), before.Steps+1
	}
	return outcome, err
}

// lastPicture looks at the page that a row ended on. The journal keeps that, and not the run folder.
func (w *worker) lastPicture(ctx context.Context) ([]byte, error) {
	screen, err := w.browser.Look(ctx)
	if err != nil {
		return nil, err
	}
	w.tabs = len(screen.Tabs)
	if w.job.Config.OnScreen != nil {
		w.job.Config.OnScreen(screen)
	}
	return screen.Frame.Bytes(), nil
}

// enterRow tries each recipe that serves the row, and then the model.
func (w *worker) enterRow(ctx context.Context, row sheet.Row) (journal.Outcome, error) {
	if _, err := w.start.For(row); err != nil {
		return ending(journal.Failed, "not sent: %v", err), nil
	}
	if from := w.journal.Progress(row); from.Stages > 0 {
		return w.goOn(ctx, row, from)
	}
	// absent are those of tried that have found no record for the row.
	var tried, absent []*recipe
	var mismatch *engine.Handover
	var refused []rejectedValue
	var release func()
	for mayLogIn := true; ; {
		r := w.cache.recipeFor(row, slices.Concat(tried, w.cache.unfitFor(tried, absent)))
		if isAbsent := len(absent) > 0 && len(absent) == len(tried); r == nil && isAbsent && w.endsWithoutRecord() {
			return w.notFound(absent[0].Choice.Key[0]), nil
		}
		if w.needsModel(r) && release == nil {
			// Another worker may be learning just what this row needs.
			var err error
			if release, err = w.turnToLearn(ctx); err != nil {
				return journal.Outcome{}, err
			}
			defer release()
			continue
		}
		if faults := w.disagreements(row, r.headerColumns()); len(faults) > 0 {
			return ending(journal.Failed, "not sent: %v", faults), nil
		}
		before := w.fields.read()
		if err := w.openForm(ctx, row); err != nil {
			return journal.Outcome{}, err
		}
		w.offered = slices.Concat(before, w.fields.read())
		p, decider := &replayer{}, w.model()
		switch {
		case r != nil:
			p = w.newReplayer(r.stepsFor(row))
			p.tried, p.leavesSubmit, decider = []*recipe{r}, w.needsModel(r), engine.Fallback(p, decider)
			if r.Choice == nil {
				p.unexamined = r
			}
		case mismatch != nil:
			why := "a step did not fit this row, which begins again on a fresh form: " + mismatch.Reason
			decider = engine.Fallback(&engine.Handover{Reason: why, Words: mismatch.ForPeople()}, decider)
			w.tellWhy(row, mismatch.ForPeople())
		default:
			w.tellWhy(row, w.whyUnserved(row))
		}
		end, err := w.play(ctx, row, decider)
		if err != nil {
			return journal.Outcome{}, err
		}
		sent := w.attempt.lastSend()
		switch expired := sent != nil && len(w.attempt.sends) == 1 && w.asksForLogin(sent.reply); {
		case errors.Is(end.Cause, errSignedIn):
			tried, absent, mismatch = nil, nil, nil
		case p.isAbsent && r.isKeyed():
			tried, absent, mismatch = append(tried, r), append(absent, r), p.mismatch
		case mayLogIn && (expired || p.mismatch != nil && !w.attempt.hasCells && w.cache.read().Login != nil):
			mayLogIn, w.home = false, w.job.Config.URL
		case p.mismatch != nil:
			tried, mismatch, refused = append(tried, r), p.mismatch, w.attempt.rejected
		default:
			w.attempt.wasAbsent = len(absent) > 0
			w.noteHopeless(refused, end)
			return w.conclude(ctx, end, r, len(tried) > len(absent))
		}
		if err := w.retract(row); err != nil {
			return journal.Outcome{}, err
		}
	}
}

// conclude judges a row, and keeps what the model has shown. r is the recipe that began it, if any.
func (w *worker) conclude(ctx context.Context, end engine.Outcome, r *recipe, afterMismatch bool) (journal.Outcome, error) {
	t, byModel := w.attempt, r == nil || end.Handover != ""
	if ctx.Err() != nil {
		return journal.Outcome{}, context.Cause(ctx)
	}
	if halt := haltFor(end, nil); halt != nil && w.waitsOnConfirm(ctx) {
		return journal.Outcome{Status: journal.Pending}, halt
	}
	if !claimsSuccess(end) {
		if halt := w.refusedLogin(ctx, byModel); halt != nil {
			return journal.Outcome{Status: journal.Pending}, cmp.Or(haltFor(end, nil), halt)
		}
	}
	judge := w.judge
	if w.job.Ledger.DryRun {
		judge = w.dryJudge(r)
	}
	outcome, err := w.judgeWithIntake(ctx, end, byModel, judge)
	outcome = w.judgeLines(outcome)
	switch {
	case err != nil, !outcome.Status.IsComplete() && !t.withheld:
	case byModel:
		err = w.learn(ctx, &outcome)
	default:
		w.replayed.Store(true)
		// Steps of format 1 that have been played are stored in words.
		if afterMismatch || slices.ContainsFunc(r.Steps, func(s step) bool { return s.Recorded.IsOld() }) {
			err = w.cache.prefer(r)
		}
	}
	err = haltFor(end, err)
	if err != nil && outcome.Status == journal.Failed && !t.sentCells() {
		outcome = journal.Outcome{Status: journal.Pending} // The row is not to blame.
	}
	return outcome, err
}

// waitsOnConfirm reports whether the row's submit got no further than the page's own "Are you sure?".
func (w *worker) waitsOnConfirm(ctx context.Context) bool {
	if slices.ContainsFunc(w.attempt.sends, func(s *send) bool { return s.awaited && s.reply.Writes > 0 }) {
		return false
	}
	open, _ := w.browser.Targets(ctx, action.Dialog{}, nil, "") // Judging the row meets any failure too.
	return len(open) > 0 && open[0].Target.Role == action.Role(event.Confirm)
}

// play does a row from the page that shows.
func (w *worker) play(ctx context.Context, row sheet.Row, decider engine.Decider) (engine.Outcome, error) {
	w.attempt = &attempt{row: row}
	return w.playAttempt(ctx, decider)
}

func (w *worker) playAttempt(ctx context.Context, decider engine.Decider) (engine.Outcome, error) {
	row := w.attempt.row
	w.form = w.browser.NewRow(w.permit.allows)
	w.session.ForgetValues()
	if w.job.Clerk != nil {
		defer w.job.Clerk.Leave()
	}
	cells := map[string]string{}
	for i, column := range w.job.Sheet.Columns {
		cells[column] = row.Cells[i]
	}
	return w.session.Do(ctx, engine.Task{Text: w.describe(row), Cells: cells, Decider: decider, MayBeRejected: true})
}

// describe is the task with this row, and no other.
func (w *worker) describe(row sheet.Row) string {
	var text strings.Builder
	text.WriteString(w.job.Task + "\nThe row:")
	for i, column := range w.job.Sheet.Columns {
		fmt.Fprintf(&text, "\n{{%s}} = %q", column, guard.Line(row.Cells[i], longestShownCell))
	}
	if w.job.Sheet.Undoes != "" {
		text.WriteString(undoNote)
	}
	if w.start.IsBound() {
		fmt.Fprintf(&text, "\nThe row begins on its own page. If a login leads elsewhere, goto %s", w.job.Config.URL)
	}
	return text.String() + w.describeLines(row) + w.cache.describeExpected() + w.knownSteps(row)
}

// openForm leaves whatever the last row left, and loads a page afresh, logged in if it can be.
func (w *worker) openForm(ctx context.Context, row sheet.Row) error {
	w.attempt = &attempt{row: row}
	w.permit.open(nil)
	if w.job.Ledger.DryRun {
		w.form.BlockWrites(true)
		w.form.TakeBlocked() // They are the last row's.
	}
	err := w.closeDialog(ctx, false)
	for ; err == nil && w.tabs > 1; w.tabs-- {
		err = w.leaveBy(ctx, action.CloseTab{Index: w.tabs})
	}
	if err == nil {
		err = w.goHome(ctx, row)
	}
	if err == nil {
		err = w.logIn(ctx, row)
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
	if open, err := w.browser.Targets(ctx, answer, nil, ""); err != nil || len(open) == 0 {
		return err
	}
	return w.tidy(ctx, answer)
}

// tidy passes over an action that is refused, since the steps that follow find out whether the form shows.
func (w *worker) tidy(ctx context.Context, a action.Action) error {
	_, _, err := w.session.Turn(ctx, engine.DeciderFunc(func(_ context.Context, o engine.Observation) (engine.Decision, error) {
		return o.Repeat(a, engine.KeepNothing), nil
	}))
	return err
}
