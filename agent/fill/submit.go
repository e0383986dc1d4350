package fill

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/slot"
)

// request is a step that is about to be done, by the model or in a replay.
type request struct {
	step
	// action is the step's, with its points where the targets are now.
	action action.Action
	next   engine.Performer
	// repeats means that it would submit a form again with nothing new in it.
	repeats bool
	// settles has its writes waited for, even if it is only an entry.
	settles bool
	// leadsOn means that more of the row is to be entered after it, which only a replay knows for sure.
	leadsOn, isReplayed bool
	// sendsLater means that a later step of the replay is a submit.
	sendsLater bool
	// isFollowed means that the next step goes on from an entry, as by a key or a pick from its suggestions.
	isFollowed bool
}

// vetoError is why a submit was not let through, where that is for the row's decider to answer.
type vetoError struct{ why error }

func (v vetoError) Error() string { return v.why.Error() }

// perform does a step with the row's values in it. It returns the send, if the step was one. That is
// among the attempt's sends only if it was awaited. The error may be a cellRefusal or a vetoError.
func (w *worker) perform(ctx context.Context, q request) (*send, error) {
	t, s := w.attempt, q.step
	if read, reads := q.action.(action.Read); reads {
		return nil, w.read(ctx, q, read)
	}
	if err := t.rereadReply(ctx, s); err != nil {
		return nil, err
	}
	if s.address.IsBound() {
		address, err := s.address.For(t.row)
		if err != nil {
			return nil, &engine.Halt{Reason: err.Error()}
		}
		if err := w.refuseNamesakes(ctx, s); err != nil {
			return nil, err
		}
		q.action = action.WithText(q.action, address)
	}
	if err := cmp.Or(w.refuseUngrouped(ctx, s), t.passStage(s)()); err != nil {
		return nil, err
	}
	if !s.enters() && s.Submit && w.holdsRow() && (!q.isReplayed || !q.leadsOn) {
		return nil, w.leaveUnsent(q)
	}
	if !s.enters() {
		t.hasCells = t.hasCells || s.Submit && (t.record != nil || t.picked)
		return w.guard(ctx, q, func() error { return q.next.Do(ctx, q.action) })
	}
	values, err := s.values(t.row)
	switch {
	case err != nil:
		return nil, cellRefusal{&browser.Refusal{Reason: err.Error()}}
	case s.Updates && t.record != nil && w.cache.kind() != addsToRecord:
		return w.update(ctx, q, values)
	case len(values) == 0:
		t.skip(s)
		return nil, w.undoCarryOver(ctx, q)
	}
	return w.enter(ctx, q, values)
}

// enter does an entry that has a value.
func (w *worker) enter(ctx context.Context, q request, values []string) (*send, error) {
	t, s := w.attempt, q.step
	switch {
	case !s.takesFrom(t.row), w.isGiven(s):
		plain, _ := withValue(q.action, s.text()) // values has checked it.
		return w.guard(ctx, q, func() error { return q.next.Do(ctx, plain) })
	case s.isBound() && len(slot.Names(s.value.Literal())) > 0:
		return nil, engine.Refuse("a column and a secret or a value that was read cannot be typed in one action")
	}
	t.hasCells = true
	w.remember(ctx, s, q.action, values)
	cells := w.attempt.row.Cells
	for _, line := range w.attempt.row.Lines {
		cells = slices.Concat(cells, line.Cells)
	}
	w.form.SetCells(cells)
	sent, err := w.guard(ctx, q, func() error { return q.enter(ctx, w.form, values) })
	if refusal, refused := errors.AsType[*browser.Refusal](err); refused {
		err = cellRefusal{refusal}
	} else if err == nil {
		w.rememberChoice(ctx, s, q.action)
	}
	return sent, err
}

// isGiven reports whether an entry is the task's own text, such as a user name that a cell happens to equal.
func (w *worker) isGiven(s step) bool {
	return !s.isBound() && len(s.text()) >= shortestEcho && strings.Contains(w.given(), s.text())
}

// enter puts a cell's values into a field, one after the other.
func (q request) enter(ctx context.Context, row *browser.Row, values []string) error {
	for i, value := range values {
		entry, err := withValue(q.action, value)
		if err != nil {
			return engine.Refuse("%v", err)
		}
		if more, types := entry.(action.Type); types && i > 0 {
			more.Point, more.Replace = nil, false
			entry = more
		}
		if err := q.next.Enter(ctx, row, entry); err != nil {
			return err
		}
	}
	return nil
}

func (w *worker) readBackBefore(ctx context.Context, s step) (err error) {
	if w.attempt.hasCells && s.mayEnd() {
		w.attempt.readBack, err = w.form.ReadBack(ctx)
	}
	return err
}

