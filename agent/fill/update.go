package fill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/advice"
	"github.com/fovea-agent/fovea/agent/fill/internal/binding"
	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/place"
)

var (
	errUnchanged = forbidden("not sent, since the record holds these values already", advice.EndIfAll)
	errToggled   = errors.New("a click would flip what each record has there. Use set")
)

// record is an existing record that a row has opened, with the fields that it has come to.
type record struct {
	key    keyPlace
	fields []recordField
	// isTouched is set once a click may have changed a value, which nothing keeps track of.
	isTouched bool
	// wasUnchanged is set once a submit has been left out, as it had nothing to send.
	wasUnchanged bool
}

// recordField is a field with the value that it had when the row came to it.
type recordField struct {
	journal.Change
	step step
	// was is that value as the field showed it.
	was browser.Held
	// isKept is unset if the old value cannot be read or put back, as of a password or a file.
	isKept bool
	// isReplaced is set once a list of several choices holds only the row's.
	isReplaced bool
}

func (f recordField) isChanged() bool { return !f.isKept || !sameValue(f.Old, f.New) }

var finalZeros = regexp.MustCompile(`^(-?\d+)(?:\.0{1,2}|(\.\d*[1-9])0+)$`)

// sameValue allows only for a number's final zeros. In 1.000, they may be thousands.
func sameValue(a, b string) bool {
	return finalZeros.ReplaceAllString(a, "$1$2") == finalZeros.ReplaceAllString(b, "$1$2")
}

func (r *record) changed() []recordField {
	if r == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.fields), func(f recordField) bool { return !f.isChanged() })
}

func (r *record) clone() *record {
	if r == nil {
		return nil
	}
	return &record{key: r.key, fields: slices.Clone(r.fields)}
}

func (r *record) changes() (changes []journal.Change) {
	for _, f := range r.changed() {
		changes = append(changes, f.Change)
	}
	return changes
}

// clears reports whether the step's cells ask for its field to be emptied.
func (s step) clears(row sheet.Row) bool {
	isClear := func(column int) bool { return strings.EqualFold(row.Cells[column], sheet.Clear) }
	columns := s.value.Columns()
	return s.Updates && slices.ContainsFunc(columns, isClear) &&
		!slices.ContainsFunc(columns, func(column int) bool { return row.Cells[column] != "" && !isClear(column) })
}

// asHeld is a step's values as [browser.Row.FieldValue] would give them back.
func asHeld(s step, values []string) string {
	value := strings.Join(values, ",")
	if set, ticks := s.Recorded.Action().(action.Set); ticks {
		if checked, err := binding.Checked(value); err == nil && s.text() != "" {
			set.Checked = checked
		}
		return map[bool]string{true: "yes", false: "no"}[set.Checked]
	}
	return value
}

// update does an entry into an existing record, unless the field holds its value already.
func (w *worker) update(ctx context.Context, q request, values []string) (*send, error) {
	t, s := w.attempt, &q.step
	at := slices.IndexFunc(t.record.fields, func(f recordField) bool { return f.step.sameTarget(*s) })
	held, isRead := w.form.StoredValue(ctx, q.action)
	s.Several = is[action.Select](*s) && (s.Several || held.TakesSeveral || held.IsDrawn && s.value.Repeats())
	now, isNew := held.String(), at < 0
	isRead = isRead && (s.Several || !s.value.Repeats()) && !is[action.Upload](*s) && !strings.EqualFold(now, sheet.Clear)
	if isNew {
		at, s.Undo = len(t.record.fields), cmp.Or(s.Undo, w.undoColumn(*s))
		t.record.fields = append(t.record.fields, recordField{
			Change: journal.Change{Field: cmp.Or(s.Field, s.Undo), Old: now, New: now}, step: *s, was: held, isKept: isRead,
		})
	}
	f, wanted := &t.record.fields[at], asHeld(*s, values)
	s.Undo, t.hasCells = f.step.Undo, true
	if s.Several && isRead && len(values) > 0 {
		return w.updateChoices(ctx, q, f, held, values)
	}
	isKey := slices.Equal(s.columns(t.row), []int{w.job.Sheet.Column(t.record.key.Column)})
	holds := f.isKept && (sameValue(now, wanted) || (isKey || is[action.Select](*s)) && strings.EqualFold(now, wanted))
	typed, types := q.action.(action.Type)
	if len(values) == 0 || holds && !typed.Enter && (!types || !q.isFollowed) {
		if !f.isKept {
			t.record.fields = slices.Delete(t.record.fields, at, at+1)
		}
		t.skip(*s)
		return nil, nil
	}
	if types && !s.value.Repeats() {
		typed.Replace = true // The first row's field may have been empty.
		q.action = typed
	}
	// Until it is seen to follow an entry, a drawn list's text counts only if it plainly is one choice.
	isDoubtful := f.was.IsDrawn && isNew && (len(f.was.Parts) > 1 || now != "" && now == s.Field)
	if f.New = wanted; !isRead {
		f.New = s.text()
	}
	f.keep(f.Old, f.isKept && !isDoubtful && (!f.was.IsLossy || holds))
	sent, err := w.enter(ctx, q, values)
	if sent == nil && err != nil && isNew && !t.sentCells() && w.form.FieldValue(ctx, q.action) == now {
		t.record.fields = slices.Delete(t.record.fields, at, at+1) // It may have been no field at all.
		return nil, err
	}
	if err == nil && isRead && (held.IsDrawn || sent == nil && wanted != "") {
		w.reconsider(ctx, &t.record.fields[at], q.action, isNew)
	}
	return sent, err
}

