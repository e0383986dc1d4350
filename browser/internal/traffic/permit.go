package traffic

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/js"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// HeldWrite is an action's write that has not left yet.
type HeldWrite struct {
	// Name is its method and path, fit for a person.
	Name string
	// Carries is set if it holds a text or a file of the user's data.
	Carries bool
	// DuringEntry is set if the action only puts a value into a field.
	DuringEntry bool
}

// Permit decides on one write at a time, on a goroutine of its own and under no lock. The browser's
// time limits stand still meanwhile. faults are why it says no, if it gives reasons.
type Permit func(HeldWrite) (allowed bool, faults []string)

// interceptor is the part of Writes that holds them before they leave.
type interceptor struct {
	// least is what is intercepted in any case, and covered what was last asked for here.
	least, covered page.Coverage
	// blocks is set during a dry run.
	blocks bool
	// blockedStatus, if set, answers what is blocked, which is otherwise dropped.
	blockedStatus int
	blocked       []Blocked
	permit        Permit
	// queue holds the writes that wait for the permit, which is deciding on the first.
	queue   []*Write
	receipt receipt
	resendGuard
}

// cover has Chrome hold all that may have to be stopped.
func (s *Writes) cover() {
	need := s.least
	switch {
	case s.blocks:
		need = page.AllRequests
	case s.permit != nil:
		need = max(need, page.WriteRequests)
	}
	if need != s.covered {
		s.covered = need
		s.window.InterceptLocked(need, true)
	}
}

// Block is for a dry run. While it is on, only GETs and GraphQL queries leave, and no message to a
// page's WebSocket that carries data. What is blocked is no failed submit.
func (s *Writes) Block(on bool) {
	s.window.Update(func() {
		s.blocks = on
		s.cover()
	})
	if on {
		return
	}
	for _, t := range s.window.Tabs() {
		page.AskEach(t, func(f *page.Frame) page.Answer[page.Empty] { return mute(f, muting{}) })
	}
}

// AnswerBlocked has the browser itself answer each blocked write with a status.
func (s *Writes) AnswerBlocked(status int) { s.window.Update(func() { s.blockedStatus = status }) }

// muting is the argument of sockets.js.
type muting struct {
	All   bool     `json:"all"`
	Texts []string `json:"texts"`
}

func mute(f *page.Frame, how muting) page.Answer[page.Empty] {
	encoded, _ := json.Marshal(how) // It is plain data.
	return page.Evaluate[page.Empty](f, fmt.Sprintf("(%s)(%s)", js.Sockets, encoded))
}

// MuteSockets tells a dry run's pages what not to send. Each origin learns only its own values.
func (s *Writes) MuteSockets(t *page.Tab) {
	if !page.Read(s.window, func() bool { return s.blocks }) {
		return
	}
	page.AskEach(t, func(f *page.Frame) page.Answer[page.Empty] {
		return mute(f, page.Read(s.window, func() muting {
			how := muting{All: s.action.labelled}
			for _, d := range s.data {
				if d.Origin == f.Origin && d.Text != "" {
					how.Texts = append(how.Texts, d.Text)
				}
			}
			return how
		}))
	})
}

// admit lets a paused request go on, unless it may be a write that has to be decided on.
func (s *Writes) admit(t *page.Tab, r page.PausedRequest) {
	mayWrite := !page.OnlyReads(r.Request.Method) || len(s.data) > 0 || s.sendsForm(r.ResourceType, r.Request)
	isRedirect, w := r.RedirectedRequestID != "", s.withID(r.NetworkID)
	isGuarded := s.permit != nil || s.blocks
	switch {
	case isRedirect && !s.blocks:
		w = s.withPausedID(r.RedirectedRequestID)
		isFollowed := w != nil && !w.isDocument()
		if isFollowed {
			w.pausedID = r.RequestID
		}
		// A 307 or a 308 passes the write itself on.
		isPassedOn := !page.OnlyReads(r.Request.Method) && (w == nil || w.class().isWork())
		if isPassedOn {
			w = cmp.Or(w, s.withID(r.NetworkID))
			s.watchLocked(r, func() bool { return w != nil && w.last != Answer{} })
		}
		r.Continue(isFollowed || isPassedOn)
		return
	case !mayWrite || t == nil, !isGuarded && page.OnlyReads(r.Request.Method):
		w = nil
	case !isGuarded && r.ResourceType == network.ResourceTypeDocument:
		s.sendUnguardedLocked(w, r)
		return
	case isRedirect:
		w = s.add(t, "", r.FrameID, r.ResourceType, r.Request)
	case w == nil:
		w = s.add(t, r.NetworkID, r.FrameID, r.ResourceType, r.Request)
	default:
		s.scan(w, r.Request) // An announcement leaves out a long body.
	}
	if w == nil {
		r.Continue(false)
		return
	}
	w.isHeld, w.pausedID, w.request.IsRedirect = isGuarded, r.RequestID, isRedirect
	if !isGuarded {
		s.sendUnguardedLocked(w, r)
		return
	}
	go s.decide(w, r, s.window.HoldLocked())
}

