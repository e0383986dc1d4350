package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/chrome"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// announceLimit is how long a held request waits for its page to say which script made it. A
// worker never does.
const announceLimit = 300 * time.Millisecond

//go:embed js/sockets.js
var socketsScript string

// Write is a request that may change a site, and has not left yet.
type Write struct {
	// Name is its method and path, fit for a person.
	Name string
	// Carries is set if it holds a text or a file that Enter was given.
	Carries bool
}

// checkpoint is where writes wait. Browser.mu guards it, apart from asking.
type checkpoint struct {
	// isManned is set once interception covers every kind of write.
	isManned, blocks bool
	permit           func(Write) bool
	// asking has permit decide on one write at a time.
	asking sync.Mutex
	// held counts the writes that wait, and released is when the last one ceased to.
	held     int
	released time.Time
	// isWork says of each announced write whether an action made it.
	isWork map[network.RequestID]bool
	// stopped holds the writes that were failed unsent: true for those of a dry run.
	stopped map[network.RequestID]bool
	// mayResend is set once a write has been permitted without a connection of its own.
	mayResend bool
}

// remember adds to a map that must not grow for ever.
func remember[K comparable](known *map[K]bool, key K, fact bool) {
	if *known == nil || len(*known) > mostAddresses {
		*known = map[K]bool{}
	}
	(*known)[key] = fact
}

// GuardWrites holds each write that is an action's work or carries entered values, until permit
// returns; false fails it unsent. permit runs on a goroutine of its own, for one write at a time,
// and the browser's time limits stand still meanwhile. A write from a form that ReadBack would
// fault is failed without asking, and Reply says why.
func (b *Browser) GuardWrites(permit func(Write) bool) {
	b.update(func() {
		b.checkpoint.permit = permit
		b.manCheckpointLocked()
	})
}

// BlockWrites is for a dry run. While it is on, no write leaves, nor any request or message to a
// page's WebSocket that carries entered values. None of them counts as a failed submit.
func (b *Browser) BlockWrites(on bool) {
	b.update(func() {
		b.checkpoint.blocks = on
		b.manCheckpointLocked()
	})
	if !on {
		b.tellEveryDocument(func(f *frame) answer[empty] { return muteFrame(f, muting{}) })
	}
}

// muting is the argument of sockets.js.
type muting struct {
	All   bool     `json:"all"`
	Texts []string `json:"texts"`
}

func muteFrame(f *frame, how muting) answer[empty] {
	encoded, _ := json.Marshal(how) // It is plain data.
	return evaluate[empty](f.session, f.pageWorld, fmt.Sprintf("(%s)(%s)", socketsScript, encoded))
}

// muteSockets tells a dry run's pages what not to send. Each origin learns only its own values.
func (b *Browser) muteSockets(t *tab) {
	if !read(b, func() bool { return b.checkpoint.blocks }) {
		return
	}
	askAll(b, t, func(f *frame) answer[empty] {
		return muteFrame(f, read(b, func() muting {
			how := muting{All: b.submits.deed.labelled}
			for _, v := range b.row.values {
				if v.origin == f.origin && v.Want != "" {
					how.Texts = append(how.Texts, v.Want)
				}
			}
			return how
		}))
	})
}

// suspect is a request at the checkpoint.
type suspect struct {
	Write
	session devtools.Session
	paused  fetch.EventRequestPaused
	tab     *tab
	// isWork is set for a write of an action. While isUnsure, its page may yet say otherwise.
	isWork, isUnsure bool
	// isBlocked is set if a dry run forbids it.
	isBlocked bool
}

// detainLocked takes charge of a paused request if it may not simply go on.
func (b *Browser) detainLocked(session devtools.Session, e fetch.EventRequestPaused) bool {
	c, deed := &b.checkpoint, b.submits.deed
	address, err := url.Parse(e.Request.URL)
	if !c.isManned || err != nil || address.Host == "" {
		return false
	}
	t := b.tabShowing(e.FrameID)
	if t == nil {
		t = b.current
	}
	isOwn, isDocument := t.isOnSite(e.FrameID, address.Hostname()), e.ResourceType == network.ResourceTypeDocument
	s := suspect{session: session, paused: e, tab: t}
	s.Name, s.Carries = b.nameWrite(e.Request.Method, address, isOwn), b.row.carriedIn(e, address)
	isTracking := isTelemetry(address, isOwn) || e.Request.IsAdRelated
	sendsForm := isDocument && deed.lasts() && deed.labelled && strings.HasPrefix(deed.form, e.Request.URL)
	reads := onlyReads(e.Request.Method)
	switch {
	case e.RedirectedRequestID != "": // Its first hop has been judged.
	case reads:
		// What follows a submit, such as a search for the new record, is no second one.
		isFirst := deed.lasts() && (deed.labelled || isDocument) && !deed.permitted && t.documents == deed.documents
		s.isWork = sendsForm || (isFirst && s.Carries && !isTracking)
	case isDocument:
		s.isWork = s.Carries || (deed.lasts() && (isOwn || deed.labelled))
	case s.Carries:
		s.isWork = isOwn || !isTracking
	default:
		s.isUnsure = deed.lasts()
		s.isWork = deed.lasts() && !isTracking && (isOwn || deed.labelled)
	}
	switch s.isBlocked = c.blocks && (!reads || s.Carries || sendsForm); {
	case s.isWork, s.isUnsure:
		c.held++
		go b.question(s)
	case s.isBlocked:
		b.stopLocked(s)
	default:
		return false
	}
	return true
}

