// Package page follows a browser's tabs, frames, documents and dialogs, and runs scripts in them.
//
// It owns the one lock under which Chrome's events are handled, since their order matters. The
// packages above keep their own state under that lock, and hear of what happens through Topics.
// A method whose name ends in Locked needs the lock, and every other takes it.
package page

import (
	"context"
	"sync"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// Config is what a Window is opened with.
type Config struct {
	Display Display
	Locale  string
	Clock   time.Time
	Hosts   *guard.Hosts
	Secrets *guard.Secrets
	Limits  Limits
	// Position, if set, is where pages are told that they are.
	Position *Position
	// Insecure accepts any certificate of the start host.
	Insecure bool
}

// Window is one Chrome, or one context of a Pool's, and its tabs.
type Window struct {
	Config
	Topics
	// These are set by Connect. Context is empty without a Pool.
	Chrome  *Instance
	Context cdp.BrowserContextID
	// leave ends what Connect began.
	leave func() error

	life context.Context
	end  context.CancelCauseFunc

	mu       sync.Mutex
	changed  chan struct{}
	tabs     []*Tab
	current  *Tab
	opening  opening
	events   event.Log
	problems []Problem
	coverage Coverage
	// candidates are the blank tabs that appear in a running Chrome while we open one. Others may do so too.
	candidates []target.EventAttachedToTarget
	// frameIDs holds the frames that our tabs have had, with those that have no document yet or have gone.
	frameIDs Recent[cdp.FrameID, bool]
	// downloadsIn counts those that each frame has begun.
	downloadsIn Recent[cdp.FrameID, int]
	// interrupt ends the operation in hand, when the page can no longer answer it.
	interrupt context.CancelCauseFunc
	// stopIdleWork ends what WhileIdle began, and waits for it.
	stopIdleWork func()
	// held counts the requests that wait for a decision, and released is when the last ceased to.
	held       int
	released   time.Time
	loadLimit  time.Duration
	recoveries []time.Time
	// watchRequest is set during a WatchFor.
	watchRequest func(*network.Request)
	// startHost is that of the start page, once it is known.
	startHost string
	// turn counts the actions that give a page input.
	turn int
}

// Topics are what a Window publishes, under its lock. They are subscribed to before Connect.
type Topics struct {
	// Attached is a session that is about to run. A subscriber follows its events with On.
	Attached Topic[Attachment]
	// Left is documents whose requests will not be heard of again.
	Left Topic[Leaving]
	// Paused is a request that Intercept has held. The subscriber lets it go on, or fails it.
	Paused             Topic[PausedRequest]
	DownloadBegan      Topic[cdpbrowser.EventDownloadWillBegin]
	DownloadProgressed Topic[cdpbrowser.EventDownloadProgress]
	// Explain says why a request to a host failed, given what Chrome says.
	Explain func(host, chromeSays string) string

	busy []func() bool
}

// Topic passes what happens in one package to those above it, which it cannot import.
type Topic[E any] struct{ handlers []func(E) }

// Subscribe adds a handler.
func (t *Topic[E]) Subscribe(handle func(E)) { t.handlers = append(t.handlers, handle) }

// Publish calls the handlers, in the order in which they came.
func (t *Topic[E]) Publish(e E) {
	for _, handle := range t.handlers {
		handle(e)
	}
}

// AddBusySource registers work that settling must wait for. isBusy is called under the lock.
func (t *Topics) AddBusySource(isBusy func() bool) { t.busy = append(t.busy, isBusy) }

// New returns a Window that has no Chrome yet.
func New(config Config) *Window {
	w := &Window{Config: config, changed: make(chan struct{}), loadLimit: config.Limits.Load, stopIdleWork: func() {}}
	w.life, w.end = context.WithCancelCause(context.Background())
	return w
}

// Connect starts Chrome, attaches to one, or takes a context in the pool's. ctx bounds the start only.
func (w *Window) Connect(ctx context.Context, how Launch, pool *Pool) error {
	if pool != nil {
		if err := pool.admit(ctx, w, how); err != nil {
			return err
		}
	} else {
		own, err := openInstance(ctx, how, w.Limits, false)
		if err != nil {
			return err
		}
		own.join(w)
		w.leave = func() error {
			if own.Attached {
				w.closeOwnTabs()
			}
			return own.Stop()
		}
	}
	go func() {
		select {
		case <-w.Chrome.Conn.Closed():
			w.end(errKilled)
		case <-w.life.Done():
		}
	}()
	return nil
}

// Close ends Chrome and removes its fresh profile. Of a Pool's Chrome it ends only our context, and of
// an attached one only our tabs.
func (w *Window) Close() error {
	w.StopIdleWork()
	defer w.end(errKilled)
	return w.leave()
}

// Life ends once Chrome, or the last of our tabs, has gone.
func (w *Window) Life() context.Context { return w.life }

// Gone returns why there is no browser any more, or nil.
func (w *Window) Gone() error { return context.Cause(w.life) }

// Update changes state under the lock, and wakes whoever waits for it.
func (w *Window) Update(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
	close(w.changed)
	w.changed = make(chan struct{})
}

// Read returns a value that is computed under the lock.
func Read[T any](w *Window, value func() T) T {
	w.mu.Lock()
	defer w.mu.Unlock()
	return value()
}

// On handles an event of Chrome's as an Update.
func On[E any](w *Window, session devtools.Session, event cdp.Event[E], handle func(E)) {
	devtools.On(session, event, func(payload E) { w.Update(func() { handle(payload) }) })
}

// Await waits until a condition, which is tested under the lock, holds.
func (w *Window) Await(ctx context.Context, holds func() bool) error {
	for w.Gone() == nil {
		w.mu.Lock()
		done, changed := holds(), w.changed
		w.mu.Unlock()
		if done {
			return nil
		}
		select {
		case <-changed:
		case <-w.life.Done():
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return w.Gone()
}

// Pause waits between two looks at something that sends no event.
func (w *Window) Pause(ctx context.Context, interval time.Duration) error {
	select {
	case <-time.After(interval):
		return nil
	case <-w.life.Done():
		return w.Gone()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Notify adds an event to the next Screen.
func (w *Window) Notify(e event.Event) { w.Update(func() { w.events.Add(e) }) }

// EventsLocked returns the log of the next Screen's events.
func (w *Window) EventsLocked() *event.Log { return &w.events }

// TakeNews returns what has happened since it was last called.
func (w *Window) TakeNews() (events []event.Event, problems []Problem) {
	w.Update(func() { events, problems, w.problems = w.events.Take(), w.problems, nil })
	return events, problems
}

// TakeProblems is TakeNews for a caller that keeps the events for later, or has no use for them.
func (w *Window) TakeProblems(dropsEvents bool) (problems []Problem) {
	w.Update(func() {
		if problems, w.problems = w.problems, nil; dropsEvents {
			w.events.Take()
		}
	})
	return problems
}

// Facts returns the events that a statement can be about, since ForgetFacts. It takes none.
func (w *Window) Facts() []event.Event { return Read(w, w.events.Facts) }

// ForgetFacts starts them afresh.
func (w *Window) ForgetFacts() { w.Update(w.events.ForgetFacts) }

// Quote makes a page's text fit for a message. Secrets go first, as a cut could leave half of one.
func (w *Window) Quote(text string, limit int) string {
	return guard.Line(w.Secrets.Redact(text), limit)
}

// NameOr quotes what a page calls something, or returns the fallback if it has no name.
func (w *Window) NameOr(name, fallback string) string {
	return event.Named(w.Quote(name, 80), fallback)
}
