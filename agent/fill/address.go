package fill

import (
	"context"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/browser/slot"
)

// firstAddress is the page on which a browser starts.
func (r *run) firstAddress() string {
	for _, row := range r.todo {
		if address, err := r.start.For(row); err == nil {
			return address
		}
	}
	return slot.Blank(r.job.Config.URL, "")
}

// refuseNamesakes comes before a step that goes to a record by its address. That shows one record whatever
// the site has, so the list that is left for it must not have the key twice.
func (w *worker) refuseNamesakes(ctx context.Context, s step) error {
	t, kind := w.attempt, w.cache.kind()
	if t.record != nil || t.picked || len(s.address.Columns()) != 1 || kind == addsToRecord || kind == "" && addsMissing.MatchString(w.job.Task) {
		return nil
	}
	page, err := w.browser.Read(ctx)
	if err != nil {
		return ctx.Err() // The step meets any other failure too.
	}
	column := w.job.Sheet.Columns[s.address.Columns()[0]]
	for i := range page.Lines {
		if at, shows := placeOfKey(page, i, w.cell(column)); shows && at.Kind == place.Cell && sameName(at.Label, column) {
			return w.refuseSeveral(page, keyPlace{Column: column, Place: at})
		}
	}
	return nil
}

// goHome loads the page on which a row begins.
func (w *worker) goHome(ctx context.Context, row sheet.Row) (err error) {
	home := w.home
	if w.start.IsBound() {
		if home, err = w.start.For(row); err != nil {
			return err
		}
	}
	// An address with a fragment loads nothing new on its own page.
	if err = w.leaveBy(ctx, action.Goto{URL: home}); err == nil && strings.Contains(home, "#") {
		err = w.leaveBy(ctx, action.Reload{})
	}
	return err
}
