package fill

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/fovea-agent/fovea/agent/fill/advice"
	"github.com/fovea-agent/fovea/agent/fill/internal/binding"
	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser/action"
)

// A stage is a page of a form that has several: the steps up to and with the press that leaves it.

// addressID matches a part of an address that may name a draft.
var addressID = regexp.MustCompile(`[\w-]*\d[\w-]*|[\w-]{15,}`)

func shapeOf(address string) string { return addressID.ReplaceAllString(address, "*") }

// presses reports whether a step may leave a page.
func (s step) presses() bool {
	return s.mayEnd() && (s.Submit || is[action.Click](s) && s.isOn(action.ButtonRole, action.LinkRole))
}

func (s step) sendsForm() bool { return s.Submit && s.mayEnd() }

// stageAt returns the stage that begins at a step, or nil if none does.
func stageAt(steps []step, i int) []step {
	end := slices.IndexFunc(steps[i:], step.presses)
	if end < 0 || i > 0 && !steps[i-1].presses() {
		return nil
	}
	return steps[i : i+end+1]
}

// write says what a write of this step would be to its row.
func (q request) write(stages int) journal.Write {
	switch {
	case q.isReplayed && !q.sendsLater:
		return journal.FinalWrite
	case !q.mayEnd():
		return journal.DraftWrite
	case q.isReplayed, q.leadsOn && stages > 0:
		return journal.StageWrite
	case q.leadsOn:
		return journal.DraftWrite // The form may have no field for the cells that are left.
	}
	return journal.FinalWrite
}

// enteredBy returns the columns that an earlier run has sent, and those that some steps take from the row.
func (w *worker) enteredBy(earlier []string, steps []step) []string {
	row := w.attempt.row
	var names []string
	for i, name := range w.job.Sheet.Columns {
		if slices.Contains(earlier, name) || row.Cells[i] != "" && slices.ContainsFunc(steps, func(s step) bool {
			return s.takesFrom(row) && slices.Contains(s.columns(row), i)
		}) {
			names = append(names, name)
		}
	}
	return names
}

// noteStored follows a submit's reply. If the site has kept it, it is a stage once the row goes on.
func (w *worker) noteStored(sent *send) {
	t, reply := w.attempt, sent.reply
	if !sent.hasCells || !reply.Stored || reply.Failure != "" || turnedDown(reply) || w.asksForLogin(reply) {
		return
	}
	address := w.browser.Address()
	if t.steps[sent.at].LedTo = address; reply.Held || !w.isOwnAddress(address) {
		address = ""
	}
	row, columns := t.row, w.enteredBy(nil, t.steps)
	sent.advance = sync.OnceValue(func() error { return w.journal.Advance(row, columns, address) })
}

// isOwnAddress reports whether an address is one row's alone. A page that every row has at the same
// address finds its draft by the session, and would add this row's cells to whichever came last.
func (w *worker) isOwnAddress(address string) (isOwn bool) {
	for _, r := range w.cache.read().Recipes {
		for _, s := range r.Steps {
			if s.LedTo == address {
				return false
			}
			isOwn = isOwn || s.LedTo != "" && shapeOf(s.LedTo) == shapeOf(address)
		}
	}
	return isOwn
}

// passStage returns what tells the journal of the last send, if the steps ahead show it to be a stage.
// A form that stays filled and is sent again by the same button was only turned down without a word.
func (t *attempt) passStage(ahead ...step) func() error {
	for _, sent := range slices.Backward(t.sends) {
		if sent.advance != nil && slices.ContainsFunc(ahead, func(s step) bool {
			return s.sendsForm() && (!sent.reply.Held || !sent.sameTarget(s)) || s.takesFrom(t.row) && !sent.reply.Held
		}) {
			return sent.advance
		}
		if sent.awaited && sent.reply.Writes > 0 {
			break
		}
	}
	return nothingToClear
}

// showsStage reports whether the page is that of a stage: it has one of its fields, or else its first target.
func (w *worker) showsStage(ctx context.Context, stage, all []step) bool {
	here := shapeOf(w.page())
	isHere := func(s step) bool { return shapeOf(s.Page) == here }
	if !isHere(stage[0]) && slices.ContainsFunc(all, isHere) {
		return false
	}
	shows := func(s step) bool {
		s.value = binding.Template{} // It counts also if its cell is empty.
		return len(action.Points(s.Recorded.Action())) > 0 && w.shows(ctx, []step{s})
	}
	if !slices.ContainsFunc(stage, step.enters) {
		return shows(stage[0])
	}
	return slices.ContainsFunc(stage, func(s step) bool { return s.enters() && shows(s) })
}

// absentStages counts the steps from i on that belong to pages which this row does not get: it has
// no cell for them, and a later page shows in their place.
func (r *replayer) absentStages(ctx context.Context, i int) int {
	row := r.attempt.row
	for at := i; i > 0 && r.attempt.hasCells; {
		stage := stageAt(r.steps, at)
		isOptional := slices.ContainsFunc(stage, step.isBound) && !slices.ContainsFunc(stage, func(s step) bool { return s.takesFrom(row) }) &&
			slices.ContainsFunc(r.steps[at+len(stage):], step.sendsForm)
		switch {
		case stage == nil, at == i && !isOptional:
			return 0
		case r.showsStage(ctx, stage, r.steps):
			return at - i
		case !isOptional:
			return 0
		}
		at += len(stage)
	}
	return 0
}