func (f *recordField) keep(old string, isKept bool) {
	if f.Old, f.isKept = old, isKept; !isKept {
		f.Old = "(not kept)"
	}
}

// reconsider reads a field again after an entry. What has closed or moved tells nothing.
func (w *worker) reconsider(ctx context.Context, f *recordField, a action.Action, isFirst bool) {
	now, isRead := w.form.StoredValue(ctx, a)
	if name := w.form.FieldName(ctx, a); !isRead || name != f.step.Field && (!now.IsDrawn || name != strings.Join(now.Parts, " ")) {
		return
	}
	_, types := a.(action.Type)
	switch isSame := slices.Equal(now.Parts, f.was.Parts); {
	case isSame && f.New != "" && (types || !now.IsDrawn || slices.ContainsFunc(now.Parts, func(part string) bool { return echoes(part, f.New) })):
		f.Old, f.New, f.isKept = now.String(), now.String(), true // A list or a mask may word the value as the record had it.
	case now.IsDrawn && isFirst:
		f.keep(formerChoice(f.was.Parts, now.Parts, f.New))
	}
}

// formerChoice returns the one option that puts back what a drawn list showed before another was chosen.
// There is none if the list does not show its choice, or if it adds each to the others.
func formerChoice(before, after []string, chosen string) (option string, ok bool) {
	switch whole := strings.Join(before, " "); {
	case len(before) == 0:
		return "", len(after) > 0
	case holdsAll(after, before):
		return "", false
	case len(before) == 1, strings.EqualFold(strings.Join(after, " "), chosen) && len(after) > 1:
		return whole, true
	}
	// The first line is the option's name, and the rest describes it.
	return before[0], len(after) > 0 && strings.EqualFold(after[0], chosen) && !slices.Contains(after, before[0])
}

// lostToUndo says what the row has changed so far that an undo could not take back, or is "".
func (w *worker) lostToUndo() string {
	r := w.attempt.record
	if r == nil || w.cache.kind() == addsToRecord {
		return ""
	}
	var lost []string
	for _, f := range r.changed() {
		if !f.isKept {
			lost = append(lost, f.Field)
		}
	}
	if r.isTouched && len(r.fields) > 0 {
		lost = append(lost, "what was chosen by a click")
	}
	if len(lost) == 0 {
		return ""
	}
	return "An undo cannot restore " + strings.Join(lost, ", ")
}

// noteClick comes before a step that is no entry.
func (t *attempt) noteClick(s step) {
	t.moved = t.moved || !s.has(action.Looks) && !is[action.Scroll](s)
	if t.record != nil && !s.Submit && len(s.Picks) == 0 && !s.followsTyping(t.steps) {
		key, presses := s.Recorded.Action().(action.Key)
		t.record.isTouched = t.record.isTouched || presses && !slices.Contains([]string{"Tab", "Escape", "Enter"}, key.Keys) || is[action.Drag](s) || is[action.Click](s) && s.mayChoose()
	}
}

func (s step) followsTyping(before []step) bool {
	return len(before) > 0 && is[action.Type](before[len(before)-1]) && s.followsEntry() && is[action.Click](s)
}

// holdsRow reports whether the record held all that the row has entered.
func (w *worker) holdsRow() bool {
	t := w.attempt
	if t.record == nil || t.record.isTouched || len(t.record.fields) == 0 || len(t.record.changed()) > 0 || t.sentCells() {
		return false
	}
	if kind := w.cache.kind(); kind != "" {
		return kind == changesRecord
	}
	// Until a row has been saved, it may be a blank form of the record's, whose defaults are the row's cells.
	isEditor := t.record.key.Place.Kind == place.Field || slices.ContainsFunc(t.record.fields, func(f recordField) bool {
		return len(f.Old) >= shortestEcho && !is[action.Set](f.step) && f.step.takesFrom(t.row)
	})
	return isEditor && !slices.ContainsFunc(wordsOf(w.page()), func(word string) bool { return word == "new" || word == "add" || word == "create" })
}

