package fill

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"slices"

	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/history"
)

func missingStatement(column, cell string) statement {
	return statement{
		"The site has no record for this row: it says so, or it shows its whole list, with no further page, and the record is not in it." +
			" The row's " + column + " is " + cell + ".",
		"does the site lack a record whose " + column + " is “" + cell + "”?", "Yes, it has none", "No, or I cannot tell",
	}
}

// addsMissing matches a task that may want a record added where there is none. The model then does the first such row.
var addsMissing = regexp.MustCompile(`(?i)\b(add|create|insert|new|register|otherwise|else|missing|exists?|upsert)\b`)

// absence is what has been learned of rows that have no record.
type absence struct {
	// EndsRow is set once the model has left such a row undone.
	EndsRow bool `json:"ends_row,omitempty"`
	// Words are those in which the site says so, without the key.
	Words []string `json:"words,omitempty"`
}

// isMissing reports whether the page that shows has all the records that there are for the row, and none of its key.
func (w *worker) isMissing(ctx context.Context, page *place.Page, key keyPlace) (bool, error) {
	listing, err := w.form.Listing(ctx)
	isGone := listing.Status == http.StatusNotFound || listing.Status == http.StatusGone
	switch {
	case errors.Is(err, browser.ErrUnanswered):
		return false, nil
	case err != nil, isGone && w.isAtOwnAddress():
		return err == nil, err
	case listing.IsPartial, listing.HasFailed, listing.Status >= http.StatusBadRequest:
		return false, nil
	}
	if err := w.browser.Settle(ctx); err != nil {
		return false, err
	}
	scrolled, err := w.browser.Read(ctx)
	if err != nil || !slices.EqualFunc(page.Lines, scrolled.Lines, func(a, b place.Line) bool { return place.Lasting(a, "") == place.Lasting(b, "") }) {
		return false, ctx.Err()
	}
	return lacks(page, key.Place, w.keyAt(key), w.cache.read().Absence.Words), nil
}

// findsNothing is for a step that does not fit at the row's own address. That may be a search, which holds
// the key whatever it has found, so it takes a 404 or the words that were there for another missing row.
func (r *replayer) findsNothing(ctx context.Context) bool {
	if len(r.tried) == 0 || !r.tried[0].isKeyed() || !r.isAtOwnAddress() {
		return false
	}
	key := addressOf(r.tried[0].Choice.Key[0])
	page, err := r.browser.Read(ctx)
	if err != nil { // The model meets any failure too.
		return false
	}
	listing, _ := r.form.Listing(ctx)
	isMissing, _ := r.isMissing(ctx, page, key)
	return isMissing && (listing.Status >= http.StatusBadRequest || slices.ContainsFunc(page.Lines, func(line place.Line) bool {
		return slices.Contains(r.cache.read().Absence.Words, withoutKey(line.Text, r.cell(key.Column)))
	}))
}

// isAtOwnAddress reports whether the page that shows was asked for by the row's cells.
func (w *worker) isAtOwnAddress() bool {
	steps := w.attempt.steps
	return len(steps) == 0 && w.start.IsBound() || len(steps) > 0 && steps[len(steps)-1].address.IsBound()
}

func (w *worker) notFound(column string) journal.Outcome {
	if w.takeBlocked(false); w.attempt.unasked != "" {
		return ending(journal.Failed, "not sent: the search for its %s needs %s, which is held back as a write", column, w.attempt.unasked)
	}
	return ending(journal.NotFound, "not sent: no record has the %s %q", column, w.cell(column))
}

// endsWithoutRecord reports whether a row that has no record is known to be left undone.
func (w *worker) endsWithoutRecord() bool {
	return w.cache.read().Absence.EndsRow || w.job.Sheet.Undoes != "" || w.job.findsOnly || !addsMissing.MatchString(w.job.Task+" "+w.job.Config.Hint)
}

