package fill

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"slices"

	"github.com/fovea-agent/fovea/agent/fill/internal/binding"
	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/browser/slot"
)

//go:embed prompts/rules.txt
var rules string

// model is the Decider that does a row by sight, with what it does kept as the attempt's steps. A Clerk stands in for it.
func (w *worker) model() engine.Decider {
	if w.job.Clerk != nil {
		return &clerkDecider{worker: w}
	}
	return engine.Model{Rules: rules + "\n" + binding.Guide, Columns: true, Middleware: w.learnFrom}
}

// learnFrom is the engine.Middleware of the model's actions.
func (w *worker) learnFrom(ctx context.Context, a action.Action, next engine.Performer) error {
	t := w.attempt
	switch a := a.(type) {
	case action.Done:
		t.unused = a.Unused
		for _, box := range a.Evidence {
			t.shown.boxes = append(t.shown.boxes, box.Rect())
		}
	case action.Collect:
		t.shown.collected = append(t.shown.collected, a.Items...)
	case action.Copy:
		t.shown.copied = append(t.shown.copied, a.Rect())
	case action.Read:
		return w.learnRead(ctx, a, next)
	case action.Ask:
		return w.askPerson(ctx, a, next)
	case action.Click:
		return w.click(ctx, a, next)
	case action.Type:
		return w.typeText(ctx, a, next)
	}
	if action.Has(a, action.Looks|action.Waits) {
		return next.Do(ctx, a)
	}
	return w.learnStep(ctx, a, next)
}

// click presses a button only once, since each press may send the form.
func (w *worker) click(ctx context.Context, a action.Click, next engine.Performer) error {
	if a.Count > 1 {
		targets, err := w.browser.Targets(ctx, a, nil, "")
		if err != nil {
			return err
		}
		if action.HasEffect(a) || len(targets) > 0 && targets[0].Target.Role == action.ButtonRole {
			a.Count = 1
		}
	}
	return w.learnStep(ctx, a, next)
}

// typeText parts Enter from the text, so that the form is read back between the two.
func (w *worker) typeText(ctx context.Context, a action.Type, next engine.Performer) error {
	value, err := w.sourceNow().Parse(a.Text)
	if err != nil {
		return engine.Refuse("%v", err)
	}
	if !a.Enter || value.Repeats() {
		return w.learnStep(ctx, a, next)
	}
	enter := action.Key{Keys: "Enter", Effect: a.Effect}
	a.Enter, a.Effect = false, action.NoEffect
	w.attempt.entersNext = true
	err = w.learnStep(ctx, a, next)
	if w.attempt.entersNext = false; err != nil {
		return err
	}
	if t := w.attempt; t.steps[len(t.steps)-1].skips(t.row) {
		if enter.Effect == action.NoEffect {
			t.steps = t.steps[:len(t.steps)-1] // What Enter does after a value is yet to be seen.
			return nil
		}
		if a.Point != nil {
			if err := w.learnStep(ctx, action.Click{Point: *a.Point, Button: "left", Count: 1}, next); err != nil {
				return err
			}
		}
	}
	return w.learnStep(ctx, enter, next)
}

// askPerson lets a person log in, or help with the row. Only a login can be replayed.
func (w *worker) askPerson(ctx context.Context, a action.Ask, next engine.Performer) error {
	t := w.attempt
	if !t.hasCells {
		w.permit.open(nothingToClear)
		w.form.BlockWrites(false)
		w.beginHandwork()
		t.forgetSteps()
		t.loggedIn = true
		return cmp.Or(next.Do(ctx, a), w.endHandwork(ctx))
	}
	t.unrepeatable = true
	return w.learnStep(ctx, a, next)
}

// learnStep makes a step of an action and does it, unless it could send or alter the row a second time.
func (w *worker) learnStep(ctx context.Context, a action.Action, next engine.Performer) error {
	t := w.attempt
	if t.withheld {
		return t.object(errWithheld)
	}
	s, err := w.stepFor(ctx, a)
	if err != nil {
		return err
	}
	if w.repeatsEarlierRun(s) {
		return t.object(errEnteredTwice)
	}
	if why := t.objection(s); why != nil {
		return t.object(why)
	}
	if err := w.readBackBefore(ctx, s); err != nil {
		return err
	}
	// Any step may turn out to write, which a recipe must know of it.
	sent, err := w.perform(ctx, request{
		step: s, action: a, next: next, repeats: s.mayEnd() && w.repeats(ctx, s), settles: true, isFollowed: s.Widget == "combobox" || t.entersNext, leadsOn: t.hasCells && len(w.unentered()) > 0,
	})
	if sent != nil && sent.awaited {
		sent.ledTo = w.page()
	} else if sent != nil {
		t.sends, t.loggedIn = append(t.sends, sent), sent.logsIn && w.page() != s.Page
	}
	if refusal, refused := errors.AsType[cellRefusal](err); refused {
		return t.reject(s, refusal)
	}
	if veto, vetoed := errors.AsType[vetoError](err); vetoed {
		return t.object(veto.why)
	}
	return err
}