// strayChanges returns the fields that the model has changed though neither the sheet nor the task
// names them. It may have worded each cell that it has not bound differently.
func (w *worker) strayChanges() (faults misentry) {
	if w.attempt.record == nil {
		return nil
	}
	task := wordsOf(w.given())
	for _, f := range w.attempt.record.changed() {
		if len(f.step.columns(w.attempt.row)) == 0 && !holdsAll(task, wordsOf(f.Field)) && (is[action.Set](f.step) || !holdsAll(task, wordsOf(f.step.text()))) {
			faults = append(faults, fmt.Sprintf("%s has been changed, and neither the row nor the task has a value for it", f.Field))
		}
	}
	if len(faults) <= len(w.unentered()) {
		return nil
	}
	return faults
}

// judgeRecord is for a row that has ended with nothing to send. known is false for any other.
func (w *worker) judgeRecord(ctx context.Context, end engine.Outcome, byModel bool) (_ journal.Outcome, known bool, err error) {
	t := w.attempt
	left := slices.DeleteFunc(w.unentered(), func(column string) bool {
		return slices.ContainsFunc(t.unused, func(name string) bool { return sameName(name, column) })
	})
	switch {
	case t.ended != nil:
		return *t.ended, true, nil
	case claimsSuccess(end) && w.holdsRow() && (!byModel || len(left) == 0):
		t.unrepeatable = t.unrepeatable || !t.record.wasUnchanged // The submit is yet to be seen.
		return journal.Outcome{Status: journal.Unchanged}, true, nil
	case claimsSuccess(end) && w.job.findsOnly && (t.record != nil || t.picked):
		return journal.Outcome{Status: journal.Done}, true, nil
	case byModel:
		return w.judgeMissing(ctx, end, t.wasAbsent)
	}
	return journal.Outcome{}, false, nil
}

// leaveUnsent takes the place of a submit that has nothing to send.
func (w *worker) leaveUnsent(q request) error {
	t := w.attempt
	q.Submit, t.record.wasUnchanged = true, true
	t.note(q.step)
	if q.leadsOn {
		return vetoError{errUnchanged}
	}
	return t.end(journal.Outcome{Status: journal.Unchanged})
}

// noteChanges adds to an outcome what the row has changed, and how to take that back.
func (w *worker) noteChanges(outcome *journal.Outcome) {
	t := w.attempt
	if t.record == nil || outcome.Status == journal.Unchanged {
		return
	}
	if outcome.Undo = []journal.Value{}; w.cache.kind() == addsToRecord { // Nil would keep what was journaled before the write.
		return
	}
	outcome.Changes = t.record.changes()
	if (t.sentCells() || outcome.Status == journal.Unknown) && !t.withheld && (outcome.Status != journal.Rejected || len(t.sends) > 1) {
		outcome.Undo = w.undoRow()
	}
	if lost := w.lostToUndo(); lost != "" && (outcome.Status == journal.Saved || t.withheld) {
		outcome.Reason = strings.TrimPrefix(outcome.Reason+". "+lost, ". ")
	}
}

// The kinds of job that go to a row's record.
const (
	// changesRecord leaves its values in the record's fields, so that doing it twice does no harm.
	changesRecord recordKind = "changes"
	// addsToRecord fills a form that is blank each time, such as one for a note or an order.
	addsToRecord recordKind = "adds"
)

type recordKind string

// kind is "" until a saved row has been opened again.
func (c *recipeCache) kind() recordKind { return c.read().Kind }

// learnKind opens the record of a row that has just been saved again. Its fields then hold either the
// row's values, or what they held before.
func (w *worker) learnKind(ctx context.Context, r *recipe, outcome *journal.Outcome) (err error) {
	t := w.attempt
	changed := slices.DeleteFunc(t.record.changed(), func(f recordField) bool { return !f.isKept })
	if r == nil || len(changed) == 0 || w.cache.kind() != "" || w.life.Err() != nil {
		return nil
	}
	last := slices.IndexFunc(r.Steps, changed[0].step.sameTarget)
	if last < 0 || slices.ContainsFunc(r.Steps[:last], func(s step) bool { return s.Submit && !s.enters() }) {
		return nil
	}
	if outcome.Picture, err = w.lastPicture(ctx); err != nil {
		return err
	}
	defer func() { w.attempt = t }()
	if err := w.openForm(ctx, t.row); err != nil {
		return err
	}
	var kind recordKind
	p := w.newReplayer(r.Steps[:last+1])
	p.atLastStep = func(ctx context.Context, a action.Action) {
		if kind = changesRecord; sameValue(w.form.FieldValue(ctx, a), changed[0].was.String()) {
			kind = addsToRecord
		}
	}
	if _, err := w.play(ctx, t.row, p); err != nil || kind == "" {
		return err
	}
	if kind == addsToRecord && changed[0].Old != "" {
		w.warn(fmt.Sprintf("After line %d was saved, its form opened again with the old %s. So each row is taken to add something, and no undo sheet is kept.",
			t.row.Line, changed[0].Field))
	}
	return w.cache.write(func(p *learned) { p.Kind = kind })
}
