package fill

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/advice"
	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/place"
)

var errOtherRecord = forbidden("that is not this row's record: it must show the row's key, whole and exactly", advice.FindAnother)

// opening is how far a row has come on its way into an existing record.
type opening struct {
	// picked is set once a step has gone to the row's record in a list, and beforePick is the choice until then.
	picked     bool
	beforePick choice
	// list is the page that it was sought on, and searched are the columns that were entered to find it.
	list     *place.Page
	searched []int
	// record is set once the key has been confirmed, and shows is where. moved is set by a step that may lead elsewhere.
	record *record
	shows  []keyPlace
	moved  bool
	// started is set once a step has asked for a blank form.
	started bool
	// wasAbsent is set if an earlier try has found no record for the row.
	wasAbsent bool
	// ended is the outcome of a row that needs nothing sent.
	ended *journal.Outcome
}

func (t *attempt) end(outcome journal.Outcome) error {
	t.ended = &outcome
	return &engine.Halt{Reason: cmp.Or(outcome.Reason, string(outcome.Status))}
}

func (w *worker) cell(column string) string { return w.attempt.row.Cells[w.job.Sheet.Column(column)] }

// keyAt returns the row's cell as a place shows it.
func (w *worker) keyAt(k keyPlace) string { return k.Order.spell(w.cell(k.Column)) }

// variablesFor returns the slots of a step's target. In a list, that is the row's key.
func (w *worker) variablesFor(s step, a action.Action) action.Variables {
	vars := w.attempt.variablesFor(a, w.session.Variables(nil))
	switch {
	case s.Attachment != "":
		return action.Variables{attachmentVariable: w.attempt.attachment, "url": vars["url"]}
	case len(s.Picks) == 0:
		return vars
	}
	return action.Variables{s.Picks[0].Column: w.keyAt(s.Picks[0]), "url": vars["url"]}
}

// seeksRecord reports whether all that the row has done may be a search: it has entered one column at
// most, and stored nothing.
func (t *attempt) seeksRecord() (searched []int, seeks bool) {
	for _, s := range t.steps {
		if s.Updates {
			return nil, false
		}
		if s.takesFrom(t.row) && !s.Searches {
			searched = append(searched, s.columns(t.row)...)
		}
	}
	stores := slices.ContainsFunc(t.sends, func(s *send) bool { return action.HasEffect(s.Recorded.Action()) && s.reply.Stored })
	return searched, len(slices.Compact(slices.Clone(searched))) <= 1 && !stores && !t.started
}

// keyColumns are those that may tell the row's record, the likeliest first. The first named of them were named as such.
func (w *worker) keyColumns(searched []int) (columns []string, named int) {
	s, t := w.job.Sheet, w.attempt
	columns = slices.Clone(t.choice.Key)
	for _, column := range slices.Concat(searched, t.searched, w.start.Columns()) {
		columns = append(columns, s.Columns[column])
	}
	if key := s.Column(w.job.Ledger.Key); key >= 0 {
		columns = append(columns, s.Columns[key])
	}
	for _, known := range w.cache.knownPlaces() {
		columns = append(columns, known.Column)
	}
	var distinct []string
	for i, column := range slices.Concat(columns, w.byVariety) {
		if !slices.Contains(distinct, column) && w.cell(column) != "" {
			if distinct = append(distinct, column); i < len(columns) {
				named++
			}
		}
	}
	return distinct, named
}

// byVariety returns the sheet's columns, those with the most values first.
func (r *run) columnsByVariety() []string {
	counts := map[string]int{}
	for i, column := range r.job.Sheet.Columns {
		values := map[string]bool{}
		for _, row := range r.job.Sheet.Rows[:min(len(r.job.Sheet.Rows), 1000)] {
			values[row.Cells[i]] = true
		}
		counts[column] = len(values)
	}
	columns := slices.Clone(r.job.Sheet.Columns)
	slices.SortStableFunc(columns, func(a, b string) int { return counts[b] - counts[a] })
	return columns
}

