// Package devtools multiplexes DevTools sessions over one connection.
//
// chromedp's own sessions wait for each reply before the next command, and cannot adopt a
// target that Chrome holds paused for us. Typing needs the first, and popups the second.
package devtools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

var (
	// ErrClosed means that the connection to Chrome is gone.
	ErrClosed = errors.New("the connection to Chrome is lost")
	// ErrDetached means that the session's tab or frame is gone.
	ErrDetached = errors.New("the tab or frame is gone")
)

// Conn is a connection to one Chrome.
type Conn struct {
	transport chromedp.Transport
	closed    chan struct{}
	// queued wakes the writer.
	queued chan struct{}

	mu     sync.Mutex
	lastID int64
	// outbox keeps Send from blocking on a Chrome that has stopped reading.
	outbox   []*cdproto.Message
	calls    map[int64]call
	handlers map[target.SessionID]map[string][]func(jsonv2.Value)
	// malformed hears of the events that could not all be read.
	malformed func(error)
}

type call struct {
	session target.SessionID
	reply   chan<- reply
}

type reply struct {
	result jsonv2.Value
	err    error
}

// New starts reading from transport, until Close or until Chrome goes away.
func New(transport chromedp.Transport) *Conn {
	c := &Conn{
		transport: transport,
		closed:    make(chan struct{}),
		queued:    make(chan struct{}, 1),
		malformed: func(error) {},
		calls:     map[int64]call{},
		handlers:  map[target.SessionID]map[string][]func(jsonv2.Value){},
	}
	go c.read()
	go c.write()
	return c
}

// Close ends the connection and every call that waits on it.
func (c *Conn) Close() {
	_ = c.transport.Close() // A transport that fails to close is already broken.
	<-c.closed
}

// Closed is closed once the connection is gone.
func (c *Conn) Closed() <-chan struct{} { return c.closed }

// OnMalformed has tell called, as a handler is, for each event that could not all be read.
func (c *Conn) OnMalformed(tell func(error)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.malformed = tell
}

// Session returns the session with that id. The empty id is the browser's own.
func (c *Conn) Session(id target.SessionID) Session { return Session{conn: c, ID: id} }

func (c *Conn) read() {
	defer close(c.closed)
	for {
		var message cdproto.Message
		if err := c.transport.Read(context.Background(), &message); err != nil {
			return
		}
		c.mu.Lock()
		waiting, isReply := c.calls[message.ID]
		delete(c.calls, message.ID)
		handlers := c.handlers[message.SessionID][string(message.Method)]
		c.mu.Unlock()
		switch {
		case isReply && message.Error != nil:
			waiting.reply <- reply{err: message.Error}
		case isReply:
			waiting.reply <- reply{result: message.Result}
		default:
			for _, handle := range handlers {
				handle(message.Params)
			}
		}
	}
}

func (c *Conn) write() {
	for {
		select {
		case <-c.queued:
		case <-c.closed:
			return
		}
		c.mu.Lock()
		messages := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		for _, message := range messages {
			if c.transport.Write(context.Background(), message) != nil {
				_ = c.transport.Close() // The reader then ends, which fails every call.
				return
			}
		}
	}
}

// Session is one tab, one out-of-process frame, or the browser itself.
type Session struct {
	conn *Conn
	ID   target.SessionID
}

// Forget drops the session's handlers and fails its open calls, which Chrome never answers
// once the target has gone.
func (s Session) Forget() {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	delete(s.conn.handlers, s.ID)
	for id, waiting := range s.conn.calls {
		if waiting.session == s.ID {
			waiting.reply <- reply{err: ErrDetached}
			delete(s.conn.calls, id)
		}
	}
}

// On adds a handler for one of the session's events. Handlers run one at a time in Chrome's order,
// and before any later reply is delivered, so they may Send but must never wait.
//
// A newer Chrome may give a member another type. The event is then handled without that member,
// since a request that is paused and never heard of would hang.
func On[E any](s Session, event cdp.Event[E], handle func(E)) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	if s.conn.handlers[s.ID] == nil {
		s.conn.handlers[s.ID] = map[string][]func(jsonv2.Value){}
	}
	s.conn.handlers[s.ID][event.Method] = append(s.conn.handlers[s.ID][event.Method], func(raw jsonv2.Value) {
		var payload E
		if err := jsonv2.Unmarshal(raw, &payload, chromedp.DefaultUnmarshalOptions); err != nil {
			s.conn.mu.Lock()
			tell := s.conn.malformed
			s.conn.mu.Unlock()
			tell(fmt.Errorf("%s: %w", event.Method, err))
			// Unlike the other decoder, this one skips what does not fit and goes on.
			if _, skipped := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(raw, &payload)); !skipped {
				return
			}
		}
		handle(payload)
	})
}

// Pending is a command that was sent. It is waited for once, or not at all.
type Pending[R any] struct {
	method string
	reply  <-chan reply
	closed <-chan struct{}
}

// Send issues a command without waiting. Chrome runs a session's commands in the order sent.
func Send[P, R any](s Session, command cdp.Command[P, R], params P) Pending[R] {
	replies := make(chan reply, 1)
	if err := s.enqueue(command.Method, params, replies); err != nil {
		replies <- reply{err: err}
	}
	return Pending[R]{method: command.Method, reply: replies, closed: s.conn.closed}
}

func (s Session) enqueue(method string, params any, replies chan<- reply) error {
	raw, err := jsonv2.Marshal(params, chromedp.DefaultMarshalOptions)
	if err != nil {
		return err
	}
	c := s.conn
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	id := c.lastID
	c.calls[id] = call{session: s.ID, reply: replies}
	c.outbox = append(c.outbox, &cdproto.Message{ID: id, SessionID: s.ID, Method: cdproto.MethodType(method), Params: raw})
	select {
	case c.queued <- struct{}{}:
	default:
	}
	return nil
}

// Wait returns the command's result, or the cause of ctx if that ends first.
func (p Pending[R]) Wait(ctx context.Context) (R, error) {
	var result R
	select {
	case <-ctx.Done():
		return result, context.Cause(ctx)
	case <-p.closed:
		return result, ErrClosed
	case got := <-p.reply:
		if got.err != nil {
			return result, fmt.Errorf("%s: %w", p.method, got.err)
		}
		return result, jsonv2.Unmarshal(got.result, &result, chromedp.DefaultUnmarshalOptions)
	}
}

// Err is Wait for a command whose result does not matter.
func (p Pending[R]) Err(ctx context.Context) error {
	_, err := p.Wait(ctx)
	return err
}

// Call sends a command and waits for its result.
func Call[P, R any](ctx context.Context, s Session, command cdp.Command[P, R], params P) (R, error) {
	return Send(s, command, params).Wait(ctx)
}

// Batch is commands that were sent back to back.
type Batch []interface{ Err(context.Context) error }

// Err waits for the whole batch, and returns its first failure.
func (b Batch) Err(ctx context.Context) error {
	for _, pending := range b {
		if err := pending.Err(ctx); err != nil {
			return err
		}
	}
	return nil
}

// IsRefusal reports whether Chrome answered with an error or dropped the session, as it does
// when a navigation removes what a command names.
func IsRefusal(err error) bool {
	_, refused := errors.AsType[*cdproto.Error](err)
	return refused || errors.Is(err, ErrDetached)
}
