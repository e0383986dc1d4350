package controls

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/internal/form"
	"github.com/fovea-agent/fovea/browser/internal/input"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// clearer is what a list holds, and the button that takes some of that out, or 0.
type clearer struct {
	Holds []string `json:"holds"`
	ID    int      `json:"id"`
}

func (c clearer) size() int { return len(strings.Join(c.Holds, "")) }

// clear takes every choice out of a list. Each way is repeated for as long as it takes one out.
func (l scriptedList) clear(ctx context.Context) (*form.Entry, error) {
	now, err := l.clearer(ctx)
	for _, try := range []func(context.Context, clearer) error{l.clickClearer, l.clickChosen, l.backspace} {
		for had := math.MaxInt; err == nil && now.size() > 0 && now.size() < had; {
			had = now.size()
			if err = try(ctx, now); err == nil || errors.Is(err, errOutOfReach) {
				now, err = l.clearer(ctx)
			}
		}
	}
	if err != nil {
		return nil, err
	}
	if len(now.Holds) > 0 {
		return nil, page.Refuse("that list cannot be emptied; it holds %s", l.window.NameOr(strings.Join(now.Holds, ", "), ""))
	}
	return l.expectChoice(ctx, l.opener, "")
}

// clearer reads the list once it has been left, as some put their choice back then.
func (l scriptedList) clearer(ctx context.Context) (clearer, error) {
	_, err := l.listing(ctx)
	if err == nil {
		err = l.close(ctx)
	}
	if err != nil {
		return clearer{}, err
	}
	return page.Inspect[clearer](ctx, l.opener.Frame, "clearerOf", l.opener.ID)
}

// clickClearer first moves the pointer over the list, which may show its button only then.
func (l scriptedList) clickClearer(ctx context.Context, _ clearer) error {
	if err := l.pointer.Mouse(l.tab, input.Move, l.at, input.Buttons{}).Err(ctx); err != nil {
		return err
	}
	now, err := l.clearer(ctx)
	if now.ID == 0 {
		return err
	}
	return l.clickElement(ctx, l.opener.Sibling(now.ID))
}

func (l scriptedList) clickChosen(ctx context.Context, was clearer) error {
	now, err := l.clickOpener(ctx)
	i := slices.IndexFunc(now.Choices, func(c choice) bool { return c.Chosen || slices.Contains(was.Holds, c.Label) })
	if i < 0 {
		return err
	}
	return l.clickElement(ctx, l.opener.Sibling(now.Choices[i].ID))
}

func (l scriptedList) backspace(ctx context.Context, _ clearer) error {
	now, err := l.clickOpener(ctx)
	if now.Search == nil {
		return err
	}
	return l.eraseSearch(ctx)
}
