package controls

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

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
	// Areas are those of the document that scroll. They come with its first run.
	Areas []struct {
		ID       int  `json:"id"`
		IsHollow bool `json:"isHollow"`
	} `json:"areas"`
}

// countingTime is how long a list is searched on after the wanted match, only to count the others.
const countingTime = 2 * time.Second

// matchPlace is where in an area's content a walk came by a match.
type matchPlace struct {
	Area int     `json:"area"`
	Top  float64 `json:"top"`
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
	runs, err := p.search(ctx, request)
	if err != nil {
		return err
	}
	isWalked, shortfall, err := p.tallyUndrawn(ctx, runs, request, a.Nth)
	if err != nil {
		return err
	}
	wheeled, lack, err := p.tallyWheeled(ctx, request, a.Nth)
	if isWalked, shortfall = isWalked || len(wheeled) > 0, cmp.Or(shortfall, lack); isWalked && err == nil {
		runs, err = p.search(ctx, request)
	}
	if err != nil {
		return err
	}
	if shortfall != "" {
		defer p.window.Notify(event.Event{Kind: event.PartOfWhole, Detail: "a list that draws its rows as it scrolls " + shortfall})
	}
	wanted, total := nthMatch(runs, a.Nth)
	switch {
	case total == 0 && p.screen.Seen().ShowsPDF():
		return page.Refuse("find cannot search a PDF; scroll through it, or type a page number into its toolbar")
	case total == 0:
		p.window.Notify(event.Event{Kind: event.NotFound, Subject: p.window.Quote(a.Text, 80)})
		return nil
	case wanted.In == nil:
		return page.Refuse("there is no match %d of %q; the matches are 1 to %d", a.Nth, p.window.Quote(a.Text, 80), total)
	}
	if err := p.show(ctx, wanted, isWalked, wheeled); err != nil {
		return err
	}
	p.window.Notify(event.Event{Kind: event.Found, Subject: p.window.Quote(a.Text, 80), Number: a.Nth, Total: total})
	return nil
}

func (p performer) search(ctx context.Context, request searchRequest) ([]page.Finding[matchRun], error) {
	runs, err := page.Reading[matchRun]{Tab: p.tab, Patience: 2 * p.window.Limits.Frame, Question: func(root *page.Element) page.Answer[[]page.Part[matchRun]] {
		return page.Ask[[]page.Part[matchRun]](root.Frame, "search", request)
	}}.All(ctx)
	return slices.DeleteFunc(runs, func(run page.Finding[matchRun]) bool { return screen.IsInPDFViewer(run.In) }), err
}

// nthMatch returns a match by its number in its own document, which is nil if there are too few.
func nthMatch(runs []page.Finding[matchRun], nth int) (wanted page.Finding[int], total int) {
	for _, run := range runs {
		if index := nth - 1 - total; index >= 0 && index < run.Value.Count {
			wanted = page.Finding[int]{Value: run.Value.First + index, In: run.In}
		}
		total += run.Value.Count
	}
	return wanted, total
}

// tallyUndrawn walks the virtual lists and, if there are too few matches, those that load more at their
// end. The next search then counts what the walks came by.
func (p performer) tallyUndrawn(ctx context.Context, runs []page.Finding[matchRun], request searchRequest, nth int) (isWalked bool, shortfall string, err error) {
	_, drawn := nthMatch(runs, nth)
	for _, run := range runs {
		for _, area := range run.Value.Areas {
			if !area.IsHollow && drawn >= nth {
				continue
			}
			hasEnough := enoughFor(nth)
			lack, err := p.screen.WalkIfRedrawn(ctx, p.tab, run.In, screen.Course{Area: area.ID}, func() (bool, error) {
				count, err := page.Inspect[int](ctx, run.In.Frame, "tally", request)
				isWalked = true
				return hasEnough(count), err
			})
			if err != nil {
				return false, "", err
			}
			shortfall = cmp.Or(shortfall, lack)
		}
	}
	return isWalked, shortfall, nil
}

