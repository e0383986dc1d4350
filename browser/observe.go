package browser

import (
	"context"
	"errors"
	"net/url"
	"slices"

	"github.com/fovea-agent/fovea/browser/fact"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/place"
)

const (
	mostMessages = 300
	longestTitle = 300
	longestPath  = 2000
)

type readMessage struct {
	readLine
	Floats bool `json:"floats"`
}

func (b *Browser) watchMessages() {
	b.window.Attached.Subscribe(func(a page.Attachment) {
		if !a.IsWorker {
			page.Bind(b.window, a.Session, "reportMessages", func(messages []readMessage) {
				all := slices.Concat(b.messages, messages)
				// Of too many, toasts go last.
				for len(all) > mostMessages {
					oldest := max(slices.IndexFunc(all, func(m readMessage) bool { return !m.Floats }), 0)
					all = slices.Delete(all, oldest, oldest+1)
				}
				b.messages = all
			})
		}
	})
}

func flushMessages(ctx context.Context, t *page.Tab, restart bool) error {
	return page.AskAll[page.Empty](t, "flushMessages", restart).Each(ctx, func(*page.Frame, page.Empty) {})
}

// ForgetHappenings makes the messages and events so far old, so that no later Scene has them.
func (b *Browser) ForgetHappenings(ctx context.Context) {
	// A page that cannot answer is on its way out, with its messages.
	_ = b.screen.Consult(ctx, func(ctx context.Context, t *page.Tab) error { return flushMessages(ctx, t, true) })
	b.window.Update(func() { b.messages = nil })
	b.window.ForgetFacts()
}

// Observe is Read with all else that a statement can be about. It takes no picture and waits for
// nothing. It has messages only with Options.WatchesMessages.
func (b *Browser) Observe(ctx context.Context) (fact.Scene, error) {
	var scene fact.Scene
	// What the page does is asked first, so that a page which is at rest is read at rest.
	err := b.screen.Consult(ctx, func(ctx context.Context, t *page.Tab) error {
		now, err := t.Hasten(ctx, nil)
		scene.Waiting, scene.Busy = now.Asking, now.Busy
		return errors.Join(err, flushMessages(ctx, t, false))
	})
	if err == nil {
		scene.Page, err = b.Read(ctx)
	}
	open := b.window.Dialog()
	if errors.Is(err, ErrUnanswered) {
		scene.Page, scene.Waiting, scene.Busy = place.EmptyPage(), open == nil, open == nil
	} else if err != nil {
		return scene, err
	}
	tabs, current, err := b.window.ListTabs(ctx)
	if err != nil {
		return scene, page.AsGone(err)
	}
	scene.Tabs, scene.Title, scene.Path = len(tabs), b.window.Quote(tabs[current].Title, longestTitle), b.window.Quote(tabs[current].URL, longestPath)
	if address, err := url.Parse(tabs[current].URL); err == nil && address.Host != "" && scene.Title == address.Host+address.Path {
		scene.Title = "" // Chrome titles a page that has no title.
	}
	scene.Events = slices.DeleteFunc(b.window.Facts(), fact.IsDialog)
	if open != nil {
		scene.Events = append(scene.Events, b.window.DialogEvent(open))
	}
	screen := &page.Element{Place: page.Transform{Scale: 1}}
	for _, m := range page.Read(b.window, func() []readMessage { return slices.Clone(b.messages) }) {
		line := b.lineOf(m.readLine, screen)
		scene.Messages = append(scene.Messages, fact.Message{Text: line.Text, Box: line.Box, IsError: line.IsError, Floats: m.Floats, Field: line.Label})
	}
	return scene, nil
}
