package browser

import (
	"context"
	"image"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/internal/traffic"
)

// Do performs one action of the turn that Aim began, and returns what it copied, if anything.
// Every action passes through here, so none can skip a check. An error is a *Refusal unless
// the browser has failed or ctx has ended.
func (b *Browser) Do(ctx context.Context, a action.Action) (copied []string, err error) {
	return b.do(ctx, a, false)
}

func (b *Browser) do(ctx context.Context, a action.Action, isData bool) (copied []string, err error) {
	if err := b.screen.Settle(ctx); err != nil {
		return nil, err
	}
	if b.mayLeave(ctx, a) {
		if err := b.AwaitDelayedWrites(ctx); err != nil {
			return nil, err
		}
	}
	typing, types := a.(action.Type)
	b.screen.BeginAction(!action.Observes(a), isData || b.screen.Hurries && types && !typing.Enter && !action.HasEffect(a))
	b.beginAction(a)
	switch a := a.(type) {
	case action.Wait:
		err = b.screen.Wait(ctx, time.Duration(a.Seconds*float64(time.Second)), b.aim.IsPictureOld())
	case action.Dialog:
		b.notePassword(a)
		err = b.window.AnswerDialog(ctx, a)
	case action.Tab:
		err = b.window.SwitchTab(a.Index)
	case action.CloseTab:
		err = b.window.CloseTab(ctx, a.Index)
	case action.Goto:
		err = b.window.Goto(ctx, a)
	case action.Open:
		err = b.traffic.Downloads.Show(ctx, a.File)
	default:
		copied, err = b.onPage(ctx, a, isData)
	}
	b.screen.EndAction()
	b.aim.NoteAction(a)
	b.traffic.Writes.EndAction(err != nil)
	switch {
	case page.IsUnwell(err):
		return nil, page.Refuse("%s", b.window.Quote(err.Error(), 200))
	case page.MovedOn(err):
		return nil, page.Refuse("not completed: the page changed in the middle of it")
	}
	return copied, page.AsGone(err)
}

// mayLeave reports whether an action may leave the page. A click is looked into only if that could lose a write.
func (b *Browser) mayLeave(ctx context.Context, a action.Action) bool {
	switch a.(type) {
	case action.CloseTab:
		return true
	case action.Click:
		if action.HasEffect(a) || !b.traffic.Writes.MayBeDelayed() {
			return false
		}
		targets, _ := b.Targets(ctx, a, nil, "") // The action meets any failure too.
		// A button may lead away too, but one that follows a press may be its Undo.
		return len(targets) > 0 && (targets[0].Target.Role == action.LinkRole || targets[0].Target.Role == action.ButtonRole && b.traffic.Writes.OwesOnlyEntries())
	}
	return action.Has(a, action.Navigates|action.SwitchesTab)
}

func (b *Browser) notePassword(a action.Dialog) {
	open := b.window.Dialog()
	if !a.Accept || a.Text == nil || open == nil {
		return
	}
	if b.window.Secrets.Uses(*a.Text) {
		b.forms.NotePassword()
	}
	if _, password, _ := strings.Cut(*a.Text, ":"); open.Kind == event.Login {
		b.forms.NotePlainPassword(password)
	}
}

// TakePassword returns the plain text that Do has typed into a password field or an HTTP login
// since the last call, or "".
func (b *Browser) TakePassword() string { return b.forms.TakePassword() }

func (b *Browser) beginAction(a action.Action) {
	b.traffic.Writes.BeginAction(a)
	b.forms.NoteAction(a)
	if !action.Has(a, action.Looks|action.Waits) {
		b.window.NoteAction()
	}
}

// onPage performs an action that needs the current document to answer.
func (b *Browser) onPage(ctx context.Context, a action.Action, isData bool) ([]string, error) {
	ctx, t, done := b.window.Operation(ctx, b.screen.GrantTime(a))
	defer done()
	if err := t.RefuseIfBlocked(); err != nil {
		return nil, err
	}
	if err := b.aim.Check(ctx, t, a); err != nil {
		return nil, err
	}
	if err := b.forms.BeforeAction(ctx, t, a); err != nil {
		return nil, err
	}
	b.traffic.Writes.MuteSockets(t)
	switch a := a.(type) {
	case action.Save:
		return nil, b.controls.Save(ctx, t, a, b.traffic.Downloads)
	case action.Viewport:
		return nil, b.resize(ctx, t, image.Pt(a.W, a.H))
	}
	return b.controls.Perform(ctx, t, a, isData)
}

// resize returns once the page has been drawn at the new size, and so has begun to answer it.
func (b *Browser) resize(ctx context.Context, t *page.Tab, size image.Point) error {
	t.MarkStart()
	if err := b.window.Resize(ctx, size); err != nil {
		return err
	}
	main, err := t.Frame(t.MainFrameID())
	if err == nil {
		err = main.AwaitPaint(ctx)
	}
	return page.Delivered(err)
}

// Settle waits for what the last action started.
func (b *Browser) Settle(ctx context.Context) error { return b.screen.Settle(ctx) }

// AwaitDelayedWrites lets a page send what it has put off, as behind a debounce or an undo window, and
// waits for the answers. Do and FailedSubmit see to that themselves.
func (b *Browser) AwaitDelayedWrites(ctx context.Context) error {
	return b.traffic.Writes.AwaitDelayed(ctx)
}

// LostDownload describes one that broke off or could not be stored, and has not arrived since, or returns "".
func (b *Browser) LostDownload() string { return b.traffic.Downloads.Lost() }

// FailedSubmit describes a submit whose own request failed and was not put right later, or
// returns "". It first waits for those that are on their way: one that gets no answer has failed.
func (b *Browser) FailedSubmit(ctx context.Context) (string, error) {
	if failure, err := b.traffic.Writes.FailedSubmit(ctx); failure == "" || err != nil {
		return failure, err
	}
	// What puts it right may be about to leave: a retry after a pause that a replay has not waited
	// for, or a form that a timer has only just submitted.
	b.screen.Unsettle()
	hurried := b.screen.Hurries
	b.screen.Hurries = false
	defer func() { b.screen.Hurries = hurried }()
	if err := b.screen.Settle(ctx); err != nil {
		return "", err
	}
	return b.traffic.Writes.FailedSubmit(ctx)
}

// ExcuseRejections stops holding it against the run that the site has turned input down, for a
// caller that gave bad input on purpose.
func (b *Browser) ExcuseRejections() {
	b.traffic.Writes.Excuse(func(o traffic.Outcome) bool { return o == traffic.Invalid })
}

// ForgetSubmits begins a new task, against which the failed submits and downloads of earlier ones do not count.
func (b *Browser) ForgetSubmits() {
	b.traffic.Downloads.Excuse()
	b.traffic.Writes.Excuse(func(traffic.Outcome) bool { return true })
}