// question decides on a held request, off the event loop.
func (b *Browser) question(s suspect) {
	c := &b.checkpoint
	if s.isUnsure {
		ctx, cancel := context.WithTimeout(context.Background(), announceLimit)
		defer cancel()
		_ = b.await(ctx, func() bool { // Unannounced, it is judged by its address alone.
			isWork, announced := c.isWork[s.paused.NetworkID]
			s.isWork = isWork || (s.isWork && !announced)
			return announced
		})
	}
	allowed, faults := true, []string(nil)
	if s.isWork && !s.isBlocked {
		c.asking.Lock()
		defer c.asking.Unlock()
		var permit func(Write) bool
		b.update(func() {
			if permit = c.permit; permit != nil && s.Carries && !b.submits.deed.enters {
				faults = b.faultsLocked(nil)
			}
		})
		if permit != nil && len(faults) == 0 {
			allowed, faults = b.askPermit(permit, s.Write)
		}
		allowed = allowed && len(faults) == 0
	}
	b.update(func() {
		if c.held--; s.isWork {
			c.released = time.Now()
		}
		if !allowed || s.isBlocked {
			b.stopLocked(s)
			b.noteWithheldLocked(s, faults)
			return
		}
		if s.isWork {
			b.submits.deed.permitted, b.submits.deed.noted = true, false
			b.receipt.add(s)
		}
		devtools.Send(s.session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: s.paused.RequestID, InterceptResponse: new(s.isWork)})
	})
}

// askPermit also sees to it that a permitted write gets a new connection. If one that was used before
// is closed without an answer, Chrome sends the request again, below all interception.
func (b *Browser) askPermit(permit func(Write) bool, w Write) (allowed bool, faults []string) {
	if !permit(w) {
		return false, nil
	}
	switch err := b.sockets.CloseIdle(context.Background()); {
	case errors.Is(err, chrome.ErrNoSocketsPage):
		b.update(func() { b.checkpoint.mayResend = true })
	case err != nil:
		return false, []string{"Chrome could not give it a connection of its own (" + b.quote(err.Error(), 200) + ")"}
	}
	return true, nil
}

// MayResend reports whether a write that GuardWrites permitted has left without a connection of its
// own, because this Chrome does not open the page that closes the idle ones. The user should be warned.
func (b *Browser) MayResend() bool { return read(b, func() bool { return b.checkpoint.mayResend }) }

func (b *Browser) noteWithheldLocked(s suspect, faults []string) {
	if !s.isWork {
		return
	}
	b.submits.deed.stopped, b.receipt.withheld = true, s.Name+" was not sent"
	if len(faults) > 0 {
		b.receipt.withheld += ": " + strings.Join(faults, "; ")
		b.events.Add(event.Event{Kind: event.WriteWithheld, Subject: s.Name, Detail: strings.Join(faults, "; ")})
	}
}

// stopLocked fails a request unsent. An aborted navigation leaves its form on the screen.
func (b *Browser) stopLocked(s suspect) {
	remember(&b.checkpoint.stopped, s.paused.NetworkID, s.isBlocked)
	devtools.Send(s.session, fetch.FailRequest, fetch.FailRequestParams{RequestID: s.paused.RequestID, ErrorReason: network.ErrorReasonAborted})
	// A tab that was opened for the answer would never draw.
	if t := s.tab; s.paused.ResourceType == network.ResourceTypeDocument && s.paused.FrameID == t.mainFrameID() &&
		!t.loaded && t.opener != nil && t != b.submits.deed.tab {
		t.navigation = &navigation{} // So that it is waited for until it has gone.
		devtools.Send(b.root, target.CloseTarget, target.CloseTargetParams{TargetID: t.id})
	}
}

// timeLeft is what remains of a limit that began at start, and that begins anew with each permit.
func (b *Browser) timeLeft(start time.Time, limit time.Duration) time.Duration {
	return read(b, func() time.Duration {
		if b.checkpoint.held > 0 {
			return limit
		}
		return limit - min(time.Since(start), time.Since(b.checkpoint.released))
	})
}

// within ends a context with errNoAnswer after a limit, which does not run while a write is held.
func (b *Browser) within(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	start := time.Now()
	timer := time.AfterFunc(limit, func() {
		for left := b.timeLeft(start, limit); left > 0 && b.pause(ctx, left) == nil; {
			left = b.timeLeft(start, limit)
		}
		cancel(errNoAnswer)
	})
	return ctx, func() {
		timer.Stop()
		cancel(nil)
	}
}
