package engine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/history"
)

const mostCollected = 100_000

// collect adds to the result those of some items that are new. what is that of a Copy, or "".
func (r *run) collect(t *turn, items []string, what string) error {
	if len(r.collected)+len(items) > mostCollected {
		return Refuse("a run collects at most %d items", mostCollected)
	}
	var texts []string
	for _, item := range items {
		if item = r.redact(item); strings.TrimSpace(item) != "" {
			texts = append(texts, item)
		}
	}
	added := newItems(r.collected, texts, what)
	r.collected, r.result.Collected = append(r.collected, added...), append(r.result.Collected, added...)
	for _, item := range added {
		t.Collected = append(t.Collected, history.Item{Text: item, URL: t.URL})
	}
	t.tell(event.Event{Kind: event.Collected, Value: strconv.Itoa(len(items)), Number: len(added), Total: len(r.collected)})
	return nil
}

// newItems leaves out what has been collected already. A link or a model's own item counts once. Like rows of one
// table are all kept. Lines of text may well repeat, so only a stretch that overlaps an earlier copy is left out.
func newItems(known, items []string, what string) (added []string) {
	if what == "text" {
		for at := range known {
			rest := known[at:min(at+len(items), len(known))]
			if slices.Equal(rest, items[:len(rest)]) {
				return items[len(rest):]
			}
		}
		return items
	}
	left := map[string]int{}
	for _, item := range known {
		left[item]++
	}
	for _, item := range items {
		if left[item] == 0 {
			added = append(added, item)
		}
		if what != "table" {
			left[item] = 1
		} else if left[item] > 0 {
			left[item]--
		}
	}
	return added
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
