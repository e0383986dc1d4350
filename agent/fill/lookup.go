package fill

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/internal/binding"
	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/browser/slot"
	"github.com/fovea-agent/fovea/history"
)

// intake is how far a row has come with what it takes from the site.
type intake struct {
	// fetched counts the downloads that its steps account for.
	fetched int
	// attachment is what the record calls the file that the step in hand aims at.
	attachment string
	// unread are the names under which the model has tried in vain to read.
	unread []string
	// submitted is the send after which a replay had nothing left to do but read and fetch.
	submitted *send
	// writes are the sends that the site has accepted, and that are not known for questions.
	writes []*send
	// gets are the places among the steps of the model's forms that went by GET, and are not known for questions either.
	gets []int
}

// brings reports whether a step takes a value or a file from the site.
func (s step) brings() bool { return s.Files > 0 || is[action.Read](s) }

// namesRead returns the names of the values that some steps read, each once.
func namesRead(steps []step) (names []string) {
	for _, s := range steps {
		if read, reads := s.Recorded.Action().(action.Read); reads && !slices.Contains(names, read.Name) {
			names = append(names, read.Name)
		}
	}
	return names
}

// expected returns the values that earlier rows have brought, and the most files.
func (c *recipeCache) expected() (names []string, files int) {
	var all []step
	for _, r := range c.read().Recipes {
		all, files = append(all, r.Steps...), max(files, filesOf(r.Steps))
	}
	return namesRead(all), files
}

// describeExpected has the model bring of a row what the others have brought, under the same names.
func (c *recipeCache) describeExpected() (text string) {
	names, files := c.expected()
	if len(names) > 0 {
		text = fmt.Sprintf("\nEach row reads the values %q.", names)
	}
	if files > 0 {
		text += "\nEach row has something to download."
	}
	return text
}

// learnRead makes a step of a read, whose source is named by the row's cells where it shows them.
func (w *worker) learnRead(ctx context.Context, a action.Read, next engine.Performer) error {
	t := w.attempt
	known, _ := w.cache.expected()
	if at := slices.IndexFunc(known, func(name string) bool { return sameName(name, a.Name) }); at >= 0 {
		a.Name = known[at]
	}
	if column := w.job.Sheet.Column(a.Name); column >= 0 && t.row.Cells[column] != "" && !slices.Contains(known, a.Name) {
		a.Name += " (read)" // {{name}} goes on meaning the cell.
	}
	found, err := w.session.Locate(ctx, a, nil, w.job.Task+"\n"+strings.Join(t.row.Cells, "\n"))
	if err != nil {
		t.unread = append(t.unread, a.Name)
		return next.Do(ctx, a) // That puts the cause into words for the model.
	}
	if t.unrepeatable = t.unrepeatable || found.From == nil; found.From != nil {
		found.From = new(nameCells(*found.From, w.cellsOf(t.row)))
		// A record's value may be empty, but not what the site gives for a submit.
		found.From.MayBeEmpty = !slices.ContainsFunc(t.sends, func(s *send) bool { return s.hasCells && s.reply.Writes > 0 && action.HasEffect(s.Recorded.Action()) })
	}
	return w.learnStep(ctx, found, next)
}

// nameCells puts a slot in place of each cell that a source is known by, however short. A label is the
// same for every row, unless it is a cell.
func nameCells(from place.Source, row cells) place.Source {
	columns := slices.SortedFunc(maps.Keys(row), func(a, b string) int { return cmp.Or(len(row[b])-len(row[a]), cmp.Compare(a, b)) })
	for _, column := range columns {
		cell, label := oneLine(row[column]), from.Label
		if cell == "" || strings.ContainsAny(column, "{}") {
			continue
		}
		from = from.Map(func(text string) string {
			if len(cell) < shortestEcho && !hasDigit(cell) && text != cell {
				return text
			}
			return place.Replace(text, cell, slot.Of(column))
		})
		if label != cell || from.Kind != "" {
			from.Label = label
		}
	}
	return from
}

// readVariables are the slots of a read's source.
func (w *worker) readVariables(s step) action.Variables {
	vars := w.session.Variables(nil)
	for column, cell := range w.cellsOf(w.attempt.row) {
		vars[column] = cmp.Or(oneLine(cell), vars[column])
	}
	for _, k := range s.Picks {
		vars[k.Column] = oneLine(w.keyAt(k))
	}
	return vars
}

