package controls

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/internal/screen"
)

const (
	mostCopiedItems = 50_000
	mostCopiedBytes = 10 << 20
)

type copyRequest struct {
	Box       page.Box    `json:"box"`
	What      string      `json:"what"`
	Whole     bool        `json:"whole"`
	Secrets   *guard.Rule `json:"secrets"`
	MostItems int         `json:"mostItems"`
	MostBytes int         `json:"mostBytes"`
}

type copiedItem struct {
	CopiedItem
	// IsListed is set if a walk through its list would come by it, and IsWheeled if the wheel would move it.
	IsListed  bool `json:"isListed"`
	IsWheeled bool `json:"isWheeled"`
}

func (p performer) copy(ctx context.Context, a action.Copy) ([]string, error) {
	area := p.screen.View().BoxToPage(a.Rect())
	found, err := page.Reading[copiedItem]{Tab: p.tab, Patience: p.window.Limits.Action, Question: func(root *page.Element) page.Answer[[]page.Part[copiedItem]] {
		return page.Ask[[]page.Part[copiedItem]](root.Frame, "copy", copyRequest{
			Box: root.Place.InwardBox(area), What: a.What, Whole: a.Whole, Secrets: p.window.Secrets.Rule(),
			MostItems: mostCopiedItems, MostBytes: mostCopiedBytes,
		})
	}}.All(ctx)
	if err != nil {
		return nil, err
	}
	found = slices.DeleteFunc(found, func(item page.Finding[copiedItem]) bool { return screen.IsInPDFViewer(item.In) })
	var from CopiedFrom
	if len(found) > 0 {
		if from, err = page.Inspect[CopiedFrom](ctx, found[0].In.Frame, "copiedFrom", page.Empty{}); err != nil {
			return nil, err
		}
		from.Document, from.Address = found[0].In.Frame.Document(), p.window.Secrets.Redact(from.Address)
	}
	var items []CopiedItem
	var lacks []string
	for len(found) > 0 {
		n := 1
		for n < len(found) && found[n].In == found[0].In {
			n++
		}
		own, lack, err := p.completeCopy(ctx, found[:n], a.Whole)
		if err != nil {
			return nil, err
		}
		items, lacks, found = append(items, own...), append(lacks, lack...), found[n:]
	}
	size := 0
	for _, item := range items {
		size += len(item.Text)
	}
	switch {
	case len(items) == 0 && p.screen.Seen().ShowsPDF():
		return nil, page.Refuse("copy cannot read a PDF; zoom in on the part that you need, and use collect")
	case len(items) == 0:
		return nil, page.Refuse("nothing was copied: the box holds no %s; if it shows in a picture, read it and use collect", a.What)
	case len(items) > mostCopiedItems || size > mostCopiedBytes:
		return nil, page.Refuse("nothing was copied: that is over %d items or %d MB; copy a smaller part", mostCopiedItems, mostCopiedBytes>>20)
	}
	if len(lacks) > 0 {
		p.window.Notify(event.Event{Kind: event.PartOfWhole, Detail: strings.Join(slices.Compact(lacks), "; ")})
	}
	texts := p.window.Secrets.RedactEach(textsOf(items))
	p.LastCopy = Copied{withTexts(items, texts), from}
	return texts, nil
}

// passingItem is an item that a walk came by, with the corner of its row in the list's content.
type passingItem struct {
	Item CopiedItem `json:"item"`
	Top  int        `json:"top"`
	Left int        `json:"left"`
}

// tableSize is what a grid says of itself. A count that it does not know is 0 or less.
type tableSize struct {
	Rows         int `json:"rows"`
	Columns      int `json:"columns"`
	DrawnColumns int `json:"drawnColumns"`
}

// completeCopy adds to the items of one document those that its list has not drawn, and says what is still lacking.
func (p performer) completeCopy(ctx context.Context, drawn []page.Finding[copiedItem], isWhole bool) (items []CopiedItem, lacks []string, err error) {
	for _, item := range drawn {
		items = append(items, item.Value.CopiedItem)
	}
	if !isWhole {
		return items, nil, nil
	}
	root := drawn[0].In
	isPassed := func(item page.Finding[copiedItem]) bool { return item.Value.IsListed }
	rows, shortfall, err := p.walkCopiedList(ctx, root)
	if rows == nil && shortfall == "" && err == nil {
		isPassed = func(item page.Finding[copiedItem]) bool { return item.Value.IsWheeled }
		rows, shortfall, err = p.wheelCopiedList(ctx, root)
	}
	if err != nil {
		return nil, nil, err
	}
	if rows != nil && len(rows) == 0 {
		shortfall = cmp.Or(shortfall, "changes as it scrolls, and its other rows could not be followed")
	} else if rows != nil {
		at := slices.IndexFunc(drawn, isPassed)
		if at < 0 {
			at = len(drawn)
		}
		items = append(items[:at], rows...)
		for _, item := range drawn[at:] {
			if !isPassed(item) {
				items = append(items, item.Value.CopiedItem)
			}
		}
	}
	size, err := page.Inspect[tableSize](ctx, root.Frame, "copiedTable", page.Empty{})
	switch {
	case shortfall != "":
		lacks = append(lacks, "the list "+shortfall)
	case len(items) < size.Rows-1: // Not every grid counts its head.
		lacks = append(lacks, fmt.Sprintf("the table counts %d rows, and %d were copied", size.Rows, len(items)))
	}
	if size.DrawnColumns > 0 && size.DrawnColumns < size.Columns {
		lacks = append(lacks, fmt.Sprintf("the table draws %d of its %d columns at a time, so scroll sideways for the others", size.DrawnColumns, size.Columns))
	}
	return items, lacks, err
}

// walkCopiedList returns nil rows, and not just none, for a list that has drawn all of its own.
func (p performer) walkCopiedList(ctx context.Context, root *page.Element) (rows []CopiedItem, shortfall string, err error) {
	course, err := page.Inspect[*screen.Course](ctx, root.Frame, "copiedList", page.Empty{})
	if course == nil || err != nil {
		return nil, "", err
	}
	var passed []passingItem
	shortfall, err = p.screen.WalkIfRedrawn(ctx, p.tab, root, *course, func() (bool, error) {
		items, err := page.Inspect[[]passingItem](ctx, root.Frame, "copyPassing", page.Empty{})
		passed, rows = append(passed, items...), []CopiedItem{}
		return len(passed) > mostCopiedItems, err
	})
	slices.SortStableFunc(passed, func(a, b passingItem) int { return cmp.Or(a.Top-b.Top, a.Left-b.Left) })
	for _, item := range passed {
		if strings.TrimSpace(item.Item.Text) != "" {
			rows = append(rows, item.Item)
		}
	}
	return rows, shortfall, err
}

// wheelCopiedList returns nil rows for a list that the wheel does not move.
func (p performer) wheelCopiedList(ctx context.Context, root *page.Element) (rows []CopiedItem, shortfall string, err error) {
	list, shortfall, err := p.screen.WheelThrough(ctx, p.tab, root.Frame, func(list *screen.WheeledList, _ []screen.WheelRow) (bool, error) {
		return len(list.Rows) > mostCopiedItems, nil
	})
	if list == nil {
		return nil, shortfall, err
	}
	for _, row := range list.Rows {
		rows = append(rows, CopiedItem{Text: row.Text, Top: row.Top})
	}
	return rows, shortfall, err
}
