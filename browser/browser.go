// Package browser is an isolated Chrome that is worked by mouse and keyboard and seen as
// pictures. It may read the DOM to act and to check its own work, and knows no model.
//
// A turn is Look, then Aim with the actions that were decided on that Screen, then Do for each.
//
// The work is done by the packages in internal, each of which imports only those after it:
// controls, form, target, screen, input, traffic, page, and then chrome, devtools and proxy.
package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/chrome"
	"github.com/fovea-agent/fovea/browser/internal/controls"
	"github.com/fovea-agent/fovea/browser/internal/form"
	"github.com/fovea-agent/fovea/browser/internal/input"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/internal/screen"
	"github.com/fovea-agent/fovea/browser/internal/target"
	"github.com/fovea-agent/fovea/browser/internal/traffic"
)

// Browser is one Chrome, or one context of a Pool's, and its tabs. Its methods are called one at a
// time, except Closed.
type Browser struct {
	window   *page.Window
	traffic  *traffic.Traffic
	pointer  *input.Pointer
	screen   *screen.Screen
	aim      *target.Aim
	forms    *form.Tracker
	controls *controls.Controls
	row      *Row
	drift    form.Drift
	// messages have come up since ForgetHappenings. They are under the window's lock.
	messages []readMessage
}

type (
	// Pool lets Browsers share a Chrome, each in a context of its own, like a private window.
	Pool = page.Pool
	// Refusal is an action that was refused or did not work. The browser is fine.
	Refusal = page.Refusal
	// Copied is what a copy took, and where it stood.
	Copied = controls.Copied
	// CopiedItem is one of its lines, links or rows.
	CopiedItem = controls.CopiedItem
)

// ErrGone is wrapped by every error that means that there is no browser any more.
var ErrGone = page.ErrGone

// ErrLeftBehind is wrapped by an error of Close that deserves only a warning: some temporary files could not be removed yet.
var ErrLeftBehind = chrome.ErrLeftBehind

// Open starts Chrome, or attaches to one, and opens a blank tab. ctx bounds the start only.
func Open(ctx context.Context, o Options) (*Browser, error) {
	display, err := o.display()
	if err = cmp.Or(err, o.checkNetwork()); err == nil && o.DownloadDir != "" {
		o.DownloadDir, err = filepath.Abs(o.DownloadDir)
	}
	if err != nil {
		return nil, err
	}
	w := page.New(page.Config{
		Display: display, Locale: o.Locale, Clock: o.Clock, Hosts: o.Hosts, Secrets: o.Secrets, Limits: cmp.Or(o.limits, page.DefaultLimits),
		Position: o.Geolocation, Insecure: o.Insecure,
	})
	b := &Browser{window: w}
	b.traffic, err = traffic.Open(w, traffic.Options{Proxy: o.Proxy, Attaches: o.CDP != "", DownloadDir: o.DownloadDir})
	if err != nil {
		return nil, err
	}
	s := screen.New(w, b.traffic.Writes, screen.Options{Marks: o.Marks, Headless: o.Headless})
	b.screen, b.pointer = s, &input.Pointer{Scale: func() float64 { return s.View().Scale }}
	b.aim = target.New(w, s, b.pointer)
	b.forms = form.New(w, b.traffic.Writes, s, b.aim)
	b.controls = controls.New(w, b.pointer, s, b.forms, o.Files)
	b.controls.FollowPages()
	if o.WatchesMessages {
		b.watchMessages()
	}

	if err := w.Connect(ctx, o.launch(display, b.traffic.Hosts.ProxyURL()), o.Pool); err != nil {
		b.traffic.Hosts.Close()
		return nil, err
	}
	if err := b.prepare(ctx, o.Pool != nil && o.Pool.CopiesCookies); err != nil {
		return nil, errors.Join(fmt.Errorf("preparing Chrome: %w", err), b.Close())
	}
	if o.BlocksWrites {
		b.traffic.Writes.Block(true)
	}
	return b, nil
}

func (b *Browser) prepare(ctx context.Context, copiesCookies bool) error {
	ctx, cancel := context.WithTimeout(ctx, b.window.Limits.Start)
	defer cancel()
	err := b.traffic.Prepare(ctx)
	if err == nil {
		err = b.window.GrantPosition(ctx)
	}
	if err == nil && copiesCookies {
		err = b.window.CopyCookies(ctx)
	}
	if err == nil {
		_, err = b.window.OpenTab(ctx)
	}
	return err
}

// Start opens the start page. Unlike a later navigation, one that fails is an error.
func (b *Browser) Start(ctx context.Context, address string) error {
	b.traffic.Hosts.StartAt(address)
	_, err := b.Do(ctx, action.Goto{URL: address})
	if refusal, refused := errors.AsType[*Refusal](err); refused {
		hint := "check the address, and that the site is up and reachable from here"
		if strings.Contains(refusal.Reason, "net::ERR_CERT_") {
			hint = "if you trust that host, --insecure accepts its certificate"
		}
		return fmt.Errorf("cannot open %s: %s; %s", address, refusal.Reason, hint)
	}
	return err
}

// LastCopy returns the items that Do last returned, with their places. They are the caller's to change.
func (b *Browser) LastCopy() Copied { return b.controls.LastCopy }

// Version names the browser, such as "Chrome/156.0.8078.73".
func (b *Browser) Version() string { return b.window.Chrome.About.Product }

// SandboxOff reports whether Chrome runs without its sandbox, as it must for root.
func (b *Browser) SandboxOff() bool { return b.window.Chrome.SandboxOff }

// Downloads waits for the downloads in progress, for two minutes at most, and returns the absolute
// paths of the whole files. It returns those even with an error, which says that others are missing.
func (b *Browser) Downloads(ctx context.Context) ([]string, error) {
	return b.traffic.Downloads.Wait(ctx)
}

// Closed is closed once Chrome, or the last of our tabs, has gone.
func (b *Browser) Closed() <-chan struct{} { return b.window.Life().Done() }

// Close ends Chrome and removes its fresh profile. Of a Pool's Chrome it ends only our context, and of
// an attached one only our tabs.
func (b *Browser) Close() error { return b.traffic.Close() }
