package browser

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/cdproto/target"

	"github.com/fovea-agent/fovea/browser/internal/chrome"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// Pool lets Browsers share a Chrome. Each gets a context of its own, like a private window, and
// shares no cookie, tab, download or rule with the others.
//
// Chrome is started on first use, and again if it has died. Browsers that differ in what Chrome is
// started with, such as the locale or the viewport, get different ones. The zero value is ready,
// and can be used by several goroutines at once.
type Pool struct {
	// CopiesCookies starts each context with the cookies of Options.ProfileDir, or of the running
	// Chrome. Nothing is written back.
	CopiesCookies bool

	mu        sync.Mutex
	instances map[launch]*instance
}

// Close ends the pool's Chromes. Its Browsers are closed first.
func (p *Pool) Close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stop(slices.Collect(maps.Keys(p.instances))...)
}

func (p *Pool) stop(launches ...launch) (err error) {
	for _, how := range launches {
		err = errors.Join(err, p.instances[how].Stop())
		delete(p.instances, how)
	}
	return err
}

// admit gives a Browser its context. how.ProxyServer is that context's.
func (p *Pool) admit(ctx context.Context, b *Browser, how launch) error {
	proxy := how.ProxyServer
	if proxy != "" {
		how.ProxyServer = chrome.NoWayOut
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if running := p.instances[how]; running != nil {
		if err := running.admit(ctx, b, proxy); err == nil || ctx.Err() != nil || devtools.IsRefusal(err) {
			return err
		}
		if err := p.stop(how); err != nil { // It has died, or does not answer.
			return err
		}
	}
	unused := slices.DeleteFunc(slices.Collect(maps.Keys(p.instances)), func(other launch) bool { return len(p.instances[other].browsers()) > 0 })
	if err := p.stop(unused...); err != nil {
		return err
	}
	fresh, err := openInstance(ctx, how, true)
	if err != nil {
		return err
	}
	if p.instances == nil {
		p.instances = map[launch]*instance{}
	}
	p.instances[how] = fresh
	return fresh.admit(ctx, b, proxy)
}

func (i *instance) admit(ctx context.Context, b *Browser, proxy string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, errFrozen)
	defer cancel()
	wish := target.CreateBrowserContextParams{DisposeOnDetach: new(true)}
	if proxy != "" {
		wish.ProxyServer, wish.ProxyBypassList = proxy, chrome.BypassNothing
	}
	created, err := devtools.Call(ctx, i.root, target.CreateBrowserContext, wish)
	if devtools.IsRefusal(err) {
		return fmt.Errorf("this Chrome opens no private window: %w; a policy may forbid that, so name another with --chrome or --cdp", err)
	} else if err != nil {
		return err
	}
	b.context = created.BrowserContextID
	i.join(b)
	return nil
}

// copyCookies gives the Browser's context those of Chrome's own profile.
func (b *Browser) copyCookies(ctx context.Context) error {
	kept, err := devtools.Call(ctx, b.root, storage.GetCookies, storage.GetCookiesParams{})
	if err != nil {
		return err
	}
	var setting devtools.Batch
	for _, c := range kept.Cookies {
		copied := &network.CookieParam{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Secure: c.Secure, HTTPOnly: c.HTTPOnly, SameSite: c.SameSite,
			Priority: c.Priority, SourceScheme: c.SourceScheme, SourcePort: c.SourcePort, PartitionKey: c.PartitionKey,
		}
		if !c.Session {
			copied.Expires = cdp.TimeSinceEpoch(c.Expires)
		}
		// One at a time, as Chrome refuses a whole list for one old cookie that breaks today's rules.
		setting = append(setting, devtools.Send(b.root, storage.SetCookies, storage.SetCookiesParams{Cookies: []*network.CookieParam{copied}, BrowserContextID: b.context}))
	}
	for _, pending := range setting {
		if err := pending.Err(ctx); err != nil && !devtools.IsRefusal(err) {
			return err
		}
	}
	return nil
}

// closeContext ends the Browser's pages, workers and downloads, without asking any.
func (b *Browser) closeContext() {
	b.sockets.Release()
	ctx, cancel := context.WithTimeout(context.Background(), answerLimit)
	defer cancel()
	// It fails only if Chrome has gone or does not answer, and the pool then replaces that.
	_ = devtools.Send(b.root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: b.context}).Err(ctx)
	b.chrome.leave(b)
	b.update(func() {
		for _, t := range b.tabs {
			t.forget(t.session)
		}
	})
}
