package page

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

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

	// mu is never held while Chrome is waited for.
	mu      sync.Mutex
	chromes []*pooled
}

// pooled is a Chrome that is running, or being started.
type pooled struct {
	how Launch
	// started is closed once instance is set, or has proved to stay nil.
	started  chan struct{}
	instance *Instance
	// users are in it, or on their way. One that isRetired takes no more, and ends with its last.
	users     int
	isRetired bool
}

// Close ends the pool's Chromes. Its Browsers are closed first.
func (p *Pool) Close() error { return p.stop(func(*pooled) bool { return true }) }

func (p *Pool) stop(which func(*pooled) bool) (err error) {
	var ending []*pooled
	p.mu.Lock()
	p.chromes = slices.DeleteFunc(p.chromes, func(c *pooled) bool {
		if which(c) {
			ending = append(ending, c)
		}
		return slices.Contains(ending, c)
	})
	p.mu.Unlock()
	for _, c := range ending {
		<-c.started
		if c.instance != nil {
			err = errors.Join(err, c.instance.Stop())
		}
	}
	return err
}

// reserve counts a user of the Chrome that is started so. If it is new, that user has to start it.
func (p *Pool) reserve(how Launch) (c *pooled, isNew bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.IndexFunc(p.chromes, func(c *pooled) bool { return c.how == how && !c.isRetired })
	if isNew = i < 0; isNew {
		i, p.chromes = len(p.chromes), append(p.chromes, &pooled{how: how, started: make(chan struct{})})
	}
	p.chromes[i].users++
	return p.chromes[i], isNew
}

func (p *Pool) release(c *pooled, retires bool) error {
	p.mu.Lock()
	c.users, c.isRetired = c.users-1, c.isRetired || retires
	p.mu.Unlock()
	return p.stop(func(c *pooled) bool { return c.isRetired && c.users == 0 })
}

// admit gives a Window its context. how.ProxyServer is that context's.
func (p *Pool) admit(ctx context.Context, w *Window, how Launch) error {
	proxy := how.ProxyServer
	if proxy != "" {
		how.ProxyServer = chrome.NoWayOut
	}
	for {
		c, isNew := p.reserve(how)
		var err error
		if isNew {
			err = p.stop(func(other *pooled) bool { return other.users == 0 })
			if err == nil {
				c.instance, err = openInstance(ctx, how, w.Limits, true)
			}
			close(c.started)
		}
		if err == nil {
			err = c.admit(ctx, w, proxy)
		}
		if err == nil {
			w.leave = sync.OnceValue(func() error {
				w.closeContext()
				return p.release(c, false)
			})
			return nil
		}
		// A Chrome that is only slow to answer goes on serving those who are in it.
		isBroken := (isNew && c.instance == nil) || (ctx.Err() == nil && !devtools.IsRefusal(err))
		if stopErr := p.release(c, isBroken); isNew || !isBroken || stopErr != nil {
			return errors.Join(err, stopErr)
		}
	}
}

func (c *pooled) admit(ctx context.Context, w *Window, proxy string) error {
	select {
	case <-c.started:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if c.instance == nil {
		return errKilled
	}
	ctx, cancel := context.WithTimeoutCause(ctx, w.Limits.Start, errFrozen)
	defer cancel()
	wish := target.CreateBrowserContextParams{DisposeOnDetach: new(true)}
	if proxy != "" {
		wish.ProxyServer, wish.ProxyBypassList = proxy, chrome.BypassNothing
	}
	created, err := devtools.Call(ctx, c.instance.Root, target.CreateBrowserContext, wish)
	switch {
	case devtools.IsRefusal(err):
		return fmt.Errorf("this Chrome opens no private window: %w; a policy may forbid that, so name another with --chrome or --cdp", err)
	case errors.Is(err, devtools.ErrClosed): // Its profile must be free for the next.
		return errors.Join(err, c.instance.Stop())
	case err != nil:
		return err
	}
	w.Context = created.BrowserContextID
	c.instance.join(w)
	return nil
}

// closeContext ends the Window's pages, workers and downloads, without asking any.
func (w *Window) closeContext() {
	ctx, cancel := context.WithTimeout(context.Background(), w.Limits.Answer)
	defer cancel()
	// It fails only if Chrome has gone or does not answer, and the pool then replaces that.
	_ = devtools.Send(w.Chrome.Root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: w.Context}).Err(ctx)
	w.Chrome.leave(w)
	w.Update(func() {
		for _, t := range w.tabs {
			t.forget(t.Session)
		}
	})
}
