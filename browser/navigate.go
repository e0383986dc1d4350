package browser

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// Start opens the start page. Unlike a later navigation, one that fails is an error.
func (b *Browser) Start(ctx context.Context, address string) error {
	if normal, err := guard.NormalizeURL(address); err == nil && b.gate != nil {
		b.gate.StartAt(hostOf(normal))
	}
	_, err := b.Do(ctx, action.Goto{URL: address})
	if refusal, refused := errors.AsType[*Refusal](err); refused {
		return fmt.Errorf("cannot open %s: %s; check the address, and that the site is up and reachable from here", address, refusal.Reason)
	}
	return err
}

func (b *Browser) goTo(ctx context.Context, a action.Goto) error {
	address, err := guard.NormalizeURL(a.URL)
	if err == nil {
		err = b.options.Hosts.CheckNavigation(address)
	}
	if err != nil {
		return refuse("%s", b.quote(err.Error(), 400))
	}
	if err := b.refuseBehindDialog(read(b, func() *tab { return b.current })); err != nil {
		return err
	}
	if a.NewTab {
		if read(b, func() int { return len(b.tabs) }) >= mostTabs {
			return refuse("%d tabs are open, which is the limit; close one first", mostTabs)
		}
		bounded, cancel := context.WithTimeoutCause(ctx, answerLimit, errNoAnswer)
		defer cancel()
		if _, err := b.openTab(bounded); err != nil {
			return err
		}
	}
	return b.load(ctx, read(b, func() *tab { return b.current }), address)
}

// load navigates a tab, and waits until its new document has arrived or failed to.
func (b *Browser) load(ctx context.Context, t *tab, address string) error {
	b.update(func() {
		t.requests.forget()
		t.navigation = &navigation{}
	})
	began := time.Now()
	bounded, _, done := b.operation(ctx, loadLimit)
	defer done()
	reply, err := devtools.Call(bounded, t.session, page.Navigate, page.NavigateParams{URL: address})
	switch {
	case errors.Is(err, errNoAnswer):
		b.update(func() { b.stopLoadingLocked(t) })
		return refuse("the server did not answer in %s", loadLimit)
	case devtools.IsRefusal(err):
		b.update(func() { t.navigation = nil })
		return refuse("Chrome does not take that address")
	case err != nil && !errors.Is(err, errInterrupted):
		return err
	case err == nil && reply.IsDownload:
		b.update(func() {
			t.navigation = nil
			if b.downloads.latest.Before(began) {
				t.requests.expectNavigation(t.mainFrameID()) // Chrome announces the download a moment later.
			}
		})
	case err == nil && reply.LoaderID == "": // The navigation stayed within the document.
		b.update(func() { t.navigation = nil })
	}
	if err := b.awaitDocument(ctx); err != nil {
		return err
	}
	if failure := read(b, func() string { return t.requests.failure }); failure != "" {
		return refuse("the page did not load (%s)", failure)
	}
	return nil
}

func (b *Browser) stopLoadingLocked(t *tab) {
	b.failUnansweredLocked(t)
	devtools.Send(t.session, page.StopLoading, empty{})
	t.navigation = nil
}

// travel goes back or forward in the tab's history.
func (b *Browser) travel(ctx context.Context, t *tab, by int64) error {
	history, err := devtools.Call(ctx, t.session, page.GetNavigationHistory, empty{})
	if err != nil {
		return err
	}
	to := history.CurrentIndex + by
	switch {
	case to >= int64(len(history.Entries)):
		return refuse("this tab has no page to go forward to")
	case to < 0 || (to == 0 && history.Entries[0].URL == blankPage):
		return refuse("this tab has no page to go back to")
	}
	b.update(func() { t.requests.expectNavigation(t.mainFrameID()) })
	return delivered(devtools.Send(t.session, page.NavigateToHistoryEntry,
		page.NavigateToHistoryEntryParams{EntryID: history.Entries[to].ID}).Err(ctx))
}

func (b *Browser) reload(ctx context.Context, t *tab) error {
	if read(b, func() bool { return t.posted }) {
		return refuse("not reloaded: this page is the answer to a form, which would be sent again; open it with `goto`, or go back and submit anew")
	}
	b.update(func() { t.requests.expectNavigation(t.mainFrameID()) })
	return delivered(devtools.Send(t.session, page.Reload, page.ReloadParams{}).Err(ctx))
}
