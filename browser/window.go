package browser

import (
	"context"
	"errors"
	"fmt"
	"image"
	"sync"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/chromedp/cdproto/target"

	"github.com/fovea-agent/fovea/browser/internal/chrome"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

var windowSize = image.Pt(1360, 840)

// placeholderPage is what a window opens on. Its real address goes through the pipe, since other
// users of the machine can read a command line.
const placeholderPage = "data:text/html,<title>fovea</title><meta name=color-scheme content='light dark'>"

// HasDisplay reports whether Chrome could show a window.
func HasDisplay() bool { return chrome.HasDisplay() }

// ShowWindow shows a page of our own in a window without tabs or toolbar, on a fresh profile. It
// returns once the person has closed the window or ctx has ended, and that Chrome has gone.
// program is as Options.Chrome.
func ShowWindow(ctx context.Context, program, address string) (err error) {
	window, err := chrome.Start(ctx, chrome.Options{Path: program, Window: windowSize, App: placeholderPage})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, window.Stop()) }()
	closed, err := navigateWindow(ctx, window.Conn, address)
	if err != nil {
		return fmt.Errorf("opening the window: %w", err)
	}
	select {
	case <-closed: // On macOS, Chrome outlives its last window.
	case <-window.Conn.Closed():
	case <-ctx.Done():
	}
	return nil
}

// navigateWindow returns a channel that is closed when the window's page is.
func navigateWindow(ctx context.Context, conn *devtools.Conn, address string) (<-chan struct{}, error) {
	ctx, cancel := context.WithTimeout(ctx, page.DefaultLimits.Load)
	defer cancel()
	root, found, closed := conn.Session(""), make(chan target.SessionID, 1), make(chan struct{})
	var first sync.Once
	var ours target.SessionID
	devtools.On(root, target.AttachedToTarget, func(e target.EventAttachedToTarget) {
		first.Do(func() {
			ours = e.SessionID
			found <- ours
		})
	})
	devtools.On(root, target.DetachedFromTarget, func(e target.EventDetachedFromTarget) {
		if e.SessionID == ours {
			close(closed)
		}
	})
	attach := target.SetAutoAttachParams{AutoAttach: true, Flatten: new(true), Filter: target.Filter{{Type: "page"}}}
	if err := devtools.Send(root, target.SetAutoAttach, attach).Err(ctx); err != nil {
		return nil, err
	}
	select {
	case id := <-found:
		return closed, replacePage(ctx, conn.Session(id), address)
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// replacePage navigates, and leaves no way back to the placeholder.
func replacePage(ctx context.Context, s devtools.Session, address string) error {
	devtools.On(s, cdppage.FrameNavigated, func(e cdppage.EventFrameNavigated) {
		if e.Frame.URL == address {
			devtools.Send(s, cdppage.ResetNavigationHistory, page.Empty{})
		}
	})
	return devtools.Batch{devtools.Send(s, cdppage.Enable, cdppage.EnableParams{}), devtools.Send(s, cdppage.Navigate, cdppage.NavigateParams{URL: address})}.Err(ctx)
}
