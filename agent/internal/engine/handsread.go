package engine

import (
	"context"
	"maps"
	"slices"

	"github.com/fovea-agent/fovea/agent/internal/source"
	"github.com/fovea-agent/fovea/browser/place"
)

// BeginTest is for a person who shows a whole test, outside any task. Each value that they take from a
// screen gets a name that lasts, and is among the Session's Values from its first use on. The Variables
// may then be added to, but not replaced.
func (h *Hands) BeginTest(given map[string]string) {
	s := h.session
	h.Variables, s.sources.Lasts = s.Variables(given), true
	s.sources.Begin(s.result.Steps+1, h.Variables, append(slices.Collect(maps.Values(given)), s.config.URL)...)
}

func (h *Hands) keepValues(t *turn) {
	for _, act := range t.Acts {
		for _, r := range act.ReadFrom {
			if r.From != nil && !source.IsOwn(r.Name) && t.failure == nil {
				h.session.values[r.Name] = r.Value
			}
		}
	}
}

// readScreen returns what the person can read now. A page that cannot answer shows no value.
func (h *Hands) readScreen(ctx context.Context) source.Screen {
	s := h.session
	seen := source.Screen{Size: s.screen.Size, Address: s.redact(s.browser.Address())}
	if s.config.Browser.WatchesMessages {
		seen.Page, seen.Messages, _ = s.readPage(ctx, true)
	} else {
		seen.Page, _ = s.browser.Skim(ctx)
	}
	return seen
}

// noteScreen keeps the screen that a deed was begun on, so that the values of this and later ones can be traced.
func (h *Hands) noteScreen(ctx context.Context, d Decision) {
	seen := h.begun
	if h.begun = (source.Screen{}); !d.isDone() {
		seen = h.readScreen(ctx)
	}
	// Only so many screens are kept, and a long form must not push out the one that was read before it.
	if seen.Page != nil && (seen.Address != h.noted.Address || h.hasNews(seen.Page, h.noted.Page) || h.hasNews(seen.Messages, h.noted.Messages)) {
		seen.Step = d.Number
		h.session.sources.Note(seen)
		h.noted = seen
	}
}

// hasNews reports whether a page has a text that an earlier one lacks, and that the person has not entered. Either may be nil.
func (h *Hands) hasNews(page, earlier *place.Page) bool {
	if page == nil || earlier == nil {
		return page != nil
	}
	known := map[string]bool{}
	for _, line := range earlier.Lines {
		known[line.Text] = true
	}
	return slices.ContainsFunc(page.Lines, func(line place.Line) bool { return !known[line.Text] && !slices.Contains(h.typed, line.Text) })
}
