// Package baseline is the least that a program could do to click and capture: the same Chrome,
// flags and picture format as package browser, with no waiting and no checks. Benchmarks
// measure against it.
package baseline

import (
	"context"
	"errors"
	"image"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/internal/chrome"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

const blankPage = "about:blank"

// Page is a headless Chrome with one tab.
type Page struct {
	chrome  *chrome.Chrome
	session devtools.Session
	loaded  chan struct{}
}

// Open starts Chrome, and returns once the page has fired its load event.
func Open(ctx context.Context, address string) (*Page, error) {
	started, err := chrome.Start(ctx, chrome.Options{Headless: true, Window: browser.DefaultViewport.Add(chrome.WindowFrame)})
	if err != nil {
		return nil, err
	}
	p := &Page{chrome: started, loaded: make(chan struct{}, 1)}
	if err = p.openTab(ctx); err == nil {
		err = p.Load(ctx, address)
	}
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

func (p *Page) openTab(ctx context.Context) error {
	root := p.chrome.Conn.Session("")
	created, err := devtools.Call(ctx, root, target.CreateTarget, target.CreateTargetParams{URL: blankPage})
	if err != nil {
		return err
	}
	attached, err := devtools.Call(ctx, root, target.AttachToTarget, target.AttachToTargetParams{TargetID: created.TargetID, Flatten: new(true)})
	if err != nil {
		return err
	}
	p.session = p.chrome.Conn.Session(attached.SessionID)
	isBlank := true
	devtools.On(p.session, page.FrameNavigated, func(e page.EventFrameNavigated) { isBlank = e.Frame.URL == blankPage })
	devtools.On(p.session, page.LoadEventFired, func(page.EventLoadEventFired) {
		if !isBlank {
			p.loaded <- struct{}{}
		}
	})
	size := emulation.SetDeviceMetricsOverrideParams{
		Width: int64(browser.DefaultViewport.X), Height: int64(browser.DefaultViewport.Y), DeviceScaleFactor: 1,
	}
	return devtools.Batch{
		devtools.Send(p.session, page.Enable, page.EnableParams{}),
		devtools.Send(p.session, emulation.SetDeviceMetricsOverride, size),
	}.Err(ctx)
}

// Load navigates, and waits for the load event.
func (p *Page) Load(ctx context.Context, address string) error {
	if err := devtools.Send(p.session, page.Navigate, page.NavigateParams{URL: address}).Err(ctx); err != nil {
		return err
	}
	select {
	case <-p.loaded:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Click presses and releases the left button.
func (p *Page) Click(ctx context.Context, at image.Point) error {
	event := input.DispatchMouseEventParams{X: float64(at.X), Y: float64(at.Y), Button: input.MouseButtonLeft, ClickCount: 1}
	for _, event.Type = range []input.DispatchMouseEventType{input.DispatchMouseEventTypeMousePressed, input.DispatchMouseEventTypeMouseReleased} {
		if err := devtools.Send(p.session, input.DispatchMouseEvent, event).Err(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Capture takes a picture, and drops it.
func (p *Page) Capture(ctx context.Context) error {
	return devtools.Send(p.session, page.CaptureScreenshot, chrome.Screenshot(nil)).Err(ctx)
}

// Close ends Chrome.
func (p *Page) Close() error { return p.chrome.Stop() }
