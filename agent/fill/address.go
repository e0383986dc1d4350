package fill

import (
	"context"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/browser/action"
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