// locateInList is locate for a value that stands in a row. If that is the row's own record, the key alone
// names it. If the key is in another row of the list, the value is another record's.
func (w *worker) locateInList(ctx context.Context, s *step, read action.Read) error {
	at := action.Point{X: read.X + read.W/2, Y: read.Y + read.H/2}
	if err := w.locate(ctx, s, action.Hover{Point: at}, action.Wording{Listed: true}); err != nil {
		return err
	}
	page, err := w.browser.Read(ctx)
	if err != nil {
		return err
	}
	if len(s.Picks) == 0 {
		if columns, named := w.keyColumns(nil); named > 0 && isInOtherRow(page, read.Rect(), w.cell(columns[0])) {
			return w.attempt.object(errOtherRecord)
		}
		return nil
	}
	key, byKey := s.Picks[0], *read.From
	byKey.Row, byKey.Nth, byKey.Of = strings.TrimSpace(key.Place.Before+" "+slot.Of(key.Column)+" "+key.Place.After), 0, 0
	if found, err := page.ValueAt(byKey.Map(w.readVariables(*s).Fill)); err != nil || found.Box != read.Rect() {
		w.attempt.unrepeatable = w.attempt.unrepeatable || key.Order != asWritten
		return nil // The source that it has is named by the row's cells.
	}
	read.From = &byKey
	return w.aim(ctx, s, read)
}

// isInOtherRow reports whether a table shows a key, and not in the row of a box.
func isInOtherRow(page *place.Page, box image.Rectangle, key string) (other bool) {
	lines := page.Boxed(box)
	if len(lines) == 0 || page.Lines[lines[0]].Kind != place.Cell {
		return false
	}
	own := page.RowOf(lines[0])
	for i, line := range page.Lines {
		if _, shows := placeOfKey(page, i, key); shows && line.Kind == place.Cell && page.Blocks[page.RowOf(i)].Parent == page.Blocks[own].Parent {
			if other = true; page.RowOf(i) == own {
				return false
			}
		}
	}
	return other
}

// sourceNow parses the texts of a row's steps, which may hold what it has read.
func (w *worker) sourceNow() *binding.Source { return w.source.Reserving(namesRead(w.attempt.steps)) }

func (w *worker) withoutValues(text string) string {
	return slot.Replace(text, func(name string) (string, bool) {
		name, _, _ = strings.Cut(name, "|")
		return "", slices.Contains(namesRead(w.attempt.steps), name)
	})
}

// read does a step that reads.
func (w *worker) read(ctx context.Context, q request, a action.Read) error {
	if a.From != nil {
		a.From = new(a.From.Map(w.readVariables(q.step).Fill))
	}
	err := q.next.Do(ctx, a)
	if err == nil {
		w.attempt.note(q.step)
	}
	return err
}

// freeForLookup lets a recipe that only reads or fetches serve the rows that it finds by their own cells,
// and no other: those would all be given this row's values.
func (r *recipe) freeForLookup(columns []string, given string) {
	if !slices.ContainsFunc(r.Steps, step.brings) || slices.ContainsFunc(r.Steps, step.sendsForm) {
		return
	}
	isKeyed := r.Choice != nil && len(r.Choice.Key) > 0
	isBound := isKeyed || slices.ContainsFunc(r.Steps, func(s step) bool { return s.isBound() || s.address.IsBound() })
	// A plain value may be a cell in other words.
	isPlain := slices.ContainsFunc(r.Steps, func(s step) bool { return s.enters() && !s.isBound() && !strings.Contains(given, s.text()) })
	for i, column := range columns {
		isChosen := r.Choice != nil && slices.Contains(r.Choice.Columns, column)
		r.free[i] = isBound && (r.free[i] || isKeyed && !isPlain && !isChosen)
	}
}

// noteSubmitted comes before a step is replayed, with the steps that are done and those that are left.
func (t *attempt) noteSubmitted(done, left []step) {
	if t.submitted == nil && slices.ContainsFunc(done, step.sendsForm) && !slices.ContainsFunc(left, func(s step) bool { return s.Submit || s.enters() }) {
		if t.submitted = t.lastSend(); t.submitted != nil {
			t.submitted.advance = nil // It is no stage, whatever is sent to get a receipt.
		}
	}
}

// noteSaved journals a row that the site has confirmed before its files are fetched, so that a kill meanwhile leaves it in no doubt.
func (w *worker) noteSaved(left []step) error {
	t := w.attempt
	if t.submitted == nil || t.submitted.reply.Failure != "" || w.saved.Load() != nil || filesOf(left) == 0 || w.job.Ledger.DryRun {
		return nil
	}
	references, isSaved := w.cache.recognise(t.submitted.reply, w.cellsOf(t.row))
	if !isSaved {
		return nil
	}
	outcome := journal.Outcome{Status: journal.Saved, Reason: "saved, but the run ended before its download", Collected: references, LacksFile: true}
	w.noteChanges(&outcome)
	w.saved.Store(&outcome)
	return w.journal.Finish(t.row, outcome)
}

