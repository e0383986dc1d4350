package browser

import (
	"context"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/chromedp"

	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/internal/js"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/place"
)

// PageScript is the JavaScript by which Read reads and targets are described, for an exported test to do the same.
// It is for fovea's own use, and no promise to other programs.
func PageScript() string { return js.InspectBody() }

// readPart is a part of what js/inspect reads: a document's blocks, and then its lines one by one.
type readPart struct {
	Blocks []struct {
		place.Block
		Box page.Box `json:"box"`
	} `json:"blocks"`
	IsCut bool      `json:"isCut"`
	Line  *readLine `json:"line"`
}

type readLine struct {
	place.Line
	Words []struct {
		Text string   `json:"text"`
		Box  page.Box `json:"box"`
	} `json:"words"`
}

// Read returns what a person could read in the current tab, at once or by scrolling, without
// secrets. It does not wait for the page to rest, and is not for a model. The error is
// ErrUnanswered while the page is loading or behind a dialog.
func (b *Browser) Read(ctx context.Context) (*place.Page, error) { return b.read(ctx, false) }

// Skim is Read at a fraction of its cost on a page of much text. Words have no boxes of their own, and a long
// paragraph that is out of view counts as readable in full, if at all, as does a far row of a long list. The first after a Look may be of
// that Look's moment. So it must not confirm a fact.
func (b *Browser) Skim(ctx context.Context) (*place.Page, error) {
	b.screen.NoteSkim()
	return b.read(ctx, true)
}

func (b *Browser) read(ctx context.Context, skims bool) (*place.Page, error) {
	found, err := b.readParts(ctx, skims)
	if err != nil {
		return nil, err
	}
	blocks, before := []place.Block{{}}, map[*page.Element]int{}
	lines := make([]place.Line, 0, len(found))
	isCut := false
	for _, f := range found {
		// Each document numbers its blocks from 1.
		number := func(own int) int { return min(own, 1) * (before[f.In] + own) }
		if f.Value.Line != nil {
			line := b.lineOf(*f.Value.Line, f.In)
			line.Block = number(line.Block)
			lines = append(lines, line)
			continue
		}
		before[f.In], isCut = len(blocks)-1, isCut || f.Value.IsCut
		blocks = slices.Grow(blocks, len(f.Value.Blocks))
		for _, read := range f.Value.Blocks {
			read.Block.Box, read.Parent = b.screen.View().ToScreen(f.In, read.Box), number(read.Parent)
			blocks = append(blocks, read.Block)
		}
	}
	read := place.NewPage(blocks, lines)
	read.IsCut = isCut
	return read, nil
}

func (b *Browser) readParts(ctx context.Context, skims bool) (found []page.Finding[readPart], err error) {
	var packed []page.Finding[string]
	err = b.screen.Consult(ctx, func(ctx context.Context, t *page.Tab) (err error) {
		packed, err = page.ReadAll[string](ctx, t, "readPacked", skims)
		return err
	})
	for i := 0; i < len(packed) && err == nil; i++ {
		var parts []readPart
		err = jsonv2.Unmarshal([]byte(packed[i].Value), &parts, chromedp.DefaultUnmarshalOptions)
		found = slices.Grow(found, len(parts))
		for _, part := range parts {
			found = append(found, page.Finding[readPart]{Value: part, In: packed[i].In})
		}
	}
	return found, err
}

func (b *Browser) lineOf(read readLine, in *page.Element) place.Line {
	line := read.Line
	var texts []string
	for _, word := range read.Words {
		box := b.screen.View().ToScreen(in, word.Box)
		line.Words, line.Box = append(line.Words, place.Word{Text: word.Text, Box: box}), line.Box.Union(box)
		texts = append(texts, word.Text)
	}
	whole := strings.Join(texts, "")
	safe := func(text string) string { return b.window.Secrets.Redact(guard.Inert(strings.TrimSpace(text))) }
	line.Text, line.Label = safe(whole), safe(line.Label)
	if line.Unread != "" {
		line.Unread = safe(line.Unread)
	}
	if line.Text != strings.TrimSpace(whole) {
		line.Words, line.Times = []place.Word{{Text: line.Text, Box: line.Box}}, nil
	}
	return line
}