// enoughFor returns what tells from the count so far whether a list has been searched far enough.
func enoughFor(nth int) func(count int) bool {
	var foundAt time.Time
	return func(count int) bool {
		if count < nth || foundAt.IsZero() {
			foundAt = time.Now()
		}
		return time.Since(foundAt) > countingTime
	}
}

// paneKey names the pane of a list that the wheel moves.
type paneKey struct {
	frame *page.Frame
	id    int
}

type wheeledTally struct {
	searchRequest
	Rows []screen.WheelRow `json:"rows"`
}

type matchShift struct {
	Index int `json:"index"`
	By    int `json:"by"`
}

// tallyWheeled is tallyUndrawn for the lists that move their rows without scrolling.
func (p performer) tallyWheeled(ctx context.Context, request searchRequest, nth int) (lists map[paneKey]*screen.WheeledList, shortfall string, err error) {
	panes, err := screen.WheelPanes(ctx, p.tab)
	if err != nil {
		return nil, "", err
	}
	lists = map[paneKey]*screen.WheeledList{}
	for _, pane := range panes {
		hasEnough := enoughFor(nth)
		_, lack, err := p.screen.WheelThroughPane(ctx, p.tab, pane, func(list *screen.WheeledList, fresh []screen.WheelRow) (bool, error) {
			lists[paneKey{pane.Frame, pane.ID}] = list
			count, err := page.Inspect[int](ctx, pane.Frame, "tallyWheeled", wheeledTally{request, fresh})
			return hasEnough(count), err
		})
		if err != nil {
			return nil, "", err
		}
		shortfall = cmp.Or(shortfall, lack)
	}
	return lists, shortfall, nil
}

// bringBack has the list that a match was tallied in draw it again, in its middle.
func (p performer) bringBack(ctx context.Context, match page.Finding[int], at matchPlace, wheeled map[paneKey]*screen.WheeledList) error {
	area := match.In.Sibling(at.Area)
	list := wheeled[paneKey{area.Frame, area.ID}]
	if list == nil {
		return p.screen.Centre(ctx, p.tab, area, at.Top)
	}
	top, err := list.Centre(ctx, area, at.Top)
	if err != nil {
		return err
	}
	return page.Run(ctx, area.Frame, "shiftMatch", matchShift{match.Value, top})
}

// show centres a match and highlights it. One that a walk came by has to be drawn again first.
func (p performer) show(ctx context.Context, match page.Finding[int], isWalked bool, wheeled map[paneKey]*screen.WheeledList) (err error) {
	f := match.In.Frame
	var tallied *matchPlace
	if isWalked {
		tallied, err = page.Inspect[*matchPlace](ctx, f, "placeOfMatch", match.Value)
	}
	if tallied != nil {
		err = p.bringBack(ctx, match, *tallied, wheeled)
	}
	if err != nil {
		return err
	}
	p.highlighted = f
	p.screen.ExpectPaint(f)
	place, err := page.Inspect[page.Box](ctx, f, "showMatch", match.Value)
	for owner := match.In.Owner; owner != nil && err == nil; owner = owner.Owner {
		place, err = page.Inspect[page.Box](ctx, owner.Frame, "centreFrame", boxInFrame{owner.ID, place})
	}
	if tallied == nil || err != nil {
		return err
	}
	return cmp.Or(f.AwaitPaint(ctx), p.tab.AwaitIdle(ctx, p.window.Limits.List), page.Run(ctx, f, "highlightAgain", page.Empty{}))
}

// dropHighlight does not wait: a document that has gone took its highlight with it.
func (p performer) dropHighlight() {
	if f := p.highlighted; f != nil {
		page.Ask[page.Empty](f, "dropHighlight", page.Empty{})
		p.screen.ExpectPaint(f)
		p.highlighted = nil
	}
}
