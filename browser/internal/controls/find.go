package controls

import (
	"context"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/internal/screen"
)

type searchRequest struct {
	Text    string      `json:"text"`
	Secrets *guard.Rule `json:"secrets"`
}

// matchRun is some consecutive matches of one document, which numbers its own from 0.
type matchRun struct {
	First int `json:"first"`
	Count int `json:"count"`
}

type boxInFrame struct {
	ID  int      `json:"id"`
	Box page.Box `json:"box"`
}

func (p performer) find(ctx context.Context, a action.Find) error {
	// NUL is what the search puts in place of a secret.
	if strings.TrimSpace(a.Text) == "" || strings.ContainsRune(a.Text, 0) {
		return page.Refuse("find needs some visible text to look for")
	}
	p.dropHighlight()
	request := searchRequest{Text: a.Text, Secrets: p.window.Secrets.Rule()}
	runs, err := page.Reading[matchRun]{Tab: p.tab, Patience: 2 * p.window.Limits.Frame, Question: func(root *page.Element) page.Answer[[]page.Part[matchRun]] {
		return page.Ask[[]page.Part[matchRun]](root.Frame, "search", request)
	}}.All(ctx)
	if err != nil {
		return err
	}
	var wanted page.Finding[int]
	total := 0
	for _, run := range runs {
		if screen.IsInPDFViewer(run.In) {
			continue
		}
		if index := a.Nth - 1 - total; index >= 0 && index < run.Value.Count {
			wanted = page.Finding[int]{Value: run.Value.First + index, In: run.In}
		}
		total += run.Value.Count
	}
	switch {
	case total == 0 && p.screen.Seen().ShowsPDF():
		return page.Refuse("find cannot search a PDF; scroll through it, or type a page number into its toolbar")
	case total == 0:
		p.window.Notify(event.Event{Kind: event.NotFound, Subject: p.window.Quote(a.Text, 80)})
		return nil
	case wanted.In == nil:
		return page.Refuse("there is no match %d of %q; the matches are 1 to %d", a.Nth, p.window.Quote(a.Text, 80), total)
	}
	p.highlighted = wanted.In.Frame
	place, err := page.Inspect[page.Box](ctx, wanted.In.Frame, "showMatch", wanted.Value)
	for owner := wanted.In.Owner; owner != nil && err == nil; owner = owner.Owner {
		place, err = page.Inspect[page.Box](ctx, owner.Frame, "centreFrame", boxInFrame{owner.ID, place})
	}
	if err == nil {
		p.window.Notify(event.Event{Kind: event.Found, Subject: p.window.Quote(a.Text, 80), Number: a.Nth, Total: total})
	}
	return err
}

// dropHighlight does not wait: a document that has gone took its highlight with it.
func (p performer) dropHighlight() {
	if f := p.highlighted; f != nil {
		page.Ask[page.Empty](f, "dropHighlight", page.Empty{})
		p.highlighted = nil
	}
}
