// Package browser is an isolated Chrome that is worked by mouse and keyboard and seen as
// pictures. It may read the DOM to act and to check its own work, and knows no model.
//
// A turn is Look, then Aim with the actions that were decided on that Screen, then Do for each.
package browser

import (
	"context"
	"errors"
	"fmt"
	"image"
	"path/filepath"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/chrome"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/gate"
)

const (
	// answerLimit is how long Chrome or a page may take over one command.
	answerLimit = 10 * time.Second
	// startLimit is how long it may take to get ready for a first page.
	startLimit = 3 * answerLimit
)

// limits are the bounds that are too large for a test to reach.
type limits struct {
	answer time.Duration
	// file and files are the bytes of one download, and of all.
	file, files float64
}

// Browser is one Chrome, or one context of a Pool's, and its tabs. Its methods are called one at a
// time, except Closed.
type Browser struct {
	options Options
	display display
	chrome  *instance
	root    devtools.Session
	// context is empty without a Pool.
	context cdp.BrowserContextID
	sockets *chrome.Sockets
	gate    *gate.Gate
	limits  limits
	// closed is closed by the first call of end, whose reason gone then returns.
	closed <-chan struct{}
	end    func(reason error)
	gone   func() error

	// mu guards what Chrome's events change: the fields below, and those of tabs and frames.
	mu         sync.Mutex
	changed    chan struct{}
	tabs       []*tab
	current    *tab
	opening    opening
	events     event.Log
	problems   []Problem
	submits    submits
	downloads  downloads
	reach      reach
	row        row
	checkpoint checkpoint
	receipt    receipt
	// candidates are the blank tabs that appear in a running Chrome while we open one. Others may do so too.
	candidates []target.EventAttachedToTarget
	// frameIDs holds the frames that our tabs have had, with those that have no document yet or have gone.
	frameIDs map[cdp.FrameID]bool
	// chooser receives the file chooser that an upload is waiting for.
	chooser *page.EventFileChooserOpened
	// interrupt ends the operation in hand, when the page can no longer answer it.
	interrupt context.CancelCauseFunc

	// The rest belongs to the caller's goroutine.
	pointer *image.Point
	seen    picture
	view    view
	aim     aim
	// sought holds what Seek and Vet have found since the last action, by its point.
	sought map[action.Point]outline
	// entering is set during Enter.
	entering     bool
	last         lastAction
	glimpses     glimpses
	crops        []Crop
	entries      entries
	clipboard    clipping
	recoveries   []time.Time
	decodesAhead bool
}

// Open starts Chrome, or attaches to one, and opens a blank tab. ctx bounds the start only.
func Open(ctx context.Context, options Options) (*Browser, error) {
	display, err := displayOf(options)
	if err != nil {
		return nil, err
	}
	if err := options.checkNetwork(); err != nil {
		return nil, err
	}
	if options.DownloadDir != "" {
		if options.DownloadDir, err = filepath.Abs(options.DownloadDir); err != nil {
			return nil, err
		}
	}
	life, end := context.WithCancelCause(context.Background())
	b := &Browser{
		options: options, display: display, limits: limits{answer: answerLimit, file: 1e9, files: 2e9},
		closed: life.Done(), end: end, gone: func() error { return context.Cause(life) }, changed: make(chan struct{}),
		downloads: downloads{running: map[string]*download{}},
	}
	if err := b.connect(ctx); err != nil {
		b.closeGate()
		return nil, err
	}
	go func() {
		select {
		case <-b.chrome.Conn.Closed():
			b.end(errKilled)
		case <-b.closed:
		}
	}()
	if err := b.prepare(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("preparing Chrome: %w", err), b.Close())
	}
	return b, nil
}

func (b *Browser) connect(ctx context.Context) error {
	proxy, err := b.openGate()
	if err != nil {
		return err
	}
	how := b.options.launch(b.display, proxy)
	if b.options.Pool != nil {
		return b.options.Pool.admit(ctx, b, how)
	}
	own, err := openInstance(ctx, how, false)
	if err == nil {
		own.join(b)
	}
	return err
}

func (b *Browser) prepare(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	setUp := devtools.Batch{b.directDownloads()}
	if !b.chrome.Attached && !b.options.ByHand {
		setUp = append(setUp, b.choosePatterns(b.root))
	}
	err := setUp.Err(ctx)
	if pool := b.options.Pool; err == nil && pool != nil && pool.CopiesCookies {
		err = b.copyCookies(ctx)
	}
	if err == nil {
		_, err = b.openTab(ctx)
	}
	return err
}

// Version names the browser, such as "Chrome/156.0.8078.73".
func (b *Browser) Version() string { return b.chrome.about.Product }

// SandboxOff reports whether Chrome runs without its sandbox, as it must for root.
func (b *Browser) SandboxOff() bool { return b.chrome.SandboxOff }

// Closed is closed once Chrome, or the last of our tabs, has gone.
func (b *Browser) Closed() <-chan struct{} { return b.closed }

// Close ends Chrome and removes its fresh profile. Of a Pool's Chrome it ends only our context, and of
// an attached one only our tabs.
func (b *Browser) Close() (err error) {
	b.stopGlimpsing()
	b.cancelDownloads()
	switch {
	case b.chrome.isPooled:
		b.closeContext()
	case b.chrome.Attached:
		b.closeOwnTabs()
		fallthrough
	default:
		err = b.chrome.Stop()
	}
	b.end(errKilled)
	b.closeGate()
	return errors.Join(err, b.sweepDownloads())
}

// update changes shared state, and wakes whoever waits for it.
func (b *Browser) update(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
	close(b.changed)
	b.changed = make(chan struct{})
}

// read returns a value that is computed from shared state.
func read[T any](b *Browser, value func() T) T {
	b.mu.Lock()
	defer b.mu.Unlock()
	return value()
}

// on handles an event of Chrome's as an update.
func on[E any](b *Browser, session devtools.Session, event cdp.Event[E], handle func(E)) {
	devtools.On(session, event, func(payload E) { b.update(func() { handle(payload) }) })
}

// await waits until a condition on shared state holds.
func (b *Browser) await(ctx context.Context, holds func() bool) error {
	for b.gone() == nil {
		b.mu.Lock()
		done, changed := holds(), b.changed
		b.mu.Unlock()
		if done {
			return nil
		}
		select {
		case <-changed:
		case <-b.closed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return b.gone()
}

// pause waits between two looks at something that sends no event.
func (b *Browser) pause(ctx context.Context, interval time.Duration) error {
	select {
	case <-time.After(interval):
		return nil
	case <-b.closed:
		return b.gone()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// notify adds an event to the next Screen.
func (b *Browser) notify(e event.Event) { b.update(func() { b.events.Add(e) }) }