// locate comes before each of the model's steps. It notes in the step where the list, or else the
// open record, shows the row's key.
func (w *worker) locate(ctx context.Context, s *step, a action.Action, target action.Wording) error {
	t := w.attempt
	if isStart(target) && !s.enters() && !s.Submit && t.record == nil {
		t.started, t.picked = true, false
	}
	searched, seeks := t.seeksRecord()
	mayPick := seeks && target.Listed || t.picked && len(t.shows) == 0 && target.Listed && !t.moved
	if w.permit.expectSearch(nil); seeks && len(searched) > 0 && !s.Submit && !t.picked && t.record == nil && w.onlySearches() {
		row := t.row
		w.permit.expectSearch(func() error { return w.markSending(journal.DraftWrite, row, nil) })
	}
	if w.secrets.Uses(s.text()) || w.form.EnteredPassword() && !t.hasCells {
		return nil // It is a login.
	}
	mayBeOpen := t.moved || t.record == nil
	mayBeOpen = mayBeOpen && (t.record != nil || !t.started && (t.picked || seeks && len(t.choice.Key)+len(t.choice.Steps) > 0))
	if t.started || !mayPick && !mayBeOpen {
		s.Shows, s.Updates = t.shows, t.record != nil && s.enters()
		return nil
	}
	page, err := w.browser.Read(ctx)
	if errors.Is(err, browser.ErrUnanswered) {
		return nil // A dialog is open, or the step meets that too.
	} else if err != nil {
		return err
	}
	columns, named := w.keyColumns(searched)
	// A form may be laid out as a table, with a cell's value among the choices in one of its rows.
	if s.enters() && len(s.columns(t.row)) > 0 && mayPick {
		picks, _ := w.learnPick(page, a, target, columns, 0) // With no named key, it objects to nothing.
		mayPick = len(picks) > 0 && !slices.Contains(s.columns(t.row), w.job.Sheet.Column(picks[0].Column))
	}
	if mayPick {
		if s.Picks, err = w.learnPick(page, a, target, columns, named); err != nil {
			return err
		} else if s.Picks != nil {
			s.Updates = s.enters()
			return w.pick(*s, page)
		}
	}
	if last := len(t.steps) - 1; t.record == nil && last >= 0 && t.steps[last].takesFrom(t.row) {
		t.list, mayBeOpen = page, false // What shows the key now is where it has been typed.
	}
	if mayBeOpen {
		t.shows, err = w.learnPlaces(page, columns, named, s.takesFrom(t.row) || s.Submit || s.has(action.Looks))
		if len(t.shows) > 0 {
			w.open(t.shows)
		}
	}
	s.Shows, s.Updates = t.shows, t.record != nil && s.enters()
	return err
}

var searchField = regexp.MustCompile(`(?i)search|find|filter|query|look ?up|^q$`)

// onlySearches reports whether the one cell that has been entered is plainly not all that the row is to send.
func (w *worker) onlySearches() bool {
	return len(w.unentered()) > 0 || slices.ContainsFunc(w.attempt.steps, step.isSearchField)
}

// learnPick returns where the row that an action aims at shows the key, and then any other cells.
func (w *worker) learnPick(page *place.Page, a action.Action, target action.Wording, columns []string, named int) (picks []keyPlace, _ error) {
	at, aims := action.PointOf(a)
	if !aims {
		return nil, nil
	}
	for n, column := range columns {
		key, nearest, isNear := w.cell(column), -1, false
		pick := keyPlace{Column: column}
		for i, line := range page.Lines {
			row := page.Blocks[page.RowOf(i)]
			if page.RowOf(i) == 0 {
				row.Box = line.Box
			}
			isBeside := line.Text == target.Label && !target.Repeated || line.Box.Min.Y <= at.Pixel().Y && at.Pixel().Y < line.Box.Max.Y
			if !at.Pixel().In(row.Box) && (!isBeside || !strings.Contains(target.Label+" "+target.Row, line.Text)) || line.Dimmed {
				continue
			}
			// A form may be laid out as a table, with the key in one of its fields.
			for o, spelled := range spellings(key) {
				if found, shows := placeOfKey(page, i, spelled); shows && line.Kind != place.Field && (nearest < 0 || resembles(line.Label, column)) {
					nearest, pick.Place, pick.Order = i, found, o
					break
				}
			}
			isNear = isNear || !line.IsInput() && strings.Contains(strings.ToLower(line.Text), strings.ToLower(key)) &&
				(line.Kind == place.Cell || w.job.Sheet.Column(w.job.Ledger.Key) == w.job.Sheet.Column(column))
		}
		switch {
		case nearest >= 0 && (n < named || len(key) >= shortestEcho || resembles(page.Lines[nearest].Label, column)):
			picks = append(picks, pick)
		case nearest < 0 && isNear && n == 0 && named > 0 && w.attempt.record == nil && !w.attempt.picked:
			return nil, w.attempt.object(errOtherRecord)
		}
	}
	return picks, nil
}

// refuseSeveral ends a row whose key several records of a page have.
func (w *worker) refuseSeveral(page *place.Page, key keyPlace) error {
	if hits := hitsIn(page, key.Place, w.keyAt(key)); hits > 1+key.Repeats {
		return w.attempt.end(ending(journal.Failed, "not sent: %d records have the %s %q", hits, key.Column, w.cell(key.Column)))
	}
	return nil
}

// pick comes before a step that goes to the row's record in a list.
func (w *worker) pick(s step, page *place.Page) error {
	t := w.attempt
	if err := w.refuseSeveral(page, s.Picks[0]); err != nil {
		return err
	}
	if !t.picked {
		t.searched, _ = t.seeksRecord()
		t.beforePick = t.choice.clone()
		t.picked, t.record, t.shows, t.sends = true, nil, nil, nil
		w.permit.expectSearch(nil)
		for i := range t.steps {
			t.steps[i].Shows, t.steps[i].Submit = nil, false // They were the search's own.
		}
	}
	t.list = page
	if s.Updates || s.Submit || s.Recorded.Action().Type() == (action.Read{}).Type() {
		w.open(s.Picks)
	}
	return nil
}