// guard does a step, and whatever must come before and after it if it is a submit or turns out one.
func (w *worker) guard(ctx context.Context, q request, act func() error) (*send, error) {
	t, s, isDryRun := w.attempt, q.step, w.job.Ledger.DryRun
	logsIn, mayEnd := !t.hasCells && (w.session.Secrets().Uses(s.text()) || w.form.EnteredPassword()), s.mayEnd()
	cleared := nothingToClear
	if !logsIn {
		shown, err := w.preview(ctx, q)
		if err != nil {
			return nil, err
		}
		cleared = w.clearance(ctx, q, shown)
	}
	t.leadsOn = q.leadsOn && q.isReplayed
	if s.Submit && (!isDryRun || !q.triesInDryRun()) {
		if err := cleared(); err != nil {
			return nil, t.stopped(s, err)
		}
	}
	if mayEnd {
		submit, err := w.form.MarkSubmit(ctx)
		if err != nil {
			return nil, err
		}
		t.submit, t.marked = submit, true
	}
	if isDryRun {
		w.form.BlockWrites(!logsIn)
	}
	w.permit.open(cleared)
	err := act()
	if err == nil && (mayEnd || q.settles) {
		err = w.browser.Settle(ctx)
	}
	wrote, stopped := w.permit.outcome()
	if isDryRun && w.meetsSubmit(q) {
		stopped = cleared()
	}
	refusal, refused := errors.AsType[*browser.Refusal](err)
	switch {
	case errors.Is(stopped, errUnchanged):
		return nil, w.leaveUnsent(q)
	case stopped != nil:
		return nil, t.stopped(s, stopped)
	case !wrote && refused && (refusal.Stale || !s.Submit):
		return nil, err
	}
	if err == nil && s.presses() && !s.Submit && !wrote {
		err = w.noteMovedLine(ctx)
	}
	s.Submit = s.Submit || wrote
	t.note(s)
	w.noteGet(q)
	if !s.Submit {
		return nil, err
	}
	// One that is not awaited may be a field's own check or autosave, which the journal knows of.
	sent := &send{step: s, at: len(t.steps) - 1, hasCells: t.hasCells || t.picked || t.record != nil, reply: browser.Reply{Held: !mayEnd}, logsIn: logsIn, awaited: mayEnd}
	if mayEnd {
		err = cmp.Or(w.awaitReply(ctx, sent), err)
	}
	return sent, err
}

// clearance returns what must pass before a step sends anything. That goes by the attempt as it is
// now, since the browser may call it later, beside the worker.
func (w *worker) clearance(ctx context.Context, q request, shown Approval) func() error {
	t := w.attempt
	ends := q.mayEnd() && t.hasCells
	var faults misentry
	if ends {
		faults = slices.Concat(t.readBack, w.strayChanges(), w.lineFaults(lastLine(t.steps)))
		for _, d := range t.rejected {
			faults = append(faults, d.reason)
		}
	}
	filled := filledForm{row: t.row, steps: slices.Clone(t.steps), chosenBy: slices.Clone(t.choice.Columns), spent: w.session.Totals(), shown: shown}
	filled.key, filled.record = slices.Clone(t.choice.Key), t.record.clone()
	undo, isUnchanged, isAstray := w.undoRow(), ends && !q.Submit && !q.leadsOn && w.holdsRow(), (ends || q.Submit) && !q.isReplayed && !w.mayWrite(q.step)
	if q.Submit && shown.Frame != nil { // It is cleared before its press, and so on the worker's goroutine.
		filled.recheck = func() error { return w.session.Recheck(ctx, shown) }
	}
	lacksLines, lost := ends && w.lacksLines(q), w.lostToUndo()
	asSubmit := q.step
	asSubmit.Submit = q.mayEnd()
	passStage := t.passStage(asSubmit)
	return sync.OnceValue(func() error {
		switch {
		case len(faults) > 0:
			return vetoError{faults}
		case isUnchanged:
			return errUnchanged
		case isAstray:
			return vetoError{errOtherRecord}
		case lacksLines:
			return vetoError{errLinesLeft}
		case q.repeats:
			return vetoError{errSentAlready}
		case lost != "":
			w.warn(lost + ".")
		}
		switch {
		case w.job.Ledger.DryRun:
			return errDryRun
		case q.Submit || ends:
			if err := w.confirm(ctx, filled); err != nil {
				return err
			}
		}
		if err := passStage(); err != nil {
			return err
		}
		return w.markSending(q.write(w.journal.Progress(filled.row).Stages), filled.row, undo)
	})
}

// stopped returns what follows from a write that was not let through.
func (t *attempt) stopped(s step, why error) error {
	if errors.Is(why, errDryRun) {
		return t.withhold(s)
	}
	return why
}

// awaitReply keeps a submit with what the site made of it.
func (w *worker) awaitReply(ctx context.Context, sent *send) error {
	t := w.attempt
	t.loggedIn = sent.logsIn
	reply, err := t.submit.Reply(ctx)
	if w.job.Ledger.DryRun && reply.Writes == 0 {
		reply.Failure = "" // It can only tell of a draft that was blocked.
	}
	if err == nil && reply.Writes == 0 && reply.Failure != "" { // The browser has found a value changed at the last moment.
		return &engine.Halt{Reason: reply.Failure}
	}
	t.sends = append(t.sends, sent)
	if err == nil {
		sent.reply, t.marked = reply, false
		w.noteStored(sent)
		w.noteDoubt(sent)
		t.noteLogin(sent)
	}
	return err
}