// rereadReply takes in a late confirmation, before a step such as a click on its receipt leaves it behind.
func (t *attempt) rereadReply(ctx context.Context, next step) (err error) {
	sent := t.lastSend()
	if sent != nil && sent.awaited && next.mayEnd() && !turnedDown(sent.reply) && !slices.ContainsFunc(t.steps[sent.at+1:], step.enters) && len(sent.reply.Lines) == 0 {
		sent.reply, err = t.finalReply(ctx)
	}
	return err
}

// judgeWithIntake says what has become of a row, with all that it has taken from the site. judge is for its submit.
func (w *worker) judgeWithIntake(
	ctx context.Context, end engine.Outcome, byModel bool, judge func(context.Context, engine.Outcome, bool) (journal.Outcome, error),
) (journal.Outcome, error) {
	t, told := w.attempt, end
	if err := w.noteFiles(ctx); err != nil {
		return journal.Outcome{}, err
	}
	if claimsSuccess(end) && byModel {
		if err := w.examineWrites(ctx); err != nil {
			return journal.Outcome{}, err
		}
	}
	if claimsSuccess(end) || t.submitted != nil {
		t.dropQuestions()
	}
	switch isLookup := w.isLookup(); {
	case isLookup && end.Status == history.Unverified:
		return t.heedWrites(ending(journal.Failed, "%s", end.Reason)), nil
	case isLookup && end.Status == history.Success:
		for i := range t.steps {
			t.steps[i].Submit = false // It was a search.
		}
		return w.bring(ctx, t.heedWrites(journal.Outcome{Status: journal.Done}), end)
	case t.submitted != nil && t.submitted == t.lastSend():
		told, byModel = engine.Outcome{Status: history.Success}, false // What failed later has no say in the submit.
	}
	outcome, known, err := w.judgeRecord(ctx, told, byModel)
	if !known && err == nil {
		outcome, err = judge(ctx, told, byModel)
	}
	if err != nil {
		return outcome, err
	}
	return w.bring(ctx, t.heedWrites(outcome), end)
}

// isLookup reports whether a row has sent nothing, had nothing to send, and has brought something.
func (w *worker) isLookup() bool {
	t := w.attempt
	last := len(t.steps) - 1
	for last >= 0 && !t.steps[last].brings() && !t.steps[last].enters() {
		last--
	}
	othersSend := slices.ContainsFunc(w.cache.read().Recipes, func(r *recipe) bool { return slices.ContainsFunc(r.Steps, step.sendsForm) })
	if last < 0 || !t.steps[last].brings() {
		return false
	}
	isUpdate := t.record != nil && len(t.record.fields) > 0 && t.steps[last].Files == 0
	return t.lastSend() == nil && !t.sentCells() && !t.withheld && t.ended == nil && !othersSend && !isUpdate
}

// bring adds a row's values and files to its outcome, and holds it to what other rows have brought.
func (w *worker) bring(ctx context.Context, outcome journal.Outcome, end engine.Outcome) (_ journal.Outcome, err error) {
	t := w.attempt
	if !outcome.Status.IsComplete() && outcome.Status != journal.Unknown || w.job.findsOnly {
		return outcome, nil
	}
	for _, v := range end.Values {
		outcome.Values = append(outcome.Values, journal.Value(v))
	}
	if outcome.Files, err = w.keepFiles(ctx); err != nil || outcome.Status != journal.Saved && outcome.Status != journal.Done {
		return outcome, err
	}
	names, files := w.cache.expected()
	isRead := func(name string) bool { return slices.Contains(namesRead(t.steps), name) }
	missed := slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(slices.Concat(names, t.unread), isRead))))
	// A row that brings less must not teach the others to.
	t.unrepeatable = t.unrepeatable || len(missed) > 0 || len(outcome.Files) < files
	lacking := outcome
	switch why := cmp.Or(end.Handover, end.Answer, end.Reason); {
	case len(outcome.Files) < files && (len(outcome.Files) == 0 || end.Status != history.Success) && outcome.Status == journal.Saved:
		lacking, outcome.LacksFile = ending(journal.Saved, "saved, but its download is missing: %s", why), true
	case files > 0 && len(outcome.Files) == 0:
		lacking = ending(journal.Failed, "its download is missing: %s", why)
	case len(missed) > 0:
		lacking = ending(outcome.Status, "%s", strings.TrimPrefix(outcome.Reason+". No value was read for "+strings.Join(missed, ", "), ". "))
	}
	outcome.Status, outcome.Reason = lacking.Status, lacking.Reason
	return outcome, nil
}
