package browser

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/fovea-agent/fovea/overlay"
)

const (
	// liveInterval is the rest between two live pictures.
	liveInterval = 50 * time.Millisecond
	// liveLimit is how long a picture or a gesture may keep the next gesture waiting.
	liveLimit = 2 * time.Second
)

// View is what a person who has taken over is shown. Its text is as the page gave it.
type View struct {
	Frame   *overlay.Frame
	Tabs    []Tab
	Current int
	// Dialog, if set, is open in front of the frame, and waits for a gesture of the kind Answer.
	Dialog *Dialog
	// Refusal is why the last gesture came to nothing, or "".
	Refusal string
}

// Dialog is a question that Chrome puts outside the page.
type Dialog struct {
	// Number tells a dialog from one just like it that came right before.
	Number int `json:"number"`
	// Kind is "alert", "confirm", "prompt", "beforeunload" or "login".
	Kind    string `json:"kind"`
	Origin  string `json:"origin"`
	Message string `json:"message"`
	// Suggestion is the text that a prompt starts with.
	Suggestion string `json:"suggestion"`
}

// loan is the time for which a person has the browser.
type loan struct {
	*Browser
	view View
	// scale is the view's pixels to one CSS pixel.
	scale float64
}

// Lend gives the browser to a person until ctx ends: it performs their gestures in order, and
// shows them the screen as it changes, with secrets masked. Nothing of it is recorded. The caller
// must Look before it acts again. An error means that the browser has failed.
func (b *Browser) Lend(ctx context.Context, gestures <-chan Gesture, show func(View)) error {
	b.stopGlimpsing()
	l := &loan{Browser: b, view: View{Frame: b.seen.frame}, scale: b.view.scale}
	defer l.takeBack()
	due := time.NewTimer(0)
	defer due.Stop()
	for {
		var err error
		select {
		case gesture := <-gestures:
			err = l.perform(ctx, gesture)
		case <-due.C:
			if err = l.refresh(ctx); err == nil {
				show(l.view)
			}
			due.Reset(liveInterval)
		case <-b.closed:
			return b.gone()
		case <-ctx.Done():
			for len(gestures) > 0 {
				_ = l.perform(ctx, <-gestures) // The caller's Look meets any failure too.
			}
			return nil
		}
		if err = named(err); errors.Is(err, ErrGone) {
			return err
		}
	}
}

// refresh brings the view up to date. While the page cannot answer, its last frame stays.
func (l *loan) refresh(ctx context.Context) error {
	if t := read(l.Browser, func() *tab { return l.current }); read(l.Browser, func() error { return t.fault }) != nil {
		return l.whenAnswering(ctx, func(context.Context, *tab) error { return nil }) // That recovers the tab.
	}
	tabs, current, err := l.listTabs(ctx)
	if err != nil {
		return err
	}
	l.view.Tabs, l.view.Current, l.view.Dialog = tabs, current, nil
	ctx, t, done := l.operation(ctx, liveLimit)
	defer done()
	answers := read(l.Browser, func() bool {
		if d := t.dialog; d != nil {
			d.told = true
			l.view.Dialog = &Dialog{Number: t.dialogsInARow, Kind: string(d.kind), Origin: d.origin, Message: d.message, Suggestion: d.suggestion}
		}
		return t.ready && t.navigation == nil && t.obstacle() == nil
	})
	if !answers {
		return nil
	}
	l.drawListsInPage(t, true)
	now, err := l.probe(ctx, t)
	if err != nil {
		return err
	}
	frame, err := l.capture(ctx, t)
	if err == nil {
		l.view.Frame, l.scale = frame, now.Scale*t.display.detail()
	}
	return err
}

func (b *Browser) drawListsInPage(t *tab, wanted bool) {
	askAll(b, t, func(f *frame) answer[empty] { return ask[empty](f, "drawListsInPage", wanted) })
}

// takeBack forgets what was entered before, which the person may have changed on purpose.
func (l *loan) takeBack() {
	for _, t := range read(l.Browser, func() []*tab { return slices.Clone(l.tabs) }) {
		l.drawListsInPage(t, false)
	}
	l.entries, l.glimpses, l.last = entries{}, glimpses{}, lastAction{ended: time.Now()}
}