// wayOn finds learned steps that lead on from the page that shows, with just the cells that are left.
func (w *worker) wayOn(ctx context.Context, tried []*recipe) (*recipe, []step) {
	t := w.attempt
	entered := w.enteredBy(t.sentEarlier, t.steps)
	for r := w.cache.recipeFor(t.row, tried); r != nil; r = w.cache.recipeFor(t.row, tried) {
		if tried = append(tried, r); w.needsModel(r) {
			continue
		}
		steps := r.stepsFor(t.row)
		for i := len(steps) - 1; i > 0; i-- {
			stage := stageAt(steps, i)
			if stage != nil && slices.ContainsFunc(steps[i:], step.sendsForm) && slices.Equal(w.enteredBy(nil, steps[:i]), entered) && w.showsStage(ctx, stage, steps) {
				return r, steps[i:]
			}
		}
	}
	return nil, nil
}

// branch goes over to another recipe where a sent page has led to one that this recipe does not know.
func (r *replayer) branch(ctx context.Context) bool {
	sent := r.attempt.lastSend()
	if sent == nil || r.leavesSubmit || sent.advance == nil || sent.reply.Held || !slices.ContainsFunc(r.steps[r.at:], step.sendsForm) {
		return false
	}
	other, steps := r.wayOn(ctx, r.tried)
	if other != nil {
		r.tried, r.steps, r.absentUntil = append(r.tried, other), steps, 0
		r.player = r.newPlayer(steps, r.bind)
	}
	return other != nil
}

// pageComplaint returns why a page that sends nothing has not let the row past it, or nil.
func (w *worker) pageComplaint(ctx context.Context) error {
	t := w.attempt
	if !t.hasCells || !t.marked || len(t.steps) == 0 || !t.steps[len(t.steps)-1].presses() {
		return nil
	}
	reply, err := t.submit.Reply(ctx)
	last := len(t.steps) - 1
	for last > 0 && !t.steps[last].takesFrom(t.row) {
		last--
	}
	if err != nil || len(complaints(reply)) == 0 || !w.shows(ctx, t.steps[last:last+1]) {
		return nil //nolint:nilerr // The replay meets any failure too.
	}
	return &engine.Halt{Reason: strings.Join(complaints(reply), " ")}
}

// goOn does the rest of a row whose first pages an earlier run has sent.
func (w *worker) goOn(ctx context.Context, row sheet.Row, from journal.Progress) (journal.Outcome, error) {
	err := w.openForm(ctx, row)
	if err == nil {
		err = w.leaveBy(ctx, action.Goto{URL: from.Address})
	}
	if err != nil {
		return journal.Outcome{}, err
	}
	w.attempt = &attempt{row: row, sentEarlier: from.Columns, hasCells: true, unrepeatable: true}
	r, steps := w.wayOn(ctx, nil)
	if r == nil || !w.isOwnAddress(from.Address) {
		return ending(journal.Failed, "no learned page shows at %s; if its draft is gone, %s", from.Address, advice.BeginAnew), nil
	}
	p := w.newReplayer(steps)
	p.tried = []*recipe{r}
	end, err := w.playAttempt(ctx, engine.Fallback(p, w.model()))
	if err != nil {
		return journal.Outcome{}, err
	}
	return w.conclude(ctx, end, r, false)
}

// halfSentFirst has the rows that go on come before any that could leave a draft in the session.
func (r *run) halfSentFirst() {
	slices.SortStableFunc(r.todo, func(a, b sheet.Row) int {
		return min(r.journal.Progress(b).Stages, 1) - min(r.journal.Progress(a).Stages, 1)
	})
}

// repeatsEarlierRun reports whether a step would go back to, or enter again, what an earlier run has sent.
func (w *worker) repeatsEarlierRun(s step) bool {
	t := w.attempt
	return len(t.sentEarlier) > 0 && (s.has(action.Revisits) || slices.ContainsFunc(s.columns(t.row), func(column int) bool {
		return slices.Contains(t.sentEarlier, w.job.Sheet.Columns[column])
	}))
}

// isOnOtherPage reports whether a later entry, into a field of the same name, takes other cells after a press.
func (s step) isOnOtherPage(later step, between []step) bool {
	return s.isBound() && later.isBound() && !overlap(s.value.Columns(), later.value.Columns()) && slices.ContainsFunc(between, step.presses)
}

// takeOver is Decide's answer to a step that does not fit.
func (r *replayer) takeOver(ctx context.Context, o engine.Observation, why *engine.Handover) (engine.Decision, error) {
	switch complaint := cmp.Or(r.pageComplaint(ctx), r.complaint); {
	case complaint != nil:
		return engine.Decision{}, complaint
	case why == atDrySubmit:
	case !r.attempt.sentCells() && len(r.attempt.writes) == 0:
		r.mismatch, r.isAbsent = why, r.isAbsent || r.findsNothing(ctx)
		return engine.Decision{}, &engine.Halt{Reason: why.Reason}
	case r.branch(ctx):
		o.Refusal = nil
		return r.Decide(ctx, o)
	}
	r.tellWhy(r.attempt.row, why.ForPeople())
	return engine.Decision{}, why
}