// learnPlaces returns where the open record shows the row's key, and then any other cells. The
// address counts only once it is due, since a login may show there first.
func (w *worker) learnPlaces(page *place.Page, columns []string, named int, isDue bool) (shows []keyPlace, _ error) {
	t := w.attempt
	for n, column := range columns {
		key := w.cell(column)
		own, found := w.placeInRecord(page, column)
		isKey := n < named || t.picked && n == 0 || slices.Contains(t.choice.Columns, column)
		switch known := w.cache.knownPlaces(); {
		case found && (isKey || len(shows) > 0 && len(key) >= shortestEcho):
			shows = append(shows, own)
		case n > 0 || t.record != nil:
		case w.showsOther(page, column, known):
			return nil, t.object(errOtherRecord)
		case isDue && slices.Contains(t.choice.Key, column) && addressHolds(w.browser.Address(), key) && !slices.ContainsFunc(known, keyPlace.isOnPage):
			shows = append(shows, addressOf(column))
		}
	}
	return shows, nil
}

// placeInRecord finds where the open record shows a column's cell, in any order.
func (w *worker) placeInRecord(page *place.Page, column string) (_ keyPlace, found bool) {
	t := w.attempt
	for o, key := range spellings(w.cell(column)) {
		at, found := ownPlace(page, column, key, func(line int, at place.Place) bool {
			// A record may have a field like the search's, but not just where that was, or beside its list.
			isFilter := at.Kind != place.Heading && at.Area == "" && !resembles(at.Label, column) && showsAsListed(page, key)
			return isFilter || t.list != nil && slices.ContainsFunc(linesAt(t.list, at, key), func(was int) bool {
				return t.list.Lines[was].Box == page.Lines[line].Box || len(linesAt(page, at, key)) == 1 && showsAsListed(page, key)
			})
		})
		if found {
			return keyPlace{column, at, o, hitsIn(page, at, key) - 1}, true
		}
	}
	return keyPlace{}, false
}

func addressOf(column string) keyPlace {
	return keyPlace{Column: column, Place: place.Place{Kind: inAddress}}
}

func (k keyPlace) isOnPage() bool { return k.Place.Kind != inAddress }

// showsOther reports whether the open record is plainly that of another key.
func (w *worker) showsOther(page *place.Page, column string, known []keyPlace) bool {
	index, isNamed := w.job.Sheet.Column(column), w.job.Ledger.Key != "" || w.attempt.picked
	for i, line := range page.Lines {
		if line.Dimmed || line.Text == "" || page.AreaOf(i) == place.Search || isListed(page, i) {
			continue
		}
		label := page.Caption(i, "")
		if line.Kind == place.Field && slices.ContainsFunc(known, func(k keyPlace) bool {
			return k.Column == column && k.Place.Kind == place.Field && k.Place.Label == label && label != ""
		}) && !strings.EqualFold(line.Text, w.cell(column)) {
			return true
		}
		if !isNamed || line.Kind != place.Heading && (line.Kind != place.Field || !resembles(label, column)) {
			continue
		}
		for _, row := range w.job.Sheet.Rows {
			if other := row.Cells[index]; len(other) >= shortestEcho && !strings.EqualFold(other, w.cell(column)) {
				if _, _, shows := wholeIn(line, other); shows {
					return true
				}
			}
		}
	}
	return false
}

// open notes that the row's own record is open. What came before was only the way to it.
func (w *worker) open(shows []keyPlace) {
	t := w.attempt
	if t.record != nil {
		return
	}
	t.record = &record{key: shows[0]}
	w.permit.expectSearch(nil)
	if last := len(t.steps) - 1; last >= 0 && !shows[0].isOnPage() {
		t.record.isTouched = t.steps[last].enters()
	}
	if t.picked {
		t.choice = t.beforePick.clone()
		for _, s := range t.steps {
			for _, k := range s.Picks[:min(len(s.Picks), 1)] {
				t.choice.addKey(k.Column)
			}
		}
		t.choice.addKey(shows[0].Column)
	}
	if len(t.choice.Key) > 0 {
		t.choice.Steps = nil // Where they may have led, the key's place tells.
		t.choice.Columns = slices.DeleteFunc(t.choice.Columns, func(column string) bool { return slices.Contains(t.choice.Key, column) })
	}
	for i, s := range t.steps {
		t.steps[i].Searches = s.takesFrom(t.row)
		t.steps[i].Submit = false
	}
	t.hasCells, t.sends, t.readBack, t.submit, t.marked = false, nil, nil, nil, false
	w.form = w.browser.NewRow(w.permit.allows)
}

// mayWrite keeps the model from sending a row that has not come to its record, once rows are known to have one.
func (w *worker) mayWrite(s step) bool {
	t := w.attempt
	_, seeks := t.seeksRecord()
	return t.record != nil || t.started || seeks && (!s.Submit || len(t.steps) > 0 && t.steps[len(t.steps)-1].enters() && !t.picked && len(t.choice.Steps) == 0) || t.picked && seeks || len(w.cache.knownPlaces()) == 0
}
