package controls

import (
	"context"
	"errors"
	"slices"

	"github.com/fovea-agent/fovea/browser/internal/input"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// closer is one way to close the popup of a control.
type closer func(context.Context, *page.Element) error

// closePopup closes the list or calendar of a control, which would cover the next one. It tries the
// ways that people have, from the most harmless, and never one that could close a drawer or dialog
// around the control. A popup that stays open is no failure.
func (p performer) closePopup(ctx context.Context, control *page.Element, isOpen func() (bool, error), first ...closer) error {
	for _, try := range slices.Concat(first, []closer{p.dropFocus, p.clickOutside, p.escape, p.clickElement}) {
		if open, err := isOpen(); !open || err != nil {
			return err
		}
		if err := try(ctx, control); err != nil && !errors.Is(err, errOutOfReach) {
			return err
		}
		if err := p.awaitPopup(ctx, control); err != nil {
			return err
		}
	}
	return nil
}

// awaitPopup waits until the page has done with the popup of a control.
func (p performer) awaitPopup(ctx context.Context, control *page.Element) error {
	finishMotion := func() error { return page.Run(ctx, control.Frame, "finishMotion", page.Empty{}) }
	if err := finishMotion(); err != nil {
		return err
	}
	if err := p.tab.AwaitIdle(ctx, p.window.Limits.List); err != nil {
		return err
	}
	return finishMotion()
}

func (p performer) dropFocus(ctx context.Context, control *page.Element) error {
	return page.Run(ctx, control.Frame, "dropFocus", control.ID)
}

func (p performer) clickOutside(ctx context.Context, control *page.Element) error {
	spot, err := spotOnPage(ctx, control, "spotOutside", control.ID)
	if spot == nil {
		return err
	}
	return p.clickAt(ctx, *spot, plainClick)
}

func (p performer) escape(ctx context.Context, control *page.Element) error {
	if may, err := page.Inspect[bool](ctx, control.Frame, "aimEscape", control.ID); !may {
		return err
	}
	return input.PressChord(ctx, p.tab, input.EscapeKey)
}