func (s *Writes) withPausedID(id fetch.RequestID) *Write {
	for _, w := range slices.Concat(s.receipt.sent, s.writes) {
		if w.pausedID == id {
			return w
		}
	}
	return nil
}

// decide lets a held request go, or fails it unsent. Each wait ends with the browser.
func (s *Writes) decide(w *Write, r page.PausedRequest, releaseLocked func(bool)) {
	window := s.window
	_ = window.Await(window.Life(), w.isScanned)
	ctx, cancel := context.WithTimeout(window.Life(), window.Limits.Announce)
	defer cancel()
	_ = window.Await(ctx, func() bool { return !w.needsScript() }) // Unannounced, it is judged by its address alone.

	var isWork, isBlocked bool
	window.Update(func() {
		isWork, isBlocked = w.class().isWork() && !s.blocks, s.blocks && !w.passesDryRun()
		if isWork {
			s.queue = append(s.queue, w)
		}
	})
	allowed, faults := !isBlocked, []string(nil)
	if isWork {
		allowed, faults = s.askPermit(w)
	}
	window.Update(func() {
		releaseLocked(isWork)
		w.isHeld, s.queue = false, slices.DeleteFunc(s.queue, func(other *Write) bool { return other == w })
		if allowed {
			s.send(w, r, isWork)
		} else {
			s.withhold(w, r, isBlocked, faults)
		}
	})
}

func (s *Writes) askPermit(w *Write) (allowed bool, faults []string) {
	var permit Permit
	var held HeldWrite
	if s.window.Await(s.window.Life(), func() bool { return s.queue[0] == w }) != nil {
		return false, nil
	}
	s.window.Update(func() { permit, held = s.permit, HeldWrite{w.name, w.request.Carries == Data, s.action.enters} })
	if permit == nil {
		return true, nil
	}
	if allowed, faults = permit(held); !allowed {
		return false, faults
	}
	if !page.Read(s.window, func() bool { return s.needsNewConnectionLocked(w.request.URL.String()) }) {
		return true, nil
	}
	if err := s.closeIdleConnections(); err != nil {
		return false, []string{"Chrome could not give it a connection of its own (" + s.window.Quote(err.Error(), 200) + ")"}
	}
	return true, nil
}

func (s *Writes) send(w *Write, r page.PausedRequest, isWork bool) {
	if isWork {
		s.action.permitted, s.action.published = true, false
		s.lastSent, w.watch = time.Now(), s.watchLocked(r, func() bool { return !isUnanswered(w) })
		s.receipt.sent = append(s.receipt.sent, w)
	} else if !w.isAnnounced {
		w.id = "" // Nothing may ever tell of it again, and an announcement begins a new record.
		w.end(Answer{Loss: needless})
		s.review()
	}
	r.Continue(isWork || !page.OnlyReads(w.request.Method))
}

// withhold fails a request unsent. An aborted navigation leaves its form on the screen.
func (s *Writes) withhold(w *Write, r page.PausedRequest, isBlocked bool, faults []string) {
	if isBlocked && s.blockedStatus != 0 {
		devtools.Send(r.Session, fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID: r.RequestID, ResponseCode: int64(s.blockedStatus), Body: []byte(`{"error":"Internal Server Error"}`),
			ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "application/json"}},
		})
	} else {
		r.Fail(network.ErrorReasonAborted)
	}
	if r.ResourceType == network.ResourceTypeDocument && r.FrameID == w.tab.MainFrameID() && w.tab != s.action.tab {
		w.tab.DiscardIfUnusedLocked()
	}
	if w.class().isWork() {
		s.action.stopped, s.receipt.withheld = true, w.name+" was not sent"
	}
	if len(faults) > 0 {
		reasons := strings.Join(faults, "; ")
		s.receipt.withheld += ": " + reasons
		s.window.EventsLocked().Add(event.Event{Kind: event.WriteWithheld, Subject: w.name, Detail: reasons})
	}
	if isBlocked {
		s.noteBlocked(w)
		w.end(Answer{Loss: needless})
	} else {
		w.end(Answer{Loss: withheld})
	}
	s.review()
}
