package fill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/browser/poll"
)

// knownPlaces returns where the records of earlier rows have shown their key.
func (c *recipeCache) knownPlaces() (known []keyPlace) {
	for _, r := range c.read().Recipes {
		for _, s := range r.Steps {
			if len(s.Shows) > 0 && !slices.Contains(known, s.Shows[0]) {
				known = append(known, s.Shows[0])
			}
		}
	}
	return known
}

// keepKey leaves in the recipe's steps only the places of the columns that tell a record. Without
// --key, that is each one which the record shows and no step enters.
func (w *worker) keepKey(r *recipe) {
	t := w.attempt
	if t.picked && t.record == nil && !slices.ContainsFunc(r.Steps, func(s step) bool { return s.enters() && s.Picks == nil && !s.isBefore(r.Steps) }) {
		// The list's row has done it all, perhaps through a menu or a dialog.
		r.Choice = new(t.beforePick.clone())
		r.Choice.Steps = nil
		for _, s := range r.Steps {
			for _, k := range s.Picks[:min(len(s.Picks), 1)] {
				r.Choice.addKey(k.Column)
			}
		}
	}
	if first := slices.IndexFunc(r.Steps, func(s step) bool { return s.Picks != nil }); first >= 0 && len(r.Choice.Key) > 0 {
		for i, s := range r.Steps[:first] {
			r.Steps[i].Searches = s.takesFrom(t.row)
		}
	}
	for _, s := range r.Steps {
		if s.Updates && r.isKeyed() { // What goes into the record's fields has not chosen it.
			r.Choice.Columns = slices.DeleteFunc(r.Choice.Columns, func(name string) bool { return slices.Contains(s.value.Columns(), w.job.Sheet.Column(name)) })
		}
	}
	isIncidental := func(k keyPlace) bool {
		column := w.job.Sheet.Column(k.Column)
		return w.job.Ledger.Key != "" || slices.ContainsFunc(r.Steps, func(s step) bool { return s.Updates && slices.Contains(s.columns(t.row), column) })
	}
	for i := range r.Steps {
		for _, places := range []*[]keyPlace{&r.Steps[i].Picks, &r.Steps[i].Shows} {
			if len(*places) > 1 {
				*places = append((*places)[:1:1], slices.DeleteFunc(slices.Clone((*places)[1:]), isIncidental)...)
			}
			for _, k := range *places {
				if len(r.Choice.Key) > 0 {
					r.Choice.addKey(k.Column)
				}
			}
		}
	}
}

// isBefore reports whether a step comes before the first of some steps that picks a record.
func (s step) isBefore(steps []step) bool {
	pick := slices.IndexFunc(steps, func(other step) bool { return other.Picks != nil })
	return slices.ContainsFunc(steps[:max(pick, 0)], s.sameTarget)
}

// needsKey reports whether the page must show the row's key before the step. That cannot be tried ahead of its turn.
func (s step) needsKey() bool { return len(s.Picks)+len(s.Shows) > 0 }

// reach comes before a step is replayed. It waits for the list or the record to show the row's key.
func (r *replayer) reach(ctx context.Context, s step) error {
	t := r.attempt
	if r.permit.expectSearch(nil); t.record == nil && !t.picked && !s.needsKey() && slices.ContainsFunc(r.steps, func(s step) bool { return s.Searches }) {
		r.permit.expectSearch(nothingToClear)
	}
	if _, seeks := t.seeksRecord(); seeks && s.needsKey() && t.record == nil && !t.picked {
		t.sends = nil // A search that is sent as a POST has stored nothing.
	}
	switch {
	case len(s.Picks) > 0 && (t.record == nil || t.moved):
		page, err := r.await(ctx, s.Picks, false)
		if err != nil {
			return err
		}
		return r.pick(s, page)
	case len(s.Shows) > 0 && (t.record == nil || t.moved):
		page, err := r.await(ctx, s.Shows, true)
		if err == nil && t.record == nil && !t.picked { // An address may bring up each record that has the key.
			err = r.refuseSeveral(page, s.Shows[0])
		}
		if err == nil {
			r.open(s.Shows)
			t.moved = false
		}
		return err
	}
	return nil
}

// await returns the page once it shows the row's cells at their places. isOpen tells a record from a list.
func (r *replayer) await(ctx context.Context, places []keyPlace, isOpen bool) (page *place.Page, err error) {
	shown := func(k keyPlace) bool {
		key := r.keyAt(k)
		if !k.isOnPage() {
			return addressHolds(r.browser.Address(), key)
		}
		return slices.ContainsFunc(linesAt(page, k.Place, key), func(line int) bool { return !isOpen || !isListed(page, line) })
	}
	look := func() (bool, error) {
		if err := r.browser.Settle(ctx); err != nil {
			return false, err
		}
		var err error
		if page, err = r.browser.Read(ctx); errors.Is(err, browser.ErrUnanswered) {
			return false, nil
		}
		return err == nil && shown(places[0]), err
	}
	key, patience := places[0], cmp.Or(r.job.patience, replay.DefaultPatience)
	if r.cell(key.Column) == "" {
		return nil, r.attempt.end(ending(journal.Failed, "not sent: the row has no %s to find its record by", key.Column))
	}
	isShown, err := poll.Until(ctx, patience/4, longestPause, look)
	if !isShown && err == nil && (!isOpen || !r.attempt.picked) && page != nil {
		if r.isAbsent, err = r.isMissing(ctx, page, key); r.isAbsent {
			return nil, &engine.Handover{Reason: "the site has no record with the row's " + key.Column}
		}
	}
	if !isShown && err == nil {
		isShown, err = poll.Until(ctx, patience, longestPause, look)
	}
	if err != nil {
		return nil, err
	}
	if isShown {
		at := slices.IndexFunc(places, func(k keyPlace) bool { return r.cell(k.Column) != "" && !shown(k) })
		if at < 0 {
			return page, nil
		}
		key = places[at]
	}
	return nil, &engine.Handover{Reason: fmt.Sprintf("the %s does not show the row's %s where the first row's did", map[bool]string{true: "open record", false: "list"}[isOpen], key.Column)}
}
