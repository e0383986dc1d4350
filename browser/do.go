package browser

import (
	"context"
	"errors"
	"time"

	"github.com/fovea-agent/fovea/agent/action"
)

// actionLimit bounds one action, apart from what it waits for on purpose.
const actionLimit = 30 * time.Second

// Do performs one action of the turn that Aim began, and returns what it copied, if anything.
// Every action passes through here, so none can skip a check. An error is a *Refusal unless
// the browser has failed or ctx has ended.
func (b *Browser) Do(ctx context.Context, a action.Action) (copied []string, err error) {
	b.stopGlimpsing()
	if err := b.settleBetweenActions(ctx); err != nil {
		return nil, named(err)
	}
	b.last = lastAction{unsettled: !action.Observes(a)}
	defer func() {
		b.last.ended = time.Now()
		b.aim.begun = b.aim.begun || b.last.unsettled
	}()

	switch a := a.(type) {
	case action.Wait:
		err = b.wait(ctx, time.Duration(a.Seconds*float64(time.Second)))
	case action.Dialog:
		err = b.answerDialog(ctx, a)
	case action.Tab:
		err = b.switchTab(a.Index)
	case action.CloseTab:
		bounded, cancel := context.WithTimeoutCause(ctx, answerLimit, errNoAnswer)
		defer cancel()
		err = b.closeTabAt(bounded, a.Index)
	case action.Goto:
		err = b.goTo(ctx, a)
	default:
		copied, err = b.onPage(ctx, a)
	}
	switch {
	case errors.Is(err, errNoAnswer), errors.Is(err, errCrashed), errors.Is(err, errScript):
		return nil, refuse("%s", b.quote(err.Error(), 200))
	case pageMovedOn(err):
		return nil, refuse("not completed: the page changed in the middle of it")
	}
	return copied, named(err)
}

// onPage performs an action that needs the current document to answer.
func (b *Browser) onPage(ctx context.Context, a action.Action) ([]string, error) {
	ctx, t, done := b.operation(ctx, actionLimit)
	defer done()
	if err := b.refuseBehindDialog(t); err != nil {
		return nil, err
	}
	if err := b.checkTarget(ctx, t, a); err != nil {
		return nil, err
	}
	if err := b.markStart(ctx, t); err != nil {
		return nil, err
	}
	switch a := a.(type) {
	case action.Click:
		return nil, b.click(ctx, t, a)
	case action.Hover:
		return nil, delivered(b.moveTo(t, b.toPage(a.Point), 0).Err(ctx))
	case action.Scroll:
		return nil, b.scroll(ctx, t, a)
	case action.Back:
		return nil, b.travel(ctx, t, -1)
	case action.Forward:
		return nil, b.travel(ctx, t, +1)
	case action.Reload:
		return nil, b.reload(ctx, t)
	}
	return nil, refuse("%s is not an action of the browser", a.Type())
}

// delivered is the outcome of an action's last input. A page that answers it with a dialog, a
// new document or another tab leaves it unacknowledged, but has received it.
func delivered(err error) error {
	if pageMovedOn(err) {
		return nil
	}
	return err
}
