package browser

import (
	"context"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
)

type searchRequest struct {
	Text    string   `json:"text"`
	Secrets []string `json:"secrets"`
}

// matchRun is some consecutive matches of one document, which numbers its own from 0.
type matchRun struct {
	First int `json:"first"`
	Count int `json:"count"`
}

type boxInFrame struct {
	ID  int `json:"id"`
	Box box `json:"box"`
}

func (b *Browser) find(ctx context.Context, t *tab, a action.Find) error {
	// NUL is what the search puts in place of a secret.
	if strings.TrimSpace(a.Text) == "" || strings.ContainsRune(a.Text, 0) {
		return refuse("find needs some visible text to look for")
	}
	b.dropHighlight()
	request := searchRequest{Text: a.Text, Secrets: b.options.Secrets.Spellings()}
	runs, err := reading[matchRun]{b, t, func(root *element) answer[[]part[matchRun]] {
		return ask[[]part[matchRun]](root.frame, "search", request)
	}, 2 * frameLimit}.all(ctx)
	if err != nil {
		return err
	}
	var wanted finding[int]
	total := 0
	for _, run := range runs {
		if run.in.isInPDFViewer() {
			continue
		}
		if index := a.Nth - 1 - total; index >= 0 && index < run.value.Count {
			wanted = finding[int]{run.value.First + index, run.in}
		}
		total += run.value.Count
	}
	switch {
	case total == 0 && b.seen.pdf.isShown:
		return refuse("find cannot search a PDF; scroll through it, or type a page number into its toolbar")
	case total == 0:
		b.notify(event.Event{Kind: event.NotFound, Subject: b.quote(a.Text, 80)})
		return nil
	case wanted.in == nil:
		return refuse("there is no match %d of %q; the matches are 1 to %d", a.Nth, b.quote(a.Text, 80), total)
	}
	b.last.unsettled, b.aim.highlighted = true, wanted.in.frame
	place, err := inspect[box](ctx, wanted.in.frame, "showMatch", wanted.value)
	for owner := wanted.in.owner; owner != nil && err == nil; owner = owner.owner {
		place, err = inspect[box](ctx, owner.frame, "centreFrame", boxInFrame{owner.id, place})
	}
	if err == nil {
		b.notify(event.Event{Kind: event.Found, Subject: b.quote(a.Text, 80), Number: a.Nth, Total: total})
	}
	return err
}

// dropHighlight does not wait: a document that has gone took its highlight with it.
func (b *Browser) dropHighlight() {
	if f := b.aim.highlighted; f != nil {
		ask[empty](f, "dropHighlight", empty{})
		b.aim.highlighted = nil
	}
}
