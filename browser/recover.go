package browser

import (
	"context"
	"errors"
	"fmt"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

var errCrashed = errors.New("the tab crashed")

// recoverTab replaces a crashed or hung tab by a new one at the same address.
func (b *Browser) recoverTab(ctx context.Context, t *tab, cause error) error {
	ctx, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	about, err := devtools.Call(ctx, b.root, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: t.id})
	if err != nil {
		return fmt.Errorf("%w, and could not be recovered: %w", cause, err)
	}
	fresh, err := b.openTab(ctx)
	if err == nil {
		err = b.closeTab(ctx, t)
	}
	if err != nil {
		return fmt.Errorf("%w, and could not be recovered: %w", cause, err)
	}
	b.notify("The page was opened again because %v. What was not saved is lost.", cause)
	return devtools.Send(fresh.session, page.Navigate, page.NavigateParams{URL: about.TargetInfo.URL}).Err(ctx)
}