func (w *worker) stepFor(ctx context.Context, a action.Action) (s step, err error) {
	t := w.attempt
	if err := w.browser.Settle(ctx); err != nil {
		return s, err
	}
	if err := cmp.Or(w.noteFiles(ctx), w.endLogin()); err != nil {
		return s, err
	}
	if err := w.aim(ctx, &s, a); err != nil {
		return s, err
	}
	s.Page, s.Submit, s.Called = t.formAt(w.page()), action.HasEffect(a), action.NamingOf(a).On
	if err := s.parse(w.sourceNow()); err != nil {
		return s, engine.Refuse("%v", err)
	}
	if err := w.placeInLines(ctx, &s, a); err != nil {
		return s, err
	}
	if s.enters() {
		s.Field = w.form.FieldName(ctx, a)
		if marks, _ := w.browser.Fingerprints(ctx, a, nil); len(marks) > 0 { // The action meets any failure too.
			s.Widget = marks[0].Role
		}
	} else if len(slot.Names(w.withoutValues(constantOf(s)))) > 0 && !w.secrets.Uses(constantOf(s)) {
		return s, engine.Refuse("a column can stand only in type, select, set, upload and goto; write the value itself here")
	}
	wording := s.Recorded.Wording()
	w.examineArrival(ctx, wording, t.row)
	if read, _ := a.(action.Read); read.From != nil && (read.From.Row != "" || read.From.Kind == place.Cell) {
		return s, w.locateInList(ctx, &s, read)
	}
	if err := w.locate(ctx, &s, a, wording); err != nil {
		return s, err
	}
	if t.record != nil && is[action.Click](s) && s.isOn(action.CheckboxRole) && s.Picks == nil {
		return s, t.object(errToggled)
	}
	if s.Picks == nil || t.record == nil {
		w.examineTarget(s, wording, t.row)
	}
	if s.Attachment = w.learnAttachment(s); s.Picks != nil || s.Attachment != "" {
		err = w.aim(ctx, &s, a)
	}
	return s, err
}

// aim records an action with its targets.
func (w *worker) aim(ctx context.Context, s *step, a action.Action) error {
	seen, err := w.browser.Targets(ctx, a, w.variablesFor(*s, a), w.job.Task)
	if err != nil {
		return err
	}
	if w.attempt.named != nil {
		seen = slices.Clone(w.attempt.named)
	}
	if len(s.Picks) > 0 && len(seen) > 0 {
		seen[0].Target = s.Picks[0].bind(seen[0].Target)
	}
	var repeatable bool
	s.Recorded, repeatable, err = replay.NewStep(a, seen, w.session.Screen().Frame)
	w.attempt.unrepeatable = w.attempt.unrepeatable || !repeatable
	return err
}

// repeats reports whether a step would submit a form again with nothing new in it. A later page
// may have the same button, but not the same fields.
func (w *worker) repeats(ctx context.Context, submit step) bool {
	t := w.attempt
	return slices.ContainsFunc(t.sends, func(sent *send) bool {
		if !sent.hasCells || sent.overtaken || !sent.sameTarget(submit) {
			return false
		}
		return sent.reply.Held || slices.ContainsFunc(t.steps[:sent.at], func(s step) bool {
			return s.takesFrom(t.row) && w.shows(ctx, []step{s})
		})
	})
}

func (w *worker) recordCheck(row sheet.Row) recordCheck {
	return recordCheck{w.job.Sheet, row, &w.attempt.choice, w.job.Task + "\n" + w.job.Config.Hint}
}

// examineArrival comes before each step of a row. Until a cell has been entered or the row's own record
// is open, it notes in the attempt's choice what the step before has opened.
func (w *worker) examineArrival(ctx context.Context, target action.Wording, row sheet.Row) {
	t, e := w.attempt, w.recordCheck(row)
	if !t.hasCells && (t.record == nil || len(t.choice.Key) == 0) {
		now := w.browser.PageText(ctx)
		switch isFirst := t.page == nil || len(t.steps) == 0; {
		case isFirst && w.start.IsBound():
			e.openedAt(w.start)
		case isFirst:
			e.startPage(now)
		case !t.steps[len(t.steps)-1].address.IsBound():
			e.arrival(t.steps[len(t.steps)-1], t.aimedAt, *t.page, now)
		}
		t.page, t.aimedAt = &now, target
	}
}

// examineTarget notes there what the step aims at.
func (w *worker) examineTarget(s step, target action.Wording, row sheet.Row) {
	t := w.attempt
	if t.record != nil && !target.Repeated && !s.address.IsBound() && !is[action.Goto](s) {
		return // The record's own form may be laid out as a list, and show its cells.
	}
	w.recordCheck(row).target(s, target, slices.DeleteFunc(slices.Clone(t.steps), func(s step) bool { return !s.takesFrom(t.row) || s.Searches }), t.row)
}

// learn keeps the model's way through the row, and notes in the outcome what that did not enter.
func (w *worker) learn(ctx context.Context, outcome *journal.Outcome) error {
	t := w.attempt
	r := &recipe{Steps: t.recipeSteps(), Row: w.cellsOf(t.row), Unused: t.unused, Choice: new(t.choice), recorded: t.row}
	r.Unused, r.Unreached, r.IsDry = slices.Concat(r.Unused, t.unreached), t.unreached, t.withheld
	if w.job.findsOnly {
		r.Steps = essentials(t.steps) // No submit ends them.
	}
	r.Lines = len(t.row.Lines)
	r.numberLines()
	w.keepKey(r)
	if w.job.Clerk == nil { // They have said where each value came from.
		r.bindWrittenOut(w.job.Sheet.Columns, w.given())
	}
	if usable := !t.unrepeatable && len(r.Steps) > 0 && w.prepare(r) == nil && r.takesEveryLine(t.row); !usable {
		return nil
	}
	outcome.Reason = cmp.Or(outcome.Reason, r.unaccounted(w.job.Sheet.Columns))
	if err := w.cache.prefer(r); err != nil || outcome.Status != journal.Saved {
		return err
	}
	return w.learnKind(ctx, r, outcome)
}
