package engine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/history"
)

const mostCollected = 100_000

// collect adds to the result those of some items that are new. what is that of the Copy that has just taken them, or "".
func (r *run) collect(t *turn, items []string, what string) error {
	if r.collected.total+len(items) > mostCollected {
		return Refuse("a run collects at most %d items", mostCollected)
	}
	now := collection{browser.Copied{Items: make([]browser.CopiedItem, len(items))}, what}
	if what != "" {
		now.Copied = r.browser.LastCopy()
	}
	for i, item := range items {
		now.Items[i].Text = r.redact(item)
	}
	now.Items = slices.DeleteFunc(now.Items, func(item browser.CopiedItem) bool { return strings.TrimSpace(item.Text) == "" })
	added := newItems(r.collected.each, now)
	if len(added) > 0 {
		r.collected = collections{append(r.collected.each, now), r.collected.total + len(added)}
	}
	r.result.Collected = append(r.result.Collected, added...)
	for _, item := range added {
		t.Collected = append(t.Collected, history.Item{Text: item, URL: t.URL})
	}
	t.tell(event.Event{Kind: event.Collected, Value: strconv.Itoa(len(items)), Number: len(added), Total: r.collected.total})
	return nil
}

// collections are those that have added to the result, and the number of items that they added.
type collections struct {
	each  []collection
	total int
}

// notePartialCopy tells the person of a copy that could not get all. A recording cannot weigh that, so it hands over.
func (r *run) notePartialCopy(t *turn) {
	i := slices.IndexFunc(t.events, func(e event.Event) bool { return e.Kind == event.PartOfWhole })
	if i < 0 || !slices.ContainsFunc(t.Actions, is[action.Copy]) {
		return
	}
	r.Warn(fmt.Sprintf("Step %d copied a list. %s", t.Number, t.events[i]))
	if t.Model == history.Replayed && r.refusal == nil {
		r.refusal = Refuse("it got only a part: %s", t.events[i].Detail)
	}
}
