package browser

import (
	"context"
	"errors"
	"time"

	"github.com/fovea-agent/fovea/browser/action"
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
	b.last, b.sought = lastAction{unsettled: !action.Observes(a), enters: b.entering}, nil
	defer func() {
		b.last.ended = time.Now()
		b.aim.begun = b.aim.begun || b.last.unsettled
		b.update(func() { b.submits.deed.refused = err != nil })
	}()

	b.beginAction(a)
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
	if err := b.checkEntries(ctx, t, a); err != nil {
		return nil, err
	}
	b.holdNativeControls(t)
	b.muteSockets(t)
	if err := b.markStart(ctx, t); err != nil {
		return nil, err
	}
	switch a := a.(type) {
	case action.Click:
		if err := b.click(ctx, t, a); err != nil || a.Button != "middle" {
			return nil, err
		}
		return nil, b.pasteAfterMiddleClick(ctx, t, b.toPage(a.Point))
	case action.Type:
		return nil, b.typeText(ctx, t, a)
	case action.Key:
		return nil, b.key(ctx, t, a)
	case action.Select:
		return nil, b.choose(ctx, t, a)
	case action.Set:
		return nil, b.set(ctx, t, a)
	case action.Hover:
		return nil, delivered(b.moveTo(t, b.toPage(a.Point), 0).Err(ctx))
	case action.Scroll:
		return nil, b.scroll(ctx, t, a)
	case action.Drag:
		return nil, b.drag(ctx, t, a)
	case action.Upload:
		return nil, b.upload(ctx, t, a)
	case action.Find:
		return nil, b.find(ctx, t, a)
	case action.Zoom:
		return nil, b.zoom(ctx, t, a)
	case action.Copy:
		return b.copy(ctx, t, a)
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