// judgeMissing is for a row that the model has given up with nothing entered but a search. wasAbsent
// means that a replay has found it missing.
func (w *worker) judgeMissing(ctx context.Context, end engine.Outcome, wasAbsent bool) (_ journal.Outcome, known bool, err error) {
	t := w.attempt
	searched, seeks := t.seeksRecord()
	columns, named := w.keyColumns(searched)
	gaveUp := end.Status == history.Failed && (end.Cause == nil || slices.Contains(t.objections, errOtherRecord))
	if !gaveUp || !seeks || t.picked || t.record != nil && t.record.key.isOnPage() || named == 0 || len(t.rejected) > 0 {
		return journal.Outcome{}, false, nil
	}
	seen, key := w.cache.read().Absence, keyPlace{Column: columns[0]}
	page, err := w.browser.Read(ctx)
	if err != nil {
		return journal.Outcome{}, false, ctx.Err()
	}
	// A form that adds records has a key too, and is given up for other reasons.
	isSought := (len(searched) > 0 || w.isAtOwnAddress()) && !slices.ContainsFunc(t.sends, func(s *send) bool { return s.reply.Writes > 0 && s.reply.Rejected })
	if !wasAbsent && isSought {
		wasAbsent, err = w.isMissing(ctx, page, addressOf(key.Column))
	}
	hasList := slices.ContainsFunc(page.Blocks, func(b place.Block) bool { return b.IsRow })
	if !wasAbsent && err == nil && (isSought && w.cache.isKeyed() || hasList && !t.hasCells || w.isAtOwnAddress()) {
		wasAbsent, err = w.seesMissing(ctx, key, &seen)
	}
	if !wasAbsent || err != nil {
		return journal.Outcome{}, false, err
	}
	seen.EndsRow = true
	for _, line := range page.Lines {
		if saysNone.MatchString(line.Text) && !line.Dimmed && w.isAtOwnAddress() {
			seen.Words = inFront(withoutKey(line.Text, w.cell(key.Column)), seen.Words, mostPatternLines)
		}
	}
	return w.notFound(key.Column), true, w.cache.write(func(p *learned) { p.Absence = seen })
}

// seesMissing asks the model, and learns the words that it points at.
func (w *worker) seesMissing(ctx context.Context, key keyPlace, learned *absence) (bool, error) {
	if listing, err := w.form.Listing(ctx); err != nil || listing.HasFailed {
		return false, ctx.Err()
	}
	err := w.session.Look(ctx)
	if err != nil {
		return false, err
	}
	verdict, err := w.check(ctx, missingStatement(key.Column, w.cell(key.Column)))
	if err != nil || !verdict.Holds {
		return false, err
	}
	page, err := w.browser.Read(ctx)
	if err != nil || len(verdict.Evidence) != 1 {
		return true, ctx.Err()
	}
	if lines := page.Boxed(verdict.Evidence[0]); len(lines) == 1 && page.Lines[lines[0]].Kind == "" && !page.Lines[lines[0]].IsControl {
		learned.Words = inFront(withoutKey(page.Lines[lines[0]].Text, w.cell(key.Column)), learned.Words, mostPatternLines)
	}
	return true, nil
}

// isKeyed reports whether the rows are known to go to records of their own.
func (c *recipeCache) isKeyed() bool { return slices.ContainsFunc(c.read().Recipes, (*recipe).isKeyed) }

func (r *recipe) isKeyed() bool { return r.Choice != nil && len(r.Choice.Key) > 0 }

func (r *recipe) mayAdd() bool {
	return !slices.ContainsFunc(r.Steps, func(s step) bool { return s.Updates })
}

// unfitFor returns the recipes that need not be tried: those that seek as one did which found nothing,
// and those that add a record, until each that seeks one has found nothing.
func (c *recipeCache) unfitFor(tried, absent []*recipe) (unfit []*recipe) {
	recipes := c.read().Recipes
	isRuledOut := func(r *recipe) bool {
		return slices.ContainsFunc(absent, func(seeker *recipe) bool { return seeker.seeksLike(r) })
	}
	maySeek := slices.ContainsFunc(recipes, func(r *recipe) bool { return r.isKeyed() && !isRuledOut(r) }) || len(tried) > len(absent) && c.isKeyed()
	for _, r := range recipes {
		if isRuledOut(r) || maySeek && !r.isKeyed() && r.mayAdd() {
			unfit = append(unfit, r)
		}
	}
	return unfit
}

// seeksLike reports whether two recipes look for a row's record in the same way.
func (r *recipe) seeksLike(other *recipe) bool {
	way := func(r *recipe) []step {
		return r.Steps[:max(0, slices.IndexFunc(r.Steps, step.needsKey))]
	}
	return other.isKeyed() && slices.EqualFunc(way(r), way(other), func(a, b step) bool { return a.sameTarget(b) && a.text() == b.text() })
}
